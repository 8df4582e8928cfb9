"""The manual's `sh` and `python` blocks are run. `console` blocks need data, or hours."""

import json
import re
import shlex
import shutil
from pathlib import Path

import lfnets
from lfnets.evaluation.protocols import reduce

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def lines(page):
    return [shlex.split(line) for block in blocks(page, "sh") for line in block.splitlines()]


def test_the_readmes_examples(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    truth = lfnets.render_scene(4, (9, 9), (80, 80)).stream().collect()  # a small demo
    lfnets.write("demo/truth", truth)
    lfnets.write("demo/input", reduce(truth, 2, 2)[0])
    for program, *arguments in lines("README.md"):
        assert (program, command(*arguments)[0]) == ("lfnets", 0)
    for block in blocks("README.md", "python") + blocks("docs/usage.md", "python"):
        exec(block, {})
    assert lfnets.read("tuned").shape == (5, 5, 80, 80, 3)
    assert lfnets.compare(lfnets.read("large"), lfnets.read("large.mat")).psnr.min > 50


def test_a_model_of_ones_own(process, tmp_path):
    for name in "lfnets", "models", "data_pipeline":
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "models" / "tiny.py").write_text(*blocks("docs/training.md", "python"))
    table = tmp_path / "models" / "catalogue.py"
    table.write_text(table.read_text().replace("CLASSES = {", 'CLASSES = {"tiny": "tiny.Tiny",'))
    for _, script, *arguments in lines("docs/training.md"):
        running = process(shutil.copy(ROOT / script, tmp_path), *arguments, cwd=tmp_path)
        printed, _ = running.communicate()
        assert running.returncode == 0, printed
    results = json.loads((tmp_path / "results" / "spatial-x2" / "results.json").read_text())
    for scores in results["scenes"].values():
        assert scores["runs/tiny"]["psnr"]["mean"] > scores["bicubic"]["psnr"]["mean"]


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("models/weights/*.md")]
    for page in pages:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
