"""Settings for native code in the command's process. Importing `lfnets` changes none."""

import atexit
import ctypes
import gc
import os
import platform
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr


@contextmanager
def silence_native_logs() -> Iterator[None]:
    """Drop what TensorFlow and the image decoders print. Python's own stderr is kept.

    TensorFlow prints its first lines whatever its log level. Setting TF_CPP_MIN_LOG_LEVEL
    oneself shows everything again.
    """
    if "TF_CPP_MIN_LOG_LEVEL" in os.environ:
        yield
        return
    encoding = sys.stderr.encoding
    with open(os.dup(2), "w", 1, encoding, "backslashreplace") as kept, redirect_stderr(kept):
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), 2)


@contextmanager
def stop_cleanly() -> Iterator[None]:
    """Take `kill` as Ctrl-C, so that partial output is removed."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def prefer_onednn() -> None:
    """TensorFlow leaves it off on x86 processors without AVX-512, where it too is faster."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")


def collect_less() -> None:
    """Importing TensorFlow makes many lasting objects. Do not search them for garbage, again
    and again as they come, and once more at exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def keep_freed_memory() -> None:
    """Stop glibc from returning each step's buffers to the system, only to ask for them again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 512 << 20)
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
