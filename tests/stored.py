"""Reading what a training run has stored."""

import numpy as np
import tensorflow as tf
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def checkpoint(run):
    with np.load(run / "checkpoint.npz") as saved:
        return {name: saved[name] for name in saved if name != "seconds"}


def curves(logs):
    """By tag and step. Each curve's steps must rise."""
    events = EventAccumulator(str(logs), {"tensors": 0}, purge_orphaned_data=False).Reload()
    found = {}
    for tag in events.Tags()["tensors"]:
        points = events.Tensors(tag)
        assert (np.diff([point.step for point in points]) > 0).all()
        found[tag] = {point.step: tf.make_ndarray(point.tensor_proto) for point in points}
    return found
