"""Pixel values: stored integers, and the float32 in [0, 1] that all other code works on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_pipeline.errors import InputError

Image = NDArray[np.float32]

# Bicubic resampling of a black and white pattern rings this far outside [0, 1].
OVERSHOOT = 0.3


def bit_depth_of(stored: NDArray[Any], name: str) -> int:
    if stored.dtype.kind == "u" and stored.itemsize <= 4:
        return 8 * stored.itemsize
    if stored.dtype.kind == "f":
        return 32
    raise InputError(f"{name} holds {stored.dtype}; expected floats, uint8, uint16 or uint32")


def to_float(stored: NDArray[Any], name: str, white: float | None = None) -> Image:
    """Divide by `white`, which for integers is by default their type's maximum.

    Then check the range, and clip what resampling explains.
    """
    if white is not None:
        stored = np.divide(stored, white, dtype=np.float32)
    elif stored.dtype.kind == "u":
        return np.divide(stored, np.iinfo(stored.dtype).max, dtype=np.float32, order="C")
    low, high = stored.min(), stored.max()
    if np.isnan(low):
        raise InputError(f"{name} holds NaN")
    if low < -OVERSHOOT or high > 1 + OVERSHOOT:
        raise InputError(
            f"{name} runs from {low:g} to {high:g}; floats must lie in [0, 1], or be divided by a "
            "white level, given with --white"
        )
    if low < 0 or high > 1:
        stored = stored.clip(0, 1)
    return np.ascontiguousarray(stored, np.float32)


def to_integers(image: Image, bit_depth: int) -> NDArray[Any]:
    """Round to uint8 for a bit depth of 8, and to uint16 for any greater one."""
    dtype = np.uint8 if bit_depth == 8 else np.uint16
    scaled = image.clip(0, 1)
    scaled *= np.iinfo(dtype).max
    return np.rint(scaled, out=scaled).astype(dtype)


def to_stored(image: Image, bit_depth: int) -> NDArray[Any]:
    """For formats that can also hold floats."""
    return image if bit_depth > 16 else to_integers(image, bit_depth)


def brightening(image: Image) -> float:
    """The gain that gives a dark image the range that networks are trained on; 1 for any other."""
    usual, brightest = float(np.percentile(image[::4, ::4], 99.5)), float(image.max())
    return max(1.0, 1 / max(usual / 0.6, brightest / 2, 1 / 50))
