"""Baseline files: what they accept, when they are stale, and how they may be saved."""

import unittest

import support

FAULT = "parameter_size_one_short"
ID = "limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE"
LIMITS = "device_info.limits"


def run_with(content, *arguments, faults=(), env=None):
    with support.text_file(content) as baseline:
        return support.run("--baseline", baseline, *(arguments or [LIMITS]), faults=("fixed", *faults), env=env)


def notes(run):
    return [(note["line"], note["state"]) for note in run.result["baseline"]]


class Acceptance(unittest.TestCase):
    def test_a_known_finding_passes_and_keeps_its_reason(self):
        for pattern in (ID, "limit_minimum/*", "*/CL_DEVICE_MAX_PARAMETER_SIZE", LIMITS):
            for action in ("fail", "flaky"):
                run = run_with(f"{pattern} {action} see ticket #12", faults=[FAULT])
                [finding] = run.findings
                self.assertEqual((run.status, run.test(LIMITS)["status"], notes(run)), (0, "known", []))
                self.assertEqual((finding["known"], finding["known_reason"]), (True, "see ticket #12"))

    def test_another_finding_of_the_rule_is_new(self):
        run = run_with("limit_minimum/CL_DEVICE_LOCAL_MEM_SIZE flaky why", faults=[FAULT])
        self.assertEqual((run.status, run.findings[0]["known"]), (1, False))

    def test_sections(self):
        for section, applies in [
            ("[platform=Portable*]", True), ("[PLATFORM = portable* , Type=CPU]", True), ("[]", True),
            ("[driver=*, target=unknown]  # all", True), ("[type=gpu]", False),
            ("[platform=Portable*, driver=0.*]", False), ("[target=mali-*]", False), ("[device=Portable*]", False),
        ]:
            with self.subTest(section):
                self.assertEqual(run_with(f"{section}\n{ID} fail why", faults=[FAULT]).status, 0 if applies else 1)

    def test_a_device_name_with_commas_and_brackets(self):
        section = '[device=A "GPU", *café [[]r0]*, type=cpu]'
        run = run_with(f"{section}\n{ID} fail why", faults=[FAULT, "hostile_device_name"])
        self.assertEqual(run.status, 0, run.output)

    def test_a_test_blocked_by_a_known_finding_does_not_fail_the_run(self):
        run = run_with("crash/CL_DEVICE_LOCAL_MEM_SIZE fail why", faults=["dies_in_local_memory_size"])
        self.assertEqual((run.status, run.test(LIMITS)["status"]), (0, "blocked"))

    def test_a_skipped_test_does_not_run(self):
        run = run_with("context_and_queue skip it crashes", "context_and_queue", LIMITS,
                       faults=["dies_in_a_context_query"])
        case = run.test("device_info.context_and_queue")
        self.assertEqual((run.status, case["status"], case["reason"]), (0, "skip", "it crashes"))
        self.assertEqual(run_with("device_info skip all of it").status, 77)


class Staleness(unittest.TestCase):
    def test_a_fail_entry_that_passes_names_its_line(self):
        for pattern in (ID, "limit_minimum/CL_DEVICE_MAX_*", LIMITS):
            run = run_with(f"# a comment\n\n{pattern} fail why", "--quick")
            self.assertEqual((run.status, notes(run)), (1, [(3, "fixed")]))
            self.assertIn(f":3: {pattern} now passes: delete this line", run.stdout)

    def test_a_flaky_entry_may_pass(self):
        self.assertEqual(run_with(f"{ID} flaky why").status, 0)

    def test_an_entry_is_fixed_when_its_subject_is_gone(self):
        run = run_with("platform_lists_common_extensions/cl_khr_gone fail why", "extensions.platform_*")
        self.assertEqual(notes(run), [(1, "fixed")])

    def test_a_query_or_crash_that_now_passes_is_fixed(self):
        self.assertEqual(notes(run_with("query_answers/CL_DEVICE_NAME fail why", "device_queries")), [(1, "fixed")])
        run = run_with("crash/CL_DEVICE_NAME fail why\ntimeout/clCreateContext fail why", "all")
        self.assertEqual(notes(run), [(1, "fixed"), (2, "fixed")])

    def test_an_entry_whose_test_did_not_run_is_not_fixed(self):
        for content, arguments, faults in [
            (f"{ID} fail why", ["extensions.syntax"], []),
            (f"{LIMITS} fail why", ["extensions.syntax"], []),
            (f"{ID} fail why\n{LIMITS} skip why", [LIMITS, "extensions.syntax"], []),
            ("crash/CL_DEVICE_NAME fail in the protocol test", ["device_queries"], []),
            ("semaphore_*/* fail why", ["external_semaphore", "extensions.syntax"], []),
            ("limit_minimum/CL_DEVICE_LOCAL_MEM_SIZE fail why\ncrash/* flaky why", [LIMITS],
             ["dies_in_local_memory_size"]),
            ("limit_holds/CL_DEVICE_MAX_MEM_ALLOC_SIZE fail why", ["allocation_limits"],
             ["largest_buffer_out_of_memory"]),
        ]:
            with self.subTest(content):
                run = run_with(content, *arguments, faults=faults)
                self.assertEqual((run.status, notes(run)), (0, [(1, "not_run")]))

    def test_a_failure_expected_on_gpus_only(self):
        options = {"faults": ["second_device_is_a_gpu", "second_device_parameter_size"], "env": support.TWO_DEVICES}
        self.assertEqual(run_with(f"[type=gpu]\n{ID} fail why", **options).status, 0)
        run = run_with(f"{ID} fail why", **options)
        self.assertEqual((run.status, notes(run)), (1, [(1, "fixed")]))
        self.assertIn("narrower section", run.stdout)

    def test_a_misspelt_entry_is_pointed_out(self):
        meant = {
            "limit_minimun/CL_DEVICE_NAME fail": "limit_minimum/CL_DEVICE_NAME", "device_info.limit skip": LIMITS,
            "limit_minimum fail": "limit_minimum/*", "cl_khr_semaphor assume": "cl_khr_semaphore",
        }
        content = "".join(f"{entry} why\n" for entry in meant) + "cles_khr_int64 assume is in no registry"
        run = run_with(content)
        self.assertEqual((run.status, notes(run)), (0, [(line, "unknown_name") for line in (1, 2, 3, 4)]))
        for name in meant.values():
            self.assertIn(f"Did you mean '{name}'?", run.stdout)
        self.assertEqual(run_with(content, LIMITS, "--strict").status, 1)


class Files(unittest.TestCase):
    def test_as_people_save_them(self):
        clean = f"# Known\n[type=cpu]\n{ID} fail café 😀\n"
        for content in [
            clean.encode("utf-8-sig"), clean.replace("\n", "\r\n").encode("utf-16"), clean.encode("utf-16-be"),
            clean.replace("\n", "\r"), clean.replace(" fail ", "\t\tFAIL\t"), "\n\n  " + clean.replace("\n", " \n\n"),
            clean.rstrip(), clean.replace(" fail ", "\u00a0fail\u00a0"), "# joined\n\ufeff" + clean + "\x1a",
        ]:
            with self.subTest(content):
                run = run_with(content, faults=[FAULT])
                self.assertEqual((run.status, run.findings[0]["known_reason"]), (0, "café 😀"))

    def test_anything_else_gets_the_line_and_the_cause(self):
        for line, cause in [
            (f"{ID} fail", "needs a reason"), (f"{ID} fail  #", "needs a reason"), (ID, "needs an action"),
            (f"{ID} xfail why", "unknown action 'xfail'"), (f"{ID} skip why", "takes a test's name"),
            ("cl_khr_* assume why", "whole name"), ("[type=gpu", "ends with ']'"),
            ("[vendor=x]", "unknown key 'vendor'"),
            ("[type=gpu, type=cpu]", "given twice"), ("[type=gpus]", "no device type"), ("[gpu]", "not KEY=GLOB"),
            ("[device=]", "has no value"), ("[device=a driver=1]", "comma is missing"), ('{"schema": 1}', "JSON"),
            ("a\0b", "NUL byte"), (f"{ID} fail {'x' * 9000}", "longer than the limit"),
        ]:
            with self.subTest(line[:60]):
                run = run_with(f"# first\r\n{line}\r\n")
                self.assertEqual((run.status, run.stdout, run.result), (2, "", None))
                self.assertRegex(run.stderr, r"file\.txt:2: ")
                self.assertIn(cause, run.stderr)

    def test_a_missing_or_endless_file(self):
        for path, cause in [("/nowhere.txt", "cannot read /nowhere.txt"), ("/dev/zero", "larger than the limit")]:
            run = support.run("--baseline", path)
            self.assertEqual(run.status, 2)
            self.assertIn(cause, run.stderr)
