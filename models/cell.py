"""Where the pixels of a new view lie in the four views at the corners of its cell."""

import numpy as np
from keras import KerasTensor as Tensor
from keras import ops

from models.warping import coordinates

CORNERS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)], np.float32)

Places = list[tuple[Tensor, Tensor]]  # (y, x) in each corner view, as `warping.sample` takes them


class Target:
    """A window of one new view. Disparity is in pixels across the whole cell.

    place: (batch, 2), the view within the unit cell. baseline: (batch, 2), the cell's relative
    height and width. window: top, left, height and width.
    """

    def __init__(self, place: Tensor, baseline: Tensor, window: Tensor) -> None:
        self.top, self.left, self.height, self.width = (window[index] for index in range(4))
        self.offsets = (place[:, None] - CORNERS) * baseline[:, None]  # (batch, 4, 2)
        self.nearness = ops.prod(1 - ops.abs(place[:, None] - CORNERS), axis=2)  # bilinear weights
        self._ways = [ops.reshape(way, (-1, 2, 1, 1, 1)) for way in ops.unstack(self.offsets, 4, 1)]

    def in_blocks(self, side: int, disparity: Tensor) -> Places:
        """For a disparity map that is held in blocks of this side."""
        within = np.indices((side, side), "float32").reshape(2, -1)
        y, x = self._block_corners(side)
        flat = ops.zeros_like(disparity[:1])
        y, x = flat + (y + within[0]), flat + (x + within[1])
        return [(y + disparity * way[:, 0], x + disparity * way[:, 1]) for way in self._ways]

    def swept(self, planes: Tensor) -> Places:
        """Each 4x4 block's middle in half-size views. The (batch, count) planes lie in a column."""
        y, x = ((corner + 1) / 2 for corner in self._block_corners(4))
        flat, shift = ops.zeros_like(y + x), planes[:, :, None, None, None] / 2
        shape = ops.shape(planes)[0], -1, self.width // 4, 1
        return [
            (
                ops.reshape(flat + (y + shift * way[:, :1]), shape),
                ops.reshape(flat + (x + shift * way[:, 1:]), shape),
            )
            for way in self._ways
        ]

    def _block_corners(self, side: int) -> tuple[Tensor, Tensor]:
        y = coordinates(self.height // side, self.top, side)
        x = coordinates(self.width // side, self.left, side)
        return y[:, None, None], x[:, None]
