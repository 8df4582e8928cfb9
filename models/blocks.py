"""Pieces that the default models share."""

import keras
import numpy as np
from keras import KerasTensor as Tensor
from keras import ops

from data_pipeline.pixels import Image
from data_pipeline.resize import enlarge, matrix_of

LUMA = 0.299, 0.587, 0.114


def to_grey(channels: int) -> Image:
    """The (channels, 1) matrix that `mix` takes to give the luma of RGB or grey, in full range."""
    return np.array([LUMA if channels == 3 else [1]], np.float32).T


def conv(
    inputs: int,
    filters: int,
    size: int,
    dtype: str,
    activation: str | None = None,
    zero: bool = False,
    name: str | None = None,
) -> keras.layers.Conv2D:
    layer = keras.layers.Conv2D(
        filters,
        size,
        padding="same",
        data_format="channels_last",
        activation=activation,
        kernel_initializer="zeros" if zero else "glorot_uniform",
        dtype=dtype,
        name=name,
    )
    layer.build((None, None, None, inputs))
    return layer


class ResidualStack(keras.layers.Layer):
    """A 3x3 convolution to `width` channels, then `depth` residual blocks that start as nothing."""

    def __init__(self, inputs: int, width: int, depth: int, dtype: str, name: str) -> None:
        super().__init__(dtype=dtype, name=name)
        self.entry = conv(inputs, width, 3, dtype)
        self.first = [conv(width, width, 3, dtype, "relu") for _ in range(depth)]
        self.second = [conv(width, width, 3, dtype, zero=True) for _ in range(depth)]
        self.built = True

    def call(self, inputs: Tensor) -> Tensor:
        features = self.entry(inputs)
        for first, second in zip(self.first, self.second, strict=True):
            features = second(first(features)) + features
        return features


def to_blocks(images: Tensor, side: int) -> Tensor:
    """(batch, height, width, c) to (batch, height / side, width / side, side * side * c)."""
    batch, height, width, channels = ops.shape(images)
    height, width = height // side, width // side
    split = ops.reshape(images, (batch * height, side, width, side * channels))
    return ops.reshape(ops.swapaxes(split, 1, 2), (batch, height, width, side * side * channels))


def from_blocks(blocks: Tensor, side: int) -> Tensor:
    """The inverse of `to_blocks`."""
    batch, height, width, depth = ops.shape(blocks)
    split = ops.reshape(blocks, (batch * height, width, side, depth // side))
    shape = batch, height * side, width * side, depth // side**2
    return ops.reshape(ops.swapaxes(split, 1, 2), shape)


def enlarged_blocks(images: Tensor, scale: int) -> Tensor:
    """`to_blocks` of MATLAB's bicubic enlargement, as one convolution."""
    taps = matrix_of(lambda image: enlarge(image, scale), 5)[2 * scale : 3 * scale]
    kernel = np.einsum("iy,jx,ab->yxaijb", taps, taps, np.eye(images.shape[-1], dtype="float32"))
    padded = ops.pad(images, [(0, 0), (2, 2), (2, 2), (0, 0)], "symmetric")
    return ops.conv(padded, kernel.reshape(*kernel.shape[:3], -1), data_format="channels_last")


def mix(features: Tensor, matrix: Tensor) -> Tensor:
    """Multiply the last axis by a fixed matrix.

    On a CPU this repeats or sums short runs of channels far faster than broadcasting does.
    """
    matrix = ops.convert_to_tensor(matrix, features.dtype)
    flat = ops.matmul(ops.reshape(features, (-1, matrix.shape[0])), matrix)
    return ops.reshape(flat, (*ops.shape(features)[:-1], matrix.shape[1]))


def log_error(error: Tensor, floor: float) -> Tensor:
    """The mean over examples of the log of the squared error: what a mean PSNR rewards.

    `floor` keeps examples that are already perfect from taking over.
    """
    error = ops.reshape(ops.square(error), (ops.shape(error)[0], -1))
    return ops.mean(ops.log(ops.mean(error, axis=1) / floor + 1))
