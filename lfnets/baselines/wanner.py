"""Wanner and Goldluecke, "Variational Light Field Analysis for Disparity Estimation and
Super-Resolution", TPAMI 2014.

Each output view is the image that, warped by the inputs' disparity and shrunk, best explains its
nearest four input views, with a little total variation. FISTA finds it.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.limits import check_memory
from data_pipeline.parallax import estimate_parallax
from data_pipeline.pixels import Image
from data_pipeline.resize import enlarge, linear
from data_pipeline.threads import map_ahead
from lfnets.baselines.structure_tensor import view_disparity
from lfnets.baselines.variation import descend

_SOURCES, _ITERATIONS, _TV_STEPS = 4, 6, 2
_SMOOTHNESS = 0.001  # lambda
_UNSEEN = 100  # times as much, where no view reaches

_Source = tuple[Image, Image, Image]  # a view, its disparity, and the move of disparity 1


def upscale(field: LightField, scale: int, grid: Grid) -> Iterator[tuple[Position, Image]]:
    pixels = max(scale, 2) ** 2 * field.shape.height * field.shape.width
    check_memory(1500 * pixels, "wanner, for views of this size,", "use --crop")
    parallax, positions = estimate_parallax(field), np.array(field.positions())
    spacing = np.subtract(field.grid, 1) / np.maximum(np.subtract(grid, 1), 1)

    @lru_cache(maxsize=3 * field.shape.columns + _SOURCES)
    def analysed(row: int, column: int) -> tuple[Image, Image]:
        return field.load((row, column)), view_disparity(field, (row, column), parallax)

    def sources(position: Position) -> list[_Source]:
        offsets = (positions - spacing * position).astype(np.float32)
        nearest = np.argsort(np.hypot(*offsets.T), kind="stable")[:_SOURCES]
        moves = offsets * np.array(parallax.baseline, np.float32)
        return [(*analysed(*positions[index].tolist()), moves[index]) for index in nearest]

    wanted = [(row, column) for row, column in np.ndindex(grid)]
    made = map_ahead(lambda seen: _synthesise(seen, scale), map(sources, wanted), 2)
    return zip(wanted, made, strict=True)


def _synthesise(sources: list[_Source], scale: int) -> Image:
    if scale == 1:  # bilinear warps are too coarse at the views' own size
        large = _synthesise(sources, 2)
        return np.mean([large[y::2, x::2] for y, x in np.ndindex(2, 2)], 0)
    fallback = enlarge(sources[0][0], scale)
    shape, channels = fallback.shape, fallback.shape[2]
    terms = [(*_projection(d, move, scale), v.reshape(-1, channels)) for v, d, move in sources]
    weight = sum(matrix.T @ mask for matrix, mask, _ in terms) + 1e-4

    def correction(image: Image) -> Image:
        """The weighted mean of what each input has that the image does not explain."""
        flat = image.reshape(-1, channels)
        total = sum(matrix.T @ (mask * (view - matrix @ flat)) for matrix, mask, view in terms)
        return np.reshape(total / weight, shape)

    warped = sum(
        _warped(enlarge(view, scale), matrix, mask, scale)
        for (view, *_), (matrix, mask, _) in zip(sources, terms, strict=True)
    )
    unseen = np.reshape(1e-4 / weight, (*shape[:2], 1))
    image = ahead = np.reshape(warped / weight, shape) + unseen * fallback
    bound = _SMOOTHNESS * (1 + _UNSEEN * unseen)
    dual, pace = np.zeros((2, *shape), np.float32), 1.0
    for _ in range(_ITERATIONS):
        fitted = (ahead + correction(ahead)).clip(0, 1)
        image, before = _smoothed(fitted, dual, bound), image
        pace, earlier = (1 + (1 + 4 * pace**2) ** 0.5) / 2, pace
        ahead = image + (earlier - 1) / pace * (image - before)
    return image.clip(0, 1)


def _warped(large: Image, matrix: Any, mask: Image, scale: int) -> Image:
    """An enlarged input, weighted, where `matrix` puts it: each of its pixels has four entries."""
    from scipy.sparse import csr_array

    _, width, channels = large.shape
    blocks = large.reshape(-1, scale, width // scale, scale * channels).swapaxes(1, 2)
    pixels = (blocks.reshape(len(mask), -1) * mask).reshape(-1, channels)
    starts = np.arange(0, matrix.nnz + 1, 4, dtype=np.int32)
    return csr_array((matrix.data, matrix.indices, starts), (len(pixels),) * 2).T @ pixels


def _smoothed(image: Image, dual: Image, bound: Image) -> Image:
    return descend(image, dual, bound, lambda values: (values + image) / 2, 1.0, _TV_STEPS)


def _projection(disparity: Image, move: Image, scale: int) -> tuple[Any, Image]:
    """The sparse matrix from the output view to one input view, and that view's pixels' weights."""
    from scipy.sparse import csr_array

    small_height, small_width = disparity.shape
    large = scale * enlarge(disparity[..., None], scale, linear)[..., 0]
    height, width = large.shape
    y, x = np.indices(large.shape, np.float32) + large * move[:, None, None]
    inside = (y > -0.5) & (y < height - 0.5) & (x > -0.5) & (x < width - 0.5)
    y, x = y.clip(0, height - 1), x.clip(0, width - 1)

    # Where several pixels land together, the nearest surface hides the others.
    landing = (np.rint(y).astype(np.intp) * width + np.rint(x).astype(np.intp)).ravel()
    front = np.full(large.size, -np.inf, np.float32)
    np.maximum.at(front, landing, large.ravel())
    visible = inside & ((front[landing].reshape(large.shape) - large) * np.hypot(*move) < 1)

    def by_block(planes: list[Any]) -> Any:
        blocks = np.stack(planes, -1).reshape(small_height, scale, small_width, -1)
        return blocks.swapaxes(1, 2).reshape(disparity.size, -1)

    top, left = y.astype(np.int32), x.astype(np.int32)
    down, across = y - top.astype(np.float32), x - left.astype(np.float32)
    rows = (top * width, 1 - down), (np.minimum(top + 1, height - 1) * width, down)
    columns = (left, 1 - across), (np.minimum(left + 1, width - 1), across)
    indices = by_block([row + column for row, _ in rows for column, _ in columns])
    shares = by_block([a * b * visible for _, a in rows for _, b in columns])
    seen = shares.sum(1, keepdims=True)
    shares /= np.maximum(seen, 1e-6)
    starts = np.arange(0, shares.size + 1, shares.shape[1], dtype=np.int32)
    matrix = csr_array((shares.ravel(), indices.ravel(), starts), (disparity.size, large.size))
    slopes = np.gradient(np.pad(disparity, 1, "edge"))
    stretch = np.abs(1 + move[0] * slopes[0] + move[1] * slopes[1])[1:-1, 1:-1].reshape(-1, 1)
    return matrix, seen / scale**2 / np.maximum(stretch, 1 / 20)
