"""What a run trains and validates on: light fields, or NYU's rooms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from data_pipeline.errors import InputError
from data_pipeline.formats import find_scenes, read
from data_pipeline.light_field import LightField
from data_pipeline.nyu import hold_out, read_rooms
from data_pipeline.rendering import SceneKind, rendered_set
from data_pipeline.sampling import Sampler
from data_pipeline.sampling.cache import cached_scene, usable
from data_pipeline.sampling.neighbours import RoomSampler
from data_pipeline.sampling.scenes import DecodedScene, fingerprint
from lfnets.training.depth_validation import RoomValidation
from lfnets.training.settings import Settings
from lfnets.training.validation import Validation

_RENDERED_FOR_VALIDATION = 4
_MOST_PHOTOS = 32  # training scenes that lend a view to the renderer, as a texture


@dataclass(frozen=True)
class Scenes:
    samplers: Sequence[Callable[[Sequence[DecodedScene]], Sampler]]  # steps take these in turn
    colour: bool  # RGB, or luma alone
    rendered: SceneKind
    validation: Callable[[Sequence[LightField]], Validation]
    validation_side: int  # of the grid of a rendered validation scene

    def load(self, settings: Settings) -> tuple[list[Sampler], Validation]:
        """Rendered scenes validate if they train, or if no others do."""
        reading, images = settings.reading, "layout" in settings.reading
        held_out = [read(p, **reading) for p in find_scenes(settings.validate, "test", images)]
        marks = {fingerprint(scene): scene.source for scene in held_out}
        paths = find_scenes(settings.data, "training", images)
        if not (paths or settings.rendered):
            raise InputError("there is nothing to train on: give --data, or --rendered above 0")
        scenes = []
        for path in tqdm(paths, "loading", unit="scene", leave=False, delay=2):
            scenes.append(cached_scene(path, reading, self.colour))
            if twin := marks.get(scenes[-1].fingerprint):
                raise InputError(f"training scene {path} is validation scene {twin}")
        photos = [scene.photo() for scene in scenes[: _MOST_PHOTOS * self.rendered.varied]]
        rendered = rendered_set("train", settings.rendered, self.rendered, photos)
        with tqdm(rendered, "rendering", unit="scene", leave=False, delay=2) as bar:
            scenes += [DecodedScene.of(scene, self.colour) for scene in bar]
        samplers = [sampler(scenes) for sampler in self.samplers]

        held_out = list(map(usable, held_out))
        if settings.rendered or not held_out:
            kind = SceneKind((self.validation_side,) * 2, (192, 192))
            held_out += rendered_set("validation", _RENDERED_FOR_VALIDATION, kind)
        return samplers, self.validation(held_out)


@dataclass(frozen=True)
class Rooms:
    path: Path
    height: int

    def load(self, settings: Settings) -> tuple[list[Sampler], Validation]:
        training, validation = hold_out(read_rooms(self.path, "train"))
        return [RoomSampler(training, self.height)], RoomValidation(validation, training)
