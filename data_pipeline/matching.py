"""How well the centre view matches the others, along each of the eight arms of a star of views.

A point that something hides along one arm is usually seen along the opposite one, so the arms'
costs are kept apart. Disparity here is in pixels at the outermost view.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from data_pipeline.light_field import Position
from data_pipeline.pixels import Image
from data_pipeline.resize import cubic

ARMS = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])
WHITE = 2048  # views are matched as 16-bit integers, which leaves room for the sum over an arm

Stored = NDArray[Any]
Mapper = Callable[..., Iterator[Any]]


def star_views(centre: Position, steps: Sequence[int]) -> Iterator[tuple[int, int, Position]]:
    """(arm, step, position) for each view of a star, whether or not it exists."""
    for arm, (down, across) in enumerate(ARMS.tolist()):
        for step in steps:
            yield arm, step, (centre[0] + step * down, centre[1] + step * across)


def margin_for(labels: Image) -> int:
    return ceil(np.abs(labels).max()) + 3


@dataclass(frozen=True)
class Star:
    centre: Stored  # (height, width, channels), int16
    others: Sequence[Stored]  # likewise, with an equal margin all round
    arms: NDArray[np.intp]  # of each of the others
    offsets: Image  # (others, 2): their cameras, in units of the outermost step

    def evidence(self, labels: Image, each: Mapper = map) -> dict[str, Stored]:
        """What `StarNet` takes, without the batch axis. Pixels and costs are out of `WHITE`.

        `each` maps over the arms, perhaps on threads.
        """
        member = np.equal.outer(range(len(ARMS)), self.arms).astype(np.float32)
        share = member / np.maximum(member.sum(1, keepdims=True), 1)
        present = member.any(1)
        share[~present] = share[present].mean(0)
        along = member * np.abs(self.offsets).max(1)
        return {
            "costs": self._costs(labels, each),
            "labels": labels,
            "centre": np.broadcast_to(self.centre, (*self.centre.shape[:2], 3)),
            "lumas": np.array([_luma(view) for view in self.others]),
            "offsets": self.offsets,
            "mean": share,  # over each arm's views; an absent arm gets that of the rest
            "slope": along / np.maximum(np.square(along).sum(1, keepdims=True), 1e-6),
            "counts": member.sum(1),
        }

    def _costs(self, labels: Image, each: Mapper) -> Stored:
        """(labels, height, width, arms): the mean absolute difference, 8 times enlarged."""
        arms = np.unique(self.arms).tolist()
        made = each(lambda arm: self._arm_costs(np.flatnonzero(self.arms == arm), labels), arms)
        by_arm = dict(zip(arms, made, strict=True))
        costs = np.empty((len(labels), *self.centre.shape[:2], len(ARMS)), np.int16)
        for out, planes in zip(costs, zip(*by_arm.values(), strict=True), strict=True):
            found = dict(zip(by_arm, planes, strict=True))
            if len(found) < len(ARMS):
                mean = np.mean(planes, 0, np.float32).astype(np.int16)
                found = dict.fromkeys(range(len(ARMS)), mean) | found
            cv2.merge(list(found.values()), out)
        return costs

    def _arm_costs(self, members: NDArray[np.intp], labels: Image) -> list[Stored]:
        """Labels are whole pixels, so few fractions of a pixel occur: each is filtered once."""
        height, width, channels = self.centre.shape
        margin = (len(self.others[0]) - height) // 2
        totals = np.zeros((len(labels), *self.centre.shape), np.int16)
        difference = np.empty_like(self.centre)
        for index in members:
            wholes, phases = np.divmod(np.rint(-32 * np.outer(labels, self.offsets[index])), 32)
            phased: dict[tuple[float, ...], Stored] = {}
            places = (margin + wholes).astype(int).tolist()
            for total, (y, x), phase in zip(totals, places, map(tuple, phases), strict=True):
                if phase not in phased:
                    phased[phase] = _shifted(self.others[index], *phase)
                cv2.absdiff(phased[phase][y : y + height, x : x + width], self.centre, difference)
                cv2.add(total, difference, total)
        weights = np.full((1, channels), 8 / (channels * len(members)), np.float32)
        return [cv2.transform(total, weights) for total in totals]


def _shifted(view: Stored, down: float, across: float) -> Stored:
    if not (down or across):
        return view
    anchor = int(across > 0), int(down > 0)
    return cv2.sepFilter2D(view, -1, _taps(across), _taps(down), anchor=anchor)


@cache
def _taps(phase: float) -> NDArray[np.float64]:
    return cubic(np.subtract([-1, 0, 1, 2], phase / 32)) if phase else np.ones(1)


def _luma(view: Stored) -> Stored:
    if view.shape[2] == 1:
        return view[..., 0]
    return cv2.cvtColor(view.view(np.uint16), cv2.COLOR_RGB2GRAY).view(np.int16)
