"""Scenes of slanted, textured planes, seen from any grid of cameras.

A plane's disparity is linear in the centre view's coordinates, so each view of it is an exact
affine warp. Planes keep to separate bands of disparity, so painting far to near gets occlusion
right. Everything is drawn at twice the size and averaged down, against aliasing.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from data_pipeline.light_field import Grid, LightField, Position, Shape
from data_pipeline.pixels import Image
from data_pipeline.rendering import outlines
from data_pipeline.rendering.patterns import Size, log_uniform
from data_pipeline.rendering.textures import texture
from data_pipeline.threads import map_ahead

_OVERSAMPLE = 2
_FIRST_SEED = {"test": 0, "validation": 1_000_000, "train": 2_000_000}


@dataclass(frozen=True)
class _Layer:
    """A plane. Lengths are in oversampled pixels, and pairs are (x, y)."""

    rgba: NDArray[np.uint8]  # colour is premultiplied by opacity
    corner: NDArray[np.float64]  # where texel (0, 0) lies in the centre view
    disparity: float  # at that texel
    slope: NDArray[np.float64]  # change of disparity from one texel to the next

    def paint(self, canvas: NDArray[np.uint8], camera: NDArray[np.float64]) -> None:
        """Draw the layer as seen from `camera` view steps right of and below the centre."""
        linear = np.eye(2) - np.outer(camera, self.slope)
        offset = self.corner - self.disparity * camera
        height, width = self.rgba.shape[:2]
        corners = np.array([[-1, -1], [width, -1], [-1, height], [width, height]]) @ linear.T
        start = np.floor(corners.min(0) + offset).clip(0).astype(int)
        stop = np.minimum(np.ceil(corners.max(0) + offset), canvas.shape[1::-1]).astype(int)
        if (stop <= start).any():
            return
        matrix = np.column_stack([linear, offset - start])
        warped = cv2.warpAffine(self.rgba, matrix, (stop - start).tolist())
        clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(warped, 3)), cv2.COLOR_GRAY2RGBA)
        region = canvas[start[1] : stop[1], start[0] : stop[0]]
        cv2.add(cv2.multiply(region, clear, scale=1 / 255), warped, dst=region)

    def paint_disparity(self, disparity: Image) -> None:
        """Set the centre view's pixels whose middle this layer covers."""
        height, width = disparity.shape
        origin = (_OVERSAMPLE - 1) / 2 - self.corner  # the texel in the middle of pixel (0, 0)
        matrix = np.column_stack([_OVERSAMPLE * np.eye(2), origin])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        opacity = cv2.warpAffine(self.rgba, matrix, (width, height), flags=flags)[..., 3]
        y, x = np.ogrid[:height, :width]
        plane = (self.disparity + origin @ self.slope) / _OVERSAMPLE
        np.copyto(disparity, plane + self.slope[0] * x + self.slope[1] * y, where=opacity > 127)


def render_scene(
    seed: int,
    grid: Grid = (9, 9),
    size: Size = (256, 256),
    disparity: tuple[float, float] = (-1.5, 1.5),
    objects: int = 10,
) -> LightField:
    """An 8-bit RGB scene: a backdrop, and `objects` layers before it, within that disparity range.

    Views are (height, width) = `size`, and drawn when asked for.
    """
    rng = np.random.default_rng(seed)
    frame = _OVERSAMPLE * np.array(size[::-1])
    steps = np.array(grid[::-1]) // 2  # from the centre to the farthest camera
    layers = _random_layers(rng, frame, steps, _OVERSAMPLE * np.array(disparity), objects)

    def load(position: Position) -> Image:
        canvas = np.zeros((frame[1], frame[0], 4), np.uint8)
        for layer in layers:
            layer.paint(canvas, np.subtract(position[::-1], steps, dtype=float))
        view = cv2.resize(canvas, size[::-1], interpolation=cv2.INTER_AREA)
        return np.divide(cv2.cvtColor(view, cv2.COLOR_RGBA2RGB), 255, dtype=np.float32)

    truth = np.zeros(size, np.float32)
    for layer in layers:
        layer.paint_disparity(truth)
    present = np.ones(grid, bool)
    return LightField(Shape(*grid, *size, 3), load, present, 8, "rendered", f"scene-{seed}", truth)


@dataclass(frozen=True)
class SceneKind:
    grid: Grid
    size: Size
    reach: tuple[float, float] = (1.5, 1.5)  # each scene's greatest disparity is between these
    objects: tuple[int, int] = (10, 10)
    star: bool = False  # only the centre's row, column and diagonals


def rendered_set(
    split: Literal["train", "validation", "test"], count: int, kind: SceneKind
) -> list[LightField]:
    """The first scenes of a fixed series. No scene is in two splits."""

    def render(seed: int) -> LightField:
        rng = np.random.default_rng([seed, 1])
        reach, objects = log_uniform(rng, *kind.reach), rng.integers(*kind.objects, endpoint=True)
        scene = render_scene(seed, kind.grid, kind.size, (-reach, reach), int(objects))
        y, x = np.abs(np.indices(kind.grid) - np.reshape(scene.centre, (2, 1, 1)))
        return replace(scene, present=(y * x == 0) | (y == x)) if kind.star else scene

    return list(map_ahead(render, range(_FIRST_SEED[split], _FIRST_SEED[split] + count)))


def _random_layers(
    rng: Generator,
    frame: NDArray[np.int64],
    steps: NDArray[np.int64],
    disparity: NDArray[np.float64],
    objects: int,
) -> list[_Layer]:
    """Far to near. The backdrop is large enough to fill every camera's frame."""
    shares = rng.dirichlet([4.0] + [1.0] * objects)
    edges = disparity[0] + np.concatenate([[0], shares.cumsum()]) * (disparity[1] - disparity[0])
    layers = []
    for index, (far, near) in enumerate(pairwise(edges)):
        if index == 0:
            margin = np.ceil(steps * max(abs(far), abs(near))).astype(int) + 2
            extent, corner = frame + 2 * margin, -margin - rng.random(2)
            opacity = np.ones(extent[::-1], np.float32)
        else:
            extent = (frame * log_uniform(rng, 0.3, 0.8) * rng.uniform(0.7, 1.3, 2)).astype(int) + 4
            corner = rng.random(2) * frame - extent / 2
            outline = outlines.thin if rng.random() < 0.25 else outlines.solid
            opacity = outline(rng, (extent[1], extent[0]))
        colour = cv2.cvtColor(texture(rng, (extent[1], extent[0])), cv2.COLOR_RGB2RGBA)
        rgba = cv2.multiply(colour, cv2.merge([opacity] * 4), scale=255, dtype=cv2.CV_8U)

        slope = rng.normal(size=2)
        slope *= (near - far) * rng.uniform(0.3, 1) / (np.abs(slope) @ extent)
        slope *= 0.5 / max(0.5, float(np.abs(slope) @ steps))  # no camera sees a plane edge-on
        at_corner = (far + near) / 2 - slope @ extent / 2
        layers.append(_Layer(np.asarray(rgba, np.uint8), corner, at_corner, slope))
    return layers
