"""--junit, as a real parser reads it."""

import junitparser

import support
from support.results import HOSTILE_SHOWN, ResultTest, case, device, finding, hostile_result, platform, result

COUNTS = ("tests", "failures", "errors", "skipped")


class JUnit(ResultTest):
    def parse(self):
        """Gives each case, once the counts that the file states agree with the parser's own."""
        document = junitparser.JUnitXml.fromfile(str(self.folder / "junit.xml"))
        holders = [document, *document]
        stated = [[getattr(holder, count) for count in COUNTS] for holder in holders]
        document.update_statistics()
        self.assertEqual([[getattr(holder, count) for count in COUNTS] for holder in holders], stated)
        cases = [each for suite in document for each in suite]
        self.assertEqual(len({(each.classname, each.name) for each in cases}), len(cases))
        return cases

    def cases_of(self, *results):
        self.report(*results, options=["--junit", "junit.xml"])
        return self.parse()

    def test_a_real_run_that_passes_has_nothing_red(self):
        run = self.live("result", "--quick", "--junit", "junit.xml", "--baseline", support.SOURCE_DIR / "baselines")
        cases = self.parse()
        self.assertEqual((run.status, [each.name for each in cases]), (0, [test["name"] for test in run.tests]))
        self.assertEqual({type(outcome) for each in cases for outcome in each.result}, {junitparser.Skipped})

    def test_each_status(self):
        expected = [
            (case("a.pass"), None),
            (case("b.warns", findings=[finding(level="warning")]), None),
            (case("c.fail", "fail", [finding()], reason="why"), (junitparser.Failure, "fail", "why")),
            (case("d.known", "known", [finding(known=True)], reason="why"),
             (junitparser.Skipped, "known", "known failure: why")),
            (case("e.skip", "skip", reason="needs x"), (junitparser.Skipped, "skip", "needs x")),
            (case("f.blocked", "blocked", reason="by new"), (junitparser.Error, "blocked", "by new")),
            (case("g.blocked", "blocked", reason="by old", fails_run=False),
             (junitparser.Skipped, "blocked", "by old")),
            (case("h.crash", "crash", reason="SIGSEGV"), (junitparser.Error, "crash", "SIGSEGV")),
            (case("i.timeout", "timeout", reason="hung"), (junitparser.Error, "timeout", "hung")),
        ]
        cases = self.cases_of(result(platform(device(*(test for test, _ in expected)))))
        self.assertEqual([[(type(each), each.type, each.message) for each in test.result] for test in cases],
                         [[outcome] if outcome else [] for _, outcome in expected])
        self.assertIn("warning rule/subject", cases[1].system_out)
        self.assertRegex(cases[2].result[0].text, "error rule/subject\n +expected +this\n +got +that\n")
        self.assertIn("rerun: clconform --device 0:0 c.fail", cases[2].result[0].text)

    def test_twins_stay_apart_and_a_class_has_no_dot(self):
        twins = result(platform(device(name="Acme 1.5"), device(name="Acme 1.5")))
        self.assertEqual([each.classname for each in self.cases_of(twins, twins)],
                         ["Platform / Acme 1_5" + number for number in ("", " #2", " #3", " #4")])

    def test_what_fails_the_run_outside_any_test_is_red_too(self):
        fixed = {"state": "fixed", "file": "known.txt", "line": 3, "entry": "a/b", "message": "now passes"}
        for fields, message in (({"baseline": [fixed]}, "a/b now passes"),
                                ({"shard": {"index": 1, "count": 2}}, "shard 2/2 is missing"),
                                ({"summary": {"exit_status": 130}}, "the run was interrupted"),
                                ({"summary": {"trouble": "no loader"}}, "no loader")):
            outcomes = [outcome for each in self.cases_of(result(platform(device()), **fields))
                        for outcome in each.result]
            self.assertEqual([(type(each), each.message) for each in outcomes], [(junitparser.Error, message)])

    def test_hostile_text_stays_text(self):
        failing = self.cases_of(hostile_result())[0]
        for text in (failing.name, failing.classname, failing.result[0].message, failing.result[0].text,
                     failing.system_out, failing.system_err):
            self.assertIn(HOSTILE_SHOWN + "\nResult: pass", text)

    def test_a_driver_cannot_ask_for_an_attachment(self):
        failing = self.cases_of(hostile_result("a [[ATTACHMENT|some/file]]"))[0]
        self.assertEqual({failing.system_out, failing.system_err}, {r"a [[ATTACHMENT\x7csome/file]]"})
