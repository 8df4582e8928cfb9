"""A folder with one image for each view. We write `00_00.png`, `00_01.png`...; see `namings`."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from data_pipeline.camera import Parameters
from data_pipeline.errors import InputError, notice
from data_pipeline.formats import namings
from data_pipeline.formats.hints import Hints
from data_pipeline.images import read_image, write_image
from data_pipeline.light_field import LightField, Position, Shape, ViewStream, view_name
from data_pipeline.limits import check_size
from data_pipeline.maps import read_pfm
from data_pipeline.parallax import estimate_parallax
from data_pipeline.pixels import Image, bit_depth_of, to_float, to_integers
from data_pipeline.threads import map_ahead

_INNER = re.compile(r"views|viewpoints_\d+px")  # BasicLFSR's and PlenoptiCam's
_TRUTH, _PARAMETERS = ("disparity.pfm", "gt_disp_lowres.pfm"), "parameters.cfg"
_WRITTEN_NAME = re.compile(r"\d{2,}_\d{2,}\.png")
_FILE_BROWSER_CACHE = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\._.*")


def recognises(path: Path) -> bool:
    return path.is_dir() and bool(namings.series(_inner(path)) or (path / _PARAMETERS).is_file())


def read(path: Path, hints: Hints) -> LightField:
    folder = _inner(path)
    if not namings.series(folder):
        raise InputError(
            f"{path} is not a whole light field: it has {_PARAMETERS}, but no views such as "
            "input_Cam000.png"
        )
    beside = {file.name.lower(): file for file in folder.iterdir()}
    parameters = Parameters(beside[_PARAMETERS]) if _PARAMETERS in beside else None
    placed = namings.place(folder, hints, parameters.grid() if parameters else None)
    field = _open_views(placed, hints.white, str(path))
    size = field.shape.height, field.shape.width
    truth = next((read_pfm(beside[name]) for name in _TRUTH if name in beside), None)
    field = replace(
        field,
        disparity=truth if truth is not None and truth.shape == size else None,
        camera=parameters.camera(size) if parameters else None,
    )
    # The MIT archive's sets start from the top or from the bottom, and do not say which.
    told = hints.reverse_rows or hints.reverse_columns
    if placed.naming == "MIT" and not told and estimate_parallax(field).axes_disagree:
        notice(f"The parallax of {path} shows that its rows run upwards: reading them reversed.")
        return field.select(range(field.shape.rows)[::-1], range(field.shape.columns))
    return field


def write(folder: Path, stream: ViewStream) -> None:
    folder.mkdir()

    def save(item: tuple[Position, Image]) -> None:
        position, view = item
        write_image(folder / f"{view_name(position)}.png", to_integers(view, stream.bit_depth))

    for _ in map_ahead(save, stream.views):
        pass


def check_ours(folder: Path) -> None:
    """Raise unless the folder holds only such views as we write."""
    if not folder.is_dir():
        raise InputError(f"will not overwrite {folder}: it is not a folder of views")
    for path in sorted(folder.iterdir()):
        known = _WRITTEN_NAME.fullmatch(path.name) or _FILE_BROWSER_CACHE.fullmatch(path.name)
        if not (known and path.is_file()):
            raise InputError(
                f"will not overwrite {folder}: {path.name} in it is not a view of ours"
            )


def _inner(folder: Path) -> Path:
    inner = [path for path in folder.iterdir() if _INNER.fullmatch(path.name) and path.is_dir()]
    return inner[0] if len(inner) == 1 and not namings.series(folder) else folder


def _open_views(placed: namings.Placed, white: float | None, source: str) -> LightField:
    check_size((*placed.grid, 1, 1), source)
    # Views load later, perhaps after a change of directory.
    files = {position: path.absolute() for position, path in sorted(placed.files.items())}
    present = np.zeros(placed.grid, bool)
    present[tuple(zip(*files, strict=True))] = True

    # Of three views, the odd one out is the one to name in a message.
    middle = max(len(files) // 2 - 1, 0)
    samples = {path: read_image(path) for path in list(files.values())[middle : middle + 3]}
    [(size, _)] = Counter(sample.shape[:2] for sample in samples.values()).most_common(1)
    reference = next(path for path, sample in samples.items() if sample.shape[:2] == size)
    channels = max(sample.shape[2] for sample in samples.values())
    bit_depth = max(bit_depth_of(sample, str(path)) for path, sample in samples.items())

    def load(position: Position) -> Image:
        path = files[position]
        stored = read_image(path)
        if stored.shape[:2] != size or stored.shape[2] > channels:
            raise InputError(
                f"{path} is {_describe(stored.shape)}, but {reference.name} is "
                f"{_describe((*size, channels))}; all views must be alike"
            )
        # An optimiser stores a view that has no colour, such as a black one, as grey.
        return to_float(np.broadcast_to(stored, (*size, channels)), str(path), white)

    kind = f"{placed.naming} view folder".strip()
    return LightField(
        Shape(*placed.grid, size[0], size[1], channels), load, present, bit_depth, kind, source
    )


def _describe(size: tuple[int, ...]) -> str:
    height, width, channels = size
    return f"{width}x{height} {'colour' if channels == 3 else 'grey'}"
