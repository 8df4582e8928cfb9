"""The default models through Python, warm, in yardsticks."""

from functools import partial

import numpy as np

import lfnets
from benchmarks.timing import best_time, yardstick
from lfnets.evaluation.tables import Table
from lfnets.inference.runtime import fastest_dtype, prepare_devices

# Input grid and side, the greatest disparity between its views, scale and output grid.
JOBS = [
    (5, 256, 0.75, 2, 5),
    (5, 256, 0.4, 4, 5),
    (2, 256, 9.0, 1, 7),
    (5, 384, 1.5, 2, 9),  # the size of Buddha's job in Table I
]


def main() -> None:
    prepare_devices()
    unit, rows = yardstick(), []
    for grid, side, reach, scale, views in JOBS:
        scene = lfnets.render_scene(12, (grid, grid), (side, side), (-reach, reach))
        seconds = best_time(partial(lfnets.upscale, np.asarray(scene), scale, (views, views)))
        job = f"{grid}x{grid} of {side}x{side}", f"{views}x{views} of {scale * side}x{scale * side}"
        rows.append([*job, f"{seconds:.2f}", f"{seconds / unit:.2f}"])
    whole = np.asarray(lfnets.render_scene(12, (9, 9), (512, 512), (-2, 2)))
    seconds = best_time(partial(lfnets.estimate_disparity, whole))
    rows.append(["9x9 of 512x512", "disparity", f"{seconds:.2f}", f"{seconds / unit:.2f}"])
    print(Table(["RGB views in", "out", "seconds", "yardsticks"], rows, 2).markdown())
    print(f"In {fastest_dtype()}. One yardstick: {unit:.2f} s.")


if __name__ == "__main__":
    main()
