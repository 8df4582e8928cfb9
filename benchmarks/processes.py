"""Timing a new Python process, with its peak memory."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


def measure(arguments: list[str], folder: Path) -> Measured:
    variables = {
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "XDG_CACHE_HOME": str(folder / "cache"),
    }
    with TemporaryFile("w+") as printed, TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0
        line, environment = [sys.executable, *arguments], os.environ | variables
        process = subprocess.Popen(line, cwd=folder, env=environment, stdout=printed, stderr=errors)
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, watched.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        printed.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(arguments)} failed:\n{errors.read()}")
        return Measured(seconds, peak / 1e6, printed.read())
