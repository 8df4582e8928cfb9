"""Each feature, as a command line and as a Python call. Paths are within a scratch folder."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

import lfnets


@dataclass(frozen=True)
class Feature:
    command: str  # after `lfnets`. For training, the size is that of the run: {steps}
    call: Callable[[], object] | None = None


def _upscale(model: str) -> object:
    return lfnets.write("out", lfnets.upscale(lfnets.read("5x5"), 2, (9, 9), model), True)


def _depth(model: str) -> object:
    return lfnets.estimate_disparity(lfnets.read("9x9"), model)


def _write(name: str) -> object:
    return lfnets.write(f"out{name}", lfnets.read("9x9"), overwrite=True)


def _read(name: str) -> object:
    return np.asarray(lfnets.read(f"in{name}"))


FILES = {
    "folder": "",
    "mosaic": "_mosaic_9x9.png",
    "lenslet": "_lenslet_9x9.png",
    "quilt": "_qs3x3a1.png",
    "mat": ".mat",
    "npy": ".npy",
}
_MODELS = "default", "lfcnn", "yoon2015-sa", "yoon2015-as", "mitra", "wanner", "bicubic"
_TRAINING = "--data 9x9 --rendered 0 --steps {steps} --out out"

FEATURES = {
    "help": Feature("--help"),
    **{f"read {k}": Feature(f"info in{n}", partial(_read, n)) for k, n in FILES.items()},
    **{f"write {k}": Feature(f"convert 9x9 out{n}", partial(_write, n)) for k, n in FILES.items()},
    "compare": Feature("compare 9x9 in", lambda: lfnets.compare(*map(lfnets.read, ("9x9", "in")))),
    "render": Feature("render 9x9 out.png --focus 0.5"),
    "render gif": Feature("render 9x9 out.gif"),
    "view": Feature("view 9x9 --out out.html"),
    **{
        f"upscale {m}": Feature(
            f"upscale 5x5 out --scale 2 --views 9x9 --model {m}", partial(_upscale, m)
        )
        for m in _MODELS
    },
    **{
        f"depth {m}": Feature(f"depth 9x9 out.pfm --model {m}", partial(_depth, m))
        for m in ("default", "jeon")
    },
    **{f"train {t}": Feature(f"train {t} {_TRAINING}") for t in ("spatial", "angular", "joint")},
    **{
        f"train {model}": Feature(f"train {task} --model {model} --patch 32 {_TRAINING}")
        for task, model in (("spatial", "fusion"), ("angular", "sweep"), ("depth", "star"))
    },
    "train depth": Feature(f"train depth --model resnet18 --patch 32 --batch 2 {_TRAINING}"),
    **{
        f"evaluate {name}": Feature(f"evaluate {name} --data 9x9 --out out")
        for name in ("table1", "spatial", "angular", "depth")
    },
}
