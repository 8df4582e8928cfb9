import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

PROGRAM = """
import importlib, pkgutil, sys
sys.path.insert(1, sys.argv[1])
import lfnets, models
assert lfnets.__file__.startswith(sys.argv[1]) and models.MINE
for module in pkgutil.walk_packages(lfnets.__path__, "lfnets."):
    if module.name != "lfnets.__main__":
        importlib.import_module(module.name)
exported = [getattr(lfnets, name) for name in lfnets.__all__]
print(lfnets.upscale(lfnets.render_scene(0, (2, 2), (8, 8)), 2, (3, 3), "lfcnn").shape)
"""


def test_the_wheel_has_one_name_and_works_beside_a_users_own_models(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parents[1]))
    [wheel] = builder.build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["lfnets"]

    for name in "models", "data_pipeline":
        (tmp_path / f"{name}.py").write_text("MINE = True")
    program = [sys.executable, "-c", PROGRAM, site]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == "3x3 colour views of 16x16", done.stderr
