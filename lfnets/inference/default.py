"""What runs when no model is named: `fusion` for more pixels, then `sweep` for more views."""

from collections.abc import Iterator

from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.parallax import estimate_parallax
from data_pipeline.pixels import Image, brightening
from lfnets.inference.fusion import FusionMethod
from lfnets.inference.networks import open_network
from lfnets.inference.sweep import SweepMethod


def run_default(field: LightField, scale: int, grid: Grid) -> Iterator[tuple[Position, Image]]:
    """The two share one measure of the parallax, and views pass between them as they are made."""
    parallax, gain = estimate_parallax(field), brightening(field.view(*field.centre))
    views = field.views()
    if scale > 1:
        fusion = open_network(f"fusion-x{scale}")
        assert isinstance(fusion, FusionMethod)
        views = fusion.enlarge(field, parallax, gain)
    if grid == field.grid:
        return views
    sweep = open_network("sweep")
    assert isinstance(sweep, SweepMethod)
    shape = field.shape._replace(height=scale * field.shape.height, width=scale * field.shape.width)
    return sweep.fill(views, shape, grid, parallax.enlarged(scale), gain)
