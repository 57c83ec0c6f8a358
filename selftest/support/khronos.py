"""The Khronos ICD loader for the self-tests: the one that CLCONFORM_KHRONOS_LOADER names, or else conda-forge's."""

import os
import sys
import unittest
from pathlib import Path

import support

_NAMED = os.environ.get("CLCONFORM_KHRONOS_LOADER")
_INSTALLED = next(support.CONDA_DIR.glob("khronos-loader/targets/*/lib/libOpenCL.so.1"), None)
LOADER = Path(_NAMED).resolve() if _NAMED else _INSTALLED


def main(needs_layers=False):
    """Runs a script's tests, or skips it as a whole, which CTest shows."""
    if not LOADER:
        print("skipped: run scripts/install-conda.sh khronos-loader, or name one in CLCONFORM_KHRONOS_LOADER")
        sys.exit(77)
    if needs_layers and b"OPENCL_LAYERS" not in LOADER.read_bytes():
        print(f"skipped: {LOADER} was built without layers. Name another in CLCONFORM_KHRONOS_LOADER")
        sys.exit(77)
    unittest.main()
