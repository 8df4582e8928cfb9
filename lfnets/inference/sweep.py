"""The default angular model on a whole light field, a cell of four views at a time."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from math import ceil

import numpy as np
import tensorflow as tf

from data_pipeline.errors import InputError
from data_pipeline.grids import cells
from data_pipeline.light_field import Grid, LightField, Position, Shape
from data_pipeline.parallax import Parallax, estimate_parallax
from data_pipeline.pixels import Image, brightening
from data_pipeline.threads import map_ahead
from lfnets.inference.graphs import frozen
from lfnets.inference.tiling import run_tiled
from models.cell import Target
from models.sweep import HALO, MULTIPLE, PLANE_SPACING, Source, Sweep

_MOST_PLANES = 96


class SweepMethod:
    def __init__(self, model: Sweep, name: str, tile: int = 800) -> None:
        self._model, self._name, self._tile = model, name, tile
        self._graphs = cache(self._trace)

    def __call__(
        self, field: LightField, scale: int, grid: Grid
    ) -> Iterator[tuple[Position, Image]]:
        if scale != 1:
            raise InputError(f"{self._name} only makes new views: give --views, with --scale 1")
        gain = brightening(field.view(*field.centre))
        return self.fill(field.views(), field.shape, grid, estimate_parallax(field), gain)

    def fill(
        self,
        views: Iterator[tuple[Position, Image]],
        shape: Shape,
        grid: Grid,
        parallax: Parallax,
        gain: float,
    ) -> Iterator[tuple[Position, Image]]:
        """Every view of the new grid. `views` are read as needed, and dropped once done with."""
        prepare, synthesise = self._graphs(shape.channels)
        planes, baseline = _planes(parallax)[None], np.abs([parallax.baseline], dtype=np.float32)

        def make(sources: list[Source], y: float, x: float) -> Image:
            def network(rows: slice, columns: slice) -> Image:
                size = rows.stop - rows.start, columns.stop - columns.start
                window = np.array([rows.start, columns.start, *size], np.int32)
                place = np.array([[y, x]], np.float32)
                made = synthesise(sources, planes, np.float32(gain), place, baseline, window)
                return np.asarray(made)

            size = shape.height, shape.width
            return run_tiled(network, size, HALO, self._tile, MULTIPLE)[0].clip(0, 1)

        def jobs() -> Iterator[tuple[Position, Callable[[], Image]]]:
            waiting: dict[Position, tuple[Image, Source]] = {}
            spans = map(cells, shape.grid, grid, parallax.baseline, strict=True)
            for (rows, down), (columns, across) in product(*spans):
                corners = list(product(rows, columns))
                while not all(corner in waiting for corner in corners):
                    position, view = next(views)
                    waiting[position] = view, prepare(view[None], np.float32(gain))
                sources = [waiting[corner][1] for corner in corners]
                for (row, y), (column, x) in product(down.items(), across.items()):
                    if y in (0, 1) and x in (0, 1):
                        yield (row, column), waiting[rows[int(y)], columns[int(x)]][0].copy
                    else:
                        yield (row, column), partial(make, sources, y, x)
                del waiting[min(corners)]

        return map_ahead(lambda job: (job[0], job[1]()), jobs(), 2)

    def _trace(self, channels: int) -> tuple[Callable[..., Source], Callable[..., tf.Tensor]]:
        number, pair = tf.TensorSpec(()), tf.TensorSpec((1, 2))
        view = tf.TensorSpec((1, None, None, channels))
        prepare = tf.function(self._model.prepare, [view, number], autograph=False)
        outputs = prepare.get_concrete_function().structured_outputs
        source = {name: tf.TensorSpec(tensor.shape) for name, tensor in outputs.items()}
        window = tf.TensorSpec((4,), "int32")

        def graph(
            sources: list[Source], planes: tf.Tensor, gain: tf.Tensor, *target: tf.Tensor
        ) -> tf.Tensor:
            return self._model.synthesise(sources, Target(*target), planes, gain)[0]

        synthesise = frozen(
            self._model,
            graph,
            [[source] * 4, tf.TensorSpec((1, None)), number, pair, pair, window],
        )
        return prepare, synthesise


def _planes(parallax: Parallax) -> Image:
    """The measured range, with room for the small or thin things that it overlooks."""
    half = 0.6 * (parallax.high - parallax.low) + 3
    steps = min(max(ceil(half / PLANE_SPACING), 3), _MOST_PLANES // 2)
    middle = (parallax.low + parallax.high) / 2
    return middle + PLANE_SPACING * np.arange(-steps, steps + 1, dtype=np.float32)
