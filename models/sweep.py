"""The default angular model: a view anywhere between four others, from their geometry.

1. At a quarter of the size, one small net scores each plane of a sweep. It is shared by all
   planes, so their number can follow the scene's range of disparity.
2. The four views, warped by the best plane, show a second net how to correct that disparity.
3. Warped again, they show a third net how to blend them, and what to add.

Disparity here is in pixels across the whole cell of four views. Full-size maps are held in blocks
(see `to_blocks`), so that every convolution is wide and runs at a half or a quarter of the size.
"""

from typing import Any

import keras
import numpy as np
from keras import KerasTensor as Tensor
from keras import ops

from data_pipeline.sampling.cells import MARGIN
from models.blocks import ResidualStack, conv, from_blocks, log_error, mix, to_blocks, to_grey
from models.cell import Places, Target
from models.compute import PLAIN, Compute

PLANE_SPACING = 2.0
MULTIPLE = 4  # a target's sides and origin are multiples of this
HALO = 64  # pixels of context that a target pixel depends on

Source = dict[str, Tensor]  # from `prepare`

_CONTRAST = 8  # brings differences between views to about 1


@keras.saving.register_keras_serializable("lfnets")
class Sweep(keras.Model):
    scale = 1

    def __init__(self, compute: Compute = PLAIN) -> None:
        super().__init__(name="sweep", dtype="float32")
        self.sample, dtype = compute.sample, compute.policy
        self.compare = conv(12, 16, 1, dtype)
        self.score = [conv(16, 16, 3, dtype, "relu") for _ in range(3)] + [conv(16, 1, 1, dtype)]
        self.refine = ResidualStack(64 + 16 + 16, 64, 3, dtype, "refine")
        self.correction = conv(64, 16, 3, dtype, zero=True)
        self.hints = conv(64, 4 * 12, 1, dtype)
        self.blend = ResidualStack(16 + 4 + 12, 32, 2, dtype, "blend")
        self.weighting = conv(32, 16, 3, dtype, zero=True)
        self.residual = conv(32, 4, 3, dtype, zero=True)
        self.built = True

    def get_config(self) -> dict[str, Any]:
        return {}

    def prepare(self, view: Tensor, gain: Tensor) -> Source:
        """What all targets need of one (batch, H, W, channels) view, for nets that see it `gain`
        times brighter: itself, its luma, and at half size that luma, its two slopes and a
        channel of zeros, with which it is sampled faster."""
        luma = mix(view, to_grey(view.shape[-1])) * gain
        smooth, slope = np.array([1, 5, 10, 10, 5, 1]) / 32, np.array([-1, -3, -2, 2, 3, 1]) / 8
        pairs = (smooth, smooth), (slope, smooth), (smooth, slope), (smooth, 0 * slope)
        kernel = np.dstack([np.outer(*pair) for pair in pairs])[:, :, None].astype("float32")
        padded = ops.pad(luma, [(0, 0), (2, 2), (2, 2), (0, 0)], "symmetric")
        half = ops.conv(padded, kernel, 2, data_format="channels_last")
        return {"view": view, "luma": luma, "half": half}

    def call(self, inputs: dict[str, Tensor]) -> Tensor:
        """The new views for a batch as `CellSampler` gives it."""
        return self.synthesise(*self._unpack(inputs), inputs["planes"], 1.0)[0]

    def synthesise(
        self, sources: list[Source], target: Target, planes: Tensor, gain: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The new view; and for training, the planes' scores and the mean of the first warps.

        `sources` are in the order of `cell.CORNERS`. `planes` are (batch, count) disparities.
        """
        scores = self._score_planes(sources, target, planes)
        disparity, features, rough = self._refine(sources, target, *_choose(scores, planes))
        return self._blend(sources, target, disparity, features, gain), scores, rough

    def patch_loss(self, kind: str, batch: dict[str, Tensor]) -> Tensor:
        """The new view's error; and less weightily, those of the first two steps."""
        truth, planes, (sources, target) = batch["new"], batch["planes"], self._unpack(batch)
        result, scores, rough = self.synthesise(sources, target, planes, 1.0)

        # The right plane is the one on which the sources, or most of them, show the true view.
        wanted = ops.average_pool(self.prepare(truth, 1.0)["half"], 2, 2, "valid", "channels_last")
        error = sum(
            ops.sqrt(ops.sum(ops.abs(_by_plane(seen, planes) - wanted[:, None]), -1) + 2e-3)
            for seen in self._warp(sources, "half", target.swept(planes))
        )
        error = ops.average_pool(ops.moveaxis(error, 1, -1), 2, 1, "same", "channels_last")
        labels = ops.softmax(-30 * ops.log(error))
        sweep_loss = -ops.mean(ops.sum(labels * ops.log_softmax(scores), -1))
        return log_error(result - truth, 1e-5) + 0.1 * (sweep_loss + log_error(rough - truth, 1e-4))

    def _unpack(self, batch: dict[str, Tensor]) -> tuple[list[Source], Target]:
        sources = [self.prepare(view, 1.0) for view in ops.unstack(batch["inputs"], axis=1)]
        side = batch["inputs"].shape[2] - 2 * MARGIN
        return sources, Target(batch["place"], batch["baseline"], (MARGIN, MARGIN, side, side))

    def _score_planes(self, sources: list[Source], target: Target, planes: Tensor) -> Tensor:
        """(batch, h / 4, w / 4, planes)."""
        seen = ops.concatenate(self._warp(sources, "half", target.swept(planes)), -1)
        seen = ops.reshape(seen, (-1, target.height // 4, target.width // 4, 16))
        from_mean = np.kron(np.eye(4) - 1 / 4, np.eye(4, 3)) * 4 * _CONTRAST
        features = ops.abs(self.compare(mix(seen, from_mean)))
        features /= 1 + features / 4  # a gross mismatch says no more than a clear one
        for layer in self.score:
            features = layer(features)
        shape = *ops.shape(planes), target.height // 4, target.width // 4
        return 4 * ops.moveaxis(ops.reshape(ops.cast(features, "float32"), shape), 1, -1)

    def _refine(
        self, sources: list[Source], target: Target, coarse: Tensor, certainty: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The full-size disparity, the net's features, and the mean of the views that it saw."""
        size = target.height, target.width
        disparity = to_blocks(ops.image.resize(coarse, size, data_format="channels_last"), 4)
        lumas = self._warp(sources, "luma", target.in_blocks(4, disparity))
        geometry = ops.concatenate([target.nearness, ops.reshape(target.offsets, (-1, 8))], 1)
        local = coarse - ops.average_pool(coarse, 3, 1, "same", "channels_last")
        context = [local / 2, certainty, ops.tanh(local), ops.ones_like(local)]
        context.append(ops.zeros_like(local) + geometry[:, None, None])
        features = self.refine(self._evidence(lumas, context))
        disparity += ops.cast(self.correction(features), "float32")
        return from_blocks(disparity, 4), features, from_blocks(sum(lumas) / 4, 4)

    def _blend(
        self, sources: list[Source], target: Target, disparity: Tensor, coarse: Tensor, gain: Tensor
    ) -> Tensor:
        views = self._warp(sources, "view", target.in_blocks(2, to_blocks(disparity, 2)))
        channels = sources[0]["view"].shape[-1]
        to_luma = gain * ops.convert_to_tensor(np.kron(np.eye(4), to_grey(channels)), "float32")
        lumas = [mix(view, to_luma) for view in views]
        features = self.blend(self._evidence(lumas, [from_blocks(self.hints(coarse), 2)]))

        # A softmax over the four views, for each of a block's four pixels.
        prior = ops.repeat(ops.log(target.nearness + 0.02), 4, axis=1)[:, None, None]
        weights = ops.exp(ops.clip(ops.cast(self.weighting(features), "float32"), -20, 20) + prior)
        weights /= mix(weights, np.tile(np.eye(4), (4, 4)))
        spread = np.kron(np.eye(16), np.ones(channels))  # each weight to its pixel's channels
        residual = ops.cast(self.residual(features), "float32")
        result = mix(residual / (_CONTRAST * gain), spread[:4, : 4 * channels])
        for view, own in zip(views, np.split(spread, 4, axis=1), strict=True):
            result += view * mix(weights, own)
        return from_blocks(result, 2)

    def _warp(self, sources: list[Source], part: str, places: Places) -> list[Tensor]:
        """Only the warp that ends up in the result needs to be cubic."""
        pairs = zip(sources, places, strict=True)
        return [self.sample(source[part], *place, part == "view") for source, place in pairs]

    def _evidence(self, lumas: list[Tensor], more: list[Tensor]) -> Tensor:
        """How the warped views differ from their mean, and that mean."""
        mean = sum(lumas[1:], lumas[0]) / 4
        parts = [(luma - mean) * _CONTRAST for luma in lumas] + [4 * mean - 2, *more]
        return ops.concatenate([ops.cast(part, self.blend.compute_dtype) for part in parts], -1)


def _by_plane(swept: Tensor, planes: Tensor) -> Tensor:
    return ops.reshape(swept, (*ops.shape(planes), -1, *ops.shape(swept)[2:]))


def _choose(scores: Tensor, planes: Tensor) -> tuple[Tensor, Tensor]:
    """The mean disparity near the best plane, and how much of the probability lies there.

    Farther peaks are left out: the mean of two surfaces is neither.
    """
    chances, planes = ops.softmax(scores), planes[:, None, None]
    index = ops.cast(ops.argmax(scores, -1), "float32")[..., None]
    near = chances * ops.cast(
        ops.abs(planes - planes[..., :1] - index * PLANE_SPACING) < 3, "float32"
    )
    certainty = ops.sum(near, -1, keepdims=True)
    return ops.sum(near * planes, -1, keepdims=True) / certainty, certainty
