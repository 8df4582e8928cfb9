"""One textured surface of a scene, and how a camera sees it.

A plane's disparity is linear in the centre view's coordinates, so each view of it is an exact
affine warp. Relief is gentle enough never to hide itself, so a few fixed-point steps find its warp.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from data_pipeline.pixels import Image

OVERSAMPLE = 2
STEEPEST_RELIEF = 0.4  # pixels of parallax from one pixel to the next, at the farthest camera

_Pair = NDArray[np.float64]


@dataclass(frozen=True)
class Layer:
    """Lengths are in oversampled pixels, and pairs are (x, y)."""

    rgba: NDArray[np.uint8]  # colour is premultiplied by opacity
    corner: _Pair  # where texel (0, 0) lies in the centre view
    disparity: float  # of the plane, at that texel
    slope: _Pair  # change of disparity from one texel to the next
    relief: Image | None = None  # each texel's disparity, less the plane's

    def paint(self, canvas: NDArray[np.uint8], camera: _Pair, interpolation: int) -> None:
        """Draw the layer as seen from `camera` view steps right of and below the centre."""
        linear = np.eye(2) - np.outer(camera, self.slope)
        offset = self.corner - self.disparity * camera
        height, width = self.rgba.shape[:2]
        corners = np.array([[-1, -1], [width, -1], [-1, height], [width, height]]) @ linear.T
        bulge = 0 if self.relief is None else np.abs(camera * self.relief.max())
        start = np.floor(corners.min(0) + offset - bulge).clip(0).astype(int)
        stop = np.minimum(np.ceil(corners.max(0) + offset + bulge), canvas.shape[1::-1]).astype(int)
        if (stop <= start).any():
            return
        matrix, size = np.column_stack([linear, offset - start]), (stop - start).tolist()
        if self.relief is None:
            warped = cv2.warpAffine(self.rgba, matrix, size, flags=interpolation)
        else:
            x, y = _texels(self.relief, matrix, camera, size)
            warped = cv2.remap(self.rgba, x, y, interpolation)
        clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(warped, 3)), cv2.COLOR_GRAY2RGBA)
        region = canvas[start[1] : stop[1], start[0] : stop[0]]
        cv2.add(cv2.multiply(region, clear, scale=1 / 255), warped, dst=region)

    def paint_disparity(self, disparity: Image) -> None:
        """Set the centre view's pixels whose middle this layer covers."""
        height, width = disparity.shape
        origin = (OVERSAMPLE - 1) / 2 - self.corner  # the texel in the middle of pixel (0, 0)
        matrix = np.column_stack([OVERSAMPLE * np.eye(2), origin])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        opacity = cv2.warpAffine(self.rgba, matrix, (width, height), flags=flags)[..., 3]
        y, x = np.ogrid[:height, :width]
        own = (self.disparity + origin @ self.slope) / OVERSAMPLE
        own = own + self.slope[0] * x + self.slope[1] * y
        if self.relief is not None:
            own += cv2.warpAffine(self.relief, matrix, (width, height), flags=flags) / OVERSAMPLE
        np.copyto(disparity, own, where=opacity > 127)


def _texels(
    relief: Image, matrix: NDArray[np.float64], camera: _Pair, size: list[int]
) -> list[Image]:
    """The x and the y of the texel that each pixel shows. `matrix` is the plane's warp."""
    inverse = cv2.invertAffineTransform(matrix)
    x, y = np.arange(size[0], dtype=np.float32), np.arange(size[1], dtype=np.float32)[:, None]
    flat = places = [a * x + (b * y + c) for a, b, c in inverse.tolist()]
    ways = (inverse[:, :2] @ camera).tolist()
    for _ in range(6):
        lift = cv2.remap(relief, places[0], places[1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        places = [cv2.scaleAdd(lift, way, at) for way, at in zip(ways, flat, strict=True)]
    return places
