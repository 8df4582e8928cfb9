"""`lfnets render`."""

import math
from argparse import Namespace
from pathlib import Path

from data_pipeline.errors import InputError
from lfnets.cli.arguments import AddParser, finite, numbers, positive_count, reading_options
from lfnets.cli.jobs import add_paths, run_jobs
from lfnets.cli.looks import add_tone, tone_for

_STILLS = ".png", ".tif", ".tiff", ".jpg", ".jpeg"


def register(add_parser: AddParser) -> None:
    parser = add_parser("render", help="a refocused picture, or a looping animation")
    add, focus = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    focus("--focus", type=finite, default=0, metavar="DISPARITY", help="default: 0")
    focus("--focus-at", type=numbers(int, 2), metavar="X,Y", help="a pixel of the centre view")
    place = "view steps from the centre view; fractions too"
    add("--viewpoint", type=numbers(finite, 2), default=(0, 0), metavar="DOWN,RIGHT", help=place)
    add("--aperture", type=finite, metavar="RADIUS", help="in view steps; 0 is all in focus")
    add("--animate", choices=("wiggle", "focus"), help="for .gif and .webp (default: wiggle)")
    add("--frames", type=positive_count, default=24, metavar="N", help="default: 24")
    add_tone(parser)
    add_paths(parser, "a .png, .tif or .jpg still, or a .gif or .webp loop", ".png")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import read
    from data_pipeline.images import LOSSLESS, write_image
    from data_pipeline.lighting import lit
    from data_pipeline.output import check_free, staged
    from data_pipeline.parallax import check_axes, estimate_parallax
    from data_pipeline.pixels import to_integers
    from lfnets.viewing import animation
    from lfnets.viewing.lens import Lens, disparity_at, photograph

    if (options.aperture or 0) < 0 or abs(options.focus) > 1e4 or options.frames > 1000:
        raise InputError("--aperture is 0 or more, --focus within 10000, and --frames at most 1000")

    def job(source: Path, output: Path) -> None:
        suffix = output.suffix.lower()
        moving = suffix in animation.SUFFIXES
        if not moving and (options.animate or suffix not in _STILLS):
            stills = "" if options.animate else ", or a still as .png, .tif or .jpg"
            raise InputError(f"cannot write {output}: name an animation as .gif or .webp{stills}")
        check_free(output, options.overwrite, [source])
        field = lit(read(source, **reading_options(options)))
        wiggles = moving and options.animate != "focus"
        focus = disparity_at(field, *options.focus_at) if options.focus_at else options.focus
        if focus or options.animate == "focus":
            check_axes(estimate_parallax(field), field.source)
        usual = 0 if wiggles or (any(options.viewpoint) and not focus) else math.inf
        lens = Lens(
            options.viewpoint, focus, usual if options.aperture is None else options.aperture
        )
        path = animation.wiggle if wiggles else animation.focus_sweep
        pictures = photograph(field, path(field, lens, options.frames) if moving else [lens])
        tone = tone_for(options, field)
        with staged(output) as partial:
            if moving:
                back = [] if wiggles else pictures[-2:0:-1]
                animation.write_animation(partial, map(tone, pictures + back))
            else:
                bit_depth = field.bit_depth if suffix in LOSSLESS else 8
                write_image(partial, to_integers(tone(pictures[0]), bit_depth))
        print(
            f"Wrote {output}" + ("" if options.animate == "focus" else f", focused at {focus:.2f}")
        )

    run_jobs(options, job)
