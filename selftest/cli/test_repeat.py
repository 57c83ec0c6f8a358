"""--repeat, randomize and --seed."""

import re
import unittest

import support

ID = "limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE"
LIMITS = "device_info.limits"


def repeated(fault, *arguments, baseline=""):
    with support.text_file("") as counter, support.text_file(baseline) as known:
        return support.run(LIMITS, "--repeat", "3", "--baseline", known, *arguments, faults=["fixed", fault],
                           env={"CLCONFORM_FAULT_COUNTER": counter})


def counts(run):
    return [(finding["id"], finding["flaky"], finding["seen"], finding["runs"]) for finding in run.findings]


class Repeat(unittest.TestCase):
    def test_a_finding_of_one_run_fails_and_is_called_flaky(self):
        run = repeated("parameter_size_short_at_times")
        self.assertEqual((run.status, counts(run)), (1, [(ID, True, 1, 3)]))
        self.assertIn(f"{ID} on 0:0: flaky, in 1 of 3 runs", run.stdout)
        self.assertIn("--repeat 3", run.findings[0]["command"])
        self.assertEqual(len(re.findall(rf"(?m)^\w+ +0:0 +{LIMITS}", run.stdout)), 1)

    def test_a_steady_finding_is_not_flaky(self):
        run = repeated("parameter_size_one_short", baseline=f"{ID} fail why")
        self.assertEqual((run.status, counts(run)), (0, [(ID, False, 3, 3)]))
        self.assertNotIn("Flaky", run.stdout)

    def test_a_call_that_crashed_is_made_again(self):
        run = repeated("dies_in_local_memory_size")
        self.assertEqual(counts(run), [("crash/CL_DEVICE_LOCAL_MEM_SIZE", False, 3, 3)])

    def test_only_a_flaky_entry_accepts_a_flaky_finding(self):
        for name in ID, "limit_minimum/*", LIMITS:
            run = repeated("parameter_size_short_at_times", baseline=f"{name} fail why")
            self.assertEqual((run.status, [note["state"] for note in run.result["baseline"]]), (1, ["flaky"]))
            self.assertIn("change 'fail' to 'flaky'", run.stdout)
        self.assertEqual(repeated("parameter_size_short_at_times", baseline=f"{ID} flaky why").status, 0)

    def test_a_written_baseline_says_flaky(self):
        for old, reason in ("", "TODO.*1 of 3 runs"), (f"{ID} fail ticket 7\n", "ticket 7$"):
            with support.text_file(old) as path:
                repeated("parameter_size_short_at_times", "--write-baseline", path)
                [line] = [line for line in path.read_text().splitlines() if ID in line]
                self.assertRegex(line, rf"^{ID} +flaky +{reason}")

    def test_a_report_keeps_the_counts(self):
        with support.text_file("") as result, support.text_file("") as counter:
            support.run(LIMITS, "--repeat", "2", "--json", result, faults="fixed,parameter_size_short_at_times",
                        env={"CLCONFORM_FAULT_COUNTER": counter}, result=False)
            self.assertEqual(counts(support.run("report", result)), [(ID, True, 1, 2)])

    def test_misuse(self):
        for arguments in ["--repeat", "0"], ["--repeat", "2", "--in-process"], ["--seed", "4294967296"]:
            run = support.run(*arguments)
            self.assertEqual(run.status, 2)
            self.assertIn(arguments[0], run.stderr)


class Randomize(unittest.TestCase):
    def order(self, *arguments):
        run = support.run("--quick", *arguments, faults="fixed")
        return re.findall(r"(?m)^\w+ +0(?::0)? +(\w+\.\w+)", run.stdout), run

    def test_the_printed_seed_repeats_the_order(self):
        plain, plain_run = self.order()
        shuffled, run = self.order("randomize")
        seed = re.search(r"Random seed: (\d+)\.", run.stdout)[1]
        self.assertEqual(run.result["seed"], int(seed))
        self.assertNotEqual(shuffled, plain)
        self.assertEqual(sorted(shuffled), sorted(plain))
        self.assertEqual(run.finding_ids, plain_run.finding_ids)
        self.assertEqual(self.order("--seed", seed)[0], shuffled)
        self.assertNotEqual(self.order("--seed", str(int(seed) ^ 1))[0], shuffled)
        fewer = [name for name in shuffled if name.startswith("extensions.")]
        self.assertEqual(self.order("--seed", seed, "randomize", "extensions")[0], fewer)
