"""`info --json` and --replay, as a user meets them."""

import copy
import json
import shutil
import unittest

import support
from support import constructed, replaying
from support.replaying import device_queries, replay

POCL = (replaying.CAPTURES / "pocl-3.1.json").read_text()


def legal(corner="full_3.1"):
    return copy.deepcopy(constructed.capture(*constructed.CORNERS[corner]))


class RealDrivers(unittest.TestCase):
    def test_each_finds_exactly_what_its_baseline_knows(self):
        paths = sorted(replaying.CAPTURES.glob("*.json"))
        self.assertEqual(len(paths), 7)
        for path in paths:
            with self.subTest(path.name):
                has_device = "devices" in json.loads(path.read_text())["platforms"][0]
                tests = () if has_device else replaying.PLATFORM_TESTS
                run = replay(path.read_text(), *tests, *replaying.BASELINES, "--strict")
                self.assertEqual(run.status, 0, run.output[-3000:])
                self.assertGreater(run.result["summary"]["checks"], 1000 if has_device else 50)
                self.assertLessEqual({note["state"] for note in run.result["baseline"]}, {"not_run"})
                self.assertEqual(replaying.uncaptured(run), set(), "make it again: see captures/README.md")
                self.assertIs(run.result["constructed"], False)
                self.assertNotRegex(path.read_text(), r'[" ]/\w+/')


class Replays(unittest.TestCase):
    def test_every_command_works_without_a_loader_and_says_that_it_replays(self):
        for command, shown in [([], "Result:"), (["devices"], "0:0"), (["info"], "CL_DEVICE_VENDOR"),
                               (["list"], "cl_khr_fp64")]:
            with support.text_file(POCL) as path:
                run = support.run(*command, "--replay", path, result=False, env={"LD_DEBUG": "files"})
            self.assertIn(shown, run.stdout)
            self.assertIn(f"This is a replay of {path}, a capture", run.stdout)
            self.assertIn("libjansson", run.stderr)
            self.assertNotIn("libOpenCL", run.stderr)

    def test_a_capture_may_come_through_a_pipe_and_run_in_process(self):
        run = support.run("--replay", "/dev/stdin", "--in-process", *replaying.query_tests(), input=POCL.encode())
        self.assertEqual(replaying.differences(run, replay(POCL, *replaying.query_tests())), [])

    def test_a_crash_is_replayed_with_in_process_too(self):
        run = replay(replaying.capture(faults="fixed,dies_in_local_memory_size"), "limits", "--in-process")
        self.assertEqual((run.status, run.finding_ids), (1, {"crash/CL_DEVICE_LOCAL_MEM_SIZE"}))

    def test_tests_that_need_a_device_skip_and_say_why(self):
        run = replay(legal())
        live = [test for test in run.tests if test["name"] not in replaying.query_tests()]
        self.assertEqual({(test["status"], test["checks"]) for test in live}, {("skip", 0)})
        self.assertEqual(run.test("device_info.context_and_queue")["reason"],
                         "it needs a live device, and this is a replay")
        self.assertEqual(run.devices[0]["extension_coverage"]["exercised"], [])
        self.assertEqual(replay(legal(), "context_and_queue").status, 77)

    def test_a_crash_of_a_live_test_is_not_run_rather_than_fixed(self):
        with support.text_file("crash/CL_DEVICE_EXECUTION_CAPABILITIES fail in a native kernel") as baseline:
            run = replay(legal(), "--baseline", baseline)
        self.assertEqual((run.status, [note["state"] for note in run.result["baseline"]]), (0, ["not_run"]))

    def test_the_origin_survives_into_reports(self):
        run = replay(legal(), "limits")
        self.assertIn("a constructed capture: no real driver", run.stdout)
        with support.text_file(json.dumps(run.result)) as result:
            again = support.run("report", result)
            html = support.run("report", result, "--html", "-", result=False).stdout
        self.assertEqual((again.result["replay"], again.result["constructed"]), (run.result["replay"], True))
        self.assertIn("a constructed capture", html)

        run = replay(replaying.capture(faults="fixed"), "limits")
        self.assertEqual(run.result["layers"], str(support.FAULT_LAYER))
        self.assertIn("it went through the layers", run.stdout)

    def test_a_lawful_answer_takes_one_line(self):
        text = replaying.capture(faults="fixed")
        self.assertIn('\n      "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS": 3,\n', text)
        answers = device_queries(json.loads(text))
        with_calls = [name for name, answer in answers.items() if name.startswith("CL_") and "calls" in str(answer)]
        self.assertEqual(with_calls, [])

    def test_assumed_and_required_extensions_are_judged_as_live(self):
        captured = replaying.capture(faults="fixed")
        assumed = ("cl_khr_semaphore", "cl_khr_fp16", "cl_khr_spirv_queries", "cl_arm_import_memory")
        with support.text_file("".join(f"{name} assume why\n" for name in assumed)) as baseline:
            arguments = (*replaying.query_tests(), "--baseline", baseline,
                         "--require", "cl_khr_external_memory,cl_khr_fp16")
            live = support.run(*arguments, faults="fixed")
            self.assertLessEqual({"required_extension/cl_khr_external_memory",
                                  "query_answers/CL_DEVICE_SEMAPHORE_TYPES_KHR"}, live.finding_ids)
            self.assertEqual(replaying.differences(live, replay(captured, *arguments)), [])

    def test_each_way_of_losing_a_worker_is_replayed_without_the_wait(self):
        for way, rule in ("hang", "timeout"), ("exit", "crash"), ("flood", "output_flood"):
            options = {"faults": ("fixed", "dies_in_local_memory_size"), "env": {"CLCONFORM_FAULT_DEATH": way}}
            timeout = ("--timeout", "3") if way == "hang" else ()
            run = replay(replaying.capture(*timeout, **options), "limits", "--timeout", "1000", timeout=200)
            self.assertIn(f"{rule}/CL_DEVICE_LOCAL_MEM_SIZE", run.finding_ids)
            self.assertEqual(run.test("device_info.limits")["status"], "blocked")

    def test_a_driver_that_cannot_load_is_replayed_beside_one_that_can(self):
        with support.text_file("") as path:
            broken = shutil.copy(support.BUILD_DIR / "selftest/mock_icd/libmock_icd.so",
                                 path.with_name("libcrash-constructor.so"))
            path.with_name("broken.icd").write_text(f"{broken}\n")
            shutil.copy(support.POCL_ICD, path.parent)
            env = {"OCL_ICD_VENDORS": f"{path.parent}/"}
            live, captured = support.run(*replaying.query_tests(), env=env), replaying.capture(env=env)
        self.assertIn("crash/clGetPlatformIDs", live.finding_ids)
        self.assertEqual(len(live.devices), 1)
        self.assertEqual(replaying.differences(live, replay(captured, *replaying.query_tests())), [])


class WhatIsMissing(unittest.TestCase):
    def test_a_missing_query_never_passes_and_never_alarms(self):
        content = legal()
        whole = device_queries(content)
        names = [name for name in whole if name != "*"]
        platform = constructed.Platform(constructed.CORNERS["full_3.1"][0].devices * len(names))
        content = constructed.capture(platform)
        for number, name in enumerate(names):
            del device_queries(content, number)[name], device_queries(content, number)["*"]
        run = replay(content, "--exclude", "*_protocol")
        self.assertEqual((run.status, run.finding_ids), (0, set()))
        statuses = [test["status"] for test in run.tests if test["name"] == "device_info.device_queries"]
        self.assertEqual(statuses, ["skip"] * len(names))

    def test_a_missing_platform_query_never_alarms(self):
        for name in set(legal("provisional")["platforms"][0]["clGetPlatformInfo"]) - {"*"}:
            content = legal("provisional")
            answers = content["platforms"][0]["clGetPlatformInfo"]
            del answers[name], answers["*"]
            run = replay(content, "--exclude", "*_protocol")
            self.assertEqual((run.finding_ids, run.test("device_info.platform_queries")["status"]),
                             (set(), "skip"), name)

    def test_a_step_that_a_later_release_adds_is_a_skip_and_the_rest_is_judged(self):
        content = json.loads(POCL)
        content["calls"].remove("size+71")
        run = replay(content)
        self.assertEqual(replaying.uncaptured(run),
                         {"device_info.platform_query_protocol", "device_info.device_query_protocol"})
        self.assertIn('clGetDeviceInfo for CL_DEVICE_TYPE (the call "79")',
                      run.test("device_info.device_query_protocol")["reason"])
        self.assertEqual(run.finding_ids, replay(POCL).finding_ids)

    def test_missing_lists_and_entry_points_skip(self):
        content = legal("provisional")
        platform = content["platforms"][0]
        del platform["clGetDeviceIDs"]["0x4"], platform["clGetDeviceIDs"]["*"], content["clGetDeviceInfo"]
        del platform["clGetExtensionFunctionAddressForPlatform"]
        run = replay(content)
        self.assertEqual(run.findings, [])
        self.assertLessEqual({"device_info.device_ids_by_type", "device_info.device_ids_errors",
                              "device_info.null_device", "extensions.entry_points"}, replaying.uncaptured(run))
        del platform["clGetDeviceIDs"]
        run = replay(content)
        self.assertEqual(run.status, 2)
        self.assertIn("does not hold clGetDeviceIDs", run.stderr)

    def test_queries_by_number_and_of_later_releases_are_read(self):
        content = legal()
        answers = device_queries(content)
        del answers["CL_DEVICE_MAX_SAMPLERS"]
        answers.update({"0x1018": {"bytes": "0f000000"}, "CL_DEVICE_OF_TOMORROW": {"shape": "unknown"}})
        content["later_field"] = content["platforms"][0]["clGetLaterInfo"] = [1]
        self.assertEqual(replay(content).finding_ids, {"limit_minimum/CL_DEVICE_MAX_SAMPLERS"})


class BadFiles(unittest.TestCase):
    def assert_refused(self, content, cause):
        run = replay(content)
        self.assertEqual((run.status, run.result, run.stdout), (2, None, ""), cause)
        self.assertIn(cause, run.stderr)

    def test_files_saved_on_windows_read_the_same(self):
        expected = replay(POCL, "device_info")
        windows = "\ufeff" + POCL.replace("\n", "\r\n")
        for encoding in "utf-8", "utf-16-le", "utf-16-be":
            self.assertEqual(replaying.differences(expected, replay(windows.encode(encoding), "device_info")), [])

    def test_other_files_are_named_for_what_they_are(self):
        for content, cause in [
            ("", "is empty"), (POCL[:len(POCL) // 2], "is truncated"), (POCL + POCL, "more follows the end"),
            (replay(POCL, "limits").result, "is the result of a run"), ({"rules": []}, "a catalogue"),
            ("crash/exit fail why\n", "is a baseline"), ("Number of platforms 1\n", "not JSON"),
            (b"\x7fELF\0\0", "NUL byte"), ({"capture": 2, "anything": []}, "capture format 2, which is newer"),
            ({"platforms": []}, 'lacks "capture": 1'),
            (" " * (32 << 20) + POCL, "larger than the limit of 32 MiB"),
        ]:
            self.assert_refused(content, cause)

    def test_damage_is_named_by_its_place(self):
        for query, entry, cause in [
            ("CL_DEVICE_MAX_SAMPLERS", 1 << 32, "too large"), ("CL_DEVICE_MAX_SAMPLERS", -1, "not negative"),
            ("CL_DEVICE_NAME", 7, "is a string"), ("CL_DEVICE_NAME", {"bytes": "4"}, "two hexadecimal digits"),
            ("CL_DEVICE_PLATFORM", "3", "that the capture lacks"), ("CL_DEVICE_NUMERIC_VERSION", "3.0", "a version is"),
            ("CL_DEVICE_NAME", {"error": "CL_OOPS"}, "core error"), ("CL_DEVICE_NAME", {"lost": "crash"}, '"how"'),
            ("CL_DEVICE_NAME", {"calls": {"big": "lawful"}}, "a call is named"), ("name", "x", "no such question"),
        ]:
            content = legal()
            device_queries(content)[query] = entry
            self.assert_refused(content, f"platforms[0], devices[0], clGetDeviceInfo, {query}")
            self.assert_refused(content, cause)
        self.assert_refused({**legal(), "host": {}}, '"host" needs')
        self.assert_refused({**legal(), "constructed": False}, "only a constructed capture")
        self.assert_refused({**legal(), "platforms": [{}] * 1025}, "at most 1024")

    def test_a_list_that_would_swell_in_memory_is_refused(self):
        content = replaying.real_capture("pocl-3.1")
        replaying.device_queries(content)["CL_DEVICE_EXTENSIONS_WITH_VERSION"] = [" 0.0.0"] * (2 ** 19 + 1)
        run = replaying.replay(content)
        self.assertEqual(run.status, 2)
        self.assertIn("CL_DEVICE_EXTENSIONS_WITH_VERSION: the list passes the limit", run.stderr)

    def test_a_capture_is_never_overwritten_or_made_from_a_replay(self):
        with support.text_file(POCL) as path:
            for arguments in [("--json", path), ("list", "--json", path), ("info", "--json", "-"),
                              ("--icd", support.POCL_ICD)]:
                self.assertEqual(support.run(*arguments, "--replay", path, result=False).status, 2)
            self.assertEqual(support.run("info", "--json", path, result=False, env=replaying.NO_DRIVER).status, 2)
            self.assertEqual(path.read_text(), POCL)
