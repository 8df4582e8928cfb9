"""The software behind a result, to be stored with it."""

import platform
import sys


def versions() -> dict[str, str]:
    """Python's version, and those of the numerical libraries that are in use."""
    used = [name for name in ("tensorflow", "keras", "numpy", "cv2") if name in sys.modules]
    return {"python": platform.python_version()} | {n: sys.modules[n].__version__ for n in used}
