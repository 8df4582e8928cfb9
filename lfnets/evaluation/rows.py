"""Finished rows of a table, kept on disk, so that an interrupted evaluation goes on from them."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from data_pipeline.output import staged
from data_pipeline.pixels import Image
from lfnets.evaluation.protocols import Trial
from lfnets.inference.methods import BASELINES
from models.catalogue import WEIGHTS, locate


@dataclass(frozen=True)
class Row:
    """One method on one scene."""

    facts: dict[str, Any]  # as results.json has them
    pictures: dict[str, Image]


@dataclass(frozen=True)
class SceneResult:
    name: str
    collection: str  # the data set, by its folder
    facts: dict[str, dict[str, Any]]  # by method


class RowStore:
    """A row is used again only for the same pixels, protocol, weights and source code."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def row(self, trial: Trial, label: str | None, depth: bool, make: Callable[[], Row]) -> Row:
        key = sha256(repr((trial.digest, trial.protocol.description, label, depth)).encode())
        key.update(_product())
        if label not in (None, "default", *BASELINES):
            key.update(locate(str(label)).read_bytes())
        path = self._folder / f"{key.hexdigest()[:24]}.npz"
        with suppress(FileNotFoundError, BadZipFile, EOFError), np.load(path) as saved:
            pictures = {name: saved[name] for name in saved if name != "facts"}
            return Row(json.loads(saved["facts"].item()), pictures)
        row = make()
        with staged(path) as partial:
            np.savez(partial, allow_pickle=False, facts=json.dumps(row.facts), **row.pictures)
        return row


@cache
def _product() -> bytes:
    packages = Path(__file__).parents[1], WEIGHTS.parent, WEIGHTS.parents[1] / "data_pipeline"
    files = [path for package in packages for path in sorted(package.rglob("*.py"))]
    files += sorted(WEIGHTS.glob("*.keras"))
    return sha256(b"".join(map(Path.read_bytes, files))).digest()
