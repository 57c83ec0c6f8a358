"""The generator of the wrappers, and that its committed output lacks no function."""

import importlib
import re
import sys
from pathlib import Path
from unittest import mock

import pytest

from support import BUILD_DIR, CONDA_DIR, SOURCE_DIR

sys.path.insert(0, str(SOURCE_DIR / "scripts" / "generate"))
generate_functions = importlib.import_module("generate_functions")

WRAPPERS = "harness/worker/dispatch/generated/wrappers.c"
DECLARATIONS = "harness/include/clconform/generated/functions.h"


def wrappers_in(root):
    text = (root / WRAPPERS).read_text()
    return dict(re.findall(r"^\S+ CL_API_CALL (\w+)\(.*?\n\{\n(.*?)^\}", text, re.MULTILINE | re.DOTALL))


def accounted_for():
    return {*wrappers_in(SOURCE_DIR), *re.findall(r"No wrapper for (\w+): \w", (SOURCE_DIR / DECLARATIONS).read_text())}


def generate(folder, result, name, parameters):
    """Gives the exit status for a registry with one function."""
    declared = "".join(f"<param>{c_type} <name>{each}</name></param>" for c_type, each in parameters)
    (folder / "cl.xml").write_text(f"""<registry>
        <commands><command><proto>{result} <name>{name}</name></proto>{declared}</command></commands>
        <feature name="CL_VERSION_1_0" number="1.0"/>
        <extensions><extension name="cl_acme"><require><command name="{name}"/></require></extension></extensions>
        </registry>""")
    with mock.patch("sys.argv", ["generate_functions.py", str(folder / "cl.xml"), "--output", str(folder / "out")]):
        return generate_functions.main()


def test_every_function_of_the_extension_table_has_a_wrapper():
    table = (SOURCE_DIR / "harness/spec/generated/extensions.c").read_text()
    promised = set(re.findall(r'^    \{ "(cl[A-Z]\w+)"', table, re.MULTILINE))
    assert len(promised) > 100
    assert promised - wrappers_in(SOURCE_DIR).keys() == set()


def test_every_function_of_the_installed_headers_has_a_wrapper_or_a_reason():
    chosen = re.search(r"^OPENCL_INCLUDE_DIR:\w+=(/.*)", (BUILD_DIR / "CMakeCache.txt").read_text(), re.MULTILINE)
    folders = [Path(chosen[1] if chosen else "/usr/include"), CONDA_DIR / "headers" / "include"]
    text = "".join(path.read_text() for folder in folders for path in folder.glob("CL/*.h"))
    declared = set(re.findall(r"CL_API_CALL[\s*]+(cl[A-Z]\w+?)(?:_fn|_t)?\s*[()]", text))
    assert len(declared) > 200
    assert declared - accounted_for() == set()


def test_every_recording_function_drops_its_properties_for_an_older_revision():
    recording = {name: body for name, body in wrappers_in(SOURCE_DIR).items() if name.startswith("clCommand")}
    assert "older" not in recording.pop("clCommandNDRangeKernelKHR")
    assert len(recording) >= 10
    for name, body in recording.items():
        older, newer = re.findall(r"entry\)\((.*)\);", body)
        assert older == newer.replace(" properties,", "") != newer, name


def test_a_new_function_owns_what_it_gives(tmp_path):
    assert generate(tmp_path, "cl_mem", "clMakeACME", [("cl_context", "context"), ("cl_int*", "errcode_ret")]) == 0
    assert "OBJECT_MEMORY, result" in wrappers_in(tmp_path / "out")["clMakeACME"]
    assert "#define clMakeACME " in (tmp_path / "out" / DECLARATIONS).read_text()


@pytest.mark.parametrize("result, table", [("cl_gadget_acme", "OBJECT_KINDS"), ("void*", "ALLOCATORS")])
def test_it_does_not_guess_who_frees_a_result(tmp_path, capsys, result, table):
    assert generate(tmp_path, result, "clMakeACME", [("cl_context", "context")]) == 2
    assert table in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
