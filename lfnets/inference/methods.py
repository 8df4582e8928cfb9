"""The table of upscaling methods: from a name or a path to something that runs."""

from collections.abc import Callable, Iterator
from functools import partial
from os import PathLike, fspath

from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.pixels import Image
from data_pipeline.resize import cubic, linear
from lfnets.baselines.interpolation import interpolate
from models.catalogue import locate

# Given a whole field, a scale and the output grid, a method yields each output view in [0, 1].
# If it cannot do the job, it raises InputError when called, before any work.
Method = Callable[[LightField, int, Grid], Iterator[tuple[Position, Image]]]
ModelChoice = str | PathLike[str] | Method | None

BASELINES: dict[str, Method] = {
    "bilinear": partial(interpolate, linear),
    "bicubic": partial(interpolate, cubic),
}


def open_method(model: ModelChoice) -> Method:
    if callable(model):
        return model
    name = "default" if model is None else fspath(model)
    if name in BASELINES:
        return BASELINES[name]
    if name == "default":
        from lfnets.inference.default import run_default

        return run_default
    locate(name, ("default", *BASELINES))  # before TensorFlow's slow import

    from lfnets.inference.networks import open_network

    return open_network(name)
