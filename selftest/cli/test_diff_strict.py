"""`diff`: findings whose value changed, ids that were split since a release, and what --strict adds."""

import json

import pytest

import support
from support.results import NO_DRIVER, case, changes, finding, one_device


@pytest.fixture(name="diff")
def differ(tmp_path):
    def compare(old, new, *options):
        for name, content in ("old", old), ("new", new):
            (tmp_path / name).write_text(json.dumps(content))
        run = support.run("diff", "old", "new", *options, result=False, env=NO_DRIVER, cwd=tmp_path,
                          program=support.PROBE)
        return run.status, changes(run)

    return compare


def failure(*values, expected="at least 1024", name="rule/CL_DEVICE_X", **fields):
    first, *also = [f"{name.partition('/')[2]}: expected {expected}; got {value}" for value in values]
    return finding(name, message=first, expected=expected, actual=values[0], also=also, **fields)


def holding(*findings, **fields):
    return {**one_device(case(status="fail", findings=findings)), **fields}


@pytest.mark.parametrize("expected, old, new, is_worse", [
    ("at least 1024", ["1023"], ["1"], True), ("at least 1024", ["1"], ["1023"], False),
    ("at most 4", ["5"], ["9"], True), ("8 bytes", ["4 bytes"], ["1 bytes"], True),
    ("at least 134217728", ["67108864"], ["33554432"], True),
    ("CL_SUCCESS", ["CL_INVALID_VALUE"], ["CL_INVALID_DEVICE"], True),
    ("right", ["a"], ["a", "b"], True), ("right", ["a", "b"], ["b"], False),
])
def test_a_changed_finding_is_shown_and_with_strict_a_worse_one_regresses(diff, expected, old, new, is_worse):
    results = [holding(failure(*values, expected=expected)) for values in (old, new)]
    status, shown = diff(*results)
    assert (status, list(shown)) == (0, ["Changed findings"])
    if len(old) == len(new):
        assert shown["Changed findings"] == [f"rule/CL_DEVICE_X: {old[0]} -> {new[0]}"]
    heading = "Findings that got worse" if is_worse else "Changed findings"
    assert diff(*results, "--strict") == (is_worse, {heading: shown["Changed findings"]})


def test_an_address_or_an_order_is_no_change(diff):
    old = holding(failure("0x7f3a1c0042a0", "NULL", expected="right"))
    assert diff(old, holding(failure("NULL", "0x55d0c81f9e10", expected="right")), "--strict") == (0, {})


@pytest.mark.parametrize("old, new, status", [
    ("SIGABRT in clWaitForEvents", "SIGABRT in clEnqueueNDRangeKernel", 0),
    ("SIGABRT in clFinish", "SIGABRT after clSetKernelArg", 0),
    ("SIGABRT in clFinish", "SIGSEGV in clFinish", 1),
    ("SIGABRT in clFinish", "SIGABRT in clBuildProgram", 1),
])
def test_the_call_that_a_crashing_command_meets_is_no_change(diff, old, new, status):
    results = [holding(failure(f"the process was killed by {how}, for cl_x (running it); its last output was: {how}",
                               expected="the call to return", name="crash/cl_x")) for how in (old, new)]
    assert diff(*results, "--strict")[0] == status


def test_another_release_may_word_a_finding_in_another_way(diff):
    old = holding(failure("CL_INVALID_VALUE from the call", expected="CL_SUCCESS"))
    for value, status in ("it gave CL_INVALID_VALUE", 0), ("it gave CL_INVALID_DEVICE", 1):
        assert diff(old, holding(failure(value, expected="success"), id_revision=2), "--strict")[0] == status


def test_an_id_that_was_split_or_renamed_since_the_release_is_the_same_finding(diff):
    released = holding(failure("1", name="scripted_in_parts/cl_x"), failure("1", name="scripted/OLD_A"),
                       failure("1", name="scripted/OLD_B"))
    later = holding(failure("1", name="scripted_in_parts/cl_x:min"),
                    failure("1", name="scripted_in_parts/cl_x:max:int"),
                    failure("2", name="scripted_renamed/clNew", level="warning"), id_revision=2)
    assert diff(released, later, "--strict") == (0, {})
    status, shown = diff({**released, "id_revision": 2}, later)
    assert (status, len(shown["New errors"]), len(shown["Fixed findings"])) == (1, 2, 3)


LOST, LOWERED = "Lost capabilities", "Lowered limits"


@pytest.mark.parametrize("query, better, worse, heading", [
    ("SINGLE_FP_CONFIG", "CL_FP_DENORM | CL_FP_FMA", "CL_FP_FMA", LOST),
    ("SVM_CAPABILITIES", "CL_DEVICE_SVM_ATOMICS | 0x400", "CL_DEVICE_SVM_ATOMICS", LOST),
    ("COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", "0", "CL_QUEUE_PROFILING_ENABLE", LOST),
    ("IMAGE_SUPPORT", True, False, LOST), ("COMPILER_AVAILABLE", True, None, LOST),
    ("OPENCL_C_FEATURES", ["__opencl_c_fp64 3.0.0", "__opencl_c_images 3.0.0"], ["__opencl_c_images 3.0.0"], LOST),
    ("OPENCL_C_ALL_VERSIONS", ["OpenCL C 1.2.0", "OpenCL C 3.0.0"], ["OpenCL C 1.2.0"], LOST),
    ("OPENCL_C_VERSION", "OpenCL C 2.0 a", "OpenCL C 1.2 b", LOST), ("VERSION", "OpenCL 3.0 1", "OpenCL 2.1 9", LOST),
    ("IL_VERSION", "SPIR-V_1.0 SPIR-V_1.1", "SPIR-V_1.0", LOST), ("BUILT_IN_KERNELS", "a;b", "b", LOST),
    ("SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", ["CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"], [], LOST),
    ("PARTITION_PROPERTIES", ["CL_DEVICE_PARTITION_EQUALLY"], ["0"], LOST),
    ("SUB_GROUP_SIZES_INTEL", [8, 16, 32], [8, 32], LOST), ("PROFILE", "FULL_PROFILE", "EMBEDDED_PROFILE", LOST),
    ("EXTENSIONS_WITH_VERSION", ["cl_a 1.0.0"], ["cl_a 0.9.10"], LOST),
    ("MAX_WORK_GROUP_SIZE", 1024, 256, LOWERED), ("LOCAL_MEM_SIZE", 65536, 49152, LOWERED),
    ("MAX_WORK_ITEM_SIZES", [64, 64, 64], [64, 64, 32], LOWERED), ("IMAGE2D_MAX_WIDTH", 16384, None, LOWERED),
    ("MAX_MEM_ALLOC_SIZE", str(2**60 + 1), str(2**60), LOWERED),
])
def test_strict_regresses_on_a_loss_and_not_on_a_gain(diff, query, better, worse, heading):
    old, new = (one_device(info={} if value is None else {f"CL_DEVICE_{query}": value}) for value in (better, worse))
    status, shown = diff(old, new)
    assert (status, list(shown)) == (0, ["Changed values"])
    assert diff(old, new, "--strict") == (1, {heading: shown["Changed values"]})
    assert diff(new, old, "--strict")[0] == 0


@pytest.mark.parametrize("query, old, new", [
    ("MEM_BASE_ADDR_ALIGN", 4096, 1024), ("PROFILING_TIMER_RESOLUTION", 1000, 1), ("VENDOR_ID", 2, 1),
    ("PREFERRED_VECTOR_WIDTH_INT", 8, 4), ("KERNEL_EXEC_TIMEOUT_NV", True, False), ("MAX_CLOCK_FREQUENCY", 2, 1),
    ("SINGLE_FP_CONFIG", "CL_FP_FMA | CL_FP_SOFT_FLOAT", "CL_FP_FMA"), ("SINGLE_FP_CONFIG", "0x1", "CL_FP_DENORM"),
    ("VERSION", "OpenCL 3.0 build 9", "OpenCL 3.0 build 1"),
    ("OPENCL_C_FEATURES", ["a 1.0.0", "b 1.0.0"], ["b 3.0.0", "a 1.0.0"]),
    ("EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR", ["CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR"], []),
])
def test_strict_lets_other_changes_pass(diff, query, old, new):
    assert diff(*(one_device(info={f"CL_DEVICE_{query}": value}) for value in (old, new)), "--strict")[0] == 0


def test_a_lost_image_format(diff):
    whole, fewer = (support.run("image_format_lists", faults=[fault]).result
                    for fault in ("fixed", "lists_one_format_fewer"))
    [device] = whole["platforms"][0]["devices"]
    lost = device["image_formats"]["CL_MEM_OBJECT_IMAGE2D with CL_MEM_READ_ONLY"].split()[-1]
    status, shown = diff(whole, fewer, "--strict")
    assert status == 1 and any(line.endswith(f": lost {lost}") for line in shown[LOST])
    assert LOST not in diff(whole, fewer)[1] and diff(fewer, whole, "--strict")[0] == 0
