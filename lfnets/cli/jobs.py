"""`IN OUT`, or `IN... --out-dir DIR`: one job, or many."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from data_pipeline.errors import InputError, OutputExistsError
from lfnets.cli.arguments import INPUT_HELP, add_reading

if TYPE_CHECKING:
    from data_pipeline.formats import Destination
    from data_pipeline.light_field import ViewStream


def add_layout(parser: ArgumentParser) -> None:
    layouts = "mosaic", "lenslet", "quilt"
    parser.add_argument("--to", choices=layouts, help="if OUT is one image (default: mosaic)")


def add_paths(parser: ArgumentParser, output: str, suffix: str) -> None:
    add = parser.add_argument
    text = f"IN is {INPUT_HELP}. OUT is {output}"
    add("paths", nargs="+", type=Path, metavar="IN OUT", help=text)
    add("--out-dir", type=Path, metavar="DIR", help="take every path as an IN, and write here")
    add(
        "--suffix",
        default=suffix,
        help=f"of the outputs in --out-dir (default: {suffix or 'none'})",
    )
    add("--overwrite", action="store_true", help="replace OUT, unless it holds other files")
    add_reading(parser)


def run_jobs(options: Namespace, job: Callable[[Path, Path], None]) -> None:
    """With `--out-dir`: skip what is finished, go on past a bad file, and list those at the end."""
    from data_pipeline.formats import scene_name

    if options.out_dir is None:
        if len(options.paths) != 2:
            raise InputError("give IN and OUT, or any number of IN and --out-dir DIR")
        job(*options.paths)
        return
    suffix = f".{options.suffix.lstrip('.')}" if options.suffix else ""
    # In a folder's name, a dot before a letter would read as a suffix.
    names = [scene_name(path) for path in options.paths]
    names = [name + suffix if suffix else re.sub(r"\.(?=[^\W\d])", "_", name) for name in names]
    [(commonest, count)] = Counter(name.casefold() for name in names).most_common(1)
    if count > 1:
        raise InputError(f"{count} inputs would be written as {options.out_dir / commonest}")
    sources = {path.resolve() for path in options.paths}
    failures = []
    for source, name in zip(options.paths, names, strict=True):
        output = options.out_dir / name
        try:
            if output.resolve() in sources:
                raise InputError(f"{output} is an input; choose another --out-dir")
            job(source, output)
        except OutputExistsError as finished:
            print(f"Skipping {source}: {finished.path} exists")
        except (InputError, OSError, MemoryError) as error:
            print(f"Failed: {source}", file=sys.stderr)
            failures.append(f"\n  {source}: {error}")
    if failures:
        raise InputError(f"{len(failures)} of {len(names)} inputs failed:{''.join(failures)}")


def write_views(destination: Destination, stream: ViewStream, count: int) -> None:
    from tqdm import tqdm

    with tqdm(stream.views, total=count, unit="view") as bar:
        destination.write(replace(stream, views=iter(bar)))
    if destination.layout == "quilt":
        print(f"Wrote the centre row of {stream.shape} to {destination.path}")
    else:
        kind = f", as a {destination.layout} image" if destination.layout else ""
        print(f"Wrote {stream.shape} to {destination.path}{kind}")
