"""The number of workers changes no verdict, and no lost worker goes unreported."""

import unittest

import support
from support import fickle
from support.fickle import told

PAIR = "probe.allocates_*"
INVALID_VALUE, OUT_OF_RESOURCES, NOT_AVAILABLE, INVALID_DEVICE = "-30", "-5", "-2", "-33"
MARKER = "clEnqueueMarkerWithWaitList"


def with_one_and_two_workers(processes, env):
    return [fickle.probe(PAIR, "--strict", "--jobs", jobs, processes=processes, env=env) for jobs in "12"]


class Shortages(unittest.TestCase):
    def test_what_the_first_worker_always_meets_stands(self):
        for function, code in [("clCreateContext", INVALID_VALUE), ("clCreateContext", OUT_OF_RESOURCES),
                               ("clCreateCommandQueue", NOT_AVAILABLE), ("clCreateBuffer", OUT_OF_RESOURCES)]:
            for run in with_one_and_two_workers("1", told(function, code)):
                self.assertEqual((run.status, run.finding_ids), (1, {f"call_succeeds/{function}"}), run.output)
                self.assertNotIn("tried again", run.stdout)

    def test_what_only_further_workers_meet_is_tried_alone_and_told(self):
        for function, code in [("clCreateContext", INVALID_DEVICE), ("clCreateContext", "-9999"),
                               ("clCreateCommandQueue", OUT_OF_RESOURCES), ("clCreateBuffer", OUT_OF_RESOURCES)]:
            one, two = with_one_and_two_workers("2-", told(function, code))
            self.assertEqual((one.status, two.status, two.findings), (0, 0, []), two.output)
            self.assertEqual([test["status"] for test in two.tests], ["pass", "pass"])
            self.assertRegex(two.test("probe.allocates_second")["log"], f"tried again alone.*call_succeeds/{function}")

    def test_a_shortage_that_passes_is_no_error(self):
        for run in with_one_and_two_workers("1-", told("clCreateBuffer", OUT_OF_RESOURCES, once=1)):
            self.assertEqual((run.status, run.findings), (0, []), run.output)
            self.assertIn("CL_OUT_OF_RESOURCES", run.stdout)

    def test_what_the_baseline_accepts_is_not_tried_again(self):
        with support.text_file("probe_marker/* fail as told\n") as baseline:
            run = fickle.probe(PAIR, "--jobs", "2", "--baseline", baseline, processes="2",
                               env=told(MARKER, OUT_OF_RESOURCES))
        self.assertEqual((run.status, run.finding_ids), (0, {f"probe_marker/{MARKER}"}))

    def test_a_code_that_no_load_explains_stands_at_once(self):
        for function in "clCreateContext", "clCreateBuffer":
            run = fickle.probe(PAIR, "--jobs", "2", processes="2", env=told(function, INVALID_VALUE, once=1))
            self.assertEqual((run.status, run.finding_ids), (1, {f"call_succeeds/{function}"}))

    def test_a_device_that_is_not_available_to_further_workers(self):
        run = fickle.probe(PAIR, "--jobs", "2", fault="becomes_unavailable", processes="2-")
        self.assertEqual((run.status, [test["status"] for test in run.tests]), (0, ["pass", "pass"]))
        self.assertIn("CL_DEVICE_AVAILABLE", run.test("probe.allocates_second")["log"])


class LostBesideOthers(unittest.TestCase):
    def second_worker(self, action, *arguments):
        return fickle.probe(PAIR, "--jobs", "2", *arguments, processes="2", env=told("clCreateBuffer", action))

    def test_a_crash_stands(self):
        self.assertEqual(self.second_worker("crash").finding_ids, {"crash/clCreateBuffer"})

    @support.triggers("worker_lost")
    def test_a_kill_that_does_not_come_again_is_a_warning(self):
        run = self.second_worker("kill")
        self.assertEqual((run.status, run.finding_ids), (0, {"worker_lost/clCreateBuffer"}))
        self.assertIn("SIGKILL", run.findings[0]["actual"])

    def test_a_kill_that_comes_again_is_a_crash(self):
        for run in with_one_and_two_workers("1-", told("clCreateBuffer", "kill")):
            self.assertEqual((run.status, run.finding_ids), (1, {"crash/clCreateBuffer"}))

    def test_a_time_out_must_come_again_alone(self):
        def hang(processes):
            return fickle.probe(PAIR, "--jobs", "2", "--timeout", "6", "--strict", processes=processes,
                                env=told("clCreateContext", "hang"))

        once, always = support.in_parallel(hang, ["2", "1-"])
        self.assertEqual((once.status, once.findings), (0, []), once.output)
        self.assertRegex(once.stdout, "tried again alone.*timeout/clCreateContext")
        self.assertEqual((always.status, always.finding_ids), (1, {"timeout/clCreateContext"}))

    def test_a_time_out_that_the_baseline_accepts_is_not_tried_again(self):
        with support.text_file("timeout/clCreateContext flaky it hangs at times") as baseline:
            run = fickle.probe(PAIR, "--jobs", "2", "--timeout", "3", "--baseline", baseline, processes="2",
                               env=told("clCreateContext", "hang"))
        self.assertEqual(run.finding_ids, {"timeout/clCreateContext"}, run.output)
        self.assertNotIn("tried again alone", run.stdout)


class LostAnywhere(unittest.TestCase):
    def test_a_tentative_step_whose_parts_all_work(self):
        for action in "crash", "flood":
            run = fickle.probe("takes_one_step_for_two", env=told("clEnqueueBarrierWithWaitList", action))
            self.assertEqual((run.status, run.finding_ids), (0, {"worker_lost/both"}))

    def test_a_tentative_step_that_crashes_only_once(self):
        run = fickle.probe("takes_one_step_for_two", processes="1", env=told(MARKER, "crash"))
        self.assertEqual((run.status, run.finding_ids), (1, {"crash/both"}))

    def test_a_tentative_step_whose_part_takes_the_blame(self):
        run = fickle.probe("takes_one_step_for_two", env=told(MARKER, "crash"))
        self.assertEqual({found.split(":")[0] for found in run.finding_ids}, {"crash/left", "crash/right"})

    def test_a_peer_that_dies_after_its_last_answer(self):
        run = fickle.probe("has_a_peer", env={"CLCONFORM_PEER_ABORTS": "1"})
        self.assertEqual((run.status, run.finding_ids), (1, {"crash/peer"}))
        self.assertIn("SIGABRT", run.findings[0]["actual"])

    def test_every_command_tells_of_it(self):
        for command in "devices", "info", "list":
            run = support.run(command, faults="dies_in_device_name", result=False)
            self.assertIn("crash/CL_DEVICE_NAME", run.stderr)

    def test_a_copy_that_the_driver_forks_does_not_speak_for_the_worker(self):
        run = fickle.probe(PAIR, "--jobs", "1", env=told("clCreateContext", "twin", once=1))
        plain = fickle.probe(PAIR, "--jobs", "1")
        self.assertEqual((run.status, run.result["summary"]["checks"]), (0, plain.result["summary"]["checks"]))


class LateCrashes(unittest.TestCase):
    # They run in this order. Only the second creates a buffer, and it and the last enqueue a marker.
    TESTS = ("device_info.limits", "probe.allocates_first", "probe.exercises_and_passes",
             "probe.takes_one_step_for_two")

    def holders(self, env, *arguments):
        run = fickle.probe(*self.TESTS, "--jobs", "1", *arguments, env=env)
        holders = [test for test in run.tests if test["findings"]]
        return run, {test["name"]: [found["id"] for found in test["findings"]] for test in holders}

    def test_one_during_a_later_test_is_filed_under_its_cause(self):
        run, holders = self.holders(told("clCreateBuffer", "crash_later", later_in=MARKER))
        self.assertEqual((run.status, holders), (1, {"probe.allocates_first": ["crash/after_the_test"]}))
        self.assertEqual(run.test("probe.takes_one_step_for_two")["status"], "pass")

    def test_so_is_one_at_exit(self):
        run, holders = self.holders(told("clCreateBuffer", "crash_at_exit"))
        self.assertEqual(holders, {"probe.allocates_first": ["crash/exit"]})
        self.assertEqual(len(run.tests), len(self.TESTS))

    def test_no_test_is_blamed_for_what_needs_none_or_what_several_cause(self):
        for function in "clCreateContext", MARKER:
            _, holders = self.holders(told(function, "crash_at_exit"))
            self.assertEqual(holders, {"device_info.platform_ids": ["crash/exit"]})

    def test_a_known_one_costs_no_search(self):
        with support.text_file("crash/exit fail being fixed") as baseline:
            run, _ = self.holders(told("clCreateBuffer", "crash_at_exit"), "--baseline", baseline)
        self.assertEqual((run.status, run.processes), (0, 1))


class EndlessHangs(unittest.TestCase):
    """Printing without end is counted as hanging is, and takes no waiting."""

    def test_a_few_workers_are_spent_and_the_run_fails(self):
        for function, arguments, env in [("clGetDeviceInfo", [], {}), ("clGetPlatformInfo", ["--repeat", "3"], {}),
                                         ("clGetDeviceInfo", ["--device", "cpu"], support.TWO_DEVICES)]:
            with self.subTest(function=function, arguments=arguments):
                run = fickle.run("--quick", *arguments, env={**told(function, "flood"), **env})
                self.assertEqual((run.status, run.result["summary"]["verdict"]), (1, "fail"))
                self.assertLessEqual(run.processes, 14)
                self.assertIn("not run: the driver has hung too often", run.stdout)
                self.assertEqual({device["verdict"] for device in run.devices}, {"fail"})

    def test_those_that_the_baseline_accepts_are_not_counted(self):
        with support.text_file("output_flood/* flaky being fixed") as baseline:
            run = fickle.run("device_version", "--baseline", baseline, env=told("clGetDeviceInfo", "flood"))
        self.assertNotIn("hung too often", run.stdout)
        self.assertGreater(len(run.findings), 6)
        self.assertNotEqual(run.status, 0)
