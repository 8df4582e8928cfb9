"""Looping animations: a wiggle of the viewpoint, or a sweep of the focus."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image as Pillow

from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField
from data_pipeline.parallax import estimate_parallax
from data_pipeline.pixels import Image, to_integers
from lfnets.viewing.lens import Lens

SUFFIXES = ".gif", ".webp"
_LOOP_MS = 2000


def wiggle(field: LightField, lens: Lens, frames: int) -> list[Lens]:
    """Round an ellipse within the grid; along the row and the column, if corners are missing."""
    if len(field.positions()) < 2:
        raise InputError(f"{field.source} has a single view, and nothing to animate")
    last = np.subtract(field.grid, 1)
    angles = 2 * np.pi * np.arange(frames) / frames
    if field.present.all():
        places = last / 2 * (1 + 0.9 * np.column_stack([np.sin(angles), np.cos(angles)]))
        points = places - field.centre
    else:
        axes = np.eye(2)[(angles < np.pi).astype(int)]
        points = axes * (last - field.centre) * np.sin(2 * angles)[:, None]
    return [replace(lens, viewpoint=(down, across)) for down, across in points.tolist()]


def focus_sweep(field: LightField, lens: Lens, frames: int) -> list[Lens]:
    """From far to near: half a loop."""
    parallax = estimate_parallax(field)
    eased = (1 - np.cos(np.linspace(0, np.pi, frames // 2 + 1))) / 2
    disparities = parallax.low - 0.1 + eased * (parallax.high - parallax.low + 0.2)
    return [replace(lens, focus=focus) for focus in disparities.tolist()]


def write_animation(path: Path, frames: Iterable[Image]) -> None:
    first, *rest = (
        Pillow.fromarray(np.broadcast_to(to_integers(frame, 8), (*frame.shape[:2], 3)))
        for frame in frames
    )
    duration = max(20, _LOOP_MS // (len(rest) + 1))
    first.save(path, save_all=True, append_images=rest, duration=duration, loop=0, quality=90)
