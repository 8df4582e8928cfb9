"""The tables of methods: from a name or a path to something that runs."""

from collections.abc import Callable, Iterator
from functools import partial
from os import PathLike, fspath
from typing import Any

from data_pipeline.light_field import Grid, LightField, Position
from data_pipeline.parallax import Parallax
from data_pipeline.pixels import Image
from data_pipeline.resize import cubic, linear
from lfnets.baselines import jeon, mitra, wanner
from lfnets.baselines.interpolation import interpolate
from models.catalogue import locate

# Given a whole field, a scale and the output grid, a method yields each output view in [0, 1].
# If it cannot do the job, it raises InputError when called, before any work.
Method = Callable[[LightField, int, Grid], Iterator[tuple[Position, Image]]]
ModelChoice = str | PathLike[str] | Method | None

# Given a field and the range to search, a depth method gives disparity and confidence.
DepthMethod = Callable[[LightField, Parallax], tuple[Image, Image]]
DepthChoice = str | PathLike[str] | DepthMethod | None

BASELINES: dict[str, Method] = {
    "bilinear": partial(interpolate, linear),
    "bicubic": partial(interpolate, cubic),
    "mitra": mitra.upscale,
    "wanner": wanner.upscale,
}
DEPTH_BASELINES: dict[str, DepthMethod] = {"jeon": jeon.estimate}


def open_method(model: ModelChoice) -> Method:
    if callable(model):
        return model
    name = "default" if model is None else fspath(model)
    if name == "default":
        from lfnets.inference.default import run_default

        return run_default
    return BASELINES.get(name) or _network(name, depth=False)


def open_depth_method(model: DepthChoice) -> DepthMethod:
    if callable(model):
        return model
    name = "star" if model in (None, "default") else fspath(model or "")
    return DEPTH_BASELINES.get(name) or _network(name, depth=True)


def parameters_of(name: str, scale: int, new_views: bool) -> int:
    """How many learned numbers an upscaling method uses for such a job."""
    if name in BASELINES:
        return 0

    from lfnets.inference.networks import count_parameters

    default = [f"fusion-x{scale}"] * (scale > 1) + ["sweep"] * new_views
    return sum(map(count_parameters, default if name == "default" else [name]))


def _network(name: str, depth: bool) -> Any:
    others = "default", *(DEPTH_BASELINES if depth else BASELINES)
    locate(name, others)  # before TensorFlow's slow import

    from lfnets.inference.networks import open_network

    return open_network(name, depth)
