"""Running a network on overlapping tiles, so that its memory does not grow with the image."""

from collections.abc import Callable
from itertools import product
from math import ceil

import numpy as np

from data_pipeline.pixels import Image


def run_tiled(
    network: Callable[[slice, slice], Image],
    size: tuple[int, int],
    halo: int,
    tile: int,
    multiple: int = 1,
) -> Image:
    """What `network(rows, columns)` would give for a whole image of this (height, width).

    The network gives (..., height, width, channels), perhaps enlarged by a whole factor, and looks
    at most `halo` pixels to each side. Tiles are of one size, at most `tile` a side, and lie within
    the image, so its edges are treated as ever. Their edges fall on multiples of `multiple`, for
    which the last ones may reach a little past the image.
    """
    result: Image | None = None
    tiles = list(product(*(_spans(side, tile, halo, multiple) for side in size)))
    for (rows, kept_rows), (columns, kept_columns) in tiles:
        piece = network(rows, columns)
        scale = piece.shape[-3] // (rows.stop - rows.start)
        kept = piece[
            ..., _part(kept_rows, rows.start, scale), _part(kept_columns, columns.start, scale), :
        ]
        if len(tiles) == 1:
            return kept
        if result is None:
            shape = *piece.shape[:-3], scale * size[0], scale * size[1], piece.shape[-1]
            result = np.empty(shape, np.float32)
        result[..., _part(kept_rows, 0, scale), _part(kept_columns, 0, scale), :] = kept
    assert result is not None
    return result


def _part(pixels: range, origin: int, scale: int) -> slice:
    return slice(scale * (pixels.start - origin), scale * (pixels.stop - origin))


def _spans(length: int, tile: int, halo: int, multiple: int) -> list[tuple[slice, range]]:
    """Along one axis: the pixels that each tile covers, and those for which it is used."""
    units, halo, tile = ceil(length / multiple), ceil(halo / multiple), tile // multiple
    count = max(1, ceil((units - 2 * halo) / (tile - 2 * halo)))
    size = ceil((units - 2 * halo) / count) + 2 * halo
    spans, done = [], 0
    for index in range(count):
        start = min(index * (size - 2 * halo), units - size)
        stop = length if index == count - 1 else min(length, multiple * (start + size - halo))
        spans.append((slice(multiple * start, multiple * (start + size)), range(done, stop)))
        done = stop
    return spans
