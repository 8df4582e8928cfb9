"""`read` and `write`: the one way in and out for light fields on disk."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Literal

from numpy.typing import ArrayLike

from data_pipeline.errors import InputError
from data_pipeline.formats import matlab, view_folder
from data_pipeline.light_field import LightField, ViewStream, as_light_field

_FORMATS = view_folder, matlab  # each has `recognises(path)` and `read(path)`


def read(path: str | PathLike[str]) -> LightField:
    """Open a folder of views named `RR_CC.png`, which are decoded when used, or a `.mat` file."""
    path = Path(path)
    for reader in _FORMATS:
        if reader.recognises(path):
            return reader.read(path)
    if not path.exists():
        raise InputError(f"{path} does not exist")
    raise InputError(
        f"{path} holds no views; expected a folder of images named by row and column, "
        "as in 00_00.png, or a .mat file"
    )


def find_scenes(paths: Iterable[str], split: Literal["training", "test"]) -> list[Path]:
    """Each path is a scene, a folder of scenes, or a folder of sets laid out as BasicLFSR's.

    Of a set that has `training` and `test` folders, only `split` is taken.
    """
    scenes = []
    for path in map(Path, paths):
        scenes += _scenes_in(path, split) or [Path(read(path).source)]  # `read` says what is wrong
    return scenes


def _scenes_in(path: Path, split: str) -> list[Path]:
    if _is_scene(path) or not path.is_dir():
        return [path] if _is_scene(path) else []
    inner = sorted(child for child in path.iterdir() if not child.name.startswith("."))
    sets = [p for p in (path, *inner) if (p / "training").is_dir() and (p / "test").is_dir()]
    if sets:
        return [scene for folder in sets for scene in _scenes_in(folder / split, split)]
    return list(filter(_is_scene, inner))


def _is_scene(path: Path) -> bool:
    return any(reader.recognises(path) for reader in _FORMATS)


def write(
    path: str | PathLike[str], field: LightField | ViewStream | ArrayLike, overwrite: bool = False
) -> None:
    """Write a folder of `RR_CC.png`, 8-bit if the field is and 16-bit otherwise.

    The folder appears whole or not at all. `overwrite` replaces only a folder of such views.
    """
    check_writable(Path(path), overwrite)
    stream = field if isinstance(field, ViewStream) else as_light_field(field).stream()
    view_folder.write(Path(path), stream, overwrite)


def check_writable(path: Path, overwrite: bool) -> None:
    """Raise unless `write` would accept this path."""
    view_folder.check_free(path, overwrite)
    if not path.exists() and path.suffix[1:2].isalpha():  # "gain_0.5" is a name, not a file type
        raise InputError(f"cannot write {path}: the output is a folder, so give it no suffix")
