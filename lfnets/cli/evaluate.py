"""`lfnets evaluate`, which `evaluate.py` also runs."""

from argparse import Namespace
from pathlib import Path

from lfnets.cli.arguments import MODEL_HELP, AddParser, add_list
from lfnets.cli.native import keep_freed_memory


def register(add_parser: AddParser) -> None:
    parser = add_parser("evaluate", help="score methods under a published protocol")
    add = parser.add_argument
    add("protocol", choices=["table1"], help="Table I of Yoon et al. 2017")
    add_list(parser, "--data", "DIR", "9x9 scenes, or folders of them (default: rendered scenes)")
    add_list(parser, "--model", "NAME|PATH", f"{MODEL_HELP} (default: lfcnn)")
    add("--scale", type=int, choices=[2], default=2)
    add("--out", type=Path, metavar="DIR", help="default: results/table1")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import read_scenes
    from data_pipeline.output import claim_folder, write_record, write_text
    from data_pipeline.rendering import rendered_set
    from lfnets.evaluation import table_one
    from lfnets.evaluation.figures import side_by_side
    from lfnets.evaluation.protocols import TableOne
    from lfnets.evaluation.versions import versions
    from lfnets.inference.methods import open_method

    scenes = read_scenes(options.data) or rendered_set("test", 2, TableOne.GRID, (256, 256))
    for scene in scenes:
        TableOne.check(scene)
    names = [Path(scene.source).resolve().name for scene in scenes]
    if len(set(names)) < len(names):
        names = [scene.source for scene in scenes]

    out = options.out or Path("results", options.protocol)
    record, table_path = out / "results.json", out / options.protocol
    figures = [f"{options.protocol}-{Path(name).name}-{n}.png" for n, name in enumerate(names, 1)]
    tables = [f"{options.protocol}.{suffix}" for suffix in ("md", "csv", "tex")]
    claim_folder(record, "evaluation", tables + figures)

    keep_freed_memory()
    labels = ["bilinear", "bicubic", *(options.model or ["lfcnn"])]
    methods = {label: open_method(label) for label in labels}
    results = [table_one.score_scene(*pair, methods) for pair in zip(names, scenes, strict=True)]

    table, notes = table_one.tabulate(results), [TableOne.DESCRIPTION]
    if not options.data:
        notes.append(f"No --data: these are rendered scenes. {table_one.WHERE_PUBLISHED}")
    if any(result.paper for result in results):
        notes.append("The paper does not state its protocol: compare the gains over bicubic.")
    markdown = table.markdown() + "".join(f"\n{note}\n" for note in notes)
    print(markdown)

    scores = {r.name: {label: s.as_dict() for label, s in r.scores.items()} for r in results}
    details = {"protocol": options.protocol, "notes": notes, "versions": versions()}
    write_record(record, "evaluation", details | {"scenes": scores})
    for suffix, text in {".md": markdown, ".csv": table.csv(), ".tex": table.latex()}.items():
        write_text(table_path.with_suffix(suffix), text)
    for result, figure in zip(results, figures, strict=True):
        side_by_side(out / figure, result.panels)
    print(f"Wrote the table, each view's scores and the figures to {out}")
