"""How each model is trained. LFCNN's settings are those of its paper's section II-D."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import keras
import numpy as np

from data_pipeline.errors import InputError
from data_pipeline.rendering import SceneKind
from data_pipeline.sampling import Sampler
from data_pipeline.sampling.cells import CellSampler
from data_pipeline.sampling.patterns import PatternSampler
from data_pipeline.sampling.scenes import DecodedScene
from data_pipeline.sampling.windows import WindowSampler
from models import alignment, sweep
from models.compute import Compute
from models.fusion import Fusion
from models.lfcnn import INPUT_TYPES, LFCNN, SINGLE


@dataclass(frozen=True)
class Recipe:
    build: Callable[[Compute], keras.Model]
    scale: int
    new_views: bool

    samplers: Sequence[Callable[[Sequence[DecodedScene]], Sampler]]  # steps take these in turn
    batch: int
    colour: bool  # RGB, or luma alone
    rendered: SceneKind

    optimizer: str
    learning_rate: float
    anneal: bool
    steps: int

    validation_side: int  # of the central grid of views that is used
    validate_every: int  # steps; a checkpoint is saved each time
    init: tuple[str, ...] = ()  # fine-tuning starts here unless told otherwise


def _lfcnn(task: str, scale: int) -> Recipe:
    scale, new_views = 1 if task == "angular" else scale, task != "spatial"
    patterns = INPUT_TYPES if new_views else (SINGLE,)
    return Recipe(
        build=partial(LFCNN, scale, new_views),
        scale=scale,
        new_views=new_views,
        samplers=[partial(PatternSampler, pattern=p, crop=32, scale=scale) for p in patterns],
        batch=16,
        colour=False,
        rendered=SceneKind((5, 5), (192, 192)),
        optimizer="adam",
        learning_rate=1e-5 if task == "joint" else 1e-4,
        anneal=False,
        steps=30_000 if task == "joint" else 100_000,
        validation_side=3 if new_views else 1,
        validate_every={"spatial": 5000, "angular": 3000, "joint": 1500}[task],
        init=("lfcnn",) if task == "joint" else (),
    )


def _fusion(task: str, scale: int) -> Recipe:
    steps = {2: 14, 4: 8}[scale]  # to each side: the training scenes' disparity, once shrunk
    planes = alignment.PLANE_SPACING * np.arange(-steps, steps + 1, dtype=np.float32)
    return Recipe(
        build=partial(Fusion, scale),
        scale=scale,
        new_views=False,
        samplers=[partial(WindowSampler, crop=36, scale=scale, planes=planes)],
        batch=4,
        colour=True,
        rendered=SceneKind(
            (5, 5), (96 + 48 * scale,) * 2, reach=(0.3, 1.5 * scale), objects=(2, 10)
        ),
        optimizer="soap",
        learning_rate=1e-3,
        anneal=True,
        steps=20_000,
        validation_side=5,
        validate_every=1500,
    )


def _sweep(task: str, scale: int) -> Recipe:
    planes = sweep.PLANE_SPACING * np.arange(-6, 7, dtype=np.float32)
    return Recipe(
        build=sweep.Sweep,
        scale=1,
        new_views=True,
        samplers=[partial(CellSampler, crop=64, planes=planes)],
        batch=8,
        colour=False,
        rendered=SceneKind((7, 7), (160, 160), reach=(0.4, 3), objects=(2, 10)),
        optimizer="soap",
        learning_rate=1e-3,
        anneal=True,
        steps=20_000,
        validation_side=7,
        validate_every=3000,
    )


# For each model: the tasks that it trains for, and its recipe for a task and a scale.
RECIPES: dict[str, tuple[tuple[str, ...], Callable[[str, int], Recipe]]] = {
    "lfcnn": (("spatial", "angular", "joint"), _lfcnn),
    "fusion": (("spatial",), _fusion),
    "sweep": (("angular",), _sweep),
}


def find_recipe(model: str, task: str, scale: int) -> Recipe:
    known = {name: recipe for name, (tasks, recipe) in RECIPES.items() if task in tasks}
    if model not in known:
        raise InputError(
            f"there is no {task} recipe for {model}, only for {' and '.join(known)}; "
            "to start from saved weights, use --init"
        )
    return known[model](task, scale)
