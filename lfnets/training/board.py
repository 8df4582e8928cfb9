"""What TensorBoard shows of a run."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import tensorflow as tf

from data_pipeline.output import staged
from data_pipeline.pixels import Image
from lfnets.training.validation import Validation

_PICTURES = 4
_FILE = "events.out.tfevents."  # and then the step


class Board:
    """Each checkpoint has its own file of events, written whole just before it. Resuming removes
    those that are ahead of the checkpoint, so a curve has neither gaps nor forks."""

    def __init__(self, folder: Path, validation: Validation, first_step: int) -> None:
        self._folder, self._validation = folder, validation
        self._scalars: list[tuple[str, float, int]] = []
        self._pictures: list[Image] = []
        for path in folder.glob(f"*/{_FILE}*"):
            if path.suffix[1:].isdigit() and int(path.suffix[1:]) >= first_step:
                path.unlink()

    def trained(self, step: int, loss: float, learning_rate: float) -> None:
        self._scalars += [("train/loss", loss, step), ("train/learning_rate", learning_rate, step)]

    def validated(self, step: int, score: float, pictures: list[Image]) -> None:
        """One tag in two folders puts the model's curve and the baseline's in one chart."""
        tag = f"validation/{self._validation.metric}"
        self._scalars.append((tag, score, step))
        self._pictures = pictures[:_PICTURES]
        with self._events(self._validation.baseline, step):
            tf.summary.scalar(tag, self._validation.baseline_score, step)

    def save(self, step: int) -> None:
        if self._scalars:
            with self._events("model", step):
                for scalar in self._scalars:
                    tf.summary.scalar(*scalar)
                for index, picture in enumerate(self._pictures):
                    tf.summary.image(f"input, result, truth/scene {index}", picture[None], step)
        self._scalars, self._pictures = [], []

    @contextmanager
    def _events(self, name: str, step: int) -> Iterator[None]:
        with TemporaryDirectory() as scratch:
            writer = tf.summary.create_file_writer(scratch)
            with writer.as_default():
                yield
            writer.close()
            with staged(self._folder / name / f"{_FILE}{step:010d}") as partial:
                shutil.copyfile(next(Path(scratch).iterdir()), partial)
