"""A driver that crashes, hangs, exits or prints costs one finding, and the run goes on."""

import json
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import support
from support.processes import children_of, is_running, wait_until

TESTS = ("device_info.*_queries", "device_info.limits", "device_info.context_and_queue", "extensions.syntax")

# The fault, the finding's subject, and the call that the finding must name.
PLACES = [
    ("dies_listing_platforms", "clGetPlatformIDs", "clGetPlatformIDs"),
    ("dies_listing_devices", "clGetDeviceIDs", "clGetDeviceIDs"),
    ("dies_in_platform_vendor", "CL_PLATFORM_VENDOR", "clGetPlatformInfo"),
    ("dies_in_device_name", "CL_DEVICE_NAME", "clGetDeviceInfo"),
    ("dies_in_local_memory_size", "CL_DEVICE_LOCAL_MEM_SIZE", "clGetDeviceInfo"),
    ("dies_creating_a_context", "clCreateContext", "clCreateContext"),
    ("dies_creating_a_queue", "clCreateCommandQueue", "clCreateCommandQueue"),
    ("dies_in_a_context_query", "clGetContextInfo", "clGetContextInfo"),
    ("dies_releasing_a_queue", "clReleaseCommandQueue", "clReleaseCommandQueue"),
    ("dies_releasing_a_context", "clReleaseContext", "clReleaseContext"),
    ("dies_at_exit", "exit", "exit"),
]


def run_dying(fault, way, *arguments):
    return support.run(*arguments, *TESTS, faults=("fixed", fault), env={"CLCONFORM_FAULT_DEATH": way})


class LostWorkers(unittest.TestCase):
    def assert_one_finding(self, run, finding_id, status, call):
        self.assertEqual((run.status, [finding["id"] for finding in run.findings]), (1, [finding_id]), run.output)
        [holder] = [test for test in run.tests if test["findings"]]
        self.assertEqual(holder["status"], status)
        self.assertIn(f" in {call}", run.findings[0]["actual"])
        self.assertFalse(run.result["summary"]["incomplete"])
        if not finding_id.endswith("IDs"):
            self.assertEqual(run.test("extensions.syntax")["status"], "pass")
            self.assertGreater(run.test("device_info.device_queries")["checks"], 100)

    def test_a_crash_anywhere(self):
        for fault, subject, call in PLACES:
            with self.subTest(fault):
                run = run_dying(fault, "crash")
                self.assert_one_finding(run, f"crash/{subject}", "crash", call)

    def test_exit_with_status_0_anywhere(self):
        for fault, subject, call in PLACES[:-1]:
            with self.subTest(fault):
                run = run_dying(fault, "exit")
                self.assert_one_finding(run, f"crash/{subject}", "crash", call)
                self.assertIn("exited with status 0", run.findings[0]["actual"])
                self.assertIn("the driver's last words", run.findings[0]["actual"])

    @support.triggers("timeout")
    def test_a_hang_anywhere(self):
        # Each has to wait out its time, which is ample for the rest, so they wait together.
        runs = support.in_parallel(lambda place: run_dying(place[0], "hang", "--timeout", "8"), PLACES)
        for (fault, subject, call), run in zip(PLACES, runs):
            with self.subTest(fault):
                self.assert_one_finding(run, f"timeout/{subject}", "timeout", call)

    @support.triggers("output_flood")
    def test_printing_without_end(self):
        for fault, subject, call in (PLACES[4], PLACES[7]):
            run = run_dying(fault, "flood", "-v")
            self.assert_one_finding(run, f"output_flood/{subject}", "fail", call)
            self.assertLess(len(run.output) + len(json.dumps(run.result)), 200_000)

    def test_a_child_of_the_driver_does_not_keep_the_run_waiting(self):
        run = run_dying("dies_in_device_name", "orphan")
        self.assert_one_finding(run, "crash/CL_DEVICE_NAME", "crash", "clGetDeviceInfo")

    def test_a_test_that_needs_the_lost_answer_is_blocked_and_checks_the_rest(self):
        limits = run_dying("dies_in_local_memory_size", "crash").test("device_info.limits")
        self.assertEqual((limits["status"], limits["reason"]), ("blocked", "blocked by crash/CL_DEVICE_LOCAL_MEM_SIZE"))
        self.assertGreater(limits["checks"], 10)

    def test_a_queue_that_cannot_be_drained_costs_one_finding_however_many_tests_use_it(self):
        for fault, call in (("dies_flushing", "clFlush"), ("dies_finishing", "clFinish")):
            run = run_dying(fault, "crash", "context_query_protocol", "root_device_lifetime")
            self.assert_one_finding(run, f"crash/{call}", "crash", call)

    def test_the_finding_is_reported_although_its_test_was_not_selected(self):
        run = support.run("device_info.limits", faults="fixed,dies_in_local_memory_size")
        self.assertEqual((run.status, run.finding_ids), (1, {"crash/CL_DEVICE_LOCAL_MEM_SIZE"}))
        self.assertIs(run.test("device_info.device_queries")["selected"], False)

    def test_each_device_has_its_own_verdict(self):
        options = {"faults": "fixed,second_device_dies_in_name", "env": support.TWO_DEVICES}
        run = support.run("device_info.device_queries", **options)
        self.assertEqual([device["verdict"] for device in run.devices], ["pass", "fail"])
        run = support.run("device_info.device_queries", "--device", "0:0", **options)
        self.assertEqual((run.status, run.findings), (0, []))

    def test_a_selector_keeps_a_device_that_dies_in_the_answer_that_it_looks_at(self):
        for fault, selector, subject in [
            ("second_device_dies_in_type", "cpu", "CL_DEVICE_TYPE"),
            ("second_device_dies_in_name", f"pthread,cpu-,{support.basic_device()}", "CL_DEVICE_NAME"),
            ("dies_finding_the_default", "default", "clGetDeviceIDs"),
        ]:
            with self.subTest(fault):
                run = support.run("device_version", "--device", selector, faults=("fixed", fault),
                                  env=support.TWO_DEVICES)
                self.assertEqual((run.status, run.finding_ids, len(run.devices)), (1, {f"crash/{subject}"}, 2))

    def test_an_accepted_failure_to_list_devices_is_still_no_pass(self):
        with support.text_file("crash/clGetDeviceIDs fail being fixed") as baseline:
            run = run_dying("dies_listing_devices", "crash", "--baseline", baseline)
        self.assertEqual(run.status, 2)

    def test_info_shows_the_other_answers(self):
        run = support.run("info", faults="dies_in_local_memory_size", result=False)
        self.assertEqual(run.status, 1)
        self.assertRegex(run.stdout, r"CL_DEVICE_LOCAL_MEM_SIZE +\(no answer")
        self.assertRegex(run.stdout, r"CL_DEVICE_PROFILE +FULL_PROFILE")

    def test_exit_in_process_is_no_pass(self):
        run = run_dying("dies_in_device_name", "exit", "--in-process")
        self.assertEqual(run.status, 1)
        self.assertIn("the driver called exit()", run.stderr)


class Interrupts(unittest.TestCase):
    def stop_a_hanging_run(self, number):
        with tempfile.TemporaryDirectory() as folder:
            result, log = Path(folder, "result.json"), Path(folder, "fired")
            settings = {"CLCONFORM_FAULT_DEATH": "hang", "CLCONFORM_FAULT_LOG": log}
            with subprocess.Popen([support.CLCONFORM, *TESTS, "--json", result], stdout=subprocess.PIPE, text=True,
                                  env=support.environment("fixed,dies_in_a_context_query", settings)) as process:
                wait_until(lambda: log.exists() and "dies_in_a_context_query" in log.read_text())
                [keeper] = children_of(process.pid)
                [worker] = children_of(keeper)
                os.kill(process.pid, number)
                output = process.communicate(timeout=60)[0]
            wait_until(lambda: not is_running(worker) and not is_running(keeper))
            written = json.loads(result.read_text()) if result.exists() else None
            return support.Run(process.returncode, output, "", written, set())

    def test_what_there_is_gets_written(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            run = self.stop_a_hanging_run(number)
            self.assertEqual(run.status, 128 + number)
            summary = run.result["summary"]
            self.assertEqual((summary["incomplete"], summary["verdict"]), (True, "incomplete"))
            self.assertEqual(run.test("device_info.platform_queries")["status"], "pass")
            self.assertEqual(run.test("extensions.syntax")["status"], "blocked")
            self.assertEqual(run.findings, [])
            self.assertIn("Result: incomplete", run.stdout)

    def test_no_worker_outlives_a_killed_supervisor(self):
        self.assertEqual(self.stop_a_hanging_run(signal.SIGKILL).status, -signal.SIGKILL)
