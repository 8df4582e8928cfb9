"""Errors of disparity, as the HCI 2016 benchmark has them, and of depth, as Eigen et al. do."""

from collections.abc import Iterable

import numpy as np

from data_pipeline.errors import InputError
from data_pipeline.pixels import Image

BORDER = 15
BAD_PIXELS = "BadPix(0.07)"


def disparity_errors(truth: Image, result: Image) -> dict[str, float]:
    """Bad pixels are in per cent."""
    error = np.abs(result - truth)[BORDER:-BORDER, BORDER:-BORDER]
    error = error[np.isfinite(truth[BORDER:-BORDER, BORDER:-BORDER])]
    if not error.size:
        raise InputError(f"there is no true disparity within a border of {BORDER} px")
    return {
        BAD_PIXELS: 100 * float(np.mean(~(error <= 0.07))),
        "BadPix(0.3)": 100 * float(np.mean(~(error <= 0.3))),
        "MSE x100": 100 * float(np.mean(np.square(error))),
    }


def best_constant(truth: Image) -> Image:
    """The flat map that has the fewest bad pixels."""
    values = np.sort(truth[BORDER:-BORDER, BORDER:-BORDER], axis=None)
    values = values[np.isfinite(values)]
    covered = np.searchsorted(values, values + 0.1399, "right") - np.arange(len(values))
    return np.full_like(truth, values[covered.argmax()] + 0.06995 if len(values) else 0)


def depth_errors(pairs: Iterable[tuple[Image, Image]]) -> dict[str, float]:
    """Over the known pixels of all (truth, result) pairs, within the usual crop of NYU's."""
    sums, count = np.zeros(7), 0
    for truth, result in pairs:
        height, width = truth.shape
        crop = np.s_[
            45 * height // 480 : 471 * height // 480, 41 * width // 640 : 601 * width // 640
        ]
        known = truth[crop] > 0
        true, made = truth[crop][known], result[crop][known]
        ratio = np.abs(np.log(made / true))
        terms = [np.abs(made - true) / true, (made - true) ** 2, ratio**2, ratio / np.log(10)]
        within = [ratio < power * np.log(1.25) for power in (1, 2, 3)]
        sums += [term.sum(dtype=float) for term in (*terms, *within)]
        count += len(true)
    means = (sums / count) ** [1, 0.5, 0.5, 1, 1, 1, 1]
    names = "rel", "rms", "rms(log)", "log10", "delta1", "delta2", "delta3"
    return dict(zip(names, means.tolist(), strict=True))
