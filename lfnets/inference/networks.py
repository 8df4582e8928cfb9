"""From a Keras model, or its file, to a method. Importing this imports TensorFlow."""

from functools import lru_cache
from pathlib import Path

import keras

from lfnets.inference.fusion import FusionMethod
from lfnets.inference.lfcnn import LFCNNMethod
from lfnets.inference.methods import Method
from lfnets.inference.runtime import fastest_compute, prepare_devices
from lfnets.inference.sweep import SweepMethod
from models.catalogue import locate
from models.fusion import Fusion
from models.lfcnn import LFCNN
from models.loading import load_model
from models.sweep import Sweep

_METHODS = {LFCNN: LFCNNMethod, Fusion: FusionMethod, Sweep: SweepMethod}


def method_for(model: keras.Model, name: str) -> Method:
    return _METHODS[type(model)](model, name)


def open_network(name: str) -> Method:
    """By a shipped model's name or a path. Later calls are warm, unless the file has changed."""
    path = locate(name).absolute()
    return _open(path, name, path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _open(path: Path, name: str, modified: int) -> Method:
    prepare_devices()
    return method_for(load_model(path, fastest_compute()), name)
