"""What a user chooses about a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """These define a run: they are saved with it, and must be the same when it resumes."""

    task: str  # spatial, angular or joint
    model: str
    scale: int
    data: tuple[str, ...]
    validate: tuple[str, ...]
    rendered: int  # how many rendered scenes join the training set
    init: tuple[str, ...]
    optimizer: str
    learning_rate: float
    anneal: bool
    seed: int


@dataclass(frozen=True)
class Budget:
    """When to stop. Either is a total over all of a run's sittings, and may be raised."""

    steps: int | None = None
    minutes: float | None = None

    def used(self, step: int, seconds: float) -> float:
        """The fraction spent."""
        if self.minutes is not None:
            return seconds / (60 * self.minutes)
        assert self.steps is not None
        return step / self.steps
