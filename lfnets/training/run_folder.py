"""A training run on disk: its settings, its last checkpoint and its best weights."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import keras
import numpy as np
from filelock import FileLock, Timeout

from data_pipeline.errors import InputError
from data_pipeline.output import PARTIAL, claim_folder, staged, write_record
from lfnets.training.settings import Budget, Settings
from models.catalogue import BEST

FORMAT = 1
_KIND = "training run"


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_step: int = -1
    best_score: float = 0.0


class RunFolder:
    """Each file is replaced in one move, so a run can be stopped at any moment."""

    def __init__(self, path: Path, settings: Settings) -> None:
        """Check that the folder is free, or holds a run with these settings. Writes nothing."""
        self.path, self.best, self.logs = path, path / BEST, path / "logs"
        self._record, self._checkpoint = path / "settings.json", path / "checkpoint.npz"
        self._lock = FileLock(path / ".lock", blocking=False)
        flat = asdict(settings)
        self._settings: dict[str, Any] = json.loads(json.dumps(flat.pop("job") | flat))
        if self._check():
            self._acquire()
        self.resumes = self._checkpoint.exists()

    def begin(self, budget: Budget, versions: dict[str, str]) -> None:
        self._acquire()
        self._check()
        if self._checkpoint.exists() != self.resumes:
            raise InputError(f"{self.path} is in use by another run; choose another --out")
        for pattern in f"{PARTIAL}*", f"logs/{PARTIAL}*", f"logs/*/{PARTIAL}*":
            for left_by_a_kill in self.path.glob(pattern):
                shutil.rmtree(left_by_a_kill)
        record = {"settings": self._settings, "budget": asdict(budget), "versions": versions}
        write_record(self._record, _KIND, {"format": FORMAT, **record})

    def release(self) -> None:
        self._lock.release(force=True)

    def save_best(self, model: keras.Model) -> None:
        with staged(self.best) as partial:
            model.save(partial)

    def save_checkpoint(self, variables: Sequence[keras.Variable], progress: Progress) -> None:
        with staged(self._checkpoint) as partial:
            np.savez(partial, *(variable.numpy() for variable in variables), **asdict(progress))

    def restore(self, variables: Sequence[keras.Variable]) -> Progress:
        try:
            with np.load(self._checkpoint) as saved:
                for index, variable in enumerate(variables):
                    variable.assign(saved[f"arr_{index}"])
                return Progress(**{name: saved[name].item() for name in asdict(Progress())})
        except (ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{self._checkpoint} is damaged") from error

    def _acquire(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            message = f"{self.path} is in use by another run; choose another --out"
            raise InputError(message) from None

    def _check(self) -> bool:
        """Whether a run has begun here."""
        earlier = claim_folder(self._record, _KIND, [BEST, self._checkpoint.name, "logs/model"])
        if earlier and earlier["format"] > FORMAT:
            raise InputError(f"{self.path} was made by a later version of lfnets")
        if earlier and self._checkpoint.exists():
            changes = [
                f"{name} was {earlier['settings'][name]}, now {value}"
                for name, value in self._settings.items()
                if earlier["settings"][name] != value
            ]
            if changes:
                raise InputError(
                    f"{self.path} was trained with other settings ({'; '.join(changes)}). Repeat "
                    "them to resume it, or start from its weights with --init and a new --out"
                )
        return earlier is not None
