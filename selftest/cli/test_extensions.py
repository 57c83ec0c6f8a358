"""Every Khronos and EXT extension has a test or a stated reason, and the SPIR-V of their tests is valid."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import support

REGISTRY = support.SOURCE_DIR / "harness" / "spec" / "generated" / "extensions.c"
PAGE = support.SOURCE_DIR / "docs" / "reference" / "extensions.md"
NAME = r"cl_(?:khr|ext)_\w+"


def excused_extensions():
    table = PAGE.read_text().split("## Not exercised\n")[1].split("\n## ")[0]
    rows = [line.split("|") for line in table.splitlines() if line.startswith("| `")]
    return {name for _, names, reason, _ in rows if reason.strip() for name in re.findall(NAME, names)}


class Coverage(unittest.TestCase):
    def test_just_the_extensions_without_a_test_have_a_reason(self):
        known = set(re.findall(rf'^    {{ "({NAME})", (?:CL_MAKE_VERSION|0,)', REGISTRY.read_text(), re.MULTILINE))
        self.assertIn("cl_khr_fp64", known)
        listing = support.run("list", faults="fixed,lists_given_extensions", result=False,
                              env={"CLCONFORM_LISTED_EXTENSIONS": " ".join(known)}).stdout
        exercised = re.search(r"^  exercised:\n((?:    .*\n)+)", listing, re.MULTILINE)[1].split()
        self.assertEqual(sorted(known - set(exercised)), sorted(excused_extensions()))


class Modules(unittest.TestCase):
    def test_every_module_is_valid(self):
        with tempfile.TemporaryDirectory() as folder:
            support.run("specialization_errors", "spirv_queries", "il_debug_info", faults="fixed,imports_debug_info",
                        env={"CLCONFORM_MODULE_FOLDER": folder})
            modules = list(Path(folder).iterdir())
            self.assertEqual(len(modules), 3)
            for module in modules:
                subprocess.run(["spirv-val", module], check=True)
