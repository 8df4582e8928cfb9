"""Cutting random training examples from scenes, in NumPy. `patches` feeds them to TensorFlow."""

from typing import Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from data_pipeline.pixels import Image


class Sampler(Protocol):
    """One kind of example. A model's `patch_loss` is given the name with each batch."""

    @property
    def name(self) -> str: ...

    def __call__(self, rng: Generator, count: int) -> dict[str, Image]:
        """Arrays of fixed shapes, each with `count` examples along its first axis."""


def stack_examples(examples: list[dict[str, ArrayLike]]) -> dict[str, Image]:
    return {name: np.array([one[name] for one in examples], np.float32) for name in examples[0]}
