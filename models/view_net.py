"""The base of a network that enlarges one view at a time. Its training and tiling are given."""

from typing import Any

import keras
from keras import KerasTensor as Tensor
from keras import ops

from models.compute import PLAIN, Compute


class ViewNet(keras.Model):
    """A subclass gives `sharpen`, and is listed in `catalogue.CLASSES`."""

    halo = 16  # pixels to each side that the network looks at

    def __init_subclass__(cls) -> None:
        keras.saving.register_keras_serializable("lfnets")(cls)

    def __init__(self, scale: int = 2, compute: Compute = PLAIN) -> None:
        super().__init__(name=type(self).__name__.lower(), dtype="float32")
        self.scale = int(scale)
        luma = keras.Input((None, None, 1))
        self.network = keras.Model(luma, self.sharpen(luma), name=self.name)
        self.built = True

    def sharpen(self, luma: Tensor) -> Tensor:
        """Apply new layers to (batch, height, width, 1) in [0, 1], which bicubic has enlarged."""
        raise NotImplementedError

    def get_config(self) -> dict[str, Any]:
        return {"scale": self.scale}

    def call(self, luma: Tensor, training: bool = False) -> Tensor:
        return self.network(luma, training=training)

    def patch_loss(self, kind: str, batch: dict[str, Tensor]) -> Tensor:
        made = self(batch["inputs"][:, 0], training=True)
        return ops.mean(ops.square(made - batch["originals"][:, 0]))
