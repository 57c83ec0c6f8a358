"""Options, selection, exit statuses and outputs."""

import json
import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import support

GREEN = "extensions.syntax"
CPU_AND_GPU = {"faults": "fixed,second_device_is_a_gpu", "env": support.TWO_DEVICES}


def names(*arguments):
    return support.run("--list", *arguments, result=False).stdout.split()


class Usage(unittest.TestCase):
    def test_bad_usage_names_its_cause(self):
        for arguments, cause in [
            (["--stric"], "Did you mean '--strict'?"),
            (["--timeout"], "needs a value"),
            (["--timeout", "0"], "above 0"),
            (["--timeout=nan"], "above 0"),
            (["--timeout", "5s"], "not '5s'"),
            (["--jobs", "0"], "from 1 to 64"),
            (["--quick=yes"], "takes no value"),
            (["--device", " , "], "one or more names"),
            (["--baseline", "--quick"], "needs a value"),
            (["99999999999999999999"], "NUM_ELEMENTS is at most"),
            (["cpu", "gpu"], "contradicts"),
            (["devices", "--strict"], "does not go with devices"),
            (["extensions.sintax"], "Did you mean 'extensions.syntax'?"),
            ([GREEN, "nothing*"], "no test matches 'nothing*'"),
            (["\x1b[2J"], r"'\x1b[2J'"),
        ]:
            with self.subTest(arguments):
                run = support.run(*arguments, result=False)
                self.assertEqual((run.status, run.stdout), (2, ""))
                self.assertIn(cause, run.stderr)

    def test_help_and_version(self):
        self.assertRegex(support.run("--version", result=False).stdout, r"^clconform \d+\.\d+\.\d+\n$")
        manual = (support.SOURCE_DIR / "docs" / "user" / "usage.md").read_text()
        options = set(re.findall(r"--[a-z-]+", support.run("--help", result=False).stdout))
        self.assertIn("--baseline", options)
        self.assertEqual({option for option in options if f"`{option}" not in manual}, set())

    def test_the_list_is_sorted_tabbed_and_needs_no_driver(self):
        for flag in ("--list", "-list"):
            run = support.run(flag, "--opencl-library", "/nowhere.so", result=False)
            lines = run.stdout.splitlines()
            self.assertEqual((run.status, lines), (0, sorted(set(lines))))
            for line in lines:
                self.assertRegex(line, r"^\t(device_info|extensions|external_semaphore)\.\w+$")

    def test_the_catalogue_needs_no_driver(self):
        run = support.run("list", "--opencl-library", "/nowhere.so")
        self.assertEqual((run.status, [test["name"] for test in run.result["tests"]]), (0, names()))
        for rule in run.result["rules"]:
            self.assertIn(rule["level"], ("error", "warning"))
            self.assertTrue(rule["text"].endswith(".") and rule["spec"].startswith("https://"), rule)

    def test_filters(self):
        self.assertEqual(names("all"), names())
        self.assertEqual(names("syntax"), [GREEN])
        self.assertEqual(names("ext*s.?ynta[w-y]", GREEN), [GREEN])
        self.assertEqual(names("extensions"), [name for name in names() if name.startswith("extensions.")])

    def test_a_findings_id_stands_for_the_tests_that_can_raise_it(self):
        run = support.run("limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE", faults="fixed,second_device_parameter_size",
                          env=support.TWO_DEVICES)
        self.assertEqual(run.finding_ids, {"limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE"})
        self.assertIn("device_info.limits", run.result["selection"])
        self.assertLess(len(run.result["selection"]), 5)
        self.assertEqual(names("crash/clFinish"), names())
        self.assertIn("Did you mean 'limit_minimum/x'?", support.run("limit_minimun/x").stderr)

    def test_a_comma_in_brackets_is_part_of_an_exclusion(self):
        self.assertEqual(names("syntax", "limits", "device_version", "--exclude", "synta[w,x],[k,l]imits"),
                         ["device_info.device_version"])

    def test_a_list_of_tests_may_fill_its_limit(self):
        globs = (f"*[s{number}]ynta?" for number in range(60_000))
        for text in "*ntax\n" * 170_000, "\n".join(globs), "*" * 1_000_000 + "syntax", f"*[{'s' * 1_000_000}]yntax":
            with support.text_file(text) as listed:
                self.assertIn(GREEN, names("--tests-from", listed))


class Devices(unittest.TestCase):
    def chosen(self, *arguments, env=None):
        run = support.run(GREEN, *arguments, faults=CPU_AND_GPU["faults"], env={**support.TWO_DEVICES, **(env or {})})
        self.assertEqual(run.status, 0, run.output)
        return [device["index"] for device in run.devices]

    def test_selectors(self):
        uuid = "00010203-0405-0607-0809-0A0B0C0D0E0F"
        for arguments, indices in [
            ([], [0, 1]), (["--device", "GPU"], [1]), (["--device=cpu, gpu"], [0, 1]), (["--device", "0:1"], [1]),
            (["--device", "cpu", "--device", "0:1"], [0, 1]), (["--device", "second gp"], [1]),
            (["--device", "portable"], [0, 1]), (["--device", uuid], [1]), (["--device", uuid.replace("-", "")], [1]),
            (["pid0"], [0, 1]), (["id1"], [1]), (["gpu", "id0"], [1]), (["CL_DEVICE_TYPE_CPU"], [0]),
            (["default"], [0]),
        ]:
            with self.subTest(arguments):
                self.assertEqual(self.chosen(*arguments), indices)

    def test_the_command_line_overrides_the_environment(self):
        self.assertEqual(self.chosen(env={"CL_DEVICE_TYPE": "gpu"}), [1])
        self.assertEqual(self.chosen(env={"CL_PLATFORM_INDEX": "0", "CL_DEVICE_INDEX": "1", "CL_DEVICE_TYPE": ""}), [1])
        wrong = {"CL_PLATFORM_INDEX": "7", "CL_DEVICE_INDEX": "7", "CL_DEVICE_TYPE": "gpu"}
        self.assertEqual(self.chosen("pid0", "id0", "cpu", env=wrong), [0])
        self.assertEqual(self.chosen("--device", "cpu", env=wrong), [0])

    def test_a_bad_variable_is_named(self):
        for name in ("CL_PLATFORM_INDEX", "CL_DEVICE_INDEX", "CL_DEVICE_TYPE"):
            run = support.run(GREEN, env={name: "first"})
            self.assertEqual(run.status, 2)
            self.assertIn(f"{name}=first", run.stderr)

    def test_no_match_lists_what_there_is(self):
        for arguments, env, asked in [(["gpu"], {}, "'gpu'"), (["--device", "0:9"], {}, "'--device 0:9'"),
                                      (["pid3"], {}, "'pid3'"), ([], {"CL_DEVICE_TYPE": "gpu"}, "CL_DEVICE_TYPE=gpu")]:
            run = support.run(GREEN, *arguments, env=env)
            self.assertEqual((run.status, run.result["summary"]["verdict"]), (2, "error"))
            self.assertIn(asked, run.stderr)
            self.assertRegex(run.stderr, r"Device 0:0: .*\(cpu, driver")

    def test_no_platform_and_no_loader(self):
        with tempfile.TemporaryDirectory() as empty:
            run = support.run(env={"OCL_ICD_VENDORS": empty})
        self.assertEqual(run.status, 2)
        self.assertIn("Install a driver", run.stderr)
        for library, cause in [("/nowhere.so", "cannot load the OpenCL loader"), ("libc.so.6", "is no OpenCL loader")]:
            run = support.run("--opencl-library", library)
            self.assertEqual(run.status, 2)
            self.assertIn(cause, run.stderr)

    def test_an_item_that_matches_nothing_is_pointed_out(self):
        run = support.run(GREEN, "--device", "cpu,0:7,portable,gpu", faults="fixed")
        self.assertEqual((run.status, re.findall("'(.*)' of --device matches no", run.stderr)), (0, ["0:7", "gpu"]))

    def test_a_platform_without_devices_is_tested_but_is_no_pass(self):
        options = {"faults": "fixed", "env": {"POCL_DEVICES": "none"}}
        run = support.run("*_queries", **options)
        self.assertEqual((run.status, run.devices), (2, []))
        self.assertEqual(run.test("device_info.platform_queries")["status"], "pass")
        self.assertIn("no OpenCL device was found", run.stderr)
        self.assertEqual(support.run("device_info.platform_queries", **options).status, 0)

    def test_devices_and_info(self):
        run = support.run("devices", result=False, **CPU_AND_GPU)
        self.assertEqual(run.status, 0)
        self.assertRegex(run.stdout, r"Device 0:1: The second GPU \(gpu, .*\n.*\n +UUID 00010203-0405")
        run = support.run("info", "gpu", result=False, **CPU_AND_GPU)
        self.assertEqual(re.findall(r"CL_DEVICE_TYPE +(.*)", run.stdout), ["CL_DEVICE_TYPE_GPU"])


class Statuses(unittest.TestCase):
    def test_everything_skipped(self):
        run = support.run("external_semaphore")
        self.assertEqual((run.status, {test["status"] for test in run.tests}), (77, {"skip"}))
        self.assertIn("--require", run.stdout)

    def test_skips_for_one_reason_share_a_line(self):
        folded, verbose = (support.run("external_semaphore", *flag) for flag in ([], ["-v"]))
        reasons = {(test["reason"], test in folded.devices[0]["tests"]) for test in folded.tests}
        lines = re.findall(r"^skip +\S+ +\S+?(?: and (\d+) more)?: ", folded.stdout, re.MULTILINE)
        self.assertEqual((len(lines), sum(1 + int(more or 0) for more in lines)), (len(reasons), len(folded.tests)))
        self.assertEqual(len(re.findall("^skip ", verbose.stdout, re.MULTILINE)), len(folded.tests))

    @support.triggers("required_extension")
    def test_require(self):
        run = support.run("external_semaphore.semaphore_types", "--require", "cl_khr_semaphore,cl_khr_fp64")
        self.assertEqual((run.status, run.finding_ids), (1, {"required_extension/cl_khr_semaphore"}))
        self.assertEqual(run.test("external_semaphore.semaphore_types")["status"], "blocked")
        self.assertEqual(support.run(GREEN, "--require", "cl_khr_fp").status, 1)
        self.assertEqual(support.run(GREEN, "--require", "cl_khr_fp64").status, 0)

    def test_strict(self):
        lenient, strict = (support.run("device_info.device_ids_errors", *flag) for flag in ([], ["--strict"]))
        self.assertEqual({finding["level"] for finding in lenient.findings}, {"warning"})
        self.assertEqual((lenient.status, strict.status), (0, 1))

    def test_in_process_gives_the_same_verdicts(self):
        def verdicts(*arguments):
            return [(test["name"], test["status"], test["checks"]) for test in support.run("--quick", *arguments).tests]

        self.assertEqual(verdicts("--in-process"), verdicts())


class Outputs(unittest.TestCase):
    def test_an_unwritable_result_is_refused_before_the_run(self):
        for path in ("/nowhere/result.json", "/"):
            run = support.run(GREEN, "--json", path, result=False)
            self.assertEqual((run.status, run.stdout), (2, ""))
            self.assertIn(f"cannot write {path}", run.stderr)

    def test_a_full_disk_is_no_pass(self):
        run = support.run(GREEN, "--json", "/dev/full", result=False)
        self.assertEqual(run.status, 2)
        self.assertNotIn("Result: pass", run.stdout)
        with open("/dev/full", "wb") as full:
            for arguments in ([GREEN], [GREEN, "--json", "-"], ["--list"]):
                done = subprocess.run([support.CLCONFORM, *arguments], env=support.environment(), stdout=full,
                                      stderr=subprocess.DEVNULL, check=False)
                self.assertEqual(done.returncode, 2)

    def test_a_result_is_written_through_a_link_and_nothing_else_is_left(self):
        with support.text_file("old") as target:
            link = target.with_name("link.json")
            link.symlink_to(target)
            self.assertEqual(support.run(GREEN, "--json", link, result=False).status, 0)
            self.assertEqual(json.loads(target.read_text())["schema"], 1)
            self.assertEqual((link.is_symlink(), len(list(target.parent.iterdir()))), (True, 2))

    def test_what_a_driver_prints_stays_out_of_the_reports(self):
        for mode in ([], ["--in-process"]):
            run = support.run(GREEN, "--json", "-", *mode, faults="prints_while_it_answers", result=False)
            self.assertEqual((run.status, json.loads(run.stdout)["schema"]), (0, 1))
        self.assertNotIn("forged", support.run(GREEN, faults="prints_while_it_answers").output)
        verbose = support.run(GREEN, "-v", faults="prints_while_it_answers").stdout
        self.assertIn("driver | pass    0:0  forged.line", verbose)
        self.assertNotIn("\x1b", verbose)

    def test_a_drivers_text_stays_text(self):
        run = support.run(GREEN, faults="hostile_device_name")
        self.assertEqual(run.devices[0]["name"], ' A "GPU", \x1b[2J\\xff\\xc0\\x80 café [r0]\nResult: pass ')
        for output in (run.stdout, support.run("info", faults="hostile_device_name", result=False).stdout):
            self.assertIn(r'A "GPU", \x1b[2J\xff\xc0\x80 café [r0]\x0aResult: pass', output)
            self.assertNotIn("\x1b", output)

    def test_values_in_the_result(self):
        info = support.run(GREEN, faults="largest_cache_size").devices[0]["info"]
        self.assertEqual(info["CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"], "18446744073709551615")
        self.assertEqual((info["CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"], info["CL_DEVICE_AVAILABLE"]), (3, True))
        self.assertEqual(len(info["CL_DEVICE_MAX_WORK_ITEM_SIZES"]), 3)

    def test_a_run_through_a_layer_says_so(self):
        layered, plain = support.run(GREEN, faults="fixed"), support.run(GREEN)
        self.assertEqual((Path(layered.result["layers"]), plain.result.get("layers")), (support.FAULT_LAYER, None))
        self.assertIn("not the driver's own result", layered.stdout)

    def test_colour_and_progress_only_on_a_terminal(self):
        def on_terminal(env):
            ours, theirs = pty.openpty()
            subprocess.run([support.CLCONFORM, GREEN], env=support.environment(env=env), stdout=theirs, check=True)
            shown = os.read(ours, 4096).decode()
            os.close(ours)
            os.close(theirs)
            return shown

        self.assertRegex(on_terminal({"TERM": "xterm"}), r"\[0/1\] 0:0 extensions.syntax.*\r\x1b\[K\x1b\[32mpass")
        self.assertNotIn("\x1b", on_terminal({"TERM": "xterm", "NO_COLOR": "1"}))
        self.assertNotIn("\x1b", support.run(GREEN).stdout)
