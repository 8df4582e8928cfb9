"""Yoon, Jeon, Yoo, Lee and Kweon, "Learning a Deep Convolutional Network for Light-Field Image
Super-Resolution", ICCV Workshops 2015: LFCNN's forerunner, in which input types share nothing.

The layer sizes are inferred from the 2017 paper. As in `lfcnn`, the layers see centred pixels.
"""

from collections.abc import Sequence
from typing import Any

import keras
from keras import KerasTensor as Tensor
from keras import ops

from models.compute import PLAIN, Compute
from models.lfcnn import INPUT_TYPES, paper_conv, run_stack, summed_errors


class _NetForEachType(keras.Model):
    def __init__(
        self, name: str, views: Sequence[tuple[int, int]], middle: int, dtype: str
    ) -> None:
        """`views` are each type's numbers in and out, and `middle` is Conv2's size."""
        super().__init__(name=name, dtype="float32")
        self.stacks = {
            kind.name: [
                paper_conv(f"{kind.name}_conv1", inputs, 64, 9, dtype),
                paper_conv(f"{kind.name}_conv2", 64, 32, middle, dtype),
                paper_conv(f"{kind.name}_conv3", 32, outputs, 5, "float32", activation=None),
            ]
            for kind, (inputs, outputs) in zip(INPUT_TYPES, views, strict=True)
        }
        self.built = True


@keras.saving.register_keras_serializable("lfnets")
class Yoon2015(keras.Model):
    """`order` is "sa", spatial and then angular; or "as", in which the spatial nets also take, and
    sharpen, the new view. Without `new_views`, or with a `scale` of 1, there is only one half."""

    def __init__(
        self, order: str, scale: int = 2, new_views: bool = True, compute: Compute = PLAIN
    ) -> None:
        super().__init__(name="yoon2015", dtype="float32")
        self.order, self.scale, dtype = order, int(scale), compute.policy
        given = [len(kind.inputs) for kind in INPUT_TYPES]
        stacked = [(count + {"sa": 0, "as": 1}[order],) * 2 for count in given]
        self.spatial = _NetForEachType(f"{order} spatial", stacked, 1, dtype) if scale > 1 else None
        one_new = [(count, 1) for count in given]
        self.angular = _NetForEachType("2015 angular", one_new, 5, dtype) if new_views else None
        self.built = True

    def get_config(self) -> dict[str, Any]:
        return {"order": self.order, "scale": self.scale, "new_views": self.angular is not None}

    def call(self, inputs: dict[str, Tensor]) -> dict[str, dict[str, Tensor]]:
        """As `LFCNN.call`."""
        return {kind: self._forward(kind, views) for kind, views in inputs.items()}

    def patch_loss(self, kind: str, batch: dict[str, Tensor]) -> Tensor:
        return summed_errors(self._forward(kind, batch["inputs"]), batch)

    def _forward(self, kind: str, views: Tensor) -> dict[str, Tensor]:
        stacked, made = ops.moveaxis(views[..., 0], 1, -1), {}
        if self.angular and self.spatial and self.order == "as":
            rough = ops.concatenate([stacked, run_stack(self.angular.stacks[kind], stacked)], -1)
            sharp = run_stack(self.spatial.stacks[kind], rough)
            made = {"originals": sharp[..., :-1], "new": sharp[..., -1:]}
        else:
            if self.spatial:
                stacked = made["originals"] = run_stack(self.spatial.stacks[kind], stacked)
            if self.angular:
                made["new"] = run_stack(self.angular.stacks[kind], stacked)
        return {part: ops.moveaxis(planes, -1, 1)[..., None] for part, planes in made.items()}
