"""The suite's own tests, as CTest sees them."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import support


def ctest(*arguments, faults=(), content=f"subdirs([[{support.BUILD_DIR}]])"):
    """From a folder of its own, so that it leaves the logs of the CTest that runs this alone."""
    with tempfile.TemporaryDirectory(prefix="clconform-") as folder:
        Path(folder, "CTestTestfile.cmake").write_text(content)
        return subprocess.run(["ctest", *arguments], cwd=folder, env=support.environment(faults), text=True,
                              capture_output=True, check=False)


def listed(*arguments, **settings):
    lines = ctest("-N", *arguments, **settings).stdout.splitlines()
    return [line.split()[-1] for line in lines if line.lstrip().startswith("Test ") and "#" in line]


def with_arguments(arguments):
    return (f"set(program [[{support.CLCONFORM}]])\nset(arguments {arguments})\n"
            f"include([[{support.SOURCE_DIR}/cmake/ListConformanceTests.cmake]])")


class CTest(unittest.TestCase):
    def test_the_label_parts_the_suite_from_the_self_tests(self):
        names = support.run("--list", result=False).stdout.split()
        self.assertEqual(listed("-L", "conformance"), names)
        others = listed("-LE", "conformance")
        self.assertIn("faults", others)
        self.assertFalse(set(others) & set(names))

    def test_each_outcome_shows(self):
        output = ctest("-R", r"\.(limits|device_ids_errors|semaphore_types)$", faults="parameter_size_one_short").stdout
        self.assertRegex(output, r"device_info.limits \.+\*+Failed")
        self.assertRegex(output, r"device_info.device_ids_errors \.+ +Passed")  # by the shipped baseline
        self.assertRegex(output, r"external_semaphore.semaphore_types \.+\*+Skipped")

    def test_arguments_narrow_the_list(self):
        self.assertEqual(listed(content=with_arguments("--quick")),
                         support.run("--list", "--quick", result=False).stdout.split())

    def test_bad_arguments_fail_with_their_cause(self):
        run = ctest("--output-on-failure", content=with_arguments("--quik"))
        self.assertNotEqual(run.returncode, 0)
        self.assertIn("Did you mean '--quick'", run.stdout)
