"""One of LFCNN's stacks of convolutions, as a single fast graph for images of any size."""

from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from data_pipeline.pixels import Image
from lfnets.inference.tiling import run_tiled
from models.lfcnn import CENTRE

# A convolution with one filter wastes 15 of a vector unit's 16 lanes. The last one is therefore
# run as 16 shifted copies at a stride of 4, which each give one pixel of every 4x4 block.
_BLOCK = 4


class CompiledStack:
    """Maps (count, height, width, views) to the views that the layers make.

    The hidden layers run in `dtype`. The same tile of all the images goes through as one batch.
    """

    def __init__(self, layers: Sequence[keras.layers.Conv2D], dtype: str, tile: int = 280) -> None:
        *hidden, (kernel, bias) = (layer.get_weights() for layer in layers)
        self._halo = sum(layer.kernel_size[0] // 2 for layer in layers)
        self._tile = tile
        reach = len(kernel) // 2
        padding = [[0, 0], [reach, reach + _BLOCK - 1], [reach, reach + _BLOCK - 1], [0, 0]]
        shifted = np.concatenate(
            [
                np.pad(kernel, [(y, _BLOCK - 1 - y), (x, _BLOCK - 1 - x), (0, 0), (0, 0)])
                for y, x in np.ndindex(_BLOCK, _BLOCK)
            ],
            axis=-1,
        )

        def graph(pixels: tf.Tensor) -> tf.Tensor:
            features = tf.cast(pixels - CENTRE, dtype)
            for filters, offsets in hidden:
                features = tf.nn.conv2d(features, tf.constant(filters, dtype), 1, "SAME")
                features = tf.nn.relu(tf.nn.bias_add(features, tf.constant(offsets, dtype)))
            blocks = tf.nn.conv2d(tf.cast(features, tf.float32), shifted, _BLOCK, padding)
            whole = tf.nn.depth_to_space(blocks, _BLOCK)
            return whole[:, : tf.shape(pixels)[1], : tf.shape(pixels)[2]] + (bias + CENTRE)

        signature = tf.TensorSpec((None, None, None, hidden[0][0].shape[2]))
        self._graph = tf.function(graph, autograph=False).get_concrete_function(signature)

    def __call__(self, images: Image) -> Image:
        return run_tiled(
            lambda rows, columns: np.asarray(self._graph(tf.constant(images[:, rows, columns]))),
            (images.shape[1], images.shape[2]),
            self._halo,
            self._tile,
        )
