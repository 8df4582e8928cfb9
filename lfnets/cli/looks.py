"""The options that `render` and `view` share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from lfnets.cli.arguments import numbers, positive

if TYPE_CHECKING:
    from data_pipeline.light_field import LightField
    from lfnets.viewing.tone import Tone


def add_tone(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("tone").add_argument
    add("--gamma", type=positive, default=1, help="2.2 suits linear data, such as Lytro's")
    add("--exposure", type=_stops, default=0, metavar="STOPS", help="each doubles the light")
    add("--white-balance", type=_gains, default=(1, 1, 1), metavar="auto|R,G,B", help="gains")


def tone_for(options: Namespace, field: LightField) -> Tone:
    from lfnets.viewing.tone import Tone, grey_world

    gains = options.white_balance or grey_world(field.load(field.nearest_centre()))
    return Tone(options.gamma, options.exposure, gains)


def _gains(text: str) -> tuple[float, ...] | None:
    return None if text == "auto" else numbers(positive, 3)(text)


def _stops(text: str) -> float:
    if not abs(float(text)) <= 20:
        raise ArgumentTypeError(f"expected -20 to 20 stops, not {text}")
    return float(text)
