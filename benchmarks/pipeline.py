"""A training step fed by the real pipeline, against the same step on one cached batch."""

from collections.abc import Iterator
from functools import partial

import tensorflow as tf

from benchmarks.timing import in_turns
from data_pipeline.patches import patch_dataset
from data_pipeline.rendering import rendered_set
from data_pipeline.sampling.scenes import DecodedScene
from lfnets.cli.native import keep_freed_memory
from lfnets.evaluation.tables import Table
from lfnets.inference.runtime import fastest_compute, prepare_devices
from lfnets.training.loop import OPTIMIZERS
from lfnets.training.material import Scenes
from lfnets.training.recipes import find_recipe
from lfnets.training.settings import Job
from lfnets.training.step import Batch, Step, make_step

JOBS = [  # and the steps timed
    (Job("spatial", "lfcnn"), 160),
    (Job("angular", "lfcnn"), 40),
    (Job("joint", "lfcnn"), 32),
    (Job("joint", "yoon2015-as"), 32),
    (Job("spatial", "fusion"), 16),
    (Job("angular", "sweep"), 48),
    (Job("depth", "star"), 24),
    (Job("depth", "resnet18", crop=32, batch=2), 16),
]


def take_steps(step: Step, batches: Iterator[Batch], count: int) -> None:
    for _ in range(count):
        float(step(batches, tf.constant(1e-4)))


def main() -> None:
    keep_freed_memory()
    prepare_devices()
    rows = []
    for job, count in JOBS:
        recipe = find_recipe(job)
        material = recipe.material
        assert isinstance(material, Scenes)
        rendered = rendered_set("train", 8, material.rendered)
        sampler = material.samplers[-1]([DecodedScene.of(s, material.colour) for s in rendered])
        model, optimizer = recipe.build(fastest_compute()), OPTIMIZERS[recipe.optimizer](0.0)
        optimizer.build(model.trainable_variables)
        step = make_step(tf.distribute.get_strategy(), model, optimizer, sampler.name)
        dataset = patch_dataset(sampler, job.batch or recipe.batch, (0,))
        cached = tf.data.Dataset.from_tensors(next(iter(dataset))).repeat()
        ideal, real = in_turns(
            [partial(take_steps, step, iter(d), count) for d in (cached, dataset)]
        )
        milliseconds = (f"{1000 * seconds / count:.1f}" for seconds in (real, ideal))
        rows.append([job.model, job.task, *milliseconds, f"{real / ideal:.2f}"])
    print(Table(["model", "task", "real, ms", "cached, ms", "ratio"], rows, 2).markdown())


if __name__ == "__main__":
    main()
