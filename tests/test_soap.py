import keras
import numpy as np
import tensorflow as tf

from lfnets.training.soap import Soap


def test_soap_fits_correlated_inputs_far_better_than_adam():
    rng = np.random.default_rng(0)
    inputs = (rng.normal(size=(256, 1)) + 0.03 * rng.normal(size=(256, 12))).astype(np.float32)
    targets = inputs @ rng.normal(0, 0.3, (12, 3)).astype(np.float32)

    def final_loss(optimizer):
        kernel = keras.Variable(np.zeros((12, 3), np.float32))

        @tf.function(autograph=False)
        def step():
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean((tf.matmul(inputs, kernel) - targets) ** 2)
            optimizer.apply(tape.gradient(loss, [kernel]), [kernel])
            return loss

        return min(float(step()) for _ in range(200))

    assert final_loss(Soap(0.02)) < final_loss(keras.optimizers.Adam(0.02)) / 10
