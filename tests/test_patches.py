from dataclasses import replace

import numpy as np
import pytest

from data_pipeline.errors import InputError
from data_pipeline.light_field import as_light_field
from data_pipeline.patches import patch_dataset
from data_pipeline.rendering import render_scene
from data_pipeline.resize import enlarge, shrink
from data_pipeline.sampling.cells import CellSampler
from data_pipeline.sampling.patterns import PatternSampler
from data_pipeline.sampling.scenes import DecodedScene
from data_pipeline.sampling.windows import WindowSampler
from lfnets.training.recipes import find_recipe
from lfnets.training.settings import Job
from models.lfcnn import CENTRAL, INPUT_TYPES, SINGLE, VERTICAL


def decoded(field, colour=False):
    return [DecodedScene.of(field, colour)]


def test_lfcnns_batches_are_the_papers(scene):
    recipe = find_recipe(Job("joint", "lfcnn"))
    samplers = [make(decoded(scene)) for make in recipe.material.samplers]
    assert [sampler.name for sampler in samplers] == ["vertical", "horizontal", "central"]
    for sampler, views in zip(samplers, (2, 2, 4), strict=True):
        batch = next(iter(patch_dataset(sampler, recipe.batch, (0,))))
        assert batch["inputs"].shape == batch["originals"].shape == (16, views, 32, 32, 1)
        assert batch["new"].shape == (16, 1, 32, 32, 1)


@pytest.mark.parametrize("pattern", INPUT_TYPES)
def test_the_truth_lies_between_the_inputs(pattern):
    row, column, y, x = np.ogrid[:5, :5, :40, :40]
    ramp = as_light_field((0.1 * row + 0.03 * column + 0.004 * y + 0.002 * x)[..., None])
    batch = PatternSampler(decoded(ramp), pattern, 32, 1)(np.random.default_rng(0), 8)
    np.testing.assert_allclose(batch["inputs"].mean(1, keepdims=True), batch["new"], atol=1e-4)
    steps = (batch["inputs"] - batch["inputs"][:, :1])[0, :, 0, 0, 0] * 255 / 219
    np.testing.assert_allclose(steps, np.dot(pattern.inputs, (0.1, 0.03)), atol=1e-4)


@pytest.mark.parametrize("scale", [2, 4])
def test_degrading_a_patch_equals_cropping_a_degraded_view(scale):
    side, inner = 8 + 8 * scale, slice(4 * scale, -4 * scale)
    field = render_scene(0, (1, 1), (side, side))  # room for only one patch
    batch = PatternSampler(decoded(field, True), SINGLE, 8, scale)(np.random.default_rng(0), 1)
    expected = enlarge(shrink(field.view(0, 0), scale), scale)[inner, inner]
    np.testing.assert_allclose(batch["inputs"][0, 0], expected, atol=1e-5)


def test_batches_follow_from_the_seed_and_continue_from_any_point(scene):
    def batches(seed, start, count):
        dataset = patch_dataset(PatternSampler(decoded(scene), VERTICAL, 32, 1), 4, seed, start)
        return [batch["new"].numpy().tobytes() for batch in dataset.take(count)]

    assert batches((0,), 0, 20)[11:] == batches((0,), 11, 9)
    assert len({*batches((0,), 0, 20), *batches((1,), 0, 20)}) == 40


def test_a_cross_of_views_gives_pairs_but_no_corners(scene):
    cross = np.zeros((5, 5), bool)
    cross[2] = cross[:, 2] = True
    scenes = decoded(replace(scene, present=cross))
    assert len(VERTICAL.placements(scenes[0])) == 3
    with pytest.raises(InputError, match="central"):
        PatternSampler(scenes, CENTRAL, 32, 1)


def test_cells_keep_their_geometry_through_flips():
    plane = render_scene(3, (5, 5), (64, 64), disparity=(1, 1), objects=0)
    batch = CellSampler(decoded(plane), 16, np.float32([-2, 2]))(np.random.default_rng(0), 60)
    errors = []
    for inputs, new, place, baseline, planes in zip(*batch.values(), strict=True):
        # The cell is 2 to 4 views across, and its planes are centred to within 1 px.
        sizes = np.sign(planes.mean()) * np.arange(2, 5)
        shifts = [np.rint(16 + size * place * baseline).astype(int) for size in sizes]
        errors.append(
            min(np.abs(inputs[0, y : y + 16, x : x + 16] - new).mean() for y, x in shifts)
        )
    assert np.percentile(errors, 75) < 2e-3  # the rest are damaged on purpose


def test_windows_keep_their_geometry_through_flips():
    plane = render_scene(3, (5, 5), (48, 48), disparity=(2, 2), objects=0)
    sampler = WindowSampler(decoded(plane, True), 12, 2, np.zeros(1))
    batch = sampler(np.random.default_rng(0), 60)
    shrunk, aligned = [], []
    for inputs, present, _, chosen, _, truth in zip(*batch.values(), strict=True):
        assert present[12] == present[chosen.astype(int)].min() == 1
        assert not inputs[present == 0].any()
        shrunk.append(np.abs(shrink(truth[0], 2) - inputs[int(chosen[0])])[2:-2, 2:-2].mean())
        if present[6]:  # one view up and left: points lie 1 px down and right, or the reverse
            moves = (np.roll(inputs[6], step, (0, 1)) - inputs[12] for step in (-1, 1))
            aligned.append(min(np.abs(move)[1:-1, 1:-1].mean() for move in moves))
    assert max(np.percentile(shrunk, 65), np.percentile(aligned, 65)) < 2e-3
