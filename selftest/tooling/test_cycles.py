"""The files of the harness depend one way, by what they include and by the symbols that they use."""

import graphlib
import json
import re
import shlex
import subprocess
import unittest
from pathlib import Path

from support import BUILD_DIR, SOURCE_DIR

HARNESS = SOURCE_DIR / "harness"


def cycle_in(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return " -> ".join(reversed(error.args[1]))
    return None


def include_graph(root):
    headers = list(root.rglob("*.h"))

    def included_by(path):
        for name in re.findall(r'^#include "(.+)"', path.read_text(encoding="utf-8"), re.MULTILINE):
            found = [each for each in headers if each.as_posix().endswith(f"/{name}")]
            # The one beside it; and a public header only by its whole name.
            found.sort(key=lambda each: (each.parent != path.parent, each.parent.name == "clconform"))
            yield from found[:1]

    return {str(path.relative_to(root)): {str(each.relative_to(root)) for each in included_by(path)}
            for path in headers}


def symbol_graph(objects):
    """`objects` maps the name of each source to its object file."""
    definer, used = {}, {}
    # One call for all, since nm takes long to load its plug-ins.
    listing = subprocess.run(["nm", "-AgP", *objects.values()], capture_output=True, text=True, check=True).stdout
    lines = listing.splitlines()
    for source, path in objects.items():
        prefix = f"{path}: "
        symbols = [line[len(prefix):].split()[:2] for line in lines if line.startswith(prefix)]
        used[source] = [name for name, kind in symbols if kind == "U"]
        definer.update({name: source for name, kind in symbols if kind != "U"})
    return {source: {definer[name] for name in names if name in definer} for source, names in used.items()}


def harness_objects():
    objects = {}
    for entry in json.loads((BUILD_DIR / "compile_commands.json").read_text(encoding="utf-8")):
        source, words = Path(entry["file"]).resolve(), shlex.split(entry["command"])
        if source.is_relative_to(HARNESS):
            objects[str(source.relative_to(HARNESS))] = Path(entry["directory"], words[words.index("-o") + 1])
    return objects


class Cycles(unittest.TestCase):
    def test_no_includes_form_a_cycle(self):
        for root in [HARNESS, *SOURCE_DIR.glob("test_*/")]:
            with self.subTest(root.name):
                self.assertIsNone(cycle_in(include_graph(root)))

    def test_no_symbols_form_a_cycle(self):
        graph = symbol_graph(harness_objects())
        self.assertIn("worker/state/state.c", graph["worker/queries/reader.c"])
        self.assertIsNone(cycle_in(graph))


def test_an_include_cycle_is_seen(tmp_path):
    (tmp_path / "a.h").write_text('#include "b.h"')
    (tmp_path / "b.h").write_text("")
    assert cycle_in(include_graph(tmp_path)) is None
    (tmp_path / "b.h").write_text('#include "a.h"')
    assert cycle_in(include_graph(tmp_path)) in ("a.h -> b.h -> a.h", "b.h -> a.h -> b.h")
