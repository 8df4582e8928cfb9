"""The scenes that a run trains and validates on."""

from hashlib import sha256

from tqdm import tqdm

from data_pipeline.errors import InputError
from data_pipeline.formats import find_scenes, read
from data_pipeline.light_field import LightField
from data_pipeline.rendering import SceneKind, rendered_set
from data_pipeline.sampling.scenes import DecodedScene
from lfnets.training.settings import Settings

_RENDERED_FOR_VALIDATION = 4


def gather_scenes(
    settings: Settings, kind: SceneKind, side: int
) -> tuple[list[LightField], list[LightField]]:
    """(training, validation). Rendered scenes validate if they train, or if no others do."""
    training = list(map(read, find_scenes(settings.data, "training")))
    validation = list(map(read, find_scenes(settings.validate, "test")))
    held_out = {_fingerprint(scene): scene for scene in validation}
    for scene in training:
        if twin := held_out.get(_fingerprint(scene)):
            raise InputError(f"training scene {scene.source} is validation scene {twin.source}")
    training += rendered_set("train", settings.rendered, kind)
    if not training:
        raise InputError("there is nothing to train on: give --data, or --rendered above 0")
    if settings.rendered or not validation:
        validation += rendered_set(
            "validation", _RENDERED_FOR_VALIDATION, SceneKind((side, side), (192, 192))
        )
    return training, validation


def decode(scenes: list[LightField], colour: bool) -> list[DecodedScene]:
    with tqdm(scenes, "loading", unit="scene", leave=False, delay=2) as bar:
        return [DecodedScene.of(scene, colour) for scene in bar]


def _fingerprint(scene: LightField) -> bytes:
    positions = scene.positions()
    return sha256(scene.load(positions[len(positions) // 2]).tobytes()).digest()
