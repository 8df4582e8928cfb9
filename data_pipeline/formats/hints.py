"""What a user can say about a file that does not say it itself, and which part of it to keep."""

from dataclasses import dataclass, replace
from math import isqrt
from typing import Literal

from data_pipeline.errors import InputError
from data_pipeline.light_field import Grid, LightField

Layout = Literal["mosaic", "lenslet"]


@dataclass(frozen=True)
class Hints:
    """The keywords of `read`, which are also the command's options."""

    grid: Grid | None = None
    layout: Layout | None = None  # for an array: views first, or pixels first
    white: float | None = None  # the stored value that means 1
    reverse_rows: bool = False
    reverse_columns: bool = False
    central: Grid | None = None
    crop: tuple[int, int, int, int] | None = None  # left, top, width, height
    keep_dark: bool = False

    def __post_init__(self) -> None:
        if self.layout not in (None, "mosaic", "lenslet"):
            raise InputError(f"the layout is mosaic or lenslet, not {self.layout!r}")
        if min((*(self.grid or ()), *(self.central or ()), 1)) < 1:
            raise InputError("a grid has at least one row and one column")
        if self.white is not None and not self.white > 0:
            raise InputError(f"the white level must be above 0, not {self.white}")

    def grid_for(self, count: int, source: str) -> Grid:
        """For views that are only counted, row by row."""
        rows, columns = self.grid or (isqrt(count),) * 2
        if rows * columns != count:
            fit = f"a {rows}x{columns}" if self.grid else "any square"
            raise InputError(
                f"{source} counts {count} views, which do not fit {fit} grid; if none is missing, "
                f"give the grid with --grid ROWSxCOLUMNS, such as 1x{count}"
            )
        return rows, columns

    def apply(self, field: LightField) -> LightField:
        """Reverse, then keep the central views, then crop."""
        if self.grid and tuple(self.grid) != field.grid:
            raise InputError(
                f"{field.source} says that it has {field.shape}; leave out --grid, or keep fewer "
                "views with --central"
            )
        if self.reverse_rows or self.reverse_columns:
            rows, columns = map(range, field.grid)
            field = field.select(
                rows[:: -1 if self.reverse_rows else 1],
                columns[:: -1 if self.reverse_columns else 1],
            )
        if self.central:
            field = field.central(*self.central)
        if self.crop:
            field = field.crop(*self.crop)
        return replace(field, keep_dark=self.keep_dark)
