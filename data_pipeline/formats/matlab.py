"""A MATLAB file whose variable `LF` is (rows, columns, height, width, channels), as BasicLFSR's."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_pipeline.errors import InputError
from data_pipeline.light_field import MAX_GRID_SIDE, LightField, from_array

MAX_VALUES = 2**30  # the file is loaded whole


def recognises(path: Path) -> bool:
    return path.suffix.lower() == ".mat" and path.is_file() and not path.name.startswith("._")


def read(path: Path) -> LightField:
    import h5py
    import scipy.io

    try:
        if h5py.is_hdf5(path):  # version 7.3, whose axes appear reversed
            with h5py.File(path) as file:
                _check(path, {name: getattr(file[name], "shape", ())[::-1] for name in file})
                views: NDArray[Any] = file["LF"][()].T
        else:
            _check(path, {name: shape for name, shape, _ in scipy.io.whosmat(path)})
            views = scipy.io.loadmat(path, variable_names=["LF"], mat_dtype=True)["LF"]
    except InputError:
        raise
    except Exception as error:  # SciPy and h5py raise a dozen kinds for a damaged file
        raise InputError(f"cannot read {path} as a MATLAB file: {error}") from error
    # MATLAB drops a last axis of one. LFToolbox's fourth channel is a weight.
    views = views[..., None] if views.ndim == 4 else views[..., :3]
    return replace(from_array(np.asarray(views), str(path)), format="MATLAB file")


def _check(path: Path, shapes: dict[str, tuple[int, ...]]) -> None:
    if "LF" not in shapes:
        raise InputError(f"{path} has no variable LF, only: {', '.join(shapes) or 'none'}")
    shape = shapes["LF"]
    if len(shape) not in (4, 5) or max(shape[:2]) > min(*shape[2:4], MAX_GRID_SIDE):
        raise InputError(
            f"LF in {path} has shape {shape}; expected (rows, columns, height, width, channels)"
        )
    if math.prod(shape) > MAX_VALUES:
        raise InputError(f"LF in {path} has shape {shape}; the limit is {MAX_VALUES:,} values")
