"""`lfnets evaluate`, which `evaluate.py` also runs."""

from argparse import Namespace
from pathlib import Path

from lfnets.cli.arguments import MODEL_HELP, AddParser, add_list, add_reading, reading_options
from lfnets.cli.native import keep_freed_memory


def register(add_parser: AddParser) -> None:
    parser = add_parser("evaluate", help="score methods under a published protocol")
    add = parser.add_argument
    papers = "table1 is Yoon et al. 2017's; depth and nyu are Mun and Ho's two tables"
    add("protocol", choices=["table1", "spatial", "angular", "depth", "nyu"], help=papers)
    add_list(parser, "--data", "DIR", "scenes, or folders of scenes (default: rendered scenes)")
    add_list(parser, "--model", "NAME|PATH", f"to score beside the baselines: {MODEL_HELP}")
    add("--scale", type=int, choices=(2, 4), default=2, help="for spatial (default: 2)")
    add("--out", type=Path, metavar="DIR", help="default: results/PROTOCOL")
    add("--no-depth", action="store_true", help="table1 without its figure of depth, which is slow")
    add_reading(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import find_scenes
    from lfnets.evaluation.depth_report import evaluate_depth, evaluate_nyu
    from lfnets.evaluation.report import evaluate

    protocol, models, reading = options.protocol, options.model, reading_options(options)
    name = f"spatial-x{options.scale}" if protocol == "spatial" else protocol
    out = options.out or Path("results", name)
    keep_freed_memory()
    if protocol == "nyu":
        print(evaluate_nyu(options.data, models, out))
    else:
        scenes = list(dict.fromkeys(find_scenes(options.data, "test", "layout" in reading)))
        if protocol == "depth":
            print(evaluate_depth(scenes, models, out, reading))
        else:
            depth = protocol == "table1" and not options.no_depth
            print(evaluate(protocol, options.scale, scenes, models, out, reading, depth))
    print(f"Wrote the table, the scores and the figures to {out}")
