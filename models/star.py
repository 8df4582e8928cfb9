"""The default depth model, from the matching costs of a star of views (see `matching`).

1. One net, shared by all disparity labels, scores each from its eight arms' costs. The number of
   labels can therefore follow the scene. Halfway, each label learns where nearer ones have won,
   which is where its arms are hidden.
2. The views are warped by the result. From what still differs, a second net lets each pixel take
   a neighbour's disparity, corrects it, and says how sure it is. This runs twice.

Disparity is in pixels at the outermost view. Convolutions run on 2x2 blocks (see `to_blocks`).
"""

from typing import Any

import keras
import numpy as np
from keras import KerasTensor as Tensor
from keras import ops

from data_pipeline.matching import ARMS, WHITE
from models.blocks import ResidualStack, conv, from_blocks, mix, to_blocks, to_grey
from models.compute import PLAIN, Compute
from models.warping import coordinates

MULTIPLE = 8  # of the sides
HALO = 48  # pixels of context that matter to a pixel
TOLERANCE = 0.28  # confidence is the chance of a smaller error: 0.07 px a step, for 9x9 views

_WIDTH = 32
_NEIGHBOURS = np.concatenate([ARMS, 3 * ARMS[::2]]).tolist()
_CHOICES = len(_NEIGHBOURS) + 1

Evidence = dict[str, Tensor]


@keras.saving.register_keras_serializable("lfnets")
class StarNet(keras.Model):
    def __init__(self, compute: Compute = PLAIN) -> None:
        super().__init__(name="star", dtype="float32")
        self.sample, dtype = compute.sample, compute.policy
        self.context = ResidualStack(4 * 11 + 8, _WIDTH, 1, dtype, "context")
        self.entry = conv(4 * 8, _WIDTH, 1, dtype)
        self.local = ResidualStack(_WIDTH, _WIDTH, 1, dtype, "local")
        self.guess = conv(_WIDTH, 4, 1, dtype)
        self.wide = ResidualStack(_WIDTH, _WIDTH, 1, dtype, "wide")
        self.rivals = conv(8, _WIDTH, 3, dtype)
        self.first = [conv(_WIDTH, _WIDTH, 3, dtype, "relu") for _ in range(2)]
        self.second = [conv(_WIDTH, _WIDTH, 3, dtype, zero=True) for _ in range(2)]
        self.score = conv(_WIDTH, 4, 1, dtype, zero=True)

        self.gather = conv(4 * 36 + 8, 64, 1, dtype, "relu")
        self.surroundings = ResidualStack(64, 64, 1, dtype, "surroundings")
        self.refine = ResidualStack(64, 64, 2, dtype, "refine")
        self.choice = conv(64, 4 * _CHOICES, 1, dtype, zero=True)
        self.correction = conv(64, 4 * 2, 1, dtype, zero=True)
        self.built = True

    def get_config(self) -> dict[str, Any]:
        return {}

    def call(self, inputs: Evidence) -> tuple[Tensor, Tensor]:
        """Disparity and confidence, each (batch, height, width, 1), from `Star.evidence`."""
        disparity, certainty = _peak(self._score(inputs)[1], inputs["labels"])
        for _ in range(2):
            disparity, sureness, *_ = self._refine(inputs, disparity, certainty)
        return disparity, ops.sigmoid(sureness)

    def patch_loss(self, kind: str, batch: Evidence) -> Tensor:
        truth, labels = batch["truth"][..., None], batch["labels"]
        stages = self._score(batch)
        wanted = ops.relu(1 - ops.abs(to_blocks(truth, 2)[:, None] - _spread(labels)))
        loss = sum(
            -weight * ops.mean(ops.sum(wanted * ops.log_softmax(scores, 1), 1))
            for weight, scores in zip((0.3, 1), stages, strict=True)
        )
        known = ops.cast(from_blocks(ops.sum(wanted, 1), 2) > 0.99, "float32")
        disparity, certainty = map(ops.stop_gradient, _peak(stages[1], labels))
        for _ in range(2):
            disparity, sureness, choices, logits = self._refine(batch, disparity, certainty)
            error = ops.abs(disparity - truth)
            fit = ops.sum(ops.softmax(logits) * ops.exp(-2 * ops.abs(choices - truth)), -1)
            right = ops.cast(error < TOLERANCE, "float32")
            terms = ops.log1p(error / 0.15) - 0.5 * ops.log(fit[..., None] + 0.01)
            terms += 0.05 * ops.binary_crossentropy(right, sureness, from_logits=True)
            loss += ops.mean(known * terms)
            disparity = ops.stop_gradient(disparity)
        return loss

    def _score(self, inputs: Evidence) -> tuple[Tensor, Tensor]:
        """The labels' scores halfway and at the end: (batch, labels, h / 2, w / 2, 4)."""
        batch, count, height, width, _ = ops.shape(inputs["costs"])
        costs = to_blocks(ops.reshape(inputs["costs"], (-1, height, width, 8)), 2)
        costs = _loudness(ops.cast(costs, "float32") * (1 / (8 * WHITE)))

        def split(features: Tensor) -> Tensor:
            shape = batch, count, height // 2, width // 2, features.shape[-1]
            return ops.reshape(features, shape)

        def join(features: Tensor) -> Tensor:
            return ops.reshape(features, (-1, height // 2, width // 2, features.shape[-1]))

        least = ops.min(split(costs), 1)
        shared = [least, to_blocks(_detail(inputs["centre"]), 2), _layout(inputs, least)]
        context = self.context(ops.concatenate(shared, -1))
        features = self.local(ops.relu(join(split(self.entry(costs)) + context[:, None])))

        guess = 4 * split(ops.cast(self.guess(features), "float32"))
        chances = _softmax_over_labels(guess)
        rivals = ops.concatenate([chances, 1 - ops.cumsum(chances, 1)], -1)
        features += _coarsely(self.wide, features) + self.rivals(join(rivals))
        for first, second in zip(self.first, self.second, strict=True):
            features = second(first(features)) + features
        return guess, guess + 4 * split(ops.cast(self.score(features), "float32"))

    def _refine(
        self, inputs: Evidence, disparity: Tensor, certainty: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """New disparity, and the logit of its confidence; the choices, and their logits."""
        _, height, width, _ = ops.shape(disparity)
        padded = ops.pad(disparity, [(0, 0), (3, 3), (3, 3), (0, 0)], "symmetric")
        near = [padded[:, 3 + y : 3 + y + height, 3 + x : 3 + x + width] for y, x in _NEIGHBOURS]
        choices = ops.concatenate([disparity, *near], -1)
        parts = [*self._mismatch(inputs, disparity), _squash(2 * (choices[..., 1:] - disparity))]
        seen = to_blocks(ops.concatenate([*parts, _detail(inputs["centre"]), certainty], -1), 2)
        features = self.gather(ops.concatenate([seen, _layout(inputs, seen)], -1))
        features = self.refine(features + _coarsely(self.surroundings, features))

        logits = 2 * from_blocks(ops.cast(self.choice(features), "float32"), 2)
        logits += np.eye(_CHOICES, dtype="float32")[0] * 3
        # Two steps towards the likelier surface: the mean of two surfaces is neither.
        chosen = ops.sum(ops.softmax(logits) * choices, -1, keepdims=True)
        for _ in range(2):
            weights = ops.softmax(logits - 3 * ops.abs(choices - ops.stop_gradient(chosen)))
            chosen = ops.sum(weights * choices, -1, keepdims=True)
        more = from_blocks(ops.cast(self.correction(features), "float32"), 2)
        return chosen + 0.3 * more[..., :1], 3 * more[..., 1:], choices, logits

    def _mismatch(self, inputs: Evidence, disparity: Tensor) -> list[Tensor]:
        """For each arm: how far its warped views are from the centre one, and the step in
        disparity that would explain that (Lucas and Kanade's); and the texture along it."""
        batch, height, width, _ = ops.shape(disparity)
        _, _, tall, wide = ops.shape(inputs["lumas"])
        y, x = coordinates(height, (tall - height) // 2), coordinates(width, (wide - width) // 2)
        shift = disparity[:, None, :, :, 0]
        places = [
            ops.reshape(
                at - shift * inputs["offsets"][:, :, axis, None, None], (-1, height, width, 1)
            )
            for axis, at in enumerate((y[:, None], x))
        ]
        lumas = ops.reshape(ops.cast(inputs["lumas"], "float32"), (-1, tall, wide, 1))
        centre = mix(ops.cast(inputs["centre"], "float32"), to_grey(3))
        warped = ops.reshape(self.sample(lumas, *places), (batch, -1, height * width))
        errors = warped - ops.reshape(centre, (batch, 1, -1))

        def by_arm(values: Tensor, weights: Tensor) -> Tensor:
            pooled = ops.swapaxes(ops.matmul(weights / WHITE, values), 1, 2)
            return ops.reshape(pooled, (batch, height, width, 8))

        slopes = np.zeros((3, 3, 1, 2), "float32")
        slopes[:, 1, 0, 0] = slopes[1, :, 0, 1] = np.array([-0.5, 0, 0.5]) / WHITE
        padded = ops.pad(centre, [(0, 0), (1, 1), (1, 1), (0, 0)], "symmetric")
        along = ops.conv(padded, slopes @ ARMS.T.astype("float32"), data_format="channels_last")
        step = by_arm(errors, inputs["slope"]) * along / (ops.square(along) + 2e-5)
        distance = _loudness(by_arm(ops.abs(errors), inputs["mean"]))
        return [distance, _squash(2 * step), _loudness(ops.abs(along[..., :4]))]


def _coarsely(stack: ResidualStack, features: Tensor) -> Tensor:
    """At a quarter of the size, to see across regions that have no texture."""
    coarse = stack(ops.average_pool(features, 4, 4, "valid", "channels_last"))
    size = ops.shape(features)[1:3]
    larger = ops.image.resize(ops.cast(coarse, "float32"), size, data_format="channels_last")
    return ops.cast(larger, features.dtype)


def _loudness(differences: Tensor) -> Tensor:
    return ops.log(differences + 0.002) * 0.7 + 3


def _squash(values: Tensor) -> Tensor:
    return 2 * values / (1 + ops.abs(values))


def _detail(centre: Tensor) -> Tensor:
    colour = ops.cast(centre, "float32") * (30 / WHITE)
    return _squash(colour - ops.average_pool(colour, 3, 1, "same", "channels_last"))


def _layout(inputs: Evidence, like: Tensor) -> Tensor:
    return ops.zeros_like(like[..., :8]) + (inputs["counts"][:, None, None] / 4 - 1)


def _spread(labels: Tensor) -> Tensor:
    return labels[:, :, None, None, None]


def _softmax_over_labels(scores: Tensor) -> Tensor:
    weights = ops.exp(scores - ops.stop_gradient(ops.max(scores, 1, keepdims=True)))
    return weights / ops.sum(weights, 1, keepdims=True)


def _peak(scores: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """The mean disparity near the likeliest pair of labels, and the probability that lies there."""
    chances, labels = _softmax_over_labels(scores), _spread(labels)
    pairs = chances[:, 1:] + chances[:, :-1]
    is_best = ops.cast(pairs >= ops.max(pairs, 1, keepdims=True), "float32")
    best = ops.max(is_best * (labels[:, :-1] + 1e4), 1, keepdims=True) - (1e4 - 0.5)
    near = chances * ops.cast(ops.abs(labels - best) < 2, "float32")
    certainty = ops.sum(near, 1) + 1e-9
    return from_blocks(ops.sum(near * labels, 1) / certainty, 2), from_blocks(certainty, 2)
