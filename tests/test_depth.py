import json
from dataclasses import replace

import numpy as np
import pytest

import lfnets
from data_pipeline.maps import read_pfm, write_map
from data_pipeline.parallax import Parallax
from data_pipeline.sampling.scenes import DecodedScene
from data_pipeline.sampling.stars import StarSampler
from lfnets.evaluation.depth_metrics import BAD_PIXELS, best_constant, disparity_errors
from lfnets.inference.runtime import fastest_compute
from lfnets.inference.star import StarMethod
from models.catalogue import locate
from models.loading import load_model


def rendered(grid, reach=1.5, size=(96, 101)):
    return lfnets.render_scene(5, grid, size, (-reach, reach), objects=4)


def errors(scene, **options):
    return disparity_errors(scene.disparity, lfnets.estimate_disparity(scene, **options))


@pytest.mark.parametrize("grid", [(9, 9), (17, 17), (4, 6), (2, 2), (1, 3), (5, 1)])
def test_any_grid(grid):
    assert errors(rendered(grid))["BadPix(0.3)"] < (4 if min(grid) > 2 else 12)


def test_a_cross_and_a_camera_array():
    cross = np.zeros((9, 9), bool)
    cross[4] = cross[:, 4] = True
    assert errors(replace(rendered((9, 9)), present=cross))[BAD_PIXELS] < 10
    wide = rendered((3, 3), 30, (256, 256))
    assert np.median(np.abs(lfnets.estimate_disparity(wide) - wide.disparity)) < 0.2


def test_jeon():
    scene = rendered((5, 5))
    flat = disparity_errors(scene.disparity, best_constant(scene.disparity))
    assert errors(scene, model="jeon")[BAD_PIXELS] < flat[BAD_PIXELS] / 2


def test_tiles_leave_no_seams():
    scene, model = rendered((3, 3), size=(40, 400)), load_model(locate("star"), fastest_compute())
    search = Parallax(-2, 2, 1, (1, 1))
    whole, tiled = (StarMethod(model, "", costs)(scene, search)[0] for costs in (10**7, 1))
    assert np.percentile(np.abs(whole - tiled), 99) < 0.02


def test_what_cannot_be_matched_is_refused_or_doubted(refused, folder, tmp_path):
    out = tmp_path / "a.pfm"
    assert "--reverse-rows or --reverse-columns" in refused("depth", folder, out, "--reverse-rows")
    assert "single view" in refused("depth", folder, out, "--central=1x1")
    assert "must rise" in refused("depth", folder, out, "--range", "-1,-2")
    assert "model for upscale" in refused("depth", folder, out, "--model=lfcnn")
    with pytest.raises(lfnets.InputError, match="no texture"):
        lfnets.estimate_disparity(np.full((3, 3, 16, 16, 3), 0.5))
    noise = np.random.default_rng(0).normal(0.5, 0.01, (5, 5, 48, 48, 3))
    disparity, confidence = lfnets.estimate_disparity(noise, confidence=True)
    assert np.isfinite(disparity).all()
    assert np.median(confidence) < 0.5


def test_metres_come_only_from_given_parameters(command, refused, folder, tmp_path):
    out = tmp_path / "out" / "a.pfm"
    assert command("depth", folder, out)[0] == 0
    assert {path.name for path in out.parent.iterdir()} == {"a.pfm", "a.png"}
    disparity = np.frombuffer(out.read_bytes()[-4 * 48 * 56 :], "<f4").reshape(48, 56)[::-1]
    np.testing.assert_allclose(disparity, lfnets.estimate_disparity(lfnets.read(folder)), atol=1e-5)

    out, camera = out.with_name("b.pfm"), ["--focal-mm=50", "--sensor-mm=28", "--baseline-mm=100"]
    assert "--focus-m" in refused("depth", folder, out, *camera)
    assert command("depth", folder, out, *camera, "--focus-m=2", "--confidence")[0] == 0
    metres = read_pfm(out.with_name("b_metres.pfm"))
    np.testing.assert_allclose(metres, 1 / (disparity / 10 + 0.5), rtol=1e-4)
    header, body = out.with_suffix(".ply").read_bytes().split(b"end_header\n")
    assert b"vertex 2688" in header
    np.testing.assert_allclose(np.frombuffer(body, "<f4,<f4,<f4,3u1")["f2"], -metres.ravel(), 1e-5)
    assert 0.5 < read_pfm(out.with_name("b_confidence.pfm")).mean() <= 1


def test_a_picture_of_the_same_name_is_safe(refused, folder, tmp_path):
    (tmp_path / "a.png").write_text("mine")
    assert "a.png" in refused("depth", folder, tmp_path / "a.pfm", "--overwrite")


def test_the_table_and_the_submission(command, tmp_path):
    scene, out = rendered((5, 5)), tmp_path / "out"
    write_map(lfnets.write(tmp_path / "cotton", scene) / "disparity.pfm", scene.disparity)
    printed = command("evaluate", "depth", "--data", tmp_path / "cotton", "--out", out)[1]
    assert "--model resnet18 --neighbours 2 --shift 0.3" in printed
    scores = json.loads((out / "results.json").read_text())["scenes"]["cotton"]
    made = read_pfm(out / "hci" / "default" / "disp_maps" / "cotton.pfm")
    bad = 100 * np.mean(np.abs(made - scene.disparity)[15:-15, 15:-15] > 0.07)
    assert scores["default"][BAD_PIXELS] == pytest.approx(bad)
    assert float((out / "hci" / "default" / "runtimes" / "cotton.txt").read_text()) > 0


def test_the_best_constant():
    truth = np.tile(np.float32([0, 0.12, 0.12, 1, 1]), (40, 8))
    assert disparity_errors(truth, best_constant(truth))[BAD_PIXELS] == 40


def test_stars_keep_their_geometry_through_flips():
    plane = lfnets.render_scene(3, (9, 9), (72, 72), (1, 1), objects=0)
    batch = StarSampler([DecodedScene.of(plane, True)], 24)(np.random.default_rng(0), 30)
    cheapest = batch["costs"].mean((2, 3)).argmin(1)  # for each example and arm
    found = np.take_along_axis(batch["labels"], cheapest, 1)
    assert np.mean(found == batch["truth"][:, :1, 0]) > 0.95


def test_the_default_fine_tunes(command, tmp_path):
    job = "train", "depth", "--init=default", "--rendered=2", "--optimizer=adam", "--steps=2"
    assert command(*job, "--out", tmp_path)[0] == 0
    assert errors(rendered((5, 5)), model=tmp_path)["BadPix(0.3)"] < 5
