import csv
import json

import numpy as np
import pytest
import scipy.io
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

import lfnets
from lfnets.evaluation.metrics import psnr, ssim
from lfnets.evaluation.protocols import TABLE_ONE, Trial
from lfnets.evaluation.tables import Table
from lfnets.inference.methods import BASELINES


@pytest.fixture(scope="module")
def nine():
    return lfnets.render_scene(7, (9, 9), (41, 44)).stream().collect()


@pytest.mark.parametrize("channels", [1, 3])
def test_metrics_agree_with_scikit_image(scene, channels):
    a, b = (scene.view(2, column)[..., :channels].copy() for column in (2, 3))
    settings = {"gaussian_weights": True, "use_sample_covariance": False, "channel_axis": 2}
    expected = structural_similarity(a.astype(float), b.astype(float), data_range=1, **settings)
    assert ssim(a, b) == pytest.approx(expected, abs=1e-5)
    assert psnr(a, b) == pytest.approx(peak_signal_noise_ratio(a, b, data_range=1), abs=1e-5)


def test_table_one_scores_the_new_views_within_the_border(nine):
    job = Trial(TABLE_ONE, nine)
    assert job.given.shape == (5, 5, 20, 22, 3)
    result = np.zeros(job.truth.shape, np.float32)
    result[:, :, 9:-10, 9:-10] = np.asarray(job.truth)[:, :, 9:-10, 9:-10] + 0.001  # rounds away
    result[::2, ::2] = 0
    result[0, 1, 9, 9] = result[1, 0, -11, -11] = 1
    scores = job.score((at, result[at]) for at in nine.positions()).psnr.views
    assert len(scores) == 56
    assert {name for name, value in scores.items() if value < 100} == {"00_01", "01_00"}


def test_table1_writes_every_form_and_quotes_the_paper_for_its_scenes(command, tmp_path, nine):
    for name in "Mona", "mine":
        lfnets.write(tmp_path / "data" / name, nine)
    out = tmp_path / "out"
    status, printed, _ = command("evaluate", "table1", "--data", tmp_path / "data", "--out", out)
    assert status == 0
    assert (out / "table1.md").read_text() in printed
    rows = list(csv.DictReader((out / "table1.csv").read_text().splitlines()))
    means = {(row["scene"], row["method"], row["source"]): row["PSNR mean"] for row in rows}
    assert len(means) == 8 + 8 + 7
    assert means["Mona", "lfcnn", "paper"] == "37.99"
    recorded = json.loads((out / "results.json").read_text())["scenes"]["mine"]["lfcnn"]["psnr"]
    assert means["mine", "lfcnn", "measured"] == f"{np.mean([*recorded['views'].values()]):.2f}"
    assert "37.99" in (out / "table1.tex").read_text()
    assert len(list(out.glob("*.png"))) == 10
    assert {r["parameters"] for r in rows if r["method"] == "lfcnn"} == {"101826", ""}


def test_an_interrupted_table_keeps_its_rows(command, tmp_path, nine, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    scene = lfnets.write(tmp_path / "scene", nine)
    job = "evaluate", "table1", "--data", scene, "--model=mitra", "--no-depth", "--out", tmp_path
    with monkeypatch.context() as patch:
        patch.setitem(BASELINES, "mitra", stop)
        assert command(*job)[0] == 130
    kept = json.loads((tmp_path / "results.json").read_text())["scenes"]["scene"]
    assert list(kept) == ["bilinear", "bicubic"]
    monkeypatch.setitem(BASELINES, "bicubic", stop)
    assert command(*job)[0] == 0
    lfnets.write(scene, np.asarray(nine)[::-1, ::-1], overwrite=True)
    assert command(*job)[0] == 130  # other pixels, so the rows are made again


def test_table1_without_data_says_so(command, tmp_path):
    _, printed, _ = command(
        "evaluate", "table1", "--model=bicubic", "--no-depth", "--out", tmp_path
    )
    assert "rendered scenes" in printed
    assert "HCI 2013" in printed


def test_table1_refuses_other_grids_and_other_peoples_results(refused, folder, tmp_path):
    assert "needs 9x9" in refused("evaluate", "table1", "--data", folder)
    (tmp_path / "results.json").write_text("{}")
    assert "results.json" in refused("evaluate", "table1", "--out", tmp_path)


def test_spatial_averages_views_then_scenes_then_sets(command, tmp_path):
    for seed, name in enumerate(["A/test/one", "A/test/two", "B/test/three", "A/training/no"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        views = np.asarray(lfnets.render_scene(seed, (7, 7), (18, 21)), float)
        scipy.io.savemat(tmp_path / f"{name}.mat", {"LF": views})
    (tmp_path / "B" / "training").mkdir()
    out = tmp_path / "out"
    job = "evaluate", "spatial", "--scale=4", "--model=bilinear", "--data", tmp_path, "--out", out
    assert "DistgSSR 32.12" in command(*job)[1]
    scenes = json.loads((out / "results.json").read_text())["scenes"]
    one, two, three = (scores["bicubic"]["psnr"]["mean"] for scores in scenes.values())
    assert (
        f"all sets,mean,bicubic,{(one + two) / 4 + three / 2:.2f}"
        in (out / "spatial.csv").read_text()
    )


def test_angular_scores_45_views(command, tmp_path):
    lfnets.write(tmp_path / "scene", lfnets.render_scene(0, (9, 9), (64, 64)))
    assert command("evaluate", "angular", "--data", tmp_path / "scene", "--out", tmp_path)[0] == 0
    scores = json.loads((tmp_path / "results.json").read_text())["scenes"]["scene"]
    assert len(scores["default"]["psnr"]["views"]) == 45
    assert scores["default"]["psnr"]["mean"] > scores["bilinear"]["psnr"]["mean"] + 3


def test_names_stay_text():
    table = Table(["scene", "gain"], [["=a|<b>\n_50%\\x", "-1.00"]], text_columns=1)
    assert r"=a\|\<b\> \_50%\\x" in table.markdown()
    assert table.csv().splitlines()[1] == "'=a|<b> _50%\\x,-1.00"
    assert r"\_50\%\textbackslash{}x & -1.00" in table.latex()
