"""A folder with one image for each view, named by row and column: `00_00.png`, `00_01.png`..."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from data_pipeline.errors import InputError
from data_pipeline.images import SUFFIXES, read_image, write_png
from data_pipeline.light_field import (
    MAX_GRID_SIDE,
    LightField,
    Position,
    Shape,
    ViewStream,
    view_name,
)
from data_pipeline.output import staged
from data_pipeline.pixels import Image, bit_depth_of, to_float, to_integers
from data_pipeline.threads import map_ahead

_READ_STEM = re.compile(r"(\d+)_(\d+)")
_WRITTEN_NAME = re.compile(r"\d{2,}_\d{2,}\.png")
_FILE_BROWSER_CACHE = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\._.*")


def recognises(path: Path) -> bool:
    return path.is_dir() and any(map(_position, path.iterdir()))


def read(folder: Path) -> LightField:
    files = _list_views(folder)
    rows, columns = (max(indices) + 1 for indices in zip(*files, strict=True))
    present = np.zeros((rows, columns), bool)
    present[tuple(zip(*files, strict=True))] = True

    # Of three views, the odd one out is the one to name in a message.
    samples = {path: read_image(path) for path in list(files.values())[:3]}
    [(usual, _)] = Counter((s.shape, s.dtype) for s in samples.values()).most_common(1)
    reference = next(path for path, s in samples.items() if (s.shape, s.dtype) == usual)
    size, bit_depth = usual[0], bit_depth_of(samples[reference], str(reference))

    def load(position: Position) -> Image:
        path = files[position]
        stored = read_image(path)
        found = stored.shape, bit_depth_of(stored, str(path))
        if found != (size, bit_depth):
            raise InputError(
                f"{path} is {_describe(*found)}, but {reference.name} is "
                f"{_describe(size, bit_depth)}; all views must be alike"
            )
        return to_float(stored, str(path))

    shape = Shape(rows, columns, *size)
    return LightField(shape, load, present, bit_depth, "view folder", str(folder))


def write(folder: Path, stream: ViewStream, overwrite: bool) -> None:
    with staged(folder) as partial:
        partial.mkdir()

        def save(item: tuple[Position, Image]) -> None:
            position, view = item
            write_png(partial / f"{view_name(position)}.png", to_integers(view, stream.bit_depth))

        for _ in map_ahead(save, stream.views):
            pass
        check_free(folder, overwrite)  # it may have changed while the views were being made


def check_free(folder: Path, overwrite: bool) -> None:
    """Raise unless the folder is absent, or may be overwritten and holds only views of ours."""
    if not folder.exists():
        return
    if not overwrite:
        raise InputError(f"{folder} exists; choose another name, or pass --overwrite")
    if not folder.is_dir():
        raise InputError(f"will not overwrite {folder}: it is not a folder of views")
    for path in sorted(folder.iterdir()):
        known = _WRITTEN_NAME.fullmatch(path.name) or _FILE_BROWSER_CACHE.fullmatch(path.name)
        if not (known and path.is_file()):
            raise InputError(
                f"will not overwrite {folder}: {path.name} in it is not a view of ours"
            )


def _position(path: Path) -> Position | None:
    match = _READ_STEM.fullmatch(path.stem)
    if match and path.suffix.lower() in SUFFIXES:
        return int(match[1]), int(match[2])
    return None


def _list_views(folder: Path) -> dict[Position, Path]:
    files: dict[Position, Path] = {}
    for path in sorted(folder.iterdir()):
        position = _position(path)
        if position is None:
            continue
        if position in files:
            raise InputError(f"{files[position]} and {path.name} are the same view; keep one")
        if max(position) >= MAX_GRID_SIDE:
            raise InputError(f"{path}: a grid has at most {MAX_GRID_SIDE} rows and columns")
        files[position] = path.absolute()  # views load later, perhaps after a change of directory
    first = min(map(min, files))  # some tools count from 1
    return {(row - first, column - first): path for (row, column), path in sorted(files.items())}


def _describe(size: tuple[int, ...], bit_depth: int) -> str:
    height, width, channels = size
    return f"{width}x{height} {bit_depth}-bit {'colour' if channels == 3 else 'grey'}"
