"""The training loop that every script shares."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import keras
import tensorflow as tf
from tqdm import tqdm

from data_pipeline.errors import InputError
from data_pipeline.patches import patch_dataset
from lfnets.evaluation.versions import versions
from lfnets.inference.networks import method_for
from lfnets.inference.runtime import fastest_compute, prepare_devices
from lfnets.training.board import Board
from lfnets.training.initial_weights import initialise
from lfnets.training.recipes import Recipe
from lfnets.training.run_folder import Progress, RunFolder
from lfnets.training.scenes import decode, gather_scenes
from lfnets.training.settings import Budget, Settings
from lfnets.training.soap import Soap
from lfnets.training.step import Batch, make_step
from lfnets.training.validation import Validation

_LOG_EVERY = 60  # steps; a multiple of the number of patterns, so that each point has the same mix
_WARM_UP = 200  # steps, when annealing
_OPTIMIZERS: dict[str, Callable[[float], keras.Optimizer]] = {
    # Keras's epsilon of 1e-7 would swamp the first gradients of filters that start at 1e-3.
    "adam": partial(keras.optimizers.Adam, beta_1=0.9, beta_2=0.999, epsilon=1e-8),
    "soap": Soap,
}


class Trainer:
    """Making one checks all input and writes nothing. `run` then trains, or resumes."""

    def __init__(self, recipe: Recipe, settings: Settings, out: Path) -> None:
        self._recipe, self._settings = recipe, settings
        self.folder = RunFolder(out, settings)
        prepare_devices()
        keras.utils.set_random_seed(settings.seed)
        self._strategy = tf.distribute.get_strategy()
        self.model = recipe.build(fastest_compute())
        self._optimizer = _OPTIMIZERS[settings.optimizer](settings.learning_rate)
        self._optimizer.build(self.model.trainable_variables)
        self._state = [*self.model.variables, *self._optimizer.variables]
        if self.folder.resumes:
            self.progress = self.folder.restore(self._state)
        else:
            self.progress = Progress()
            initialise(self.model, settings.init)
        training, validation = gather_scenes(settings, recipe.rendered, recipe.validation_side)
        self.validation = Validation(validation, recipe)
        scenes = decode(training, recipe.colour)
        self._samplers = [sampler(scenes) for sampler in recipe.samplers]

    def run(self, budget: Budget) -> None:
        progress, kinds = self.progress, [sampler.name for sampler in self._samplers]
        self.folder.save_settings(budget, versions())
        board = Board(self.folder.logs, self.validation.bicubic)
        if not self.folder.resumes:
            self._checkpoint(board)
        steps = [make_step(self._strategy, self.model, self._optimizer, kind) for kind in kinds]
        batches = [self._batches(index) for index in range(len(kinds))]
        started, losses = time.monotonic() - progress.seconds, []
        used = budget.used(progress.step, progress.seconds)
        with tqdm(total=budget.steps, initial=progress.step, unit="step", mininterval=1) as bar:
            while used < 1:
                turn, rate = progress.step % len(kinds), self._learning_rate(used)
                losses.append(steps[turn](batches[turn], tf.constant(rate)))
                progress.step += 1
                progress.seconds = time.monotonic() - started
                used = budget.used(progress.step, progress.seconds)
                bar.update()
                due = used >= 1 or progress.step % self._recipe.validate_every == 0
                if due or progress.step % _LOG_EVERY == 0:
                    loss, losses = float(tf.reduce_mean(losses)), []
                    self._check_finite(loss)
                    board.trained(progress.step, loss, rate)
                    bar.set_postfix_str(f"loss {loss:.2e}", refresh=False)
                if due:
                    self._checkpoint(board)

    def _learning_rate(self, used: float) -> float:
        if not self._settings.anneal:
            return self._settings.learning_rate
        warmth = min(1, (self.progress.step + 1) / _WARM_UP)
        return self._settings.learning_rate * warmth * (1 + math.cos(math.pi * used)) / 2

    def _batches(self, index: int) -> Iterator[Batch]:
        """One pattern's batches, from where the run left off. Each replica draws its own."""
        taken = len(range(index, self.progress.step, len(self._samplers)))

        def dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
            batch = context.get_per_replica_batch_size(self._recipe.batch)
            replicas = context.num_replicas_in_sync // context.num_input_pipelines
            seed = (self._settings.seed, index, context.input_pipeline_id)
            return patch_dataset(self._samplers[index], batch, seed, taken * replicas)

        return iter(self._strategy.distribute_datasets_from_function(dataset))

    def _check_finite(self, value: float) -> None:
        if not math.isfinite(value):
            raise InputError(
                f"training diverged by step {self.progress.step}; {self.folder.path} keeps the "
                "last good weights. Try a lower --learning-rate"
            )

    def _checkpoint(self, board: Board) -> None:
        progress = self.progress
        self._check_finite(sum(float(weights.sum()) for weights in self.model.get_weights()))
        psnr, pictures = self.validation.score(method_for(self.model, "the model"))
        if psnr > progress.best_psnr:
            progress.best_psnr, progress.best_step = psnr, progress.step
            self.folder.save_best(self.model)
        self.folder.save_checkpoint(self._state, progress)
        board.validated(progress.step, psnr, pictures)
        tqdm.write(f"step {progress.step}: {psnr:.3f} dB, bicubic {self.validation.bicubic:.3f}")
