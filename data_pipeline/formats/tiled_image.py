"""One image that holds all the views: a mosaic of them, or a lenslet image of macro-pixels.

Only Lytro's ESLF, and a name such as `scene_mosaic_9x9.png`, say which it is and of what grid.
"""

import json
import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_pipeline.errors import InputError, reading
from data_pipeline.formats.hints import Hints, Layout
from data_pipeline.images import SUFFIXES, read_image, write_image
from data_pipeline.light_field import Grid, LightField, ViewStream, from_array
from data_pipeline.limits import MAX_IMAGE_PIXELS, check_memory
from data_pipeline.pixels import to_integers

_ESLF_GRID = 14, 14


def recognises(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.is_file()


def named_layout(path: Path) -> Layout | None:
    name = path.stem.lower()
    if "thumb" in name:
        return None
    return "lenslet" if re.search("eslf|lenslet", name) else "mosaic" if "mosaic" in name else None


def named_grid(path: Path) -> Grid | None:
    """Only a square one: other tools put the columns first."""
    match = re.search(r"(?<!\d)([1-9]\d?)x\1(?!\d)", path.stem.lower())
    return (int(match[1]),) * 2 if match else None


def read(path: Path, hints: Hints) -> LightField:
    eslf = "eslf" in path.stem.lower()
    layout = hints.layout or named_layout(path)
    grid = hints.grid or (_eslf_grid(path) if eslf else named_grid(path))
    if not (layout and grid):
        raise InputError(
            f"{path} is a single image, which does not say how it holds its views; give "
            "--grid ROWSxCOLUMNS and --layout mosaic or lenslet"
        )
    image = read_image(path, MAX_IMAGE_PIXELS)
    if eslf:  # some decoders leave part of a macro-pixel at the edge
        image = image[: len(image) // grid[0] * grid[0], : image.shape[1] // grid[1] * grid[1]]
    field = from_array(split(image, grid, layout, str(path)), str(path), hints.white)
    return replace(field, format="ESLF image" if eslf else f"{layout} image")


def split(image: NDArray[Any], grid: Grid, layout: Layout, source: str) -> NDArray[Any]:
    """(rows, columns, height, width, channels), sharing the image's memory."""
    (rows, columns), (height, width, channels) = grid, image.shape
    if height % rows or width % columns:
        raise InputError(
            f"{source} is {width}x{height} pixels, which do not divide into {rows}x{columns} views"
        )
    height, width = height // rows, width // columns
    if layout == "mosaic":
        return image.reshape(rows, height, columns, width, channels).swapaxes(1, 2)
    return image.reshape(height, rows, width, columns, channels).transpose(1, 3, 0, 2, 4)


def write(layout: Layout, path: Path, stream: ViewStream) -> None:
    rows, columns, height, width, channels = stream.shape
    if rows * height * columns * width > MAX_IMAGE_PIXELS:
        raise InputError(
            f"{stream.shape} are over the limit of {MAX_IMAGE_PIXELS:,} pixels for one image; "
            "write a folder or a .npy file"
        )
    dtype = to_integers(np.zeros(1, np.float32), stream.bit_depth).dtype
    check_memory(3 * math.prod(stream.shape) * dtype.itemsize, f"one image of {stream.shape}")
    image = np.zeros((rows * height, columns * width, channels), dtype)
    views = split(image, (rows, columns), layout, str(path))
    for position, view in stream.views:
        views[position] = to_integers(view, stream.bit_depth)
    write_image(path, image)


def _eslf_grid(path: Path) -> Grid:
    """LFToolbox writes its own grid in a file beside the image."""
    stems = path.name, path.stem, Path(path.stem).stem
    for beside in filter(Path.is_file, (path.with_name(f"{stem}.json") for stem in stems)):
        with reading(beside, "LFToolbox's metadata"):
            if size := json.loads(beside.read_bytes()).get("DecodeOptions", {}).get("LFSize"):
                rows, columns = np.ravel(size)[:2].tolist()
                return int(rows), int(columns)
    return named_grid(path) or _ESLF_GRID
