"""`lfnets convert`."""

from argparse import Namespace
from pathlib import Path

from lfnets.cli.arguments import OUTPUT_HELP, AddParser, reading_options
from lfnets.cli.jobs import add_layout, add_paths, run_jobs, write_views


def register(add_parser: AddParser) -> None:
    parser = add_parser("convert", help="write a light field, or a part of it, in another format")
    add_layout(parser)
    add_paths(parser, OUTPUT_HELP, "")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import Destination, read
    from data_pipeline.images import LOSSLESS

    def job(source: Path, output: Path) -> None:
        reading, layout = reading_options(options), options.to
        if source.is_dir() and output.suffix.lower() in LOSSLESS:  # --layout can only mean OUT's
            layout = layout or reading.pop("layout", None)
        field = read(source, **reading)
        destination = Destination(output, field.shape, layout, options.overwrite, source)
        destination.check_views(field)
        write_views(destination, field.stream(), len(field.positions()))

    run_jobs(options, job)
