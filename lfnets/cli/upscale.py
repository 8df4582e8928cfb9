"""`lfnets upscale`."""

from argparse import Namespace
from pathlib import Path

from lfnets.cli.arguments import MODEL_HELP, OUTPUT_HELP, AddParser, grid, reading_options
from lfnets.cli.jobs import add_layout, add_paths, run_jobs, write_views
from lfnets.cli.native import keep_freed_memory


def register(add_parser: AddParser) -> None:
    parser = add_parser("upscale", help="give a light field more pixels, more views, or both")
    add = parser.add_argument
    add("--scale", type=int, choices=(1, 2, 4), help="default: 2, unless --views is given alone")
    add("--views", type=grid, metavar="RxC", help="the output grid, as in 9x9")
    add("--model", metavar="NAME|PATH", help=MODEL_HELP)
    add_layout(parser)
    add_paths(parser, OUTPUT_HELP, "")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from concurrent.futures import ThreadPoolExecutor

    from data_pipeline.formats import Destination, read
    from lfnets.inference.methods import open_method
    from lfnets.inference.upscaling import output_shape, upscale_stream, views_to_use

    def job(source: Path, output: Path) -> None:
        field = views_to_use(read(source, **reading_options(options)), options.views)
        shape = output_shape(field, options.scale, options.views)
        destination = Destination(output, shape, options.to, options.overwrite, source)
        with ThreadPoolExecutor(1) as pool:  # find a damaged view while TensorFlow starts
            checked = pool.submit(field.verify)
            method = open_method(options.model)
            checked.result()
        stream = upscale_stream(field, options.scale, options.views, method)
        write_views(destination, stream, shape.rows * shape.columns)

    keep_freed_memory()
    run_jobs(options, job)
