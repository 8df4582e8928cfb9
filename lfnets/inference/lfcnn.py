"""LFCNN on a whole light field: Y, Cb and Cr each pass through the same networks."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice, pairwise

import numpy as np

from data_pipeline.colour import from_ycbcr, to_ycbcr
from data_pipeline.errors import InputError
from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.pixels import Image, brightening
from data_pipeline.resize import enlarge
from data_pipeline.sampling.patterns import Pattern
from lfnets.inference.compiled import CompiledStack
from models.lfcnn import CENTRAL, HORIZONTAL, LFCNN, SINGLE, VERTICAL


class LFCNNMethod:
    """A pass doubles the pixels, or takes S views to 2S - 1. Larger jobs take several passes."""

    def __init__(self, model: LFCNN, name: str) -> None:
        self._model, self._name = model, name
        self._stack = cache(self._compile)

    def __call__(
        self, field: LightField, scale: int, grid: Grid
    ) -> Iterator[tuple[Position, Image]]:
        gain = brightening(field.view(*field.centre))
        views: Iterator[Image] = (to_ycbcr(gain * view) for _, view in field.views())  # row by row
        grids = [field.grid, *self._angular_passes(field.grid, grid)]
        views = self._passes(views, self._spatial_passes(scale), grids)
        return (
            ((row, column), (from_ycbcr(view) / gain).clip(0, 1))
            for (row, column), view in zip(np.ndindex(grid), views, strict=True)
        )

    def _passes(self, views: Iterator[Image], spatial: int, grids: list[Grid]) -> Iterator[Image]:
        for _ in range(spatial):
            views = (self._sharpen(enlarge(view, self._model.scale)) for view in views)
        for before, after in pairwise(grids):
            views = fill(views, before, after, self._run)
        return views

    def _sharpen(self, view: Image) -> Image:
        return self._run(SINGLE, view)

    def _compile(self, kind: str) -> CompiledStack:
        # The spatial net amplifies fine detail, and bfloat16's rounding with it. It is also cheap.
        layers = self._model.stack(kind)
        return CompiledStack(layers, "float32" if kind == SINGLE.name else layers[0].compute_dtype)

    def _spatial_passes(self, scale: int) -> int:
        own = self._model.scale
        for passes in range(3):
            if own**passes == scale:
                return passes
        if self._model.spatial is None:
            raise InputError(f"{self._name} only makes new views: give --views, with --scale 1")
        raise InputError(f"{self._name} enlarges by {own}, so it cannot enlarge by {scale}")

    def _angular_passes(self, grid: Grid, wanted: Grid) -> list[Grid]:
        if grid != wanted and self._model.angular is None:
            raise InputError(f"{self._name} only enlarges views, and cannot make new ones")
        passes, (rows, columns) = [], grid
        while rows < wanted[0] or columns < wanted[1]:
            rows = 2 * rows - 1 if rows < wanted[0] else rows
            columns = 2 * columns - 1 if columns < wanted[1] else columns
            passes.append((rows, columns))
        if (rows, columns) != wanted:
            raise InputError(
                f"{self._name} puts new views halfway between others, so it cannot take "
                f"{grid[0]}x{grid[1]} views to {wanted[0]}x{wanted[1]}; "
                f"ask for {rows}x{columns}, or leave out --model"
            )
        return passes

    def _run(self, kind: Pattern, *views: Image) -> Image:
        return unstacked(self._stack(kind.name)(stacked(views)))


def fill(
    views: Iterator[Image],
    before: Grid,
    after: Grid,
    make: Callable[..., Image],
    keep: Callable[[Image], Image] = np.asarray,
) -> Iterator[Image]:
    """One angular pass, holding two rows of views at a time. `make` takes a type and its views."""
    taller, wider = after[0] > before[0], after[1] > before[1]
    above: list[Image] = []
    while row := list(islice(views, before[1])):
        if above and taller:
            yield make(VERTICAL, above[0], row[0])
            for top, bottom in zip(pairwise(above), pairwise(row), strict=True):
                if wider:
                    yield make(CENTRAL, *top, *bottom)
                yield make(VERTICAL, top[1], bottom[1])
        above = row
        yield keep(row[0])
        for left, right in pairwise(row):
            if wider:
                yield make(HORIZONTAL, left, right)
            yield keep(right)


def stacked(views: Sequence[Image]) -> Image:
    """(colour channels, height, width, views)."""
    return np.stack([view.transpose(2, 0, 1) for view in views], axis=-1)


def unstacked(planes: Image) -> Image:
    """The last view of such a stack."""
    return np.stack(list(planes[..., -1]), axis=-1)
