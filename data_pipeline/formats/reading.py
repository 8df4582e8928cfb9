"""The table of formats that are read, and the search for scenes."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from data_pipeline.errors import InputError
from data_pipeline.formats import hdf5, lytro, matlab, numpy_file, quilt, tiled_image, view_folder
from data_pipeline.formats.hints import Hints
from data_pipeline.light_field import LightField
from data_pipeline.limits import check_size

# Each has `recognises(path)` and `read(path, hints)`. The first that recognises a path reads it.
_FORMATS = hdf5, view_folder, matlab, numpy_file, quilt, tiled_image, lytro


def read(path: str | PathLike[str], **options: Any) -> LightField:
    """Open a light field, in the standard order of views. Where it can, it loads them when used.

    Options, for a file that does not tell: `grid=(rows, columns)`, `layout="mosaic"|"lenslet"` and
    `white`. To choose a part: `reverse_rows`, `reverse_columns`, `central=(rows, columns)`,
    `crop=(left, top, width, height)` and `keep_dark`.
    """
    path = Path(path)
    options |= {key: tuple(value) for key, value in options.items() if isinstance(value, list)}
    hints = Hints(**options)
    for reader in _FORMATS:
        if reader.recognises(path):
            field: LightField = reader.read(path, hints)
            check_size(field.shape, field.source)
            return hints.apply(field)
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.is_dir() and (inner := _scenes_in(path, "test", images=False)):
        raise InputError(f"{path} holds no views itself, but scenes: give one, such as {inner[0]}")
    raise InputError(
        f"{path} holds no views; expected a folder of numbered images, as in 00_00.png, or one "
        "image, .mat, .h5, .npy or .npz file"
    )


def scene_name(path: Path) -> str:
    """HCI 2013 gives every scene's file one name, and tells them apart by their folders."""
    path = (
        Path(path.absolute().parent, path.name) if path.name not in ("", "..") else path.resolve()
    )
    if path.name in (hdf5.HCI_NAME, "LF.mat"):
        return path.parent.name
    return path.name if path.is_dir() else path.stem


def find_scenes(
    paths: Iterable[str], split: Literal["training", "test"], images: bool = False
) -> list[Path]:
    """Each path is a scene, a folder of scenes, or a folder of sets laid out as BasicLFSR's.

    Of a set that has `training` and `test` folders, only `split` is taken. If `images`, every
    image in a folder is a scene; otherwise only one whose name says so.
    """
    scenes = []
    for path in map(Path, paths):
        found = _scenes_in(path, split, images) if path.is_dir() else []
        if not (found or _is_scene(path, images=True)):
            read(path)  # says what is wrong
        scenes += found or [path]
    return scenes


def _scenes_in(folder: Path, split: str, images: bool) -> list[Path]:
    if not images and _is_scene(folder, images):
        return [folder]
    inner = sorted(child for child in folder.iterdir() if not child.name.startswith("."))
    sets = [p for p in (folder, *inner) if (p / "training").is_dir() and (p / "test").is_dir()]
    if sets:
        return [scene for path in sets for scene in _scenes_in(path / split, split, images)]
    return [path for path in inner if _is_scene(path, images)]


def _is_scene(path: Path, images: bool) -> bool:
    if tiled_image.recognises(path):
        return images or bool(tiled_image.named_layout(path) or quilt.named_tiles(path))
    return any(reader.recognises(path) for reader in _FORMATS if reader is not lytro)
