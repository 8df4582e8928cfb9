"""Reading images between their pixels."""

from collections.abc import Callable

from keras import KerasTensor as Tensor
from keras import ops

Sampler = Callable[..., Tensor]  # as `sample`

_A = -0.75  # OpenCV's cubic, which stands in for this function on a CPU


def coordinates(count: Tensor, first: Tensor = 0, step: int = 1) -> Tensor:
    """`count` whole-pixel places along one axis, in float32."""
    return ops.cast(first + step * ops.arange(count, dtype="int32"), "float32")


def sample(images: Tensor, y: Tensor, x: Tensor, cubic: bool = True) -> Tensor:
    """Interpolation of (batch, H, W, c) at (batch, h, w, n) places: (batch, h, w, n * c).

    Edge pixels repeat outwards. Linear is three to five times as fast, for 1 or 4 channels.
    """
    batch, height, width, channels = ops.shape(images)
    pixels = ops.reshape(images, (-1, channels))
    first_row = ops.reshape(ops.arange(batch, dtype="int32") * height, (-1, 1, 1, 1))
    columns = _taps(x, width, cubic)
    total = sum(
        ops.take(pixels, (first_row + row) * width + column, axis=0) * (across * down)[..., None]
        for row, down in _taps(y, height, cubic)
        for column, across in columns
    )
    return ops.reshape(total, (*ops.shape(y)[:3], y.shape[3] * channels))


def _taps(places: Tensor, length: Tensor, cubic: bool) -> list[tuple[Tensor, Tensor]]:
    """(index, weight) of the four, or two, pixels around each place."""
    whole = ops.floor(places)
    t, index = places - whole, ops.cast(whole, "int32")
    near = [((_A + 2) * u - _A - 3) * u * u + 1 for u in (t, 1 - t)]
    four = _A * t * (1 - t) ** 2, *near, _A * (1 - t) * t**2
    weights = enumerate(four, -1) if cubic else enumerate((1 - t, t))
    return [(ops.clip(index + k, 0, length - 1), weight) for k, weight in weights]
