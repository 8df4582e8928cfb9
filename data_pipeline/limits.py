"""How large a light field may be. Sizes are checked as declared, before anything is allocated."""

import psutil

from data_pipeline.errors import InputError

MAX_GRID_SIDE = 1024
MAX_VIEW_PIXELS = 2**27  # about 11,585 x 11,585
MAX_IMAGE_PIXELS = 2**30  # of one image that holds all the views; OpenCV's own limit
MAX_FIELD_PIXELS = 2**34  # 3.5 times 17x17 views of 4096x4096


def check_size(shape: tuple[int, ...], source: str) -> None:
    rows, columns, height, width = shape[:4]
    if (
        max(rows, columns) > MAX_GRID_SIDE
        or height * width > MAX_VIEW_PIXELS
        or rows * columns * height * width > MAX_FIELD_PIXELS
    ):
        raise InputError(
            f"{source} declares {rows}x{columns} views of {width}x{height}; the limit is "
            f"{MAX_GRID_SIDE} views a side, {MAX_VIEW_PIXELS:,} pixels a view and "
            f"{MAX_FIELD_PIXELS:,} in all"
        )


def check_memory(size: int, what: str, advice: str = "a folder of views is streamed") -> None:
    """Raise unless this many bytes, which cannot be streamed, fit in the memory that is free."""
    free = psutil.virtual_memory().available
    if size > 0.9 * free:
        raise InputError(
            f"{what} needs {size / 1e9:,.1f} GB of memory at once, which is over the limit of "
            f"{0.9 * free / 1e9:.1f} GB that this machine has free; {advice}"
        )
