"""Mun and Ho's examples, with their augmentation: rotation, flips and scaling."""

from collections.abc import Sequence
from math import ceil

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from data_pipeline.light_field import Position
from data_pipeline.nyu import Room
from data_pipeline.pixels import Image
from data_pipeline.sampling import stack_examples
from data_pipeline.sampling.scenes import DecodedScene, ScenePool

STEPS = 1, -1, 2, -2  # along the centre's row, to each neighbour in turn


class NeighbourSampler:
    """Gives the `centre`, the `others`, their `offsets`, the `truth` and where it is `valid`."""

    name = "neighbours"

    def __init__(self, scenes: Sequence[DecodedScene], crop: int, neighbours: int) -> None:
        self._crop, self._steps = crop, np.array(STEPS[:neighbours])
        self._side = ceil(1.25 * crop)
        needs = f"true disparity, and the centre view with {neighbours} more of its row"
        self._pool = ScenePool(scenes, self._directions, self._side, needs)

    def __call__(self, rng: Generator, count: int) -> dict[str, Image]:
        return stack_examples([self._example(rng, *one) for one in self._pool.draw(rng, count)])

    def _views(self, scene: DecodedScene, direction: int) -> list[Position]:
        row, column = scene.centre
        return [(row, column + direction * int(step)) for step in (0, *self._steps)]

    def _directions(self, scene: DecodedScene) -> list[int]:
        """-1 is the horizontal flip, which also reverses the order of the views."""
        known = scene.disparity is not None
        return [way for way in (1, -1) if known and scene.has(self._views(scene, way))]

    def _example(
        self, rng: Generator, scene: DecodedScene, direction: int, where: list[float]
    ) -> dict[str, ArrayLike]:
        views = np.moveaxis(scene.crop(self._views(scene, direction), self._side, where), 1, -1)
        turn, scale = _transform(rng, direction)
        size = self._crop, self._crop
        centre, *others = (_warp(view, turn, size, cv2.INTER_LINEAR) for view in views)
        truth = _warp(scene.truth(self._side, where), turn, size, cv2.INTER_NEAREST, np.nan)
        return {
            "centre": centre,
            "others": others,
            "offsets": np.outer(direction * self._steps, turn[::-1, 0] / scale),
            "truth": np.nan_to_num(scale * truth),
            "valid": np.isfinite(truth),
        }


class RoomSampler:
    """Gives whole pictures, reduced to `height`, as `centre`; and log depth as the `truth`."""

    name = "room"

    def __init__(self, rooms: Sequence[Room], height: int) -> None:
        self._rooms = [(room.picture(height), room.reduced_depth(height)) for room in rooms]

    def __call__(self, rng: Generator, count: int) -> dict[str, Image]:
        drawn = rng.integers(len(self._rooms), size=count)
        return stack_examples([self._example(rng, *self._rooms[index]) for index in drawn])

    def _example(self, rng: Generator, picture: Image, depth: Image) -> dict[str, ArrayLike]:
        turn, scale = _transform(rng, int(rng.choice([1, -1])))
        size = depth.shape[1], depth.shape[0]
        truth = _warp(depth, turn, size, cv2.INTER_NEAREST) / scale
        return {
            "centre": _warp(picture, turn, size, cv2.INTER_LINEAR),
            "truth": np.log(truth.clip(1e-3)),
            "valid": truth > 0,
        }


def _transform(rng: Generator, direction: int) -> tuple[NDArray[np.float64], float]:
    """A matrix on (x, y), and its scale."""
    scale = float(0.8 * (1.25 / 0.8) ** rng.random())
    rotation = np.asarray(cv2.getRotationMatrix2D((0, 0), rng.uniform(-30, 30), scale), float)
    return rotation[:, :2] * [direction, rng.choice([1, -1])], scale


def _warp(
    image: Image, turn: NDArray[np.float64], size: tuple[int, int], flags: int, outside: float = 0
) -> Image:
    """About the middle."""
    before, after = ((np.array(sides) - 1) / 2 for sides in (image.shape[1::-1], size))
    matrix = np.column_stack([turn, after - turn @ before])
    warped = cv2.warpAffine(image, matrix, size, flags=flags, borderValue=(outside,) * 3)
    return np.atleast_3d(np.asarray(warped, np.float32))
