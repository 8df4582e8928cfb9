"""Scoring the model in training, through the `upscale` that users call."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from data_pipeline.colour import luma
from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.pixels import Image
from data_pipeline.resize import trim
from lfnets.evaluation.metrics import psnr
from lfnets.evaluation.protocols import reduce
from lfnets.inference.methods import ModelChoice
from lfnets.inference.upscaling import upscale

_LARGEST = 384  # pixels a side, cut from the middle of a view


@dataclass(frozen=True)
class _Case:
    given: LightField
    truth: LightField
    scored: list[Position]


class Validation:
    """Luma PSNR on the middle of each scene, as a mean over views and then scenes.

    A model that makes views takes the corners of the central 3x3 and is scored on the other five.
    One that does not is scored on the centre view.
    """

    def __init__(self, scenes: Sequence[LightField], scale: int, new_views: bool) -> None:
        self._scale = scale
        self._cases = [self._case(scene, int(new_views)) for scene in scenes]
        self.bicubic, _ = self.score("bicubic")

    def score(self, model: ModelChoice) -> tuple[float, list[Image]]:
        """The PSNR, and a picture for each scene: input, result and truth, left to right."""
        means, pictures = [], []
        for case in self._cases:
            result = upscale(case.given, self._scale, case.truth.grid, model)
            means.append(fmean(psnr(case.truth.load(at), result.load(at)) for at in case.scored))
            given = case.given.view(0, 0).repeat(self._scale, 0).repeat(self._scale, 1)
            centre = case.truth.centre
            pictures.append(np.hstack([given, result.load(centre), case.truth.load(centre)]))
        return fmean(means), pictures

    def _case(self, scene: LightField, reach: int) -> _Case:
        if reach and min(scene.grid) < 3:
            raise InputError(f"{scene.source} needs at least 3x3 views to validate new ones")
        rows, columns = (range(middle - reach, middle + reach + 1) for middle in scene.centre)
        scene.require((row, column) for row in rows for column in columns)
        truth = scene.select(rows, columns).map(self._middle).stream().collect()
        given, new = reduce(truth, self._scale, view_step=2)
        return _Case(given, truth, new or truth.positions())

    def _middle(self, view: Image) -> Image:
        top, left = (max(0, side - _LARGEST) // 2 for side in view.shape[:2])
        return luma(trim(view[top : top + _LARGEST, left : left + _LARGEST], self._scale))
