"""Augmentation that keeps a light field's geometry: pixels and cameras turn together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray


@dataclass(frozen=True)
class Symmetry:
    mirrored: tuple[int, ...]  # 0 for top to bottom, 1 for left to right
    transposed: bool
    reversed: bool  # cameras alone, along both axes, so that nearer is smaller

    @classmethod
    def draw(cls, rng: Generator, reversed_share: float) -> Symmetry:
        *mirror, transpose, reverse = rng.random(4).tolist()
        mirrored = tuple(axis for axis in (0, 1) if mirror[axis] < 0.5)
        return cls(mirrored, transpose < 0.5, reverse < reversed_share)

    def pixels(self, images: NDArray[Any]) -> NDArray[Any]:
        """Turn the last two axes."""
        images = np.flip(images, tuple(axis - 2 for axis in self.mirrored))
        return images.swapaxes(-2, -1) if self.transposed else images

    def cameras(self, grid: NDArray[Any]) -> NDArray[Any]:
        """Turn the first two axes."""
        grid = np.flip(grid, self.mirrored)
        grid = grid.swapaxes(0, 1) if self.transposed else grid
        return grid[::-1, ::-1] if self.reversed else grid

    def offsets(self, offsets: NDArray[Any]) -> NDArray[Any]:
        """Turn (count, 2) cameras, given as their (row, column) from the centre."""
        signs = [-1 if (axis in self.mirrored) != self.reversed else 1 for axis in (0, 1)]
        return (offsets * signs)[:, :: -1 if self.transposed else 1]
