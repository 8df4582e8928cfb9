"""What the user is told: mistakes that they can put right, and choices made for them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

notice = logging.getLogger("lfnets").warning


class InputError(ValueError):
    """A file, array or option cannot be used. The command prints the message and exits with 2."""


class OutputExistsError(InputError):
    def __init__(self, path: object) -> None:
        super().__init__(f"{path} exists; choose another name, or pass --overwrite")
        self.path = path


@contextmanager
def reading(path: object, kind: str) -> Iterator[None]:
    """Name the file, whichever of a dozen exceptions a library raises for a damaged one."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"cannot read {path} as {kind}: {' '.join(str(error).split())}") from error
