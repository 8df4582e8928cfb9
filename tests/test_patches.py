from dataclasses import replace

import numpy as np
import pytest

from data_pipeline.colour import luma
from data_pipeline.errors import InputError
from data_pipeline.light_field import as_light_field
from data_pipeline.patches import patch_dataset
from data_pipeline.resize import enlarge, shrink
from data_pipeline.sampling import BicubicRoundTrip, DecodedScene, PatchSampler
from lfnets.training.recipes import find_recipe
from models.lfcnn import CENTRAL, INPUT_TYPES, VERTICAL

ANGULAR = find_recipe("lfcnn", "angular", 2).patches
JOINT = find_recipe("lfcnn", "joint", 2).patches


def sampler(field, recipe, pattern):
    return PatchSampler([DecodedScene.of(field, colour=False)], recipe, pattern)


def test_lfcnns_batches_are_the_papers(scene):
    assert JOINT.patterns == INPUT_TYPES
    for pattern, views in zip(JOINT.patterns, (2, 2, 4), strict=True):
        batch = next(iter(patch_dataset(sampler(scene, JOINT, pattern), JOINT.batch, (0,))))
        assert batch["inputs"].shape == batch["originals"].shape == (16, views, 32, 32, 1)
        assert batch["new"].shape == (16, 1, 32, 32, 1)


@pytest.mark.parametrize("pattern", INPUT_TYPES)
def test_the_truth_lies_between_the_inputs(pattern):
    row, column, y, x = np.ogrid[:5, :5, :40, :40]
    ramp = (0.1 * row + 0.03 * column + 0.004 * y + 0.002 * x)[..., None]
    batch = sampler(as_light_field(ramp), ANGULAR, pattern)(np.random.default_rng(0), 8)
    np.testing.assert_allclose(batch["inputs"].mean(1, keepdims=True), batch["new"], atol=1e-4)
    steps = (batch["inputs"] - batch["inputs"][:, :1])[0, :, 0, 0, 0] * 255 / 219
    np.testing.assert_allclose(steps, np.dot(pattern.inputs, (0.1, 0.03)), atol=1e-4)


@pytest.mark.parametrize("scale", [2, 4])
def test_degrading_a_patch_equals_cropping_a_degraded_view(scene, scale):
    view, degrade = luma(scene.view(0, 0)), BicubicRoundTrip(scale, 8)
    around = slice(20 - degrade.margin, 28 + degrade.margin)
    expected = enlarge(shrink(view, scale), scale)[20:28, 20:28, 0]
    np.testing.assert_allclose(degrade(view[around, around, 0], None), expected, atol=1e-5)


def test_batches_follow_from_the_seed_and_continue_from_any_point(scene):
    def batches(seed, start, count):
        dataset = patch_dataset(sampler(scene, ANGULAR, VERTICAL), 4, seed, start)
        return [batch["new"].numpy().tobytes() for batch in dataset.take(count)]

    assert batches((0,), 0, 20)[11:] == batches((0,), 11, 9)
    assert len({*batches((0,), 0, 20), *batches((1,), 0, 20)}) == 40


def test_a_cross_of_views_gives_pairs_but_no_corners(scene):
    cross = np.zeros((5, 5), bool)
    cross[2] = cross[:, 2] = True
    decoded = DecodedScene.of(replace(scene, present=cross), colour=False)
    assert len(decoded.placements(VERTICAL)) == 3
    with pytest.raises(InputError, match="central"):
        PatchSampler([decoded], ANGULAR, CENTRAL)
