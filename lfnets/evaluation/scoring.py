"""Running several methods on one scene."""

from collections.abc import Iterator
from dataclasses import dataclass

from tqdm import tqdm

from data_pipeline.light_field import LightField, Position
from data_pipeline.pixels import Image
from lfnets.evaluation.metrics import Comparison
from lfnets.evaluation.protocols import Protocol, Trial
from lfnets.inference.methods import Method
from lfnets.inference.upscaling import upscale_stream

SHOWN = (3, 3)  # where a protocol has new views, this is one along both axes


@dataclass(frozen=True)
class SceneResult:
    name: str
    collection: str  # the data set, by its folder
    scores: dict[str, Comparison]  # by method
    panels: dict[str, Image]  # the view SHOWN, by each method and in truth


def score_scene(
    name: str, collection: str, scene: LightField, protocol: Protocol, methods: dict[str, Method]
) -> SceneResult:
    trial, panels = Trial(protocol, scene), {}

    def views_by(label: str) -> Iterator[tuple[Position, Image]]:
        made = upscale_stream(trial.given, protocol.scale, trial.truth.grid, methods[label]).views
        title = f"{name}, {label}"
        for position, view in tqdm(made, title, protocol.side**2, leave=False, unit="view"):
            if position == SHOWN:
                panels[label] = view
            yield position, view

    scores = {label: trial.score(views_by(label)) for label in methods}
    truth = trial.truth.view(*SHOWN).copy()
    return SceneResult(name, collection, scores, panels | {"truth": truth})
