"""What the chief worker alone does: it validates, and it writes."""

import math
import time
from collections.abc import Sequence

import keras
from tqdm import tqdm

from lfnets.inference.networks import method_for
from lfnets.training.board import Board
from lfnets.training.run_folder import Progress, RunFolder
from lfnets.training.validation import Validation


class Keeper:
    def __init__(
        self, folder: RunFolder, validation: Validation, progress: Progress, selects: bool
    ) -> None:
        """Unless it `selects` by validation, the latest weights count as the best."""
        self._folder, self._validation, self._progress = folder, validation, progress
        self._selects = selects
        self.board = Board(folder.logs, validation, progress.step + folder.resumes)
        self._started = self._saved = time.monotonic()

    def validate(self, model: keras.Model) -> None:
        progress, validation = self._progress, self._validation
        score, pictures = validation.score(method_for(model, "the model"))
        better = (score > progress.best_score) == validation.higher_is_better
        wanted = better or progress.best_step < 0 or not self._selects
        if wanted and math.isfinite(score):
            progress.best_score, progress.best_step = score, progress.step
            self._folder.save_best(model)
        self.board.validated(progress.step, score, pictures)
        baseline = f"{validation.baseline} {validation.baseline_score:.3f}"
        tqdm.write(f"step {progress.step}: {validation.metric} {score:.3f}, {baseline}")

    def save_is_due(self) -> bool:
        """Every 5 seconds at first, so that short sittings add up; later every 2 minutes."""
        now = time.monotonic()
        return now - self._saved > min(120, max(5, (now - self._started) / 4))

    def save(self, state: Sequence[keras.Variable]) -> None:
        self.board.save(self._progress.step)
        self._folder.save_checkpoint(state, self._progress)
        self._saved = time.monotonic()
