"""Every feature through the command and through Python, small and at ten times the size.

python -m benchmarks [WORD ...]    # only the features whose names hold one of these words
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

import lfnets
from benchmarks.features import FEATURES, FILES
from benchmarks.processes import measure
from benchmarks.timing import yardstick
from data_pipeline.maps import write_map
from lfnets.evaluation.protocols import reduce
from lfnets.evaluation.tables import Table

SIZES = {"small": (80, 5), "x10": (254, 50)}  # the side of 9x9 views, and training steps
_TWICE = """
import sys, timeit, benchmarks.features as f
print(*timeit.repeat(f.FEATURES[sys.argv[1]].call, number=1, repeat=2))
"""


def prepare(folder: Path, side: int) -> None:
    scene = lfnets.render_scene(side, (9, 9), (side, side))
    views = scene.stream().collect()
    assert scene.disparity is not None
    write_map(lfnets.write(folder / "9x9", views) / "disparity.pfm", scene.disparity)
    lfnets.write(folder / "5x5", reduce(views, 2, 2)[0])
    for name in FILES.values():
        lfnets.write(folder / f"in{name}", views)


def time_feature(name: str, folder: Path, steps: int, unit: float) -> list[str]:
    """In yardsticks: the command, Python's first call and its second; then the command's MB."""
    for earlier in folder.glob("out*"):
        shutil.rmtree(earlier) if earlier.is_dir() else earlier.unlink()
    feature = FEATURES[name]
    command = measure(["-m", "lfnets", *feature.command.format(steps=steps).split()], folder)
    calls = measure(["-c", _TWICE, name], folder).printed.split() if feature.call else []
    times = [f"{seconds / unit:.3f}" for seconds in (command.seconds, *map(float, calls))]
    return [*[*times, "", ""][:3], f"{command.megabytes:.0f}"]


def main() -> None:
    names = [name for name in FEATURES if any(word in name for word in sys.argv[1:] or [""])]
    unit, rows = yardstick(), [[name] for name in names]
    for size, (side, steps) in SIZES.items():
        with TemporaryDirectory() as scratch:
            prepare(Path(scratch), side)
            for row in tqdm(rows, size, leave=False):
                row += time_feature(row[0], Path(scratch), steps, unit)
    columns = [f"{part}, {size}" for size in SIZES for part in ("command", "cold", "warm", "MB")]
    print(Table(["feature", *columns], rows, 1).markdown())
    print(f"In yardsticks, of {unit:.2f} s. Cold and warm are Python's first call and its second.")


if __name__ == "__main__":
    main()
