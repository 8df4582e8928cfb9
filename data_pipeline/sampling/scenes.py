"""Scenes held for cropping, and the drawing of one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from data_pipeline.colour import luma
from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position, Shape
from data_pipeline.parallax import Parallax, estimate_parallax
from data_pipeline.pixels import Image, to_integers


@dataclass(frozen=True)
class DecodedScene:
    source: str
    shape: Shape
    views: dict[Position, int]  # each one's index in `pixels()`
    pixels: Callable[[], NDArray[Any]]  # (views, channels, height, width), unsigned integers
    parallax: Parallax
    disparity: Image | None
    fingerprint: str
    rendered: bool = False

    @classmethod
    def of(cls, field: LightField, colour: bool) -> DecodedScene:
        """In memory, as RGB or as luma alone."""
        pixels = np.array(list(planes_of(field, colour)))
        return cls.describe(field, lambda: pixels)

    @classmethod
    def describe(cls, field: LightField, pixels: Callable[[], NDArray[Any]]) -> DecodedScene:
        truth = field.disparity
        if truth is not None and not np.isfinite(truth).all():
            raise InputError(f"the true disparity of {field.source} holds NaN or infinity")
        if truth is None:
            parallax = estimate_parallax(field)
        else:
            typical = float(np.median(abs(truth)))
            parallax = Parallax(float(truth.min()), float(truth.max()), typical, (1, 1))
        views = {position: index for index, position in enumerate(field.positions())}
        rendered = field.format == "rendered"
        mark = "" if rendered else fingerprint(field)
        return cls(field.source, field.shape, views, pixels, parallax, truth, mark, rendered)

    @property
    def centre(self) -> Position:
        return self.shape.rows // 2, self.shape.columns // 2

    def has(self, positions: Iterable[Position]) -> bool:
        return all(position in self.views for position in positions)

    def crop(self, positions: Iterable[Position], side: int, where: Sequence[float]) -> Image:
        """(views, channels, side, side), placed by two numbers in [0, 1)."""
        rows, columns = self._window(side, where)
        return _to_float(self.pixels()[[self.views[at] for at in positions], :, rows, columns])

    def photo(self) -> Image:
        """One whole view, (height, width, channels)."""
        return _to_float(np.moveaxis(self.pixels()[len(self.views) // 2], 0, -1).copy())

    def truth(self, side: int, where: Sequence[float]) -> Image:
        assert self.disparity is not None
        return self.disparity[self._window(side, where)]

    def _window(self, side: int, where: Sequence[float]) -> tuple[slice, slice]:
        y = int(where[0] * (self.shape.height - side + 1))
        x = int(where[1] * (self.shape.width - side + 1))
        return slice(y, y + side), slice(x, x + side)


def _to_float(stored: NDArray[Any]) -> Image:
    return np.multiply(stored, 1 / (256**stored.itemsize - 1), dtype=np.float32)


def planes_of(field: LightField, colour: bool) -> Iterator[NDArray[Any]]:
    for _, view in field.views():
        view = np.broadcast_to(view, (*view.shape[:2], 3)) if colour else luma(view)
        yield to_integers(view, field.bit_depth if colour else 16).transpose(2, 0, 1)


def fingerprint(field: LightField) -> str:
    """Equal for copies of a scene in other formats, bit depths or numbers of central views."""
    return sha256(to_integers(field.load(field.nearest_centre()), 8).tobytes()).hexdigest()


class ScenePool[Option]:
    """The scenes that offer some kind of example, each with its options for one.

    Rendered scenes give half the examples when there are others too. Within each half, every scene
    is as likely as any other.
    """

    def __init__(
        self,
        scenes: Sequence[DecodedScene],
        options: Callable[[DecodedScene], Sequence[Option]],
        side: int,
        needs: str,
    ) -> None:
        halves = defaultdict(list)
        for scene in scenes:
            if min(scene.shape.height, scene.shape.width) < side:
                raise InputError(
                    f"{scene.source} is too small to train on: views must be at least {side}x{side}"
                )
            if offered := options(scene):
                halves[scene.rendered].append((scene, offered))
        if set(halves) != {scene.rendered for scene in scenes}:
            raise InputError(f"no training scene has {needs}")
        self._halves = list(halves.values())

    def draw(self, rng: Generator, count: int) -> list[tuple[DecodedScene, Option, list[float]]]:
        """For each example: a scene, one of its options, and where to crop."""
        drawn = []
        for index, (which, option, *where) in enumerate(rng.random((count, 4)).tolist()):
            half = self._halves[index % len(self._halves)]
            scene, options = half[int(which * len(half))]
            drawn.append((scene, options[int(option * len(options))], where))
        return drawn
