"""Joins the registry, the specification and the facts into the rows of the tables."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from . import facts
from .registry import Addition, InputError, Registry, version_key
from .specification import Specification

OLDEST_HEADERS_KNOW = "3.0"
EXTENSIONS_APPENDIX = "api#extensions"
OWNERS = {"cl_platform_info": "OF_PLATFORM", "cl_device_info": "OF_DEVICE"}
NUMBERS = ("cl_int", "cl_uint", "cl_ulong", "size_t", "intptr_t")
# The enum value_type and the C type of one element, for the types that are not plain numbers, bits or tokens.
SPECIAL_TYPES = {
    "char": ("VALUE_STRING", "char"),
    "const char*": ("VALUE_STRING_POINTER", "const char *"),
    "cl_bool": ("VALUE_BOOL", "cl_bool"),
    "cl_version": ("VALUE_VERSION", "cl_version"),
    "cl_version_khr": ("VALUE_VERSION", "cl_version"),
    "cl_name_version": ("VALUE_NAME_VERSION", "cl_name_version"),
    "cl_platform_id": ("VALUE_HANDLE", "cl_platform_id"),
    "cl_device_id": ("VALUE_HANDLE", "cl_device_id"),
}


@dataclass(frozen=True)
class Token:
    name: str
    value: int
    extension: str | None


@dataclass(frozen=True)
class Provider:
    extension: str
    since_revision: str | None
    unclear: bool


@dataclass(frozen=True)
class Shape:
    kind: str
    element_size: str  # a C expression
    is_array: bool
    group: str | None = None


@dataclass(frozen=True)
class Query:
    name: str
    value: int
    owner: str
    c_type: str
    shape: Shape
    core_since: str | None
    providers: list[Provider]
    varies: bool
    spec: str


@dataclass(frozen=True)
class Function:
    name: str
    provider: Provider
    depends: str | None


@dataclass(frozen=True)
class Extension:
    name: str
    revision: str | None
    depends: str | None
    experimental: bool
    functions: list[Function]
    spec: str


@dataclass(frozen=True)
class Tables:
    macros: dict[str, int]
    errors: dict[int, str]
    groups: dict[str, list[Token]]
    queries: list[Query]
    extensions: list[Extension]
    newest_version: str


def matches(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def is_after(addition: Addition, version: str) -> bool:
    return addition.core_version is not None and version_key(addition.core_version) > version_key(version)


def token_groups(registry: Registry) -> dict[str, list[Token]]:
    """A token belongs to the types that its block or the comment on its addition names. A value keeps one name."""
    groups: dict[str, dict[int, Token]] = {}
    for addition in registry.tokens:
        value = registry.values.get(addition.name)
        if value is None:
            continue
        for type_name in {registry.block_of[addition.name], *re.findall(r"cl_\w+", addition.comment)}:
            is_mask = "cl_bitfield" in registry.ancestry(type_name) and value & (value - 1) != 0
            if type_name in registry.typedefs and not is_mask:
                token = Token(addition.name, value, None if addition.core_version else addition.source)
                groups.setdefault(type_name, {}).setdefault(value, token)
    return {name: [tokens[value] for value in sorted(tokens)] for name, tokens in sorted(groups.items())}


def shape_of(c_type: str, registry: Registry, groups: dict[str, list[Token]]) -> Shape | None:
    if c_type == facts.UNKNOWN:
        return Shape("VALUE_OPAQUE", "0", False)
    fixed = re.fullmatch(r"cl_uchar\[(\w+)\]", c_type)
    if fixed and fixed[1] in registry.values:
        return Shape("VALUE_BYTES", str(registry.values[fixed[1]]), False)
    is_array = c_type.endswith("[]")
    element = c_type.removesuffix("[]")
    if element in SPECIAL_TYPES:
        kind, sized = SPECIAL_TYPES[element]
        return Shape(kind, f"sizeof({sized})", is_array)
    if element in registry.structures:
        members = [registry.ancestry(member)[-1] for member in registry.structures[element]]
        if len(set(members)) == 1 and members[0] in NUMBERS:  # so it has no padding, and older headers may lack it
            return Shape("VALUE_BYTES", f"{len(members)} * sizeof({members[0]})", is_array)
        return Shape("VALUE_OPAQUE", f"sizeof({element})", is_array)
    ancestry = registry.ancestry(element)
    if ancestry[-1] not in NUMBERS:
        return None
    size = f"sizeof({ancestry[-1]})"
    if element in NUMBERS:
        return Shape("VALUE_NUMBER", size, is_array)
    if element not in groups:
        return None
    return Shape("VALUE_BITS" if "cl_bitfield" in ancestry else "VALUE_TOKEN", size, is_array, element)


def provider_of(addition: Addition, specification: Specification) -> Provider:
    unclear = matches(addition.name, facts.UNCLEAR) or specification.extension_link(addition.source) is None
    return Provider(addition.source, facts.SINCE_REVISION.get(addition.name), unclear)


def query_type(name: str, specification: Specification) -> str | None:
    from_facts = (c_type for glob, c_type in facts.QUERY_TYPES.items() if fnmatchcase(name, glob))
    return specification.query_types.get(name) or next(from_facts, None)


def queries(registry: Registry, specification: Specification, groups: dict[str, list[Token]]) -> list[Query]:
    by_value: dict[tuple[str, int], list[Addition]] = {}
    for addition in registry.tokens:
        for info_type, owner in OWNERS.items():
            if re.search(rf"\b{info_type}\b", addition.comment):
                by_value.setdefault((owner, registry.values[addition.name]), []).append(addition)

    rows, problems = [], []
    for (owner, value), additions in sorted(by_value.items(), key=lambda item: item[0][1]):
        naming = min(additions, key=lambda addition: is_after(addition, facts.LAST_NAMING_VERSION))
        name = naming.name
        c_type = query_type(name, specification)
        shape = shape_of(c_type, registry, groups) if c_type else None
        if not c_type:
            problems.append(f"{name} ({naming.source}) has no type: "
                            "add it to QUERY_TYPES in scripts/generate/tables/facts.py")
        elif not shape:
            problems.append(f"{name} has the type {c_type!r}, whose size or tokens are unknown: "
                            "teach it to shape_of() in scripts/generate/tables/model.py")
        else:
            link = f"api#{name}" if name in specification.query_types else specification.extension_link(naming.source)
            providers = [provider_of(addition, specification) for addition in additions if not addition.core_version]
            rows.append(Query(name, value, owner, c_type, shape, additions[0].core_version, providers,
                              matches(name, facts.VARIES), link or EXTENSIONS_APPENDIX))
    if problems:
        raise InputError("\n".join(problems))
    return rows


def extensions(registry: Registry, specification: Specification) -> list[Extension]:
    rows = []
    for name, attributes in sorted(registry.extensions.items()):
        functions = [
            Function(addition.name, provider_of(addition, specification), addition.depends)
            for addition in registry.functions
            if addition.source == name and not matches(addition.name, facts.NOT_GIVEN_OUT)
        ]
        rows.append(Extension(name, attributes.get("revision"), facts.DEPENDS.get(name, attributes.get("depends")),
                              attributes.get("experimental") == "true", functions,
                              specification.extension_link(name) or EXTENSIONS_APPENDIX))
    return rows


def reject_stale_facts(registry: Registry) -> None:
    """A fact about a name that is gone or mistyped would be lost in silence."""
    names = {addition.name for addition in registry.tokens + registry.functions} | set(registry.extensions)
    globs = [*facts.QUERY_TYPES, *facts.SINCE_REVISION, *facts.UNCLEAR, *facts.VARIES, *facts.NOT_GIVEN_OUT,
             *facts.DEPENDS]
    stale = [glob for glob in globs if not any(fnmatchcase(name, glob) for name in names)]
    if stale:
        raise InputError(f"scripts/generate/tables/facts.py names what the registry lacks: {', '.join(stale)}")


def build(registry: Registry, specification: Specification) -> Tables:
    reject_stale_facts(registry)
    macros = {
        addition.name: registry.values[addition.name]
        for addition in registry.tokens
        if addition.name in registry.values and (not addition.core_version or is_after(addition, OLDEST_HEADERS_KNOW))
    }
    errors: dict[int, str] = {}
    for name, block in registry.block_of.items():
        if block.startswith("ErrorCodes"):
            errors.setdefault(registry.values[name], name)
    groups = token_groups(registry)
    return Tables(macros, errors, groups, queries(registry, specification, groups),
                  extensions(registry, specification), max(registry.versions, key=version_key))
