"""`lfnets info`."""

import json
from argparse import Namespace

from lfnets.cli.arguments import AddParser


def register(add_parser: AddParser) -> None:
    parser = add_parser("info", help="describe a light field, and check that its views open")
    parser.add_argument(
        "input", metavar="IN", help="a folder of views named RR_CC.png, or a .mat file"
    )
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import read
    from data_pipeline.light_field import view_name

    field = read(options.input)
    field.verify()
    missing = [view_name(position) for position in field.missing()]
    if options.json:
        facts = {"bit_depth": field.bit_depth, "format": field.format, "missing": missing}
        print(json.dumps(field.shape._asdict() | facts))
    else:
        print(f"{field.source}: {field.shape}, {field.bit_depth}-bit, in a {field.format}")
        print(f"missing views: {', '.join(missing) or 'none'}")
