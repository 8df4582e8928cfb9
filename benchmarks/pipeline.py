"""A training step fed by the real pipeline, against the same step on one cached batch."""

from collections.abc import Iterator
from functools import partial

import keras
import tensorflow as tf

from benchmarks.timing import best_time
from data_pipeline.patches import patch_dataset
from data_pipeline.rendering import rendered_set
from data_pipeline.sampling import PatchSampler
from lfnets.cli.native import keep_freed_memory
from lfnets.evaluation.tables import Table
from lfnets.inference.runtime import prepare_devices, training_policy
from lfnets.training.recipes import find_recipe
from lfnets.training.scenes import decode
from lfnets.training.step import Batch, Step, make_step

STEPS = 200


def take_steps(step: Step, batches: Iterator[Batch]) -> None:
    for _ in range(STEPS):
        float(step(batches, tf.constant(1e-4)))


def main() -> None:
    keep_freed_memory()
    prepare_devices()
    scenes, rows = decode(rendered_set("train", 16, (5, 5), (192, 192)), colour=False), []
    for task in "spatial", "angular", "joint":
        recipe = find_recipe("lfcnn", task, 2)
        model, pattern = recipe.build(training_policy()), recipe.patches.patterns[-1]
        step = make_step(tf.distribute.get_strategy(), model, keras.optimizers.Adam(), pattern.name)
        sampler = PatchSampler(scenes, recipe.patches, pattern)
        dataset = patch_dataset(sampler, recipe.patches.batch, (0,))
        cached = tf.data.Dataset.from_tensors(next(iter(dataset))).repeat()
        real, ideal = (best_time(partial(take_steps, step, iter(d))) for d in (dataset, cached))
        milliseconds = (f"{1000 * seconds / STEPS:.1f}" for seconds in (real, ideal))
        rows.append([task, *milliseconds, f"{real / ideal:.2f}"])
    print(Table(["lfcnn", "real, ms", "cached, ms", "ratio"], rows, text_columns=1).markdown())


if __name__ == "__main__":
    main()
