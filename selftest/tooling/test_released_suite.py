"""A suite that was written against release 0.1.0 still builds and runs."""

import os
import unittest

import support

PROGRAM = os.environ.get("CLCONFORM_RELEASED", support.BUILD_DIR / "selftest" / "clconform_released")


class ReleasedSuite(unittest.TestCase):
    def test_each_test_ends_as_it_did(self):
        run = support.run("released", "device_info.limits", program=PROGRAM, faults="fixed")
        passing = ("checks", "calls", "names", "registry", "records", "kernels", "probes", "system")
        self.assertEqual({test["name"]: test["status"] for test in run.tests},
                         {**{f"released.{name}": "pass" for name in passing}, "released.by_hand": "skip",
                          "released.fails": "fail", "device_info.limits": "pass"}, run.output)
        [finding] = run.findings
        self.assertEqual((run.status, finding["id"]), (1, "released_holds/on_purpose"))
        self.assertRegex(finding["source"], r"^(selftest/released_suite/)?suite/checks\.c:\d+$")
