"""`--init`: starting from saved weights."""

from collections.abc import Sequence

import keras

from data_pipeline.errors import InputError
from models.catalogue import CLASSES, locate, model_class
from models.loading import load_model


def initialise(model: keras.Model, sources: Sequence[str]) -> None:
    """Copy each of the model's parts from the last source that has it.

    A part's weights whose shape differs, as the last layer's do at another scale, stay as they are.
    """
    parts = _parts(model)
    unset = set(parts)
    for source in sources:
        found = {name: p for name, p in _parts(load_model(locate(source))).items() if name in parts}
        if not found:
            raise InputError(f"--init {source} has no {' or '.join(parts)} net to start from")
        for name, part in found.items():
            for own, saved in zip(parts[name].weights, part.weights, strict=True):
                if own.shape == saved.shape:
                    own.assign(saved)
        unset -= set(found)
    if sources and unset:
        raise InputError(f"--init gives no weights for the {' or '.join(unset)} net; add its run")


def _parts(model: keras.Model) -> dict[str, keras.Model]:
    """The models within a model, or else that model itself."""
    inner = [layer for layer in model.layers if isinstance(layer, keras.Model)]
    return {part.name: part for part in inner or [model]}


def recipe_name(source: str) -> str:
    """That of the recipe which made these weights."""
    model = load_model(locate(source))
    name = next(name for name in CLASSES if type(model) is model_class(name))
    if name == "yoon2015":
        return f"{name}-{model.order}"
    return model.name if name == "resnet" else name
