"""Telling which axes of a stored array are views, and which are pixels."""

from dataclasses import replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_pipeline.errors import InputError
from data_pipeline.formats.hints import Hints
from data_pipeline.light_field import LightField, from_array

_CHANNELS = {1: 1, 3: 3, 4: 3}  # a fourth is a weight
_LEAST_SIDE = 8  # of a view


def field_from(array: NDArray[Any], hints: Hints, source: str, kind: str) -> LightField:
    """For (rows, columns, height, width), the same with pixels first, or (views, height, width).

    Each may end with an axis of channels. Nothing is copied.
    """
    stack = array.ndim == 3 or (
        array.ndim == 4 and array.shape[3] in _CHANNELS and not _pixels_first(array.shape, hints)
    )
    given = array.shape
    if stack and array.size:
        array = array.reshape(*hints.grid_for(len(array), source), *array.shape[1:])
    array = array[..., None] if array.ndim == 4 else array
    if array.ndim != 5 or array.shape[4] not in _CHANNELS or not array.size:
        raise InputError(
            f"{source} has shape {given}; expected (rows, columns, height, width), (height, width, "
            "rows, columns) or (views, height, width), and then any 1, 3 or 4 channels"
        )
    first, second = array.shape[:2], array.shape[2:4]
    if not stack and _pixels_first(array.shape, hints):
        array = np.moveaxis(array, (2, 3), (0, 1))
    elif not (stack or hints.layout or hints.grid == first or 2 * prod(first) <= prod(second)):
        raise InputError(
            f"the axes of {source}, {given}, are ambiguous: give --layout mosaic if views come "
            "first, or --layout lenslet if pixels do"
        )
    field = from_array(array[..., : _CHANNELS[array.shape[4]]], source, hints.white)
    return replace(field, format=kind)


def _pixels_first(shape: tuple[int, ...], hints: Hints) -> bool:
    if hints.layout:
        return hints.layout == "lenslet"
    first, second = shape[:2], shape[2:4]
    if hints.grid:
        return hints.grid == second != first
    return 4 * prod(second) <= prod(first) and max(second) < min(first) >= _LEAST_SIDE
