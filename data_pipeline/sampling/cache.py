"""Scenes are decoded once, into memory-mapped files, so that a set may be larger than memory."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.lib import format as npy
from numpy.typing import NDArray
from platformdirs import user_cache_path

from data_pipeline.errors import notice
from data_pipeline.formats import read
from data_pipeline.light_field import LightField, Shape
from data_pipeline.lighting import lit
from data_pipeline.parallax import Parallax, estimate_parallax
from data_pipeline.sampling.scenes import DecodedScene, planes_of

_VERSION = 1
_PIXELS, _TRUTH, _RECORD = "views.npy", "disparity.npy", "scene.json"


def cached_scene(path: Path, reading: Mapping[str, Any], colour: bool) -> DecodedScene:
    """Each scene has one entry, which is made anew when any of its files has changed."""
    entry = user_cache_path("lfnets") / "scenes" / _digest(str(path.resolve()), reading, colour)
    entry.mkdir(parents=True, exist_ok=True)
    folder = entry / _digest(_VERSION, _stamps(path))
    with FileLock(entry / "lock"):
        if not all((folder / name).exists() for name in (_RECORD, _PIXELS)):
            for stale in filter(Path.is_dir, entry.iterdir()):
                shutil.rmtree(stale)
            _store(usable(read(path, **reading)), colour, entry / "partial")
            (entry / "partial").rename(folder)
        record = json.loads((folder / _RECORD).read_bytes())
        truth = np.load(folder / _TRUTH) if (folder / _TRUTH).exists() else None
    return DecodedScene(
        str(path),
        Shape(*record["shape"]),
        {(row, column): index for index, (row, column) in enumerate(record["views"])},
        partial(_mapped, folder / _PIXELS),
        Parallax(**record["parallax"]),
        truth,
        record["fingerprint"],
    )


def usable(field: LightField) -> LightField:
    """Dark views and a reversed axis would both teach a false geometry."""
    field = lit(field)
    if field.disparity is None and estimate_parallax(field).axes_disagree:
        notice(f"The two axes of {field.source} disagree in parallax: reversing its rows.")
        return field.select(range(field.shape.rows)[::-1], range(field.shape.columns))
    return field


def _store(field: LightField, colour: bool, folder: Path) -> None:
    folder.mkdir()
    scene = DecodedScene.describe(field, partial(_mapped, folder / _PIXELS))
    with (folder / _PIXELS).open("wb") as file:
        for index, planes in enumerate(planes_of(field, colour)):
            if index == 0:
                shape = len(scene.views), *planes.shape
                header = {"descr": planes.dtype.str, "fortran_order": False, "shape": shape}
                npy.write_array_header_1_0(file, header)
            file.write(planes.tobytes())
    if scene.disparity is not None:
        np.save(folder / _TRUTH, scene.disparity)
    record = {"shape": scene.shape, "views": list(scene.views), "fingerprint": scene.fingerprint}
    (folder / _RECORD).write_text(json.dumps(record | {"parallax": asdict(scene.parallax)}))


@lru_cache(maxsize=200)  # each holds a file open, and a Mac allows 256
def _mapped(path: Path) -> NDArray[Any]:
    return np.asarray(np.load(path, mmap_mode="r"))


def _stamps(path: Path) -> list[tuple[str, int, int, int]]:
    files = sorted([*path.glob("*"), *path.glob("*/*")]) if path.is_dir() else [path]
    stats = ((file.name, file.stat()) for file in files if file.is_file())
    return [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]
