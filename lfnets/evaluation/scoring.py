"""Running several methods on one scene."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from tqdm import tqdm

from data_pipeline.light_field import LightField
from data_pipeline.pixels import Image
from lfnets.evaluation.protocols import Trial
from lfnets.evaluation.rows import Row, RowStore
from lfnets.inference.disparity import estimate_disparity
from lfnets.inference.methods import parameters_of
from lfnets.inference.upscaling import upscale, upscale_stream

SHOWN = (3, 3)  # where a protocol has new views, this is one along both axes


def score_methods(
    trial: Trial, title: str, labels: Sequence[str], with_depth: Sequence[str], store: RowStore
) -> Iterator[tuple[str, Row]]:
    """Each method's row as it finishes. Those `with_depth` also get a map by `jeon`."""
    for label in labels:
        depth = label in with_depth
        yield label, store.row(trial, label, depth, partial(_score, trial, title, label, depth))


def references(trial: Trial, depth: bool, store: RowStore) -> dict[str, Image]:
    """What the figures show of the truth; and the depth of the small input, as `small depth`."""

    def make() -> Row:
        pictures = _pictures(trial.truth, depth)
        if depth:  # halving both the views and the pixels leaves disparity as it was
            small = estimate_disparity(trial.given, "jeon")
            large = cv2.resize(small, trial.truth.shape[3:1:-1])
            pictures["small depth"] = np.asarray(large, np.float32)
        return Row({}, pictures)

    return store.row(trial, None, depth, make).pictures


def overshoot(truth: Image, result: Image) -> float:
    """Ringing: how far the result leaves the range of the truth's 3x3 pixels, in 8-bit levels."""
    low, high = (np.atleast_3d(f(truth, np.ones((3, 3)))) for f in (cv2.erode, cv2.dilate))
    return 255 * float(np.abs(result - result.clip(low, high)).mean())


def _score(trial: Trial, title: str, label: str, depth: bool) -> Row:
    scale, grid = trial.protocol.scale, trial.truth.grid
    upscale(trial.given.middle(8), scale, grid, label)  # so that loading is not timed
    started = time.perf_counter()
    stream = upscale_stream(trial.given, scale, grid, label)
    with tqdm(
        stream.views, f"{title}, {label}", grid[0] * grid[1], leave=False, unit="view"
    ) as bar:
        result = replace(stream, views=iter(bar)).collect()
    facts = {
        "seconds": time.perf_counter() - started,
        "parameters": parameters_of(label, scale, grid != trial.given.grid),
        "overshoot": overshoot(*(trial.scored_part(f.view(*SHOWN)) for f in (trial.truth, result))),
    }
    return Row(trial.score(result.views()).as_dict() | facts, _pictures(result, depth))


def _pictures(field: LightField, depth: bool) -> dict[str, Image]:
    row = [field.view(SHOWN[0], column) for column in range(field.shape.columns)]
    pictures = {
        "view": field.view(*SHOWN).copy(),
        "epipolar": np.array([view[len(view) // 2] for view in row]),
    }
    if depth:
        pictures["depth"] = estimate_disparity(replace(field, keep_dark=True), "jeon")
    return pictures
