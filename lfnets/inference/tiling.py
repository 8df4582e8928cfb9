"""Running a network on overlapping tiles, so that its memory does not grow with the image."""

from collections.abc import Callable
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np

from data_pipeline.pixels import Image


class _Span(NamedTuple):
    """One tile's extent along one axis."""

    read: slice  # of the image
    keep: slice  # of the tile's result
    write: slice  # of the whole result


def run_tiled(
    network: Callable[[Image], Image], images: Image, halo: int, tile: int, batch_pixels: int
) -> Image:
    """`network(images)`, for (count, height, width, channels), a batch of tiles at a time.

    The network keeps its input's size and looks at most `halo` pixels to each side. Tiles are of
    one size, at most `tile` a side, and lie within the image, so its edges are treated as ever.
    """
    count, height, width, _ = images.shape
    jobs = list(product(_spans(height, tile, halo), _spans(width, tile, halo), range(count)))
    batch = max(1, batch_pixels // (jobs[0][0].read.stop * jobs[0][1].read.stop))
    result: Image | None = None
    for first in range(0, len(jobs), batch):
        chosen = jobs[first : first + batch]
        made = network(np.stack([images[index, y.read, x.read] for y, x, index in chosen]))
        if result is None:
            result = np.empty((count, height, width, made.shape[-1]), np.float32)
        for piece, (y, x, index) in zip(made, chosen, strict=True):
            result[index, y.write, x.write] = piece[y.keep, x.keep]
    assert result is not None
    return result


def _spans(length: int, tile: int, halo: int) -> list[_Span]:
    count = max(1, ceil((length - 2 * halo) / (tile - 2 * halo)))
    size = ceil((length - 2 * halo) / count) + 2 * halo
    spans, done = [], 0
    for index in range(count):
        start = min(index * (size - 2 * halo), length - size)
        stop = length if index == count - 1 else start + size - halo
        read, keep = slice(start, start + size), slice(done - start, stop - start)
        spans.append(_Span(read, keep, slice(done, stop)))
        done = stop
    return spans
