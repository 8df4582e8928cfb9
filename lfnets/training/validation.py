"""Scoring the model in training, through the `upscale` that users call."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Protocol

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


class Validation(Protocol):
    metric: str
    higher_is_better: bool
    baseline: str
    baseline_score: float

    def score(self, method: Any) -> tuple[float, list[Image]]:
        """The score, and a picture for each scene: input, result and truth, left to right."""


@dataclass(frozen=True)
class _Case:
    given: LightField
    truth: LightField
    scored: list[Position]


class ViewValidation:
    """Luma PSNR on the middle of each scene's central views, as a mean over views and then scenes.

    A model that makes views is given the four corners, and scored on the others.
    """

    metric, higher_is_better, baseline = "psnr", True, "bicubic"

    def __init__(
        self, scenes: Sequence[LightField], scale: int, new_views: bool, side: int, colour: bool
    ) -> None:
        self._scale, self._new_views, self._side, self._colour = scale, new_views, side, colour
        self._cases = [self._case(scene) for scene in scenes]
        self.baseline_score, _ = self.score("bicubic")

    def score(self, method: ModelChoice) -> tuple[float, list[Image]]:
        means, pictures = [], []
        for case in self._cases:
            result = upscale(case.given, self._scale, case.truth.grid, method)
            pairs = ((case.truth.load(at), result.load(at)) for at in case.scored)
            means.append(fmean(psnr(*map(self._luma, pair)) for pair in pairs))
            given = case.given.view(0, 0).repeat(self._scale, 0).repeat(self._scale, 1)
            centre = case.truth.centre
            pictures.append(np.hstack([given, result.load(centre), case.truth.load(centre)]))
        return fmean(means), pictures

    def _case(self, scene: LightField) -> _Case:
        if self._new_views and min(scene.grid) < 3:
            raise InputError(f"{scene.source} needs at least 3x3 views to validate new ones")
        side = min(self._side, *scene.grid)
        central = scene.central(side, side).middle(256 if self._side > 5 else 384)
        central.require_whole()
        truth = central.map(self._prepare).stream().collect()
        given, scored = reduce(truth, self._scale, side - 1 if self._new_views else 1)
        return _Case(given, truth, scored)

    def _prepare(self, view: Image) -> Image:
        return trim(view if self._colour else luma(view), self._scale)

    def _luma(self, view: Image) -> Image:
        return luma(view) if self._colour else view
