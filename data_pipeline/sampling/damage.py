"""What real captures suffer, for training: vignetting, noise, coarse levels and JPEG."""

import cv2
import numpy as np
from numpy.random import Generator

from data_pipeline.pixels import Image


def damage(views: Image, rng: Generator) -> Image:
    """One kind of harm, of a random strength, to (views, channels, height, width)."""
    kind = rng.random()
    if kind < 0.55:
        sigma = float(np.exp(rng.uniform(np.log(0.7), np.log(20)))) / 255
        return views + sigma * rng.standard_normal(views.shape, np.float32)
    if kind < 0.7:  # a dark capture, rounded to 8 bits and then brightened
        levels = rng.uniform(18, 100)
        return np.divide(np.rint(views * levels), levels, dtype=np.float32)
    quality = int(rng.integers(70, 98))
    return np.array([_through_jpeg(view, quality) for view in views])


def develop(views: Image, rng: Generator) -> Image:
    """A sensor's grain and a tone curve, which may clip. The truth has them too."""
    grain = rng.standard_normal(views[:, :1].shape, np.float32) * (rng.uniform(0, 2) / 255)
    exposed = (views + grain - rng.uniform(0, 0.05)) * rng.uniform(0.9, 1.4)
    return np.exp(rng.uniform(0.6, 1.3) * np.log(exposed.clip(0.002, 1)))  # faster than a power


def vignette(views: Image, rng: Generator) -> Image:
    """Dim each of (views, ...) by its own amount. The truth is dimmed too: this is no damage."""
    return views * (1 - rng.uniform(0.02, 0.5) * rng.random((len(views), 1, 1, 1), np.float32))


def _through_jpeg(view: Image, quality: int) -> Image:
    stored = cv2.convertScaleAbs(cv2.merge(list(view[::-1].clip(0, 1))), alpha=255)
    _, data = cv2.imencode(".jpg", stored, [cv2.IMWRITE_JPEG_QUALITY, quality])
    decoded = np.atleast_3d(np.asarray(cv2.imdecode(data, cv2.IMREAD_UNCHANGED), np.float32))
    return np.divide(np.moveaxis(decoded, -1, 0)[::-1], 255, dtype=np.float32)
