"""The `LightField` type: a grid of views that are loaded when asked for."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from data_pipeline.camera import Camera
from data_pipeline.errors import InputError
from data_pipeline.limits import check_memory
from data_pipeline.pixels import Image, bit_depth_of, to_float
from data_pipeline.threads import map_ahead

Position = tuple[int, int]  # (row, column) of a view
Grid = tuple[int, int]  # (rows, columns)


class Shape(NamedTuple):
    rows: int
    columns: int
    height: int
    width: int
    channels: int

    @property
    def grid(self) -> Grid:
        return self.rows, self.columns

    def __str__(self) -> str:
        kind = "colour" if self.channels == 3 else "grey"
        return f"{self.rows}x{self.columns} {kind} views of {self.width}x{self.height}"


@dataclass(frozen=True, eq=False, repr=False)
class LightField:
    """Views of one scene. The camera moves right as the column grows, and down as the row grows.

    `np.asarray(field)` is (rows, columns, height, width, channels): float32 in [0, 1], RGB or grey.
    """

    shape: Shape
    load: Callable[[Position], Image]
    present: NDArray[np.bool_]  # (rows, columns): which views exist
    bit_depth: int  # of the source: 8, 16, or 32 for anything finer
    format: str = "array"
    source: str = "the array"  # what messages call this field
    disparity: Image | None = None  # the centre view's true disparity, (height, width)
    array: Image | None = None  # all the views, when they are already in memory
    camera: Camera | None = None
    keep_dark: bool = False  # use dark outer views too, where jobs would leave them out

    @property
    def grid(self) -> Grid:
        return self.shape.grid

    @property
    def centre(self) -> Position:
        return self.shape.rows // 2, self.shape.columns // 2

    def positions(self) -> list[Position]:
        """The views that exist, row by row."""
        return [(row, column) for row, column in np.argwhere(self.present).tolist()]

    def nearest_centre(self) -> Position:
        """The centre view, or the nearest that exists."""
        return min(self.positions(), key=lambda at: math.dist(at, self.centre))

    def missing(self) -> list[Position]:
        return [(row, column) for row, column in np.argwhere(~self.present).tolist()]

    def view(self, row: int, column: int) -> Image:
        """One view, (height, width, channels). It may be shared: copy it before changing it."""
        self.require([(row, column)])
        return self.load((row, column))

    def views(self) -> Iterator[tuple[Position, Image]]:
        """The views that exist, row by row, loaded a little ahead on other threads."""
        positions = self.positions()
        return zip(positions, map_ahead(self.load, positions), strict=True)

    def require(self, positions: Iterable[Position]) -> None:
        """Raise, naming the first few, unless all these views exist."""
        rows, columns = self.grid
        absent = [
            view_name((row, column))
            for row, column in positions
            if not (0 <= row < rows and 0 <= column < columns and self.present[row, column])
        ]
        if absent:
            more = f" and {len(absent) - 4} more" if len(absent) > 4 else ""
            raise InputError(
                f"{self.source} ({rows}x{columns} views) lacks a view that this job needs: "
                f"{', '.join(absent[:4])}{more}"
            )

    def require_whole(self) -> None:
        self.require(self.missing())

    def verify(self) -> None:
        """Load every view once, so that a damaged one is found before a long job starts."""
        for _ in self.views():
            pass

    def select(self, rows: range, columns: range) -> LightField:
        """The field made of these rows and columns of views."""
        spans = rows, columns
        same_centre = tuple(span[len(span) // 2] for span in spans) == self.centre
        alike = same_centre and rows.step == columns.step == 1
        return replace(
            self,
            shape=self.shape._replace(rows=len(rows), columns=len(columns)),
            load=lambda at: self.load((rows[at[0]], columns[at[1]])),
            present=self.present[np.ix_(rows, columns)],
            disparity=self.disparity if alike else None,
            camera=self.camera if abs(rows.step) == abs(columns.step) == 1 else None,
            array=None,
        )

    def central(self, rows: int, columns: int) -> LightField:
        """That many views around the centre."""
        if rows > self.shape.rows or columns > self.shape.columns:
            raise InputError(f"{self.source} has {self.shape}; this job needs {rows}x{columns}")
        top, left = self.centre[0] - rows // 2, self.centre[1] - columns // 2
        part = self.select(range(top, top + rows), range(left, left + columns))
        if not part.present.any():
            self.require([self.centre])
        return part

    def crop(self, left: int, top: int, width: int, height: int) -> LightField:
        right, bottom = left + width, top + height
        if not (0 <= left < right <= self.shape.width and 0 <= top < bottom <= self.shape.height):
            raise InputError(
                f"the crop {left},{top},{width},{height} (left, top, width, height) does not lie "
                f"within {self.source}, which has {self.shape}"
            )
        camera, truth = self.camera, self.disparity
        return replace(
            self.map(lambda view: view[top:bottom, left:right].copy()),
            disparity=None if truth is None else truth[top:bottom, left:right],
            camera=camera and replace(camera, axis=(camera.axis[0] - top, camera.axis[1] - left)),
        )

    def middle(self, side: int) -> LightField:
        """Cropped to at most this many pixels across and down."""
        height, width = min(side, self.shape.height), min(side, self.shape.width)
        left, top = (self.shape.width - width) // 2, (self.shape.height - height) // 2
        return self.crop(left, top, width, height)

    def map(self, change: Callable[[Image], Image]) -> LightField:
        """The field whose views are `change(view)`, which may alter their size and channels."""
        size = change(self.load(self.positions()[0])).shape
        return replace(
            self,
            shape=Shape(*self.grid, *size),
            load=lambda at: change(self.load(at)),
            camera=None,
            disparity=None,
            array=None,
        )

    def stream(self) -> ViewStream:
        return ViewStream(self.shape, self.bit_depth, self.views())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        self.require_whole()
        if self.array is None:
            return np.asarray(self.stream().collect(), dtype)
        return np.array(self.array, dtype, copy=copy)

    def __repr__(self) -> str:
        return f"LightField({self.source!r}, shape={tuple(self.shape)}, bit_depth={self.bit_depth})"


@dataclass(frozen=True)
class ViewStream:
    """Views as they are made, in any order and once only, so that none need stay in memory."""

    shape: Shape
    bit_depth: int
    views: Iterator[tuple[Position, Image]]

    def collect(self) -> LightField:
        advice = "the lfnets command writes views as it makes them"
        check_memory(4 * math.prod(self.shape), f"an array of {self.shape}", advice)
        array = np.empty(self.shape, np.float32)
        present = np.zeros(self.shape.grid, bool)
        for position, view in self.views:
            array[position] = view
            present[position] = True
        return LightField(self.shape, array.__getitem__, present, self.bit_depth, array=array)


def view_name(position: Position) -> str:
    return "{:02d}_{:02d}".format(*position)


def as_light_field(field: LightField | ArrayLike) -> LightField:
    """Wrap a (rows, columns, height, width, channels) array of floats or unsigned integers."""
    return field if isinstance(field, LightField) else from_array(np.asarray(field), "the array")


def from_array(array: NDArray[Any], source: str, white: float | None = None) -> LightField:
    if array.ndim != 5 or array.shape[-1] not in (1, 3) or array.size == 0:
        raise InputError(
            f"{source} has shape {array.shape}; expected (rows, columns, height, width, 1 or 3 "
            "channels), or a LightField from lfnets.read"
        )

    def load(position: Position) -> Image:
        return to_float(array[position], f"view {view_name(position)} of {source}", white)

    shape = Shape(*array.shape)
    present = np.ones(shape.grid, bool)
    return LightField(shape, load, present, bit_depth_of(array, source), source=source)
