"""The clock, and the yardstick that makes times comparable between machines."""

import timeit
from collections.abc import Callable, Sequence
from statistics import fmean

import tensorflow as tf


def best_time(job: Callable[[], object], repeats: int = 3) -> float:
    """Seconds for the best of a few runs, after one to warm up."""
    job()
    return min(timeit.repeat(job, number=1, repeat=repeats))


def in_turns(jobs: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """Each job's mean seconds. They take turns, so that a machine's slow spells fall on all."""
    times = [[timeit.timeit(job, number=1) for job in jobs] for _ in range(1 + rounds)]
    return [fmean(own) for own in zip(*times[1:], strict=True)]


def yardstick() -> float:
    """Seconds that TensorFlow needs for 10^12 FLOP of float32 3x3 convolution on 64 channels."""
    # As arrays, they become constants of the graph: `lfnets.inference.graphs` says why.
    kernels = [tf.random.normal((3, 3, 64, 64), stddev=1 / 24).numpy() for _ in range(20)]

    def layers(features: tf.Tensor) -> tf.Tensor:
        for kernel in kernels:
            features = tf.nn.conv2d(features, kernel, 1, "SAME")
        return features

    graph, image = tf.function(layers, autograph=False), tf.random.normal((1, 256, 256, 64))
    flop = len(kernels) * 2 * 256**2 * 9 * 64**2
    return best_time(lambda: graph(image).numpy()) * 1e12 / flop
