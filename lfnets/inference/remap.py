"""`models.warping.sample` through OpenCV, which on a CPU is many times faster than gathering."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
import tensorflow as tf

from data_pipeline.pixels import Image

_NUDGE = 0.25  # px, for the slope


def remap(images: tf.Tensor, y: tf.Tensor, x: tf.Tensor, cubic: bool = True) -> tf.Tensor:
    """Gradients reach the places, but not the images."""
    run = partial(_remap, cv2.INTER_CUBIC if cubic else cv2.INTER_LINEAR)

    def read(y: tf.Tensor, x: tf.Tensor) -> tf.Tensor:
        values = tf.numpy_function(run, [images, y, x], tf.float32, stateful=False)
        return tf.ensure_shape(values, (*y.shape[:3], y.shape[3] * images.shape[3]))

    @tf.custom_gradient
    def differentiable(y: tf.Tensor, x: tf.Tensor) -> tuple[tf.Tensor, Callable[..., object]]:
        def gradient(upstream: tf.Tensor) -> list[tf.Tensor]:
            down = read(y + _NUDGE, x) - read(y - _NUDGE, x)
            across = read(y, x + _NUDGE) - read(y, x - _NUDGE)
            by_channel = tf.concat([tf.shape(y), [-1]], 0)
            return [
                tf.reduce_sum(tf.reshape(upstream * change, by_channel), -1) / (2 * _NUDGE)
                for change in (down, across)
            ]

        return read(y, x), gradient

    return differentiable(y, x)


def _remap(interpolation: int, images: Image, y: Image, x: Image) -> Image:
    batch, height, width, count = y.shape
    result = np.empty((batch, height, width * count, images.shape[3]), np.float32)
    for image, rows, columns, out in zip(images, y, x, result, strict=True):
        places = columns.reshape(height, -1), rows.reshape(height, -1)
        cv2.remap(image, *places, interpolation, out, cv2.BORDER_REPLICATE)
    return result.reshape(batch, height, width, -1)
