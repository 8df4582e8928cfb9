"""Mun and Ho's two tables, and the HCI 2016 benchmark's scores and submission."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

from data_pipeline.errors import InputError
from data_pipeline.formats import read
from data_pipeline.light_field import LightField
from data_pipeline.maps import write_map
from data_pipeline.nyu import OFFICIAL_FILE, Room, mean_depth, read_rooms
from data_pipeline.output import staged, write_text
from data_pipeline.pixels import Image
from data_pipeline.rendering import SceneKind, rendered_set
from lfnets.evaluation import figures, published
from lfnets.evaluation.depth_metrics import (
    BAD_PIXELS,
    BORDER,
    best_constant,
    depth_errors,
    disparity_errors,
)
from lfnets.evaluation.folder import ReportFolder, file_name, scene_names
from lfnets.evaluation.tables import Table
from lfnets.inference.disparity import estimate_disparity
from lfnets.inference.methods import open_depth_method
from models.catalogue import BEST, resnet_run

_SETTINGS = (2, 0.3), (3, 0.5), (4, 0.7)  # Table I's N and delta
_CONSTANT, _MEAN_MAP = "best constant", "mean of the training set"


def evaluate_depth(
    paths: Sequence[Path], models: Sequence[str], out: Path, reading: dict[str, Any]
) -> str:
    notes = [f"{BAD_PIXELS} in per cent, without a border of {BORDER} px.", published.DEPTH]
    if not models:
        wanted = {
            resnet_run(layout, n, delta): f"--model {layout} --neighbours {n} --shift {delta}"
            for layout in ("resnet18", "resnet34")
            for n, delta in _SETTINGS
        }
        models = [*_trained(wanted, notes), "default"]
    if paths:
        scenes: Iterable[LightField] = (read(path, **reading) for path in paths)
    else:
        scenes = rendered_set("test", 2, SceneKind((9, 9), (256, 256)))
        paths = [Path(scene.source) for scene in scenes]
        notes.append(f"These are rendered scenes. The usual ones are {published.HCI_2016}.")
    names = scene_names(paths)
    pictures = [f"depth-{number}-{file_name(name)}.png" for number, name in enumerate(names, 1)]
    folder, methods = ReportFolder(out, "depth", ["hci", *pictures]), _open(models)

    scores: dict[str, dict[str, dict[str, float]]] = {}
    record = {"notes": notes, "scenes": scores}
    folder.record(record)
    for name, picture, scene in zip(names, pictures, scenes, strict=True):
        truth, maps, scores[name] = scene.disparity, {}, {}
        for label, method in tqdm(methods.items(), name, leave=False):
            started = time.perf_counter()
            maps[label] = estimate_disparity(scene, method)
            scores[name][label] = {"seconds": time.perf_counter() - started}
            _submit(
                out / "hci" / file_name(label), name, maps[label], scores[name][label]["seconds"]
            )
        if truth is not None:
            for label, made in (maps | {_CONSTANT: best_constant(truth)}).items():
                scores[name].setdefault(label, {}).update(disparity_errors(truth, made))
            maps = {"truth": truth} | maps
        figures.depth_maps(out / picture, [(scene.view(*scene.centre), maps)])
        folder.record(record)
    return folder.table(_table_one(scores, [_CONSTANT, *methods]), notes)


def evaluate_nyu(paths: Sequence[str], models: Sequence[str], out: Path) -> str:
    if len(paths) != 1:
        raise InputError(
            f"give NYU Depth v2 as one --data: {OFFICIAL_FILE}, from "
            "cs.nyu.edu/~fergus/datasets/nyu_depth_v2.html, or a folder with train and test in it"
        )
    rooms, notes = read_rooms(Path(paths[0]), "test"), [published.NYU_NOTE]
    if not models:
        layouts = "resnet18", "resnet34-plain", "resnet50", "resnet34"
        wanted = {resnet_run(name, 0, 0.5): f"--model {name} --nyu PATH" for name in layouts}
        models = _trained(wanted, notes)
    folder, methods = ReportFolder(out, "nyu", ["nyu.png"]), _open(models)
    mean = mean_depth(read_rooms(Path(paths[0]), "train"))
    predictors: dict[str, Callable[[Room], Image]] = {_MEAN_MAP: lambda room: mean}
    for label, method in methods.items():
        if not hasattr(method, "depth_of"):
            raise InputError(f"{label} needs a light field; train a ResNet with --nyu")
        predictors[label] = method.depth_of
    scores = {
        label: depth_errors((room.depth, predict(room)) for room in tqdm(rooms, label, leave=False))
        for label, predict in predictors.items()
    }
    folder.record({"notes": notes, "pictures": len(rooms), "methods": scores})
    shown = [
        (room.picture(240), {"truth": room.depth} | {m: f(room) for m, f in predictors.items()})
        for room in rooms[:: max(len(rooms) // 4, 1)][:4]
    ]
    figures.depth_maps(out / "nyu.png", shown, "metres")
    metrics = list(scores[_MEAN_MAP])
    rows = [
        [label, source, *(f"{values[m]:.3f}" if m in values else "" for m in metrics)]
        for source, part in (("measured", scores), ("published", published.NYU))
        for label, values in part.items()
    ]
    return folder.table(Table(["method", "source", *metrics], rows, 2), notes)


def _trained(wanted: dict[Path, str], notes: list[str]) -> list[str]:
    """Those of the paper's rows that have been trained. A note says how to make the rest."""
    absent = [options for path, options in wanted.items() if not (path / BEST).is_file()]
    if absent:
        commands = "".join(f"\n    lfnets train depth {options}" for options in absent)
        notes.append(
            f"The paper's networks are too large to ship. For their rows, run:\n{commands}"
        )
    return [str(path) for path in wanted if (path / BEST).is_file()]


def _open(models: Sequence[str]) -> dict[str, Any]:
    """By label. A ResNet's says what it is, unless another's would be the same."""
    methods = {name: open_depth_method(name) for name in models}
    labels = [getattr(method, "label", name) for name, method in methods.items()]
    return (
        dict(zip(labels, methods.values(), strict=True))
        if len(set(labels)) == len(labels)
        else methods
    )


def _submit(folder: Path, scene: str, disparity: Image, seconds: float) -> None:
    with staged(folder / "disp_maps" / f"{file_name(scene)}.pfm") as partial:
        write_map(partial, disparity)
    write_text(folder / "runtimes" / f"{file_name(scene)}.txt", f"{seconds:.3f}\n")


def _table_one(scores: dict[str, dict[str, dict[str, float]]], labels: list[str]) -> Table:
    def line(title: str, scenes: Iterable[str], metric: str) -> list[str]:
        cells = [[scores[scene].get(label, {}).get(metric) for scene in scenes] for label in labels]
        known = ([value for value in cell if value is not None] for cell in cells)
        return [title, *(f"{fmean(values):.2f}" if values else "" for values in known)]

    rows = [line(scene, [scene], BAD_PIXELS) for scene in scores]
    rows.append(line("mean", scores, BAD_PIXELS))
    rows += [line(f"mean {m}", scores, m) for m in ("BadPix(0.3)", "MSE x100", "seconds")]
    return Table(["scene", *labels], rows, 1)
