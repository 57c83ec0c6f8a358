"""A test gives the same however it is split among workers, and their number follows the machine and the driver."""

import os
import re
import unittest

import support
from support import fickle


def run_probe(name, *arguments, **options):
    return support.run(f"probe.{name}", *arguments, program=support.PROBE, **options)


def outcome(run):
    return run.status, [(test["status"], test["checks"], test["findings"]) for test in run.tests]


def without_commands(run):
    for finding in run.findings:
        for field in ("command", "calls", "backtrace"):
            finding.pop(field, None)
    return run


def calls_of(function, *arguments, **options):
    with support.text_file("") as trace:
        run = run_probe(*arguments, "--trace", trace, **options)
        with open(trace, encoding="utf-8") as lines:
            return run, [line for line in lines if f" {function}(" in line]


class Parts(unittest.TestCase):
    def both_ways(self, *actions):
        told = {f"PROBE_PART_{number}": action for number, action in enumerate(actions)}
        one, three = (without_commands(run_probe("in_parts", "--jobs", jobs, env=told)) for jobs in "13")
        self.assertEqual(outcome(one), outcome(three))
        return three.test("probe.in_parts")

    def test_each_part_runs_once_in_a_worker_of_its_own(self):
        case = self.both_ways()
        parts = re.findall(r"part (\d) in (\d+)", case["log"])
        self.assertEqual(([number for number, _ in parts], case["status"], case["checks"]), (list("012"), "pass", 3))
        self.assertEqual(len({process for _, process in parts}), 3)

    def test_findings_come_in_the_order_of_the_parts(self):
        [finding] = self.both_ways("fail", "", "fail")["findings"]
        self.assertEqual(finding["actual"], "a failure of part 0")
        self.assertEqual(finding["also"], ["all: expected a pass; got a failure of part 2"])

    def test_a_crash_repeats_only_its_part(self):
        case = self.both_ways("", "crash", "fail")
        self.assertEqual({finding["id"] for finding in case["findings"]}, {"crash/told", "probe_part/all"})
        self.assertEqual(re.findall(r"part (\d) in", case["log"]), list("012"))

    def test_one_part_that_fails_without_a_finding_fails_the_test(self):
        self.assertEqual(self.both_ways("", "stop", "")["status"], "fail")

    def test_it_skips_only_if_every_part_does(self):
        case = self.both_ways("skip", "", "skip")
        self.assertEqual((case["status"], case["log"].count("was skipped: as told")), ("pass", 2))
        self.assertEqual(self.both_ways("skip", "skip", "skip")["status"], "skip")


class BuildsAhead(unittest.TestCase):
    WRONG = {"probe_builds/number_2", "probe_builds/number_7"}

    def test_the_findings_are_the_same_and_only_the_shares_that_failed_are_built_again(self):
        one, three = (without_commands(run_probe("builds_ahead", "--jobs", jobs)) for jobs in "13")
        self.assertEqual(one.finding_ids, self.WRONG)
        self.assertEqual(outcome(one), outcome(three))
        built = [re.findall(r"built (\d+)", run.test("probe.builds_ahead")["log"]) for run in (one, three)]
        self.assertEqual(built, [["12"], ["4"]])

    def test_a_crash_ahead_is_a_finding_even_if_it_does_not_come_again(self):
        with support.text_file("") as counter:
            run = run_probe("builds_ahead", "--jobs", "3", faults="does_as_it_is_told",
                            env=fickle.told("clBuildProgram", "crash", counter=counter, processes="2"))
        self.assertEqual(run.finding_ids, self.WRONG | {"crash/numbers"})


class Contexts(unittest.TestCase):
    def makers_of_slow_contexts(self, tests, **env):
        run, made = calls_of("clCreateContext", tests, "--quick", "--jobs", "2", faults="does_as_it_is_told",
                             env={**fickle.told("clCreateContext", "pause"), **env})
        self.assertEqual(run.status, 0, run.output)
        return sorted(line.split()[0] for line in made)

    def test_a_context_at_risk_is_replaced_only_after_a_finding(self):
        for told, count in (("", 1), ("fail", 2)):
            _, made = calls_of("clCreateContext", "spoils_*", "--jobs", "1", env={"PROBE_PART_0": told})
            self.assertEqual(len(made), count)

    def test_a_quick_run_starts_more_workers_where_a_context_is_slow(self):
        self.assertEqual(self.makers_of_slow_contexts("spoils_*"), ["w1", "w2"])

    def test_a_worker_that_has_given_up_a_slow_context_leaves_the_cheap_tests_to_the_others(self):
        with support.text_file("") as signal:
            self.assertEqual(self.makers_of_slow_contexts("turn_*", PROBE_SIGNAL=signal), ["w1", "w2"])

    def test_a_test_with_its_own_context_shares_it_with_none_and_costs_only_one(self):
        run, calls = calls_of("clCreateContext", "turn_*", "--jobs", "1")
        self.assertEqual((run.status, [line.split()[3] for line in calls]),
                         (0, ["probe.turn_1_own", "probe.turn_2_shared", "probe.turn_3_own"]))
        _, calls = calls_of("clReleaseContext", "turn_*", "--jobs", "1")
        self.assertEqual([line.split()[3] for line in calls], ["probe.turn_1_own", "probe.turn_3_own", "(finishing)"])


class Workers(unittest.TestCase):
    def test_a_gpu_with_little_memory_gets_one(self):
        if len(os.sched_getaffinity(0)) < 2:
            self.skipTest("needs two cores")
        for faults, has_several in (((), True), ("is_a_gpu_of_1_gib", False)):
            log = run_probe("in_parts", faults=faults).test("probe.in_parts")["log"]
            self.assertEqual(len(set(re.findall(r"in (\d+)", log))) > 1, has_several)
