"""What a recipe says. `recipes` has the table of them."""

from collections.abc import Callable
from dataclasses import dataclass

import keras

from lfnets.training.material import Rooms, Scenes
from lfnets.training.settings import Stage
from models.compute import Compute


@dataclass(frozen=True)
class Recipe:
    build: Callable[[Compute], keras.Model]
    material: Scenes | Rooms
    batch: int

    optimizer: str
    learning_rate: float
    anneal: bool
    stages: tuple[Stage, ...]  # each starts from the last

    validate_every: int  # steps
    init: tuple[str, ...] = ()  # fine-tuning starts here unless told otherwise
    tuning_rate: float | None = None  # from given weights, where `learning_rate` would undo them
