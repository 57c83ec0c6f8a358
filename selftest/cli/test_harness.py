"""What a test's author can rely on, shown with the tests of selftest/probe."""

import os
import shlex
import subprocess
import unittest

import support


def probe(name, *arguments, **options):
    run = support.run(f"probe.{name}", *arguments, program=support.PROBE, **options)
    return run, run.test(f"probe.{name}")


class Verdicts(unittest.TestCase):
    def test_a_test_that_checks_nothing_fails(self):
        for name in ("checks_nothing", "only_reads_the_record"):
            run, case = probe(name)
            self.assertEqual((run.status, case["status"], case["checks"]), (1, "fail", 0))
            self.assertIn("checked nothing", run.stdout)

    def test_checks_are_not_fatal(self):
        run, case = probe("goes_on_after_failing")
        self.assertEqual((run.status, case["status"], case["checks"]), (1, "fail", 5))
        implicit, repeated, warning = case["findings"]
        self.assertEqual(implicit["id"], "probe_error/CL_DEVICE_TYPE")
        self.assertEqual(implicit["expected"], "The probe holds.")
        self.assertIn("CL_DEVICE_TYPE_CPU", implicit["actual"])
        self.assertEqual((repeated["expected"], repeated["actual"]), ("one thing", "another"))
        self.assertEqual(repeated["also"], [
            "clFinish: expected CL_INVALID_VALUE or CL_INVALID_CONTEXT for a valid queue; got CL_SUCCESS",
        ])
        self.assertEqual((warning["id"], warning["level"]), (r"probe_warning/a\x20name\x0awith\x1b[0m\xff", "warning"))

    def test_a_finding_leads_to_its_check_and_its_rule(self):
        run, case = probe("goes_on_after_failing")
        finding = case["findings"][0]
        path, line = finding["source"].split(":")
        source = (support.SOURCE_DIR / path).read_text().splitlines()[int(line) - 1]
        self.assertIn("check(probe_error, type == 0", source)
        self.assertRegex(finding["spec"], r"^https://registry\.khronos\.org/.*#clGetDeviceInfo$")
        for field in ("id", "expected", "actual", "spec", "source", "command"):
            self.assertIn(finding[field], run.stdout)

    def test_a_finding_of_the_harness_leads_to_the_test_and_the_query(self):
        [finding] = [each for each in support.run("device_info.device_queries", faults="size_never_stored").findings
                     if each["id"] == "query_size/CL_DEVICE_VENDOR"]
        path, line = finding["source"].split(":")
        self.assertIn("TEST(device_queries", "".join((support.SOURCE_DIR / path).read_text().splitlines()[:int(line)]))
        self.assertTrue(finding["spec"].endswith("#CL_DEVICE_VENDOR"))

    def test_the_command_of_a_finding_reproduces_it(self):
        _, case = probe("goes_on_after_failing", "--timeout", "99", "1234")
        command = shlex.split(case["findings"][0]["command"])
        self.assertEqual(command[1:], ["--timeout", "99", "1234", "--device", "0:0", "probe.goes_on_after_failing"])
        again = subprocess.run(command, env=support.environment(), capture_output=True, text=True, check=False)
        self.assertEqual(again.returncode, 1)
        self.assertIn("probe_error/CL_DEVICE_TYPE", again.stdout)

    def test_a_failed_prerequisite_names_the_call_and_ends_the_test(self):
        run, case = probe("stops_at_a_prerequisite")
        [finding] = case["findings"]
        self.assertEqual((finding["id"], finding["actual"]), ("call_succeeds/clCreateBuffer", "CL_INVALID_BUFFER_SIZE"))
        self.assertIn("creating an empty buffer", finding["expected"])
        self.assertNotIn("went on", run.output)

    def test_a_test_in_the_style_of_the_cts(self):
        run, case = probe("fails_like_the_cts")
        self.assertEqual((run.status, case["status"], case["reason"]), (1, "fail", "ERROR: 16384 elements differ"))
        self.assertIn("77 elements", probe("fails_like_the_cts", "77")[1]["reason"])
        run, case = probe("skips_like_the_cts")
        self.assertEqual((run.status, case["status"], case["reason"]), (77, "skip", "Not today."))

    def test_a_skip_does_not_hide_a_finding(self):
        run, case = probe("skips_after_failing")
        self.assertEqual((run.status, case["status"]), (1, "fail"))

    def test_findings_before_a_crash_are_kept(self):
        run, case = probe("aborts_by_itself")
        self.assertEqual((case["status"], run.finding_ids), ("crash", {"probe_error/clFlush", "crash/clFlush"}))
        self.assertIn("killed by SIGABRT after clFlush", case["findings"][1]["actual"])

    def test_findings_that_did_not_fit_cannot_be_accepted(self):
        with support.text_file("probe_error/* fail all of them") as baseline:
            run, case = probe("has_endless_findings", "--baseline", baseline)
        self.assertEqual((run.status, case["status"], len(case["findings"])), (1, "fail", 5000))


class Services(unittest.TestCase):
    def test_what_a_test_leaves_behind_is_released_in_order(self):
        run, case = probe("leaves_everything_behind")
        self.assertEqual((run.status, case["log"]), (0, "first\nbuffer destroyed\nlast\n"))

    def test_a_detail_is_kept_and_shown_only_when_asked_for(self):
        run, case = probe("logs_a_detail")
        self.assertEqual((case["log"], case["details"]), ("the headline\n", "the fine print\n"))
        self.assertIn("the headline", run.stdout)
        self.assertNotIn("the fine print", run.stdout)
        self.assertIn("the fine print", probe("logs_a_detail", "-v")[0].stdout)

    def test_the_device_record(self):
        _, case = probe("prints_the_record", faults="has_a_full_record")
        self.assertEqual(case["log"].splitlines(), [
            "gpu available=1 version=3.0.0 c=1.2.0 embedded=1 units=12 target=mali-g76",
            "semaphore=0 sync_fd=1",
            "SPIR-V 1.0.0",
            "SPIR-V 1.2.0",
        ])

    def test_the_shipped_quirk_applies_to_the_mali_g76_alone(self):
        shipped = ("--baseline", support.SOURCE_DIR / "baselines")
        self.assertEqual(probe("needs_the_mali_extension", *shipped, faults="is_a_mali_g76")[1]["status"], "pass")
        self.assertEqual(probe("needs_the_mali_extension", faults="is_a_mali_g76")[1]["status"], "skip")
        self.assertEqual(probe("needs_the_mali_extension", *shipped)[1]["status"], "skip")


class Scheduling(unittest.TestCase):
    def spans(self, *arguments, tests="probe.scheduled_*", **options):
        run = support.run(tests, *arguments, program=support.PROBE, **options)
        self.assertEqual(run.status, 0, run.output)
        spans = {test["name"].rpartition("_")[2]: test["log"].splitlines()[0].split() for test in run.tests}
        return run, {name: list(map(float, span)) for name, span in spans.items()}

    def test_jobs_sets_the_number_of_workers(self):
        for jobs in (1, 2):
            _, spans = self.spans("--jobs", str(jobs))
            self.assertEqual(len({process for process, _, _ in spans.values()}), jobs)

    def test_tests_that_build_nothing_have_a_worker_of_their_own(self):
        _, spans = self.spans("--jobs", "2", tests="probe.apart_*")
        self.assertNotEqual(spans["light"][0], spans["first"][0])
        self.assertEqual(min((span[1], name) for name, span in spans.items() if span[0] == spans["light"][0])[1],
                         "light")

    def test_by_default_that_worker_comes_on_top_of_those_for_the_cores(self):
        cores = os.sched_getaffinity(0)
        if len(cores) < 2:
            self.skipTest("needs two cores")
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, sorted(cores)[:2])
        _, spans = self.spans(tests="probe.apart_*")
        workers = [span[0] for span in spans.values()]
        self.assertEqual((len(set(workers)), workers.count(spans["light"][0])), (3, 1))

    def test_start_outranks_cost(self):
        _, spans = self.spans("--jobs", "2", tests="probe.apart_*")
        order = ["first", "builds", "last"]
        together = [name for name in order if spans[name][0] == spans["first"][0]]
        self.assertEqual(sorted(together, key=lambda name: spans[name][1]), together)

    def test_a_test_that_must_be_alone_starts_after_the_others(self):
        _, spans = self.spans("--jobs", "4")
        self.assertGreaterEqual(spans["alone"][1], max(spans["costly"][2], spans["costlier"][2]))

    def test_a_device_that_serves_one_process_is_not_failed_for_it(self):
        with support.text_file("") as lock:
            run, _ = self.spans("--jobs", "2", "-v", faults="exclusive_device", env={"CLCONFORM_FAULT_LOCK": lock})
        self.assertIn("the device is in use", run.stdout)
        self.assertRegex(run.stdout, "tried again alone.*call_succeeds/clCreateContext: CL_DEVICE_NOT_AVAILABLE")

    def test_quick_leaves_out_costly_tests(self):
        run = support.run("--quick", "probe.scheduled_*", program=support.PROBE)
        self.assertEqual(run.status, 2)
        self.assertIn("Drop --quick", run.stderr)
