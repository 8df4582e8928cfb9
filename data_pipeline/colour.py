"""Studio-range YCbCr (ITU-R BT.601), as MATLAB's `rgb2ycbcr`, on the scale [0, 1].

A grey image has only Y, which is that of the RGB image with three equal channels.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from data_pipeline.pixels import Image

_FROM_RGB = (
    np.array(
        [
            [65.481, 128.553, 24.966, 16],
            [-37.797, -74.203, 112, 128],
            [112, -93.786, -18.214, 128],
            [0, 0, 0, 255],
        ]
    )
    / 255
)
_FROM_GREY = np.array([[219, 16], [0, 255]]) / 255
_FORWARD = {1: _FROM_GREY, 3: _FROM_RGB}
_BACKWARD = {channels: np.linalg.inv(matrix) for channels, matrix in _FORWARD.items()}


def to_ycbcr(image: Image) -> Image:
    """(height, width, 3) RGB to YCbCr, or (height, width, 1) grey to Y."""
    return _transform(image, _FORWARD[image.shape[2]][:-1])


def from_ycbcr(image: Image) -> Image:
    """The inverse of `to_ycbcr`, not clipped."""
    return _transform(image, _BACKWARD[image.shape[2]][:-1])


def luma(image: Image) -> Image:
    """Y alone, (height, width, 1)."""
    return _transform(image, _FORWARD[image.shape[2]][:1])


def _transform(image: Image, matrix: NDArray[np.float64]) -> Image:
    return np.atleast_3d(np.asarray(cv2.transform(image, matrix), np.float32))
