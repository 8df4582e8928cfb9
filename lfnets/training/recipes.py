"""How each model is trained. The papers' models have their papers' settings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import keras
import numpy as np

from data_pipeline.errors import InputError
from data_pipeline.rendering import SceneKind
from data_pipeline.sampling.cells import CellSampler
from data_pipeline.sampling.neighbours import NeighbourSampler
from data_pipeline.sampling.patterns import Pattern, PatternSampler
from data_pipeline.sampling.stars import StarSampler
from data_pipeline.sampling.windows import WindowSampler
from lfnets.training.depth_validation import DisparityValidation
from lfnets.training.material import Rooms, Scenes
from lfnets.training.recipe import Recipe
from lfnets.training.settings import Job, Stage
from lfnets.training.validation import ViewValidation
from models import alignment, resnet, star, sweep
from models.catalogue import CLASSES, RESNETS, model_class
from models.compute import Compute
from models.fusion import Fusion
from models.lfcnn import INPUT_TYPES, LFCNN, SINGLE
from models.view_net import ViewNet
from models.yoon2015 import Yoon2015


def _as_yoon(job: Job, build: Callable[..., keras.Model], singly: Sequence[Pattern]) -> Recipe:
    """Section II-D of the 2017 paper. `singly` are the patterns for the spatial half alone."""
    scale, new_views = 1 if job.task == "angular" else job.scale, job.task != "spatial"
    crop, side = _crop(job, 32, scale), 3 if new_views else 1
    samplers = [
        partial(PatternSampler, pattern=pattern, crop=crop, scale=scale)
        for pattern in (INPUT_TYPES if new_views else singly)
    ]
    validation = partial(ViewValidation, scale=scale, new_views=new_views, side=side, colour=False)
    return Recipe(
        build=partial(build, scale, new_views),
        material=Scenes(samplers, False, SceneKind((5, 5), (192, 192)), validation, side),
        batch=16,
        optimizer="adam",
        learning_rate=1e-5 if job.task == "joint" else 1e-4,
        anneal=False,
        stages=(Stage(30_000 if job.task == "joint" else 100_000),),
        validate_every={"spatial": 5000, "angular": 3000, "joint": 1500}[job.task],
        init=(job.model,) if job.task == "joint" else (),
    )


def _lfcnn(job: Job) -> Recipe:
    return _as_yoon(job, LFCNN, [SINGLE])


def _yoon2015(job: Job) -> Recipe:
    order = job.model[-2:]
    singly = [Pattern(p.name, p.inputs + (p.new if order == "as" else ())) for p in INPUT_TYPES]
    return _as_yoon(job, partial(Yoon2015, order), singly)


def _view_net(job: Job) -> Recipe:
    def build(scale: int, new_views: bool, compute: Compute) -> keras.Model:
        return model_class(job.model)(scale, compute)

    recipe = _as_yoon(job, build, [SINGLE])
    return replace(recipe, learning_rate=1e-3, anneal=True, stages=(Stage(20_000),))


def _default(
    build: Callable[[Compute], keras.Model], material: Scenes, batch: int, steps: int
) -> Recipe:
    """Each stage takes about two hours on two cores without bfloat16."""
    stages = Stage(steps), Stage(steps, 0.7), Stage(steps, 0.5), Stage(steps, 0.3)
    return Recipe(build, material, batch, "soap", 1e-3, True, stages, steps // 10, tuning_rate=2e-4)


def _fusion(job: Job) -> Recipe:
    scale, crop = job.scale, _crop(job, 36, 2)
    steps = {2: 14, 4: 8}[scale]  # to each side: the training scenes' disparity, once shrunk
    planes = alignment.PLANE_SPACING * np.arange(-steps, steps + 1, dtype=np.float32)
    material = Scenes(
        samplers=[partial(WindowSampler, crop=crop, scale=scale, planes=planes)],
        colour=True,
        rendered=SceneKind(
            (5, 5), (96 + 48 * scale,) * 2, (0.2, 1.5 * scale), (0, 10), varied=True
        ),
        validation=partial(ViewValidation, scale=scale, new_views=False, side=5, colour=True),
        validation_side=5,
    )
    return _default(partial(Fusion, scale), material, batch=4, steps=15_000)


def _sweep(job: Job) -> Recipe:
    planes = sweep.PLANE_SPACING * np.arange(-6, 7, dtype=np.float32)
    material = Scenes(
        samplers=[partial(CellSampler, crop=_crop(job, 64, 8), planes=planes)],
        colour=False,
        rendered=SceneKind((7, 7), (160, 160), reach=(0.4, 3), objects=(2, 10), varied=True),
        validation=partial(ViewValidation, scale=1, new_views=True, side=7, colour=False),
        validation_side=7,
    )
    return _default(sweep.Sweep, material, batch=8, steps=80_000)


def _star(job: Job) -> Recipe:
    material = Scenes(
        samplers=[partial(StarSampler, crop=_crop(job, 48, star.MULTIPLE))],
        colour=True,
        rendered=SceneKind((9, 9), (160, 160), (0.5, 3), (2, 10), star=True, varied=True),
        validation=partial(DisparityValidation, side=512),
        validation_side=9,
    )
    return _default(star.StarNet, material, batch=4, steps=25_000)


def _resnet(job: Job) -> Recipe:
    neighbours, shift = 0 if job.nyu else job.neighbours or 3, job.shift or 0.5
    crop = _crop(job, 96 if job.nyu else 128, resnet.MULTIPLE)
    scenes = Scenes(
        samplers=[partial(NeighbourSampler, crop=crop, neighbours=neighbours)],
        colour=True,
        rendered=SceneKind((1, 5), (256, 256), reach=(0.5, 3), objects=(2, 10)),
        validation=partial(DisparityValidation, side=256),
        validation_side=5,
    )
    return Recipe(
        build=partial(resnet.DepthResNet, job.model, neighbours, shift, crop if job.nyu else 0),
        material=Rooms(Path(job.nyu), crop) if job.nyu else scenes,
        batch=8,
        optimizer="sgd",
        learning_rate=0.05,
        anneal=False,
        stages=(Stage(20_000),),
        validate_every=500,
    )


def _crop(job: Job, usual: int, multiple: int) -> int:
    if (job.crop or usual) % multiple or (job.crop or usual) < 16:
        raise InputError(f"--patch for {job.model} is a multiple of {multiple}, from 16 up")
    return job.crop or usual


_BOTH_HALVES = "spatial", "angular", "joint"

# For each model: the tasks that it trains for, and its recipe.
RECIPES: dict[str, tuple[tuple[str, ...], Callable[[Job], Recipe]]] = {
    "lfcnn": (_BOTH_HALVES, _lfcnn),
    "yoon2015-sa": (_BOTH_HALVES, _yoon2015),
    "yoon2015-as": (_BOTH_HALVES, _yoon2015),
    "fusion": (("spatial",), _fusion),
    "sweep": (("angular",), _sweep),
    "star": (("depth",), _star),
    **dict.fromkeys(RESNETS, (("depth",), _resnet)),
}


def find_recipe(job: Job) -> Recipe:
    known = {name: recipe for name, (tasks, recipe) in RECIPES.items() if job.task in tasks}
    if job.task == "spatial":
        known |= {name: _view_net for name in CLASSES if issubclass(model_class(name), ViewNet)}
    if job.model not in known:
        raise InputError(
            f"there is no {job.task} recipe for {job.model}, only for {', '.join(known)}; "
            "to start from saved weights, use --init"
        )
    if job.model not in RESNETS and (job.neighbours or job.shift or job.nyu):
        raise InputError(f"--neighbours, --shift and --nyu are for the ResNets, not {job.model}")
    return known[job.model](job)
