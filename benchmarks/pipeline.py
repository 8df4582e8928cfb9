"""A training step fed by the real pipeline, against the same step on one cached batch."""

from collections.abc import Iterator
from functools import partial

import keras
import tensorflow as tf

from benchmarks.timing import best_time
from data_pipeline.patches import patch_dataset
from data_pipeline.rendering import rendered_set
from lfnets.cli.native import keep_freed_memory
from lfnets.evaluation.tables import Table
from lfnets.inference.runtime import fastest_compute, prepare_devices
from lfnets.training.recipes import find_recipe
from lfnets.training.scenes import decode
from lfnets.training.step import Batch, Step, make_step

JOBS = [("lfcnn", "spatial", 400), ("lfcnn", "angular", 100), ("lfcnn", "joint", 50)]
JOBS += [("fusion", "spatial", 16), ("sweep", "angular", 48)]  # (model, task, steps timed)


def take_steps(step: Step, batches: Iterator[Batch], count: int) -> None:
    for _ in range(count):
        float(step(batches, tf.constant(1e-4)))


def main() -> None:
    keep_freed_memory()
    prepare_devices()
    rows = []
    for name, task, count in JOBS:
        recipe = find_recipe(name, task, 2)
        scenes = decode(rendered_set("train", 8, recipe.rendered), recipe.colour)
        model, sampler = recipe.build(fastest_compute()), recipe.samplers[-1](scenes)
        step = make_step(tf.distribute.get_strategy(), model, keras.optimizers.Adam(), sampler.name)
        dataset = patch_dataset(sampler, recipe.batch, (0,))
        cached = tf.data.Dataset.from_tensors(next(iter(dataset))).repeat()
        ideal, real = (
            best_time(partial(take_steps, step, iter(d), count)) for d in (cached, dataset)
        )
        milliseconds = (f"{1000 * seconds / count:.1f}" for seconds in (real, ideal))
        rows.append([name, task, *milliseconds, f"{real / ideal:.2f}"])
    print(Table(["model", "task", "real, ms", "cached, ms", "ratio"], rows, 2).markdown())


if __name__ == "__main__":
    main()
