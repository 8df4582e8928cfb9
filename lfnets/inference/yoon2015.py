"""The 2015 networks on a whole light field. They take the same passes as LFCNN."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from data_pipeline.light_field import Grid
from data_pipeline.pixels import Image
from data_pipeline.resize import enlarge
from data_pipeline.sampling.patterns import Pattern
from lfnets.inference.compiled import CompiledStack
from lfnets.inference.lfcnn import LFCNNMethod, fill, stacked, unstacked
from models.lfcnn import HORIZONTAL
from models.yoon2015 import Yoon2015


class Yoon2015Method(LFCNNMethod):
    """The spatial nets belong to the input types, so one pass of each half runs as one."""

    _model: Any

    def __init__(self, model: Yoon2015, name: str) -> None:
        super().__init__(model, name)
        self._spatial = cache(self._compile_spatial)

    def _passes(self, views: Iterator[Image], spatial: int, grids: list[Grid]) -> Iterator[Image]:
        if not spatial or len(grids) == 1:
            return super()._passes(views, spatial, grids)
        views = super()._passes(views, spatial - 1, [])
        blurred = (enlarge(view, self._model.scale) for view in views)
        both = fill(blurred, grids[0], grids[1], self._both, self._sharpen)
        return super()._passes(both, 0, grids[1:])

    def _both(self, kind: Pattern, *views: Image) -> Image:
        spatial, angular, planes = self._spatial(kind.name), self._stack(kind.name), stacked(views)
        if self._model.order == "sa":
            return unstacked(angular(spatial(planes)))
        return unstacked(spatial(np.concatenate([planes, angular(planes)], -1)))

    def _sharpen(self, view: Image) -> Image:
        """A view on its own stands for each of a horizontal pair, as if without disparity."""
        copies = [view] * (2 if self._model.order == "sa" else 3)
        return unstacked(self._spatial(HORIZONTAL.name)(stacked(copies)))

    def _compile_spatial(self, kind: str) -> CompiledStack:
        return CompiledStack(self._model.spatial.stacks[kind], "float32")

    def _compile(self, kind: str) -> CompiledStack:
        layers = self._model.angular.stacks[kind]
        return CompiledStack(layers, layers[0].compute_dtype)
