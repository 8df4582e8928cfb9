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
from lfnets.training.recipes import Recipe


@dataclass(frozen=True)
class _Case:
    given: LightField
    truth: LightField
    scored: list[Position]


class Validation:
    """Luma PSNR on the middle of each scene's central views, as a mean over views and then scenes.

    A model that makes views is given the four corners, and scored on the others.
    """

    def __init__(self, scenes: Sequence[LightField], recipe: Recipe) -> None:
        self._recipe, self._scale = recipe, recipe.scale
        self._cases = [self._case(scene) for scene in scenes]
        self.bicubic, _ = self.score("bicubic")

    def score(self, model: ModelChoice) -> tuple[float, list[Image]]:
        """The PSNR, and a picture for each scene: input, result and truth, left to right."""
        means, pictures = [], []
        for case in self._cases:
            result = upscale(case.given, self._scale, case.truth.grid, model)
            pairs = ((case.truth.load(at), result.load(at)) for at in case.scored)
            means.append(fmean(psnr(*map(self._luma, pair)) for pair in pairs))
            given = case.given.view(0, 0).repeat(self._scale, 0).repeat(self._scale, 1)
            centre = case.truth.centre
            pictures.append(np.hstack([given, result.load(centre), case.truth.load(centre)]))
        return fmean(means), pictures

    def _case(self, scene: LightField) -> _Case:
        recipe = self._recipe
        if recipe.new_views and min(scene.grid) < 3:
            raise InputError(f"{scene.source} needs at least 3x3 views to validate new ones")
        central = scene.central(min(recipe.validation_side, *scene.grid))
        truth = central.map(self._middle).stream().collect()
        given, scored = reduce(truth, self._scale, truth.shape.rows - 1 if recipe.new_views else 1)
        return _Case(given, truth, scored)

    def _middle(self, view: Image) -> Image:
        largest = 256 if self._recipe.validation_side > 5 else 384
        top, left = (max(0, side - largest) // 2 for side in view.shape[:2])
        view = trim(view[top : top + largest, left : left + largest], self._scale)
        return view if self._recipe.colour else luma(view)

    def _luma(self, view: Image) -> Image:
        return luma(view) if self._recipe.colour else view
