"""What TensorBoard shows of a run."""

from pathlib import Path

import tensorflow as tf

from data_pipeline.pixels import Image

_PICTURES = 4


class Board:
    """Points wait for `validated`, which follows a checkpoint, so a resumed curve never forks."""

    def __init__(self, folder: Path, bicubic: float) -> None:
        self._model = tf.summary.create_file_writer(str(folder / "model"))
        self._baseline = tf.summary.create_file_writer(str(folder / "bicubic"))
        self._bicubic = bicubic
        self._waiting: list[tuple[int, float, float]] = []

    def trained(self, step: int, loss: float, learning_rate: float) -> None:
        self._waiting.append((step, loss, learning_rate))

    def validated(self, step: int, psnr: float, pictures: list[Image]) -> None:
        with self._model.as_default():
            for earlier, loss, learning_rate in self._waiting:
                tf.summary.scalar("train/loss", loss, earlier)
                tf.summary.scalar("train/learning_rate", learning_rate, earlier)
            for index, picture in enumerate(pictures[:_PICTURES]):
                tf.summary.image(f"input, result, truth/scene {index}", picture[None], step)
        self._waiting.clear()
        # One tag from two writers puts both curves in one chart.
        for writer, value in (self._model, psnr), (self._baseline, self._bicubic):
            with writer.as_default():
                tf.summary.scalar("validation/psnr", value, step)
            writer.flush()
