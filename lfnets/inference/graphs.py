"""Compiling part of a model for inference."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import tensorflow as tf


def frozen(
    model: keras.Model, function: Callable[..., Any], signature: Sequence[object]
) -> Callable[..., Any]:
    """`function` as one graph, with the model's present weights in it as constants.

    oneDNN then lays them out once. With variables, on processors without AVX-512, it falls back to
    a reference convolution that is hundreds of times slower.
    """
    weights = [(variable, variable.numpy()) for variable in model.variables]

    def with_constants(*arguments: Any) -> Any:
        with keras.StatelessScope([(variable, tf.constant(value)) for variable, value in weights]):
            return function(*arguments)

    graph: Callable[..., Any] = tf.function(with_constants, signature, autograph=False)
    return graph
