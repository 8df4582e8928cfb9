"""Mun and Ho, "Depth Estimation from Light Field Images via Convolutional Residual Network", and
the plain ResNets that it is compared with. docs/depth.md lists what the paper leaves open.
"""

from typing import Any

import keras
import numpy as np
from keras import KerasTensor as Tensor
from keras import layers, ops

from models.blocks import enlarged_blocks, from_blocks, mix, to_grey
from models.compute import PLAIN, Compute
from models.resnet_parts import encoder_decoder
from models.warping import coordinates

MULTIPLE = 16  # of the sides
LABELS = np.linspace(-4, 4, 33, dtype=np.float32)

_PAIR = 8 + len(LABELS)  # channels that the net sees for each neighbour
_ALPHA = 0.9  # of equation 5
_TYPICAL_ROOM = 1.0  # log metres


@keras.saving.register_keras_serializable("lfnets")
class DepthResNet(keras.Model):
    """Disparity from the centre view and N `neighbours`. `shift` is the paper's delta.

    With no neighbours it gives log depth, from one picture reduced to `height` pixels.
    """

    def __init__(
        self, layout: str, neighbours: int, shift: float, height: int = 0, compute: Compute = PLAIN
    ) -> None:
        super().__init__(name=layout, dtype="float32")
        self.neighbours, self.shift, self.height = int(neighbours), float(shift), int(height)
        self.sample = compute.sample
        self.body = encoder_decoder(layout, _PAIR if neighbours else 3, compute.policy)
        outputs = len(LABELS) if neighbours else 1
        self.head = layers.Conv2D(outputs, 1, kernel_initializer="zeros", dtype="float32")
        self.head.build(self.body.output_shape)
        self.built = True

    def get_config(self) -> dict[str, Any]:
        sizes = {"neighbours": self.neighbours, "shift": self.shift, "height": self.height}
        return {"layout": self.name, **sizes}

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> tuple[Tensor, Tensor]:
        """The map and its confidence, each (batch, h, w, 1).

        Takes `centre` (batch, h, w, 3), `others` (batch, N, h, w, 3) and `offsets` (batch, N, 2).
        """
        centre = inputs["centre"]
        if not self.neighbours:
            depth = self._run(_doubled(4 * centre - 2), training) + _TYPICAL_ROOM
            return depth, ops.ones_like(depth)
        others, centre = inputs["others"], centre[:, None]
        batch, _, height, width, _ = ops.shape(others)
        flat = ops.zeros_like(others)
        planes = flat[..., :2] + inputs["offsets"][:, :, None, None]
        pairs = ops.concatenate([flat + 4 * centre - 2, 30 * (others - centre), planes], -1)
        pairs = _doubled(ops.reshape(pairs, (-1, height, width, 8)))
        matches = ops.image.resize(
            self._matches(inputs), (2 * height, 2 * width), data_format="channels_last"
        )
        scores = self._run(ops.concatenate([pairs, matches], -1), training)
        shape = batch, self.neighbours, height, width, len(LABELS)
        costs = -ops.reshape(ops.log_softmax(scores), shape)
        chances = ops.softmax(-ops.min(costs, 1))
        disparity = ops.sum(chances * LABELS, -1, keepdims=True)
        near = ops.cast(ops.abs(disparity - LABELS) < 0.3, "float32")
        return disparity, ops.sum(chances * near, -1, keepdims=True)

    def patch_loss(self, kind: str, batch: dict[str, Tensor]) -> Tensor:
        made, valid = self(batch, training=True)[0], batch["valid"]
        supervised = _mean(ops.abs(made - batch["truth"]), valid)
        smooth = self._smoothness(made, batch["centre"], valid)
        if not self.neighbours:
            return supervised + smooth
        return supervised + 10 * (_ALPHA * self.photometric(made, batch) + (1 - _ALPHA) * smooth)

    def photometric(self, disparity: Tensor, batch: dict[str, Tensor]) -> Tensor:
        """Equation 2, with each neighbour warped by the disparity."""
        side = disparity.shape[1]
        places = [
            at[..., None] - disparity[:, None] * batch["offsets"][:, :, axis, None, None, None]
            for axis, at in enumerate(np.indices((side, side), "float32"))
        ]
        inside = ops.maximum(*(ops.abs(2 * at - (side - 1)) for at in places)) <= side - 1
        others = ops.reshape(batch["others"], (-1, side, side, 3))
        warped = self.sample(others, *(ops.reshape(at, (-1, side, side, 1)) for at in places))
        errors = ops.square(ops.reshape(warped, batch["others"].shape) - batch["centre"][:, None])
        weights = ops.cast(inside, "float32") * batch["valid"][:, None]
        return _mean(ops.mean(errors, -1, keepdims=True), weights)

    def _matches(self, inputs: dict[str, Tensor]) -> Tensor:
        """(batch * N, h, w, labels): how well each label shifts a neighbour onto the centre."""
        _, _, height, width, _ = ops.shape(inputs["others"])
        others = ops.reshape(mix(inputs["others"], to_grey(3)), (-1, height, width, 1))
        centre = ops.repeat(mix(inputs["centre"], to_grey(3)), self.neighbours, axis=0)
        moves = ops.reshape(inputs["offsets"], (-1, 2, 1, 1, 1)) * LABELS
        y, x = coordinates(height), coordinates(width)
        flat = ops.zeros_like(others)
        places = flat + y[:, None, None] - moves[:, 0], flat + x[:, None] - moves[:, 1]
        errors = ops.square(self.sample(others, *places) - centre)
        costs = ops.average_pool(errors, 5, 1, "same", "channels_last")
        return 10 * ops.softmax(-3 * ops.log(costs + 2e-6))

    def _smoothness(self, made: Tensor, centre: Tensor, valid: Tensor) -> Tensor:
        """Equation 4: where the phase shift leaves the picture alike, so it should the map."""
        total = 0
        for axis, rule in (1, "iy,byxc->bixc"), (2, "ix,byxc->byic"):
            shift = phase_shift(centre.shape[axis], self.shift)
            change = ops.mean(ops.abs(centre - ops.einsum(rule, shift, centre)), -1, keepdims=True)
            rough = ops.square(made - ops.einsum(rule, shift, made))
            total += _mean(ops.exp(-change / 0.02) * rough, valid) / 2
        return total

    def _run(self, pixels: Tensor, training: bool) -> Tensor:
        return self.head(self.body(pixels, training=training))


def _doubled(pixels: Tensor) -> Tensor:
    return from_blocks(enlarged_blocks(pixels, 2), 2)


def phase_shift(length: int, pixels: float) -> Tensor:
    """Equation 3 as a matrix: mirror, multiply the spectrum by a phase ramp, keep the real part."""
    mirrored = np.vstack([np.eye(length), np.eye(length)[::-1]])
    ramp = np.exp(2j * np.pi * np.fft.fftfreq(2 * length) * pixels)[:, None]
    return np.fft.ifft(np.fft.fft(mirrored, axis=0) * ramp, axis=0).real[:length].astype("float32")


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return ops.sum(values * weights) / (ops.sum(weights) + 1e-6)
