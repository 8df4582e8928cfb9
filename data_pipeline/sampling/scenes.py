"""Scenes held for cropping, and the drawing of one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from data_pipeline.colour import luma
from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.parallax import Parallax, estimate_parallax
from data_pipeline.pixels import Image, to_integers

Option = TypeVar("Option")


@dataclass(frozen=True)
class DecodedScene:
    views: dict[Position, NDArray[Any]]  # (channels, height, width), unsigned integers
    field: LightField

    @classmethod
    def of(cls, field: LightField, colour: bool) -> "DecodedScene":
        """As RGB, or as luma alone."""

        def planes(view: Image) -> NDArray[Any]:
            view = np.broadcast_to(view, (*view.shape[:2], 3)) if colour else luma(view)
            stored = to_integers(view, field.bit_depth if colour else 16)
            return np.ascontiguousarray(stored.transpose(2, 0, 1))

        return cls({position: planes(view) for position, view in field.views()}, field)

    @cached_property
    def parallax(self) -> Parallax:
        truth = self.field.disparity
        if truth is None:
            return estimate_parallax(self.field)
        return Parallax(
            float(truth.min()), float(truth.max()), float(np.median(abs(truth))), (1, 1)
        )

    def has(self, positions: Iterable[Position]) -> bool:
        return all(position in self.views for position in positions)

    def crop(self, positions: Iterable[Position], side: int, where: Sequence[float]) -> Image:
        """(views, channels, side, side), placed by two numbers in [0, 1)."""
        y = int(where[0] * (self.field.shape.height - side + 1))
        x = int(where[1] * (self.field.shape.width - side + 1))
        stored = np.array([self.views[at][:, y : y + side, x : x + side] for at in positions])
        return np.multiply(stored, 1 / (256**stored.itemsize - 1), dtype=np.float32)


class ScenePool(Generic[Option]):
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
            if min(scene.field.shape.height, scene.field.shape.width) < side:
                raise InputError(
                    f"{scene.field.source} is too small to train on: "
                    f"views must be at least {side}x{side}"
                )
            if offered := options(scene):
                halves[scene.field.format == "rendered"].append((scene, offered))
        if not halves:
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
