"""What this machine offers TensorFlow."""

import os
from contextlib import suppress
from functools import cache

import keras
import tensorflow as tf
from numpy._core._multiarray_umath import __cpu_features__ as cpu_features

from data_pipeline.errors import InputError
from lfnets.inference.remap import remap
from models.compute import Compute


@cache
def prepare_devices() -> None:
    """Call before making a model: GPU memory is then taken as needed, not all at once."""
    if keras.backend.backend() != "tensorflow":
        raise InputError(
            f"Keras is set to use {keras.backend.backend()}; set KERAS_BACKEND=tensorflow"
        )
    for gpu in tf.config.list_physical_devices("GPU"):
        with suppress(RuntimeError):  # the calling program has already started the GPU its own way
            tf.config.experimental.set_memory_growth(gpu, True)


def fastest_dtype() -> str:
    """bfloat16 where oneDNN can use the processor's instructions for it, which doubles speed."""
    chosen = os.environ.get("LFNETS_PRECISION")
    if chosen not in (None, "", "float32", "bfloat16"):
        raise InputError(f"LFNETS_PRECISION is {chosen}; expected float32 or bfloat16")
    native = (
        cpu_features.get("AVX512BF16", False)
        and os.environ.get("TF_ENABLE_ONEDNN_OPTS", "1").lower() not in ("0", "false")
        and not tf.config.get_visible_devices("GPU")
    )
    return chosen or ("bfloat16" if native else "float32")


def fastest_compute() -> Compute:
    on_gpu = tf.config.get_visible_devices("GPU")
    return Compute(fastest_dtype()) if on_gpu else Compute(fastest_dtype(), remap)
