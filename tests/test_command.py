import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import lfnets


def python(*arguments):
    root = Path(__file__).parents[1]
    return subprocess.run([sys.executable, *arguments], cwd=root, capture_output=True, text=True)


def test_info(command, folder):
    (folder / "00_01.png").unlink()
    cv2.imwrite(folder / "04_04.png", np.zeros((48, 56, 3), np.uint8))
    facts = json.loads(command("info", folder, "--json")[1])
    low, high = facts.pop("disparity")
    assert -1.8 < low < high < 1.8
    assert facts == {
        **{"rows": 5, "columns": 5, "height": 48, "width": 56, "channels": 3, "bit_depth": 8},
        **{"format": "view folder", "missing": ["00_01"], "dark": ["04_04"], "axes_agree": True},
        **{"true_disparity": False, "camera": False},
    }
    assert "disagree" in command("info", folder, "--reverse-rows")[1]


def test_many_inputs_skip_what_is_done_and_outlast_a_bad_one(command, folder, tmp_path, scene):
    inputs = [folder, tmp_path / "bad.npy", lfnets.write(tmp_path / "good.npy", scene)]
    inputs[1].write_text("damaged")
    out = tmp_path / "out"
    lfnets.write(out / "in", scene)
    status, printed, error = command("upscale", *inputs, "--out-dir", out, "--model=bilinear")
    assert (status, "Skipping" in printed) == (2, True)
    assert "bad.npy" in error.splitlines()[-1]
    assert {p.name: lfnets.read(p).shape.height for p in out.iterdir()} == {"in": 48, "good": 96}


def test_one_input_is_never_the_output_of_another(command, refused, folder, tmp_path):
    assert "2 inputs" in refused("convert", folder, tmp_path / "in.npy", "--out-dir", tmp_path)
    assert "is an input" in command("convert", folder, "--out-dir", tmp_path, "--overwrite")[2]


def test_upscale_keeps_16_bits(command, tmp_path):
    lfnets.write(tmp_path / "in", np.full((2, 2, 8, 8, 3), 1234, np.uint16))
    assert command("upscale", tmp_path / "in", "--model=bicubic", tmp_path / "out")[0] == 0
    assert (cv2.imread(tmp_path / "out" / "01_01.png", cv2.IMREAD_UNCHANGED) == 1234).all()


def test_upscale_writes_what_python_returns(command, folder, tmp_path, scene):
    status, _, progress = command("upscale", folder, tmp_path / "o", "--scale=2", "--views=5x9")
    assert status == 0
    assert "45/45" in progress
    expected = lfnets.upscale(scene, scale=2, views=(5, 9))
    np.testing.assert_allclose(lfnets.read(tmp_path / "o"), expected, atol=0.501 / 255)


def test_compare(command, refused, folder, tmp_path):
    lfnets.write(tmp_path / "a", np.full((1, 2, 8, 8, 1), 0, np.uint8))
    lfnets.write(tmp_path / "b", np.full((1, 2, 8, 8, 1), 51, np.uint8))
    scores = json.loads(command("compare", tmp_path / "a", tmp_path / "b", "--json")[1])
    assert scores["psnr"]["mean"] == pytest.approx(20 * np.log10(5))
    assert "25 views equal the truth" in command("compare", folder, folder)[1]
    assert "1x2 grey views of 8x8" in refused("compare", folder, tmp_path / "a")


def test_the_demo_beats_bicubic_and_may_run_again(command, tmp_path):
    for _ in range(2):
        assert command("demo", "--out", tmp_path)[0] == 0
    bicubic, ours = json.loads((tmp_path / "demo.json").read_text())["psnr"].values()
    assert ours > bicubic + 1
    assert cv2.imread(tmp_path / "comparison.png").std() > 10
    assert "bicubic" in (tmp_path / "view.html").read_text("utf-8")


def test_the_demo_keeps_off_a_users_views(refused, folder):
    folder.rename(folder.with_name("input"))
    assert "input" in refused("demo", "--out", folder.parent)


@pytest.mark.parametrize("name", ["00_00", "03_02"])
@pytest.mark.parametrize(
    "spoil",
    [
        Path.unlink,
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-200]),
        lambda path: cv2.imwrite(path, cv2.imread(path)[1:]),
    ],
    ids=["missing", "empty", "truncated", "smaller"],
)
def test_a_bad_view_is_named_and_nothing_is_written(refused, folder, name, spoil):
    spoil(folder / f"{name}.png")
    assert name in refused("upscale", folder, folder.parent / "out", "--views", "9x9")
    assert list(folder.parent.iterdir()) == [folder]


def test_bad_paths_are_named(refused, folder, tmp_path):
    assert "absent does not exist" in refused("upscale", tmp_path / "absent", tmp_path / "out")
    assert f"such as {folder}" in refused("info", tmp_path)
    assert "out.gif" in refused("upscale", folder, tmp_path / "out.gif")
    assert list(tmp_path.iterdir()) == [folder]


def test_existing_output_is_safe(command, refused, folder, tmp_path, scene):
    out = tmp_path / "out"
    job = "upscale", folder, out, "--model", "bilinear"
    lfnets.write(out, scene)
    assert "--overwrite" in refused(*job)
    assert "is the input" in refused("upscale", folder, out / ".." / "in", "--overwrite")
    (out / "notes.txt").write_text("mine")
    assert "notes.txt" in refused(*job, "--overwrite")
    np.testing.assert_array_equal(lfnets.read(out), scene)
    (out / "notes.txt").unlink()
    assert command(*job, "--overwrite")[0] == 0
    assert lfnets.read(out).shape.height == 96


def test_tensorflow_is_quiet(folder, tmp_path, monkeypatch):
    monkeypatch.delenv("TF_CPP_MIN_LOG_LEVEL", raising=False)
    job = folder, tmp_path / "out", "--views=7x7", "--model=lfcnn"
    done = python("-m", "lfnets", "upscale", *job)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_jobs_without_a_network_do_not_import_tensorflow(folder, tmp_path):
    jobs = [["info", folder], ["upscale", folder, tmp_path / "out", "--model=bicubic"]]
    jobs += [["convert", folder, tmp_path / "a.mat"], ["render", folder, tmp_path / "a.gif"]]
    jobs += [["view", folder, "--out", tmp_path / "a.html"]]
    calls = "; ".join(f"assert main({list(map(str, job))}) == 0" for job in jobs)
    check = "import sys; assert not {'tensorflow', 'keras'} & set(sys.modules)"
    assert python("-c", f"from lfnets.cli import main; {calls}; {check}").returncode == 0


@pytest.mark.parametrize(
    "script", ["train_spatial", "train_angular", "train_joint", "train_depth", "evaluate"]
)
def test_each_script_is_its_command(script):
    assert f"lfnets {script.replace('_', ' ')}" in python(f"{script}.py", "--help").stdout
