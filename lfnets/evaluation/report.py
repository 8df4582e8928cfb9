"""An upscaling experiment from start to end."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from data_pipeline.formats import read, scene_name
from data_pipeline.light_field import LightField
from data_pipeline.pixels import Image
from data_pipeline.rendering import SceneKind, rendered_set
from lfnets.evaluation import figures
from lfnets.evaluation.depth_metrics import BAD_PIXELS, BORDER, disparity_errors
from lfnets.evaluation.experiments import find_experiment
from lfnets.evaluation.folder import ReportFolder, file_name, scene_names
from lfnets.evaluation.protocols import Trial
from lfnets.evaluation.rows import Row, RowStore, SceneResult
from lfnets.evaluation.scoring import references, score_methods
from lfnets.evaluation.tables import Table
from lfnets.inference.methods import open_method

_FIGURES = "crops", "epipolar", "views", "time", "depth"


def evaluate(
    name: str,
    scale: int,
    paths: Sequence[Path],
    models: Sequence[str],
    out: Path,
    reading: dict[str, Any],
    depth: bool,
) -> str:
    """Write the report into `out`, and return its Markdown. No paths means rendered scenes."""
    experiment = find_experiment(name, scale)
    protocol, notes = experiment.protocol, [experiment.protocol.description, experiment.note]
    if paths:
        for path in paths:  # refuse a scene before the work starts; hold only one at a time
            protocol.truth_of(read(path, **reading))
        scenes: Iterable[LightField] = (read(path, **reading) for path in paths)
    else:
        scenes = rendered_set("test", 2, SceneKind((protocol.side,) * 2, (192, 192)))
        paths = [Path("rendered", scene.source) for scene in scenes]
        notes.append(f"These are rendered scenes. The usual ones are {experiment.usual_scenes}.")
    stems = [f"{name}-{n}-{file_name(scene_name(path))}" for n, path in enumerate(paths, 1)]
    taken = ["rows", *(f"{stem}-{figure}.png" for stem in stems for figure in _FIGURES)]
    folder, store = ReportFolder(out, name, taken), RowStore(out / "rows")
    labels = list(dict.fromkeys([*experiment.baselines, *(models or experiment.models)]))
    for label in labels:
        open_method(label)
    with_depth = ["bicubic", "lfcnn" if "lfcnn" in labels else labels[-1]] if depth else []

    scores: dict[str, dict[str, Any]] = {}
    bad_pixels: dict[str, dict[str, float]] = {}
    record = {"scale": protocol.scale, "notes": notes, "scenes": scores, "depth": bad_pixels}
    folder.record(record)
    results = []
    for title, path, stem, scene in zip(scene_names(paths), paths, stems, scenes, strict=True):
        trial, rows = Trial(protocol, scene), {}
        for label, row in score_methods(trial, title, labels, with_depth, store):
            rows[label] = row
            scores.setdefault(title, {})[label] = row.facts
            folder.record(record)
        results.append(SceneResult(title, _collection(path), scores[title]))
        truth = references(trial, depth, store)
        _draw(out / stem, rows, truth, protocol.side)
        if depth and (errors := _depth_figure(out / f"{stem}-depth.png", rows, truth, scene)):
            bad_pixels[title] = errors
            folder.record(record)

    if bad_pixels:
        lines = [[s, f, f"{v:.2f}"] for s, errors in bad_pixels.items() for f, v in errors.items()]
        notes.append(Table(["scene", "depth by jeon, from", BAD_PIXELS], lines, 2).markdown())
    return folder.table(experiment.tabulate(results), notes)


def _draw(stem: Path, rows: dict[str, Row], truth: dict[str, Image], side: int) -> None:
    def pictures(part: str) -> dict[str, Image]:
        return {label: row.pictures[part] for label, row in rows.items()}

    facts = {label: row.facts for label, row in rows.items()}
    figures.crops(Path(f"{stem}-crops.png"), pictures("view"), truth["view"])
    figures.epipolar(Path(f"{stem}-epipolar.png"), pictures("epipolar"), truth["epipolar"])
    figures.over_the_grid(Path(f"{stem}-views.png"), facts, side)
    figures.against_time(Path(f"{stem}-time.png"), facts)


def _depth_figure(
    path: Path, rows: dict[str, Row], truth: dict[str, Image], scene: LightField
) -> dict[str, float]:
    """Figure 4; and each map's bad pixels, where the scene has true disparity."""
    maps = {"the original": truth["depth"], "the small input": truth["small depth"]}
    maps |= {label: row.pictures["depth"] for label, row in rows.items() if "depth" in row.pictures}
    figures.depth_maps(path, [(truth["view"], maps)])
    height, width = truth["depth"].shape
    if scene.disparity is None or min(height, width) <= 2 * BORDER:
        return {}
    known = scene.disparity[:height, :width]
    return {label: disparity_errors(known, made)[BAD_PIXELS] for label, made in maps.items()}


def _collection(scene: Path) -> str:
    """The folder that holds a scene; SET, for BasicLFSR's SET/test."""
    folder = scene.absolute().parent
    return folder.parent.name if (folder.parent / "training").is_dir() else folder.name
