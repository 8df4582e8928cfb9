"""PSNR and SSIM, for images in [0, 1] and for whole light fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import cv2
import numpy as np
from numpy.typing import ArrayLike

from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position, as_light_field, view_name
from data_pipeline.pixels import Image
from data_pipeline.threads import map_ahead

MAX_PSNR = 100.0  # stands for infinity, so that equal images can be averaged and stored as JSON
SSIM_WINDOW = 11


def psnr(truth: Image, result: Image) -> float:
    """In dB, from the mean squared error over all channels."""
    error = cv2.norm(truth, result, cv2.NORM_L2SQR) / truth.size
    return float(min(MAX_PSNR, -10 * np.log10(error))) if error else MAX_PSNR


def ssim(truth: Image, result: Image) -> float:
    """Wang et al. 2004: an 11x11 Gaussian window of sigma 1.5, the mean over channels.

    In images narrower than that, the window shrinks to fit.
    """
    reach = (min(SSIM_WINDOW, *truth.shape[:2]) - 1) // 2
    height, width = truth.shape[:2]

    def local_mean(image: Image) -> Image:
        smooth = cv2.GaussianBlur(image, (2 * reach + 1, 2 * reach + 1), 1.5)
        return np.asarray(smooth[reach : height - reach, reach : width - reach], np.float32)

    # In terms of the sum and the difference, four filters do the work of five. Centring the sum
    # keeps its variance accurate in float32.
    level = float(truth.mean()) * 2
    total, difference = truth + result - level, truth - result
    total_mean, difference_squared = local_mean(total), local_mean(difference) ** 2
    total_variance = local_mean(total**2) - total_mean**2 + 2 * 0.03**2
    difference_variance = local_mean(difference**2) - difference_squared
    total_squared = (total_mean + level) ** 2 + 2 * 0.01**2
    brightness = (total_squared - difference_squared) / (total_squared + difference_squared)
    structure = (total_variance - difference_variance) / (total_variance + difference_variance)
    return float((brightness * structure).mean(dtype=np.float64))


@dataclass(frozen=True)
class Scores:
    """One metric, for each view scored."""

    views: dict[str, float]

    @property
    def min(self) -> float:
        return min(self.views.values())

    @property
    def mean(self) -> float:
        return fmean(self.views.values())

    @property
    def max(self) -> float:
        return max(self.views.values())

    def as_dict(self) -> dict[str, object]:
        return {"min": self.min, "mean": self.mean, "max": self.max, "views": self.views}


@dataclass(frozen=True)
class Comparison:
    psnr: Scores
    ssim: Scores

    @classmethod
    def of(cls, measured: Sequence[tuple[Position, float, float]]) -> Comparison:
        return cls(
            Scores({view_name(position): value for position, value, _ in measured}),
            Scores({view_name(position): value for position, _, value in measured}),
        )

    def as_dict(self) -> dict[str, object]:
        return {"psnr": self.psnr.as_dict(), "ssim": self.ssim.as_dict()}


def compare(truth: LightField | ArrayLike, result: LightField | ArrayLike) -> Comparison:
    """Score every view that `truth` has, over the whole frame and all channels."""
    expected, made = as_light_field(truth), as_light_field(result)
    if expected.shape != made.shape:
        raise InputError(
            f"cannot compare {expected.source} ({expected.shape}) with {made.source} ({made.shape})"
        )
    made.require(expected.positions())

    def measure(position: Position) -> tuple[Position, float, float]:
        pair = expected.load(position), made.load(position)
        return position, psnr(*pair), ssim(*pair)

    return Comparison.of(list(map_ahead(measure, expected.positions())))
