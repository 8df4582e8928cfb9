"""`--init`: starting from saved weights."""

from collections.abc import Sequence

import keras

from data_pipeline.errors import InputError
from models.catalogue import locate
from models.loading import load_model


def initialise(model: keras.Model, sources: Sequence[str]) -> None:
    """Copy each of the model's parts from the last source that has a part of that name."""
    parts = {part.name: part for part in model.layers}
    unset = set(parts)
    for source in sources:
        found = [part for part in load_model(locate(source)).layers if part.name in parts]
        if not found:
            raise InputError(f"--init {source} has no {' or '.join(parts)} net to start from")
        for part in found:
            parts[part.name].set_weights(part.get_weights())
            unset.discard(part.name)
    if sources and unset:
        raise InputError(f"--init gives no weights for the {' or '.join(unset)} net; add its run")
