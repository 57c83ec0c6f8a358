"""The references that a rule can cite, worked out from the sources of OpenCL-Docs without building them."""

from __future__ import annotations

import re
from pathlib import Path

from . import facts
from .specification import Specification

DOCUMENTS = {"api": "OpenCL_API.txt", "c": "OpenCL_C.txt", "env": "OpenCL_Env.txt"}

COMMENTS = re.compile(r"^////\n.*?^////$|^//[^\n]*\n", re.MULTILINE | re.DOTALL)
LISTINGS = re.compile(r"^(-{4,}) *\n.*?^\1 *$", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^include::([^{\[]+)\[.*\]$", re.MULTILINE)
NAMED_ANCHORS = (
    re.compile(r"\[\[([A-Za-z_][\w.:-]*)(?:,[^\]]*)?\]\]"),
    re.compile(r"\{(CL_\w+)_anchor\}"),
    re.compile(r"^include::\{generated\}/api/(?:protos|structs)/(\w+)\.txt", re.MULTILINE),
)
# A title right after an anchor has no id of its own. One that holds an attribute is left out.
TITLE = re.compile(r"(^\[\[[^\n]*\]\]\n\s*)?^={1,6} +([\w ,.:`()/-]+)$", re.MULTILINE)


def expanded(path: Path) -> str:
    """The text with what it includes, except for the parts that the build generates."""
    def include(match: re.Match[str]) -> str:
        included = path.parent / match[1]
        return expanded(included) if included.is_file() else ""

    return INCLUDE.sub(include, COMMENTS.sub("", path.read_text(encoding="utf-8")))


def section_id(title: str) -> str:
    """As Asciidoctor makes it. A later section of the same title gets a number, and cannot be cited."""
    return "_" + re.sub(r"[ ._-]+", "_", re.sub(r"[^\w .-]", "", title.lower())).strip("_")


def anchors_of(text: str) -> set[str]:
    text = LISTINGS.sub("", text)
    named = {name for pattern in NAMED_ANCHORS for name in pattern.findall(text)}
    return named | {section_id(title) for anchor, title in TITLE.findall(text) if not anchor}


def references(checkout: Path) -> set[str]:
    """In the form that spec_url() reads, such as "api#clGetDeviceInfo"."""
    specification = Specification(checkout)
    found = {f"{name}#{anchor}" for name, root in DOCUMENTS.items() for anchor in anchors_of(expanded(checkout / root))}
    extensions = {path.stem for folder in ("api", "extensions") for path in (checkout / folder).glob("cl_*.asciidoc")}
    links = (specification.extension_link(name) for name in extensions | set(facts.PLAIN_TEXTS))
    return found | {link for link in links if link}
