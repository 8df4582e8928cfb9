"""Decoded lenslet data is dark and linear. This makes it fit to look at."""

from dataclasses import dataclass

import numpy as np

from data_pipeline.pixels import Image


@dataclass(frozen=True)
class Tone:
    gamma: float = 1.0  # values are raised to 1 / gamma, last
    exposure: float = 0.0  # in stops
    white_balance: tuple[float, ...] = (1, 1, 1)  # gains of red, green and blue

    def __call__(self, image: Image) -> Image:
        gains = 2**self.exposure * np.array(self.white_balance if image.shape[2] == 3 else [1])
        return np.power((image * gains.astype(np.float32)).clip(0, 1), 1 / self.gamma)


def grey_world(view: Image) -> tuple[float, ...]:
    """The gains that make the mean colour grey."""
    means = np.resize(view.mean((0, 1), dtype=float), 3) + 1e-6
    return tuple((means[1] / means).tolist())
