"""Jeon et al., "Accurate Depth Map Estimation from a Lenslet Light Field Camera", CVPR 2015.

It uses the centre's row and column of views. docs/depth.md lists the other departures.
"""

from math import ceil

import cv2
import numpy as np

from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.limits import check_memory
from data_pipeline.parallax import Parallax
from data_pipeline.pixels import Image, brightening
from data_pipeline.threads import map_ahead
from lfnets.baselines.graph_cut import Integers, expand
from lfnets.baselines.guided_filter import GuidedFilter

_LABELS = 100
_LEVELS = 3 * _LABELS  # to which the graph cut's terms are rounded
_CAP = 0.5  # of each view's colour and gradient cost


def estimate(field: LightField, parallax: Parallax) -> tuple[Image, Image]:
    height, width = field.shape[2:4]
    check_memory(16 * _LABELS * height * width, "jeon's cost volume", "use --crop")
    gain = brightening(field.view(*field.centre))
    centre = gain * field.view(*field.centre)
    disparities = np.linspace(parallax.low, parallax.high, _LABELS)
    costs = _costs(field, gain, np.outer(disparities, parallax.baseline).astype(np.float32))
    costs = np.array(list(map_ahead(GuidedFilter(centre, 5), costs)))
    confidence = 1 - costs.min(0).clip(1e-3) / costs.mean(0).clip(1e-3)

    labels = _weighted_median(_graph_cut(costs, centre), centre)
    smooth = GuidedFilter(centre, ceil(max(height, width) / 100))
    for _ in range(4):
        labels = _refined(labels, smooth)
    disparity = np.interp(labels, range(_LABELS), disparities)
    return disparity.astype(np.float32), confidence.clip(0, 1)


def _costs(field: LightField, gain: float, moves: Image) -> Image:
    """`moves` is (labels, 2): how far each label moves a point in one step down, and across."""
    from scipy import fft

    def turned(position: Position, axis: int) -> Image:
        """(channels, lines, pixels), with the parallax along the last axis."""
        return np.ascontiguousarray(gain * field.load(position).transpose(2, 1 - axis, axis))

    def cost_of(position: Position) -> Image:
        axis = int(position[0] == field.centre[0])
        shifts = moves[:, axis] * (position[axis] - field.centre[axis])
        view, centre = turned(position, axis), turned(field.centre, axis)
        length, margin = view.shape[2], ceil(np.abs(shifts).max()) + 8
        padded = fft.next_fast_len(length + 2 * margin, real=True)
        mirrored = np.pad(view, [(0, 0), (0, 0), (margin, padded - length - margin)], "symmetric")
        spectrum, planes = fft.rfft(mirrored), np.empty((_LABELS, *view.shape[1:]), np.float32)
        for plane, shift in zip(planes, shifts, strict=True):
            ramp = np.exp(-2j * np.pi * fft.rfftfreq(padded) * shift).astype(np.complex64)
            colour = fft.irfft(spectrum * ramp, padded)[..., margin : margin + length] - centre
            gradient = np.array([cv2.Sobel(channel, -1, 1, 0) for channel in colour])
            plane[:] = 0.5 * _capped_length(colour) + 0.5 * _capped_length(gradient)
        return planes if axis else planes.swapaxes(1, 2)

    cross = [at for at in field.positions() if np.equal(at, field.centre).sum() == 1]
    if not cross:
        raise InputError(f"{field.source} has no other view in its centre's row or column")
    total = np.zeros((_LABELS, *field.shape[2:4]), np.float32)
    for planes in map_ahead(cost_of, cross, 2):
        total += planes
    return total


def _capped_length(planes: Image) -> Image:
    return np.minimum(np.sqrt(np.einsum("cyx,cyx->yx", planes, planes)), np.float32(_CAP))


def _graph_cut(costs: Image, centre: Image) -> Integers:
    data = 2 * np.rint((costs - costs.min()) * (_LEVELS / (np.ptp(costs) + 1e-9))).astype(np.int16)
    contrasts = [np.linalg.norm(np.diff(centre, axis=axis), axis=2) for axis in (0, 1)]
    highest = max(contrast.max(initial=1e-9) for contrast in contrasts)
    weights = [(0.009 * _LEVELS * (1 - c / highest)).astype(np.int32) for c in contrasts]
    return expand(data, weights, cap=10)


def _weighted_median(labels: Integers, centre: Image) -> Image:
    smooth = GuidedFilter(centre, ceil(max(labels.shape) / 40))
    running, median = np.zeros((2, *labels.shape), np.float32)
    found, present = np.zeros(labels.shape, bool), np.unique(labels)
    shares = map_ahead(lambda label: smooth((labels == label).astype(np.float32)), present)
    for label, share in zip(present, shares, strict=True):
        median[~found] = label
        running += share
        found |= running > 0.5
    return np.asarray(cv2.medianBlur(median, 3), np.float32)


def _refined(labels: Image, smooth: GuidedFilter) -> Image:
    """Between labels: the vertex of a parabola through the filtered cost of moving."""
    tried = range(int(labels.min()) - 1, int(labels.max()) + 3)
    costs = np.array(
        list(map_ahead(lambda label: smooth(np.minimum((label - labels) ** 2, 5)), tried))
    )
    best = costs[1:-1].argmin(0)[None] + 1
    before, least, after = (np.take_along_axis(costs, best + step, 0)[0] for step in (-1, 0, 1))
    within = (before - after) / (2 * np.maximum(before + after - 2 * least, 1e-6))
    return np.asarray(tried[0] + best[0] + within.clip(-1, 1), np.float32)
