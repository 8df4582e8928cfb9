"""Resizing by whole factors as MATLAB's `imresize` does, which the field's scores assume.

It differs from OpenCV's and Keras's bicubic: Keys's kernel with a = -0.5, widened against aliasing
when shrinking, over mirrored edges. Images are (height, width, channels). Nothing is clipped.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from data_pipeline.pixels import Image

Kernel = Callable[[NDArray[np.float64]], NDArray[np.float64]]


def cubic(distance: NDArray[np.float64]) -> NDArray[np.float64]:
    x = np.abs(distance)
    near = (1.5 * x - 2.5) * x * x + 1
    far = ((2.5 - 0.5 * x) * x - 4) * x + 2
    return np.where(x <= 1, near, np.where(x < 2, far, 0))


def linear(distance: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.maximum(1 - np.abs(distance), 0)


def enlarge(image: Image, factor: int, kernel: Kernel = cubic) -> Image:
    if factor == 1:
        return image
    # Each phase of the kernel sums to one, so the kernel is a box convolved with a shorter filter.
    # Repeating pixels applies the box; that leaves one ordinary separable filter.
    taps, _ = np.polydiv(_taps(kernel, factor), np.ones(factor))
    repeated = cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_NEAREST_EXACT)
    return _filter(np.asarray(repeated, np.float32), taps)


def shrink(image: Image, factor: int) -> Image:
    """Bicubic reduction of an image whose sides are multiples of `factor` (see `trim`)."""
    if factor == 1:
        return image
    smooth = _filter(image, _taps(cubic, factor) / factor)
    return smooth[factor // 2 :: factor, factor // 2 :: factor].copy()


def trim(image: Image, multiple: int) -> Image:
    """Cut the bottom and right so that both sides are multiples of `multiple`."""
    height, width = (side - side % multiple for side in image.shape[:2])
    return image[:height, :width]


def matrix_of(resize: Callable[[Image], Image], length: int) -> Image:
    """The matrix that does to one axis of this length what `resize` does to both."""
    rows = np.eye(length, dtype=np.float32)[:, :, None, None].repeat(4, axis=2)
    return np.stack([resize(row)[:, 0, 0] for row in rows], axis=1)


def _taps(kernel: Kernel, factor: int) -> NDArray[np.float64]:
    """The kernel at the centres of the small pixels around one large pixel's centre."""
    count = 4 * factor - factor % 2
    return np.trim_zeros(kernel((np.arange(count) - (count - 1) / 2) / factor))


def _filter(image: Image, taps: NDArray[np.floating]) -> Image:
    filtered = cv2.sepFilter2D(image, -1, taps, taps, borderType=cv2.BORDER_REFLECT)
    return np.atleast_3d(np.asarray(filtered, np.float32))
