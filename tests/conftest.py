import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import lfnets
from lfnets.cli import main
from lfnets.cli.native import prefer_onednn

ROOT = Path(__file__).parents[1]

prefer_onednn()
settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def process():
    """Starts Python with these arguments and variables. What still runs at the end is killed."""
    started = []

    def start(*arguments, cwd=ROOT, **variables):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        line = [sys.executable, *map(str, arguments)]
        started.append(subprocess.Popen(line, cwd=cwd, env=os.environ | variables, **streams))
        return started[-1]

    yield start
    for each in started:
        each.kill()
        each.wait()


@pytest.fixture(scope="session")
def scene():
    """5x5 colour views of 56x48."""
    return lfnets.render_scene(1, (5, 5), (48, 56)).stream().collect()


@pytest.fixture
def folder(tmp_path, scene):
    lfnets.write(tmp_path / "in", scene)
    return tmp_path / "in"


@pytest.fixture
def command(capfd):
    """Runs `lfnets` in this process, and gives its status, stdout and stderr."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run


@pytest.fixture
def refused(command):
    """Runs a command that must fail with one line and status 2, and gives that line."""

    def run(*arguments):
        status, _, error = command(*arguments)
        assert status == 2
        assert error.count("\n") == 1
        return error

    return run
