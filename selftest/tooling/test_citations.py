"""Rules cite anchors that exist, the checker of citations can fail, and the page on coverage names real rules."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import support

API = "https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#"

CHAPTER = """
[[platform-queries-table]]
|====
| {CL_QUERY_anchor} | {cl_uint_TYPE} | See {CL_MENTIONED} and <<linked,this>>.
|====
[[device-queries-table]]
|====
|====
include::{generated}/api/protos/clFunction.txt[]
== Plain Title, With 2.0 Non-Words

[[named]]
== Named Title
// [[in-a-comment]]
----
[[in-a-listing]]
----
"""


def check(listing, *arguments):
    command = [sys.executable, "-B", support.SOURCE_DIR / "scripts/generate/check_citations.py", "-", *arguments]
    return subprocess.run(command, input=listing, capture_output=True, text=True, check=False)


def listing_of(*addresses):
    return json.dumps({"rules": [{"id": f"rule_{i}", "spec": address} for i, address in enumerate(addresses)]})


class Citations(unittest.TestCase):
    def test_every_rule_cites_an_anchor(self):
        done = check(json.dumps(support.run("list").result))
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_wrong_anchor_or_address_is_named(self):
        good = API + "clGetDeviceInfo"
        done = check(listing_of(good, API + "clGetDeviceInf", good.replace("API", "C"), good.replace("unified", "2.2")))
        self.assertEqual(done.returncode, 1)
        self.assertEqual(re.findall(r"^rule_\d", done.stdout, re.MULTILINE), ["rule_1", "rule_2", "rule_3"])
        self.assertIn("--update", done.stdout)

    def test_anchors_come_from_a_checkout(self):
        present = ["CL_QUERY", "clFunction", "_plain_title_with_2_0_non_words", "named", "cl_khr_own"]
        absent = ["CL_MENTIONED", "linked", "_named_title", "in-a-comment", "in-a-listing", "not-included"]
        files = {"OpenCL_API.txt": "include::api/opencl_platform_layer.asciidoc[]\n", "OpenCL_C.txt": "",
                 "OpenCL_Env.txt": "", "api/opencl_platform_layer.asciidoc": CHAPTER, "api/cl_khr_own.asciidoc": "",
                 "api/other.asciidoc": "[[not-included]]\n"}
        with tempfile.TemporaryDirectory(prefix="clconform-") as folder:
            Path(folder, "api").mkdir()
            for name, content in files.items():
                Path(folder, name).write_text(content)
            done = check(listing_of(*(API + anchor for anchor in present + absent)), folder)
        self.assertEqual(set(re.findall(r"#(\S+), which", done.stdout)), set(absent), done.stderr)

    def test_bad_input_is_refused(self):
        for listing, arguments in (("", []), ("[]", []), (listing_of(), []), (listing_of(API), ["no/such/folder"])):
            done = check(listing, *arguments)
            self.assertEqual((done.returncode, "Traceback" in done.stderr), (2, False), listing)

    def test_the_coverage_page_names_real_rules(self):
        rules = {rule["id"] for rule in support.run("list").result["rules"]}
        page = (support.SOURCE_DIR / "docs" / "reference" / "coverage.md").read_text(encoding="utf-8")
        named = set(re.findall(r"`((?!cl_|cles_)[a-z][a-z0-9]*_[a-z0-9_]+)`", page))
        self.assertTrue(named)
        self.assertEqual(named - rules, set())
