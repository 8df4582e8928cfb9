"""An experiment from start to end: scores, the table in three forms, a record and figures."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from data_pipeline.formats import read
from data_pipeline.light_field import LightField
from data_pipeline.output import claim_folder, write_record, write_text
from data_pipeline.rendering import SceneKind, rendered_set
from lfnets.evaluation.experiments import find_experiment
from lfnets.evaluation.figures import side_by_side
from lfnets.evaluation.scoring import score_scene
from lfnets.evaluation.versions import versions
from lfnets.inference.methods import open_method


def evaluate(name: str, scale: int, paths: Sequence[Path], models: Sequence[str], out: Path) -> str:
    """Write the report into `out`, and return its Markdown. No paths means rendered scenes."""
    experiment = find_experiment(name, scale)
    protocol, notes = experiment.protocol, [experiment.protocol.description, experiment.note]
    if paths:
        for path in paths:  # refuse a scene before the work starts; hold only one at a time
            protocol.truth_of(read(path))
        scenes: Iterable[LightField] = map(read, paths)
    else:
        scenes = rendered_set("test", 2, SceneKind((protocol.side,) * 2, (256, 256)))
        paths = [Path("rendered", scene.source) for scene in scenes]
        notes.append(f"These are rendered scenes. The usual ones are {experiment.usual_scenes}.")
    names = [path.resolve().name for path in paths]
    figures = [f"{name}-{number}-{scene}.png" for number, scene in enumerate(names, 1)]
    if len(set(names)) < len(names):
        names = list(map(str, paths))
    record, tables = out / "results.json", [f"{name}.{form}" for form in ("md", "csv", "tex")]
    claim_folder(record, "evaluation", tables + figures)

    labels = [*experiment.baselines, *(models or experiment.models)]
    methods = {label: open_method(label) for label in labels}
    results = [
        score_scene(label, _collection(path), scene, protocol, methods)
        for label, path, scene in zip(names, paths, scenes, strict=True)
    ]

    scores = {r.name: {label: s.as_dict() for label, s in r.scores.items()} for r in results}
    details = {"protocol": name, "scale": protocol.scale, "notes": notes, "versions": versions()}
    write_record(record, "evaluation", details | {"scenes": scores})
    table = experiment.tabulate(results)
    markdown = table.markdown() + "".join(f"\n{note}\n" for note in notes)
    for file, text in zip(tables, (markdown, table.csv(), table.latex()), strict=True):
        write_text(out / file, text)
    for result, figure in zip(results, figures, strict=True):
        side_by_side(out / figure, result.panels)
    return markdown


def _collection(scene: Path) -> str:
    """The folder that holds a scene; SET, for BasicLFSR's SET/test."""
    folder = scene.absolute().parent
    return folder.parent.name if (folder.parent / "training").is_dir() else folder.name
