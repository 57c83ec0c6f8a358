"""Reads the functions of cl.xml, and the types that the oldest supported headers may lack."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree.ElementTree import Element

from . import function_facts as facts
from .registry import InputError, core_version, parse, version_key

OLDEST_HEADERS_KNOW = (3, 0)


@dataclass(frozen=True)
class Parameter:
    name: str
    declaration: str

    @property
    def type(self) -> str:
        return re.sub(rf" ?\b{self.name}\b", "", self.declaration, count=1)


@dataclass(frozen=True)
class Function:
    name: str
    result: str
    parameters: tuple[Parameter, ...]
    source: str  # the core version or the extension that adds it

    @property
    def extension(self) -> str | None:
        return None if core_version(self.source) else self.source

    @property
    def change(self) -> facts.Change | None:
        return next((change for glob, change in facts.SIGNATURE_CHANGES.items() if fnmatchcase(self.name, glob)), None)


@dataclass(frozen=True)
class Api:
    functions: list[Function]  # ordered by name
    left_out: dict[str, str]
    typedefs: list[str]
    structures: dict[str, list[str]]
    macros: dict[str, str]
    changed_tokens: dict[str, str]
    bit_fields: set[str]


def matches(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def is_in_oldest_headers(source: str) -> bool:
    version = core_version(source)
    return version is not None and version_key(version) <= OLDEST_HEADERS_KNOW


def c_text(element: Element) -> str:
    text = " ".join("".join(element.itertext()).replace("\\\n", " ").split())
    return re.sub(r"\w+", lambda word: facts.FOREIGN_TYPES.get(word[0], word[0]), text)


def parameter(element: Element) -> Parameter:
    # The address of a parameter is taken, so it is declared as the pointer that it is.
    return Parameter(element.findtext("name", ""), re.sub(r" (\w+)\[\]$", r"* \1", c_text(element)))


def first_sources(root: Element, tag: str) -> dict[str, str]:
    sources: dict[str, str] = {}
    for source in root.findall("feature") + root.findall("extensions/extension"):
        for item in source.findall(f"require/{tag}"):
            sources.setdefault(item.attrib["name"], source.attrib["name"])
    return sources


def read(path: Path) -> Api:
    root = parse(path)
    api = Api([], {}, [], {}, {}, {}, set())
    sources = first_sources(root, "command")
    for command in sorted(root.findall("commands/command"), key=lambda each: each.findtext("proto/name", "")):
        name = command.findtext("proto/name", "")
        if name not in sources:
            raise InputError(f"{name} belongs to no version and no extension")
        if sources[name] in facts.LEFT_OUT:
            api.left_out[name] = facts.LEFT_OUT[sources[name]]
            continue
        result = c_text(command.findall("proto")[0]).removesuffix(name).strip()
        api.functions.append(Function(name, result, tuple(map(parameter, command.findall("param"))), sources[name]))

    sources = first_sources(root, "type")
    for node in root.findall("types/type"):
        name = node.get("name", "") or node.findtext("name", "")
        if re.fullmatch(r"typedef cl_bitfield \w+;", c_text(node)):
            api.bit_fields.add(name)
        if name not in sources or is_in_oldest_headers(sources[name]) or sources[name] in facts.LEFT_OUT:
            continue
        if node.get("category") == "struct":
            if not any(member.findtext("type") in facts.FOREIGN_TYPES for member in node.findall("member")):
                api.structures[name] = [c_text(member) for member in node.findall("member")]
        elif c_text(node).startswith("typedef"):
            api.typedefs.append(c_text(node))
        elif c_text(node).startswith("#define"):
            api.macros[name] = c_text(node)
    for enum in root.findall("enums/enum"):
        if enum.attrib["name"] in facts.CHANGED_TOKENS:
            api.changed_tokens[enum.attrib["name"]] = enum.attrib["value"]
    return api
