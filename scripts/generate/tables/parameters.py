"""Works out how each parameter is passed, as `struct parameter` in harness/spec/functions.h says it."""

from __future__ import annotations

from . import function_facts as facts
from .emit import boolean, braces, string
from .functions import Api, Function, Parameter, matches

HANDLES = (*facts.OBJECT_KINDS, "cl_platform_id", "cl_mutable_command_khr")
PROPERTY_LISTS = ("cl_*_properties", "cl_*_properties_[a-z]*", "cl_device_partition_property*")
KINDS = {
    "char": "KIND_CHARACTER",
    "void": "KIND_BYTE",
    "const char*": "KIND_STRING",
    "cl_buffer_region": "KIND_BUFFER_REGION",
    "cl_image_desc": "KIND_IMAGE_DESCRIPTION",
    "cl_image_format": "KIND_IMAGE_FORMAT",
    **dict.fromkeys(("cl_int", "cl_GLint", "int"), "KIND_SIGNED"),
    **dict.fromkeys(("cl_GLsync", "CLeglDisplayKHR", "CLeglImageKHR", "CLeglSyncKHR"), "KIND_ADDRESS"),
    **dict.fromkeys(HANDLES, "KIND_HANDLE"),
}
ERROR_CODES = ("result", "errcode_ret", "binary_status")


def kind(api: Api, name: str, c_type: str) -> str:
    if c_type == "cl_int" and name in ERROR_CODES:
        return "KIND_ERROR"
    if c_type in KINDS:
        return KINDS[c_type]
    if "*" in c_type:
        return "KIND_ADDRESS"
    if c_type in api.bit_fields:
        return "KIND_BITS"
    return "KIND_PROPERTY" if matches(c_type, PROPERTY_LISTS) else "KIND_NUMBER"


def pointed_type(parameter: Parameter) -> str:
    pointed = parameter.type.removesuffix("*")
    return facts.POINTED_TYPES.get(parameter.name, pointed if "*" in pointed else pointed.removeprefix("const "))


def is_output(parameter: Parameter) -> bool:
    return not parameter.type.startswith("const") and parameter.name not in facts.INPUTS


def extent(api: Api, function: Function, parameter: Parameter) -> tuple[str, int]:
    if not parameter.type.endswith("*"):
        return "BY_VALUE", 0
    element = kind(api, parameter.name, pointed_type(parameter))
    if element in ("KIND_CHARACTER", "KIND_PROPERTY"):
        return "TERMINATED", 0
    for index, other in enumerate(function.parameters):
        if other.name in facts.LENGTHS.get(parameter.name, ()) and "*" not in other.type:
            return "COUNTED", index
    if parameter.name in facts.FIXED_LENGTHS or (is_output(parameter) and element != "KIND_BYTE"):
        return "FIXED_COUNT", facts.FIXED_LENGTHS.get(parameter.name, 1)
    return "BY_VALUE", 0


def parameter_row(api: Api, function: Function, parameter: Parameter) -> str:
    how, count = extent(api, function, parameter)
    shown = parameter.type if how == "BY_VALUE" else pointed_type(parameter)
    return braces(string(parameter.type), string(parameter.name), how, str(count),
                  boolean(how != "BY_VALUE" and is_output(parameter)), kind(api, parameter.name, shown), string(shown),
                  f"sizeof({shown})" if shown != "void" else "1")


def result_row(api: Api, function: Function) -> str:
    size = "0" if function.result == "void" else f"sizeof({function.result})"
    return braces(string(function.result), string("result"), "BY_VALUE", "0", "true",
                  kind(api, "result", function.result), string(function.result), size)
