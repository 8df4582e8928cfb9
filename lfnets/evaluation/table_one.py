"""Table I of Yoon et al. 2017: our scores beside the paper's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from data_pipeline.light_field import LightField, Position
from data_pipeline.pixels import Image
from lfnets.evaluation.metrics import Comparison
from lfnets.evaluation.protocols import TableOne
from lfnets.evaluation.tables import Table
from lfnets.inference.methods import Method
from lfnets.inference.upscaling import upscale_stream

# As printed in the paper: PSNR min, mean, max, then SSIM min, mean, max.
PAPER: dict[str, dict[str, tuple[float, ...]]] = {
    "buddha": {
        "bilinear": (33.57, 33.66, 33.78, 0.9036, 0.9151, 0.9242),
        "bicubic": (34.22, 34.63, 35.14, 0.9251, 0.9334, 0.9466),
        "lfcnn": (36.25, 36.95, 37.35, 0.9579, 0.9623, 0.9657),
    },
    "mona": {
        "bilinear": (34.14, 34.25, 34.32, 0.9242, 0.9291, 0.9320),
        "bicubic": (34.10, 34.20, 34.25, 0.9484, 0.9496, 0.9512),
        "lfcnn": (37.03, 37.99, 38.53, 0.9833, 0.9863, 0.9878),
    },
}
WHERE_PUBLISHED = (
    "The paper's scenes, Buddha and Mona, are in the HCI 2013 light field data set (Wanner, "
    "Meister and Goldluecke, 'Datasets and benchmarks for densely sampled 4D light fields')."
)
SHOWN = (3, 3)  # a view that is new along both axes


@dataclass(frozen=True)
class SceneResult:
    name: str
    scores: dict[str, Comparison]  # by method
    panels: dict[str, Image]  # the view SHOWN, by each method and in truth

    @property
    def paper(self) -> dict[str, tuple[float, ...]]:
        name = Path(self.name).name.lower()
        return PAPER.get({"monasroom": "mona"}.get(name, name), {})


def score_scene(name: str, scene: LightField, methods: dict[str, Method]) -> SceneResult:
    job = TableOne(scene)
    scores, panels = {}, {}

    def views_by(label: str) -> Iterator[tuple[Position, Image]]:
        views = upscale_stream(job.given, job.SCALE, job.GRID, methods[label]).views
        for position, view in tqdm(
            views, f"{name}, {label}", scene.present.size, False, unit="view"
        ):
            if position == SHOWN:
                panels[label] = view
            yield position, view

    for label in methods:
        scores[label] = job.score(views_by(label))
    return SceneResult(name, scores, panels | {"truth": job.truth.view(*SHOWN)})


def tabulate(results: Sequence[SceneResult]) -> Table:
    rows = []
    for result in results:
        measured = {
            label: (s.psnr.min, s.psnr.mean, s.psnr.max, s.ssim.min, s.ssim.mean, s.ssim.max)
            for label, s in result.scores.items()
        }
        for source, figures in ("measured", measured), ("paper", result.paper):
            for label, values in figures.items():
                psnr, ssim = [f"{v:.2f}" for v in values[:3]], [f"{v:.4f}" for v in values[3:]]
                gain = f"{values[1] - figures['bicubic'][1]:+.2f}"
                rows.append([result.name, label, source, *psnr, gain, *ssim])
    psnr, ssim = ([f"{m} {part}" for part in ("min", "mean", "max")] for m in ("PSNR", "SSIM"))
    return Table(["scene", "method", "source", *psnr, "over bicubic", *ssim], rows, text_columns=3)
