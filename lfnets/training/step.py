"""One training step, written for `strategy.run`: `model.fit` fails on several machines."""

from collections.abc import Callable, Iterator

import keras
import tensorflow as tf

Batch = dict[str, tf.Tensor]
Step = Callable[[Iterator[Batch], tf.Tensor], tf.Tensor]


def make_step(
    strategy: tf.distribute.Strategy, model: keras.Model, optimizer: keras.Optimizer, kind: str
) -> Step:
    """A function of (batches of one pattern, learning rate) that steps and gives the loss."""

    def replica_step(batch: Batch) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = model.patch_loss(kind, batch) / strategy.num_replicas_in_sync
        gradients = tape.gradient(loss, model.trainable_variables)
        # Layers that this pattern does not use are left out. Given a zero gradient, they would
        # still drift on Adam's momentum.
        pairs = zip(gradients, model.trainable_variables, strict=True)
        optimizer.apply_gradients([pair for pair in pairs if pair[0] is not None])
        return loss

    def step(batches: Iterator[Batch], learning_rate: tf.Tensor) -> tf.Tensor:
        optimizer.learning_rate = learning_rate
        return strategy.reduce("SUM", strategy.run(replica_step, (next(batches),)), axis=None)

    compiled: Step = tf.function(step, autograph=False)
    return compiled
