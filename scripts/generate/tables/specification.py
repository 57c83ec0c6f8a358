"""Reads what the registry lacks from a checkout of OpenCL-Docs: return types, and where each extension's text is."""

from __future__ import annotations

import re
from pathlib import Path

from . import facts
from .registry import InputError

QUERY_TABLES = ("platform-queries-table", "device-queries-table")
# The first cell of a row holds the anchors of the query's names, and the second its type.
ROW = re.compile(r"^\| *(\{\w+_anchor\}[^|]*)\|([^|]*)\|", re.MULTILINE)


def plain_type(cell: str) -> str:
    """Turns "{cl_uchar_TYPE}[{CL_UUID_SIZE}] ifdef::..." into "cl_uchar[CL_UUID_SIZE]"."""
    first = re.split(r"ifdef::|footnote:", cell)[0]
    return " ".join(re.sub(r"_TYPE\}|[{}]", "", first).split())


class Specification:
    def __init__(self, checkout: Path) -> None:
        self._checkout = checkout
        chapter = checkout / "api" / "opencl_platform_layer.asciidoc"
        if not chapter.is_file():
            raise InputError(f"{checkout} is not a checkout of OpenCL-Docs: it lacks api/{chapter.name}")
        text = chapter.read_text(encoding="utf-8")
        self.query_types: dict[str, str] = {}
        for anchor in QUERY_TABLES:
            table = re.search(rf"\[\[{anchor}\]\].*?^\|====(.*?)^\|====", text, re.MULTILINE | re.DOTALL)
            if not table:
                raise InputError(f"{chapter} has no table with the anchor {anchor}")
            for names, cell in ROW.findall(table[1]):
                for name in re.findall(r"\{(\w+)_anchor\}", names):
                    self.query_types[name] = plain_type(cell)

    def extension_link(self, name: str) -> str | None:
        """The reference that spec_url() reads; None if the extension has no public text."""
        vendor = name.split("_")[1].lower()
        if (self._checkout / "api" / f"{name}.asciidoc").is_file():
            return f"api#{name}"
        if (self._checkout / "extensions" / f"{name}.asciidoc").is_file():
            return f"extension#{vendor}/{name}.html"
        for text in facts.PLAIN_TEXTS:
            if name == text or (text in facts.TEXTS_OF_FAMILIES and name.startswith(text + "_")):
                return f"extension#{vendor}/{text}.txt"
        return None
