"""From the options of `lfnets train` to a finished run."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import tensorflow as tf

from data_pipeline.errors import InputError
from lfnets.inference.runtime import prepare_devices
from lfnets.training.cluster import Cluster
from lfnets.training.initial_weights import recipe_name
from lfnets.training.loop import Trainer
from lfnets.training.recipe import Recipe
from lfnets.training.recipes import find_recipe
from lfnets.training.run_folder import RunFolder
from lfnets.training.settings import Budget, Job, Settings, Stage
from models.catalogue import RUNS, resnet_run

_RENDERED_WITHOUT_DATA = 64


def start(options: Namespace, reading: dict[str, Any]) -> None:
    prepare_devices()
    cluster = Cluster()  # before any other use of TensorFlow
    job, init = _job(options)
    recipe = find_recipe(job)
    settings = _settings(options, job, recipe, init or recipe.init, reading)
    stages = [Stage(options.steps)] if options.steps else recipe.stages
    budget = Budget(minutes=options.minutes) if options.minutes else Budget(stages)
    folder = RunFolder(options.out or _usual_folder(job), settings) if cluster.is_chief else None
    try:
        trainer = Trainer(recipe, settings, cluster, folder)
        if folder:
            _run_and_tell(trainer, settings, budget, folder)
        else:
            trainer.run(budget)
        cluster.from_chief([0])  # the others wait while the chief saves
    except (tf.errors.UnavailableError, tf.errors.AbortedError) as error:
        raise InputError("another worker has stopped; start them all again to resume") from error
    finally:
        if folder:
            folder.release()


def _job(options: Namespace) -> tuple[Job, tuple[str, ...]]:
    """And the weights to start from. `default`, as either option, is the shipped model."""
    task, model = options.task, options.model
    init = options.init or ["default"] * (model == "default")
    if "default" in init:
        if task == "joint":
            raise InputError("the default models train apart: use the spatial and angular tasks")
        shipped = {"spatial": f"fusion-x{options.scale}", "angular": "sweep", "depth": "star"}
        init = [shipped[task] if source == "default" else source for source in init]
    if model in (None, "default"):
        model = recipe_name(init[0]) if init else "resnet34" if task == "depth" else "lfcnn"
    if options.nyu and (options.data or options.validate or options.neighbours):
        raise InputError("--nyu trains on single pictures: it takes no scenes and no neighbours")
    scale = options.scale if task in ("spatial", "joint") else 1
    nyu = options.nyu and str(options.nyu.resolve())
    sizes = options.patch, options.batch, options.neighbours, options.shift
    return Job(task, model, scale, *sizes, nyu), tuple(str(Path(source)) for source in init)


def _settings(
    options: Namespace, job: Job, recipe: Recipe, init: tuple[str, ...], reading: dict[str, Any]
) -> Settings:
    rendered = 0 if options.data or job.nyu else _RENDERED_WITHOUT_DATA
    rate = (init and recipe.tuning_rate) or recipe.learning_rate
    if options.optimizer and "sgd" in {options.optimizer} ^ {recipe.optimizer}:
        rate = 0.05 if options.optimizer == "sgd" else 1e-3  # SGD's rates are of another order
    return Settings(
        job=job,
        data=tuple(str(Path(path).resolve()) for path in options.data),
        validate=tuple(str(Path(path).resolve()) for path in options.validate),
        rendered=rendered if options.rendered is None else options.rendered,
        init=init,
        optimizer=options.optimizer or recipe.optimizer,
        learning_rate=options.learning_rate or rate,
        anneal=options.anneal or recipe.anneal,
        seed=options.seed,
        reading=reading,
    )


def _usual_folder(job: Job) -> Path:
    if job.model.startswith("resnet"):
        return resnet_run(job.model, 0 if job.nyu else job.neighbours or 3, job.shift or 0.5)
    return RUNS / (job.task if job.model == "lfcnn" else f"{job.model}-{job.task}")


def _run_and_tell(trainer: Trainer, settings: Settings, budget: Budget, folder: RunFolder) -> None:
    progress = trainer.progress
    if budget.spent(progress.step, progress.seconds):
        print(f"{folder.path} is at step {progress.step}; raise --steps or --minutes to go on.")
        return
    if folder.resumes:
        print(f"Resuming {folder.path} from step {progress.step}.")
    else:
        print(f"Starting {folder.path} from {' and '.join(settings.init) or 'random weights'}.")
    if not (settings.data or settings.job.nyu):
        print(f"No --data: training on {settings.rendered} rendered scenes.")
    if not settings.selects:
        print("No --validate: the scores are of rendered scenes, and the last weights are kept.")
    print(f"Watch with: tensorboard --logdir {folder.logs}", flush=True)
    trainer.run(budget)
    score = f"{trainer.validation.metric} {progress.best_score:.3f}"
    print(f"Kept step {progress.best_step}, with {score}, in {folder.best}")
