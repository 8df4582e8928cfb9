"""The parameters of a grid of cameras, which turn disparity into metres."""

import math
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np

from data_pipeline.errors import InputError, reading
from data_pipeline.pixels import Image


@dataclass(frozen=True)
class Camera:
    """Parallel cameras whose sensors are shifted to agree at one distance, as in HCI 2016."""

    focal_px: float
    baseline_m: float  # between adjacent views
    focus_m: float  # the distance of zero disparity
    axis: tuple[float, float]  # (y, x) of the optical axis in the centre view

    @classmethod
    def of(
        cls,
        size: tuple[int, int],
        focal_mm: float,
        sensor_mm: float,
        baseline_mm: float,
        focus_m: float,
    ) -> Camera:
        """For views of (height, width) whose longer side spans `sensor_mm`."""
        axis = (size[0] - 1) / 2, (size[1] - 1) / 2
        return cls(focal_mm * max(size) / sensor_mm, baseline_mm / 1000, focus_m, axis)

    def depth(self, disparity: Image) -> Image:
        """In metres along the axis. Disparities beyond the horizon's give infinity."""
        inverse = disparity / (self.baseline_m * self.focal_px) + 1 / self.focus_m
        return np.divide(1, inverse, out=np.full_like(disparity, np.inf), where=inverse > 0)

    def points(self, depth: Image) -> Image:
        """(height, width, 3) in metres: x to the right, y up and z towards the viewer."""
        y, x = np.indices(depth.shape)
        rays: list[Any] = [x - self.axis[1], self.axis[0] - y, np.full(depth.shape, -self.focal_px)]
        return (np.dstack(rays) / self.focal_px * np.nan_to_num(depth)[..., None]).astype("f4")


class Parameters:
    """HCI 2016's `parameters.cfg`."""

    def __init__(self, path: Path) -> None:
        self._path, parser = path, ConfigParser(interpolation=None, inline_comment_prefixes="#;")
        with reading(path, "camera parameters"):
            text = str(charset_normalizer.from_path(path).best())
            parser.read_file(map(str.strip, text.splitlines()), path.name)
        self._values = {key: value for part in parser.values() for key, value in part.items()}

    def grid(self) -> tuple[int, int] | None:
        numbers = self._numbers("num_cams_y", "num_cams_x")
        return (int(numbers[0]), int(numbers[1])) if numbers else None

    def camera(self, size: tuple[int, int]) -> Camera | None:
        """None unless the file describes views of this size: others may be cropped or resized."""
        if self._numbers("image_resolution_y_px", "image_resolution_x_px") != list(size):
            return None
        keys = "focal_length_mm", "sensor_size_mm", "baseline_mm", "focus_distance_m"
        numbers = self._numbers(*keys)
        return Camera.of(size, *numbers) if numbers else None

    def _numbers(self, *keys: str) -> list[float]:
        """All of them, or none."""
        if not all(key in self._values for key in keys):
            return []
        return [self._number(key) for key in keys]

    def _number(self, key: str) -> float:
        try:
            value = float(self._values[key].strip("\"'"))
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise InputError(
                f"{key} in {self._path} is {self._values[key]!r}; expected a number above 0, "
                "with a point for decimals"
            )
        return value
