"""The training loop that every script shares."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tqdm import tqdm

from data_pipeline.errors import InputError
from data_pipeline.patches import patch_dataset
from lfnets.evaluation.versions import versions
from lfnets.inference.runtime import fastest_compute
from lfnets.training.cluster import Cluster
from lfnets.training.initial_weights import initialise
from lfnets.training.keeper import Keeper
from lfnets.training.recipe import Recipe
from lfnets.training.run_folder import Progress, RunFolder
from lfnets.training.settings import Budget, Settings
from lfnets.training.soap import Soap
from lfnets.training.step import Batch, make_step

_LOG_EVERY = 60  # steps; a multiple of the number of patterns, so that each point has the same mix
OPTIMIZERS: dict[str, Callable[[float], keras.Optimizer]] = {
    # Keras's epsilon of 1e-7 would swamp the first gradients of filters that start at 1e-3.
    "adam": partial(keras.optimizers.Adam, beta_1=0.9, beta_2=0.999, epsilon=1e-8),
    "sgd": partial(keras.optimizers.SGD, momentum=0.9, global_clipnorm=1),
    "soap": Soap,
}


class Trainer:
    """Making one checks all input and writes nothing. `run` then trains, or resumes."""

    def __init__(
        self, recipe: Recipe, settings: Settings, cluster: Cluster, folder: RunFolder | None
    ) -> None:
        """Only the chief has a folder."""
        self._recipe, self._settings = recipe, settings
        self._cluster, self._folder = cluster, folder
        keras.utils.set_random_seed(settings.seed)
        self._plain = self._model = recipe.build(fastest_compute())  # validated and saved
        with cluster.strategy.scope():
            if tf.distribute.has_strategy():
                self._model = recipe.build(fastest_compute())
            self._optimizer = OPTIMIZERS[settings.optimizer](settings.learning_rate)
            self._optimizer.build(self._model.trainable_variables)
        self._state = [*self._model.variables, *self._optimizer.variables]
        self.progress = self._restore()
        self._samplers, self.validation = recipe.material.load(settings)

    def run(self, budget: Budget) -> None:
        keeper, progress, strategy = self._begin(budget), self.progress, self._cluster.strategy
        steps = [make_step(strategy, self._model, self._optimizer, s.name) for s in self._samplers]
        batches = [self._batches(index) for index in range(len(steps))]
        started, losses, ends = time.monotonic() - progress.seconds, [], budget.ends
        shown: dict[str, Any] = {"unit": "step", "mininterval": 1, "disable": keeper is None}
        with tqdm(total=max(ends, default=None), initial=progress.step, **shown) as bar:
            while not budget.spent(progress.step, progress.seconds):
                turn, rate = progress.step % len(steps), self._settings.learning_rate
                if self._settings.anneal:
                    rate *= budget.annealed(progress.step, progress.seconds)
                losses.append(steps[turn](batches[turn], tf.constant(rate)))
                progress.step += 1
                clock = [time.monotonic() - started, bool(keeper and keeper.save_is_due())]
                progress.seconds, save = map(float, self._cluster.from_chief(clock))
                bar.update()

                ended = progress.step in ends or budget.spent(progress.step, progress.seconds)
                validate = ended or progress.step % self._recipe.validate_every == 0
                if validate or progress.step % _LOG_EVERY == 0:
                    loss, losses = float(np.mean(losses)), []
                    self._check_finite(loss)
                    bar.set_postfix_str(f"loss {loss:.2e}", refresh=False)
                    if keeper:
                        keeper.board.trained(progress.step, loss, rate)
                if validate or save:
                    self._checkpoint(keeper, validate)

    def _restore(self) -> Progress:
        """The chief reads, and tells the others: they need not see its folder."""
        progress = Progress()
        if self._folder and self._folder.resumes:
            progress = self._folder.restore(self._state)
        elif self._folder:
            initialise(self._plain, self._settings.init)
            self._model.set_weights(self._plain.get_weights())
        own = [astuple(progress), *(variable.numpy() for variable in self._state)]
        (step, seconds, best_step, best_score), *values = self._cluster.from_chief(own)
        for variable, value in zip(self._state, values, strict=True):
            variable.assign(value.astype(variable.dtype))
        return Progress(int(step), float(seconds), int(best_step), float(best_score))

    def _begin(self, budget: Budget) -> Keeper | None:
        if self._folder is None:
            return None
        self._folder.begin(budget, versions())
        keeper = Keeper(self._folder, self.validation, self.progress, self._settings.selects)
        if not self._folder.resumes:
            self._checkpoint(keeper, validate=True)
        return keeper

    def _batches(self, index: int) -> Iterator[Batch]:
        """One pattern's batches, from where the run left off. Each replica draws its own."""
        taken = len(range(index, self.progress.step, len(self._samplers)))

        def dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
            whole = self._settings.job.batch or self._recipe.batch
            batch = math.ceil(whole / context.num_replicas_in_sync)
            replicas = context.num_replicas_in_sync // context.num_input_pipelines
            seed = (self._settings.seed, index, context.input_pipeline_id)
            return patch_dataset(self._samplers[index], batch, seed, taken * replicas)

        return iter(self._cluster.strategy.distribute_datasets_from_function(dataset))

    def _check_finite(self, value: float) -> None:
        if not math.isfinite(value):
            raise InputError(
                f"training diverged by step {self.progress.step}; the run's folder keeps the last "
                "good weights. Try a lower --learning-rate"
            )

    def _checkpoint(self, keeper: Keeper | None, validate: bool) -> None:
        self._check_finite(sum(float(v.numpy().sum()) for v in self._model.trainable_variables))
        if keeper and validate:
            self._plain.set_weights(self._model.get_weights())
            keeper.validate(self._plain)
        if keeper:
            keeper.save(self._state)
