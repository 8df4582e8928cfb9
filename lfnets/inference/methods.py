"""The table of upscaling methods: from a name or a path to something that runs."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from os import PathLike, fspath
from pathlib import Path

from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.pixels import Image
from data_pipeline.resize import cubic, linear
from lfnets.baselines.interpolation import interpolate
from models.catalogue import locate

# Given a whole field, a scale and the output grid, a method yields each output view in [0, 1].
# If it cannot do the job, it raises InputError when called, before any work.
Method = Callable[[LightField, int, Grid], Iterator[tuple[Position, Image]]]
ModelChoice = str | PathLike[str] | Method | None

DEFAULT = "lfcnn"
BASELINES: dict[str, Method] = {
    "bilinear": partial(interpolate, linear),
    "bicubic": partial(interpolate, cubic),
}


def open_method(model: ModelChoice) -> Method:
    if callable(model):
        return model
    name = DEFAULT if model is None else fspath(model)
    if name in BASELINES:
        return BASELINES[name]
    path = locate(name, tuple(BASELINES))
    return _open_network(path.absolute(), name, path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _open_network(path: Path, name: str, modified: int) -> Method:
    """Cached, so that later calls are warm. `modified` makes a retrained file load afresh."""
    from lfnets.inference.lfcnn import LFCNNMethod
    from lfnets.inference.runtime import fastest_dtype, prepare_devices
    from models.loading import load_model

    prepare_devices()
    return LFCNNMethod(load_model(path), name, fastest_dtype())
