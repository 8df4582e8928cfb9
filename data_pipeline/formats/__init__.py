"""`read` and `write`: the one way in and out for light fields on disk."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from numpy.typing import ArrayLike

from data_pipeline.errors import InputError
from data_pipeline.formats import view_folder
from data_pipeline.light_field import LightField, ViewStream, as_light_field


def read(path: str | PathLike[str]) -> LightField:
    """Open a folder of views named `RR_CC.png`. Views are decoded when they are used."""
    return view_folder.read(_existing_folder(path))


def read_scenes(paths: Iterable[str | PathLike[str]]) -> list[LightField]:
    """Open each path, which is a scene or a folder of scenes."""
    scenes = []
    for folder in map(_existing_folder, paths):
        inner = sorted(p for p in folder.iterdir() if p.is_dir() and not p.name.startswith("."))
        inner = [] if view_folder.holds_views(folder) else [*filter(view_folder.holds_views, inner)]
        scenes += [read(scene) for scene in inner or [folder]]
    return scenes


def write(
    path: str | PathLike[str], field: LightField | ViewStream | ArrayLike, overwrite: bool = False
) -> None:
    """Write a folder of `RR_CC.png`, 8-bit if the field is and 16-bit otherwise.

    The folder appears whole or not at all. `overwrite` replaces only a folder of such views.
    """
    check_writable(Path(path), overwrite)
    stream = field if isinstance(field, ViewStream) else as_light_field(field).stream()
    view_folder.write(Path(path), stream)


def check_writable(path: Path, overwrite: bool) -> None:
    """Raise unless `write` would accept this path."""
    if path.exists():
        if not overwrite:
            raise InputError(f"{path} exists; choose another name, or pass --overwrite")
        view_folder.check_replaceable(path)
    elif path.suffix[1:2].isalpha():  # "gain_0.5" is a folder's name, not a file type
        raise InputError(f"cannot write {path}: the output is a folder, so give it no suffix")


def _existing_folder(path: str | PathLike[str]) -> Path:
    folder = Path(path)
    if not folder.exists():
        raise InputError(f"{folder} does not exist")
    if not folder.is_dir():
        raise InputError(f"{folder} is a file; expected a folder of views named RR_CC.png")
    return folder
