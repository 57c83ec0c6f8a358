"""An output destroys nothing, and tells of the status that the program exits with."""

import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path

import support
from support import fickle, replaying
from support.results import ResultTest, case, one_device

GREEN = "extensions.syntax"
REPORTS = ("--json", "--junit", "--html")


class OutputTest(ResultTest):
    def shell(self, line, env=None):
        """`clconform` is the program. Gives the exit status."""
        script = f'clconform() {{ "$PROGRAM" "$@"; }}; {line}'
        settings = support.environment(env={"PROGRAM": support.CLCONFORM, **(env or {})})
        done = subprocess.run(["bash", "-c", script], env=settings, cwd=self.folder, capture_output=True, timeout=300)
        self.stderr = done.stderr.decode()
        return done.returncode


class Inputs(OutputTest):
    def test_no_output_replaces_any_input_by_any_name(self):
        (self.folder / "known").mkdir()
        (self.folder / "vendors").mkdir()
        (self.folder / "known/linked.txt").symlink_to("../elsewhere")
        icd = Path(support.POCL_ICD).read_text()
        self.save("names.icd", str(self.folder / "driver.so"))
        inputs = [
            ("baseline.txt", "# none\n", "--baseline baseline.txt", {}),
            ("known/own.txt", "# none\n", "--baseline known", {}),
            ("elsewhere", "# none\n", "--baseline known", {}),
            ("tests", GREEN, "--tests-from tests", {}),
            ("piped", GREEN, "--tests-from - < piped", {}),
            ("capture", (replaying.CAPTURES / "pocl-3.1.json").read_text(), "--replay capture", {}),
            ("own.icd", icd, "--icd own.icd", {}),
            ("driver.so", "a library", "--icd driver.so", {}),
            ("driver.so", "a library", "--icd names.icd", {}),
            ("loader.so", "a library", "--opencl-library ./loader.so", {}),
            ("layer.so", "a library", "", {"OPENCL_LAYERS": "other.so:layer.so"}),
            ("vendors/pocl.icd", icd, "", {"OCL_ICD_VENDORS": "vendors"}),
            ("driver.so", "a library", "", {"OCL_ICD_VENDORS": "names.icd"}),
            ("system.lay", "layer.so", "", {"OPENCL_LAYER_PATH": "."}),
            ("layer.so", "a library", "", {"OPENCL_LAYER_PATH": "."}),
        ]
        self.save("elsewhere", "# none\n")
        for number, (name, content, arguments, env) in enumerate(inputs):
            self.save(name, content)
            (self.folder / f"link{number}").symlink_to(name)
            for output, path in itertools.product(REPORTS, (name, f"./link{number}")):
                with self.subTest(arguments=arguments, output=output, path=path):
                    self.assertEqual(self.shell(f"clconform {GREEN} {output} {path} {arguments}", env), 2)
                    self.assertIn("which is an input", self.stderr)
                    self.assertEqual(self.read(name), content)

    def test_nor_do_the_other_outputs_and_commands(self):
        self.save("tests", GREEN)
        self.save("result", one_device())
        shutil.copy(support.POCL_ICD, self.folder / "own.icd")
        shutil.copy(support.CLCONFORM, self.folder / "program")
        for line in [
            "clconform --tests-from tests --write-baseline tests",
            "CL_CONFORMANCE_RESULTS_FILENAME=tests clconform --tests-from tests",
            "clconform info --icd own.icd --json own.icd",
            "clconform list --icd own.icd --json own.icd",
            "clconform report - --json result < result",
            "clconform report result --html /dev/fd/3 3<>result",
            "clconform diff result result --markdown ./result",
            "./program --json program",
        ]:
            self.assertEqual(self.shell(line), 2, line)
            self.assertIn("which is an input", self.stderr)

    def test_two_outputs_never_share_a_file(self):
        (self.folder / "dangling").symlink_to("new")
        for first, second in [("new", "./new"), ("new", "dangling"), ("-", "/dev/fd/1"), ("/dev/stdout", "log > log"),
                              ("/dev/fd/3", "log 3>> log")]:
            self.assertEqual(self.shell(f"clconform {GREEN} --json {first} --junit {second}"), 2)
            self.assertIn("would both write to", self.stderr)
        self.assertEqual(self.shell(f"clconform {GREEN} --json /dev/null --junit /dev/null > /dev/null"), 0)


class Files(OutputTest):
    def test_a_log_is_added_to(self):
        (self.folder / "error").symlink_to("/dev/stderr")
        for output in ["/dev/stderr 2>> log", "/dev/fd/1 >> log", "/proc/self/fd/1 >> log", "/dev/fd/7 7>> log",
                       "error 2>> log", "log >> log", "log 2>> log", "/dev/fd/1 --in-process >> log",
                       "log --in-process >> log"]:
            with self.subTest(output):
                self.save("log", "earlier\n")
                self.assertEqual(self.shell(f"clconform {GREEN} --json {output}"), 0, self.stderr)
                earlier, result = self.read("log").split("\n", 1)
                self.assertEqual((earlier, json.loads(result)["schema"]), ("earlier", 1))

    def test_what_follows_in_a_log_comes_after(self):
        self.shell(f"{{ echo before >&3; clconform {GREEN} --junit /dev/fd/3; echo after >&3; }} 3> log")
        self.assertRegex(self.read("log"), r"(?s)^before\n<\?xml.*</testsuites>\nafter\n$")

    def test_a_dangling_link_is_followed(self):
        (self.folder / "deep").mkdir()
        (self.folder / "first").symlink_to("deep/second")
        (self.folder / "deep/second").symlink_to("result")
        self.assertEqual(self.shell(f"clconform {GREEN} --json first"), 0)
        self.assertEqual(json.loads(self.read("deep/result"))["schema"], 1)
        self.assertEqual(sorted(os.listdir(self.folder / "deep")), ["result", "second"])

    def test_what_cannot_be_written_is_refused_at_once(self):
        (self.folder / "loop").symlink_to("loop")
        (self.folder / "nowhere").symlink_to("missing/result")
        for output in "loop", "nowhere", "/dev/fd/9", "/dev/fd/3 3< /dev/null", "x" * 300:
            self.assertEqual(self.shell(f"clconform {GREEN} --json {output} > console"), 2, output)
            self.assertEqual(self.read("console"), "")
        self.assertTrue((self.folder / "loop").is_symlink())

    def test_the_longest_name_can_be_written(self):
        self.assertEqual(self.shell(f"clconform {GREEN} --json {'x' * 255}"), 0)

    def test_a_failure_keeps_the_old_file_and_leaves_nothing(self):
        self.save("result", "old")
        self.save("large", one_device(case(log="x" * 4096)))
        self.assertEqual(self.shell("ulimit -f 1; clconform report large --json result"), 2)
        self.assertEqual((self.read("result"), sorted(os.listdir(self.folder))), ("old", ["large", "result"]))

    def test_a_driver_in_this_process_moves_no_output(self):
        fickle.run(GREEN, "--in-process", "--json", "here", result=False, cwd=self.folder,
                   env=fickle.told("clGetPlatformInfo", "chdir"))
        self.assertEqual(json.loads(self.read("here"))["schema"], 1)


class Agreement(OutputTest):
    def assert_files_say_error(self, outputs):
        if "--json" in outputs:
            summary = json.loads(self.read("json"))["summary"]
            self.assertEqual((summary["verdict"], summary["exit_status"]), ("error", 2))
        if "--junit" in outputs:
            self.assertIn('<error type="run" message="cannot write', self.read("junit"))
        if "--html" in outputs:
            self.assertIn("The run could not do its work", self.read("html"))

    def test_whichever_output_fails_the_others_tell_of_it(self):
        self.save("result", one_device())
        for command, broken in itertools.product((GREEN, "report result"), REPORTS):
            with self.subTest(command=command, broken=broken):
                others = [option for option in REPORTS if option != broken]
                arguments = " ".join(f"{option} {option[2:]}" for option in others)
                self.assertEqual(self.shell(f"clconform {command} {broken} /dev/full {arguments} > console"), 2)
                self.assert_files_say_error(others)
                self.assertIn("Result: error", self.read("console"))

    def test_the_console_counts_as_one(self):
        self.save("result", one_device())
        for command, console in itertools.product((GREEN, "report result"), ("> /dev/full", ">&-")):
            self.assertEqual(self.shell(f"clconform {command} --json json --junit junit --html html {console}"), 2)
            self.assert_files_say_error(REPORTS)

    def test_standard_output_comes_last(self):
        self.assertEqual(self.shell(f"clconform {GREEN} --json - --html /dev/full > json"), 2)
        self.assert_files_say_error(["--json"])

    def test_the_file_for_a_wrapper_of_the_cts(self):
        self.assertEqual(self.shell(f"CL_CONFORMANCE_RESULTS_FILENAME=/dev/full clconform {GREEN} --json json"), 2)
        self.assert_files_say_error(["--json"])
        self.assertEqual(self.shell(f"CL_CONFORMANCE_RESULTS_FILENAME=cts clconform {GREEN} --json /dev/full"), 2)
        self.assertEqual(json.loads(self.read("cts"))["results"]["clconform"], "fail")
        self.assertEqual(self.shell("CL_CONFORMANCE_RESULTS_FILENAME=cts clconform semaphore_create --json json"), 0)
        self.assertEqual(json.loads(self.read("json"))["summary"]["exit_status"], 0)

    def test_a_report_on_an_interrupted_run(self):
        run = self.report({**one_device(case()), "summary": {"exit_status": 143}})
        summary = run.result["summary"]
        self.assertEqual((run.status, summary["exit_status"], summary["verdict"]), (1, 1, "incomplete"))

    def test_a_diff_that_cannot_be_written_whole_leaves_no_page(self):
        run = self.diff(one_device(), one_device(), "--html", "html", "--markdown", "/dev/full")
        self.assertEqual((run.status, (self.folder / "html").exists()), (2, False))
