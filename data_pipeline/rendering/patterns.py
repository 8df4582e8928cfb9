"""Random grey patterns, (height, width) in [0, 1]: the stuff of both textures and outlines."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from data_pipeline.pixels import Image

Size = tuple[int, int]  # (height, width)

_LETTERS = list(string.ascii_letters + string.digits + " " * 10)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def smooth_noise(rng: Generator, size: Size, cell: float) -> Image:
    """Unit-variance noise, unbounded, whose features are about `cell` pixels wide."""
    coarse = rng.standard_normal([int(side / cell) + 2 for side in size], np.float32)
    return np.asarray(cv2.resize(coarse, size[::-1], interpolation=cv2.INTER_CUBIC), np.float32)


def clouds(rng: Generator, size: Size) -> Image:
    """Octaves of noise, from plaster to mist as the fine ones weaken."""
    finest, decay = log_uniform(rng, 1.5, 6), rng.uniform(0.45, 1)
    total = np.zeros((2, 2), np.float32)
    for octave in range(6):
        level = [int(side / (finest * 2 ** (5 - octave))) + 2 for side in size]
        total = _stretch(total, (level[0], level[1]))
        total += decay**octave * rng.standard_normal(level, np.float32)
    total = (total - total.mean()) / (total.std() + 1e-6)
    return (0.5 + 0.2 * _stretch(total, size)).clip(0, 1)


def grain(rng: Generator, size: Size) -> Image:
    """Noise drawn out in one direction, as in fur, straw or brushed metal."""
    along, across = turned_axes(rng, size)
    noise = rng.random((256, 256), np.float32)
    x, y = along / log_uniform(rng, 8, 60), across / log_uniform(rng, 1.5, 6)
    streaks = cv2.remap(noise, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return np.asarray(streaks, np.float32)


def stripes(rng: Generator, size: Size) -> Image:
    """Straight or wavy bands, soft or hard: fences, wood, marble."""
    axis, _ = turned_axes(rng, size)
    return _bands(rng, axis, log_uniform(rng, 6, 70))


def fan(rng: Generator, size: Size) -> Image:
    """Bands that converge or curve: spokes, rings, or boards seen in perspective."""
    y, x = (np.arange(side, dtype=np.float32) - side * rng.uniform(-1, 2) for side in size)
    radius = np.hypot(y[:, None], x)
    around = np.arctan2(y[:, None], x) * radius.mean()
    axis = around if rng.random() < 0.6 else radius**2 / (2 * radius.mean())
    return _bands(rng, axis, log_uniform(rng, 6, 30))


def weave(rng: Generator, size: Size) -> Image:
    """Two crossed sets of bands: chequers, mesh, cloth."""
    period = log_uniform(rng, 8, 80)
    warp, weft = (_bands(rng, axis, period) for axis in turned_axes(rng, size))
    return np.abs(warp - weft) if rng.random() < 0.5 else np.maximum(warp, weft)


def bricks(rng: Generator, size: Size) -> Image:
    along, across = turned_axes(rng, size)
    height = log_uniform(rng, 10, 60)
    width = height * rng.uniform(1, 3)
    course = np.floor(across / height)
    along += course * (width * rng.choice([0, 0.5]).item())
    brick = np.floor(along / width)
    inset = np.minimum(along - brick * width, across - course * height)
    shades = rng.uniform(0.4, 1, 256).astype(np.float32)
    shade = shades[(brick + 37 * course).astype(np.int32) & 255]
    return np.asarray(shade * (np.abs(inset - 2) - rng.uniform(0.5, 1.5)).clip(0, 1), np.float32)


def cells(rng: Generator, size: Size) -> Image:
    """Distance from scattered points: pebbles, scales, or dots where it is cut off."""
    spacing = log_uniform(rng, 8, 60)
    seeds = np.ones(size, np.uint8)
    seeds.flat[rng.integers(seeds.size, size=int(seeds.size / spacing**2) + 1)] = 0
    distance = np.asarray(cv2.distanceTransform(seeds, cv2.DIST_L2, 5), np.float32)
    if rng.random() < 0.5:
        return (spacing * rng.uniform(0.15, 0.4) - distance).clip(0, 1)
    return (1 - distance / spacing).clip(0, 1)


def text(rng: Generator, size: Size) -> Image:
    canvas = np.zeros(size, np.uint8)
    line = int(log_uniform(rng, 16, 80))
    font = int(rng.choice([cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_TRIPLEX]))
    for baseline in range(line, size[0] + line, line):
        words = "".join(rng.choice(_LETTERS, 3 * size[1] // line + 1))
        cv2.putText(canvas, words, (0, baseline), font, line / 34, 255, 1 + line // 30, cv2.LINE_AA)
    turn = cv2.getRotationMatrix2D((size[1] / 2, size[0] / 2), rng.normal(0, 25), 1)
    turned = cv2.warpAffine(canvas, turn, size[::-1], borderMode=cv2.BORDER_WRAP)
    return np.divide(turned, 255, dtype=np.float32)


def strokes(rng: Generator, size: Size, count: int | None = None) -> Image:
    """Thin lines and arcs: drawings, wires, twigs."""
    canvas = np.zeros(size, np.uint8)
    t = np.linspace(0, 1, 24)[:, None]
    for _ in range(count or int(log_uniform(rng, 10, 80))):
        start, bend, end = rng.uniform(-0.2, 1.2, (3, 2)) * size[::-1]
        if rng.random() < 0.5:
            bend = (start + end) / 2
        curve = (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end
        width = int(log_uniform(rng, 1, 8))
        cv2.polylines(canvas, [(16 * curve).astype(np.int32)], False, 255, width, cv2.LINE_AA, 4)
    return np.divide(canvas, 255, dtype=np.float32)


def _stretch(image: Image, size: Size) -> Image:
    return np.asarray(cv2.resize(image, size[::-1], interpolation=cv2.INTER_CUBIC), np.float32)


def turned_axes(rng: Generator, size: Size) -> tuple[Image, Image]:
    """Each pixel's coordinates along two perpendicular directions, often nearly upright."""
    angle = rng.uniform(0, np.pi)
    if rng.random() < 0.4:
        angle = rng.integers(2).item() * np.pi / 2 + rng.normal(0, 0.06)
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    y, x = np.arange(size[0], dtype=np.float32)[:, None], np.arange(size[1], dtype=np.float32)
    return cos * x + sin * y, cos * y - sin * x


def _bands(rng: Generator, axis: Image, period: float) -> Image:
    if rng.random() < 0.5:
        cell = log_uniform(rng, 30, 300)
        axis = axis + smooth_noise(rng, axis.shape[:2], cell) * (cell * rng.uniform(0, 0.15))
    hardness = log_uniform(rng, 0.5, period / 6)  # at most, an edge one pixel wide
    wave = np.sin(axis * (2 * np.pi / period)) + rng.uniform(-0.6, 0.6)
    return np.asarray((0.5 + hardness * wave).clip(0, 1), np.float32)
