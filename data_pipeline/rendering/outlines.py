"""Random outlines for a layer: its opacity, (height, width) in [0, 1]."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from data_pipeline.pixels import Image
from data_pipeline.rendering import patterns
from data_pipeline.rendering.patterns import Size, log_uniform


def solid(rng: Generator, size: Size) -> Image:
    """A polygon or a rounded blob, sometimes pierced."""
    if rng.random() < 0.5:
        sides = rng.integers(3, 8)
        angles = (np.arange(sides) + rng.uniform(-0.3, 0.3, sides)) * 2 * np.pi / sides
        radii = rng.uniform(0.7, 1, sides)
    else:
        angles = np.linspace(0, 2 * np.pi, 180, endpoint=False)
        waves = np.arange(2, 10)[:, None]
        ripples = rng.normal(0, 1, waves.shape) / waves * np.cos(waves * angles + rng.random() * 7)
        radii = np.exp(log_uniform(rng, 0.02, 0.4) * ripples.sum(0))
    opacity = _filled(rng, size, angles, radii)
    if rng.random() < 0.2:
        cell = log_uniform(rng, 15, 60)
        opacity *= ((patterns.smooth_noise(rng, size, cell) + 0.5) * cell / 2).clip(0, 1)
    return opacity


def thin(rng: Generator, size: Size) -> Image:
    """Wires or a railing, from half a pixel to a few pixels wide once rendered."""
    if rng.random() < 0.6:
        return patterns.strokes(rng, size, count=int(rng.integers(2, 9)))
    spacing, width = log_uniform(rng, 20, 70), log_uniform(rng, 1.5, 8)
    axes = patterns.turned_axes(rng, size)[: rng.integers(1, 3)]
    distance = np.min([np.abs(axis % spacing - spacing / 2) for axis in axes], axis=0)
    return np.asarray((width / 2 + 0.5 - distance).clip(0, 1) * solid(rng, size), np.float32)


def ragged(rng: Generator, size: Size) -> Image:
    """Pointed leaves around a middle, or scattered scraps: a plant."""
    if rng.random() < 0.6:
        count = 2 * int(log_uniform(rng, 4, 30))
        angles = (np.arange(count) + rng.uniform(-0.4, 0.4, count)) * 2 * np.pi / count
        radii = np.resize([1, rng.uniform(0.1, 0.7)], count) * rng.uniform(0.6, 1, count)
        return _filled(rng, size, angles, radii)
    cell = log_uniform(rng, 6, 30)
    scraps = (patterns.smooth_noise(rng, size, cell) - rng.uniform(-0.5, 1)) * cell / 2
    return np.asarray(scraps.clip(0, 1) * solid(rng, size), np.float32)


def _filled(rng: Generator, size: Size, angles: ArrayLike, radii: NDArray[np.float64]) -> Image:
    angles = np.add(angles, rng.uniform(0, 2 * np.pi))
    corners = np.stack([np.cos(angles), np.sin(angles)], -1) * (radii / radii.max())[:, None]
    corners = (0.5 + 0.48 * corners) * size[::-1]
    canvas = np.zeros(size, np.uint8)
    cv2.fillPoly(canvas, [(16 * corners).astype(np.int32)], 255, cv2.LINE_AA, 4)
    return np.divide(canvas, 255, dtype=np.float32)
