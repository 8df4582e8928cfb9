"""The devices and machines that share a run."""

import json
import os
from collections.abc import Sequence

import numpy as np
import tensorflow as tf
from numpy.typing import ArrayLike, NDArray

from data_pipeline.errors import InputError


class Cluster:
    """All local GPUs; or, when TF_CONFIG is set, those of every worker that it lists."""

    def __init__(self) -> None:
        self.is_chief, self._shared = True, bool(os.environ.get("TF_CONFIG"))
        if self._shared:
            self.is_chief = _is_chief(os.environ["TF_CONFIG"])
            self.strategy = tf.distribute.MultiWorkerMirroredStrategy()
        else:
            devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
            mirrored = len(devices) > 1
            self.strategy = (
                tf.distribute.MirroredStrategy(devices)
                if mirrored
                else tf.distribute.get_strategy()
            )
        self._first_replicas = tf.function(self._sum_over_first, autograph=False)

    def from_chief(self, arrays: Sequence[ArrayLike]) -> list[NDArray[np.float64]]:
        """Each worker passes arrays of the same shapes, and gets the chief's."""
        own = [np.asarray(array, np.float64) for array in arrays]
        if not self._shared:
            return own
        flat = self._first_replicas(tf.constant(np.concatenate([part.ravel() for part in own])))
        parts = np.split(flat.numpy(), np.cumsum([part.size for part in own])[:-1])
        return [part.reshape(like.shape) for part, like in zip(parts, own, strict=True)]

    def _sum_over_first(self, values: tf.Tensor) -> tf.Tensor:
        def contribution() -> tf.Tensor:
            first = tf.distribute.get_replica_context().replica_id_in_sync_group == 0
            return tf.where(first, values, tf.zeros_like(values))

        return self.strategy.reduce("SUM", self.strategy.run(contribution), axis=None)


def _is_chief(config: str) -> bool:
    try:
        parsed = json.loads(config)
        cluster, kind, index = parsed["cluster"], parsed["task"]["type"], parsed["task"]["index"]
        cluster[kind][index]
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(
            'TF_CONFIG must be JSON such as {"cluster": {"worker": ["host1:2222", "host2:2222"]}, '
            '"task": {"type": "worker", "index": 0}}'
        ) from error
    return (kind, index) == ("chief" if "chief" in cluster else "worker", 0)
