"""The default spatial model: each view is enlarged with what its neighbours saw between its pixels.

1. The lumas of a window of up to 5x5 views are aligned with its centre (see `alignment`).
2. A wide net, the trunk, takes them all as channels, and gives each view a hint: the detail that
   bicubic misses, at twice the size. The hints are warped back to their own views.
3. A narrow net, shared by all views, makes the final colour view from the view and its hint. It
   also works without a hint, for views that cannot be aligned.
"""

from typing import Any

import keras
import numpy as np
from keras import KerasTensor as Tensor
from keras import ops

from models.alignment import OFFSETS, Alignment, find_disparity
from models.blocks import (
    LUMA,
    ResidualStack,
    conv,
    enlarged_blocks,
    from_blocks,
    log_error,
    mix,
    to_grey,
)
from models.compute import PLAIN, Compute

VIEWS = len(OFFSETS)
TRUNK_HALO, FINISH_HALO = 48, 8  # pixels of context that each stage depends on

_CONTRAST = 8  # brings fine detail to about 1
_OPPONENT = np.array([LUMA, [1, -1, 0], [0, -1, 1]]).T  # luma, red - green, blue - green


@keras.saving.register_keras_serializable("lfnets")
class Fusion(keras.Model):
    def __init__(self, scale: int = 2, compute: Compute = PLAIN) -> None:
        super().__init__(name="fusion", dtype="float32")
        self.scale, self.sample, dtype = int(scale), compute.sample, compute.policy
        self.trunk = ResidualStack(4 * VIEWS + 8, 128, 4, dtype, name="trunk")
        self.grid_bias = conv(VIEWS, 4 * VIEWS + 8, 1, dtype, zero=True)
        self.hint = conv(128, 4 * VIEWS, 3, dtype, zero=True)
        self.finish = ResidualStack(20, 32, 2, dtype, name="finish")
        outputs = 3 * self.scale**2
        self.detail = conv(32, outputs, 3, dtype, zero=True)
        self._pass_hints_through()
        self.built = True

    def get_config(self) -> dict[str, Any]:
        return {"scale": self.scale}

    def call(self, inputs: dict[str, Tensor]) -> Tensor:
        """(batch * chosen, scale * h, scale * w, 3) from a batch as `WindowSampler` gives it."""
        views, chosen = inputs["inputs"], ops.cast(inputs["chosen"], "int32")
        lumas = mix(views, to_grey(3))[..., 0]
        hints = self.hints(lumas, inputs["present"], inputs["planes"][0], chosen)
        own = ops.take(_merge(views), _flat_index(chosen), axis=0)
        helped = ops.reshape(inputs["helped"], (-1, 1, 1, 1))
        return self.enlarge(own, hints * helped, helped)

    def hints(self, lumas: Tensor, present: Tensor, planes: Tensor, chosen: Tensor) -> Tensor:
        """(batch * chosen, h, w, 4), for the (batch, chosen) views of a window.

        lumas: (batch, 25, h, w) with even h and w, zero where not `present` (batch, 25). The
        centre view is always present. planes: the disparities to try.
        """
        batch, _, height, width = ops.shape(lumas)
        disparity = find_disparity(lumas, planes)
        alignment = Alignment(disparity, self.sample)
        doubled = enlarged_blocks(_merge(lumas)[..., None], 2)
        aligned = alignment.to_centre(doubled, ops.broadcast_to(OFFSETS, (batch, VIEWS, 2)))
        aligned = ops.reshape(aligned, (batch, VIEWS, height, width, 4))
        centre = aligned[:, VIEWS // 2]
        aligned = (aligned - centre[:, None]) * (_CONTRAST * present[:, :, None, None, None])
        dtype = self.trunk.compute_dtype
        aligned = ops.reshape(
            ops.moveaxis(ops.cast(aligned, dtype), 1, 3), (batch, height, width, -1)
        )

        # Aliasing depends on where the views' pixels fall between each other's: the phase.
        level, phase = ops.mean(centre, -1, keepdims=True), 2 * np.pi * disparity
        coarse = ops.average_pool(level, 3, 1, "same", "channels_last")
        bend = disparity - ops.average_pool(disparity, 5, 1, "same", "channels_last")
        context = [2 * coarse - 1, _CONTRAST * (level - coarse), 4 * bend, ops.tanh(disparity)]
        context += [ops.sin(phase), ops.cos(phase), ops.sin(2 * phase), ops.cos(2 * phase)]
        stacked = ops.concatenate([aligned, ops.cast(ops.concatenate(context, -1), dtype)], -1)
        features = self.trunk(stacked + self.grid_bias(1 - present[:, None, None]))

        hints = ops.reshape(self.hint(features), (batch, height, width, VIEWS, 4))
        hints = ops.take(_merge(ops.moveaxis(hints, 3, 1)), _flat_index(chosen), axis=0)
        return alignment.to_views(ops.cast(hints, "float32"), ops.take(OFFSETS, chosen, axis=0))

    def enlarge(self, views: Tensor, hints: Tensor, helped: Tensor, gain: Tensor = 1.0) -> Tensor:
        """RGB (count, h, w, 3) to its larger self. Where `helped` is 0, so are the hints.

        The nets see the views, as the hints did, `gain` times brighter.
        """
        local = _box(views * gain)
        fine = mix(views * gain - local, _CONTRAST * _OPPONENT)
        # Nearby, colour tends to change in step with luma, so luma's detail suggests colour's.
        luma_thrice = np.outer([1, 0, 0], [1, 1, 1])
        moments = _box(fine * mix(fine, luma_thrice))
        slopes = moments / (mix(moments, luma_thrice) + 3e-3)
        colour_hints = mix(slopes, np.repeat(np.eye(3)[:, 1:], 4, 1)) * mix(
            hints, np.tile(np.eye(4), 2)
        )
        flag = ops.zeros_like(views[..., :1]) + helped
        parts = [hints, 2 * local - 1, fine, colour_hints, flag, 1 - flag]
        detail = self.detail(self.finish(ops.concatenate(parts, -1)))
        # Where a view is quite blank, so is the result, whatever the nets make of their padding.
        energy = moments[..., :1]
        strength = energy / ((energy + 1e-6) * (_CONTRAST * gain))
        detail = ops.cast(detail, "float32") * mix(strength, np.ones((1, detail.shape[-1])))
        return from_blocks(enlarged_blocks(views, self.scale) + detail, self.scale)

    def patch_loss(self, kind: str, batch: dict[str, Tensor]) -> Tensor:
        """Mostly luma's error, which the field scores. A patch's rim counts less."""
        truth = _merge(batch["truth"])
        rim = 2 * self.scale
        weight = np.pad(
            np.ones([side - 2 * rim for side in truth.shape[1:3]]), rim, constant_values=0.4
        )
        error = (self(batch) - truth) * weight[..., None].astype("float32")
        return 0.7 * log_error(mix(error, to_grey(3)), 1e-4) + 0.3 * log_error(error, 1e-4)

    def _pass_hints_through(self) -> None:
        """Start with each hint added to its view as it is, so that the trunk learns from step 1."""
        entry = ops.convert_to_numpy(self.finish.entry.kernel).copy()
        entry[..., :4] = 0
        entry[1, 1, :4, :4] = np.eye(4)
        self.finish.entry.kernel.assign(entry)
        detail = np.zeros(self.detail.kernel.shape, "float32")
        quarters = np.kron(np.eye(4).reshape(4, 2, 2, 1), np.ones((self.scale // 2,) * 2 + (3,)))
        detail[1, 1, :4] = quarters.reshape(4, -1)
        self.detail.kernel.assign(detail)


def _merge(tensor: Tensor) -> Tensor:
    """Join the batch and view axes."""
    return ops.reshape(tensor, (-1, *ops.shape(tensor)[2:]))


def _flat_index(chosen: Tensor) -> Tensor:
    first = VIEWS * ops.arange(ops.shape(chosen)[0], dtype="int32")
    return ops.reshape(chosen + first[:, None], (-1,))


def _box(images: Tensor) -> Tensor:
    kernel = (np.ones((3, 3, 1, 1)) * np.eye(3) / 9).astype("float32")
    padded = ops.pad(images, [(0, 0), (1, 1), (1, 1), (0, 0)], "symmetric")
    return ops.conv(padded, kernel, data_format="channels_last")
