"""A synthetic lens: the mean of the views within an aperture, shifted to agree at one disparity."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.limits import check_memory
from data_pipeline.parallax import estimate_parallax
from data_pipeline.pixels import Image
from data_pipeline.threads import map_ahead

_WINDOW = 7  # pixels to each side of the one to focus on


@dataclass(frozen=True)
class Lens:
    viewpoint: tuple[float, float] = (0, 0)  # view steps below and right of the centre view
    focus: float = 0  # disparity
    aperture: float = math.inf  # radius in view steps; 0 blends only the nearest views

    def weights(self, field: LightField) -> dict[Position, float]:
        place = np.add(field.centre, self.viewpoint)
        if not ((place >= 0) & (place <= np.subtract(field.grid, 1))).all():
            down, right = self.viewpoint
            raise InputError(
                f"the viewpoint {down:g},{right:g} (steps down and right from the centre) lies "
                f"outside {field.source}, which has {field.shape}"
            )
        positions = field.positions()
        away = np.abs(positions - place)
        nearest = (1 - away).clip(0).prod(1)
        disc = (self.aperture + 0.5 - np.hypot(*away.T)).clip(0, min(self.aperture, 1))
        weights = np.maximum(nearest, disc)
        if not weights.any():
            field.require([(round(place[0]), round(place[1]))])
        return {
            at: weight for at, weight in zip(positions, weights.tolist(), strict=True) if weight
        }


def photograph(field: LightField, lenses: Sequence[Lens]) -> list[Image]:
    """A picture through each lens. Every view is loaded once, and none is kept."""
    height, width, channels = field.shape[2:]
    check_memory(4 * len(lenses) * height * width * (channels + 1), f"{len(lenses)} pictures")
    weights = [lens.weights(field) for lens in lenses]
    sums = np.zeros((len(lenses), height, width, channels), np.float32)
    spans: list[list[tuple[Image, Image]]] = [[] for _ in lenses]
    needed = sorted(set().union(*weights))
    for position, view in zip(needed, map_ahead(field.load, needed), strict=True):
        for lens, own, total, seen in zip(lenses, weights, sums, spans, strict=True):
            if position in own:
                shift = lens.focus * (np.subtract(position, field.centre) - lens.viewpoint)
                down, across = map(_coverage, (height, width), shift, strict=True)
                moved = _moved(view, *shift.tolist())
                # Beyond its frame a view counts for little, so that the others fill in.
                for part, share in (moved, down), (moved.swapaxes(0, 1), across):
                    part[share < 1] *= 1e-3
                cv2.scaleAdd(moved, own[position], total, total)
                seen.append((own[position] * down, across))
    for total, seen in zip(sums, spans, strict=True):
        rows, columns = zip(*seen, strict=True)
        total /= (np.transpose(rows) @ columns)[..., None]
    return list(sums.clip(0, 1, out=sums))


def disparity_at(field: LightField, x: int, y: int) -> float:
    """The focus at which the centre's row and column of views agree best around this pixel."""
    height, width = field.shape[2:4]
    if not (0 <= x < width and 0 <= y < height):
        raise InputError(f"the pixel {x},{y} lies outside {field.source}, which has {field.shape}")
    parallax = estimate_parallax(field)
    tried = np.linspace(parallax.low - 1.5, parallax.high + 1.5, 601)
    tried = tried[np.argsort(np.abs(tried))]  # where nothing tells, the least

    def patches(view: Image, shifts: Image) -> Image:
        places = (np.array([y, x]) - shifts)[:, ::-1].clip(0, [width - 1, height - 1]).tolist()
        return np.array([cv2.getRectSubPix(view, (2 * _WINDOW + 1,) * 2, at) for at in places])

    wanted = patches(field.view(*field.centre), np.zeros((1, 2), np.float32))
    cost = np.zeros(len(tried))
    for position in field.positions():
        offset = np.subtract(position, field.centre)
        if offset.any() and not offset.all() and np.abs(offset).max() <= 4:
            shifts = np.outer(tried, offset).astype(np.float32)
            errors = np.abs(patches(field.load(position), shifts) - wanted)
            cost += np.sqrt(errors.reshape(len(tried), -1).mean(1))
    return float(tried[cost.argmin()])


def _moved(view: Image, down: float, across: float) -> Image:
    matrix, size = np.array([[1, 0, across], [0, 1, down]], float), view.shape[1::-1]
    moved = cv2.warpAffine(view, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return np.atleast_3d(np.asarray(moved, np.float32))


def _coverage(length: int, shift: float) -> Image:
    source = np.arange(length) - shift
    return np.where((source > -1) & (source < length), 1, 1e-3).astype(np.float32)
