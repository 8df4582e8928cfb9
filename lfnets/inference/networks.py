"""From a Keras model, or its file, to a method. Importing this imports TensorFlow."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import keras

from data_pipeline.errors import InputError
from lfnets.inference.fusion import FusionMethod
from lfnets.inference.lfcnn import LFCNNMethod
from lfnets.inference.resnet import ResNetMethod
from lfnets.inference.runtime import fastest_compute, prepare_devices
from lfnets.inference.star import StarMethod
from lfnets.inference.sweep import SweepMethod
from lfnets.inference.view_net import ViewNetMethod
from lfnets.inference.yoon2015 import Yoon2015Method
from models.catalogue import locate
from models.fusion import Fusion
from models.lfcnn import LFCNN
from models.loading import load_model
from models.resnet import DepthResNet
from models.star import StarNet
from models.sweep import Sweep
from models.view_net import ViewNet
from models.yoon2015 import Yoon2015

_UPSCALE = {
    LFCNN: LFCNNMethod,
    Yoon2015: Yoon2015Method,
    Fusion: FusionMethod,
    Sweep: SweepMethod,
    ViewNet: ViewNetMethod,
}
_DEPTH = {StarNet: StarMethod, DepthResNet: ResNetMethod}


def method_for(model: keras.Model, name: str) -> Any:
    """A `Method`, or a `DepthMethod`."""
    methods = (_UPSCALE | _DEPTH).items()
    return next(method for kind, method in methods if isinstance(model, kind))(model, name)


def open_network(name: str, depth: bool = False) -> Any:
    """By a shipped model's name or a path. Later calls are warm, unless the file has changed."""
    model, method = _opened(name)
    if isinstance(model, tuple(_DEPTH)) != depth:
        raise InputError(f"{name} is a model for {'upscale' if depth else 'depth'}")
    return method


def count_parameters(name: str) -> int:
    return _opened(name)[0].count_params()


def _opened(name: str) -> tuple[keras.Model, Any]:
    path = locate(name).absolute()
    return _open(path, name, path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _open(path: Path, name: str, modified: int) -> tuple[keras.Model, Any]:
    prepare_devices()
    model = load_model(path, fastest_compute())
    return model, method_for(model, name)
