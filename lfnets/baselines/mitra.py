"""Mitra and Veeraraghavan, "Light Field Denoising, Light Field Superresolution and Stereo Camera
Based Refocussing using a GMM Light Field Patch Prior", CVPR Workshops 2012.

Patches of one disparity follow one Gaussian. A patch's disparity is that of the subspace nearest
to it, and the new pixels are that Gaussian's linear estimate (LMMSE). A flat scene's views are
shifts of one image, so each covariance follows from the power spectrum of training images.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from data_pipeline.grids import cells
from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.parallax import estimate_parallax
from data_pipeline.pixels import Image
from data_pipeline.rendering import SceneKind, rendered_set
from data_pipeline.resize import matrix_of, shrink

_PATCH, _MADE, _STRIDE = 6, 4, 2  # in input pixels: what is seen, its middle, and the step
_NOISE = 0.01
_REACH = 3.0  # pixels between input views; beyond it, a patch's views hardly overlap
_SPECTRUM = 64  # its side
_BAND = 64  # rows of patches at a time

_Matrix = NDArray[np.floating[Any]]


def upscale(field: LightField, scale: int, grid: Grid) -> Iterator[tuple[Position, Image]]:
    parallax = estimate_parallax(field)
    low, high = np.clip([parallax.low - 0.5, parallax.high + 0.5], -_REACH, _REACH)
    disparities = np.arange(round(10 * low), round(10 * high) + 1) / 10
    corners = [(y, x) for y, x in np.ndindex(*np.minimum(field.grid, 2))]
    baseline = np.abs(parallax.baseline)
    gaussians = [_Gaussian(d * baseline, corners, scale) for d in sorted(disparities, key=abs)]
    for (rows, down), (columns, across) in product(
        *map(cells, field.grid, grid, parallax.baseline, strict=True)
    ):
        views = np.array([field.load((rows[y], columns[x])) for y, x in corners])
        places = tuple(product(down.values(), across.values()))
        yield from zip(product(down, across), _cell(views, places, gaussians, scale), strict=True)


class _Gaussian:
    """For patches less their mean, whose points move by `move` = (y, x) across the cell."""

    def __init__(self, move: _Matrix, corners: list[Position], scale: int) -> None:
        self._move, self._scale = move, scale
        self._seen = [self._coordinates(at, np.arange(_PATCH)) for at in corners]
        raw = np.block([[self._between(a, b, 2) for b in self._seen] for a in self._seen])
        self._centring, self._with_mean = np.eye(len(raw)) - 1 / len(raw), raw.mean(0)
        covariance = self._centring @ raw @ self._centring
        self._inverse = np.linalg.inv(covariance + _NOISE**2 * np.eye(len(raw)))
        # One rank for all disparities, or the largest subspace would always win.
        rank = np.prod(_PATCH + np.max(corners, 0))
        self.subspace = np.linalg.eigh(covariance)[1][:, -rank:].astype(np.float32)
        self.estimator = cache(self._estimator)

    def _estimator(self, place: tuple[float, float]) -> Image:
        """From a patch to the middle of the view at this place in the cell."""
        pixels = (np.arange(self._scale * _MADE) + 0.5) / self._scale + (_PATCH - _MADE - 1) / 2
        made = self._coordinates(place, pixels)
        cross = np.hstack([self._between(made, seen, 1) for seen in self._seen]) - self._with_mean
        return (cross @ self._centring @ self._inverse).T.astype(np.float32)

    def _coordinates(self, camera: tuple[float, float], pixels: NDArray[Any]) -> _Matrix:
        """(2, pixels): y and x on the scene's plane, in output pixels."""
        return self._scale * (pixels + (self._move * camera)[:, None])

    def _between(self, first: _Matrix, second: _Matrix, blurred: int) -> _Matrix:
        """The covariance of two square grids of pixels, of which 1 or 2 have been shrunk."""
        frequencies = np.fft.fftfreq(_SPECTRUM)
        lags = first[:, :, None] - second[:, None]
        down, across = np.cos(2 * np.pi * lags.reshape(2, -1, 1) * frequencies)
        response = _response(self._scale) ** blurred
        joint = ((down * response) @ _power() @ (across * response).T).reshape(lags.shape[1:] * 2)
        return joint.transpose(0, 2, 1, 3).reshape(first.shape[1] ** 2, -1)


def _cell(
    views: Image, places: tuple[tuple[float, float], ...], gaussians: list[_Gaussian], scale: int
) -> Iterator[Image]:
    _, height, width, channels = views.shape
    margin, side, step = _PATCH - _STRIDE - 1, scale * _MADE, scale * _STRIDE
    padding = [(0, 0), (0, 0), (margin, margin + 1), (margin, margin + 1)]
    padded = np.pad(views.transpose(3, 0, 1, 2), padding, "symmetric")
    windows = sliding_window_view(padded, (_PATCH, _PATCH), (2, 3))[:, :, ::_STRIDE, ::_STRIDE]
    down, across = windows.shape[2:4]

    def bands() -> Iterator[tuple[int, Image, Image]]:
        for top in range(0, down, _BAND):
            band = windows[:, :, top : top + _BAND].transpose(2, 3, 0, 1, 4, 5)
            patches = band.reshape(-1, channels, len(views) * _PATCH**2)
            mean = patches.mean(2, keepdims=True)
            yield top, patches - mean, mean

    nearest = [_nearest(patches.mean(1), gaussians) for _, patches, _ in bands()]
    for place in places:
        total = np.zeros((down + 1, step, across + 1, step, channels), np.float32)
        for (top, patches, mean), chosen in zip(bands(), nearest, strict=True):
            made = np.empty((len(patches), channels, side**2), np.float32)
            for index in np.unique(chosen):
                own = chosen == index
                made[own] = np.tensordot(patches[own], gaussians[index].estimator(place), 1)
            quarters = (made + mean).reshape(-1, across, channels, 2, step, 2, step)
            for y, x in np.ndindex(2, 2):
                part = quarters[:, :, :, y, :, x].transpose(0, 3, 1, 4, 2)
                total[top + y : top + y + len(part), :, x : x + across] += part
        whole = total.reshape(step * (down + 1), -1, channels)
        yield (whole[step : step + scale * height, step : step + scale * width] / 4).clip(0, 1)


def _nearest(patches: Image, gaussians: list[_Gaussian]) -> NDArray[np.intp]:
    return np.argmax([np.square(patches @ g.subspace).sum(1) for g in gaussians], 0)


@cache
def _power() -> _Matrix:
    """Of rendered training scenes, made alike under flips; it sums to their variance."""
    scenes = rendered_set("train", 24, SceneKind((1, 1), (2 * _SPECTRUM,) * 2))
    tiles = sliding_window_view([s.view(0, 0).mean(2) for s in scenes], (_SPECTRUM,) * 2, (1, 2))
    tiles, taper = tiles[:, ::32, ::32], np.outer(*[np.hanning(_SPECTRUM)] * 2)
    spectra = np.fft.fft2((tiles - tiles.mean((3, 4), keepdims=True)) * taper)
    power = np.mean(np.abs(spectra) ** 2, (0, 1, 2)) / (np.square(taper).sum() * _SPECTRUM**2)
    power = power + power[-np.arange(_SPECTRUM)]
    return (power + power.T) / 4


@cache
def _response(scale: int) -> _Matrix:
    """Of MATLAB's bicubic reduction, at each frequency."""
    taps = matrix_of(lambda image: shrink(image, scale), 5 * scale)[2]
    distances = np.arange(len(taps)) - (len(taps) - 1) / 2
    return np.cos(2 * np.pi * np.outer(np.fft.fftfreq(_SPECTRUM), distances)) @ taps
