"""Where a model's name or path leads."""

from pathlib import Path

from data_pipeline.errors import InputError

WEIGHTS = Path(__file__).with_name("weights")
BEST = "best.keras"  # in a training run's folder


def shipped() -> list[str]:
    return sorted(path.stem for path in WEIGHTS.glob("*.keras"))


def locate(model: str, other_names: tuple[str, ...] = ()) -> Path:
    """The `.keras` file for a shipped model's name, a training run's folder, or such a file."""
    if model in shipped():
        return WEIGHTS / f"{model}.keras"
    path = Path(model)
    if not path.exists():
        names = ", ".join([*shipped(), *other_names])
        raise InputError(f"model {model} is neither a path that exists nor one of: {names}")
    if path.is_dir() and not (path / BEST).is_file():
        raise InputError(f"{path} is not a training run with weights: it has no {BEST}")
    return path / BEST if path.is_dir() else path
