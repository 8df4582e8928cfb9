"""The default models' gain over interpolation on other grids and on imperfect captures.

python -m benchmarks.robustness SCENE [SCENE ...]
"""

import sys
from collections.abc import Callable
from statistics import fmean

import cv2
import numpy as np
from tqdm import tqdm

import lfnets
from data_pipeline.colour import luma
from data_pipeline.pixels import Image, to_integers
from data_pipeline.resize import shrink, trim
from lfnets.evaluation.metrics import psnr
from lfnets.evaluation.tables import Table

Change = Callable[[Image], Image]
SIDE = 256  # of the middle of each view, which is what is used


def each(change: Change, views: Image) -> Image:
    return np.array([[np.atleast_3d(change(view)) for view in row] for row in views], np.float32)


def halved(view: Image) -> Image:
    return shrink(view, 2).clip(0, 1)


def by_area(view: Image) -> Image:
    return view.reshape(len(view) // 2, 2, -1, 2, view.shape[2]).mean(axis=(1, 3))


def by_gaussian(view: Image) -> Image:
    taps = cv2.getGaussianKernel(6, 0.8)
    return np.asarray(cv2.sepFilter2D(view, -1, taps, taps), np.float32)[1::2, 1::2]


def noisy(view: Image) -> Image:
    rng = np.random.default_rng(int(1e7 * view.mean()))  # other noise for each view
    return (view + 5 / 255 * rng.standard_normal(view.shape, np.float32)).clip(0, 1)


def as_jpeg(view: Image) -> Image:
    _, data = cv2.imencode(".jpg", to_integers(view[..., ::-1], 8), [cv2.IMWRITE_JPEG_QUALITY, 85])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB), np.float32) / np.float32(255)


def spread(views: Image, pixels: int) -> Image:
    """Add this much disparity. Views wrap round."""
    shifted = np.empty_like(views)
    for at in np.ndindex(views.shape[:2]):
        shifted[at] = np.roll(views[at], -pixels * np.array(at), (0, 1))
    return shifted


def gain(truth: Image, given: Image, measured: Change = luma) -> float:
    """Over bicubic for more pixels, or over bilinear on the new views."""
    scale, step = truth.shape[2] // given.shape[2], 1 + (len(truth) > len(given))
    grid = truth.shape[0], truth.shape[1]
    scored = [at for at in np.ndindex(grid) if step == 1 or at[0] % 2 or at[1] % 2]

    def score(model: str) -> float:
        result = np.asarray(lfnets.upscale(given, scale, grid, model))
        return fmean(psnr(measured(truth[at]), measured(result[at])) for at in scored)

    return score("default") - score("bicubic" if step == 1 else "bilinear")


def gains(path: str) -> dict[str, list[float]]:
    """For each case: the gain at x2 and, for some, that of new views."""

    def both(truth: Image, harm: Change = np.asarray, to_fill: Image | None = None) -> list[float]:
        dense = (truth if to_fill is None else to_fill)[1:4, 1:4]
        small = each(lambda view: harm(halved(view)), truth)
        return [gain(truth, small), gain(dense, each(harm, dense[::2, ::2]))]

    scene = lfnets.read(path).middle(SIDE).map(lambda view: trim(view, 2))
    clean = np.asarray(scene.central(5, 5))
    grids = {"1x1": clean[2:3, 2:3], "1x5": clean[2:3], "2x2": clean[2:4, 2:4]}
    grids |= {"3x3": clean[1:4, 1:4]}
    if min(scene.grid) >= 9:
        grids["9x9"] = np.asarray(scene.central(9, 9))
    return {
        "clean": both(clean),
        "scored in RGB": [gain(clean, each(halved, clean), np.asarray)],
        **{f"{name} views": [gain(views, each(halved, views))] for name, views in grids.items()},
        "reduced by area": [gain(clean, each(by_area, clean))],
        "reduced by a Gaussian, 0.8 px": [gain(clean, each(by_gaussian, clean))],
        "noise, 5/255": both(clean, noisy),
        "JPEG at 85": both(clean, as_jpeg),
        "a tenth of the brightness": both(clean / np.float32(10)),
        "grey": both(each(luma, clean)),
        "rows reversed": both(clean[::-1]),
        "10 px between input views": both(spread(clean, 20), to_fill=spread(clean, 5)),
        "30 px between input views": both(spread(clean, 60), to_fill=spread(clean, 15)),
    }


def main() -> None:
    scenes, rows = [gains(path) for path in tqdm(sys.argv[1:], leave=False)], []
    for case in max(scenes, key=len):
        means = np.mean([scene[case] for scene in scenes if case in scene], axis=0)
        rows.append([case, *(f"{mean:+.2f}" for mean in means), ""][:3])
    print(Table(["case", "x2, over bicubic", "new views, over bilinear"], rows, 1).markdown())


if __name__ == "__main__":
    main()
