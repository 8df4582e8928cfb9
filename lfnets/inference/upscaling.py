"""`upscale`: more pixels, more views, or both."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from data_pipeline.errors import InputError
from data_pipeline.grids import coinciding
from data_pipeline.light_field import (
    Grid,
    LightField,
    Position,
    Shape,
    ViewStream,
    as_light_field,
)
from data_pipeline.lighting import lit
from data_pipeline.limits import MAX_GRID_SIDE
from data_pipeline.pixels import Image
from lfnets.inference.methods import ModelChoice, open_method


def upscale(
    field: LightField | ArrayLike,
    scale: int | None = None,
    views: Grid | None = None,
    model: ModelChoice = None,
) -> LightField:
    """Enlarge each view `scale` times (1, 2 or 4), and fill the grid to `views` = (rows, columns).

    `scale` is 2 unless `views` is given alone. The new grid's corners are the input's. `model` is
    None for the default, "lfcnn", "bicubic", "bilinear", a run's folder or a `.keras` file.
    """
    return upscale_stream(views_to_use(as_light_field(field), views), scale, views, model).collect()


def views_to_use(field: LightField, views: Grid | None) -> LightField:
    """New views are made from the lit ones alone."""
    return field if views is None or np.array_equal(views, field.grid) else lit(field)


def upscale_stream(
    field: LightField, scale: int | None, views: Grid | None, model: ModelChoice
) -> ViewStream:
    """As `upscale`, but each view is made when it is asked for. Mistakes are raised at once."""
    shape = output_shape(field, scale, views)
    scale = shape.height // field.shape.height
    made = open_method(model)(field, scale, shape.grid)
    if scale == 1:
        made = _keep_originals(made, field, shape.grid)
    return ViewStream(shape, field.bit_depth, made)


def output_shape(field: LightField, scale: int | None, views: Grid | None) -> Shape:
    """Check that the job makes sense for this field, whatever the method."""
    if scale is None:
        scale = 2 if views is None else 1
    if scale not in (1, 2, 4):
        raise InputError(f"the scale must be 1, 2 or 4, not {scale!r}")
    field.require_whole()
    _, _, height, width, channels = field.shape
    grid = field.grid if views is None else _checked_grid(field, views)
    return Shape(*grid, int(scale) * height, int(scale) * width, channels)


def _checked_grid(field: LightField, views: Grid) -> Grid:
    match views:
        case [Integral(), Integral()]:
            grid = int(views[0]), int(views[1])
        case _:
            raise InputError(f"views must be (rows, columns), as in (9, 9), not {views!r}")
    job = "cannot take {} from {}x{} views to {}x{}".format(field.source, *field.grid, *grid)
    for axis, before, after in zip(("row", "column"), field.grid, grid, strict=True):
        if after < before:
            raise InputError(f"{job}: that is fewer {axis}s")
        if before == 1 and after > 1:
            raise InputError(f"{job}: new {axis}s lie between others, and it has only one")
        if after > MAX_GRID_SIDE:
            raise InputError(f"{job}: a grid has at most {MAX_GRID_SIDE} {axis}s")
    return grid


def _keep_originals(
    made: Iterator[tuple[Position, Image]], field: LightField, grid: Grid
) -> Iterator[tuple[Position, Image]]:
    """Input views that lie on the new grid come back bit for bit."""
    rows, columns = map(coinciding, field.grid, grid, strict=True)
    for (row, column), view in made:
        if row in rows and column in columns:
            view = field.view(rows[row], columns[column])
        yield (row, column), view
