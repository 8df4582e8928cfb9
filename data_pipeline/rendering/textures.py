"""Random RGB textures, (height, width, 3) in [0, 1]."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from data_pipeline.pixels import Image
from data_pipeline.rendering import patterns
from data_pipeline.rendering.patterns import Size, log_uniform, smooth_noise

_PATTERNS: tuple[Callable[[Generator, Size], Image], ...] = (
    patterns.clouds,
    patterns.clouds,
    patterns.grain,
    patterns.stripes,
    patterns.weave,
    patterns.bricks,
    patterns.cells,
    patterns.text,
    patterns.strokes,
)
_PRINTED: tuple[Callable[[Generator, Size], Image], ...] = (
    patterns.text,
    patterns.text,
    patterns.strokes,
    patterns.stripes,
    patterns.fan,
    patterns.fan,
)


def texture(rng: Generator, size: Size) -> Image:
    """A coloured pattern, often with a second one worked in, under uneven light."""
    image = _dead_leaves(rng, size) if rng.random() < 0.25 else _tinted(rng, _pattern(rng, size))
    light = 1 + rng.uniform(0.02, 0.2) * smooth_noise(rng, size, log_uniform(rng, 60, 400))
    if rng.random() < 0.7:
        light *= 1 + log_uniform(rng, 0.05, 0.6) * (_pattern(rng, size) - 0.5)
    image *= cv2.cvtColor(light, cv2.COLOR_GRAY2RGB)
    if rng.random() < 0.3:
        image = np.asarray(cv2.GaussianBlur(image, (0, 0), log_uniform(rng, 0.5, 2)), np.float32)
    return image.clip(0, 1)


def varied_texture(rng: Generator, size: Size, photos: Sequence[Image]) -> Image:
    """A `texture`, print, or part of a photograph. Some are so faint as to be nearly plain."""
    if rng.random() < 0.15:
        image = _print(rng, size)
    elif photos and rng.random() < 0.45:
        image = _part(rng, size, photos[int(rng.integers(len(photos)))])
    else:
        image = texture(rng, size)
    if rng.random() < 0.2:
        plain = _colours(rng, 2)[0]
        image = plain + log_uniform(rng, 0.02, 0.4) * (image - image.mean())
    return image.clip(0, 1)


def _print(rng: Generator, size: Size) -> Image:
    """Ink on paper, or the reverse: a few overlapping boxes, each blank, solid or patterned."""
    ink = np.zeros(size, np.float32)
    for _ in range(rng.integers(2, 7)):
        inside = np.ones(size, np.float32)
        for axis in patterns.turned_axes(rng, size):
            middle, half = axis.flat[rng.integers(axis.size)], max(size) * log_uniform(rng, 0.1, 1)
            inside *= (half - np.abs(axis - middle)).clip(0, 1)
        pattern = _PRINTED[rng.integers(len(_PRINTED))]
        ink += inside * ((pattern(rng, size) if rng.random() < 0.75 else rng.integers(2)) - ink)
    tones = np.array([[rng.uniform(0.55, 1)], [rng.uniform(0, 0.25)]]) * rng.uniform(0.9, 1, (2, 3))
    paper, dark = tones[:: 1 if rng.random() < 0.75 else -1].astype(np.float32)
    return paper + (dark - paper) * ink[..., None]


def _part(rng: Generator, size: Size, photo: Image) -> Image:
    """Of an RGB or grey picture: turned, enlarged and recoloured."""
    middle = (rng.random(2) * photo.shape[1::-1]).tolist()
    angle = rng.uniform(0, 360) if rng.random() < 0.6 else 90 * rng.integers(4) + rng.normal(0, 2)
    matrix = cv2.getRotationMatrix2D(middle, float(angle), log_uniform(rng, 0.8, 2.4))
    matrix[:, 2] += np.divide(size[::-1], 2) - middle
    part = cv2.warpAffine(photo, matrix, size[::-1], None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT)
    colours = np.eye(3)[rng.permutation(3)] if photo.shape[2] == 3 else np.ones((1, 3))
    colours = colours * rng.uniform(0.8, 1.2, 3) * rng.uniform(0.7, 1.4)
    return np.asarray(np.atleast_3d(part) @ colours.astype(np.float32), np.float32)


def _pattern(rng: Generator, size: Size) -> Image:
    return _PATTERNS[rng.integers(len(_PATTERNS))](rng, size)


def _colours(rng: Generator, count: int) -> Image:
    """Related colours. As in photographs, they differ more in brightness than in hue."""
    tint = rng.normal(0, 0.25, 3) + rng.normal(0, log_uniform(rng, 0.03, 0.3), (count, 3))
    spread = rng.permutation(np.linspace(-1, 1, count))[:, None] * log_uniform(rng, 0.06, 0.5)
    brightness = (rng.uniform(0.1, 0.8) + spread).clip(0.02, 1)
    return np.asarray((brightness * (1 + tint)).clip(0, 1), np.float32)


def _tinted(rng: Generator, pattern: Image) -> Image:
    low, high = _colours(rng, 2)
    channels = [start + (end - start) * pattern for start, end in zip(low, high, strict=True)]
    return np.asarray(cv2.merge(channels), np.float32)


def _dead_leaves(rng: Generator, size: Size) -> Image:
    """Overlapping shapes whose sizes follow a power law, which gives natural images' spectrum."""
    colours = (255 * _colours(rng, 32)).tolist()
    canvas = np.full((*size, 3), colours[0], np.uint8)
    smallest = log_uniform(rng, 3, 12)
    count = min(1500, int(size[0] * size[1] / (10 * smallest**2)) + 1)
    radii = np.sort(smallest / np.sqrt(rng.uniform(0.002, 1, count)))[::-1]
    sides = int(rng.choice([3, 4, 14]))
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False) + rng.uniform(0, 7, (count, 1))
    corners = np.stack([np.cos(angles), np.sin(angles)], -1) * radii[:, None, None]
    corners = corners @ (np.eye(2) + rng.normal(0, 0.25, (count, 2, 2)))
    corners += rng.random((count, 1, 2)) * size[::-1]
    for index, leaf in enumerate((16 * corners).astype(np.int32)):
        cv2.fillConvexPoly(canvas, leaf, colours[index % 32], cv2.LINE_AA, 4)
    return np.divide(canvas, 255, dtype=np.float32)
