"""Scoring a depth model in training."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from matplotlib import colormaps

from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField
from data_pipeline.nyu import Room, mean_depth
from data_pipeline.pixels import Image
from lfnets.evaluation.depth_metrics import (
    BAD_PIXELS,
    best_constant,
    depth_errors,
    disparity_errors,
)
from lfnets.inference.disparity import estimate_disparity
from lfnets.inference.methods import DepthMethod
from lfnets.inference.resnet import ResNetMethod


class DisparityValidation:
    """Bad pixels in the middle of each scene that has true disparity, at most `side` across."""

    metric, higher_is_better, baseline = "bad_pixels", False, "constant"

    def __init__(self, scenes: Sequence[LightField], side: int) -> None:
        middles = (scene.middle(side) for scene in scenes)
        self._cases = [(scene, scene.disparity) for scene in middles if scene.disparity is not None]
        if not self._cases:
            raise InputError("no validation scene has true disparity")
        self.baseline_score = fmean(
            disparity_errors(truth, best_constant(truth))[BAD_PIXELS] for _, truth in self._cases
        )

    def score(self, method: DepthMethod) -> tuple[float, list[Image]]:
        scores, pictures = [], []
        for scene, truth in self._cases:
            made = estimate_disparity(scene, method)
            scores.append(disparity_errors(truth, made)[BAD_PIXELS])
            pictures.append(_picture(scene.view(*scene.centre), made, truth))
        return fmean(scores), pictures


class RoomValidation:
    metric, higher_is_better, baseline = "rel", False, "mean map"

    def __init__(self, rooms: Sequence[Room], training: Sequence[Room]) -> None:
        self._rooms, mean = rooms, mean_depth(training)
        self.baseline_score = depth_errors((room.depth, mean) for room in rooms)["rel"]

    def score(self, method: ResNetMethod) -> tuple[float, list[Image]]:
        pairs = [(room.depth, method.depth_of(room)) for room in self._rooms]
        pictures = [
            _picture(room.picture(len(truth)), made, truth)
            for room, (truth, made) in zip(self._rooms, pairs, strict=True)
        ]
        return depth_errors(pairs)["rel"], pictures


def _picture(view: Image, made: Image, truth: Image) -> Image:
    maps = (np.hstack([made, truth]) - truth.min()) / (np.ptp(truth) + 1e-6)
    colours = colormaps["viridis"](maps.clip(0, 1))[..., :3]
    return np.hstack([np.broadcast_to(view, (*view.shape[:2], 3)), colours], dtype=np.float32)
