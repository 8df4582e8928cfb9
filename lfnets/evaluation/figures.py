"""Pictures of results."""

from pathlib import Path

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
        above.set_title(title, parse_math=False)
        for axes, image in (above, view), (below, view[detail]):
            axes.imshow(image, cmap="gray", vmin=0, vmax=1, interpolation="nearest")
            axes.set_axis_off()
    with staged(path) as partial:
        figure.savefig(partial, dpi=100)
