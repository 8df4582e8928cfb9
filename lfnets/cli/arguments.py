"""Types for command-line values."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

AddParser = Callable[..., ArgumentParser]

MODEL_HELP = "default, lfcnn, bicubic, bilinear, a training run's folder or a .keras file"


def add_list(parser: ArgumentParser, name: str, metavar: str, text: str) -> None:
    """An option that takes one or more values, and may be repeated."""
    parser.add_argument(name, nargs="+", action="extend", default=[], metavar=metavar, help=text)


def grid(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)[xX×](\d+)", text)):
        raise ArgumentTypeError(f"expected rows x columns, as in 9x9, not {text!r}")
    return int(match[1]), int(match[2])


def count(text: str) -> int:
    if not 0 <= int(text) < 2**31:
        raise ArgumentTypeError(f"expected a whole number from 0 to 2^31 - 1, not {text}")
    return int(text)


def positive_count(text: str) -> int:
    positive(text)
    return count(text)


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ArgumentTypeError(f"expected a number above 0, not {text}")
    return float(text)
