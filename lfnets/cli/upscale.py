"""`lfnets upscale`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from data_pipeline.errors import InputError
from lfnets.cli.arguments import MODEL_HELP, AddParser, grid
from lfnets.cli.native import keep_freed_memory


def register(add_parser: AddParser) -> None:
    parser = add_parser("upscale", help="give a light field more pixels, more views, or both")
    add = parser.add_argument
    add("input", metavar="IN", type=Path, help="a folder of views named RR_CC.png, or a .mat file")
    add("output", metavar="OUT", type=Path, help="the folder to write")
    add("--scale", type=int, choices=(1, 2, 4), help="default: 2, unless --views is given alone")
    add("--views", type=grid, metavar="RxC", help="the output grid, as in 9x9")
    add("--model", metavar="NAME|PATH", help=MODEL_HELP)
    add("--overwrite", action="store_true", help="replace OUT, if it holds only views")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from tqdm import tqdm

    from data_pipeline.formats import check_writable, read, write
    from lfnets.inference.upscaling import output_shape, upscale_stream

    field = read(options.input)
    if options.output.exists() and options.output.samefile(options.input):
        raise InputError(f"{options.output} is the input; choose another OUT")
    check_writable(options.output, options.overwrite)
    shape = output_shape(field, options.scale, options.views)
    field.verify()
    keep_freed_memory()
    stream = upscale_stream(field, options.scale, options.views, options.model)
    with tqdm(stream.views, total=shape.rows * shape.columns, unit="view") as bar:
        write(options.output, replace(stream, views=iter(bar)), options.overwrite)
    print(f"Wrote {shape} to {options.output}")
