"""A legal device at every corner gets no error, and gets the right one where a limit is one below its minimum."""

import unittest
import uuid
from dataclasses import replace

import support
from support import constructed, replaying
from support.constructed import CORNERS, Device, Host, Platform

# OpenCL 2.x asks for the image extensions' names even on a device without images.
TOLERATED_WARNINGS = {"extension_required_unclear"}


def judge(platform, host=Host(), *arguments):
    return replaying.replay(constructed.capture(platform, host), *arguments)


def findings_by_device(run):
    return [{finding["id"] for test in device["tests"] for finding in test["findings"]
             if support.rule_of(finding["id"]) not in TOLERATED_WARNINGS} for device in run.devices]


def shortfalls(device):
    """Each limit one below, with the one finding for it."""
    for query, minimum in device.minimums.items():
        if query == "MAX_NUM_SUB_GROUPS" and minimum.value and device.version >= 3.0:
            # 0 says that it has none, so the feature macro goes too. That is a fault only in OpenCL 3.1.
            if device.version == 3.1:
                macros = constructed.answers_of_3_0(device, None)["OPENCL_C_FEATURES"]
                without = [macro for macro in macros if "subgroups" not in macro]
                yield device.changed(**{query: 0}, OPENCL_C_FEATURES=without), f"limit_minimum/CL_DEVICE_{query}"
            continue
        beside = {"MAX_WORK_ITEM_SIZES": [1, 1]} if query == "MAX_WORK_ITEM_DIMENSIONS" else {}
        if minimum.floor:
            yield device.changed(**{query: minimum.floor - 1}, **beside), f"limit_minimum/CL_DEVICE_{query}"
        if minimum.value > minimum.floor:
            yield device.changed(**{query: minimum.value - 1}), f"limit_minimum_unclear/CL_DEVICE_{query}"
    yield device.changed(MAX_WORK_ITEM_SIZES=[1, 1, 0]), "limit_minimum/CL_DEVICE_MAX_WORK_ITEM_SIZES"


class Corners(unittest.TestCase):
    maxDiff = None

    def test_each_is_legal_at_its_minimums(self):
        for name, corner in CORNERS.items():
            with self.subTest(name):
                run = judge(*corner, *(["device_info.platform_*", "device_ids_*"] if name == "empty" else []))
                rules = {support.rule_of(finding) for finding in run.finding_ids}
                self.assertEqual((run.status, rules - TOLERATED_WARNINGS), (0, set()), run.output[-3000:])
                self.assertEqual(len(run.devices), len(corner[0].devices))
                self.assertEqual(replaying.uncaptured(run), set())
                self.assertEqual({test["status"] for test in run.tests} - {"skip"}, {"pass"})
                self.assertIs(run.result["constructed"], True)

    def test_an_absent_feature_has_no_limits_from_3_0(self):
        [device] = CORNERS["no_images_3.0"][0].devices
        deciding = ("MAX_NUM_SUB_GROUPS", "MAX_GLOBAL_VARIABLE_SIZE")  # these say whether it has the feature
        queries = [query for query, minimum in device.minimums.items() if not minimum.value and query not in deciding]
        run = judge(Platform(tuple(device.changed(**{query: 1}) for query in queries)), Host(), "absent_features")
        self.assertEqual(findings_by_device(run), [{f"absent_feature_answer/CL_DEVICE_{query}"} for query in queries])

    def test_an_empty_platform_is_no_pass_for_device_tests(self):
        run = judge(*CORNERS["empty"])
        self.assertEqual((run.status, run.findings), (2, []))
        self.assertIn("the capture holds no device", run.stderr)

    def test_the_baseline_assumes_dot_products_on_a_mali_g76(self):
        name = "cl_arm_integer_dot_product_int8"
        self.assertEqual(replaying.errors(judge(*CORNERS["mali_g76"], "--require", name)),
                         {f"required_extension/{name}"})
        self.assertEqual(judge(*CORNERS["mali_g76"], "--require", name, *replaying.BASELINES).status, 0)
        self.assertEqual(judge(*CORNERS["full_2.1"], "--require", name, *replaying.BASELINES).status, 1)

    def test_a_final_revision_owes_what_a_provisional_one_does_not(self):
        platform, host = CORNERS["provisional"]
        final = replace(platform.devices[0], extensions=dict.fromkeys(platform.devices[0].extensions, "1.0.0"))
        self.assertEqual(replaying.errors(judge(replace(platform, devices=(final,)), host)), {
            "query_answers/CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR",
            "extension_function_present/clReImportSemaphoreSyncFdKHR"})


class Shortfalls(unittest.TestCase):
    maxDiff = None

    def test_each_limit_one_below_gets_its_finding_alone(self):
        for name, (platform, host) in CORNERS.items():
            cases = [case for device in platform.devices if device.type != constructed.CUSTOM
                     for case in shortfalls(device)]
            if not cases:
                continue
            with self.subTest(name):
                devices = tuple(device for device, _ in cases)
                run = judge(replace(platform, devices=devices), host, "--quick", "--exclude", "*_protocol")
                wrong = [(wanted, found) for (_, wanted), found in zip(cases, findings_by_device(run))
                         if found != {wanted}]
                self.assertEqual((run.status, len(run.devices), wrong), (1, len(cases), []))


class Oddities(unittest.TestCase):
    """Legal and surprising. The legal variants of selftest/faults have the rest."""

    def assert_no_error(self, device, functions=()):
        run = judge(Platform((device,), functions=functions))
        self.assertEqual((run.status, replaying.errors(run), replaying.uncaptured(run)), (0, set(), set()), run.output)

    def test_a_name_twice_in_the_string(self):
        self.assert_no_error(Device(3.0).changed(EXTENSIONS=" ".join([*Device(3.0).listed] * 2)))

    def test_bytes_after_the_end_of_a_name(self):
        item = Host().pack(4, 1 << 22)["bytes"] + b"scale\0".ljust(64, b"\xff").hex()
        self.assert_no_error(Device(3.0).changed(BUILT_IN_KERNELS="scale",
                                                 BUILT_IN_KERNELS_WITH_VERSION={"bytes": item}))

    def test_every_revision_unknown(self):
        self.assert_no_error(Device(3.0, extensions=dict.fromkeys(Device(3.0).listed, "0.0.0")))

    def test_a_luid_and_a_node_mask_that_are_not_valid(self):
        self.assert_no_error(Device(3.1).changed(LUID={"bytes": "ff" * 8}, NODE_MASK=0xFFFF))

    def test_a_custom_device_with_errors_of_its_own(self):
        own = dict.fromkeys(["IMAGE_MAX_ARRAY_SIZE", "PRINTF_BUFFER_SIZE", "SINGLE_FP_CONFIG"], {"error": -9999})
        self.assert_no_error(constructed.custom_device(1.2).changed(**own))

    def test_extensions_that_answer_newer_core_queries_on_an_older_device(self):
        uuids = {query: answer for query, answer in constructed.answers_of_3_1(None, Host()).items()
                 if "UID" in query or query == "NODE_MASK"}
        device = Device(1.2, extensions={"cl_khr_il_program": "1.0.0", "cl_khr_device_uuid": "1.0.0"})
        self.assert_no_error(device.changed(IL_VERSION="SPIR-V_1.0", **uuids), ["clCreateProgramWithILKHR"])

    def test_an_older_device_that_answers_what_it_need_not(self):
        self.assert_no_error(Device(1.0).changed(NUMERIC_VERSION="9.9.9", MAX_PIPE_ARGS=3, IL_VERSION="anything"))


class Hosts(unittest.TestCase):
    HOSTS = [Host(size, alignment, order) for size, alignment in ((4, 4), (4, 8), (8, 8))
             for order in ("little", "big")]

    def test_bytes_are_read_in_the_order_and_sizes_of_their_host(self):
        for host in self.HOSTS:
            word = host.pointer_size
            name = host.pack(4, 1 << 22 | 2 << 12 | 3)["bytes"] + b"scale".hex() + "00" + ".." * 58
            device = Device(3.1).changed(
                MAX_WORK_ITEM_SIZES=host.pack(word, 256, 2, 1), MAX_WORK_GROUP_SIZE=host.pack(word, 256),
                LOCAL_MEM_SIZE=host.pack(8, 65536), PARTITION_PROPERTIES=host.pack(word, 0),
                PARENT_DEVICE=host.pack(word, 0), IMAGE_MAX_BUFFER_SIZE=(1 << 8 * word - 12) - 1,
                UUID={"bytes": bytes(range(16)).hex()}, BUILT_IN_KERNELS="scale",
                BUILT_IN_KERNELS_WITH_VERSION={"bytes": name})
            with self.subTest(host):
                run = judge(Platform((device,)), host)
                self.assertEqual((run.status, replaying.uncaptured(run)), (0, set()), run.output)
                info = run.devices[0]["info"]
                wanted = {"MAX_WORK_ITEM_SIZES": [256, 2, 1], "LOCAL_MEM_SIZE": 65536,
                          "UUID": str(uuid.UUID(bytes=bytes(range(16)))),
                          "IMAGE_MAX_BUFFER_SIZE": (1 << 8 * word - 12) - 1,
                          "BUILT_IN_KERNELS_WITH_VERSION": ["scale 1.2.3"]}
                self.assertEqual({query: info["CL_DEVICE_" + query] for query in wanted}, wanted)

    def test_the_other_hosts_word_size_is_a_fault(self):
        for host in self.HOSTS:
            wrong = host.pack(12 - host.pointer_size, 0)
            device = Device(3.1).changed(PRINTF_BUFFER_SIZE=wrong, PARENT_DEVICE=wrong, SPIRV_EXTENSIONS=host.pack(
                host.pointer_size // 2, 0))
            with self.subTest(host):
                self.assertEqual(replaying.errors(judge(Platform((device,)), host)), {
                    f"query_size/CL_DEVICE_{query}"
                    for query in ("PRINTF_BUFFER_SIZE", "PARENT_DEVICE", "SPIRV_EXTENSIONS")})

    def test_a_short_buffer_for_a_handle_is_short_on_its_own_host(self):
        for host in self.HOSTS:
            accepted = {"value": "0", "calls": {str(host.pointer_size - 1): {"size": host.pointer_size, "bytes": ""}}}
            with self.subTest(host):
                run = judge(Platform((Device(1.2).changed(PLATFORM=accepted),)), host)
                self.assertEqual(replaying.errors(run), {"query_short_buffer/CL_DEVICE_PLATFORM"})

    def test_a_structure_has_the_padding_of_its_host(self):
        for host, size, errors in (Host(4, 4), 84, 0), (Host(4, 8), 88, 0), (Host(4, 8), 84, 1):
            device = Device(1.2, extensions={"cl_intel_command_queue_families": "1.0.0"},
                            answers={"QUEUE_FAMILY_PROPERTIES_INTEL": host.pack(size, 0)})
            self.assertEqual(len(replaying.errors(judge(Platform((device,)), host, "device_queries"))), errors)
