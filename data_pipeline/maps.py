"""Files of one value a pixel, such as disparity: PFM and NumPy; and PLY point clouds."""

from pathlib import Path

import numpy as np

from data_pipeline.images import read_image, write_image
from data_pipeline.pixels import Image, to_integers

SUFFIXES = (".pfm", ".npy")


def read_pfm(path: Path) -> Image:
    return read_image(path)[..., 0]


def write_map(path: Path, values: Image) -> None:
    if path.suffix.lower() == ".pfm":
        write_image(path, values[..., None])
    else:
        with path.open("wb") as file:
            np.save(file, values)


def write_ply(path: Path, points: Image, colours: Image) -> None:
    """Binary, from (count, 3) points and their (count, 1 or 3) colours."""
    vertices = np.empty(len(points), [("place", "<f4", 3), ("colour", "u1", 3)])
    vertices["place"], vertices["colour"] = points, to_integers(colours, 8)
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}"]
    header += [f"property float {name}" for name in "xyz"]
    header += [f"property uchar {name}" for name in ("red", "green", "blue")]
    path.write_bytes("\n".join([*header, "end_header", ""]).encode() + vertices.tobytes())
