"""`lfnets info`."""

import json
from argparse import Namespace
from typing import Any

from lfnets.cli.arguments import INPUT_HELP, AddParser, add_reading, reading_options

_AGREEMENT = {
    True: "the two axes agree",
    False: "the two axes disagree in sign; give --reverse-rows or --reverse-columns",
    None: "cannot tell whether the two axes agree",
}


def register(add_parser: AddParser) -> None:
    parser = add_parser("info", help="describe a light field, and check that its views open")
    parser.add_argument("input", metavar="IN", help=INPUT_HELP)
    parser.add_argument("--json", action="store_true")
    add_reading(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import read
    from data_pipeline.light_field import view_name
    from data_pipeline.lighting import dark_views
    from data_pipeline.parallax import estimate_parallax

    field = read(options.input, **reading_options(options))
    dark, parallax = dark_views(field), estimate_parallax(field)
    measured = parallax.reach > 0
    comparable = parallax.reach > 0.05 and all(parallax.baseline)
    facts: dict[str, Any] = field.shape._asdict() | {
        "bit_depth": field.bit_depth,
        "format": field.format,
        "missing": list(map(view_name, field.missing())),
        "dark": list(map(view_name, dark)),
        "disparity": [round(parallax.low, 2), round(parallax.high, 2)] if measured else None,
        "axes_agree": not parallax.axes_disagree if comparable else None,
        "true_disparity": field.disparity is not None,
        "camera": field.camera is not None,
    }
    if options.json:
        print(json.dumps(facts))
        return
    print(f"{field.source}: {field.shape}, {field.bit_depth}-bit ({field.format})")
    for kind in "missing", "dark":
        names = facts[kind]
        more = f" and {len(names) - 12} more" if len(names) > 12 else ""
        print(f"{kind} views: {', '.join(names[:12]) or 'none'}{more}")
    span = f"about {parallax.low:.2f} to {parallax.high:.2f} px" if measured else "none found"
    print(f"disparity between views: {span}")
    if min(field.grid) > 1:
        print(f"parallax: {_AGREEMENT[facts['axes_agree']]}")
    extras = {"true disparity": facts["true_disparity"], "camera parameters": facts["camera"]}
    print(f"also holds: {', '.join(name for name in extras if extras[name]) or 'nothing'}")
