"""Reads cl.xml."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree


class InputError(Exception):
    """The inputs cannot give correct tables. The message says what to fix."""


@dataclass(frozen=True)
class Addition:
    """A token or a function, with the core version or the extension that adds it."""

    name: str
    source: str
    comment: str
    depends: str | None

    @property
    def core_version(self) -> str | None:
        return core_version(self.source)


def core_version(name: str) -> str | None:
    """Gives "1.2" for CL_VERSION_1_2."""
    match = re.fullmatch(r"CL_VERSION_(\d+)_(\d+)", name)
    return f"{match[1]}.{match[2]}" if match else None


def version_key(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))


def literal_value(enum: ElementTree.Element) -> int | None:
    """None for the values that are C expressions, such as the limits of the scalar types."""
    if "bitpos" in enum.attrib:
        return 1 << int(enum.attrib["bitpos"])
    text = enum.get("value", "")
    return int(text, 0) if re.fullmatch(r"-?(0x[0-9A-Fa-f]+|0|[1-9]\d*)", text) else None


def parse(path: Path) -> ElementTree.Element:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not XML: {error}") from error
    if root.find("feature") is None:
        raise InputError(f"{path} has no OpenCL version in it, so it is not the registry")
    return root


class Registry:
    def __init__(self, path: Path) -> None:
        root = parse(path)
        features = root.findall("feature")
        extensions = [each for each in root.findall("extensions/extension") if each.get("supported") != "disabled"]

        self.versions = [feature.attrib["number"] for feature in features]
        self.extensions = {extension.attrib["name"]: dict(extension.attrib) for extension in extensions}
        # Core versions come first and in order, so the first addition of a value has its oldest core name.
        self.tokens = self._additions(features + extensions, "enum")
        self.functions = self._additions(extensions, "command")

        self.values: dict[str, int] = {}
        self.block_of: dict[str, str] = {}
        for block in root.findall("enums"):
            for enum in block.findall("enum"):
                value = literal_value(enum)
                if value is not None:
                    self.values[enum.attrib["name"]] = value
                    self.block_of[enum.attrib["name"]] = block.attrib["name"]

        self.typedefs: dict[str, str] = {}
        self.structures: dict[str, list[str]] = {}
        for node in root.findall("types/type"):
            typedef = re.fullmatch(r"typedef\s+(\w+)\s+(\w+);", "".join(node.itertext()).strip())
            if typedef:
                self.typedefs[typedef[2]] = typedef[1]
            elif node.get("category") == "struct":
                members = ["".join(member.itertext()).split()[0] for member in node.findall("member")]
                self.structures[node.attrib["name"]] = members

    @staticmethod
    def _additions(sources: list[ElementTree.Element], tag: str) -> list[Addition]:
        return [
            Addition(item.attrib["name"], source.attrib["name"], require.get("comment", ""), require.get("depends"))
            for source in sources
            for require in source.findall("require")
            for item in require.findall(tag)
        ]

    def ancestry(self, name: str) -> list[str]:
        """A type, and each one that it is a typedef of, down to a type of C or a sized OpenCL integer."""
        chain = [name]
        while chain[-1] in self.typedefs and not re.fullmatch(r"cl_u?(char|int|long)", chain[-1]):
            chain.append(self.typedefs[chain[-1]])
        return chain
