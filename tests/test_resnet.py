import json

import cv2
import h5py
import numpy as np
import pytest

import lfnets
from data_pipeline.nyu import read_rooms
from data_pipeline.sampling.neighbours import NeighbourSampler
from data_pipeline.sampling.scenes import DecodedScene
from lfnets.evaluation.depth_metrics import depth_errors
from models.resnet import DepthResNet, phase_shift

TINY = "--model=resnet18", "--patch=16", "--batch=2", "--steps=2"


@pytest.fixture(scope="module")
def proposed():
    return DepthResNet("resnet34", 3, 0.5)


def test_the_papers_encoder(proposed):
    kernels = [tuple(w.shape) for w in proposed.body.weights if len(w.shape) == 4]
    assert sum(kernel[0] == 3 for kernel in kernels) == 32 + 4  # and the decoder's
    assert {(1, 1, width, 2 * width) for width in (64, 128, 256, 512)} <= set(kernels)


def test_augmentation_keeps_the_views_consistent_with_the_truth(proposed):
    plane = lfnets.render_scene(3, (1, 5), (64, 64), (2, 2), objects=0)
    sampler = NeighbourSampler([DecodedScene.of(plane, True)], 32, 3)
    for seed in range(8):
        batch = sampler(np.random.default_rng(seed), 1)
        right, wrong = (float(proposed.photometric(s * batch["truth"], batch)) for s in (1, -1))
        assert right < wrong / 10


def test_the_phase_shift_moves_by_a_fraction_of_a_pixel():
    places = np.arange(32) + 0.5
    moved = phase_shift(32, 0.3) @ np.cos(np.pi * places / 8)
    np.testing.assert_allclose(moved, np.cos(np.pi * (places + 0.3) / 8), atol=1e-5)


def test_a_resnet_says_how_it_is_made_and_is_then_found(command, refused, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert "train depth --model resnet34" in refused("depth", folder, "a.npy", "--model=resnet34")
    assert command("train", "depth", *TINY, "--rendered=2")[0] == 0
    assert command("depth", folder, "a.npy", "--model=resnet18")[0] == 0
    assert np.load("a.npy").shape == (48, 56)


def test_nyu_trains_and_is_scored(command, tmp_path):
    rng = np.random.default_rng(0)
    for number, split in enumerate(["train"] * 3 + ["test"]):
        (tmp_path / split).mkdir(exist_ok=True)
        cv2.imwrite(
            tmp_path / split / f"000{number}.jpg", rng.integers(256, size=(48, 64, 3), dtype="u1")
        )
        millimetres = 2000 if split == "train" else 2400
        cv2.imwrite(tmp_path / split / f"000{number}.png", np.full((24, 32), millimetres, "u2"))
    run, out = tmp_path / "run", tmp_path / "out"
    assert command("train", "depth", *TINY, "--nyu", tmp_path, "--out", run)[0] == 0
    assert (
        "Eigen" in command("evaluate", "nyu", "--data", tmp_path, "--model", run, "--out", out)[1]
    )
    scores = json.loads((out / "results.json").read_text())["methods"]
    assert scores["mean of the training set"]["rms"] == pytest.approx(0.4)
    assert np.isfinite(scores["resnet18"]["rel"])


def test_the_official_file_is_split_and_turned(tmp_path):
    with h5py.File(tmp_path / "nyu_depth_v2_labeled.mat", "w", userblock_size=512) as file:
        file["images"] = np.zeros((4, 3, 640, 480), np.uint8)
        file["depths"] = np.full((4, 640, 480), 2.5, np.float32)
    test, train = (read_rooms(tmp_path, split) for split in ("test", "train"))
    assert [room.number for room in test + train] == [1, 2, 3, 4]
    assert (len(test), test[0].pixels.shape, test[0].depth[479, 639]) == (2, (480, 640, 3), 2.5)


def test_depth_metrics():
    truth = np.full((96, 128), 2, np.float32)
    scores = depth_errors([(truth, 1.5 * truth)])
    expected = [0.5, 1, np.log(1.5), np.log10(1.5), 0, 1, 1]
    assert list(scores.values()) == pytest.approx(expected)
