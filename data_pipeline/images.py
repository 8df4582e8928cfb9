"""Single image files. Python opens them, because OpenCV cannot open every path on Windows."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import cv2
import imagesize
import numpy as np
from numpy.typing import NDArray

from data_pipeline.errors import InputError, reading
from data_pipeline.limits import MAX_VIEW_PIXELS, check_memory

SUFFIXES = (".png", ".webp", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".ppm", ".pgm")
LOSSLESS = (".png", ".tif", ".tiff")  # those that we write light fields in: they hold 16 bits

# An EXIF rotation would turn the pixels but not the grid of views, and so break the parallax.
_AS_STORED = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR | cv2.IMREAD_IGNORE_ORIENTATION
_NETPBM_WHITE = re.compile(rb"P[56](?:(?:\s|#[^\n]*\n)+(\d+)){3}")


def read_image(path: Path, most_pixels: int = MAX_VIEW_PIXELS) -> NDArray[Any]:
    """(height, width, channels), grey or RGB, using the whole range of the file's own type.

    Alpha is dropped: where light fields have it, it is a weight and not an opacity.
    """
    with reading(path, "an image"):
        data = path.read_bytes()
        width, height = imagesize.get(BytesIO(data), exif_rotation=False)
        if width * height > most_pixels:
            raise InputError(
                f"{path} declares {width}x{height} pixels; the limit is {most_pixels:,}"
            )
        check_memory(6 * width * height, str(path))
        image = cv2.imdecode(np.frombuffer(data, np.uint8), _AS_STORED) if data else None
    if image is None:
        raise InputError(f"cannot decode {path}: it is damaged, cut short or not an image")
    if header := _NETPBM_WHITE.match(data):  # JPEG Pleno's 10 bits, which OpenCV leaves unscaled
        image = cv2.multiply(image, ((256**image.itemsize - 1) / int(header[1]),) * 4)
    if image.ndim == 3:
        cv2.cvtColor(image, cv2.COLOR_BGR2RGB, dst=image)
    return np.atleast_3d(image)


def write_image(path: Path, image: NDArray[Any]) -> None:
    """Write (height, width, channels), grey or RGB, in the format that the suffix names."""
    stored = cv2.cvtColor(image, cv2.COLOR_RGB2BGR) if image.shape[2] == 3 else image
    done, data = cv2.imencode(path.suffix, stored)
    if not done:
        raise InputError(f"a {path.suffix} file cannot hold {image.shape[1]}x{len(image)} pixels")
    path.write_bytes(data.data)
