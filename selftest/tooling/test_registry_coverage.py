"""Each query of an object has a row, and each core function a call, or coverage.md says why not."""

import re
import unittest

from support import SOURCE_DIR

GENERATED = SOURCE_DIR / "harness" / "spec" / "generated"
# Platforms and devices have a row for each query of the registry by construction. The rest are settings, not queries.
NOT_OBJECT_QUERIES = {"cl_platform_info", "cl_device_info", "cl_kernel_exec_info", "cl_kernel_exec_info_arm"}


def code_of_tests():
    folders = [*SOURCE_DIR.glob("test_*"), SOURCE_DIR / "harness" / "testlib"]
    code = "\n".join(path.read_text(encoding="utf-8") for folder in folders for path in folder.rglob("*.[ch]"))
    return re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', "", code, flags=re.S)


def object_queries():
    """For each value of each cl_*_info type, its names and the extensions that add it."""
    groups = re.findall(r"struct token (\w*_info(?:_[a-z]+)?)_tokens\[\] = \{(.*?)\n\};",
                        (GENERATED / "token_groups.c").read_text(encoding="utf-8"), re.S)
    queries = {}
    for group, body in groups:
        for name, value, extension in re.findall(r'\{ "(\w+)", (\w+), "?(\w+)"? \}', body):
            if group not in NOT_OBJECT_QUERIES:
                queries.setdefault((group, value), {}).update({name: extension})
    return list(queries.values())


def core_functions():
    listing = SOURCE_DIR / "selftest" / "drivers" / "layer" / "generated" / "functions.inc"
    return set(re.findall(r"^CORE\((\w+),", listing.read_text(encoding="utf-8"), re.M))


def excused():
    """The names in the first column of the table, each of which has a reason in the second."""
    page = (SOURCE_DIR / "docs" / "reference" / "coverage.md").read_text(encoding="utf-8")
    section = page.split("## Queries without a row, and functions without a call")[1].split("\n## ")[0]
    return set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.*?)\| *\w.*\|$", section, re.M))))


def without_row(queries, code, reasons):
    rows = set(re.findall(r"\{\s*(?:NAMED\()?(CL_\w+)\)?,\s*(?:EXPECT|\.name)", code))
    rows.update(re.findall(r"check_reference_count\([^;]*?(CL_\w+_REFERENCE_COUNT\w*)", code))
    return sorted(min(names) for names in queries if not ({*names} & rows or {*names, *names.values()} & reasons))


class RegistryCoverage(unittest.TestCase):
    def test_each_query_has_a_row_or_a_reason(self):
        queries = object_queries()
        self.assertIn({"CL_PIPE_PACKET_SIZE": "NULL"}, queries)
        self.assertEqual(without_row(queries, code_of_tests(), excused()), [])

    def test_a_query_that_is_only_mentioned_has_no_row(self):
        queries = [{"CL_A": "NULL"}, {"CL_B": "NULL", "CL_B_KHR": "cl_khr_b"}, {"CL_C": "cl_khr_c"}]
        code = "ask(CL_A); INFO_ROWS({ CL_B_KHR, EXPECT_EMPTY })"
        self.assertEqual(without_row(queries, code, set()), ["CL_A", "CL_C"])
        self.assertEqual(without_row(queries, code, {"cl_khr_c"}), ["CL_A"])

    def test_each_core_function_is_called_or_has_a_reason(self):
        functions = core_functions()
        self.assertIn("clGetImageInfo", functions)
        self.assertEqual(sorted(functions - set(re.findall(r"\bcl[A-Z]\w+", code_of_tests())) - excused()), [])

    def test_no_reason_is_stale(self):
        queries, code = object_queries(), code_of_tests()
        unused = core_functions() - set(re.findall(r"\bcl[A-Z]\w+", code))
        missing = without_row(queries, code, excused())
        stale = [name for name in excused() - unused if without_row(queries, code, excused() - {name}) == missing]
        self.assertEqual(stale, [])
