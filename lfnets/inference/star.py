"""The default depth model on a whole light field."""

from math import ceil, floor, isqrt

import cv2
import numpy as np
import tensorflow as tf

from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.limits import check_memory
from data_pipeline.matching import ARMS, WHITE, Star, Stored, margin_for, star_views
from data_pipeline.parallax import Parallax
from data_pipeline.pixels import Image, brightening
from data_pipeline.threads import map_ahead
from lfnets.inference.graphs import frozen
from lfnets.inference.tiling import run_tiled
from models.star import HALO, MULTIPLE, StarNet

_STEPS = (2, 4, 6, 8), (1, 2, 3, 4), (1, 2, 3), (1, 2), (1,)  # the widest star that suits is used
_MOST_LABELS = 48  # unless even the nearest views need more
_TILE_COSTS = 7_000_000  # labels times pixels


class StarMethod:
    def __init__(self, model: StarNet, name: str, tile_costs: int = _TILE_COSTS) -> None:
        self._tile_costs, spec = tile_costs, tf.TensorSpec
        evidence = {
            "costs": spec((1, None, None, None, 8), "int16"),
            "labels": spec((1, None)),
            "centre": spec((1, None, None, 3), "int16"),
            "lumas": spec((1, None, None, None), "int16"),
            "offsets": spec((1, None, 2)),
            "mean": spec((1, 8, None)),
            "slope": spec((1, 8, None)),
            "counts": spec((1, 8)),
        }
        self._graph = frozen(model, lambda inputs: tf.concat(model.call(inputs), -1), [evidence])

    def __call__(self, field: LightField, parallax: Parallax) -> tuple[Image, Image]:
        arms, steps, positions = _choose_views(field, parallax)
        outermost, (height, width) = max(steps), field.shape[2:4]
        first, last = floor(outermost * parallax.low), ceil(outermost * parallax.high)
        labels = np.arange(first, max(last, first + 2) + 1, dtype=np.float32)
        offsets = ARMS[list(arms)] * np.divide(steps, outermost)[:, None] * parallax.baseline
        margin = margin_for(labels)
        size = (height + 2 * margin) * (width + 2 * margin) * field.shape.channels
        check_memory(2 * len(positions) * size, "a star of views", "use --crop or --central")
        centre, *others = _load(field, positions, margin)

        def network(rows: slice, columns: slice) -> Image:
            wide = tuple(slice(part.start, part.stop + 2 * margin) for part in (rows, columns))
            inner = centre[wide][margin:-margin, margin:-margin].copy()
            star = Star(inner, [v[wide] for v in others], np.array(arms), offsets.astype("f4"))
            evidence = star.evidence(labels, map_ahead)
            return np.asarray(self._graph({name: part[None] for name, part in evidence.items()}))

        tile = max(isqrt(self._tile_costs // len(labels)), 3 * HALO)
        made = run_tiled(network, (height, width), HALO, tile, MULTIPLE)[0]
        return made[..., 0] / outermost, made[..., 1].copy()


def _choose_views(
    field: LightField, parallax: Parallax
) -> tuple[tuple[int, ...], tuple[int, ...], tuple[Position, ...]]:
    """Arms, steps and positions."""
    present = set(field.positions())
    stars = [
        [view for view in star_views(field.centre, steps) if view[2] in present] for steps in _STEPS
    ]
    whole = [
        star
        for star, steps in zip(stars, _STEPS, strict=True)
        if any(step == steps[-1] for _, step, _ in star)
    ]
    if not whole:
        raise InputError(
            f"{field.source} has no view within 4 steps of the centre along its row, its column or "
            "a diagonal"
        )
    span = parallax.high - parallax.low
    fitting = (star for star in whole if span * max(view[1] for view in star) <= _MOST_LABELS)
    arms, steps, positions = zip(*next(fitting, whole[-1]), strict=True)
    return arms, steps, positions


def _load(field: LightField, positions: tuple[Position, ...], margin: int) -> list[Stored]:
    """The centre view and these, brightened if dark, and with their vignetting evened out."""
    centre = field.view(*field.centre)
    gain, rough = WHITE * brightening(centre), _rough(centre)

    def load(position: Position) -> Stored:
        view = centre if position == field.centre else field.load(position)
        ratios = np.median((rough + 1e-4) / (_rough(view) + 1e-4), axis=(0, 1)).clip(0.25, 4)
        ratios = np.where(np.abs(ratios - 1).max() > 0.01, ratios, 1)
        stored = cv2.multiply(view, np.resize(gain * ratios, 4), dtype=cv2.CV_16S)
        sides = (margin, margin + MULTIPLE) * 2
        return np.atleast_3d(cv2.copyMakeBorder(stored, *sides, cv2.BORDER_REPLICATE))

    return list(map_ahead(load, [field.centre, *positions]))


def _rough(view: Image) -> Image:
    small = cv2.resize(view[::3, ::3], (24, 24), interpolation=cv2.INTER_AREA)
    return np.atleast_3d(np.asarray(small, np.float32))
