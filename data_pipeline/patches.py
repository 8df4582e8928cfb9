"""The `tf.data` pipeline that all training shares."""

import numpy as np
import tensorflow as tf

from data_pipeline.pixels import Image
from data_pipeline.sampling import Sampler

# A call into Python costs about as much as cutting a small batch, so each call cuts several.
BATCHES_A_CALL = 8


def patch_dataset(
    sampler: Sampler, batch: int, seed: tuple[int, ...], start: int = 0
) -> tf.data.Dataset:
    """Endless batches from number `start` on. Each depends only on `seed` and its number."""
    example = sampler(np.random.default_rng(0), 1)

    def cut(call: np.int64) -> list[Image]:
        rng = np.random.default_rng([*seed, int(call)])
        return list(sampler(rng, BATCHES_A_CALL * batch).values())

    def batches(call: tf.Tensor) -> dict[str, tf.Tensor]:
        parts = tf.numpy_function(cut, [call], [tf.float32] * len(example), stateful=False)
        return {
            name: tf.reshape(part, (BATCHES_A_CALL, batch, *example[name].shape[1:]))
            for name, part in zip(example, parts, strict=True)
        }

    calls, skipped = divmod(start, BATCHES_A_CALL)
    dataset = tf.data.Dataset.counter(calls).map(batches).unbatch().skip(skipped)
    return dataset.prefetch(2 * BATCHES_A_CALL)
