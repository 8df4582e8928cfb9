"""A quick measure of how far things move between neighbouring views.

A few hundred corners of a central view are looked for along their row in the next view across, and
along their column in the next view down. Only clear matches count.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from data_pipeline.colour import luma
from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.pixels import Image

_LARGEST = 768  # larger views are shrunk by a whole factor first
_SEARCH = 64  # pixels to each side, after that
_CELLS = 24  # one corner is taken from each cell of a grid with this side
_PATCH = 7

_Values = NDArray[np.floating]


@dataclass(frozen=True)
class Parallax:
    """A point of disparity d, from `low` to `high`, moves -d * `baseline` px a view step."""

    low: float
    high: float
    typical: float  # the median of |d|
    baseline: tuple[float, float]  # (row, column). The longer is 1; negative means reversed

    @property
    def reach(self) -> float:
        return max(abs(self.low), abs(self.high))

    @property
    def axes_disagree(self) -> bool:
        """Whether things move one way along a row and the other along a column."""
        return min(self.baseline) < 0

    def enlarged(self, scale: int) -> Parallax:
        return Parallax(scale * self.low, scale * self.high, scale * self.typical, self.baseline)


def estimate_parallax(field: LightField) -> Parallax:
    """An axis with one view has no baseline. With nothing to go by, the disparity is zero."""
    positions, here = field.positions(), field.nearest_centre()
    shrink = -(-max(field.shape.height, field.shape.width) // _LARGEST)
    shrink = min(shrink, field.shape.height, field.shape.width)
    view = _detail(field.load(here), shrink)
    y, x = _corners(view)

    found: dict[int, _Values] = {}  # by axis, each corner's disparity; NaN if it is not clear
    for axis, step in (0, 1), (0, -1), (1, 1), (1, -1):
        there: Position = (here[0], here[1] + step) if axis else (here[0] + step, here[1])
        if axis not in found and there in positions:
            other = _detail(field.load(there), shrink)
            moved = _match(view, other, y, x) if axis else _match(view.T, other.T, x, y)
            found[axis] = -step * shrink * moved

    baseline = float(0 in found), float(1 in found)
    disparity = next(iter(found.values()), np.empty(0))
    if len(found) == 2:
        ratio = _ratio(found[0], found[1], shrink)
        baseline = (ratio, 1.0) if abs(ratio) <= 1 else (1.0, 1 / ratio)
        disparity = found[int(abs(ratio) <= 1)]
        agreed = _agree(found[0], ratio * found[1], shrink)
        disparity = disparity[agreed] if agreed.sum() > 8 else disparity
    disparity = disparity[np.isfinite(disparity)]
    # A false match is seldom near others.
    disparity = disparity[_agree(disparity[:, None], disparity, 2 * shrink).sum(0) >= 3]
    if not disparity.size:
        return Parallax(0, 0, 0, baseline)
    return Parallax(
        disparity.min().item(),
        disparity.max().item(),
        np.median(np.abs(disparity)).item(),
        baseline,
    )


def check_axes(parallax: Parallax, source: str) -> None:
    if parallax.axes_disagree:
        raise InputError(
            f"the horizontal and vertical parallax of {source} disagree in sign, so one axis of "
            "views is reversed: give --reverse-rows or --reverse-columns, whichever makes nearer "
            "things larger in disparity"
        )


def _detail(view: Image, shrink: int) -> Image:
    """Luma without its noise, its shading or the view's own brightness."""
    grey = luma(view)[..., 0] - np.float32(16 / 255)
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    detail = cv2.GaussianBlur(small, (5, 5), 0.8) - cv2.blur(small, (9, 9))
    return np.asarray(detail / (grey.mean() + 1e-4), np.float32)


def _corners(view: Image) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    strength = cv2.cornerMinEigenVal(view, 5)
    down, across = (-(-side // _CELLS) for side in view.shape)
    cells = sliding_window_view(strength, (down, across))[::down, ::across]
    row, column = np.indices(cells.shape[:2]).reshape(2, -1)
    y, x = np.divmod(cells.reshape(len(row), -1).argmax(1), across)
    return row * down + y, column * across + x


def _match(view: Image, other: Image, y: NDArray[np.intp], x: NDArray[np.intp]) -> _Values:
    """How far along its row each corner has moved in the other view."""
    half, reach = _PATCH // 2, min(_SEARCH, view.shape[1] // 2 + 1)
    patches = sliding_window_view(np.pad(view, half), (_PATCH, _PATCH))[y, x]
    padded = np.pad(other, [(half, half), (half + reach, half + reach)])
    strips = sliding_window_view(padded, (_PATCH, _PATCH + 2 * reach))[y, x]
    shifts = np.arange(-reach, reach + 1)
    costs = np.zeros((len(y), len(shifts)), np.float32)
    for column in range(_PATCH):
        difference = strips[:, :, column : column + len(shifts)] - patches[:, :, column, None]
        costs += np.einsum("nys,nys->ns", difference, difference)

    best = costs[:, 1:-1].argmin(1) + 1
    before, least, after = (costs[np.arange(len(y)), best + step] for step in (-1, 0, 1))
    rival = np.where(np.abs(shifts - shifts[best, None]) > 2, costs, np.inf).min(1)
    # Half a pixel's offset alone costs an eighth of the curvature: in a repeating pattern, a false
    # match that happens to fall on a whole pixel must not win by that.
    curvature = before + after - 2 * least
    clear = (least + curvature / 16 < rival / 2) & (least < np.square(patches).sum((1, 2)) / 2)
    within = (before - after) / (2 * np.maximum(curvature, 1e-12))
    return np.where(clear, shifts[best] + within.clip(-1, 1), np.nan)


def _agree(first: _Values, second: _Values, pixel: float) -> NDArray[np.bool_]:
    return np.abs(first - second) < 0.5 * pixel + 0.03 * np.abs(second)


def _ratio(down: _Values, across: _Values, pixel: float) -> float:
    """Vertical disparity over horizontal: 1, unless the evidence is clearly against it."""
    both = np.isfinite(down + across)
    down, across = down[both], across[both]
    if both.sum() < 8:
        return 1
    size = np.maximum(np.abs(down), np.abs(across))
    moving = size >= np.median(size)
    down, across = down[moving], across[moving]
    sign = -1 if np.mean(down * across < 0) > 0.7 else 1
    measured = float(np.median(down / np.where(across == 0, 1e-6, across)))
    support = [int(_agree(down, ratio * across, pixel).sum()) for ratio in (sign, measured)]
    return measured if support[1] > max(2 * support[0], len(down) / 2) else sign
