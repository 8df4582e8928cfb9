"""How each model is trained. LFCNN's settings are those of its paper's section II-D."""

from collections.abc import Callable
from dataclasses import dataclass

from data_pipeline.errors import InputError
from data_pipeline.sampling import BicubicRoundTrip, PatchRecipe
from models.lfcnn import INPUT_TYPES, LFCNN, SINGLE


@dataclass(frozen=True)
class Recipe:
    build: Callable[[str], LFCNN]  # given the dtype policy of the hidden layers
    patches: PatchRecipe
    scale: int
    new_views: bool
    learning_rate: float
    steps: int
    validate_every: int  # steps; a checkpoint is saved each time
    init: tuple[str, ...] = ()  # fine-tuning starts here unless told otherwise


def lfcnn(task: str, scale: int) -> Recipe:
    scale, new_views = 1 if task == "angular" else scale, task != "spatial"
    crop = 32
    return Recipe(
        build=lambda hidden_dtype: LFCNN(scale, new_views, hidden_dtype),
        patches=PatchRecipe(
            patterns=INPUT_TYPES if new_views else (SINGLE,),
            crop=crop,
            batch=16,
            degradation=BicubicRoundTrip(scale, crop) if scale > 1 else None,
        ),
        scale=scale,
        new_views=new_views,
        learning_rate=1e-5 if task == "joint" else 1e-4,
        steps=30_000 if task == "joint" else 100_000,
        validate_every={"spatial": 5000, "angular": 3000, "joint": 1500}[task],
        init=("lfcnn",) if task == "joint" else (),
    )


RECIPES: dict[str, Callable[[str, int], Recipe]] = {"lfcnn": lfcnn}


def find_recipe(model: str, task: str, scale: int) -> Recipe:
    if model not in RECIPES:
        raise InputError(
            f"there is no recipe for {model}, only for {', '.join(RECIPES)}; "
            "to start from saved weights, use --init"
        )
    return RECIPES[model](task, scale)
