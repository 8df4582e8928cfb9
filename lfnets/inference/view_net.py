"""A `ViewNet` on a whole light field: it makes the luma, and bicubic the colour."""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from data_pipeline.colour import from_ycbcr, to_ycbcr
from data_pipeline.errors import InputError
from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.pixels import Image
from data_pipeline.resize import enlarge
from lfnets.inference.graphs import frozen
from lfnets.inference.tiling import run_tiled
from models.view_net import ViewNet


class ViewNetMethod:
    def __init__(self, model: ViewNet, name: str) -> None:
        self._model, self._name = model, name
        self._graph = frozen(model, model.call, [tf.TensorSpec((1, None, None, 1))])

    def __call__(
        self, field: LightField, scale: int, grid: Grid
    ) -> Iterator[tuple[Position, Image]]:
        if (scale, grid) != (self._model.scale, field.grid):
            raise InputError(f"{self._name} only enlarges views, by {self._model.scale}")
        return ((position, self._enlarge(view)) for position, view in field.views())

    def _enlarge(self, view: Image) -> Image:
        large, halo = enlarge(to_ycbcr(view), self._model.scale), self._model.halo
        large[..., :1] = run_tiled(
            lambda rows, columns: np.asarray(self._graph(large[None, rows, columns, :1])),
            (large.shape[0], large.shape[1]),
            halo,
            256 + 2 * halo,
        )[0]
        return from_ycbcr(large).clip(0, 1)
