"""Examples for view synthesis: the four corners of a cell of views, and one view within it."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from data_pipeline.light_field import Grid, Position
from data_pipeline.pixels import Image
from data_pipeline.sampling import stack_examples
from data_pipeline.sampling.damage import damage
from data_pipeline.sampling.scenes import DecodedScene, ScenePool
from data_pipeline.sampling.symmetry import Symmetry

MARGIN = 16  # pixels of the corner views around the target's crop
_DAMAGED, _REVERSED = 0.15, 0.2  # shares of examples


class _Cell(NamedTuple):
    rows: tuple[int, int]  # equal, for a cell that is one row of views
    columns: tuple[int, int]
    targets: list[Position]


class CellSampler:
    """Gives what `Sweep.patch_loss` takes: `inputs`, `new`, `place`, `baseline` and `planes`."""

    name = "cell"

    def __init__(self, scenes: Sequence[DecodedScene], crop: int, planes: Image) -> None:
        """`planes` are disparities across a cell; each example centres them on its scene's."""
        self._side, self._planes = crop + 2 * MARGIN, planes
        needs = "three views in a line, near enough to each other to learn from"
        self._pool = ScenePool(scenes, self._cells, self._side, needs)

    def __call__(self, rng: Generator, count: int) -> dict[str, Image]:
        return stack_examples([self._example(rng, *one) for one in self._pool.draw(rng, count)])

    def _cells(self, scene: DecodedScene) -> list[list[_Cell]]:
        """Lists of cells of one height and width. Squares are listed more often than the rest."""
        parallax = scene.parallax
        shapes: dict[Grid, list[_Cell]] = {}
        longest = min(
            1.25 * float(np.ptp(self._planes)) / (parallax.high - parallax.low + 1e-3),
            1.25 * MARGIN / (parallax.reach + 1e-3),
        )
        spans = (combinations_with_replacement(range(side), 2) for side in scene.shape.grid)
        for rows, columns in product(*spans):
            shape = rows[1] - rows[0], columns[1] - columns[0]
            corners = list(product(rows, columns))
            if 2 <= max(shape) <= min(longest, 8) and scene.has(corners):
                inside = product(range(rows[0], rows[1] + 1), range(columns[0], columns[1] + 1))
                if targets := [at for at in inside if at in scene.views and at not in corners]:
                    shapes.setdefault(shape, []).append(_Cell(rows, columns, targets))
        return [
            cells
            for shape, cells in shapes.items()
            for _ in range(48 if shape[0] == shape[1] else 4 if min(shape) == 0 else 1)
        ]

    def _example(
        self, rng: Generator, scene: DecodedScene, cells: list[_Cell], where: list[float]
    ) -> dict[str, ArrayLike]:
        cell = cells[rng.integers(len(cells))]
        target = cell.targets[rng.integers(len(cell.targets))]
        views = scene.crop([*product(cell.rows, cell.columns), target], self._side, where)
        views *= min(rng.uniform(0.7, 2), 1.1 / float(views.max() + 1e-3))
        corners, new = views[:4], views[4, :, MARGIN:-MARGIN, MARGIN:-MARGIN]
        if rng.random() < _DAMAGED:
            corners = damage(corners, rng)

        turn = Symmetry.draw(rng, _REVERSED)
        corners = turn.cameras(turn.pixels(corners).reshape(2, 2, *corners.shape[1:]))
        rows, columns = (np.arange(first, last + 1) for first, last in (cell.rows, cell.columns))
        marked = turn.cameras(np.outer(rows == target[0], columns == target[1]))
        size = np.subtract(marked.shape, 1)
        middle = (scene.parallax.low + scene.parallax.high) / 2 * size.max()
        return {
            "inputs": np.moveaxis(corners, 2, -1).reshape(4, self._side, self._side, -1),
            "new": np.moveaxis(turn.pixels(new), 0, -1),
            "place": np.argwhere(marked)[0] / np.maximum(size, 1),
            "baseline": size / size.max(),
            "planes": self._planes + (-middle if turn.reversed else middle) + rng.uniform(-1, 1),
        }
