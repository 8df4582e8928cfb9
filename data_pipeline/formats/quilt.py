"""Looking Glass quilts: one row of cameras, tiled from the bottom left, named as `_qs8x6a0.75`."""

import re
from dataclasses import replace
from math import isqrt
from pathlib import Path

import numpy as np

from data_pipeline.errors import InputError
from data_pipeline.formats import tiled_image
from data_pipeline.formats.hints import Hints
from data_pipeline.images import read_image
from data_pipeline.light_field import Grid, LightField, Shape, ViewStream, from_array
from data_pipeline.limits import MAX_IMAGE_PIXELS

_NAME = re.compile(r"_qs([1-9]\d*)x([1-9]\d*)a[\d.]+", re.IGNORECASE)
_INSET = 16  # pixels of a blank tile that JPEG lets its neighbours into


def recognises(path: Path) -> bool:
    return tiled_image.recognises(path) and named_tiles(path) is not None


def named_tiles(path: Path) -> Grid | None:
    match = _NAME.search(path.stem)
    return (int(match[2]), int(match[1])) if match else None


def read(path: Path, hints: Hints) -> LightField:
    grid = named_tiles(path)
    assert grid
    image = read_image(path, MAX_IMAGE_PIXELS)
    spare_above, spare_right = len(image) % grid[0], image.shape[1] % grid[1]
    image = image[spare_above:, : image.shape[1] - spare_right]
    tiles = list(np.concatenate(tiled_image.split(image, grid, "mosaic", str(path))[::-1]))
    inset = min(_INSET, min(tiles[0].shape[:2]) // 4)
    flat = [np.ptp(tile[inset:, inset:][: -inset or None], (0, 1)).max() <= 2 for tile in tiles]
    count = len(tiles) - (0 if all(flat) else flat[::-1].index(False))  # the last may be blank
    return replace(from_array(np.array([tiles[:count]]), str(path), hints.white), format="quilt")


def full_name(path: Path, shape: Shape) -> Path:
    """The name by which a display knows the tiles. They are all filled, unless it was given."""
    if tiles := named_tiles(path):
        if tiles[0] * tiles[1] < shape.columns:
            raise InputError(f"{path} names fewer tiles than the {shape.columns} views in a row")
        return path
    rows = max(n for n in range(1, isqrt(shape.columns) + 1) if shape.columns % n == 0)
    aspect = round(shape.width / shape.height, 4)
    return path.with_stem(f"{path.stem}_qs{shape.columns // rows}x{rows}a{aspect:g}")


def write(tiles: Grid, path: Path, stream: ViewStream) -> None:
    """The centre row of views."""
    placed = (
        ((tiles[0] - 1 - column // tiles[1], column % tiles[1]), view)
        for (row, column), view in stream.views
        if row == stream.shape.rows // 2
    )
    shape = stream.shape._replace(rows=tiles[0], columns=tiles[1])
    tiled_image.write("mosaic", path, ViewStream(shape, stream.bit_depth, placed))
