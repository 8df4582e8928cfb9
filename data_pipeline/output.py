"""Writing without losing anything: output appears whole, and replaces only what is ours."""

import errno
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from data_pipeline.errors import InputError, OutputExistsError

PARTIAL = ".lfnets-partial-"  # starts the name of a folder in which output is being made


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a hidden path at which to make a file or folder; on success it replaces `path`."""
    path = path.resolve()
    # Missing parents are made only at the end, so that a failure leaves nothing behind.
    nearest = next(parent for parent in path.parents if parent.exists())
    try:
        stage = Path(tempfile.mkdtemp(prefix=PARTIAL, dir=nearest))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    new, old = stage / f"new{path.suffix}", stage / "old"
    try:
        yield new
        path.parent.mkdir(parents=True, exist_ok=True)
        if new.is_dir() and path.is_dir():
            path.rename(old)
        new.replace(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EFBIG):
            error.filename = str(path)
        raise
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(stage)


def check_free(path: Path, overwrite: bool, inputs: Iterable[Path], folder: bool = False) -> None:
    """Raise unless a file, or a `folder`, may be put at this path."""
    if not path.exists():
        return
    within = path.resolve(), *path.resolve().parents
    for source in inputs:
        if source.exists() and any(map(source.samefile, within)):
            part = "the input" if source.samefile(path) else "part of the input"
            raise InputError(f"{path} is {part}; choose another name")
    if not overwrite:
        raise OutputExistsError(path)
    if path.is_dir() and not folder:
        raise InputError(f"will not overwrite {path}: it is a folder")


def write_text(path: Path, text: str) -> None:
    with staged(path) as partial:
        partial.write_bytes(text.encode())


def write_record(path: Path, kind: str, record: dict[str, Any]) -> None:
    """Write the JSON file by which `claim_folder` knows a folder of this kind."""
    write_text(path, json.dumps({"lfnets": kind, **record}, indent=2, allow_nan=False) + "\n")


def claim_folder(record: Path, kind: str, names: Iterable[str]) -> dict[str, Any] | None:
    """Check that `record` and `names` beside it may be written: they are absent, or were ours.

    Returns the earlier record, if there is one.
    """
    folder = record.parent
    if folder.is_file():
        raise InputError(f"{folder} is a file, not a folder")
    try:
        earlier = json.loads(record.read_bytes())
    except FileNotFoundError, ValueError:
        earlier = None
    if isinstance(earlier, dict) and earlier.get("lfnets") == kind:
        return earlier
    for name in (record.name, *names):
        if (folder / name).exists():
            raise InputError(
                f"{folder / name} exists and is not part of an lfnets {kind}; choose another --out"
            )
    return None
