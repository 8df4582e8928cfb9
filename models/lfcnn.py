"""LFCNN: Yoon, Jeon, Yoo, Lee and Kweon, "Light-Field Image Super-Resolution Using Convolutional
Neural Network", IEEE Signal Processing Letters, 2017, section II.

The layers are the paper's. One departure: they see pixels less `CENTRE`, which makes training
converge much sooner and suits bfloat16. The zero padding therefore stands for mid-grey.
"""

from collections.abc import Sequence
from typing import Any

import keras
from keras import KerasTensor as Tensor
from keras import ops

from data_pipeline.sampling.patterns import Pattern
from models.compute import PLAIN, Compute

CENTRE = 0.5

SINGLE = Pattern("single", ((0, 0),))
VERTICAL = Pattern("vertical", ((0, 0), (2, 0)), new=((1, 0),))
HORIZONTAL = Pattern("horizontal", ((0, 0), (0, 2)), new=((0, 1),))
CENTRAL = Pattern("central", ((0, 0), (0, 2), (2, 0), (2, 2)), new=((1, 1),))
INPUT_TYPES = (VERTICAL, HORIZONTAL, CENTRAL)


class SpatialNet(keras.Model):
    """Sharpens one channel of a view that bicubic has enlarged: (batch, height, width, 1)."""

    def __init__(self, hidden_dtype: str = "float32") -> None:
        super().__init__(name="spatial", dtype="float32")
        self.conv1 = paper_conv("conv1", 1, 64, 9, hidden_dtype)
        self.conv2 = paper_conv("conv2", 64, 32, 1, hidden_dtype)
        self.conv3 = paper_conv("conv3", 32, 1, 5, "float32", activation=None)
        self.built = True

    def stack(self) -> list[keras.layers.Conv2D]:
        return [self.conv1, self.conv2, self.conv3]

    def call(self, view: Tensor) -> Tensor:
        return run_stack(self.stack(), view)


class AngularNet(keras.Model):
    """Makes the view between two or four. Each input type has its own first layer.

    Takes {input type: (batch, height, width, views)} for any of the types, and returns
    {input type: (batch, height, width, 1)}.
    """

    def __init__(self, hidden_dtype: str = "float32") -> None:
        super().__init__(name="angular", dtype="float32")
        self.conv1 = {
            kind.name: paper_conv(f"{kind.name}_conv1", len(kind.inputs), 64, 9, hidden_dtype)
            for kind in INPUT_TYPES
        }
        self.conv2 = paper_conv("conv2", 64, 32, 5, hidden_dtype)
        self.conv3 = paper_conv("conv3", 32, 1, 5, "float32", activation=None)
        self.built = True

    def stack(self, kind: str) -> list[keras.layers.Conv2D]:
        return [self.conv1[kind], self.conv2, self.conv3]

    def call(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        return {kind: run_stack(self.stack(kind), views) for kind, views in inputs.items()}


@keras.saving.register_keras_serializable("lfnets")
class LFCNN(keras.Model):
    """The spatial net (unless `scale` is 1), then the angular net (if `new_views`)."""

    def __init__(self, scale: int = 2, new_views: bool = True, compute: Compute = PLAIN) -> None:
        super().__init__(name="lfcnn", dtype="float32")
        self.scale = int(scale)
        self.spatial = SpatialNet(compute.policy) if scale > 1 else None
        self.angular = AngularNet(compute.policy) if new_views else None
        self.built = True

    def get_config(self) -> dict[str, Any]:
        return {"scale": self.scale, "new_views": self.angular is not None}

    def stack(self, kind: str) -> list[keras.layers.Conv2D]:
        """The layers that a single view, or one of the angular input types, passes through."""
        if kind == SINGLE.name:
            return self.spatial.stack() if self.spatial else []
        return self.angular.stack(kind) if self.angular else []

    def call(self, inputs: dict[str, Tensor]) -> dict[str, dict[str, Tensor]]:
        """For each input type's (batch, views, height, width, 1), the `originals` and `new`."""
        return {kind: self._forward(kind, views) for kind, views in inputs.items()}

    def patch_loss(self, kind: str, batch: dict[str, Tensor]) -> Tensor:
        return summed_errors(self._forward(kind, batch["inputs"]), batch)

    def _forward(self, kind: str, views: Tensor) -> dict[str, Tensor]:
        made = {}
        if self.spatial is not None:
            shape = ops.shape(views)
            sharp = self.spatial(ops.reshape(views, (-1, *shape[2:])))
            views = made["originals"] = ops.reshape(sharp, shape)
        if self.angular is not None:
            stacked = ops.moveaxis(views[..., 0], 1, -1)  # (batch, height, width, views)
            made["new"] = self.angular({kind: stacked})[kind][:, None]
        return made


def paper_conv(
    name: str, inputs: int, filters: int, size: int, dtype: str, activation: str | None = "relu"
) -> keras.layers.Conv2D:
    layer = keras.layers.Conv2D(
        filters,
        size,
        padding="same",
        data_format="channels_last",
        activation=activation,
        kernel_initializer=keras.initializers.RandomNormal(stddev=1e-3),  # section II-D
        dtype=dtype,
        name=name,
    )
    layer.build((None, None, None, inputs))
    return layer


def run_stack(stack: Sequence[keras.layers.Conv2D], pixels: Tensor) -> Tensor:
    features = pixels - CENTRE
    for layer in stack:
        features = layer(features)
    return features + CENTRE


def summed_errors(made: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
    """Equations 1 and 2: the sum, over the views made, of their mean squared errors."""
    errors = [ops.square(views - batch[part]) for part, views in made.items()]
    return sum(ops.sum(ops.mean(error, axis=(0, 2, 3, 4))) for error in errors)
