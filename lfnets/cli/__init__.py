"""The `lfnets` command. Subcommands import what they need as they run, so `--help` is quick."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from data_pipeline.errors import InputError
from lfnets.cli import compare, convert, demo, depth, evaluate, info, render, train, upscale, view
from lfnets.cli.native import collect_less, prefer_onednn, silence_native_logs, stop_cleanly


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # so that "-2,2" is a value


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = _Parser(prog="lfnets", description="Light field super-resolution and depth.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in demo, info, convert, upscale, depth, render, view, compare, train, evaluate:
        command.register(commands.add_parser)
    options, rest = parser.parse_known_args(arguments)
    if rest and ("paths" not in options or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:  # paths that follow an option
        options.paths += map(Path, rest)
    prefer_onednn()
    collect_less()
    try:
        with silence_native_logs(), stop_cleanly():
            options.run(options)
    except (InputError, OSError, MemoryError) as error:
        print(f"lfnets: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("lfnets: stopped", file=sys.stderr)
        return 130
    return 0
