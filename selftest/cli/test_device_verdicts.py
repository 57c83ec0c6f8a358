"""No pass for a device that was not tested, and no claim for an extension that was not used."""

import json
import unittest

import support
from support import fickle, replaying
from support.results import ResultTest

# The second run has a new worker.
TWICE = ("probe.allocates_first", "--repeat", "2")


def verdicts(run):
    return [device["verdict"] for device in run.devices]


class OutOfReach(unittest.TestCase):
    def assert_could_not_test(self, run, cause):
        self.assertEqual((run.status, run.result["summary"]["verdict"]), (2, "error"), run.output)
        self.assertIn("incomplete", verdicts(run))
        self.assertIn(cause, run.stderr)

    def test_a_device_that_is_or_becomes_unavailable(self):
        for processes in "1-", "2-":
            run = fickle.probe(*TWICE, "limits", fault="becomes_unavailable", processes=processes)
            self.assert_could_not_test(run, "CL_DEVICE_AVAILABLE")
            self.assertEqual((run.findings, run.test("device_info.limits")["status"]), ([], "pass"))

    def test_one_of_two_unless_it_is_left_out(self):
        options = {"fault": "second_device_is_unavailable", "env": support.TWO_DEVICES}
        run = fickle.run("context_and_queue", **options)
        self.assert_could_not_test(run, "device 0:1")
        self.assertEqual(verdicts(run), ["pass", "incomplete"])
        self.assertEqual(fickle.run("context_and_queue", "--device", "0:0", **options).status, 0)

    def test_a_device_that_answers_otherwise_in_a_later_worker(self):
        for fault, query in [("loses_an_extension", "CL_DEVICE_EXTENSIONS"), ("gets_another_driver", 'is now "99"'),
                             ("loses_its_images", "CL_DEVICE_IMAGE_SUPPORT")]:
            self.assert_could_not_test(fickle.probe(*TWICE, fault=fault, processes="2-"), query)
        run = fickle.probe("probe.allocates_*", "--jobs", "2", fault="gets_another_driver", processes="2-")
        self.assert_could_not_test(run, "CL_DRIVER_VERSION")

    def test_the_order_of_extensions_may_change(self):
        self.assertEqual(fickle.probe(*TWICE, fault="shuffles_its_extensions", processes="2-").status, 0)

    def later_devices(self, first, later, *arguments):
        return fickle.probe(*TWICE, *arguments, fault="has_other_devices", processes="2-",
                            env={"POCL_DEVICES": first, "CLCONFORM_FAULT_DEVICES": later})

    def test_another_device_takes_its_place(self):
        replaced = self.later_devices("basic pthread", "pthread", "--device", support.basic_device())
        self.assert_could_not_test(replaced, "is now")
        self.assert_could_not_test(self.later_devices("basic basic", "basic", "--device", "0:0"), "number of devices")

    def test_another_device_may_vanish(self):
        self.assertEqual(self.later_devices("basic pthread", "basic", "--device", support.basic_device()).status, 0)

    def test_no_baseline_accepts_a_device_that_has_vanished(self):
        run = self.later_devices("basic pthread", "basic")
        self.assertEqual((run.status, run.finding_ids), (1, {"call_succeeds/clGetDeviceIDs"}))
        with support.text_file("call_succeeds/* flaky it comes and goes") as baseline:
            run = self.later_devices("basic pthread", "basic", "--baseline", baseline)
        self.assert_could_not_test(run, "cannot reach it")

    def test_a_peer_gets_the_same_device_or_none(self):
        for processes, log in ("3", "the peer has the device\n"), ("2", "the peer has no device\n"):
            run = fickle.probe("has_a_peer", fault="gets_another_driver", processes=processes)
            self.assertEqual(run.test("probe.has_a_peer")["log"], log)


class NothingRan(unittest.TestCase):
    def test_a_platform_alone_makes_no_pass(self):
        run = support.run("platform_queries", "semaphore_create", faults="fixed")
        self.assertEqual((run.status, run.result["summary"]["verdict"], verdicts(run)), (77, "skip", ["skip"]))
        self.assertIn("Nothing was checked on any device", run.stdout)

    def test_a_device_that_was_left_out_of_a_capture(self):
        captured = replaying.capture("--device", "0:0", faults="fixed", env=support.TWO_DEVICES)
        both, alone = (replaying.replay(captured, *selector) for selector in ([], ["--device", "0:1"]))
        self.assertEqual((both.status, verdicts(both)), (0, ["pass", "skip"]))
        self.assertIn("nothing was checked", both.stdout)
        self.assertEqual((alone.status, verdicts(alone)), (77, ["skip"]))
        self.assertEqual(alone.devices[0]["unanswered"]["CL_DEVICE_VENDOR"], "the capture does not hold it")
        with support.text_file(json.dumps(alone.result)) as result:
            self.assertEqual(support.run("report", result).status, 77)


class NotExercised(ResultTest):
    def run_probe(self, name, *arguments):
        return self.live("run.json", name, "--html", "run.html", *arguments, program=support.PROBE, faults="fixed")

    def test_each_report_names_what_was_listed_and_required(self):
        run = self.run_probe("exercises_and_skips", "context_and_queue", "--require", "cl_khr_fp64")
        [platform], [device] = run.result["platforms"], run.devices
        self.assertEqual(run.status, 0)
        self.assertLessEqual({"cl_khr_fp64", "cl_khr_3d_image_writes"}, set(device["not_exercised"]))
        self.assertEqual(device["required_not_exercised"], ["cl_khr_fp64"])
        self.assertEqual(platform["not_exercised"], ["cl_khr_icd"])
        self.assertRegex(run.stdout, r"Listed, but not exercised\n  0 +cl_khr_icd\n  0:0 +cl_khr_3d_image_writes")
        self.assertIn("Required and listed, but not exercised\n  0:0  cl_khr_fp64\n", run.stdout)
        self.assertIn("Required and listed, but not exercised: <code>cl_khr_fp64</code>", self.read("run.html"))
        self.assertIn("Listed, but not exercised: <code>cl_khr_icd</code>", self.read("run.html"))
        self.assertEqual(self.offline("report", "run.json", result=True).result, run.result)

    def test_what_a_test_used_is_not_named(self):
        run = self.run_probe("exercises_and_passes", "--require", "cl_khr_fp64")
        self.assertNotRegex(run.stdout, "cl_khr_fp64|cl_khr_icd|Required")
        self.assertNotIn("required_not_exercised", run.devices[0])
