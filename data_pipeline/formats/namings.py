"""From the names of the images in a folder to their places in the grid."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from data_pipeline.errors import InputError
from data_pipeline.formats.hints import Hints
from data_pipeline.images import SUFFIXES
from data_pipeline.light_field import Grid, Position
from data_pipeline.limits import MAX_GRID_SIDE

_GANTRY = re.compile(r"(.*out_)(\d+)_(\d+)_(-?[\d.]+)_(-?[\d.]+)_?", re.IGNORECASE)
_NOT_VIEWS = re.compile(r"mask|depth|disp|normal|weight|conf|thumb|alpha|preview|objectid")
_WHOLE_FIELDS = re.compile(r"eslf|_qs\d+x\d+a|mosaic|lenslet")  # each is a scene, not a view
_HCI, _HCI_GRID = "input_cam#", (9, 9)


@dataclass(frozen=True)
class Placed:
    files: dict[Position, Path]
    grid: Grid
    naming: str


def series(folder: Path) -> dict[str, list[Path]]:
    """The images that could be views, by their name with `#` for each number."""
    found = defaultdict(list)
    for path in sorted(folder.iterdir()):
        stem = path.stem.lower()
        if path.suffix.lower() in SUFFIXES and stem[0] != "." and not _WHOLE_FIELDS.search(stem):
            gantry = _GANTRY.fullmatch(stem)
            found[f"{gantry[1]}#_#_y_x" if gantry else re.sub(r"\d+", "#", stem)].append(path)
    return {
        name: paths
        for name, paths in found.items()
        if name in ("#_#", _HCI) or ("#" in name and len(paths) > 1)
    }


def place(folder: Path, hints: Hints, declared: Grid | None) -> Placed:
    """`declared` is the grid that a `parameters.cfg` gives."""
    name, paths = _views_among(series(folder), folder)
    if name.endswith("_y_x"):
        return _by_pair(_gantry(paths), "Stanford gantry")
    numbers = [[int(number) for number in re.findall(r"\d+", path.stem)] for path in paths]
    varying = [index for index, seen in enumerate(zip(*numbers, strict=True)) if len(set(seen)) > 1]
    last = len(numbers[0]) - 1
    # One row or column varies only one number. `scene_2_01` is a sequence, `view_2_1` is not.
    ends_in_pair = re.fullmatch(r"(view_)?#_#", name) or (
        name.endswith("#_#") and 0 in numbers[0][-2:] and min(varying, default=last) >= last - 1
    )
    if len(varying) == 2 or (ends_in_pair and (len(varying) < 2) and not hints.grid):
        first, second = varying if len(varying) == 2 else (last - 1, last)
        pleno = re.fullmatch(r"\d{3}_\d{3}\.p[pg]m", paths[0].name.lower())
        if pleno or re.search(r"(?<![a-z])(c|col|column|x)_?#.*(?<![a-z])(r|row|y)_?#", name):
            first, second = second, first
        pairs = [((n[first], n[second]), path) for n, path in zip(numbers, paths, strict=True)]
        return _by_pair(pairs, "JPEG Pleno" if pleno else "")
    if len(varying) > 2:
        raise InputError(
            f"cannot tell the row and column from names such as {paths[0]}: "
            f"{len(varying)} of their numbers vary. Rename the views as ROW_COLUMN, from 00_00"
        )
    counted = [(n[(varying or [last])[0]], path) for n, path in zip(numbers, paths, strict=True)]
    if name == _HCI:
        return _hci(counted, hints.grid or declared, folder)
    start = min(index for index, _ in counted)
    grid = hints.grid_for(max(index for index, _ in counted) - start + 1, str(folder))
    files = _distinct([(divmod(index - start, grid[1]), path) for index, path in counted])
    return Placed(files, grid, "MIT" if name.endswith("-#") and start == 1 else "numbered")


def _views_among(found: dict[str, list[Path]], folder: Path) -> tuple[str, list[Path]]:
    """Masks and depth maps give way, then shorter series, then those that add to a name."""

    def rank(name: str) -> tuple[int, int]:
        return len(_NOT_VIEWS.findall(name)), -len(found[name])

    best = min(found, key=lambda name: (rank(name), len(name)))
    for name in found:
        if rank(name) == rank(best) and best not in name:
            raise InputError(
                f"{folder} holds two series of views, as {found[best][0].name} and "
                f"{found[name][0].name}; give each its own folder"
            )
    return best, found[best]


def _by_pair(pairs: list[tuple[Position, Path]], naming: str) -> Placed:
    files = _distinct(pairs)
    rows, columns = (sorted(set(indices)) for indices in zip(*files, strict=True))
    # A whole first row or column that is absent counts as missing, if the other starts at 0 or 1.
    shared = min(rows[0], columns[0])
    top, left = (axis[0] if len(axis) == 1 or shared > 1 else shared for axis in (rows, columns))
    grid = rows[-1] - top + 1, columns[-1] - left + 1
    if max(grid) > MAX_GRID_SIDE:
        raise InputError(f"{files[max(files, key=max)]}: a grid has at most {MAX_GRID_SIDE} a side")
    return Placed({(r - top, c - left): path for (r, c), path in files.items()}, grid, naming)


def _gantry(paths: list[Path]) -> list[tuple[Position, Path]]:
    """The names hold the camera's position, and the standard order is that of rising y and x.

    Each row has its own direction, because some sets snake.
    """
    rows: dict[int, list[tuple[int, float, float, Path]]] = defaultdict(list)
    for path in paths:
        match = _GANTRY.fullmatch(path.stem)
        assert match
        rows[int(match[2])].append((int(match[3]), float(match[4]), float(match[5]), path))
    columns = [view[0] for views in rows.values() for view in views]
    heights = [fmean(view[1] for view in rows[row]) for row in (min(rows), max(rows))]
    pairs = []
    for row, views in rows.items():
        down = row - min(rows) if heights[0] <= heights[1] else max(rows) - row
        rising = min(views)[2] <= max(views)[2]
        for column, *_, path in views:
            across = column - min(columns) if rising else max(columns) - column
            pairs.append(((down, across), path))
    return pairs


def _hci(counted: list[tuple[int, Path]], grid: Grid | None, folder: Path) -> Placed:
    """Copies may hold only a star, a cross, a row or the central views, under their own numbers."""
    indices = sorted({index for index, _ in counted})
    if grid is None:
        whole = indices == list(range(round(len(indices) ** 0.5) ** 2)) and len(indices) > 1
        grid = Hints().grid_for(indices[-1] + 1, str(folder)) if whole or indices[-1] > 80 else None
    rows, columns = grid or _HCI_GRID
    if indices[-1] >= rows * columns:
        raise InputError(f"{max(counted)[1]} lies outside a grid of {rows}x{columns} views")
    if len(indices) < min(3, rows * columns):
        raise InputError(
            f"{folder} is not a whole light field: it holds only {len(indices)} of its "
            f"{rows}x{columns} views, and the rest are missing"
        )
    files = _distinct([(divmod(index, columns), path) for index, path in counted])
    # Trim the rings, or the rows, that are absent from both sides, so that the centre stays.
    top = min(min(row, rows - 1 - row) for row, _ in files)
    left = min(min(column, columns - 1 - column) for _, column in files)
    files = {(row - top, column - left): path for (row, column), path in files.items()}
    return Placed(files, (rows - 2 * top, columns - 2 * left), "HCI 2016")


def _distinct(pairs: list[tuple[Position, Path]]) -> dict[Position, Path]:
    files: dict[Position, Path] = {}
    for position, path in pairs:
        if position in files:
            raise InputError(f"{files[position]} and {path.name} are the same view; keep one")
        files[position] = path
    return files
