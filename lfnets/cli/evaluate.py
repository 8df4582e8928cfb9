"""`lfnets evaluate`, which `evaluate.py` also runs."""

from argparse import Namespace
from pathlib import Path

from lfnets.cli.arguments import MODEL_HELP, AddParser, add_list
from lfnets.cli.native import keep_freed_memory


def register(add_parser: AddParser) -> None:
    parser = add_parser("evaluate", help="score methods under a published protocol")
    add = parser.add_argument
    add("protocol", choices=["table1", "spatial", "angular"], help="table1: Yoon et al. 2017")
    add_list(parser, "--data", "DIR", "scenes, or folders of scenes (default: rendered scenes)")
    add_list(parser, "--model", "NAME|PATH", f"to score beside the baselines: {MODEL_HELP}")
    add("--scale", type=int, choices=(2, 4), default=2, help="for spatial (default: 2)")
    add("--out", type=Path, metavar="DIR", help="default: results/PROTOCOL")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import find_scenes
    from lfnets.evaluation.report import evaluate

    name = f"spatial-x{options.scale}" if options.protocol == "spatial" else options.protocol
    out = options.out or Path("results", name)
    keep_freed_memory()
    scenes = find_scenes(options.data, "test")
    print(evaluate(options.protocol, options.scale, scenes, options.model, out))
    print(f"Wrote the table, each view's scores and the figures to {out}")
