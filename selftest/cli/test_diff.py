"""`diff`: what it calls a regression, how it pairs devices, and its Markdown."""

import json
import random
import re

from markdown_it import MarkdownIt

from support.results import (HOSTILE_SHOWN, SPEC, ResultTest, case, changes, device, finding, hostile_result,
                             one_device, platform, result)

FAILING = case(status="fail", findings=[finding()])


def pairs(run, noun="Device"):
    side = r"(?:\S+ (.*?)(?: \(driver .*\))?|\(none\))"
    return set(re.findall(rf"^{noun} +{side}\n +-> {side}$", run.stdout, re.MULTILINE))


class DiffTest(ResultTest):
    def assert_changes(self, old, new, status, expected):
        run = self.diff(old, new)
        self.assertEqual((run.status, changes(run)), (status, expected), run.output)
        self.assertTrue(run.stdout.endswith("Result: regression.\n" if status else "Result: no regression.\n"))


class Findings(DiffTest):
    def test_a_real_driver_that_breaks_and_is_fixed(self):
        for name, faults in (("good", "fixed"), ("again", "fixed"), ("bad", "fixed,parameter_size_one_short")):
            self.live(name, "--quick", faults=faults)
        self.assertIn("Nothing changed.", self.offline("diff", "good", "again").stdout)
        worse, better = self.offline("diff", "good", "bad"), self.offline("diff", "bad", "good")
        self.assertEqual((worse.status, better.status), (1, 0))
        self.assertIn("limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE: expected at least 1024", worse.stdout)
        self.assertEqual(changes(better), {"Fixed findings": ["limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE"],
                                           "Changed values": ["CL_DEVICE_MAX_PARAMETER_SIZE: 1023 -> 1024"]})

    def test_only_an_error_that_no_baseline_accepts_is_a_regression(self):
        warning = one_device(case(findings=[finding(level="warning")]))
        known = one_device(case(status="known", findings=[finding(known=True, known_reason="why")]))
        error = {"New errors": ["rule/subject: a message"]}
        self.assert_changes(one_device(), one_device(FAILING), 1, error)
        self.assert_changes(warning, one_device(FAILING), 1, error)
        self.assert_changes(one_device(), warning, 0, {"New warnings": ["rule/subject: a message"]})
        self.assert_changes(one_device(), known, 0,
                            {"New findings that the baseline accepts": ["rule/subject: a message (accepted: why)"]})
        self.assert_changes(known, one_device(FAILING), 0, {})

    def test_a_finding_that_moves_to_another_test_is_the_same(self):
        self.assert_changes(one_device(FAILING, case("suite.other")),
                            one_device(case(), {**FAILING, "name": "suite.other"}), 0, {})

    def test_a_finding_is_fixed_only_if_its_test_went_as_far(self):
        blocked = {"status": "blocked", "ending": "completed", "fails_run": False}
        old = one_device({**FAILING, "blocked_by": ["a/b"]})
        for test, fixed in ((case(), True), (case(**blocked, blocked_by=["a/b"]), True),
                            (case(**blocked, blocked_by=["a/c"]), False), (case(status="blocked"), False),
                            (case(status="skip"), False), (case("suite.other"), False), (case(selected=False), False),
                            (case(status="crash", findings=[finding("crash/x")]), False),
                            (case(status="fail", ending="stopped", findings=[finding("early/x")]), False)):
            with self.subTest(test):
                found = changes(self.diff(old, one_device(test)))
                self.assertEqual(("Fixed findings" in found, "Findings that were not checked again" in found),
                                 (fixed, not fixed))


class Tests(DiffTest):
    def test_a_test_that_no_longer_runs_is_a_regression(self):
        old = one_device(case(), case("suite.kept"))
        for tests, outcome in (([case(status="skip", reason="needs x")], "skip (needs x)"), ([], "not in the result"),
                               ([case(status="blocked", checks=0, fails_run=False)], "blocked"),
                               ([case(status="blocked", ending="not_run")], "blocked")):
            self.assert_changes(old, one_device(*tests, case("suite.kept")), 1,
                                {"Lost tests": [f"suite.test: pass -> {outcome}"]})

    def test_a_test_that_never_ran_is_no_loss(self):
        old = one_device(case(), case("suite.other", "skip"))
        self.assert_changes(old, one_device(), 0,
                            {"Other changes of status": ["suite.other: skip -> not in the result"]})
        self.assert_changes(old, one_device(case(), case("suite.other")), 0,
                            {"Tests that began to run": ["suite.other: skip -> pass"]})

    def test_a_failure_without_a_finding(self):
        bare = one_device(case(status="fail", reason="it checked nothing"))
        self.assert_changes(one_device(), bare, 1,
                            {"Tests that began to fail": ["suite.test: pass -> fail (it checked nothing)"]})
        self.assert_changes(bare, bare, 0, {})

    def test_an_incomplete_result_cannot_show_that_nothing_regressed(self):
        cut_short = {**one_device(), "summary": {"exit_status": 130}}
        run = self.diff(one_device(), cut_short)
        self.assertEqual(run.status, 1)
        self.assertIn("new.json is incomplete: the run was interrupted\nNothing changed.\nResult: incomplete.",
                      run.stdout)
        self.assertEqual(self.diff(cut_short, one_device()).status, 0)


class Answers(DiffTest):
    def test_extensions(self):
        def listing(*items):
            names = "  ".join(item.split()[0] for item in items)
            return one_device(info={"CL_DEVICE_EXTENSIONS": names, "CL_DEVICE_EXTENSIONS_WITH_VERSION": items})

        old = listing("cl_a 1.0.0", "cl_ab 0.9.0")
        self.assert_changes(old, listing("cl_ab 0.9.0", "cl_a 1.0.0"), 0, {})
        self.assert_changes(old, listing("cl_ab 1.0.0", "cl_c 1.0.0"), 1, {
            "Lost extensions": ["cl_a"], "Gained extensions": ["cl_c"],
            "Changed values": ["CL_DEVICE_EXTENSIONS_WITH_VERSION of cl_ab: 0.9.0 -> 1.0.0"]})
        self.assert_changes(result(platform(info={"CL_PLATFORM_EXTENSIONS": "cl_a cl_b"})),
                            result(platform(info={"CL_PLATFORM_EXTENSIONS": "cl_b"})), 1, {"Lost extensions": ["cl_a"]})

    def test_every_changed_value_but_those_that_vary(self):
        old = {"A": str(2**64 - 1), "B": [1, 2], "C": True, "D": 1, "E": "", "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1}
        new = {"A": str(2**64 - 2), "B": [2, 1], "C": False, "F": [], "CL_DEVICE_MAX_CLOCK_FREQUENCY": 2}
        self.assert_changes(one_device(info=old), one_device(info=new, unanswered={"D": "refused"}), 0, {
            "Changed values": [f"A: {2**64 - 1} -> {2**64 - 2}", "B: 1, 2 -> 2, 1", "C: CL_TRUE -> CL_FALSE",
                               "F: (not offered) -> none", "D: 1 -> (no answer: refused)",
                               "E: (empty) -> (not offered)"]})


class Pairing(DiffTest):
    def test_renamed_devices_in_another_order(self):
        def cpu(name, units, version):
            return device(name=f"{name}-skylake-avx512-AMD EPYC", type="cpu", driver_version=version,
                          info={"CL_DEVICE_MAX_COMPUTE_UNITS": units})

        old = result(platform(cpu("basic", 1, "3.1"), cpu("pthread", 8, "3.1")), platform(device(), name="Other"))
        new = result(platform(device(), name="Other"), platform(cpu("cpu", 8, "7.1"), cpu("cpu-minimal", 1, "7.1")))
        run = self.diff(old, new)
        self.assertEqual(run.status, 0)
        self.assertEqual({(before.split("-sky")[0], after.split("-sky")[0]) for before, after in pairs(run)},
                         {("basic", "cpu-minimal"), ("pthread", "cpu"), ("Device", "Device")})

    def test_twins_are_told_apart_by_uuid_or_slot(self):
        shuffle = random.Random(1).shuffle
        for query in ("CL_DEVICE_UUID_KHR", "CL_DEVICE_PCI_BUS_INFO_KHR"):
            twins = [device(case(f"only.on_{n}"), info={query: f"{n + 1:032x}"}) for n in range(16)]
            for group in (lambda: result(platform(*twins)), lambda: result(*map(platform, twins))):
                old = json.dumps(group())
                shuffle(twins)
                self.assert_changes(old, group(), 0, {})

    def test_the_only_platform_and_device_pair_whatever_their_names(self):
        run = self.diff(one_device(), result(platform(device(name="Wholly new"), name="Renamed")))
        self.assertEqual((run.status, pairs(run)), (0, {("Device", "Wholly new")}))

    def test_a_vanished_device_is_a_regression_and_a_new_one_is_not(self):
        both = result(platform(device(name="Acme 100"), device(name="Acme 200")))
        one = result(platform(device(name="Acme 200")))
        self.assert_changes(both, one, 1, {"Vanished": ["Acme 100: 1 test ran on it"]})
        self.assert_changes(one, both, 0, {"Appeared": ["Acme 100: 1 test ran on it"]})
        self.assertEqual(self.diff(one, result(platform(device(name="Acme 200"), device(FAILING)))).status, 1)
        self.assertEqual(self.diff(one, result()).status, 1)

    def test_strangers_are_not_paired(self):
        run = self.diff(one_device(name="Acme 100"), one_device(name="Acme 200", type="cpu"))
        self.assertEqual((run.status, pairs(run)), (1, {("Acme 100", ""), ("", "Acme 200")}))
        kept = platform(device(), name="Kept")
        run = self.diff(result(kept, platform(device(name="Alpha"), name="First OpenCL")),
                        result(kept, platform(device(name="Beta"), name="Second OpenCL")))
        self.assertEqual(pairs(run, "Platform"), {("Kept", "Kept"), ("First OpenCL", ""), ("", "Second OpenCL")})


class Markdown(DiffTest):
    def tokens(self, old, new):
        run = self.diff(old, new, "--markdown", "-")
        self.assertIn("Result: regression", run.stderr)
        blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(run.stdout)
        return [token for block in blocks for token in block.children or [block]]

    def test_regressions_are_unfolded_and_the_rest_is_folded(self):
        tokens = self.tokens(one_device(info={"A": 1}), one_device(FAILING, info={"A": 2}))
        self.assertEqual([token.content.strip() for token in tokens if token.content.strip(" :.()→")], [
            "clconform: regression", "From", "old.json", "to", "new.json", ". 1 new error, 1 changed value.", "Device",
            "0:0 Device (driver 1.0)", "0:0 Device (driver 1.0)", "New errors (1)", "rule/subject", "a message",
            "specification", "<details><summary>Changed values (1)</summary>", "A", "1", "2", "</details>"])
        self.assertEqual([token.attrs["href"] for token in tokens if token.type == "link_open"], [SPEC])

    def test_hostile_text_is_only_ever_code(self):
        tokens = self.tokens(hostile_result("x"), hostile_result())
        self.assertTrue(any(HOSTILE_SHOWN in token.content for token in tokens if token.type == "code_inline"))
        for token in tokens:
            self.assertNotIn(token.type, ("link_open", "image", "html_inline"))
            if token.type != "code_inline":
                self.assertNotRegex(token.content, "alert|@all|script|Result")
