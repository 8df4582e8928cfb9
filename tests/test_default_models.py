import numpy as np
import pytest

import lfnets
from data_pipeline.light_field import as_light_field
from lfnets.evaluation.metrics import psnr
from lfnets.evaluation.protocols import reduce
from lfnets.inference.fusion import FusionMethod
from lfnets.inference.runtime import fastest_compute
from lfnets.inference.sweep import SweepMethod
from models.catalogue import locate, shipped
from models.loading import load_model


def gains(truth, scale, view_step, spoil=np.asarray):
    """Each new view's gain in dB over interpolation."""
    given, scored = reduce(as_light_field(truth), scale, view_step)
    given, truth = spoil(np.asarray(given)), np.asarray(truth)
    ours, plain = (
        np.asarray(lfnets.upscale(given, scale, truth.shape[:2], model))
        for model in (None, "bicubic")
    )
    return np.array([psnr(truth[at], ours[at]) - psnr(truth[at], plain[at]) for at in scored])


def rendered(grid, reach=1.5, side=96):
    return np.asarray(lfnets.render_scene(5, grid, (side, side), (-reach, reach), objects=5))


@pytest.mark.parametrize("grid", [(1, 1), (1, 4), (2, 2), (5, 5), (6, 11)])
def test_every_view_of_any_grid_gains(grid):
    assert gains(rendered(grid), 2, 1).min() > 1.5


def test_neighbours_help():
    truth = rendered((5, 5))
    assert gains(truth, 2, 1)[12] > gains(truth[2:3, 2:3], 2, 1)[0] + 1
    assert gains(truth, 4, 1).min() > 1.5


@pytest.mark.parametrize(("grid", "step"), [((7, 7), 6), ((1, 7), 3), ((5, 1), 2)])
def test_every_new_view_gains(grid, step):
    assert gains(rendered(grid), 1, step).min() > 2


def noisy(views):
    return (views + np.random.default_rng(0).normal(0, 5 / 255, views.shape)).clip(0, 1)


@pytest.mark.parametrize(("scale", "step"), [(2, 1), (1, 2), (2, 2)])
@pytest.mark.parametrize("case", ["dark", "grey", "reversed", "wide", "noisy", "black corner"])
def test_hard_captures_gain_too(case, scale, step):
    truth = rendered((5, 5), 8 if case == "wide" else 1.5)
    changed = {"dark": truth / 10, "grey": truth[..., :1], "reversed": truth[::-1]}
    truth = changed.get(case, truth).copy()
    if case == "black corner":
        truth[0, 0] = 0
    made = gains(truth, scale, step, noisy if case == "noisy" else np.asarray)
    assert np.median(made) > 1


@pytest.mark.parametrize("level", [0, 13, 128, 255])
def test_a_blank_field_stays_blank(level):
    result = lfnets.upscale(np.full((3, 3, 16, 16, 3), level, np.uint8), 2, (5, 5))
    assert np.abs(255 * np.asarray(result) - level).max() < 1.5


@pytest.mark.parametrize(
    ("name", "method", "scale", "grid"),
    [("fusion-x2", FusionMethod, 2, (2, 2)), ("sweep", SweepMethod, 1, (2, 3))],
)
def test_tiles_leave_no_seams(name, method, scale, grid):
    field, model = (
        lfnets.render_scene(1, (2, 2), (33, 301)),
        load_model(locate(name), fastest_compute()),
    )
    whole, tiled = (lfnets.upscale(field, scale, grid, method(model, name, t)) for t in (800, 200))
    assert lfnets.compare(whole, tiled).psnr.min > 60


def test_each_shipped_model_is_small_and_has_a_card():
    assert shipped() == [
        "fusion-x2",
        "fusion-x4",
        "lfcnn",
        "star",
        "sweep",
        "yoon2015-as",
        "yoon2015-sa",
    ]
    for path in map(locate, shipped()):
        assert path.stat().st_size <= 8e6
        assert path.name in path.with_name(f"{path.stem.split('-')[0]}.md").read_text("utf-8")
