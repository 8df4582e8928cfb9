"""Random surfaces for a layer that is not flat: heights, (height, width) in [-0.5, 0.5]."""

import cv2
import numpy as np
from numpy.random import Generator

from data_pipeline.pixels import Image
from data_pipeline.rendering.patterns import Size, log_uniform, smooth_noise, turned_axes


def surface(rng: Generator, opacity: Image) -> Image:
    """Folds or facets, often rounded off towards the layer's outline."""
    size = opacity.shape[0], opacity.shape[1]
    heights = _unit(_facets(rng, size) if rng.random() < 0.35 else _folds(rng, size))
    if rng.random() < 0.6 and opacity.min() < 0.5:
        inward = cv2.distanceTransform((opacity > 0.5).astype(np.uint8), cv2.DIST_L2, 5)
        rounded = -np.exp(-inward / (inward.max() * log_uniform(rng, 0.15, 1) + 1))
        heights = _unit(rounded) + log_uniform(rng, 0.05, 1) * heights
    return _unit(np.asarray(cv2.GaussianBlur(heights, (0, 0), 1.2), np.float32))


def slopes(heights: Image) -> Image:
    """(height, width, 2): along x, and along y."""
    return np.dstack([np.gradient(heights, axis=axis) for axis in (1, 0)])


def shading(rng: Generator, heights: Image) -> Image:
    """A factor near 1: slopes that face the light are brighter."""
    facing = slopes(heights) @ rng.standard_normal(2, np.float32)
    factor = 1 + rng.uniform(0.1, 0.6) * np.tanh(facing / (1.5 * facing.std() + 1e-9))
    return np.asarray(factor, np.float32)


def _folds(rng: Generator, size: Size) -> Image:
    """Hills, or cloth where they are creased."""
    widest, decay = log_uniform(rng, 30, 200), rng.uniform(0.1, 0.45)
    octaves = [smooth_noise(rng, size, widest / 2**octave) for octave in range(4)]
    if rng.random() < 0.4:
        octaves = [np.abs(octave) for octave in octaves]
    return np.sum([decay**index * octave for index, octave in enumerate(octaves)], axis=0)


def _facets(rng: Generator, size: Size) -> Image:
    """A few planes that meet in edges: the corner of a box, or of a room."""
    axes = (turned_axes(rng, size)[0] for _ in range(rng.integers(2, 6)))
    planes = [rng.normal() * (_unit(axis) + rng.uniform(-0.3, 0.3)) for axis in axes]
    return np.asarray(rng.choice([-1, 1]) * np.max(planes, axis=0), np.float32)


def _unit(heights: Image) -> Image:
    return np.asarray((heights - heights.min()) / (np.ptp(heights) + 1e-9) - 0.5, np.float32)
