from itertools import product

import numpy as np
import pytest

import lfnets
from lfnets.baselines.graph_cut import expand
from lfnets.evaluation.metrics import psnr
from lfnets.evaluation.protocols import reduce
from models.yoon2015 import Yoon2015


@pytest.mark.parametrize(
    ("model", "scale"),
    # The 2015 nets are trained end to end, and their angular half alone is no better than bicubic.
    [*product(["wanner", "mitra"], [1, 2]), ("yoon2015-sa", 2), ("yoon2015-as", 2)],
)
def test_a_plane_that_moves_a_pixel_beats_bicubic(model, scale):
    truth = lfnets.render_scene(3, (5, 5), (64, 64), (scale / 2, scale / 2), objects=0)
    given, scored = reduce(truth, scale, 2)
    ours, plain = (lfnets.upscale(given, scale, (5, 5), name) for name in (model, "bicubic"))
    for at in scored:
        wanted, *made = (field.load(at)[8:-8, 8:-8] for field in (truth, ours, plain))
        assert psnr(wanted, made[0]) > psnr(wanted, made[1])


@pytest.mark.parametrize("model", ["wanner", "mitra", "yoon2015-sa", "yoon2015-as"])
@pytest.mark.parametrize(
    ("grid", "scale", "views"), [((1, 1), 2, (1, 1)), ((1, 2), 4, (1, 5)), ((3, 2), 1, (5, 2))]
)
def test_any_grid_and_size(model, grid, scale, views):
    given = np.full((*grid, 9, 11, 1), 0.4)
    made = lfnets.upscale(given, scale, views, model)
    np.testing.assert_allclose(made, np.full((*views, 9 * scale, 11 * scale, 1), 0.4), atol=0.06)


def test_the_2015_angular_nets_have_twice_lfcnns_parameters():
    assert Yoon2015("sa", scale=1).count_params() == 197_763


@pytest.mark.parametrize("task", ["spatial", "joint"])
def test_the_2015_nets_train(command, tmp_path, task):
    job = "train", task, "--init=yoon2015-as", "--rendered=2", "--steps=3", "--out", tmp_path
    assert "Kept step" in command(*job)[1]


@pytest.mark.parametrize("seed", range(5))
def test_the_graph_cut_is_exact_for_two_labels(seed):
    rng = np.random.default_rng(seed)
    data, weights = (
        rng.integers(9, size=(2, 3, 3)),
        [rng.integers(4, size=s) for s in [(2, 3), (3, 2)]],
    )

    def energy(labels):
        pairs = sum((weights[axis] * np.abs(np.diff(labels, axis=axis))).sum() for axis in (0, 1))
        return np.take_along_axis(data, labels[None], 0).sum() + pairs

    least = min(energy(np.reshape(labels, (3, 3))) for labels in product((0, 1), repeat=9))
    assert energy(expand(data, weights, cap=1)) == least
