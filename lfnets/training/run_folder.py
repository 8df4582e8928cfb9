"""A training run on disk: its settings, its last checkpoint and its best weights."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from zipfile import BadZipFile

import keras
import numpy as np

from data_pipeline.errors import InputError
from data_pipeline.output import claim_folder, staged, write_record
from lfnets.training.settings import Budget, Settings
from models.catalogue import BEST

FORMAT = 1
_KIND = "training run"


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_step: int = 0
    best_psnr: float = -np.inf


class RunFolder:
    """Each file is replaced in one move, so a run can be stopped at any moment."""

    def __init__(self, path: Path, settings: Settings) -> None:
        """Check that the folder is free, or holds a run with these settings. Writes nothing."""
        self.path, self.best, self.logs = path, path / BEST, path / "logs"
        self._record, self._checkpoint = path / "settings.json", path / "checkpoint.npz"
        self._settings = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in asdict(settings).items()
        }
        earlier = claim_folder(self._record, _KIND, [BEST, self._checkpoint.name])
        self.resumes = self._checkpoint.exists()
        if earlier and earlier["format"] > FORMAT:
            raise InputError(f"{path} was made by a later version of lfnets")
        if earlier and self.resumes:
            changes = [
                f"{name} was {earlier['settings'][name]}, now {value}"
                for name, value in self._settings.items()
                if earlier["settings"][name] != value
            ]
            if changes:
                raise InputError(
                    f"{path} was trained with other settings ({'; '.join(changes)}). Repeat them "
                    "to resume it, or start from its weights with --init and a new --out"
                )

    def save_settings(self, budget: Budget, versions: dict[str, str]) -> None:
        record = {"settings": self._settings, "budget": asdict(budget), "versions": versions}
        write_record(self._record, _KIND, {"format": FORMAT, **record})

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
