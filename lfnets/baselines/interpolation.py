"""4-D bilinear and bicubic interpolation: the same kernel across pixels and across views."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.pixels import Image
from data_pipeline.resize import Kernel, enlarge
from data_pipeline.threads import map_ahead


def interpolate(
    kernel: Kernel, field: LightField, scale: int, grid: Grid
) -> Iterator[tuple[Position, Image]]:
    @lru_cache(maxsize=4)  # the most rows that a kernel spans
    def load_row(row: int) -> list[Image]:
        return list(map_ahead(field.load, [(row, column) for column in range(field.grid[1])]))

    row_taps, column_taps = map(_taps, [kernel] * 2, field.grid, grid, strict=True)
    for row, taps in enumerate(row_taps):
        between = [
            _blend((load_row(source)[column], weight) for source, weight in taps)
            for column in range(field.grid[1])
        ]
        for column, across in enumerate(column_taps):
            small = _blend((between[source], weight) for source, weight in across)
            yield (row, column), enlarge(small, scale, kernel).clip(0, 1)


def _taps(kernel: Kernel, before: int, after: int) -> list[list[tuple[int, float]]]:
    """(input index, weight) pairs for each output view of one axis. The edge views repeat."""
    places = np.arange(after) * (before - 1) / max(after - 1, 1)
    taps = []
    for place in places:
        sources = np.arange(int(place) - 1, int(place) + 3)
        weights = np.bincount(sources.clip(0, before - 1), kernel(sources - place))
        taps.append([(index, weight) for index, weight in enumerate(weights.tolist()) if weight])
    return taps


def _blend(parts: Iterable[tuple[Image, float]]) -> Image:
    first, *rest = (view * weight for view, weight in parts)
    for part in rest:
        first += part
    return first
