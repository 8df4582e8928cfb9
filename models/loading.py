"""Opening `.keras` files. They name their classes as registered with Keras, under `lfnets>`."""

import json
import zipfile
from pathlib import Path

import keras

from data_pipeline.errors import InputError
from models.compute import PLAIN, Compute
from models.fusion import Fusion
from models.lfcnn import LFCNN
from models.sweep import Sweep

_CLASSES = {keras.saving.get_registered_name(kind): kind for kind in (LFCNN, Fusion, Sweep)}


def load_model(path: Path, compute: Compute = PLAIN) -> keras.Model:
    """Build one of our classes from the file's settings and read its weights.

    `keras.saving.load_model` would build whatever the file names; this runs nothing from it.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            saved = json.loads(archive.read("config.json"))
        model = _CLASSES[saved["registered_name"]](**saved["config"], compute=compute)
        model.load_weights(path)
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged, or is not a .keras model made by lfnets") from error
    return model
