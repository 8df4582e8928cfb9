"""Single image files. Python opens them, because OpenCV cannot open every path on Windows."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from data_pipeline.errors import InputError

SUFFIXES = (".png", ".webp", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff")

# An EXIF rotation would turn the pixels but not the grid of views, and so break the parallax.
_AS_STORED = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR | cv2.IMREAD_IGNORE_ORIENTATION


def read_image(path: Path) -> NDArray[Any]:
    """(height, width, channels), grey or RGB, in the file's own type. Alpha is dropped."""
    try:
        image = cv2.imdecode(np.fromfile(path, np.uint8), _AS_STORED)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except cv2.error:
        image = None
    if image is None:
        raise InputError(f"cannot decode {path}: it is damaged, too large or not an image")
    return _swap_red_and_blue(np.atleast_3d(image))


def write_png(path: Path, image: NDArray[Any]) -> None:
    """Write (height, width, channels), grey or RGB, uint8 or uint16."""
    _, data = cv2.imencode(".png", _swap_red_and_blue(image))
    path.write_bytes(data.data)


def _swap_red_and_blue(image: NDArray[Any]) -> NDArray[Any]:
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB) if image.shape[2] == 3 else image
