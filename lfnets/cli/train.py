"""`lfnets train`, which the `train_*.py` scripts also run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lfnets.cli.arguments import (
    AddParser,
    add_list,
    add_reading,
    count,
    positive,
    positive_count,
    reading_options,
)
from lfnets.cli.native import keep_freed_memory

_TASKS = {
    "spatial": "train a network that enlarges views",
    "angular": "train a network that makes new views",
    "joint": "fine-tune a spatial and an angular network end to end",
    "depth": "train a network that estimates disparity",
}
_MODELS = {
    "spatial": "lfcnn (the paper's), fusion, yoon2015-sa, yoon2015-as, or your own",
    "angular": "lfcnn (the paper's), sweep, yoon2015-sa or yoon2015-as",
    "joint": "lfcnn (the paper's), yoon2015-sa or yoon2015-as",
    "depth": "resnet34 (the paper's), resnet18, resnet34-plain, resnet50 or star",
}


def register(add_parser: AddParser) -> None:
    parser = add_parser("train", help="train a model, or resume a run")
    tasks = parser.add_subparsers(dest="task", required=True)
    for task, summary in _TASKS.items():
        _add_options(tasks.add_parser(task, help=summary, description=summary), task)
    parser.set_defaults(run=run)


def _add_options(parser: ArgumentParser, task: str) -> None:
    add = parser.add_argument
    add("--model", help=f"{_MODELS[task]}. By default that of --init, or else the paper's")
    add("--scale", type=int, choices=(2, 4), default=2, help="for spatial and joint (default: 2)")
    add_list(parser, "--data", "DIR", "scenes, or folders of scenes (default: rendered scenes)")
    add_list(parser, "--validate", "DIR", "held-out scenes (default: rendered scenes)")
    add_list(parser, "--init", "NAME|PATH", "start from these weights, such as default or lfcnn")
    add(
        "--rendered",
        type=count,
        metavar="N",
        help="rendered scenes, which give half the patches when there is --data too "
        "(default: 0 with --data, else 64)",
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=positive_count, metavar="N", help="in total")
    length.add_argument("--minutes", type=positive, metavar="M", help="of training, in total")
    add("--optimizer", choices=("adam", "sgd", "soap"), help="default: the recipe's")
    add("--learning-rate", type=positive, metavar="RATE", help="default: the recipe's")
    add("--anneal", action="store_true", help="lower the rate to zero along a cosine")
    add(
        "--batch", type=positive_count, metavar="N", help="over all devices (default: the recipe's)"
    )
    add("--patch", type=positive_count, metavar="SIDE", help="in pixels (default: the recipe's)")
    add("--out", type=Path, help="the run's folder; resumes if it exists (default: under runs/)")
    add("--seed", type=count, default=0, metavar="N")
    parser.set_defaults(neighbours=None, shift=None, nyu=None)
    if task == "depth":
        add("--neighbours", "-N", type=int, choices=(1, 2, 3, 4), help="the paper's N (default: 3)")
        add("--shift", "--delta", type=positive, help="the paper's delta, in pixels (default: 0.5)")
        add("--nyu", type=Path, metavar="PATH", help="train on NYU Depth v2: its file, or a folder")
    add_reading(parser)


def run(options: Namespace) -> None:
    from data_pipeline.formats import find_scenes

    reading = reading_options(options)
    # Refuse a wrong path before TensorFlow's slow import.
    find_scenes(options.data + options.validate, "training", "layout" in reading)
    keep_freed_memory()

    from lfnets.training.start import start

    start(options, reading)
