"""What a user chooses about a training run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

_WARM_UP = 200  # steps, when annealing


@dataclass(frozen=True)
class Job:
    """These choose a recipe. None leaves a value to it."""

    task: str  # spatial, angular, joint or depth
    model: str
    scale: int = 2
    crop: int | None = None
    batch: int | None = None
    neighbours: int | None = None  # Mun and Ho's N
    shift: float | None = None  # and their delta
    nyu: str | None = None


@dataclass(frozen=True)
class Settings:
    """These define a run: they are saved with it, and must be the same when it resumes."""

    job: Job
    data: tuple[str, ...]
    validate: tuple[str, ...]
    rendered: int  # how many rendered scenes join the training set
    init: tuple[str, ...]
    optimizer: str
    learning_rate: float
    anneal: bool
    seed: int
    reading: dict[str, Any] = field(default_factory=dict)  # the options of `read`

    @property
    def selects(self) -> bool:
        """Rendered scenes must not choose among weights that are trained on a user's own."""
        return bool(self.validate or not self.data)


class Stage(NamedTuple):
    steps: int
    peak: float = 1.0  # of its learning rate, as a share of the first stage's


@dataclass(frozen=True)
class Budget:
    """When to stop: after these stages, or after `minutes`. Both count all of a run's sittings."""

    stages: Sequence[Stage] = ()
    minutes: float | None = None

    @property
    def ends(self) -> list[int]:
        return list(accumulate(stage.steps for stage in self.stages))

    def spent(self, step: int, seconds: float) -> bool:
        return seconds >= 60 * self.minutes if self.minutes else step >= self.ends[-1]

    def annealed(self, step: int, seconds: float) -> float:
        """The share of the learning rate. Each stage warms up, then falls along a cosine."""
        if self.minutes:
            taken, used, peak = step, seconds / (60 * self.minutes), 1.0
        else:
            end, (steps, peak) = next(
                p for p in zip(self.ends, self.stages, strict=True) if step < p[0]
            )
            taken = step - (end - steps)
            used = taken / steps
        return peak * min(1, (taken + 1) / _WARM_UP) * (1 + math.cos(math.pi * used)) / 2
