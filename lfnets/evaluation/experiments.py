"""What `evaluate.py` offers: a protocol, the methods that it compares, and its table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

from data_pipeline.errors import InputError
from lfnets.evaluation import protocols, published
from lfnets.evaluation.protocols import Protocol
from lfnets.evaluation.rows import SceneResult
from lfnets.evaluation.tables import Table

_PARTS = "min", "mean", "max"


@dataclass(frozen=True)
class Experiment:
    protocol: Protocol
    baselines: tuple[str, ...]  # always scored
    models: tuple[str, ...]  # scored unless others are named
    tabulate: Callable[[Sequence[SceneResult]], Table]
    note: str
    usual_scenes: str


def find_experiment(name: str, scale: int) -> Experiment:
    if name == "spatial":
        return Experiment(
            protocols.spatial(scale),
            baselines=("bicubic",),
            models=("lfcnn", "default"),
            tabulate=partial(_means, "bicubic"),
            note=published.SPATIAL[scale],
            usual_scenes="the five sets of BasicLFSR (github.com/ZhengyuLiang24/BasicLFSR)",
        )
    if scale != 2:
        raise InputError(f"--scale is for the spatial protocol, not for {name}")
    if name == "angular":
        return Experiment(
            protocols.ANGULAR,
            baselines=("bilinear",),
            models=("default",),  # lfcnn only halves the step between views
            tabulate=partial(_means, "bilinear"),
            note=published.ANGULAR,
            usual_scenes=published.HCI_2013,
        )
    return Experiment(
        protocols.TABLE_ONE,
        baselines=("bilinear", "bicubic"),
        models=("mitra", "wanner", "yoon2015-as", "yoon2015-sa", "lfcnn", "default"),
        tabulate=_table_one,
        note="The paper does not state its protocol: compare the gains over bicubic.",
        usual_scenes=f"Buddha and Mona, of {published.HCI_2013}",
    )


def _table_one(results: Sequence[SceneResult]) -> Table:
    """Min, mean and max over views; and the paper's, for its scenes."""
    rows = []
    for result in results:
        measured = {
            label: tuple(facts[metric][part] for metric in ("psnr", "ssim") for part in _PARTS)
            for label, facts in result.facts.items()
        }
        paper = published.YOON.get(Path(result.name).stem.lower(), {})
        for source, figures in ("measured", measured), ("paper", paper):
            for label, values in figures.items():
                psnr, ssim = [f"{v:.2f}" for v in values[:3]], [f"{v:.4f}" for v in values[3:]]
                gain, cost = f"{values[1] - figures['bicubic'][1]:+.2f}", ["", ""]
                if source == "measured":
                    facts = result.facts[label]
                    cost = [str(facts["parameters"]), f"{facts['seconds']:.1f}"]
                rows.append([result.name, label, source, *psnr, gain, *ssim, *cost])
    psnr, ssim = ([f"{metric} {part}" for part in _PARTS] for metric in ("PSNR", "SSIM"))
    header = ["scene", "method", "source", *psnr, "over bicubic", *ssim, "parameters", "seconds"]
    return Table(header, rows, text_columns=3)


def _means(baseline: str, results: Sequence[SceneResult]) -> Table:
    """Means over views, then over each set's scenes, then over the sets."""
    Means = dict[str, tuple[float, float]]  # PSNR and SSIM, by method

    def mean(parts: list[Means]) -> Means:
        return {m: (fmean(p[m][0] for p in parts), fmean(p[m][1] for p in parts)) for m in parts[0]}

    lines: list[tuple[str, str, Means]] = []
    sets = []
    for collection in dict.fromkeys(result.collection for result in results):
        scenes = {
            result.name: {
                m: (f["psnr"]["mean"], f["ssim"]["mean"]) for m, f in result.facts.items()
            }
            for result in results
            if result.collection == collection
        }
        sets.append(mean(list(scenes.values())))
        lines += [(collection, name, means) for name, means in scenes.items()]
        lines += [(collection, "mean", sets[-1])] * (len(scenes) > 1)
    lines += [("all sets", "mean", mean(sets))] * (len(sets) > 1)
    rows = [
        [*names, method, f"{psnr:.2f}", f"{psnr - means[baseline][0]:+.2f}", f"{ssim:.4f}"]
        for *names, means in lines
        for method, (psnr, ssim) in means.items()
    ]
    return Table(["set", "scene", "method", "PSNR", f"over {baseline}", "SSIM"], rows, 3)
