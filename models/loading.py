"""Opening `.keras` files. They name their classes as registered with Keras, under `lfnets>`."""

import json
import zipfile
from pathlib import Path

import keras

from data_pipeline.errors import InputError
from models.catalogue import CLASSES, model_class
from models.compute import PLAIN, Compute


def load_model(path: Path, compute: Compute = PLAIN) -> keras.Model:
    """Build one of our classes from the file's settings and read its weights.

    `keras.saving.load_model` would build whatever the file names; this runs nothing from it.
    """
    ours = {keras.saving.get_registered_name(kind): kind for kind in map(model_class, CLASSES)}
    try:
        with zipfile.ZipFile(path) as archive:
            saved = json.loads(archive.read("config.json"))
        if saved["config"].get("scale", 1) not in (1, 2, 4):
            raise ValueError("its scale is not one of ours")
        model = ours[saved["registered_name"]](**saved["config"], compute=compute)
        model.load_weights(path)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged, or is not a .keras model made by lfnets") from error
    return model
