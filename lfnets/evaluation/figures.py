"""Pictures of results."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from data_pipeline.output import staged
from data_pipeline.pixels import Image


def side_by_side(path: Path, panels: dict[str, Image]) -> None:
    """Titled views of one size in a row, each above an enlargement of its middle."""
    height, width = next(iter(panels.values())).shape[:2]
    detail = slice(5 * height // 12, 7 * height // 12), slice(width // 3, 2 * width // 3)
    size = 4 * len(panels), 6 * height / width + 0.5
    figure = Figure(figsize=size, layout="constrained")
    columns = figure.subplots(2, len(panels), squeeze=False, height_ratios=(2, 1)).T
    for (above, below), (title, view) in zip(columns, panels.items(), strict=True):
        _show(above, view, title)
        _show(below, view[detail])
    _save(figure, path)


def crops(path: Path, views: dict[str, Image], truth: Image) -> None:
    """The paper's figures 2 and 3: where the first method errs most, enlarged, with error maps."""
    side = min(72, *truth.shape[:2])
    errors: dict[str, Image] = {
        label: np.abs(255 * (view - truth)).mean(2, np.float32) for label, view in views.items()
    }
    blurred = cv2.blur(next(iter(errors.values())), (side, side), anchor=(0, 0))
    worst = blurred[: len(truth) - side + 1, : truth.shape[1] - side + 1]
    top, left = np.unravel_index(worst.argmax(), worst.shape)
    part = np.s_[top : top + side, left : left + side]
    figure = Figure(figsize=(2.2 * len(views) + 3.2, 4.7), layout="constrained")
    above, below = figure.subplots(2, len(views) + 1, squeeze=False)
    highest = max(float(np.percentile(error[part], 99)) for error in errors.values())
    _show(above[0], truth[part], "truth")
    _show(below[0], truth)
    below[0].plot(
        left + side * np.array([0, 1, 1, 0, 0]), top + side * np.array([0, 0, 1, 1, 0]), "r"
    )
    for index, label in enumerate(views, 1):
        _show(above[index], views[label][part], label)
        shown = _show(below[index], errors[label][part], "", "magma", (0, highest))
    figure.colorbar(shown, ax=below, label="error, 8-bit levels", pad=0.01)
    _save(figure, path)


def epipolar(path: Path, images: dict[str, Image], truth: Image) -> None:
    """The middle line of each view in one row of views. Straight lines are right."""
    figure = Figure(figsize=(10, 0.9 * (len(images) + 1)), layout="constrained")
    panels = [("truth", truth), *images.items()]
    for axes, (label, image) in zip(figure.subplots(len(panels)), panels, strict=True):
        left = max(image.shape[1] - 256, 0) // 2
        _show(axes, image[:, left : left + 256], label)
        axes.set_aspect("auto")
    _save(figure, path)


def over_the_grid(path: Path, facts: dict[str, dict[str, Any]], side: int) -> None:
    """Each view's PSNR, about its method's mean. Views that were given are blank."""
    figure = Figure(figsize=(2.2 * len(facts) + 1, 2.7), layout="constrained")
    panels, grids = figure.subplots(1, len(facts), squeeze=False)[0], []
    for row in facts.values():
        grids.append(np.full((side, side), np.nan, np.float32))
        for name, value in row["psnr"]["views"].items():
            grids[-1][tuple(map(int, name.split("_")))] = value - row["psnr"]["mean"]
    reach = float(np.nanmax(np.abs(grids)))
    for axes, grid, (label, row) in zip(panels, grids, facts.items(), strict=True):
        shown = _show(
            axes, grid, f"{label}\n{row['psnr']['mean']:.2f} dB", "viridis", (-reach, reach)
        )
    figure.colorbar(shown, ax=panels, label="dB from the mean", pad=0.01)
    _save(figure, path)


def against_time(path: Path, facts: dict[str, dict[str, Any]]) -> None:
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    points = [
        axes.scatter(row["seconds"], row["psnr"]["mean"], 60, marker="osD^v<>P"[index % 8])
        for index, row in enumerate(facts.values())
    ]
    for text in figure.legend(points, list(facts), loc="outside right upper").get_texts():
        text.set_parse_math(False)
    axes.set(xscale="log", xlabel="seconds for the scene", ylabel="mean PSNR, dB")
    axes.grid(alpha=0.3)
    _save(figure, path)


def depth_maps(
    path: Path, rows: Sequence[tuple[Image, dict[str, Image]]], unit: str = "disparity, px"
) -> None:
    """In each row: a picture, and then its maps, all in the colours of the first."""
    (height, width, _), count = rows[0][0].shape, len(rows[0][1]) + 1
    tall = 2.8 * float(np.clip(height / width, 0.3, 2)) + 0.3
    figure = Figure(figsize=(2.8 * count + 1, tall * len(rows)), layout="constrained")
    grid = figure.subplots(len(rows), count, squeeze=False)
    for panels, (picture, maps) in zip(grid, rows, strict=True):
        _show(panels[0], picture, "input")
        low, high = np.nanpercentile(next(iter(maps.values())), [0.5, 99.5])
        for axes, (label, values) in zip(panels[1:], maps.items(), strict=True):
            shown = _show(axes, values, label, "viridis", (low, high))
        figure.colorbar(shown, ax=panels, label=unit, pad=0.01)
    _save(figure, path)


def _show(
    axes: Axes,
    image: Image,
    title: str = "",
    colours: str = "gray",
    limits: tuple[float, float] = (0, 1),
) -> Any:
    axes.set_title(title, parse_math=False, fontsize=11)
    axes.set_axis_off()
    return axes.imshow(image, colours, vmin=limits[0], vmax=limits[1], interpolation="nearest")


def _save(figure: Figure, path: Path) -> None:
    with staged(path) as partial:
        figure.savefig(partial, dpi=100)
