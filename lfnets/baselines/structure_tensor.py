"""Each view's disparity, from the slopes of lines in epipolar images (Wanner and Goldluecke)."""

from itertools import pairwise
from math import ceil, floor

import cv2
import numpy as np

from data_pipeline.light_field import LightField, Position
from data_pipeline.parallax import Parallax
from data_pipeline.pixels import Image
from lfnets.baselines.variation import descend

_INNER, _OUTER = 0.6, 1.1  # scales, in pixels
_STEEPEST = 1.1  # pixels a view; more is reached by shearing


def view_disparity(field: LightField, position: Position, parallax: Parallax) -> Image:
    """The most coherent estimate, over both axes and all shears, denoised by TV-L1."""
    view = field.load(position)
    disparity, coherence = np.zeros((2, *view.shape[:2]), np.float32)
    for axis, baseline in enumerate(parallax.baseline):
        if not baseline:
            continue
        steps = [step for step in (-1, 0, 1) if 0 <= position[axis] + step < field.grid[axis]]
        places = [(position[0] + k * (1 - axis), position[1] + k * axis) for k in steps]
        line = [_blurred(field.load(at), _INNER) for at in places]
        ends = baseline * parallax.low, baseline * parallax.high
        for shear in range(floor(min(ends)), ceil(max(ends)) + 1):
            sheared = [np.roll(seen, shear * k, axis) for seen, k in zip(line, steps, strict=True)]
            slope, clarity = _orientation(sheared, axis)
            better = (clarity > coherence) & (np.abs(slope) < _STEEPEST)
            disparity[better], coherence[better] = (
                (slope[better] + shear) / baseline,
                clarity[better],
            )
    return _denoised(disparity, coherence, view)


def _orientation(line: list[Image], axis: int) -> tuple[Image, Image]:
    """Derivatives lie between adjacent views, so that the outermost views are not biased."""
    products = np.zeros((3, *line[0].shape[:2]), np.float32)
    for first, second in pairwise(line):
        along = np.atleast_3d(cv2.Scharr(first + second, -1, axis, 1 - axis, scale=1 / 64))
        smooth = np.array([3, 10, 3]) / 16
        between = np.atleast_3d(cv2.sepFilter2D(second - first, -1, smooth, smooth))
        pairs = (along, along), (along, between), (between, between)
        products += [np.einsum("yxc,yxc->yx", *pair) for pair in pairs]
    xx, xs, ss = (_blurred(product, _OUTER) for product in products)
    return np.tan(np.arctan2(2 * xs, xx - ss) / 2), np.hypot(xx - ss, 2 * xs) / (xx + ss + 1e-7)


def _blurred(image: Image, sigma: float) -> Image:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma), np.float32)


def _denoised(disparity: Image, coherence: Image, view: Image) -> Image:
    edges = np.hypot(*np.gradient(view.mean(2))) if min(view.shape[:2]) > 1 else 0
    step, pull = 0.1, 0.1 * 0.7 * coherence**4

    def towards_data(values: Image) -> Image:
        return values - (values - disparity).clip(-pull, pull)

    dual = np.zeros((2, *disparity.shape), np.float32)
    return descend(disparity, dual, np.exp(-8 * edges), towards_data, step, 60)
