"""`lfnets view`."""

from argparse import Namespace
from pathlib import Path

from lfnets.cli.arguments import INPUT_HELP, AddParser, add_reading, reading_options
from lfnets.cli.looks import add_tone, tone_for


def register(add_parser: AddParser) -> None:
    parser = add_parser("view", help="an HTML page to move through a light field, or compare two")
    add = parser.add_argument
    add("input", metavar="IN", type=Path, help=INPUT_HELP)
    add("other", metavar="OTHER", type=Path, nargs="?", help="to compare with, read as it is")
    add("--out", type=Path, required=True, metavar="PAGE.html")
    add("--overwrite", action="store_true")
    add_tone(parser)
    add_reading(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.errors import InputError
    from data_pipeline.formats import read, scene_name
    from data_pipeline.lighting import lit
    from data_pipeline.output import check_free, write_text
    from lfnets.viewing.page import page

    if options.out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"cannot write {options.out}: name the page as in page.html")
    paths = list(filter(None, (options.input, options.other)))
    check_free(options.out, options.overwrite, paths)
    fields = [read(options.input, **reading_options(options))]
    fields += [read(path, keep_dark=options.keep_dark) for path in paths[1:]]
    named = [(scene_name(path), lit(field)) for path, field in zip(paths, fields, strict=True)]
    write_text(options.out, page(named, tone_for(options, fields[0])))
    print(f"Wrote {options.out}: open it in a browser")
