"""MATLAB files, v5 and v7.3, whose variable `LF` is (rows, columns, height, width, channels).

That is BasicLFSR's and LFToolbox's form. HCI's converter nests it in a struct, as `LF.LF`.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_pipeline.errors import InputError, reading
from data_pipeline.formats.arrays import field_from
from data_pipeline.formats.hints import Hints
from data_pipeline.light_field import LightField, ViewStream
from data_pipeline.limits import check_memory
from data_pipeline.pixels import to_float, to_stored

_DEPTH = "bit_depth"  # of the source of the floats that we write
_MOST_BYTES = 2**31  # of a variable in a v5 file


def recognises(path: Path) -> bool:
    return path.suffix.lower() == ".mat" and path.is_file()


def read(path: Path, hints: Hints) -> LightField:
    import h5py

    with reading(path, "a MATLAB file"):
        views, depth = _read_hdf5(path) if h5py.is_hdf5(path) else _read_v5(path)
    if views.ndim == 4 and views.shape[3] > 4:  # MATLAB drops a last axis of one
        views = views[..., None]
    if views.ndim == 5 and math.prod(views.shape[:2]) < 4 * math.prod(views.shape[2:4]):
        hints = replace(hints, layout=hints.layout or "mosaic")  # the convention settles any doubt
    field = field_from(views, hints, str(path), "MATLAB file")
    return replace(field, bit_depth=int(depth)) if depth in (8, 16) else field


def write(path: Path, stream: ViewStream) -> None:
    """Floats in [0, 1], which BasicLFSR's scripts need: they never rescale."""
    import scipy.io

    size = 4 * math.prod(stream.shape)
    if size >= _MOST_BYTES:
        raise InputError(
            f"{stream.shape} need {size / 1e9:.1f} GB, over the limit of 2 GB for a .mat file; "
            "write a folder or a .npy file"
        )
    check_memory(2 * size, "a .mat file")
    views = np.empty(stream.shape, np.float32)
    for position, view in stream.views:
        views[position] = to_float(to_stored(view, stream.bit_depth), "a view")
    with path.open("wb") as file:
        scipy.io.savemat(file, {"LF": views, _DEPTH: float(stream.bit_depth)})


def _read_hdf5(path: Path) -> tuple[NDArray[Any], float]:
    import h5py

    with h5py.File(path) as file:
        names = [name for name in file if not name.startswith("#")]
        views = file[_variable(path, names)]
        if isinstance(views, h5py.Group):
            views = views[_variable(path, list(views))]
        check_memory(math.prod(views.shape) * views.dtype.itemsize, f"LF in {path}")
        return views[()].T, np.max(file.get(_DEPTH, 0))  # h5py shows the axes reversed


def _read_v5(path: Path) -> tuple[NDArray[Any], float]:
    import scipy.io

    found = {name: (shape, kind) for name, shape, kind in scipy.io.whosmat(path)}
    name = _variable(path, list(found))
    shape, kind = found[name]
    itemsize = {"uint8": 1, "uint16": 2, "single": 4}.get(kind, 8)
    check_memory(2 * math.prod(shape) * itemsize, f"LF in {path}")
    variables = scipy.io.loadmat(path, variable_names=[name, _DEPTH], mat_dtype=True)
    views = variables[name]
    if views.dtype.names:
        views = views[_variable(path, list(views.dtype.names))].item()
    return views, np.max(variables.get(_DEPTH, 0))


def _variable(path: Path, names: list[str]) -> str:
    for name in "LF", "lf":
        if name in names:
            return name
    raise InputError(f"{path} has no variable LF, only: {', '.join(names) or 'none'}")
