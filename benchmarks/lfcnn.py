"""The tuned LFCNN against float32 `model.predict` on the same views, in speed and in PSNR."""

from functools import partial

import numpy as np

import lfnets
from benchmarks.timing import best_time, yardstick
from data_pipeline.colour import from_ycbcr, to_ycbcr
from data_pipeline.light_field import LightField
from data_pipeline.pixels import Image
from data_pipeline.resize import enlarge
from lfnets.evaluation.protocols import reduce
from lfnets.evaluation.tables import Table
from lfnets.inference.runtime import fastest_dtype, prepare_devices
from models.catalogue import locate
from models.lfcnn import INPUT_TYPES, LFCNN
from models.loading import load_model

JOBS = {"spatial": (2, 1), "angular": (1, 2), "both": (2, 2)}  # (scale, step between given views)
SIZES = (128, 128), (384, 552)  # of the output; the second is the paper's


def with_predict(model: LFCNN, given: LightField, scale: int, step: int) -> Image:
    """The same 3x3 views, as plain Keras makes them: one `predict` for each colour view."""
    assert model.spatial is not None
    assert model.angular is not None
    planes = {}  # (3 channels, height, width, 1)
    for (row, column), view in given.views():
        plane = enlarge(to_ycbcr(view), scale).transpose(2, 0, 1)[..., None]
        sharp = model.spatial.predict(plane, verbose=0) if scale > 1 else plane
        planes[step * row, step * column] = sharp
    for kind in INPUT_TYPES if step > 1 else ():
        for top, left in (0, 0), (0, 2), (2, 0):
            sources = [(top + row, left + column) for row, column in kind.inputs]
            if all(source in planes for source in sources):
                stacked = np.concatenate([planes[source] for source in sources], -1)
                made = model.angular.predict({kind.name: stacked}, verbose=0)
                planes[top + kind.new[0][0], left + kind.new[0][1]] = made[kind.name]
    views = [from_ycbcr(np.dstack(list(planes[row, column]))) for row, column in np.ndindex(3, 3)]
    return np.reshape(views, (3, 3, *views[0].shape)).clip(0, 1)


def main() -> None:
    prepare_devices()
    model, unit, rows = load_model(locate("lfcnn")), yardstick(), []
    for size in SIZES:
        truth = lfnets.render_scene(11, (3, 3), size).stream().collect()
        for job, (scale, step) in JOBS.items():
            given, _ = reduce(truth, scale, step)
            plain = partial(with_predict, model, given, scale, step)
            tuned = partial(lfnets.upscale, given, scale, (3, 3), "lfcnn")
            slow, fast = best_time(plain), best_time(tuned)
            made = [lfnets.compare(truth, result).psnr.views for result in (plain(), tuned())]
            change = np.mean([made[1][v] - made[0][v] for v in made[0] if made[1][v] < 100])
            figures = f"{slow:.2f}", f"{fast:.2f}", f"{slow / fast:.1f}", f"{change:+.3f}"
            rows.append([job, f"{size[1]}x{size[0]}", *figures])
    header = ["job", "3x3 views of", "predict, s", "tuned, s", "times as fast", "change, dB"]
    print(Table(header, rows, text_columns=2).markdown())
    print(f"Tuned in {fastest_dtype()}. One yardstick: {unit:.2f} s.")


if __name__ == "__main__":
    main()
