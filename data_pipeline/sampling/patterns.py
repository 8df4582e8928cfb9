"""Examples made of a fixed pattern of views, as LFCNN's are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from data_pipeline.light_field import Position
from data_pipeline.pixels import Image
from data_pipeline.resize import enlarge, matrix_of, shrink
from data_pipeline.sampling.scenes import DecodedScene, ScenePool


@dataclass(frozen=True)
class Pattern:
    """Views as offsets, which may be placed anywhere on a scene's grid."""

    name: str
    inputs: tuple[Position, ...]
    new: tuple[Position, ...] = ()  # views to synthesise

    def placements(self, scene: DecodedScene) -> list[list[Position]]:
        """The inputs and then the new views, at each place where the scene has them all."""
        places = (
            [(top + row, left + column) for row, column in self.inputs + self.new]
            for top, left in np.ndindex(scene.shape.grid)
        )
        return list(filter(scene.has, places))


class PatternSampler:
    """Gives `inputs`, their clean `originals` and the `new` views: (count, views, crop, crop, c).

    Inputs are shrunk by `scale` and enlarged again, as if that were done before cropping.
    """

    def __init__(
        self, scenes: Sequence[DecodedScene], pattern: Pattern, crop: int, scale: int
    ) -> None:
        self.name, self._inputs = pattern.name, len(pattern.inputs)
        margin = 4 * scale if scale > 1 else 0
        self._side, self._inner = crop + 2 * margin, slice(margin, margin + crop)
        round_trip = matrix_of(lambda image: enlarge(shrink(image, scale), scale), self._side)
        self._degrade = round_trip[self._inner] if scale > 1 else None
        needs = f"the views of a {pattern.name} example, at offsets {pattern.inputs + pattern.new}"
        self._pool = ScenePool(scenes, pattern.placements, self._side, needs)

    def __call__(self, rng: Generator, count: int) -> dict[str, Image]:
        drawn = self._pool.draw(rng, count)
        padded = np.array([scene.crop(views, self._side, where) for scene, views, where in drawn])
        originals, new = np.split(padded[..., self._inner, self._inner], [self._inputs], axis=1)
        inputs = originals
        if self._degrade is not None:
            inputs = self._degrade @ (padded[:, : self._inputs] @ self._degrade.T)
        parts = {"inputs": inputs, "originals": originals, "new": new}
        return {name: part.transpose(0, 1, 3, 4, 2) for name, part in parts.items()}
