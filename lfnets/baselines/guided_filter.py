"""The guided filter of He, Sun and Tang (2010), with a colour guide, on OpenCV's box filter."""

import cv2
import numpy as np

from data_pipeline.pixels import Image


class GuidedFilter:
    def __init__(self, guide: Image, radius: int, epsilon: float = 1e-4) -> None:
        self._window = (2 * radius + 1,) * 2
        self._guide = np.ascontiguousarray(np.moveaxis(guide - guide.mean(), -1, 0))
        self._means = np.array([self._box(plane) for plane in self._guide])
        moments = np.array([[self._box(a * b) for b in self._guide] for a in self._guide])
        covariance = np.moveaxis(moments - self._means * self._means[:, None], (0, 1), (2, 3))
        inverse = np.linalg.inv(covariance + epsilon * np.eye(len(self._guide)))
        self._inverse = np.ascontiguousarray(np.moveaxis(inverse, (2, 3), (0, 1)), np.float32)

    def __call__(self, plane: Image) -> Image:
        mean = self._box(plane)
        covariance = np.array([self._box(g * plane) for g in self._guide]) - self._means * mean
        slopes = np.einsum("abyx,byx->ayx", self._inverse, covariance)
        result = self._box(mean - np.einsum("ayx,ayx->yx", slopes, self._means))
        for slope, guide in zip(slopes, self._guide, strict=True):
            result += self._box(slope) * guide
        return result

    def _box(self, plane: Image) -> Image:
        return np.asarray(cv2.blur(plane, self._window), np.float32)
