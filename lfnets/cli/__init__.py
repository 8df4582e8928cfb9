"""The `lfnets` command. Subcommands import what they need as they run, so `--help` is quick."""

import argparse
import sys
from collections.abc import Sequence

from data_pipeline.errors import InputError
from lfnets.cli import compare, demo, evaluate, info, train, upscale
from lfnets.cli.native import silence_native_logs


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = argparse.ArgumentParser(prog="lfnets", description="Light field super-resolution.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in demo, info, upscale, compare, train, evaluate:
        command.register(commands.add_parser)
    options = parser.parse_args(arguments)
    try:
        with silence_native_logs():
            options.run(options)
    except (InputError, OSError, MemoryError) as error:
        print(f"lfnets: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("lfnets: stopped", file=sys.stderr)
        return 130
    return 0
