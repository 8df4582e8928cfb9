"""One self-contained HTML page that shows a light field, or two."""

import json
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from math import sqrt
from pathlib import Path

import cv2
import numpy as np

from data_pipeline.errors import InputError, notice
from data_pipeline.light_field import LightField, Position
from data_pipeline.parallax import estimate_parallax
from data_pipeline.pixels import to_integers
from data_pipeline.threads import map_ahead
from lfnets.viewing.tone import Tone

_MOST_PIXELS = 90_000_000  # of one field; a browser holds 4 bytes for each
_LONGEST_SIDE = 4096
_FULL_COLOUR = cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444
_JPEG = cv2.IMWRITE_JPEG_QUALITY, 93, *_FULL_COLOUR


def page(fields: Sequence[tuple[str, LightField]], tone: Tone) -> str:
    """Of named fields. They may differ in grid and size: their corners and frames are matched."""
    (_, first), (_, last) = fields[0], fields[-1]
    shapes = [field.shape.width / field.shape.height for field in (first, last)]
    if abs(np.log(shapes[0] / shapes[1])) > 0.05:
        raise InputError(
            f"{first.source} ({first.shape}) and {last.source} ({last.shape}) differ in shape"
        )
    parallax = estimate_parallax(first)
    data = {
        "fields": [_embedded(name, field, tone) for name, field in fields],
        "focus": [min(parallax.low - 0.5, 0), max(parallax.high + 0.5, 0)],
    }
    parts = files(__package__)
    script = parts.joinpath("page.js").read_text("utf-8")
    # With no "<" in it, nothing in a file's name can end the script element.
    text = json.dumps(data).replace("<", "\\u003c")
    template = parts.joinpath("page.html").read_text("utf-8")
    return template.replace("/* script */", script).replace("/* data */", text)


def _embedded(name: str, field: LightField, tone: Tone) -> dict[str, object]:
    (rows, columns, height, width, _), positions = field.shape, field.positions()
    room = sqrt(_MOST_PIXELS / (len(positions) * height * width))
    scale = min(1, room, _LONGEST_SIDE / max(height, width))
    size = max(round(scale * width), 1), max(round(scale * height), 1)
    if scale < 1:
        notice(f"The page shows {Path(name).name} at {size[0]}x{size[1]}; --crop keeps all detail.")

    def encode(position: Position) -> str:
        view = cv2.resize(field.load(position), size, interpolation=cv2.INTER_AREA)
        stored = to_integers(tone(np.atleast_3d(np.asarray(view, np.float32))), 8)
        _, data = cv2.imencode(".jpg", stored[..., ::-1], _JPEG)
        return b64encode(data.data).decode()

    views = list(map_ahead(encode, positions))
    sizes = {"rows": rows, "columns": columns, "width": width, "height": height}
    return {"name": name, **sizes, "positions": positions, "views": views}
