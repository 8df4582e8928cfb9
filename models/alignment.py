"""Bringing a window of views into the centre view's frame, and back, by one smooth disparity map.

The map is smooth so that the warps can be undone. What parallax it leaves, near occlusions, is
small enough for convolutions to deal with. Nothing here is learned.
"""

import numpy as np
from keras import KerasTensor as Tensor
from keras import ops

from models.blocks import enlarged_blocks, from_blocks
from models.warping import Sampler, coordinates

SIDE = 5  # of a window, in views
OFFSETS = np.indices((SIDE, SIDE), "float32").reshape(2, -1).T - SIDE // 2
PLANE_SPACING = 0.125  # pixels between adjacent views


def find_disparity(lumas: Tensor, planes: Tensor) -> Tensor:
    """(batch, 25, h, w) views, zero where absent, and (count,) planes give (batch, h, w, 1).

    The mean of the views is sharpest when they are shifted by the right disparity.
    """
    batch, _, height, width = ops.shape(lumas)
    rows = ops.moveaxis(ops.reshape(lumas, (batch * SIDE, SIDE, height, width)), 1, -1)
    rows -= _smooth(rows)
    reach = ops.cast(ops.ceil(2 * ops.max(ops.abs(planes))), "int32") + 2
    taps = coordinates(2 * reach + 1, -reach)
    shifts = _lanczos(taps[:, None, None] + OFFSETS[:SIDE, 1:] * planes)  # (taps, 5, planes)
    across = ops.conv(rows, shifts[None], padding="same", data_format="channels_last")
    across = ops.reshape(across, (batch, SIDE, height, width, -1))
    # Every second column is plenty for a smooth map.
    focused = sum(
        ops.depthwise_conv(
            across[:, row, :, ::2], shifts[:, None, row, :, None], 1, "same", "channels_last"
        )
        for row in range(SIDE)
    )
    energy = _smooth(
        ops.average_pool(ops.square(focused), (2, 1), (2, 1), "valid", "channels_last")
    )
    best = ops.max(energy, -1, keepdims=True)
    spread = best - ops.min(energy, -1, keepdims=True) + 1e-9
    disparity = ops.sum(ops.softmax((energy - best) * (30 / spread)) * planes, -1, keepdims=True)
    return ops.image.resize(disparity, (height, width), data_format="channels_last")


class Alignment:
    """Warps at twice the views' size, where there is room for what aliasing has folded down.

    Results are (batch * views, h, w, 4), in 2x2 blocks.
    """

    def __init__(self, disparity: Tensor, sample: Sampler) -> None:
        self._disparity, self._sample = disparity, sample
        self._doubled = 2 * enlarged_blocks(disparity, 2)
        _, height, width, _ = ops.shape(disparity)
        self._y = coordinates(height)[:, None, None]
        self._x = coordinates(width)[:, None]
        flat = ops.zeros_like(self._doubled[0])
        within = np.indices((2, 2), "float32").reshape(2, -1)
        self._grid = flat + (2 * self._y + within[0]), flat + (2 * self._x + within[1])

    def to_centre(self, blocks: Tensor, offsets: Tensor) -> Tensor:
        """`offsets` is (batch, views, 2): where each view's camera is."""
        places = _moved(self._grid, self._doubled[:, None], -offsets)
        return self._sample(from_blocks(blocks, 2), *places)

    def to_views(self, blocks: Tensor, offsets: Tensor) -> Tensor:
        """The inverse of `to_centre`. What the centre view does not see is zero."""
        batch, height, width, _ = ops.shape(self._disparity)
        centre = ops.repeat(self._disparity, ops.shape(offsets)[1], axis=0)
        own = centre
        for _ in range(2):  # towards the fixed point: own(p) = centre(p + own(p) * offset)
            own = ops.reshape(own, (batch, -1, height, width, 1))
            own = self._sample(centre, *_moved((self._y, self._x), own, offsets))
        own = ops.reshape(2 * enlarged_blocks(own, 2), (batch, -1, height, width, 4))
        inside = self._grid[0] + 2, self._grid[1] + 2

        def read(blocks: Tensor, disparity: Tensor, offsets: Tensor) -> Tensor:
            padded = ops.pad(from_blocks(blocks, 2), [(0, 0), (2, 2), (2, 2), (0, 0)])
            return self._sample(padded, *_moved(inside, disparity, offsets))

        # A smooth warp's transpose is nearly its inverse, which is far cheaper than scattering.
        @ops.custom_gradient
        def warp(blocks: Tensor) -> tuple[Tensor, object]:
            return read(blocks, own, offsets), lambda up: read(up, self._doubled[:, None], -offsets)

        return warp(blocks)


def _moved(grid: tuple[Tensor, Tensor], disparity: Tensor, offsets: Tensor) -> list[Tensor]:
    places = [grid[axis] + disparity * offsets[:, :, axis, None, None, None] for axis in (0, 1)]
    return [ops.reshape(place, (-1, *ops.shape(place)[2:])) for place in places]


def _smooth(images: Tensor) -> Tensor:
    return ops.average_pool(images, 3, 1, "same", "channels_last")


def _lanczos(distance: Tensor) -> Tensor:
    angle = np.pi * ops.maximum(ops.abs(distance), 1e-4)
    weights = ops.where(angle < 3 * np.pi, ops.sin(angle) * ops.sin(angle / 3) / angle**2, 0)
    return weights / ops.sum(weights, 0)
