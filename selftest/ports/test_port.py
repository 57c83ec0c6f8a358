"""Workers, isolation, files and 64-bit values on a target, with real worker processes."""

import json
import signal
import subprocess

import support
from mocked import AWKWARD, ON_WINDOWS, TESTS, MockedTest, wait_until

FAULTED = "an access violation (0xC0000005)" if ON_WINDOWS else "killed by SIGSEGV"
ABORTED = "exited with status 3" if ON_WINDOWS else "killed by SIGABRT"


def losses(run):
    return [found for found in run.findings if support.rule_of(found["id"]) in ("crash", "timeout", "output_flood")]


class Isolation(MockedTest):
    def assert_loses_one_worker(self, death, rule, how, *arguments):
        run = self.run_mocked(*TESTS, *arguments, death=death)
        self.assertEqual((run.status, [loss["id"] for loss in losses(run)]), (1, [f"{rule}/CL_DEVICE_VENDOR"]),
                         run.output)
        actual = losses(run)[0]["actual"]
        self.assertIn(f"{how} in clGetDeviceInfo", actual)
        self.assertEqual(run.test("extensions.syntax")["status"], "pass")
        wait_until(lambda: not self.processes_of_the_copy())
        return actual

    def test_a_healthy_driver_loses_no_worker(self):
        run = self.run_mocked(*TESTS)
        self.assertEqual((losses(run), run.test("extensions.syntax")["status"]), ([], "pass"), run.output)
        self.assertEqual(run.devices[0]["info"]["CL_DEVICE_VENDOR"], "Mock")

    def test_a_crash(self):
        actual = self.assert_loses_one_worker("crash", "crash", FAULTED)
        if ON_WINDOWS:  # qemu has the last word itself
            self.assertTrue(actual.endswith("the driver's last words"), actual)

    def test_abort(self):
        self.assert_loses_one_worker("abort", "crash", ABORTED)

    def test_exit_with_status_0(self):
        self.assertIn("the driver's last words", self.assert_loses_one_worker("exit", "crash", "exited with status 0"))

    def test_a_hang(self):
        self.assert_loses_one_worker("hang", "timeout", "was stopped after 8 s", "--timeout", "8")

    def test_printing_without_end(self):
        self.assert_loses_one_worker("flood", "output_flood", "printed more than 64 MiB")

    def test_a_child_of_the_driver_ends_with_the_worker(self):
        self.assert_loses_one_worker("orphan", "crash", FAULTED)

    def test_exit_in_process_is_no_pass(self):
        run = self.run_mocked(*TESTS, "--in-process", death="exit")
        self.assertEqual(run.status, 1)
        self.assertIn("the driver called exit()", run.stderr)

    def stop_a_hanging_run(self, number):
        with self.start_mocked(*TESTS, "--json", self.folder / "result.json", death="hang",
                               stdout=subprocess.DEVNULL) as process:
            wait_until((self.scratch / "mark").exists)
            self.assertEqual(len(self.processes_of_the_copy()), 2 if ON_WINDOWS else 3)  # Linux adds a keeper
            process.send_signal(number)
            status = process.wait(timeout=60)
        wait_until(lambda: not self.processes_of_the_copy())
        return status

    def test_ctrl_c_writes_what_there_is(self):
        self.assertEqual(self.stop_a_hanging_run(signal.SIGINT), 130)
        self.assertIs(json.loads((self.folder / "result.json").read_bytes())["summary"]["incomplete"], True)

    def test_no_worker_outlives_a_killed_supervisor(self):
        self.assertEqual(self.stop_a_hanging_run(signal.SIGKILL), -signal.SIGKILL)


class Files(MockedTest):
    def test_names_and_arguments_in_any_script(self):
        baselines = self.folder / "baselines"
        baselines.mkdir()
        (baselines / f"{AWKWARD}.txt").write_text("[device=Gerät]\nextensions.syntax skip größer\n", encoding="utf-8")
        result = self.folder / f"{AWKWARD}.json"
        result.write_text("an earlier result")
        run = self.run_mocked(*TESTS, "--device", "Gerät", "--baseline", baselines, "--json", result, result=False)
        self.assertRegex(run.stdout, "skip .*extensions.syntax.*größer")
        self.assertEqual(json.loads(result.read_bytes())["platforms"][-1]["devices"][0]["name"], "Gerät")
        self.assertEqual(list(self.folder.glob("*.tmp")), [])

    def test_a_long_path(self):
        folder = self.folder.joinpath(*["x" * 100] * 3)
        folder.mkdir(parents=True)
        for _ in ("created", "replaced"):
            self.run_mocked(*TESTS, "--json", folder / "result.json", result=False)
            self.assertIn("summary", json.loads((folder / "result.json").read_bytes()))
            (folder / "result.json").write_text("an earlier result")

    def test_bad_paths_are_named(self):
        missing = self.folder / "missing" / "file"
        for option, path, cause in (("--json", missing, "No such file"), ("--tests-from", missing, "No such file"),
                                    ("--json", self.folder, "Is a directory"),
                                    ("--opencl-library", missing, "cannot load")):
            run = self.run_mocked(option, path, result=False)
            self.assertEqual(run.status, 2, run.output)
            self.assertIn(cause, run.stderr)
            self.assertIn(str(path), run.stderr)

    def test_standard_output_holds_the_result_alone_and_unchanged(self):
        for mode in ([], ["--in-process"]):
            run = self.run_mocked(*TESTS, "--json", "-", *mode, result=False)
            self.assertIn("summary", json.loads(run.stdout))
            self.assertNotIn("\r", run.stdout)
            self.assertIn("Result:", run.stderr)

    def test_standard_input_is_read_as_bytes(self):
        listed = "extensions.syntax\r\n# \u011A\r\ndevice_info.limits\r\n".encode("utf-16")  # 0x1A ends a text stream
        run = self.run_mocked("--list", "--tests-from", "-", result=False, input=listed)
        self.assertEqual(run.stdout, "\tdevice_info.limits\n\textensions.syntax\n", run.stderr)


class Drivers(MockedTest):
    def test_a_64_bit_answer_survives(self):
        run = self.run_mocked(*TESTS)
        self.assertTrue(run.devices, run.output)
        self.assertEqual(int(run.devices[0]["info"]["CL_DEVICE_GLOBAL_MEM_SIZE"]), 0xFEDCBA9876543211)

    def test_icd_hides_the_platforms_that_a_loader_adds(self):
        self.assertIn("Installed", self.run_mocked("devices", result=False).stdout)
        run = self.run_mocked(*TESTS, "--icd", self.mock)
        self.assertEqual([platform["name"] for platform in run.result["platforms"]], ["Under test"])
