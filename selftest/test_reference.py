#!/usr/bin/env python3
"""The semaphore and memory tests really run on the reference implementation. test_faults.py has its faults."""

import fnmatch
import os
import subprocess
import unittest

import support

SUITE = "external_semaphore"
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread"}
HEAP = support.FAULT_LAYER.parent / "stand_ins" / "libdma_heap_stand_in.so"


class ReferenceTest(unittest.TestCase):
    def outcomes(self, variant, *arguments, env=None):
        """Each test's status and reason, from a run that must find nothing."""
        run = support.run(*arguments, "--device", "0:0", faults=variant, env=env)
        self.assertEqual((run.status, run.findings), (0, []), run.output)
        self.assertIn("not the driver's own result", run.output)
        return {test["name"].partition(".")[2]: (test["status"], test["reason"]) for test in run.tests}

    def assert_passed(self, outcomes, *patterns):
        for pattern in patterns:
            statuses = {name: outcomes[name][0] for name in fnmatch.filter(outcomes, pattern)}
            self.assertEqual(set(statuses.values()), {"pass"}, f"{pattern}: {statuses}")

    def test_every_test_passes_and_none_skips(self):
        outcomes = self.outcomes("reference", SUITE, env=TWO_DEVICES)
        self.assert_passed(outcomes, "*")
        self.assertGreaterEqual(len(outcomes), 60)

    def test_without_vulkan_only_its_tests_skip_and_say_why(self):
        outcomes = self.outcomes("reference_without_vulkan", SUITE, env={**TWO_DEVICES, "VK_ICD_FILENAMES": os.devnull})
        self.assert_passed(outcomes, "semaphore_*", "*_fd_other_*", "*_fd_import", "memory_acquire_nothing")
        skipped = {name: reason for name, (status, reason) in outcomes.items() if status != "pass"}
        self.assertIn("ping_pong_opaque_fd", skipped)
        for name, reason in skipped.items():
            self.assertIn("needs Vulkan as the other side, but", reason, name)

    def test_dma_bufs_from_the_heap_need_no_vulkan(self):
        outcomes = self.outcomes("reference_without_vulkan", "memory_*_dma_buf", "memory_import_errors", "--exclude",
                                 "memory_kernel_*", env={"LD_PRELOAD": HEAP, "VK_ICD_FILENAMES": os.devnull})
        self.assert_passed(outcomes, "*")

    def test_one_direction_is_tested_through_vulkan(self):
        sharing = ("opaque_fd_*", "sync_fd_*")
        self.assert_passed(self.outcomes("reference_imports_only", *sharing), "*_other_context", "*_other_process",
                           "*_from_vulkan", "*_import", "sync_fd_minus_one", "sync_fd_reimport*")
        self.assert_passed(self.outcomes("reference_exports_only", *sharing), "*_other_process", "*_to_vulkan",
                           "sync_fd_poll")

    def test_only_a_sync_fd_passes_to_a_vulkan_device_with_another_uuid(self):
        outcomes = self.outcomes("vulkan_is_another_device", "*_vulkan", "memory_buffer_opaque_fd")
        self.assert_passed(outcomes, "sync_fd_*")
        for name in ("opaque_fd_from_vulkan", "opaque_fd_to_vulkan", "memory_buffer_opaque_fd"):
            self.assertIn("no Vulkan device has this device's UUID", outcomes[name][1])

    def test_a_dma_buf_goes_to_a_foreign_queue_where_the_drivers_differ(self):
        for variant, foreign in (("reference", False), ("vulkan_is_another_driver", True)):
            run = support.run("memory_lifetime_dma_buf", "-v", faults=variant)
            if "system heap" in run.output:
                self.skipTest("this machine has a dma-buf heap, so Vulkan exports none")
            self.assertEqual((run.status, "to a foreign queue" in run.output), (0, foreign), run.output)

    def test_a_provisional_driver_is_tested_with_its_own_tokens(self):
        outcomes = self.outcomes("first_provisional_revision", "semaphore_create*", "semaphore_quer*", env=TWO_DEVICES)
        self.assert_passed(outcomes, "*")

    def test_a_hang_that_many_tests_would_meet_costs_one_timeout(self):
        run = support.run("semaphore_order", "semaphore_out_of_order", "semaphore_release_in_use", "semaphore_reuse",
                          "--jobs", "1", "--timeout", "3", faults="signal_with_event_is_lost")
        self.assertEqual(sorted(test["status"] for test in run.tests), ["blocked"] * 3 + ["timeout"], run.output)

    def test_an_export_that_never_returns_costs_one_timeout(self):
        run = support.run("semaphore_export", "sync_fd_*", "--jobs", "1", "--timeout", "3",
                          faults="reference_has_sync_fds_only,export_never_returns")
        statuses = {test["name"].partition(".")[2]: test["status"] for test in run.tests}
        self.assertEqual(list(statuses.values()).count("timeout"), 1, run.output)
        self.assertEqual((statuses["sync_fd_from_vulkan"], statuses["sync_fd_import"]), ("pass", "pass"))

    def test_a_list_that_is_known_to_be_empty_blocks_nothing(self):
        run = support.run("*semaphore_handle_types", "device_query_protocol", "sync_fd_import",
                          faults="fixed,empty_export_list_refuses_buffer")
        self.assertEqual(run.finding_ids, {"query_answers/CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR"})
        self.assertEqual([test["name"] for test in run.tests if test["status"] != "pass"],
                         ["device_info.device_queries"], run.output)

    def test_a_peer_starts_without_a_worker(self):
        self.assert_passed(self.outcomes("reference", "*_other_process", "--in-process"), "*")

    def test_a_user_cannot_start_a_peer(self):
        done = subprocess.run([support.CLCONFORM, "--internal-peer"], capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stderr), (2, "clconform: only a test can start a peer\n"))


if __name__ == "__main__":
    unittest.main()
