"""The residual encoders of `resnet`, and the decoder that they share."""

from collections.abc import Callable
from functools import partial

import keras
from keras import KerasTensor as Tensor
from keras import layers

_WIDTHS = 64, 128, 256, 512


class _Parts:
    def __init__(self, dtype: str) -> None:
        self._dtype = dtype

    def conv(self, features: Tensor, width: int, size: int, stride: int = 1) -> Tensor:
        options = {"use_bias": False, "kernel_initializer": "he_normal", "dtype": self._dtype}
        return layers.Conv2D(width, size, stride, "same", **options)(features)

    def norm(self, features: Tensor) -> Tensor:
        return layers.BatchNormalization(momentum=0.97, dtype=self._dtype)(features)

    def activate(self, features: Tensor) -> Tensor:
        return keras.ops.relu(self.norm(features))

    def preactivated(self, features: Tensor, width: int, stride: int) -> Tensor:
        """He et al. 2016, "Identity mappings in deep residual networks"."""
        active = self.activate(features)
        change = self.conv(self.activate(self.conv(active, width, 3, stride)), width, 3)
        fits = stride == 1 and features.shape[-1] == width
        return change + (features if fits else self.conv(active, width, 1, stride))

    def plain(self, features: Tensor, width: int, stride: int, bottleneck: bool = False) -> Tensor:
        change = self.activate(self.conv(features, width, 1)) if bottleneck else features
        change = self.activate(self.conv(change, width, 3, stride))
        change = self.conv(change, 4 * width, 1) if bottleneck else self.conv(change, width, 3)
        if stride > 1 or features.shape[-1] != change.shape[-1]:
            features = self.norm(self.conv(features, change.shape[-1], 1, stride))
        return keras.ops.relu(self.norm(change) + features)


# The unit, and how many of them each of the four blocks has.
LAYOUTS: dict[str, tuple[Callable[..., Tensor], tuple[int, ...]]] = {
    "resnet34": (_Parts.preactivated, (3, 4, 6, 3)),
    "resnet18": (_Parts.plain, (2, 2, 2, 2)),
    "resnet34-plain": (_Parts.plain, (3, 4, 6, 3)),
    "resnet50": (partial(_Parts.plain, bottleneck=True), (3, 4, 6, 3)),
}


def encoder_decoder(layout: str, channels: int, dtype: str) -> keras.Model:
    """From (batch, 2h, 2w, channels) to (batch, h, w, 32). The paper's own is `resnet34`."""
    parts, (unit, counts) = _Parts(dtype), LAYOUTS[layout]
    pixels = keras.Input((None, None, channels))
    skips = [parts.activate(parts.conv(pixels, 64, 7, 2))]
    features = layers.MaxPooling2D(3, 2, "same", dtype=dtype)(skips[0])
    for width, count in zip(_WIDTHS, counts, strict=True):
        for index in range(count):
            features = unit(parts, features, width, 2 if index == 0 and width > 64 else 1)
        if layout == "resnet34":  # the added block
            features = parts.conv(parts.activate(features), 2 * width, 1)
        skips.append(features)
    for skip, width in zip(skips[-2::-1], (256, 128, 64, 32), strict=True):
        larger = layers.UpSampling2D(interpolation="bilinear", dtype=dtype)(features)
        joined = layers.Concatenate(dtype=dtype)([larger, skip])
        features = parts.activate(parts.conv(joined, width, 3))
    return keras.Model(pixels, features, name=layout)
