"""Examples for the default depth model: a star of views, its matching costs and the truth."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from data_pipeline.matching import ARMS, WHITE, Star, star_views
from data_pipeline.pixels import Image
from data_pipeline.sampling import stack_examples
from data_pipeline.sampling.scenes import DecodedScene, ScenePool
from data_pipeline.sampling.symmetry import Symmetry

MARGIN = 19
_REACH = MARGIN - 3  # of a label
_LABELS = 10  # of each example: those that its truth needs, and a few rivals
_SLOTS = 4 * len(ARMS)
_STEPS = [(1, 2, 3, 4)] * 18 + [(1, 2, 3), (1, 2), (1, 2), (2, 4), (1,), (4,)]
_LAYOUTS = [range(8)] * 14 + [(0, 2, 4, 6)] * 7 + [(0, 4), (0, 4), (4, 5, 6), (4,)]
_NOISY, _GLOSSY, _FAINT, _GREY, _REVERSED = 0.2, 0.12, 0.12, 0.08, 0.03  # shares of examples


class StarSampler:
    """Gives `Star.evidence`, padded to a whole star, with the `truth`."""

    name = "star"

    def __init__(self, scenes: Sequence[DecodedScene], crop: int) -> None:
        self._crop, self._side = crop, crop + 2 * MARGIN
        needs = "true disparity, and a view beside the centre one"
        self._pool = ScenePool(scenes, self._steps, self._side, needs)

    def __call__(self, rng: Generator, count: int) -> dict[str, Image]:
        drawn = self._pool.draw(rng, count)
        return stack_examples([self._example(rng, scene, steps) for scene, steps, _ in drawn])

    def _steps(self, scene: DecodedScene) -> list[tuple[int, ...]]:
        if scene.disparity is None or scene.centre not in scene.views:
            return []
        return [
            steps
            for steps in _STEPS
            if (steps[-1] == 1 or steps[-1] * scene.parallax.typical < _REACH)
            and any(at in scene.views for *_, at in star_views(scene.centre, steps[-1:]))
        ]

    def _example(
        self, rng: Generator, scene: DecodedScene, steps: tuple[int, ...]
    ) -> dict[str, ArrayLike]:
        every = [view for view in star_views(scene.centre, steps) if view[2] in scene.views]
        layout = _LAYOUTS[rng.integers(len(_LAYOUTS))]
        arms, along, positions = zip(*[v for v in every if v[0] in layout] or every, strict=True)
        where = self._near_edges(rng, scene)
        views = scene.crop([scene.centre, *positions], self._side, where)
        if rng.random() < _GLOSSY:
            cameras = np.subtract([scene.centre, *positions], scene.centre)
            views += _highlight(
                cameras * scene.truth(self._side, where).mean(), cameras, self._side, rng
            )
        views = _recolour(views, rng)

        turn, inner = Symmetry.draw(rng, _REVERSED), slice(MARGIN, -MARGIN)
        truth = turn.pixels(scene.truth(self._side, where))[inner, inner] * steps[-1]
        truth = -truth if turn.reversed else truth
        ways = turn.offsets(ARMS[list(arms)])
        stored = [cv2.merge(list(view)) for view in turn.pixels(views.astype(np.int16))]
        star = Star(
            stored[0][inner, inner].copy(),
            stored[1:],
            (ways[:, None] == ARMS).all(2).argmax(1),
            (ways * np.divide(along, steps[-1])[:, None]).astype(np.float32),
        )
        evidence = star.evidence(_labels(truth, rng))
        for name, axis in ("lumas", 0), ("offsets", 0), ("mean", 1), ("slope", 1):
            padding = np.zeros((evidence[name].ndim, 2), int)
            padding[axis, 1] = _SLOTS - len(arms)
            evidence[name] = np.pad(evidence[name], padding)
        return {**evidence, "truth": truth}

    def _near_edges(self, rng: Generator, scene: DecodedScene) -> list[float]:
        """Most errors are at jumps in depth: of a few places, take the one that has most."""

        def jumps(where: list[float]) -> int:
            truth = scene.truth(self._side, where)[MARGIN:-MARGIN, MARGIN:-MARGIN]
            return sum(int((np.abs(np.diff(truth, axis=axis)) > 0.1).sum()) for axis in (0, 1))

        return max(rng.random((rng.integers(1, 4), 2)).tolist(), key=jumps)


def _highlight(moves: Image, cameras: Image, side: int, rng: Generator) -> Image:
    """A soft reflection, which lies behind its surface: (views, 1, side, side)."""
    places = side * rng.uniform(0.2, 0.8, 2) - moves + rng.uniform(0.1, 1.5) * cameras
    widths = np.exp(rng.uniform(np.log(4), np.log(30), (2, 1)))
    profiles = np.exp(-np.minimum(((np.arange(side) - places[..., None]) / widths) ** 2, 30))
    down, across = profiles.astype(np.float32).swapaxes(0, 1)
    return rng.uniform(0.03, 0.25) * down[:, None, :, None] * across[:, None, None]


def _recolour(views: Image, rng: Generator) -> Image:
    """(views, 3, height, width), out of `WHITE`: other colours, less contrast, and noise."""
    if rng.random() < _FAINT:  # a few 8-bit levels from end to end
        levels = np.rint(255 * (rng.uniform(0.04, 0.3) * views + rng.uniform(0, 0.5)))
        views = np.divide(levels, 255, dtype=np.float32)
    mixing = np.eye(3)[rng.permutation(3)] * rng.uniform(0.6, 1.4, 3)
    if rng.random() < _GREY:
        mixing = np.full((3, 3), 1 / 3)
    mixing *= WHITE * np.exp(rng.uniform(-0.6, 0.4))
    views = (mixing.astype(np.float32) @ views.reshape(len(views), 3, -1)).reshape(views.shape)
    if rng.random() < _NOISY:
        sigma = WHITE / 255 * float(np.exp(rng.uniform(np.log(0.4), np.log(20))))
        views += sigma * rng.standard_normal(views.shape, np.float32)
    return (views + 0.5).clip(0, 2 * WHITE)


def _labels(truth: Image, rng: Generator) -> Image:
    every = np.arange(-_REACH, _REACH + 1, dtype=np.float32)
    below = np.floor(truth).astype(int).ravel().clip(-_REACH, _REACH - 1) + _REACH
    needed = np.convolve(np.bincount(below, minlength=len(every) - 1), [1, 1])
    nearby = np.convolve(needed > 0, [1, 2, 3, 4, 0, 4, 3, 2, 1], "same")
    # Far rivals are needed too: in a plain region, they match as well as the truth does.
    priority = needed + (0.7 + 0.3 * nearby / nearby.max()) * rng.random(len(every))
    return every[np.sort(np.argsort(-priority)[:_LABELS])]
