"""Constructed captures of legal devices that offer no more than they must. Given a corner's name, it prints one."""

import argparse
import json
from dataclasses import dataclass, field, replace

from support.minimums import MIB, minimums

DEFAULT, CPU, GPU, ACCELERATOR, CUSTOM, ALL_TYPES = 1, 2, 4, 8, 16, 0xFFFFFFFF
DENORM, INF_NAN, NEAREST, TO_ZERO, TO_INF, FMA = 1, 2, 4, 8, 16, 32
RELAXED, ACQ_REL, WORK_GROUP_SCOPE = 1, 2, 16
OUT_OF_ORDER, PROFILING = 1, 2
REFUSED = {"error": "CL_INVALID_VALUE"}
VERSIONS = (1.0, 1.1, 1.2, 2.0, 2.1, 2.2, 3.0, 3.1)
OPENCL_2 = frozenset({"pipes", "device_enqueue", "program_scope_global_variables", "generic_address_space"})
EVERY_FEATURE = OPENCL_2 | {"images", "fp64", "int64", "subgroups"}
SCALARS = ("CHAR", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE")

ATOMICS = [f"cl_khr_{space}_int32_{level}_atomics" for space in ("global", "local") for level in ("base", "extended")]
IMAGE_EXTENSIONS = ["cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer"]
EXTENSIONS_OF_3_1 = [f"cl_khr_{name}" for name in (
    "device_uuid", "extended_bit_ops", "integer_dot_product", "spirv_queries", "subgroup_extended_types",
    "subgroup_rotate", "subgroup_shuffle", "subgroup_shuffle_relative", "suggested_local_work_size")]


@dataclass(frozen=True)
class Host:
    pointer_size: int = 8
    ulong_alignment: int = 8
    byte_order: str = "little"

    def pack(self, size, *numbers):
        return {"bytes": "".join(number.to_bytes(size, self.byte_order).hex() for number in numbers)}


@dataclass(frozen=True)
class Device:
    version: float
    embedded: bool = False
    optional: frozenset = frozenset({"images"})
    type: int = GPU
    compiler: bool = True
    global_memory: int = 4 * MIB  # raised to hold the smallest legal allocation
    extensions: dict = field(default_factory=dict)  # with their revisions
    answers: dict = field(default_factory=dict)  # these come last; by name, without CL_DEVICE_

    @property
    def features(self):
        required = set() if self.embedded else {"int64"}
        if 2.0 <= self.version < 3.0:
            required |= OPENCL_2
        if self.version in (2.1, 2.2) or self.version >= 3.1:
            required.add("subgroups")
        return self.optional | required

    @property
    def minimums(self):
        return minimums(self.version, self.embedded, self.features, self.global_memory)

    @property
    def listed(self):
        names = ["cl_khr_byte_addressable_store", *ATOMICS] if self.version >= 1.1 else []
        if "fp64" in self.features:
            names.append("cl_khr_fp64")
        if self.embedded and "int64" in self.features:
            names.append("cles_khr_int64")
        if "images" in self.features and 2.0 <= self.version < 3.0:
            names += IMAGE_EXTENSIONS
        if self.version >= 3.1:
            names += EXTENSIONS_OF_3_1
        return {**dict.fromkeys(names, "1.0.0"), **self.extensions}

    def changed(self, **answers):
        return replace(self, answers={**self.answers, **answers})


def profile(embedded):
    return "EMBEDDED_PROFILE" if embedded else "FULL_PROFILE"


def versioned(names):
    return [f"{name} {revision}" for name, revision in names.items()]


def vector_widths(kind, device):
    has = {"LONG": "int64" in device.features, "DOUBLE": "fp64" in device.features}
    return {f"{kind}_VECTOR_WIDTH_{scalar}": int(has.get(scalar, True)) for scalar in SCALARS}


def double_precision(device):
    directed = TO_ZERO | TO_INF if device.version < 2.0 else 0
    return FMA | NEAREST | INF_NAN | DENORM | directed if "fp64" in device.features else 0


def answers_of_1_0(device, host):
    return dict(
        TYPE=device.type, VENDOR_ID=0x10000, MAX_WORK_ITEM_SIZES=[1, 1, 1], **vector_widths("PREFERRED", device),
        MAX_CLOCK_FREQUENCY=1, ADDRESS_BITS=8 * host.pointer_size if "int64" in device.features else 32,
        IMAGE_SUPPORT="images" in device.features, MEM_BASE_ADDR_ALIGN=32, MIN_DATA_TYPE_ALIGN_SIZE=4,
        SINGLE_FP_CONFIG=TO_ZERO if device.embedded else NEAREST | INF_NAN,
        GLOBAL_MEM_CACHE_TYPE=0, GLOBAL_MEM_CACHELINE_SIZE=0, GLOBAL_MEM_CACHE_SIZE=0,
        GLOBAL_MEM_SIZE=max(device.global_memory, device.minimums["MAX_MEM_ALLOC_SIZE"].value), LOCAL_MEM_TYPE=2,
        ERROR_CORRECTION_SUPPORT=False, PROFILING_TIMER_RESOLUTION=1000, ENDIAN_LITTLE=host.byte_order == "little",
        AVAILABLE=True, COMPILER_AVAILABLE=device.compiler, EXECUTION_CAPABILITIES=1, QUEUE_PROPERTIES=PROFILING,
        NAME="Constructed device", VENDOR="Nobody", CL_DRIVER_VERSION="1.0", PROFILE=profile(device.embedded),
        VERSION=f"OpenCL {device.version} constructed", EXTENSIONS=" ".join(device.listed),
        **({"DOUBLE_FP_CONFIG": double_precision(device)} if "fp64" in device.features else {}))


def answers_of_1_1(device, _host):
    language = 1.2 if device.version >= 3.0 else min(device.version, 2.0)
    return dict(PREFERRED_VECTOR_WIDTH_HALF=0, NATIVE_VECTOR_WIDTH_HALF=0, **vector_widths("NATIVE", device),
                HOST_UNIFIED_MEMORY=False, OPENCL_C_VERSION=f"OpenCL C {language} " if device.compiler else "")


def answers_of_1_2(device, _host):
    return dict(DOUBLE_FP_CONFIG=double_precision(device), LINKER_AVAILABLE=device.compiler, BUILT_IN_KERNELS="",
                PARENT_DEVICE=None, PARTITION_MAX_SUB_DEVICES=0, PARTITION_PROPERTIES=[0], PARTITION_AFFINITY_DOMAIN=0,
                PARTITION_TYPE=[], REFERENCE_COUNT=1, PREFERRED_INTEROP_USER_SYNC=False)


def answers_of_2_0(device, _host):
    from_buffers = int("cl_khr_image2d_from_buffer" in device.listed)
    return dict(IMAGE_PITCH_ALIGNMENT=from_buffers, IMAGE_BASE_ADDRESS_ALIGNMENT=from_buffers,
                QUEUE_ON_DEVICE_PROPERTIES=OUT_OF_ORDER | PROFILING if "device_enqueue" in device.features else 0,
                SVM_CAPABILITIES=int(device.version < 3.0), GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE=0,
                **{f"PREFERRED_{scope}_ATOMIC_ALIGNMENT": 0 for scope in ("PLATFORM", "GLOBAL", "LOCAL")})


def spirv_minors(device):
    return range(5 if device.version >= 3.1 else {2.1: 1, 2.2: 3}.get(device.version, 0))


def answers_of_2_1(device, _host):
    return dict(IL_VERSION=" ".join(f"SPIR-V_1.{minor}" for minor in spirv_minors(device)),
                SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS=False)


def answers_of_3_0(device, _host):
    has = device.features
    languages = [version for version in (1.0, 1.1, 1.2, 3.0, 3.1) if version <= device.version and device.compiler]
    macros = {*has, *(["read_write_images"] if "images" in has else [])}
    if device.version >= 3.1:
        macros.add("integer_dot_product_input_4x8bit_packed")
    return dict(
        NUMERIC_VERSION=f"{device.version}.0", EXTENSIONS_WITH_VERSION=versioned(device.listed),
        ILS_WITH_VERSION=[f"SPIR-V 1.{minor}.0" for minor in spirv_minors(device)], BUILT_IN_KERNELS_WITH_VERSION=[],
        ATOMIC_MEMORY_CAPABILITIES=RELAXED | WORK_GROUP_SCOPE,
        ATOMIC_FENCE_CAPABILITIES=RELAXED | ACQ_REL | WORK_GROUP_SCOPE, NON_UNIFORM_WORK_GROUP_SUPPORT=False,
        OPENCL_C_ALL_VERSIONS=[f"OpenCL C {version}.0" for version in languages],
        OPENCL_C_FEATURES=[f"__opencl_c_{name} 3.0.0" for name in sorted(macros) if device.compiler],
        PREFERRED_WORK_GROUP_SIZE_MULTIPLE=1, WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT=False,
        GENERIC_ADDRESS_SPACE_SUPPORT="generic_address_space" in has,
        DEVICE_ENQUEUE_CAPABILITIES=int("device_enqueue" in has), PIPE_SUPPORT="pipes" in has,
        LATEST_CONFORMANCE_VERSION_PASSED="v0000-01-01-00")


def answers_of_3_1(_device, host):
    accelerated = host.pack(4, 1, 0, 1, 0, 0, 0)
    return dict(UUID=host.pack(16, 1), CL_DRIVER_UUID=host.pack(16, 2), LUID_VALID=False, LUID=host.pack(8, 0),
                NODE_MASK=1, INTEGER_DOT_PRODUCT_CAPABILITIES=1,
                INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT=host.pack(4, *[0] * 6),
                INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED=accelerated,
                SPIRV_EXTENDED_INSTRUCTION_SETS=["OpenCL.std"], SPIRV_EXTENSIONS=[], SPIRV_CAPABILITIES=[4, 5, 6])


EDITIONS = {1.0: answers_of_1_0, 1.1: answers_of_1_1, 1.2: answers_of_1_2, 2.0: answers_of_2_0, 2.1: answers_of_2_1,
            3.0: answers_of_3_0, 3.1: answers_of_3_1}


def table(prefix, answers):
    return {"*": REFUSED,
            **{name if name.startswith("CL_") else prefix + name: answer for name, answer in answers.items()}}


def device_table(device, host, platform_index):
    answers = {"PLATFORM": str(platform_index)}
    for edition, answers_of in EDITIONS.items():
        if edition <= device.version:
            answers.update(answers_of(device, host))
    answers.update({query: minimum.value for query, minimum in device.minimums.items()})
    return table("CL_DEVICE_", {**answers, **device.answers})


@dataclass(frozen=True)
class Platform:
    devices: tuple
    answers: dict = field(default_factory=dict)  # without CL_PLATFORM_
    functions: tuple = ()


def device_lists(devices, version, index):
    default = next((number for number, device in enumerate(devices) if device.type != CUSTOM), 0)
    lists = {"*": {"error": "CL_INVALID_DEVICE_TYPE"}}
    for asked in [*range(1, 2 * CUSTOM if version >= 1.2 else CUSTOM), ALL_TYPES]:
        found = [f"{index}:{number}" for number, device in enumerate(devices)
                 if asked & (device.type | (DEFAULT if number == default else 0))]
        lists[f"0x{asked:X}"] = found or {"error": "CL_DEVICE_NOT_FOUND"}
    return lists


def platform_tables(platform, host, index):
    devices = platform.devices
    version = max((device.version for device in devices), default=3.0)
    lists = [device.listed for device in devices]
    common = {name: revision for listed in lists[:1] for name, revision in listed.items()
              if all(name in other for other in lists)}
    answers = dict(PROFILE=profile(bool(devices) and all(device.embedded for device in devices)),
                   VERSION=f"OpenCL {version} constructed", NAME="Constructed platform", VENDOR="Nobody",
                   EXTENSIONS=" ".join(common))
    if version >= 2.1:
        answers.update(HOST_TIMER_RESOLUTION=int(version < 3.0))
    if version >= 3.0:
        answers.update(NUMERIC_VERSION=f"{version}.0", EXTENSIONS_WITH_VERSION=versioned(common))
    functions = [*platform.functions, *(["clGetKernelSuggestedLocalWorkSizeKHR"] if version >= 3.1 else [])]
    return {"clGetDeviceIDs": device_lists(devices, version, index),
            "clGetPlatformInfo": table("CL_PLATFORM_", {**answers, **platform.answers}),
            "clGetExtensionFunctionAddressForPlatform": {"*": False, **dict.fromkeys(functions, True)},
            "devices": [{"clGetDeviceInfo": device_table(device, host, index)} for device in devices]}


def capture(platform, host=Host()):
    return {"capture": 1, "made_by": "selftest/constructed.py", "constructed": True, "host": vars(host), "calls": "all",
            "clGetPlatformIDs": {"platforms": ["0"]}, "clGetDeviceInfo": {"*": {"error": "CL_INVALID_DEVICE"}},
            "clGetExtensionFunctionAddress": {"*": False}, "platforms": [platform_tables(platform, host, 0)]}


def alone(device, host=Host()):
    return Platform((device,)), host


def custom_device(version):
    """Far below every minimum, none of which binds it."""
    device = Device(version, optional=frozenset(), type=CUSTOM, compiler=False)
    answers = dict.fromkeys(device.minimums, 0)
    answers.update(MAX_COMPUTE_UNITS=1, MAX_WORK_ITEM_DIMENSIONS=1, MAX_WORK_GROUP_SIZE=1, MAX_WORK_ITEM_SIZES=[1],
                   SINGLE_FP_CONFIG=0, LOCAL_MEM_TYPE=0, BUILT_IN_KERNELS="scale",
                   BUILT_IN_KERNELS_WITH_VERSION=["scale 1.0.0"])
    return device.changed(**answers)


def provisional_platform():
    """Before the query for linear images, and before re-importing a sync fd."""
    names = ("semaphore", "external_semaphore", "external_semaphore_sync_fd", "external_memory",
             "external_memory_dma_buf")
    lists = dict(SEMAPHORE_TYPES_KHR=[1], SEMAPHORE_IMPORT_HANDLE_TYPES_KHR=[0x2058],
                 SEMAPHORE_EXPORT_HANDLE_TYPES_KHR=[0x2058], EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR=[0x2067])
    functions = ("CreateSemaphoreWithProperties", "EnqueueWaitSemaphores", "EnqueueSignalSemaphores",
                 "GetSemaphoreInfo", "RetainSemaphore", "ReleaseSemaphore", "GetSemaphoreHandleForType",
                 "EnqueueAcquireExternalMemObjects", "EnqueueReleaseExternalMemObjects")
    device = Device(3.0, extensions={f"cl_khr_{name}": "0.9.0" for name in names}, answers=lists)
    return Platform((device,), lists, tuple(f"cl{name}KHR" for name in functions))


BARE = frozenset()
CORNERS = {
    **{f"{'embedded' if embedded else 'full'}_{version}": alone(Device(version, embedded))
       for version in VERSIONS for embedded in (False, True)},
    **{f"no_images_{version}": alone(Device(version, optional=BARE)) for version in (1.0, 1.2, 2.0, 3.0, 3.1)},
    **{f"no_compiler_{version}": alone(Device(version, True, compiler=False)) for version in (1.2, 2.0, 3.0)},
    **{f"custom_{version}": alone(custom_device(version)) for version in (1.2, 3.0)},
    "doubles_1.1": alone(Device(1.1, optional=frozenset({"fp64"}))),
    "every_feature_3.0": alone(Device(3.0, optional=EVERY_FEATURE)),
    "every_feature_embedded_3.0": alone(Device(3.0, True, EVERY_FEATURE)),
    "a_quarter_of_memory": alone(Device(3.0, global_memory=1024 * MIB)),
    "much_memory_1.2": alone(Device(1.2, global_memory=16384 * MIB)),
    "much_memory_3.0": alone(Device(3.0, global_memory=16384 * MIB)),
    "32_bit": alone(Device(3.1), Host(4, 4)),
    "big_endian": alone(Device(3.1), Host(8, 8, "big")),
    "32_bit_big_endian": alone(Device(3.1, True), Host(4, 8, "big")),
    "mixed": (Platform((Device(3.1), Device(1.1, type=CPU), Device(2.0, True, type=ACCELERATOR),
                        custom_device(1.2))), Host()),
    "empty": (Platform(()), Host()),
    "provisional": (provisional_platform(), Host()),
    "mali_g76": alone(Device(2.1, extensions={"cl_arm_integer_dot_product_accumulate_int8": "1.0.0"},
                             answers={"NAME": "Mali-G76 r0p0", "VENDOR": "ARM"})),
    "newer_3.2": alone(Device(3.2)),
    "newer_4.0": alone(Device(4.0, extensions={"cl_khr_not_yet_written": "1.0.0"})),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corner", choices=CORNERS)
    print(json.dumps(capture(*CORNERS[parser.parse_args().corner]), indent=1))
