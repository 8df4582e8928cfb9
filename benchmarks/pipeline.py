"""A training step fed by the real pipeline, against the same step on one cached batch."""

from collections.abc import Iterator
from functools import partial

import tensorflow as tf

from benchmarks.timing import in_turns
from data_pipeline.patches import BATCHES_A_CALL, patch_dataset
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

JOBS = [  # and the turns timed
    (Job("spatial", "lfcnn"), 60),
    (Job("angular", "lfcnn"), 20),
    (Job("joint", "lfcnn"), 16),
    (Job("joint", "yoon2015-as"), 16),
    (Job("spatial", "fusion"), 4),
    (Job("angular", "sweep"), 12),
    (Job("depth", "star"), 10),
    (Job("depth", "resnet18", crop=32, batch=2), 3),
]


def take_steps(step: Step, batches: Iterator[Batch]) -> None:
    """As many as make the pipeline cut new batches once."""
    for _ in range(BATCHES_A_CALL):
        float(step(batches, tf.constant(1e-4)))


def main() -> None:
    keep_freed_memory()
    prepare_devices()
    rows = []
    for job, turns in JOBS:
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
        cases = [partial(take_steps, step, iter(d)) for d in (cached, dataset)]
        ideal, real = in_turns(cases, turns)
        milliseconds = (f"{1000 * seconds / BATCHES_A_CALL:.1f}" for seconds in (real, ideal))
        rows.append([job.model, job.task, *milliseconds, f"{real / ideal:.2f}"])
    print(Table(["model", "task", "real, ms", "cached, ms", "ratio"], rows, 2).markdown())


if __name__ == "__main__":
    main()
