"""Options that commands share, and the types of their values."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

AddParser = Callable[..., ArgumentParser]

INPUT_HELP = "a folder of views, or an image, .mat, .h5, .npy or .npz file"
OUTPUT_HELP = "a folder (no suffix), or a .png, .tif, .mat or .npy file"
MODEL_HELP = (
    "default, lfcnn, yoon2015-sa, yoon2015-as, wanner, mitra, bicubic, bilinear, a training run's "
    "folder or a .keras file"
)
_READING = "grid layout white reverse_rows reverse_columns central crop keep_dark"


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the input").add_argument
    add("--grid", type=grid, metavar="RxC", help="for a file that does not tell, as in 9x9")
    add("--layout", choices=("mosaic", "lenslet"), help="likewise: how one image holds the views")
    add("--white", type=positive, metavar="LEVEL", help="the stored value that means white")
    add("--reverse-rows", action="store_true", help="the camera moves up as the row grows")
    add("--reverse-columns", action="store_true", help="the camera moves left as the column grows")
    add("--central", type=grid, metavar="RxC", help="keep only the central views")
    add("--crop", type=numbers(int, 4), metavar="LEFT,TOP,WIDTH,HEIGHT", help="in pixels")
    add("--keep-dark", action="store_true", help="use a lenslet camera's dark outer views too")


def reading_options(options: Namespace) -> dict[str, Any]:
    """Those that were given, as the keywords of `read`."""
    return {name: value for name in _READING.split() if (value := getattr(options, name))}


def add_list(parser: ArgumentParser, name: str, metavar: str, text: str) -> None:
    """An option that takes one or more values, and may be repeated."""
    parser.add_argument(name, nargs="+", action="extend", default=[], metavar=metavar, help=text)


def grid(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)[xX×](\d+)", text)):
        raise ArgumentTypeError(f"expected rows x columns, as in 9x9, not {text!r}")
    return int(match[1]), int(match[2])


def numbers(kind: Callable[[str], float], length: int) -> Callable[[str], tuple[float, ...]]:
    def separated_by_commas(text: str) -> tuple[float, ...]:
        if text.count(",") != length - 1:
            raise ArgumentTypeError(f"expected {length} numbers with commas between, not {text!r}")
        return tuple(map(kind, text.split(",")))

    return separated_by_commas


def finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ArgumentTypeError(f"expected a number, not {text}")
    return float(text)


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
