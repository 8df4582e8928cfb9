import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from stored import checkpoint, curves

import lfnets
from lfnets.cli import main
from lfnets.training.settings import Budget, Stage
from models.catalogue import locate
from models.loading import load_model

SMALL = "--rendered", "2"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    for task in "spatial", "angular":
        assert main(["train", task, *SMALL, "--steps", "20", "--out", str(root / task)]) == 0
    return root


def test_a_run_learns_and_records_the_papers_settings(runs):
    settings = json.loads((runs / "angular" / "settings.json").read_text())["settings"]
    assert (settings["optimizer"], settings["learning_rate"]) == ("adam", 1e-4)
    assert checkpoint(runs / "angular")["best_step"] == 20


def test_tensorboard_shows_curves_and_pictures(runs):
    model, bicubic = (curves(runs / "spatial" / "logs" / name) for name in ("model", "bicubic"))
    assert model["train/learning_rate"][20] == pytest.approx(1e-4)
    assert 0 < model["train/loss"][20] < 1
    assert model["validation/psnr"][0] < model["validation/psnr"][20]
    assert list(bicubic["validation/psnr"]) == [0, 20]
    width, height, png = model["input, result, truth/scene 0"][20]
    assert (int(width), png[1:4]) == (3 * int(height), b"PNG")


def test_a_resumed_run_equals_an_unbroken_one(command, runs, tmp_path):
    job = "train", "angular", *SMALL, "--out", tmp_path
    command(*job, "--steps", 7)
    assert "from step 7" in command(*job, "--steps", 20)[1]
    np.testing.assert_equal(checkpoint(tmp_path), checkpoint(runs / "angular"))
    assert "raise --steps" in command(*job, "--steps", 20)[1]


def test_resuming_with_other_settings_is_refused(refused, runs):
    error = refused("train", "angular", *SMALL, "--seed", 1, "--out", runs / "angular")
    assert "seed was 0, now 1" in error


def test_joint_starts_from_both_runs_and_its_result_upscales(command, runs, tmp_path, scene):
    init = "--init", runs / "spatial", runs / "angular"
    assert command("train", "joint", *SMALL, *init, "--steps", 1, "--out", tmp_path)[0] == 0
    joint = load_model(tmp_path / "best.keras")
    for part in "spatial", "angular":
        start = getattr(load_model(runs / part / "best.keras"), part)
        np.testing.assert_allclose(getattr(joint, part).conv2.kernel, start.conv2.kernel, atol=2e-5)
    assert lfnets.upscale(scene, 2, (5, 9), model=tmp_path).shape == (5, 9, 96, 112, 3)


def test_half_a_model_does_only_its_half(refused, runs, folder, tmp_path):
    out = tmp_path / "out"
    job = "upscale", folder, out, "--model"
    assert "cannot make new" in refused(*job, runs / "spatial", "--views", "9x9")
    assert "only makes new" in refused(*job, runs / "angular")
    assert "angular net" in refused("train", "joint", "--init", runs / "spatial", "--out", out)
    assert not out.exists()


def test_the_best_weights_outlast_worse_ones(command, tmp_path):
    harmful = "--init", "lfcnn", "--learning-rate", 0.1, "--minutes", 0.001
    assert command("train", "spatial", *SMALL, *harmful, "--out", tmp_path)[0] == 0
    assert checkpoint(tmp_path)["step"] > 0
    best, shipped = (load_model(locate(name)).spatial for name in (str(tmp_path), "lfcnn"))
    np.testing.assert_equal(best.get_weights(), shipped.get_weights())


def test_rendered_scenes_do_not_choose_weights_for_a_users_own(command, folder, tmp_path):
    harmful = "--init", "lfcnn", "--learning-rate", 0.1, "--steps", 2
    assert (
        "last weights"
        in command("train", "spatial", "--data", folder, *harmful, "--out", tmp_path)[1]
    )
    assert checkpoint(tmp_path)["best_step"] == 2


def test_each_stage_is_annealed():
    budget = Budget([Stage(1000), Stage(2000, 0.5)])
    rates = [budget.annealed(step, 0) for step in (0, 500, 999, 1000, 2000, 2999)]
    assert rates == pytest.approx([0.005, 0.5, 0, 0.0025, 0.25, 0], abs=1e-5)
    assert [budget.spent(step, 0) for step in (2999, 3000)] == [False, True]


def test_divergence_stops_the_run(command, tmp_path):
    job = "train", "spatial", *SMALL, "--learning-rate", 1e30, "--steps", 9, "--out", tmp_path
    status, _, error = command(*job)
    assert (status, "diverged" in error) == (2, True)
    assert checkpoint(tmp_path)["step"] == 0


def test_validating_on_a_training_scene_is_refused(refused, folder, tmp_path):
    copy = lfnets.write(tmp_path / "copy.mat", lfnets.read(folder, central=(3, 3)))
    job = "train", "spatial", "--data", folder, "--validate", copy, "--out", tmp_path / "run"
    assert "is validation scene" in refused(*job)


@pytest.mark.parametrize(
    ("task", "init", "job"),
    [
        ("spatial", "fusion-x2", {"scale": 4}),
        ("angular", "default", {"views": (9, 9)}),
    ],
)
def test_the_default_models_train_and_their_runs_upscale(command, tmp_path, scene, task, init, job):
    options = "--init", init, "--scale", 4, "--optimizer=adam", "--steps", 2
    assert command("train", task, *SMALL, *options, "--out", tmp_path)[0] == 0
    assert checkpoint(tmp_path)["step"] == 2
    made, plain = (lfnets.upscale(scene, model=name, **job) for name in (tmp_path, "bicubic"))
    assert 20 < lfnets.compare(plain, made).psnr.min < 60


def test_a_stored_run_of_format_1_resumes(command, tmp_path):
    run = shutil.copytree(Path(__file__).with_name("stored_run"), tmp_path / "run")
    before = checkpoint(run)
    assert "from step 5" in command("train", "spatial", *SMALL, "--steps", 6, "--out", run)[1]
    np.testing.assert_allclose(checkpoint(run)["arr_0"], before["arr_0"], atol=2e-4)
    assert load_model(Path(__file__).with_name("stored_run") / "best.keras").scale == 2
