"""Views that a lenslet camera leaves dark: those at the rim of its aperture."""

from functools import cache
from itertools import product

from data_pipeline.errors import notice
from data_pipeline.light_field import LightField, Position
from data_pipeline.pixels import Image

_DARK = 0.35  # of the centre view's mean. JPEG Pleno's corner views have about a quarter


def dark_views(field: LightField) -> list[Position]:
    """Loads every view."""
    least = _DARK * _level(field.load(field.nearest_centre()))
    return [position for position, view in field.views() if _level(view) < least]


def lit(field: LightField) -> LightField:
    """The field without those outer rings of views whose corners or middles are dark.

    At least two views stay along each axis that has them; if that cannot be, all stay.
    """
    if field.keep_dark or max(field.grid) < 4:
        return field
    level = cache(lambda position: _level(field.load(position)))
    least = _DARK * level(field.nearest_centre())
    for rings in range(min(side for side in field.grid if side > 1) // 2):
        rows, columns = (range(rings, side - rings) or range(1) for side in field.grid)
        rim = product(*((span[0], span[len(span) // 2], span[-1]) for span in (rows, columns)))
        if all(level(position) >= least for position in rim if field.present[position]):
            if rings:
                notice(
                    f"The outer views of {field.source} are dark: using the central {len(rows)}x"
                    f"{len(columns)} of its {field.grid[0]}x{field.grid[1]}. --keep-dark uses all."
                )
            return field.select(rows, columns) if rings else field
    return field


def _level(view: Image) -> float:
    return float(view[::4, ::4].mean())
