"""The table generator, on a registry and a specification of a few lines."""

import contextlib
import importlib
import io
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts" / "generate"))
generate_tables = importlib.import_module("generate_tables")

REGISTRY = """<registry>
<enums name="ErrorCodes.0"><enum name="CL_SUCCESS" value="0"/></enums>
<enums name="cl_device_info">
  <enum name="CL_DEVICE_OLD" value="0x1000"/><enum name="CL_DEVICE_NEW" value="0x2000"/>
  <enum name="CL_DEVICE_NEW_KHR" value="0x2000"/><enum name="CL_DEVICE_OWN_VENDOR" value="0x4000"/>
</enums>
<feature name="CL_VERSION_1_0" number="1.0">
  <require comment="cl_device_info enums that were deprecated"><enum name="CL_DEVICE_OLD"/></require>
</feature>
<feature name="CL_VERSION_4_0" number="4.0">
  <require comment="cl_device_info"><enum name="CL_DEVICE_NEW"/></require>
</feature>
<extensions>
  <extension name="cl_khr_new"><require comment="cl_device_info"><enum name="CL_DEVICE_NEW_KHR"/></require></extension>
  <extension name="cl_vendor_own">
    <require comment="cl_device_info"><enum name="CL_DEVICE_OWN_VENDOR"/></require>
  </extension>
</extensions>
</registry>"""

CHAPTER = """[[platform-queries-table]]
|====
|====
[[device-queries-table]]
|====
| {CL_DEVICE_OLD_anchor} | {size_t_TYPE}[] footnote:[a] | Old.
| {CL_DEVICE_NEW_anchor} or {CL_DEVICE_NEW_KHR_anchor}
  | {cl_bool_TYPE} ifdef::cl_khr_new[or {cl_uint_TYPE}] | New.
|====
"""
VENDOR_TYPE = {"CL_DEVICE_OWN_VENDOR": "cl_ulong"}


def generate(registry=REGISTRY, chapter=CHAPTER, types=VENDOR_TYPE):
    """Gives the exit status, the messages, and the text of each file written."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "api").mkdir()
        (root / "api/opencl_platform_layer.asciidoc").write_text(chapter)
        (root / "api/cl_khr_new.asciidoc").touch()
        (root / "cl.xml").write_text(registry)
        arguments = ["generate_tables.py", f"{root}/cl.xml", folder, "--commit", "abc1234", "--output", f"{root}/out"]
        facts = mock.patch.multiple("tables.facts", QUERY_TYPES=types, SINCE_REVISION={}, UNCLEAR=(), VARIES=(),
                                    NOT_GIVEN_OUT=(), DEPENDS={})
        messages = io.StringIO()
        with facts, mock.patch("sys.argv", arguments), contextlib.redirect_stderr(messages):
            status = generate_tables.main()
        return status, messages.getvalue(), {path.name: path.read_text() for path in root.glob("out/**/*.[ch]")}


class GenerateTables(unittest.TestCase):
    def test_types_come_from_the_tables_and_the_facts(self):
        status, _, files = generate()
        self.assertEqual(status, 0)
        self.assertIn('"CL_DEVICE_OLD", 0x1000, OF_DEVICE, "size_t[]", VALUE_NUMBER, sizeof(size_t), true',
                      files["queries.c"])
        self.assertIn('"CL_DEVICE_OWN_VENDOR", 0x4000, OF_DEVICE, "cl_ulong"', files["queries.c"])
        self.assertIn("#ifndef CL_DEVICE_NEW\n#define CL_DEVICE_NEW 0x2000\n", files["tokens.h"])
        self.assertIn("commit abc1234", files["tokens.h"])

    def test_a_later_promotion_does_not_rename_a_query(self):
        self.assertRegex(generate()[2]["queries.c"], r'"CL_DEVICE_NEW_KHR", 0x2000, .*VALUE_BOOL.*VERSION\(4U, 0U')

    def test_an_extension_without_a_text_promises_nothing_firmly(self):
        queries = generate()[2]["queries.c"]
        self.assertIn('{ "cl_khr_new", 0, false }', queries)
        self.assertIn('{ "cl_vendor_own", 0, true }', queries)

    def test_bad_input_is_named_and_nothing_is_written(self):
        cases = {
            "CL_DEVICE_OWN_VENDOR (cl_vendor_own) has no type": {"types": {}},
            "has the type 'cl_mystery'": {"types": {"CL_DEVICE_OWN_VENDOR": "cl_mystery"}},
            "the registry lacks: CL_DEVICE_GONE": {"types": {**VENDOR_TYPE, "CL_DEVICE_GONE": "cl_uint"}},
            "is not XML": {"registry": "<registry>"},
            "is not the registry": {"registry": "<html/>"},
            "no table with the anchor": {"chapter": ""},
        }
        for message, inputs in cases.items():
            with self.subTest(message):
                status, messages, files = generate(**inputs)
                self.assertEqual((status, files), (2, {}))
                self.assertIn(message, messages)
