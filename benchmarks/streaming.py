"""What the `upscale` command adds to its parts, and how commands grow on a large field.

python -m benchmarks.streaming [LARGE_SCENE]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import lfnets
from benchmarks.processes import measure
from benchmarks.timing import best_time
from lfnets.cli.native import keep_freed_memory
from lfnets.evaluation.tables import Table


def overhead(folder: Path) -> None:
    lfnets.write(folder / "in", lfnets.render_scene(13, (9, 9), (512, 512), (-0.8, 0.8)))
    command = ["-m", "lfnets", "upscale", "in"]
    parts = {"start-up": measure([*command, "tiny", "--crop=0,0,8,8"], folder).seconds}
    whole = measure([*command, "out"], folder).seconds
    parts["decoding"] = best_time(lfnets.read(folder / "in").verify, 1)
    given = lfnets.read(folder / "in").stream().collect()
    lfnets.upscale(given.middle(8))
    started = time.perf_counter()
    large = lfnets.upscale(given)
    parts["network"] = time.perf_counter() - started
    parts["encoding"] = best_time(lambda: lfnets.write(folder / "out", large, overwrite=True), 1)
    print("9x9 views of 512x512:", ", ".join(f"{n} {s:.1f} s" for n, s in parts.items()))
    print(f"The command takes {whole:.1f} s, {whole / sum(parts.values()):.2f} times their sum.\n")


def growth(folder: Path, scene: Path) -> None:
    height, width = lfnets.read(scene).shape[2:4]
    tenth = f"--crop=0,0,{round(width / 10**0.5)},{round(height / 10**0.5)}"
    rows = []
    for name, out in ("upscale", "large"), ("depth", "large.pfm"), ("render", "still.png"):
        command = ["-m", "lfnets", name, str(scene.absolute()), out, "--overwrite"]
        small, large = (measure(command + more, folder) for more in ([tenth], []))
        figures = small.seconds, large.seconds, large.seconds / small.seconds, large.megabytes / 1e3
        rows.append([name, *(f"{figure:.1f}" for figure in figures)])
    print(Table(["command", "a tenth, s", "whole, s", "ratio", "peak GB"], rows, 1).markdown())


def main() -> None:
    keep_freed_memory()
    with TemporaryDirectory() as scratch:
        overhead(Path(scratch))
        for scene in sys.argv[1:]:
            growth(Path(scratch), Path(scene))


if __name__ == "__main__":
    main()
