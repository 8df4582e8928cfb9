"""`.npy`, which is mapped and not loaded, and `.npz`. Pickles are never opened."""

import math
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from data_pipeline.errors import InputError, reading
from data_pipeline.formats.arrays import field_from
from data_pipeline.formats.hints import Hints
from data_pipeline.light_field import LightField, ViewStream
from data_pipeline.limits import MAX_FIELD_PIXELS, check_memory
from data_pipeline.pixels import to_stored


def recognises(path: Path) -> bool:
    return path.suffix.lower() in (".npy", ".npz") and path.is_file()


def read(path: Path, hints: Hints) -> LightField:
    with reading(path, "a NumPy file"):
        if path.suffix.lower() == ".npz":
            return _read_archive(path, hints)
        with path.open("rb") as file:
            _check_numbers(*_header(file), str(path))
        return field_from(np.load(path, mmap_mode="r"), hints, str(path), "NumPy file")


def write(path: Path, stream: ViewStream) -> None:
    """(rows, columns, height, width, channels): uint8, uint16 or float32, as the source was."""
    dtype = to_stored(np.zeros(1, np.float32), stream.bit_depth).dtype
    with path.open("wb") as file:
        header = {"descr": dtype.str, "fortran_order": False, "shape": tuple(stream.shape)}
        npy.write_array_header_1_0(file, header)
        start = file.tell()
        for (row, column), view in stream.views:
            stored = to_stored(view, stream.bit_depth)
            file.seek(start + (row * stream.shape.columns + column) * stored.nbytes)
            file.write(stored.tobytes())


def _read_archive(path: Path, hints: Hints) -> LightField:
    with zipfile.ZipFile(path) as archive:
        members = [name for name in archive.namelist() if name.endswith(".npy")]
        headers = {name[:-4]: _header(archive.open(name)) for name in members}
    names = [name for name in headers if name.lower() == "lf"] or list(headers)
    if len(names) > 1:
        names = [name for name in names if len(headers[name][0]) >= 4]
    if len(names) != 1:
        raise InputError(
            f"cannot tell which array in {path} holds the views: name it LF. "
            f"Found: {', '.join(headers) or 'none'}"
        )
    shape, dtype = headers[names[0]]
    _check_numbers(shape, dtype, str(path))
    check_memory(math.prod(shape) * dtype.itemsize, str(path))
    with np.load(path) as arrays:
        field = field_from(arrays[names[0]], hints, str(path), "NumPy file")
        if headers.get("disparity", [None])[0] == field.shape[2:4]:
            return replace(field, disparity=arrays["disparity"].astype(np.float32))
    return field


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    old = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(file)
    return shape, dtype


def _check_numbers(shape: tuple[int, ...], dtype: np.dtype[Any], source: str) -> None:
    if dtype.hasobject:
        raise InputError(f"{source} holds pickled objects, which could run code; save numbers")
    if math.prod(shape) > 4 * MAX_FIELD_PIXELS:
        raise InputError(
            f"{source} declares the shape {shape}; the limit is {MAX_FIELD_PIXELS:,} pixels"
        )
