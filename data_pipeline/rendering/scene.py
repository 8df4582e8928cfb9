"""Scenes of textured layers, seen from any grid of cameras.

Layers keep to separate bands of disparity, so painting far to near gets occlusion right. Everything
is drawn at twice the size and averaged down, against aliasing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from data_pipeline.light_field import Grid, LightField, Position, Shape
from data_pipeline.pixels import Image
from data_pipeline.rendering import outlines, relief
from data_pipeline.rendering.layer import OVERSAMPLE, STEEPEST_RELIEF, Layer
from data_pipeline.rendering.patterns import Size, log_uniform
from data_pipeline.rendering.textures import texture, varied_texture
from data_pipeline.threads import map_ahead

_FIRST_SEED = {"test": 0, "validation": 1_000_000, "train": 2_000_000}


def render_scene(
    seed: int,
    grid: Grid = (9, 9),
    size: Size = (256, 256),
    disparity: tuple[float, float] = (-1.5, 1.5),
    objects: int = 10,
    varied: bool = False,
    photos: Sequence[Image] = (),
) -> LightField:
    """An 8-bit RGB scene: a backdrop, and `objects` layers before it, within that disparity range.

    Views are (height, width) = `size`, and drawn when asked for. A `varied` scene is slower to
    draw, and better to learn from: it also has curved, shaded and plain surfaces, and parts of
    `photos`, and its sharpness varies.
    """
    rng = np.random.default_rng(seed)
    frame = OVERSAMPLE * np.array(size[::-1])
    steps = np.array(grid[::-1]) // 2  # from the centre to the farthest camera
    bounds = OVERSAMPLE * np.array(disparity)
    layers = _random_layers(rng, frame, steps, bounds, objects, photos if varied else None)
    interpolation = cv2.INTER_CUBIC if varied else cv2.INTER_LINEAR
    blur = rng.uniform(-0.3, 1) if varied else 0

    def load(position: Position) -> Image:
        canvas = np.zeros((frame[1], frame[0], 4), np.uint8)
        for layer in layers:
            layer.paint(canvas, np.subtract(position[::-1], steps, dtype=float), interpolation)
        if blur > 0:
            cv2.GaussianBlur(canvas, (5, 5), blur, dst=canvas)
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
    varied: bool = False


def rendered_set(
    split: Literal["train", "validation", "test"],
    count: int,
    kind: SceneKind,
    photos: Sequence[Image] = (),
) -> list[LightField]:
    """The first scenes of a fixed series. No scene is in two splits."""

    def render(seed: int) -> LightField:
        rng = np.random.default_rng([seed, 1])
        reach, objects = log_uniform(rng, *kind.reach), rng.integers(*kind.objects, endpoint=True)
        bounds = -reach, reach
        scene = render_scene(seed, kind.grid, kind.size, bounds, int(objects), kind.varied, photos)
        y, x = np.abs(np.indices(kind.grid) - np.reshape(scene.centre, (2, 1, 1)))
        return replace(scene, present=(y * x == 0) | (y == x)) if kind.star else scene

    return list(map_ahead(render, range(_FIRST_SEED[split], _FIRST_SEED[split] + count)))


def _random_layers(
    rng: Generator,
    frame: NDArray[np.int64],
    steps: NDArray[np.int64],
    disparity: NDArray[np.float64],
    objects: int,
    photos: Sequence[Image] | None,
) -> list[Layer]:
    """Far to near. The backdrop fills every camera's frame. Unless `photos` is None, they vary."""
    varied = photos is not None
    shares = rng.dirichlet([2.0] + [0.5] * objects if varied else [4.0] + [1.0] * objects)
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
            if varied and rng.random() < 0.2:
                outline = outlines.ragged
            opacity = outline(rng, (extent[1], extent[0]))
        size = extent[1], extent[0]
        colour = texture(rng, size) if photos is None else varied_texture(rng, size, photos)

        heights, depth = None, near - far
        if varied and rng.random() < 0.6:
            heights = relief.surface(rng, opacity)
            colour *= relief.shading(rng, heights)[..., None]
            steepest = float((np.abs(relief.slopes(heights)) @ steps).max()) + 1e-9
            raised = float(min(depth * rng.uniform(0.4, 1), STEEPEST_RELIEF / steepest))
            heights, depth = raised * heights, depth - raised
        colour = np.asarray(cv2.cvtColor(colour.clip(0, 1), cv2.COLOR_RGB2RGBA), np.float32)
        rgba = cv2.multiply(colour, cv2.merge([opacity] * 4), scale=255, dtype=cv2.CV_8U)

        slope = rng.normal(size=2)
        slope *= depth * rng.uniform(0.3, 1) / (np.abs(slope) @ extent)
        slope *= 0.5 / max(0.5, float(np.abs(slope) @ steps))  # no camera sees a plane edge-on
        at_corner = (far + near) / 2 - slope @ extent / 2
        layers.append(Layer(np.asarray(rgba, np.uint8), corner, at_corner, slope, heights))
    return layers
