"""What a script that wraps the Khronos CTS relies on."""

import json
import re
import unittest
from xml.etree import ElementTree

import support

LIMITS, PROFILE = "device_info.limits", "device_info.platform_profile"
SKIPPED, QUERIES = "external_semaphore.semaphore_types", "device_info.device_queries"
TWO_DEVICES = {"POCL_DEVICES": "pthread basic"}
WORDS = {"passed": "pass", "FAILED": "fail", "test not supported": "skip"}


class Wrapped(unittest.TestCase):
    def wrapped(self, *arguments, faults=(), env=None):
        """Gives the run and its outcomes, on which the log, its last line and the file must agree."""
        with support.text_file("stale") as path:
            run = support.run(*arguments, faults=("fixed", *faults),
                              env={"CL_CONFORMANCE_RESULTS_FILENAME": path, **(env or {})})
            text = path.read_text()
        document = json.loads(text)
        outcomes = document["results"]
        self.assertEqual(list(document), ["cmd", "args", "results"])
        self.assertEqual(dict(re.findall(r'(?m)^\t\t"(.*)": "(\w+)",?$', text)), outcomes)
        logged = re.findall(r"(?m)^(\S+)\.\.\.\n(?: .*\n)*\1 (.*)$", run.stdout)
        self.assertEqual(sorted((name, WORDS[word]) for name, word in logged), sorted(outcomes.items()))
        failed, passed = (list(outcomes.values()).count(word) for word in ("fail", "pass"))
        last = f"FAILED {failed} of {failed + passed} tests." if failed else f"PASSED {passed} of {passed} tests."
        self.assertEqual(run.stdout.splitlines()[-1], last)
        self.assertEqual(("FAILED" in run.output, run.status != 0), (failed != 0, failed != 0))
        return run, outcomes

    def test_each_outcome(self):
        run, outcomes = self.wrapped(LIMITS, PROFILE, SKIPPED, faults=["parameter_size_one_short"])
        self.assertEqual((run.status, outcomes), (1, {LIMITS: "fail", PROFILE: "pass", SKIPPED: "skip"}))

    def test_a_whole_command_line(self):
        run, outcomes = self.wrapped("-w", "--wimpy", "--quick", "device_info.*", "pid0", "id0", "CL_DEVICE_TYPE_CPU",
                                     "1024", "randomize", env={"CL_DEVICE_TYPE": "gpu", "CL_PLATFORM_INDEX": 7})
        self.assertEqual((run.status, outcomes[LIMITS]), (0, "pass"))

    def test_the_common_options_of_the_cts_are_taken(self):
        options = ("-m --disable-threadpool -t 2 --num-threadpool-threads 2 --num-worker-threads 0 --compilation-mode "
                   "online --compilation-cache-mode compile-if-absent --compilation-cache-path . --compilation-program "
                   "cc --disable-spirv-validation --spirv-validator spirv-val --invalid-object-scenarios=nullptr")
        self.assertEqual(self.wrapped(*options.split(), LIMITS)[1], {LIMITS: "pass"})

    def test_a_mode_that_would_not_be_tested_is_refused(self):
        for option in "--compilation-mode=spir-v", "--invalid-object-scenarios=nullptr,valid_object_wrong_type":
            run = support.run(option, LIMITS)
            self.assertEqual((run.status, run.result), (2, None))
            self.assertIn("takes only", run.stderr)

    def test_a_trailing_all_is_the_type_of_device(self):
        for words in ["all"], ["pid0", "id0", "all", "1024", "randomize"], ["all", "-w"]:
            self.assertEqual(self.wrapped(LIMITS, *words, env={"CL_DEVICE_TYPE": "gpu"})[1], {LIMITS: "pass"})

    def test_all_is_every_test_elsewhere(self):
        everything = support.run("--list", result=False).stdout
        for words in ["all"], ["all", "cpu"], ["all", LIMITS], [LIMITS, "all", "all"], [LIMITS, "all", "id0"]:
            self.assertEqual(support.run("--list", *words, result=False).stdout, everything)

    def test_a_number_may_touch_its_short_option(self):
        self.assertEqual(self.wrapped("-j4", "-t2", LIMITS)[1], {LIMITS: "pass"})
        for option, message in ("-j0", "--jobs takes"), ("-j4x", "not '4x'"), ("-v2", "takes no value"):
            self.assertIn(message, support.run(option, LIMITS).stderr)

    def test_it_exits_0_where_all_skipped(self):
        run, outcomes = self.wrapped(SKIPPED)
        self.assertEqual((run.status, outcomes), (0, {SKIPPED: "skip"}))
        self.assertIn("Nothing was checked", run.stdout)

    def test_only_the_first_selected_device_is_tested(self):
        faults = ["second_device_is_a_gpu", "second_device_parameter_size"]
        for arguments, env, index in [([], {}, 0), (["id1"], {}, 1), (["gpu", "id0"], {}, 1),
                                      ([], {"CL_DEVICE_TYPE": "CL_DEVICE_TYPE_GPU"}, 1),
                                      (["--device", "gpu,cpu"], {}, 0)]:
            run, outcomes = self.wrapped(LIMITS, *arguments, faults=faults, env={**TWO_DEVICES, **env})
            self.assertEqual([device["index"] for device in run.devices], [index])
            self.assertEqual(outcomes, {LIMITS: "fail" if index else "pass"})

    def test_a_crash_is_a_failure(self):
        outcomes = self.wrapped(LIMITS, PROFILE, faults=["dies_in_local_memory_size"])[1]
        self.assertEqual(outcomes, {LIMITS: "fail", QUERIES: "fail", PROFILE: "pass"})

    def test_a_failure_outside_the_tests_shows(self):
        with support.text_file(f"{LIMITS} fail fixed since") as baseline:
            self.assertEqual(self.wrapped(LIMITS, "--baseline", baseline)[1], {LIMITS: "pass", "clconform": "fail"})
        run, outcomes = self.wrapped(LIMITS, "gpu")
        self.assertEqual((run.status, outcomes), (2, {"clconform": "fail"}))

    def test_arguments_stay_text(self):
        with support.text_file("") as path:
            odd = path.with_name('a"b\\c\udcff.txt')
            odd.touch()
            support.run(LIMITS, "--baseline", odd, env={"CL_CONFORMANCE_RESULTS_FILENAME": path}, result=False)
            self.assertEqual(json.loads(path.read_text())["args"], f'--baseline {path.parent}/a"b\\c\\xff.txt')

    def test_bazel_gets_the_file_in_its_own_folder(self):
        with support.text_file("") as path:
            support.run(PROFILE, env={"CL_CONFORMANCE_RESULTS_FILENAME": path.name, "BAZEL_TEST": 1,
                                      "TEST_UNDECLARED_OUTPUTS_DIR": path.parent})
            self.assertEqual(json.loads(path.read_text())["results"], {PROFILE: "pass"})

    def test_an_unwritable_file_is_refused(self):
        run = support.run(LIMITS, env={"CL_CONFORMANCE_RESULTS_FILENAME": "/nonexistent/results.json"})
        self.assertEqual((run.status, run.result), (2, None))

    def test_a_run_that_passes_never_says_failed(self):
        text = f"query_answers/* fail it FAILED\n{PROFILE} skip FAILED too\nFAILED/FAILED fail names no rule"
        faults = ["fixed", "says_failed_everywhere"]
        with support.text_file(text) as baseline:
            arguments = LIMITS, QUERIES, PROFILE, "-v", "--baseline", baseline
            self.assertEqual(self.wrapped(*arguments, faults=faults[1:])[0].status, 0)
            plain, as_json, as_junit, as_html = (support.run(*arguments, *more, faults=faults, result=False)
                                                 for more in ([], ["--json", "-"], ["--junit", "-"], ["--html", "-"]))
        for run in plain, as_json, as_junit, as_html:
            self.assertEqual(run.status, 0, run.output)
            self.assertNotIn("FAILED", run.output)
        for shown in "CL_DEVICE_PARTITION_Failed", "self-check Failed", "it Failed", "FailedFailed":
            self.assertIn(shown, plain.stdout)
        self.assertEqual(json.loads(as_json.stdout)["platforms"][0]["devices"][0]["name"], "FAILEDFAILED")
        self.assertIn("it FAILED", ElementTree.tostring(ElementTree.fromstring(as_junit.stdout), "unicode"))

    def test_a_run_that_fails_spells_its_findings_exactly(self):
        self.assertIn("CL_DEVICE_PARTITION_FAILED", support.run(LIMITS, faults="fixed,says_failed_everywhere").stdout)
