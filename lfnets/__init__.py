"""Light field super-resolution and depth."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from data_pipeline.errors import InputError
    from data_pipeline.formats import read, write
    from data_pipeline.light_field import LightField
    from data_pipeline.rendering import render_scene
    from lfnets.evaluation.metrics import compare
    from lfnets.inference.disparity import estimate_disparity
    from lfnets.inference.upscaling import upscale

__all__ = [
    "InputError",
    "LightField",
    "compare",
    "estimate_disparity",
    "read",
    "render_scene",
    "upscale",
    "write",
]

_HOMES = {
    "InputError": "data_pipeline.errors",
    "LightField": "data_pipeline.light_field",
    "compare": "lfnets.evaluation.metrics",
    "estimate_disparity": "lfnets.inference.disparity",
    "read": "data_pipeline.formats",
    "render_scene": "data_pipeline.rendering",
    "upscale": "lfnets.inference.upscaling",
    "write": "data_pipeline.formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
