"""Mun and Ho's networks, on a light field or on one picture of a room."""

import cv2
import numpy as np
import tensorflow as tf

from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField
from data_pipeline.nyu import Room
from data_pipeline.parallax import Parallax
from data_pipeline.pixels import Image, brightening
from data_pipeline.sampling.neighbours import STEPS
from lfnets.inference.graphs import frozen
from lfnets.inference.tiling import run_tiled
from models.resnet import LABELS, MULTIPLE, DepthResNet

_HALO, _TILE = 64, 512


class ResNetMethod:
    def __init__(self, model: DepthResNet, name: str) -> None:
        self.model, self._name, spec = model, name, tf.TensorSpec
        inputs = {"centre": spec((1, None, None, 3))}
        self.label = model.name
        if count := model.neighbours:
            self.label += f", N={count}, delta={model.shift}"
            inputs |= {"others": spec((1, count, None, None, 3)), "offsets": spec((1, count, 2))}
        self._graph = frozen(model, lambda views: tf.concat(model.call(views), -1), [inputs])

    def __call__(self, field: LightField, parallax: Parallax) -> tuple[Image, Image]:
        if not self.model.neighbours:
            raise InputError(f"{self._name} was trained on NYU's pictures, not on light fields")
        if parallax.typical > LABELS[-1]:
            raise InputError(
                f"{field.source} has {parallax.typical:.1f} px between views, and {self._name} "
                f"reaches {LABELS[-1]:g}; leave out --model"
            )
        (row, column), steps = field.centre, STEPS[: self.model.neighbours]
        views = np.array([field.view(row, column + step) for step in (0, *steps)])
        views = np.broadcast_to(views * brightening(views[0]), (*views.shape[:3], 3))
        views = np.pad(views, [(0, 0), (0, MULTIPLE), (0, MULTIPLE), (0, 0)], "symmetric")
        offsets = np.array([[(0, step) for step in steps]], np.float32)

        def network(rows: slice, columns: slice) -> Image:
            part = views[None, :, rows, columns]
            inputs = {"centre": part[:, 0], "others": part[:, 1:], "offsets": offsets}
            return np.asarray(self._graph(inputs))

        made = run_tiled(network, field.shape[2:4], _HALO, _TILE, MULTIPLE)[0]
        return made[..., 0] / parallax.baseline[1], made[..., 1].copy()

    def depth_of(self, room: Room) -> Image:
        """In metres, at the size of the room's true depth."""
        if self.model.neighbours:
            raise InputError(f"{self._name} needs a light field; train one with --nyu")
        made = np.asarray(self._graph({"centre": room.picture(self.model.height)[None]}))
        return np.exp(cv2.resize(made[0, ..., 0], room.millimetres.shape[::-1]), dtype=np.float32)
