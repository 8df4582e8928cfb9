"""`estimate_disparity`."""

from dataclasses import replace
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from data_pipeline.errors import InputError, notice
from data_pipeline.light_field import LightField, as_light_field
from data_pipeline.lighting import lit
from data_pipeline.parallax import Parallax, check_axes, estimate_parallax
from data_pipeline.pixels import Image
from lfnets.inference.methods import DepthChoice, open_depth_method

Range = tuple[float, float]

MAX_DISPARITY = 256.0
_UNMEASURED = 4.0  # pixels to each side that are searched when no corner could be matched
_PILED_UP = 0.02  # share of pixels at an end of the range that shows it to be too narrow


@overload
def estimate_disparity(
    field: LightField | ArrayLike,
    model: DepthChoice = None,
    disparity_range: Range | None = None,
    confidence: Literal[False] = False,
) -> Image: ...


@overload
def estimate_disparity(
    field: LightField | ArrayLike,
    model: DepthChoice = None,
    disparity_range: Range | None = None,
    *,
    confidence: Literal[True],
) -> tuple[Image, Image]: ...


def estimate_disparity(
    field: LightField | ArrayLike,
    model: DepthChoice = None,
    disparity_range: Range | None = None,
    confidence: bool = False,
) -> Image | tuple[Image, Image]:
    """The centre view's disparity: (height, width), in pixels between adjacent views.

    `model` is None for the default, "jeon", "resnet34", a run's folder or a `.keras` file. The
    (lowest, highest) disparity is measured unless given. With `confidence`, this returns a pair,
    whose second map runs from 0 to 1.
    """
    field = lit(as_light_field(field))
    search = _search_range(field, disparity_range)
    disparity, sureness = open_depth_method(model)(field, search)
    if disparity_range:
        edge = 0.02 * (search.high - search.low)
        piled = np.mean((disparity < search.low + edge) | (disparity > search.high - edge))
        if piled > _PILED_UP:
            notice(f"{piled:.0%} of {field.source} lies at the ends of the range: try a wider one.")
    return (disparity, sureness) if confidence else disparity


def _search_range(field: LightField, given: Range | None) -> Parallax:
    if given and not -MAX_DISPARITY <= given[0] < given[1] <= MAX_DISPARITY:
        raise InputError(
            f"the range of disparity must rise, and lie within {MAX_DISPARITY:g} px of zero; "
            f"{given[0]:g} to {given[1]:g} does not"
        )
    if len(field.positions()) < 2:
        raise InputError(f"{field.source} has a single view, and depth needs at least two")
    centre = field.view(*field.centre)
    if (centre == centre[0, 0]).all():
        raise InputError(f"{field.source} has no texture to match: its centre view is one colour")
    found = estimate_parallax(field)
    check_axes(found, field.source)
    # The measure overlooks small things, and those without corners.
    spare = 0.15 * (found.high - found.low) + 0.5 if found.reach else _UNMEASURED
    low, high = given or (found.low - spare, found.high + spare)
    down, across = (side or 1.0 for side in found.baseline)
    return replace(found, low=low, high=high, baseline=(down, across))
