"""A map of disparity in colour, with its scale bar."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from data_pipeline.pixels import Image


def write_depth_picture(path: Path, disparity: Image) -> None:
    """The map keeps its own size in pixels, unless it is very small or very large."""
    height, width = np.multiply(
        disparity.shape, np.clip(1, *(np.array([400, 4096]) / max(disparity.shape)))
    )
    tall, wide = max(height, 300) + 20, width + 120
    figure = Figure(figsize=(wide / 100, tall / 100), dpi=100)
    axes = figure.add_axes((10 / wide, 10 / tall, width / wide, height / tall))
    low, high = np.percentile(disparity, [0.1, 99.9])
    shown = axes.imshow(disparity, "viridis", vmin=low, vmax=high, interpolation="nearest")
    axes.set_axis_off()
    bar = figure.add_axes(((width + 25) / wide, 15 / tall, 15 / wide, 1 - 30 / tall))
    figure.colorbar(shown, bar, label="disparity, px (larger is nearer)")
    figure.savefig(path)
