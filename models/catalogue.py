"""The table of networks, and where a model's name or path leads. This imports none of them."""

from importlib import import_module
from pathlib import Path
from typing import Any

from data_pipeline.errors import InputError

CLASSES = {
    "lfcnn": "lfcnn.LFCNN",
    "yoon2015": "yoon2015.Yoon2015",
    "fusion": "fusion.Fusion",
    "sweep": "sweep.Sweep",
    "star": "star.StarNet",
    "resnet": "resnet.DepthResNet",
}
RESNETS = "resnet34", "resnet18", "resnet34-plain", "resnet50"  # too large to ship

WEIGHTS = Path(__file__).with_name("weights")
RUNS = Path("runs")  # where training goes unless told otherwise
BEST = "best.keras"  # in a training run's folder


def model_class(name: str) -> Any:
    module, _, kind = CLASSES[name].rpartition(".")
    return getattr(import_module(f".{module}", __package__), kind)


def resnet_run(layout: str, neighbours: int, shift: float) -> Path:
    """Where that row of Mun and Ho's tables is trained by default. No neighbours means NYU."""
    if not neighbours:
        return RUNS / f"{layout}-nyu"
    return RUNS / (layout if (neighbours, shift) == (3, 0.5) else f"{layout}-{neighbours}-{shift}")


def shipped() -> list[str]:
    return sorted(path.stem for path in WEIGHTS.glob("*.keras"))


def locate(model: str, other_names: tuple[str, ...] = ()) -> Path:
    """The `.keras` file for a shipped model's name, a training run's folder, or such a file."""
    if model in shipped():
        return WEIGHTS / f"{model}.keras"
    path = Path(model)
    if model in RESNETS and not path.exists():
        path = RUNS / model
        if not (path / BEST).is_file():
            raise InputError(
                f"{model} is too large to ship, and {path} holds no weights. Make them with: "
                f"lfnets train depth --model {model} (in a checkout, python train_depth.py)"
            )
    if not path.exists():
        names = ", ".join([*shipped(), *other_names])
        raise InputError(f"model {model} is neither a path that exists nor one of: {names}")
    if path.is_dir() and not (path / BEST).is_file():
        raise InputError(f"{path} is not a training run with weights: it has no {BEST}")
    return path / BEST if path.is_dir() else path
