"""`.h5` files: HCI 2013's `lf.h5`, and BasicLFSR's and DistgSSR's mosaics of luma."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from data_pipeline.colour import from_ycbcr
from data_pipeline.errors import InputError, reading
from data_pipeline.formats.hints import Hints
from data_pipeline.formats.tiled_image import split
from data_pipeline.light_field import LightField, Position, Shape, from_array
from data_pipeline.limits import check_memory, check_size
from data_pipeline.pixels import Image, bit_depth_of, to_float

HCI_NAME = "lf.h5"
_KIND = "an HDF5 file"


def recognises(path: Path) -> bool:
    return (path.suffix.lower() in (".h5", ".hdf5") and path.is_file()) or (
        path.is_dir() and (path / HCI_NAME).is_file()
    )


def read(path: Path, hints: Hints) -> LightField:
    import h5py

    name = (path / HCI_NAME if path.is_dir() else path).absolute()
    with reading(name, _KIND), h5py.File(name) as file:
        if "LF" in file:
            return _read_hci(file, name, hints, str(path))
        if luma := next((key for key in ("Hr_SAI_y", "label") if key in file), None):
            return _read_mosaic(file, luma, path, hints)
        raise InputError(f"{path} has no LF, Hr_SAI_y or label, only: {', '.join(file) or 'none'}")


def _read_hci(file: Any, path: Path, hints: Hints, source: str) -> LightField:
    """Its columns run from right to left."""
    import h5py

    stored = file["LF"].shape
    if len(stored) != 5 or stored[4] not in (1, 3) or 0 in stored:
        raise InputError(
            f"LF in {path} has shape {stored}; expected (rows, columns, height, width, channels)"
        )
    shape = Shape(*stored)
    check_size(shape, source)

    def load(position: Position) -> Image:
        with reading(path, _KIND), h5py.File(path) as again:
            view = again["LF"][position[0], shape.columns - 1 - position[1]]
        return to_float(view, source, hints.white)

    truth = None
    if "GT_DEPTH" in file and file["GT_DEPTH"].shape == stored[:4]:
        depth = file["GT_DEPTH"][shape.rows // 2, (shape.columns - 1) // 2]
        numbers = [file.attrs.get(key) for key in ("dH", "focalLength", "shift")]
        if all(number is not None for number in numbers) and depth.min() > 0:
            baseline, focal, shift = (np.max(number) for number in numbers)
            truth = (baseline * focal / depth - shift).astype(np.float32)
    bit_depth = bit_depth_of(np.empty(0, file["LF"].dtype), source)
    present = np.ones(shape.grid, bool)
    return LightField(shape, load, present, bit_depth, "HCI 2013 file", source, truth)


def _read_mosaic(file: Any, luma: str, path: Path, hints: Hints) -> LightField:
    """The full-size views. Their axes are stored reversed; only a folder's name has the grid."""
    named = re.findall(r"SR_(\d+)x(\d+)_\dx", str(path.absolute()))
    if not (hints.grid or named):
        raise InputError(
            f"{path} does not record its grid, and is in no folder such as SR_5x5_2x; give --grid"
        )
    parts = [file[key] for key in (luma, "Sr_SAI_cbcr") if key in file]
    check_memory(12 * sum(math.prod(part.shape) for part in parts), str(path))
    mosaic = from_ycbcr(np.dstack([part[()].T for part in parts]).astype(np.float32))
    grid = hints.grid or (int(named[-1][0]), int(named[-1][1]))
    field = from_array(split(mosaic, grid, "mosaic", str(path)), str(path), hints.white)
    return replace(field, format="BasicLFSR file")
