"""Lytro's own files, which hold no views. They are recognised in order to say so."""

from pathlib import Path

from data_pipeline.errors import InputError
from data_pipeline.formats.hints import Hints
from data_pipeline.light_field import LightField


def recognises(path: Path) -> bool:
    return path.suffix.lower() in (".lfp", ".lfr") and path.is_file()


def read(path: Path, hints: Hints) -> LightField:
    processed = path.stem.lower().endswith(("-stk", "-dm"))
    holds = "a processed picture, and no light field" if processed else "a raw sensor image"
    raise InputError(
        f"{path} is a Lytro file that holds {holds}. Decode the camera's raw .lfp or .lfr into "
        "views first, with PlenoptiCam (a folder), LFToolbox (.mat) or Lytro Power Tools (ESLF)"
    )
