"""What a training example is made of, and the cutting of random ones from scenes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from data_pipeline.colour import luma
from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.pixels import Image, to_integers
from data_pipeline.resize import enlarge, shrink


@dataclass(frozen=True)
class Pattern:
    """Views that make one example, as offsets that may be placed anywhere on a scene's grid."""

    name: str
    inputs: tuple[Position, ...]
    new: tuple[Position, ...] = ()  # views to synthesise

    @property
    def views(self) -> tuple[Position, ...]:
        return self.inputs + self.new


class Degradation(Protocol):
    @property
    def margin(self) -> int:
        """Pixels of context to cut on each side of the crop."""

    def __call__(self, views: Image, rng: Generator) -> Image:
        """The network's input for clean (batch, views, channels, side, side) with that margin."""


class BicubicRoundTrip:
    """Shrink and enlarge again, with the result that doing so before cropping would have."""

    def __init__(self, scale: int, crop: int) -> None:
        self.margin = 4 * scale
        side = crop + 2 * self.margin
        # Resizing is linear and separable: its matrix is its effect on one bright row at a time.
        rows = np.eye(side, dtype=np.float32)[:, :, None, None].repeat(scale, axis=2)
        responses = [enlarge(shrink(row, scale), scale)[:, 0, 0] for row in rows]
        self._matrix = np.stack(responses)[:, self.margin : -self.margin].copy()

    def __call__(self, views: Image, rng: Generator) -> Image:
        return self._matrix.T @ (views @ self._matrix)


@dataclass(frozen=True)
class PatchRecipe:
    patterns: tuple[Pattern, ...]  # batches take these in turn
    crop: int
    batch: int
    degradation: Degradation | None = None
    colour: bool = False  # RGB, or luma alone


@dataclass(frozen=True)
class DecodedScene:
    """A scene's pixels, ready for cropping."""

    views: dict[Position, NDArray[np.uint16]]  # (channels, height, width)
    field: LightField

    @classmethod
    def of(cls, field: LightField, colour: bool) -> "DecodedScene":
        def planes(view: Image) -> NDArray[np.uint16]:
            view = np.broadcast_to(view, (*view.shape[:2], 3)) if colour else luma(view)
            return np.ascontiguousarray(to_integers(view, 16).transpose(2, 0, 1))

        return cls({position: planes(view) for position, view in field.views()}, field)

    def placements(self, pattern: Pattern) -> list[list[NDArray[np.uint16]]]:
        """The pattern's views, at each place on the grid where all of them exist."""
        places = (
            [(top + row, left + column) for row, column in pattern.views]
            for top, left in np.ndindex(self.field.grid)
        )
        return [[self.views[p] for p in ps] for ps in places if all(p in self.views for p in ps)]


class PatchSampler:
    """Batches of one pattern. Rendered scenes give half the examples when there are others too.

    Within each half, every scene that has the pattern's views is as likely as any other.
    """

    def __init__(
        self, scenes: Sequence[DecodedScene], recipe: PatchRecipe, pattern: Pattern
    ) -> None:
        self._recipe, self._inputs = recipe, len(pattern.inputs)
        self._margin = recipe.degradation.margin if recipe.degradation else 0
        self._side = recipe.crop + 2 * self._margin
        for scene in scenes:
            if min(scene.field.shape.height, scene.field.shape.width) < self._side:
                raise InputError(
                    f"{scene.field.source} is too small to train on: "
                    f"views must be at least {self._side}x{self._side}"
                )
        halves = defaultdict(list)
        for scene in scenes:
            if places := scene.placements(pattern):
                halves[scene.field.format == "rendered"].append(places)
        self._halves = list(halves.values())
        if not self._halves:
            raise InputError(
                f"no training scene has the views of a {pattern.name} example, at "
                f"(row, column) offsets {', '.join(map(str, pattern.views))}"
            )

    def __call__(self, rng: Generator, count: int) -> dict[str, Image]:
        """`inputs`, their clean `originals` and the `new` views.

        Each is (count, views, height, width, channels), in [0, 1] but for a degradation's ringing.
        """
        side, crops = self._side, []
        for index, (scene, place, top, left) in enumerate(rng.random((count, 4)).tolist()):
            scenes = self._halves[index % len(self._halves)]
            places = scenes[int(scene * len(scenes))]
            views = places[int(place * len(places))]
            _, height, width = views[0].shape
            y, x = int(top * (height - side + 1)), int(left * (width - side + 1))
            crops.append([view[:, y : y + side, x : x + side] for view in views])
        padded = np.multiply(np.array(crops), 1 / 65535, dtype=np.float32)
        inner = slice(self._margin, side - self._margin)
        originals, new = np.split(padded[..., inner, inner], [self._inputs], axis=1)
        degrade = self._recipe.degradation
        inputs = degrade(padded[:, : self._inputs], rng) if degrade else originals
        parts = {"inputs": inputs, "originals": originals, "new": new}
        return {name: part.transpose(0, 1, 3, 4, 2) for name, part in parts.items()}
