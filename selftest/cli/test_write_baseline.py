"""--write-baseline, on new and on existing files."""

import signal
import subprocess
import time
import unittest

import support

FAULT = "parameter_size_one_short"
ID = "limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE"
LIMITS = "device_info.limits"
TWO_DEVICES = {"POCL_DEVICES": "pthread basic"}
SECTION = "[platform=Portable Computing Language, device=Board]"

OLD = """\
# Our known findings, café
limit_minimum/CL_DEVICE_LOCAL_MEM_SIZE   fail   fixed since
{not_run}   fail   its test is not selected

[platform=Portable*]
limit_minimum/CL_DEVICE_MAX_WORK_GROUP_SIZE fail all that this section holds

[type=gpu]  # another machine
\tlimit_minimum/CL_DEVICE_LOCAL_MEM_SIZE\tFAIL\tticket #12

{section}
limit_minimum/CL_DEVICE_MAX_SAMPLERS flaky seldom
# the end""".format(not_run="device_ids_invalid_type/clGetDeviceIDs", section=SECTION)


def run(*arguments, faults=(FAULT,), name="Board", env=None):
    return support.run(LIMITS, *arguments, faults=("fixed", "has_the_name_in_a_variable", *faults),
                       env={"CLCONFORM_FAULT_NAME": name, **(env or {})})


def entries(text):
    """The name and action of each entry, and each heading."""
    lines = [line for line in text.splitlines() if line and not line.startswith(("#", "    "))]
    return [line if line.startswith("[") else tuple(line.split()[:2]) for line in lines]


class WriteBaseline(unittest.TestCase):
    def rewritten(self, old, *arguments, **settings):
        """The file after --write-baseline, once it has been seen to make the run pass and to be stable."""
        with support.text_file(old or "") as path:
            if old is None:
                path.unlink()
            run("--write-baseline", path, *arguments, **settings)
            written = path.read_bytes()
            again = run("--baseline", path.parent, "--write-baseline", path, *arguments, **settings)
            self.assertEqual((again.status, path.read_bytes()), (0, written), again.output)
            self.assertEqual(list(path.parent.iterdir()), [path])
            return written.decode()

    def test_a_new_file_asks_for_review(self):
        text = self.rewritten(None)
        self.assertEqual(entries(text), [SECTION, (ID, "fail")])
        self.assertRegex(text, "fail +TODO: review.*1023")
        self.assertEqual(entries(self.rewritten(None, faults=())), [])

    def test_the_writing_run_keeps_its_verdict(self):
        printed = run("--write-baseline", "-")
        self.assertEqual((printed.status, entries(printed.stdout)), (1, [SECTION, (ID, "fail")]))
        self.assertIn("1 added, 0 removed", printed.stderr)

    def test_all_that_a_real_driver_gets_wrong_is_accepted(self):
        with support.text_file("") as path:
            self.assertEqual(support.run("--quick", "--strict", "--write-baseline", path, env=TWO_DEVICES).status, 1)
            self.assertEqual(support.run("--quick", "--strict", "--baseline", path, env=TWO_DEVICES).status, 0)

    def test_a_crash_and_what_it_blocks_are_accepted(self):
        text = self.rewritten(None, faults=["dies_in_local_memory_size"])
        self.assertEqual(entries(text), [SECTION, ("crash/CL_DEVICE_LOCAL_MEM_SIZE", "fail")])

    def test_an_existing_file_changes_no_more_than_it_must(self):
        old, new = OLD.splitlines(), self.rewritten(OLD).splitlines()
        self.assertEqual(new[-4].split()[:3], [ID, "fail", "TODO:"])
        self.assertEqual(new[-3:-1], ["    got    = 1023", f"    tests  = {LIMITS}"])
        self.assertEqual(new[:-4] + new[-1:], old[:1] + old[2:4] + old[7:])

    def test_a_file_from_windows_keeps_its_line_ends(self):
        expected = "\ufeff" + self.rewritten(OLD).replace("\n", "\r\n")
        for encoding in "utf-8-sig", "utf-16":
            self.assertEqual(self.rewritten(OLD.replace("\n", "\r\n").encode(encoding)), expected)

    def test_odd_names_make_sections_that_match(self):
        for name in [' "A", type=gpu] # [r0]* ', "'x',", "a\x1b[2J\nb\udcff\u00a0é", "a; driver=1", "", "x" * 9000]:
            with self.subTest(name[:30]):
                self.assertEqual(entries(self.rewritten(None, name=name))[1:], [(ID, "fail")])

    def test_a_star_in_a_name_matches_no_other_device(self):
        with support.text_file(self.rewritten(None, name="Board*")) as path:
            self.assertEqual(run("--baseline", path, name="Board mark 2").status, 1)

    def test_an_entry_that_is_too_wide_moves_with_its_reason(self):
        faults = ["second_device_parameter_size", "second_device_has_a_newer_driver"]
        text = self.rewritten(f"{ID} fail ticket 7\n", faults=faults, env=TWO_DEVICES)
        self.assertEqual(entries(text), [SECTION.replace("]", ", driver=9.9]"), (ID, "fail")])
        self.assertIn(" fail   ticket 7\n", text)

    def test_devices_that_nothing_tells_apart_get_a_flaky_entry(self):
        text = self.rewritten(None, faults=["second_device_parameter_size"], env=TWO_DEVICES)
        self.assertEqual(entries(text), [SECTION, (ID, "flaky")])

    def test_other_baselines_are_neither_copied_nor_changed(self):
        content = f"{ID} fail why\nlimit_minimum/CL_DEVICE_LOCAL_MEM_SIZE fail fixed since\n"
        with support.text_file(content) as other, support.text_file("") as path:
            self.assertIn("cannot accept 1 failure", run("--baseline", other, "--write-baseline", path).stdout)
            self.assertEqual((other.read_text(), path.read_text()), (content, ""))

    def test_a_file_that_is_no_baseline_is_left_alone(self):
        with support.text_file('{"schema": 1}') as path:
            refused = run("--write-baseline", path)
            self.assertEqual((refused.status, refused.result, path.read_text()), (2, None, '{"schema": 1}'))
            self.assertIn("both write", support.run("--write-baseline", path, "--json", path, result=False).stderr)
        self.assertEqual(run("--write-baseline", "/nonexistent/known.txt").status, 2)

    def test_a_run_without_a_device_writes_nothing(self):
        with support.text_file(OLD) as path:
            self.assertIn("was not written", run("--write-baseline", path, "--device", "gpu").stdout)
            self.assertEqual(path.read_text(), OLD)


class WhileItRuns(unittest.TestCase):
    def disturbed(self, disturb, timeout):
        with support.text_file(OLD) as path, support.text_file("") as log:
            settings = {"CLCONFORM_FAULT_DEATH": "hang", "CLCONFORM_FAULT_LOG": log}
            command = [support.CLCONFORM, LIMITS, "--timeout", timeout, "--write-baseline", path]
            with subprocess.Popen(command, env=support.environment("fixed,dies_in_local_memory_size", settings),
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                while "dies_in" not in log.read_text() and process.poll() is None:
                    time.sleep(0.01)
                disturb(process, path)
            return process.returncode, path.read_text()

    def test_an_interrupted_run_writes_nothing(self):
        self.assertEqual(self.disturbed(lambda process, _: process.send_signal(signal.SIGINT), "60"), (130, OLD))

    def test_an_edit_is_not_lost(self):
        self.assertEqual(self.disturbed(lambda _, path: path.write_text("# mine\n"), "3"), (2, "# mine\n"))
