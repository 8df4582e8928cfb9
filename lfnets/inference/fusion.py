"""The default spatial model on a whole light field, a window of views at a time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import ceil, floor

import cv2
import numpy as np
import tensorflow as tf

from data_pipeline.errors import InputError
from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.parallax import Parallax, estimate_parallax
from data_pipeline.pixels import Image, brightening
from data_pipeline.sampling.windows import SIDE, window_slots
from data_pipeline.threads import map_ahead
from lfnets.inference.graphs import frozen
from lfnets.inference.tiling import run_tiled
from models.alignment import PLANE_SPACING
from models.blocks import to_grey
from models.fusion import FINISH_HALO, TRUNK_HALO, VIEWS, Fusion

_REACH = 4.0  # pixels between neighbours that can be aligned; most of a scene must be well within
_ALIKE = 0.75  # an axis whose baseline is a smaller share of the other's is not drawn on
_LEAST_SPAN = 1.0  # of the disparities tried, to each side of the scene's middle

_Window = tuple[range, range]  # along one axis: the views drawn on, and those made from them


class FusionMethod:
    def __init__(self, model: Fusion, name: str, tile: int = 640) -> None:
        self._model, self._name, self._tile = model, name, tile
        number, spec = tf.TensorSpec(()), tf.TensorSpec
        self._hints = frozen(
            model,
            model.hints,
            [
                spec((1, VIEWS, None, None)),
                spec((1, VIEWS)),
                spec([None]),
                spec((1, None), "int32"),
            ],
        )
        self._finish = frozen(
            model,
            model.enlarge,
            [spec((1, None, None, 3)), spec((1, None, None, 4)), number, number],
        )

    def __call__(
        self, field: LightField, scale: int, grid: Grid
    ) -> Iterator[tuple[Position, Image]]:
        if grid != field.grid:
            raise InputError(f"{self._name} only enlarges views, and cannot make new ones")
        if scale != self._model.scale:
            raise InputError(f"{self._name} enlarges by {self._model.scale}, not by {scale}")
        return self.enlarge(field, estimate_parallax(field), brightening(field.view(*field.centre)))

    def enlarge(
        self, field: LightField, parallax: Parallax, gain: float
    ) -> Iterator[tuple[Position, Image]]:
        def hinted() -> Iterator[tuple[Position, Image, Image | None]]:
            sides = [
                SIDE if parallax.typical <= _REACH - 1 and abs(baseline) >= _ALIKE else 1
                for baseline in parallax.baseline
            ]
            for rows, columns in product(*map(_windows, field.grid, sides, strict=True)):
                slots = _slots(rows[0], columns[0], parallax)
                views = dict(zip(slots, map_ahead(field.load, slots), strict=True))
                wanted = list(product(rows[1], columns[1]))
                hints = self._window_hints(views, slots, wanted, _planes(parallax), gain)
                yield from ((at, views[at], hints.get(at)) for at in wanted)

        return map_ahead(lambda job: (job[0], self._finish_view(*job[1:], gain)), hinted(), 2)

    def _window_hints(
        self,
        views: dict[Position, Image],
        slots: dict[Position, int],
        wanted: Sequence[Position],
        planes: Image,
        gain: float,
    ) -> dict[Position, Image]:
        if len(views) == 1:
            return {}
        height, width, _ = views[wanted[0]].shape
        lumas = np.zeros((1, VIEWS, height + height % 2, width + width % 2), np.float32)
        present = np.zeros((1, VIEWS), np.float32)
        for position, slot in slots.items():
            luma = _mix(views[position], gain * to_grey(views[position].shape[2]))[..., 0]
            lumas[0, slot] = np.pad(luma, [(0, height % 2), (0, width % 2)], "edge")
            present[0, slot] = 1
        chosen = np.array([[slots[position] for position in wanted]], np.int32)
        hints = run_tiled(
            lambda y, x: np.asarray(self._hints(lumas[..., y, x], present, planes, chosen)),
            (height, width),
            TRUNK_HALO,
            self._tile,
            multiple=2,
        )
        return dict(zip(wanted, hints, strict=True))

    def _finish_view(self, view: Image, hint: Image | None, gain: float) -> Image:
        height, width, channels = view.shape
        colour = view if channels == 3 else view.repeat(3, axis=2)
        hints = np.zeros((height, width, 4), np.float32) if hint is None else hint
        options = np.float32(hint is not None), np.float32(gain)
        made = run_tiled(
            lambda y, x: np.asarray(self._finish(colour[None, y, x], hints[None, y, x], *options)),
            (height, width),
            FINISH_HALO,
            self._tile // 2,
        )[0]
        return (made if channels == 3 else _mix(made, to_grey(3))).clip(0, 1)


def _mix(image: Image, matrix: Image) -> Image:
    return np.atleast_3d(np.asarray(cv2.transform(image, matrix.T), np.float32))


def _windows(length: int, side: int) -> list[_Window]:
    """As few windows as cover one axis of views, each placed around the views made from it."""
    side = min(side, length)
    count = ceil(length / side)
    windows = []
    for start, stop in pairwise(round(index * length / count) for index in range(count + 1)):
        first = min(max((start + stop - side) // 2, 0), length - side)
        windows.append((range(first, first + side), range(start, stop)))
    return windows


def _slots(rows: range, columns: range, parallax: Parallax) -> dict[Position, int]:
    """Each view's place in the model's 5x5 window. A reversed axis is put right here."""
    down, across = (
        dict(zip(views[:: -1 if baseline < 0 else 1], window_slots(len(views)), strict=True))
        for views, baseline in zip((rows, columns), parallax.baseline, strict=True)
    )
    return {(row, column): SIDE * down[row] + across[column] for row in rows for column in columns}


def _planes(parallax: Parallax) -> Image:
    low, high = np.clip([parallax.low, parallax.high], -_REACH, _REACH).tolist()
    spare = max(0.4, _LEAST_SPAN - (high - low) / 2)
    first, last = floor((low - spare) / PLANE_SPACING), ceil((high + spare) / PLANE_SPACING)
    return np.multiply(PLANE_SPACING, range(first, last + 1), dtype=np.float32)
