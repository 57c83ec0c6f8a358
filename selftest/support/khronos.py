"""The Khronos ICD loader for the self-tests: the one that CLCONFORM_KHRONOS_LOADER names, or else Debian's."""

import os
import unittest
from pathlib import Path

import support

_NAMED = os.environ.get("CLCONFORM_KHRONOS_LOADER")
_INSTALLED = next(support.SOURCE_DIR.glob("build-khronos/usr/lib/*/libOpenCL.so.1"), None)
LOADER = Path(_NAMED).resolve() if _NAMED else _INSTALLED


def require(needs_layers=False):
    """Skips the tests, and says why, unless there is such a loader."""
    if not LOADER:
        raise unittest.SkipTest("run scripts/ci/install-khronos-loader.sh, or set CLCONFORM_KHRONOS_LOADER")
    if needs_layers and b"OPENCL_LAYERS" not in LOADER.read_bytes():
        raise unittest.SkipTest(f"{LOADER} was built without layers. Name another in CLCONFORM_KHRONOS_LOADER")
