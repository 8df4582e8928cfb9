import json
import socket
import time

import numpy as np
import pytest
from stored import checkpoint, curves

import lfnets
from data_pipeline.sampling import cache
from lfnets.training.run_folder import RunFolder

JOB = "train", "spatial", "--rendered", 2

# Trains, and prints a digest of each replica's weights and of the first batch that it drew.
PROGRAM = """
import sys, zlib
import tensorflow as tf
if sys.argv[1] == "two devices":
    halves = [tf.config.LogicalDeviceConfiguration()] * 2
    tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], halves)
from lfnets.cli import main
from lfnets.training.loop import Trainer

def run(trainer, budget, run=Trainer.run):
    run(trainer, budget)
    local = trainer._cluster.strategy.experimental_local_results
    batch = next(trainer._batches(0))["inputs"]
    for weights, patches in zip(local(trainer._model.weights[0].value), local(batch)):
        print("replica", *(zlib.crc32(part.numpy().tobytes()) for part in (weights, patches)))

Trainer.run = run
sys.exit(main(sys.argv[2:]))
"""


def check_replicas(*processes):
    printed = "".join(each.communicate(timeout=300)[0] for each in processes)
    assert [each.returncode for each in processes] == [0] * len(processes), printed
    lines = [line.split() for line in printed.splitlines() if line.startswith("replica")]
    _, weights, patches = zip(*lines, strict=True)
    assert (len(set(weights)), len(set(patches))) == (1, 2)


def wait_for(path, running):
    while not path.exists():
        assert running.poll() is None, running.stdout.read()
        time.sleep(0.02)


def test_two_devices_share_weights_but_not_patches(process, tmp_path):
    options = "--optimizer=soap", "--steps", 12, "--out", tmp_path
    check_replicas(process("-c", PROGRAM, "two devices", *JOB, *options))
    assert checkpoint(tmp_path)["best_step"] == 12


def test_two_workers_resume_after_one_is_killed(process, command, tmp_path):
    def workers(steps):
        with socket.socket() as first, socket.socket() as second:
            for listener in first, second:
                listener.bind(("127.0.0.1", 0))
            addresses = [f"127.0.0.1:{each.getsockname()[1]}" for each in (first, second)]
        for index, name in enumerate(["chief", "other"]):
            config = {"cluster": {"worker": addresses}, "task": {"type": "worker", "index": index}}
            job = *JOB, "--steps", steps, "--out", tmp_path / name
            yield process("-c", PROGRAM, "", *job, TF_CONFIG=json.dumps(config))

    chief, other = workers(10**6)
    wait_for(tmp_path / "chief" / "checkpoint.npz", chief)
    while not (reached := checkpoint(tmp_path / "chief")["step"]):
        assert chief.poll() is None
        time.sleep(0.2)
    assert "in use" in command(*JOB, "--out", tmp_path / "chief")[2]
    for each in other, chief:
        each.kill()
        each.wait()
    steps = 60 * (reached // 60 + 2)
    check_replicas(*workers(steps))
    assert not (tmp_path / "other").exists()

    command(*JOB, "--steps", steps, "--out", tmp_path / "alone")
    shared, alone = (curves(tmp_path / run / "logs" / "model") for run in ("chief", "alone"))
    assert list(shared["train/loss"]) == list(alone["train/loss"])
    assert shared["train/loss"][steps] == pytest.approx(alone["train/loss"][steps], rel=0.4)


def test_a_stop_between_the_curve_and_the_checkpoint_leaves_no_fork(command, tmp_path, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    command(*JOB, "--steps", 3, "--out", tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(RunFolder, "save_checkpoint", stop)
        assert command(*JOB, "--steps", 9, "--out", tmp_path)[0] == 130
    assert "from step 3" in command(*JOB, "--steps", 6, "--out", tmp_path)[1]
    assert list(curves(tmp_path / "logs" / "model")["validation/psnr"]) == [0, 3, 6]


def test_a_scene_is_decoded_again_only_when_it_changes(folder, scene, monkeypatch):
    def first_view():
        return cache.cached_scene(folder, {}, colour=True).crop([(0, 0)], 48, [0, 0])[0]

    expected = np.moveaxis(scene.view(0, 0)[:, :48], -1, 0)
    np.testing.assert_allclose(first_view(), expected, atol=1e-6)
    with monkeypatch.context() as patch:
        patch.delattr(cache, "read")
        np.testing.assert_allclose(first_view(), expected, atol=1e-6)
    lfnets.write(folder, 1 - np.asarray(scene), overwrite=True)
    np.testing.assert_allclose(first_view(), 1 - expected, atol=1e-6)
