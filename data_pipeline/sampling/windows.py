"""Examples for multi-view enlargement: a window of small views, and some of them at full size."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from data_pipeline.light_field import Grid, Position
from data_pipeline.pixels import Image
from data_pipeline.resize import matrix_of, shrink
from data_pipeline.sampling import stack_examples
from data_pipeline.sampling.damage import damage, develop, vignette
from data_pipeline.sampling.scenes import DecodedScene, ScenePool
from data_pipeline.sampling.symmetry import Symmetry

SIDE = 5  # of a window, in views
_SCORED = 8  # views of each example: neighbours are too alike for all to be worth their time
_SMALL_GRIDS = [(1, 2), (1, 3), (1, 5), (1, 5), (2, 2), (2, 2), (3, 3), (3, 3), (3, 5), (4, 4)]

_SMALL_GRID, _OTHER_BLUR, _DAMAGED = 0.2, 0.08, 0.09  # shares of examples
_VIGNETTED, _REVERSED, _FAINT, _REFOCUSED = 0.05, 0.1, 0.03, 0.4
_DEVELOPED = 0.3  # share of rendered examples
_UNHELPED = 0.08  # share of scored views


def window_slots(count: int) -> range:
    """Where along one axis of a window `count` views go: around its centre."""
    return range(SIDE // 2 - count // 2, SIDE // 2 - count // 2 + count)


class WindowSampler:
    """Gives what `Fusion.patch_loss` takes.

    `inputs` (count, 25, crop, crop, 3) are zero where not `present`. `truth` holds the `chosen`
    views, `scale` times larger. Those not `helped` are to be made without their neighbours.
    """

    name = "window"

    def __init__(
        self, scenes: Sequence[DecodedScene], crop: int, scale: int, planes: Image
    ) -> None:
        self._side, self._scale, self._planes = scale * crop, scale, planes
        # A crop is shrunk as a frame of its own: only at a frame's border do the nets see padding.
        self._bicubic = matrix_of(lambda image: shrink(image, scale), self._side)
        centres = scale * np.arange(crop) + (scale - 1) / 2
        self._distance = np.abs(np.arange(self._side) - centres[:, None]) / scale
        # Scenes with only a cross or a star of views would crowd out full windows.
        whole = [scene for scene in scenes if len(scene.views) == np.prod(scene.shape.grid)]
        if all(scene.rendered for scene in whole):
            whole = list(scenes)
        self._pool = ScenePool(whole, self._windows, self._side, "two neighbouring views")

    def __call__(self, rng: Generator, count: int) -> dict[str, Image]:
        return stack_examples([self._example(rng, *one) for one in self._pool.draw(rng, count)])

    def _windows(self, scene: DecodedScene) -> list[list[tuple[Position, Grid]]]:
        """One option: the scene's fullest windows, as (first view, size)."""
        sides = range(1, SIDE + 1)
        for size in sorted(product(sides, sides), key=np.prod, reverse=True)[:-1]:
            firsts = [at for at in scene.views if scene.has(_block(at, size))]
            if firsts:
                return [[(first, size) for first in firsts]]
        return []

    def _example(
        self,
        rng: Generator,
        scene: DecodedScene,
        windows: list[tuple[Position, Grid]],
        where: list[float],
    ) -> dict[str, ArrayLike]:
        first, size = windows[rng.integers(len(windows))]
        if rng.random() < _SMALL_GRID:
            part = np.minimum(size, rng.permutation(rng.choice(_SMALL_GRIDS)))
            top, left = first + rng.integers(size - part + 1)
            first, size = (top, left), (part[0], part[1])
        views = self._crop(rng, scene, first, size, where)
        views *= min(rng.uniform(0.7, 1.6), 1 / float(views.max() + 1e-3))
        if scene.rendered and rng.random() < _DEVELOPED:
            views = develop(views, rng)
        if rng.random() < _FAINT:  # down to blank, at any level
            contrast = max(0, rng.uniform(-0.3, 0.3))
            views = contrast * views + (1 - contrast) * min(1, rng.uniform(0, 1.1))
        if rng.random() < _VIGNETTED:
            views = vignette(views, rng)
        blur = self._blur(rng)
        small = blur @ (views @ blur.T)
        if rng.random() < _DAMAGED:
            small = damage(small, rng)

        turn = Symmetry.draw(rng, _REVERSED)
        order = turn.cameras(np.arange(len(views)).reshape(size))
        small, truth = turn.pixels(small.clip(0, 1)), turn.pixels(views)
        colours = rng.permutation(3) if rng.random() < 0.5 else np.arange(3)

        slots = np.add.outer(
            SIDE * np.array(window_slots(len(order))), window_slots(order.shape[1])
        )
        inputs, present = np.zeros((SIDE**2, *small.shape[2:], 3), np.float32), np.zeros(SIDE**2)
        inputs[slots], present[slots] = np.moveaxis(small[order], 2, -1)[..., colours], 1
        picked = np.resize(rng.permutation(order.size), _SCORED)
        return {
            "inputs": inputs,
            "present": present,
            "planes": self._planes,
            "chosen": slots.flat[picked],
            "helped": rng.random(_SCORED) > _UNHELPED,
            "truth": np.moveaxis(truth[order.flat[picked]], 1, -1)[..., colours],
        }

    def _crop(
        self, rng: Generator, scene: DecodedScene, first: Position, size: Grid, where: list[float]
    ) -> Image:
        """Some are refocused by a pixel a view, so that one scene shows many ways to alias."""
        low, high, spare = scene.parallax.low, scene.parallax.high, SIDE - 1
        shift, reach = rng.choice([-1, 1]), self._scale * self._planes.max()
        fits = min(scene.shape.height, scene.shape.width) >= self._side + spare
        if not (rng.random() < _REFOCUSED and fits and max(high + shift, -low - shift) < reach):
            return scene.crop(_block(first, size), self._side, where)
        wide = scene.crop(_block(first, size), self._side + spare, where)
        corners = spare // 2 + shift * (np.array(_block((0, 0), size)) - spare // 2)
        pairs = zip(wide, corners, strict=True)
        return np.array([view[:, y : y + self._side, x : x + self._side] for view, (y, x) in pairs])

    def _blur(self, rng: Generator) -> Image:
        """The matrix that shrinks: mostly MATLAB's bicubic, at times a sensor's or a lens's."""
        if rng.random() > _OTHER_BLUR:
            return self._bicubic
        if rng.random() < 0.35:
            weights = (self._distance < 0.5).astype(float)
        else:
            weights = np.exp(-0.5 * (self._distance / rng.uniform(0.3, 0.52)) ** 2)
            weights[weights < 1e-6] = 0  # denormal numbers are slow to multiply
        return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


def _block(first: Position, size: Grid) -> list[Position]:
    return [(first[0] + row, first[1] + column) for row, column in np.ndindex(size)]
