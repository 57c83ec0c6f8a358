"""The result file: its schema, reading it back, and the files that are mistaken for it."""

import json
import signal

import jsonschema

import support
from support.results import LIST_TESTS, ResultTest, case, device, finding, hostile_result, one_device, platform, result

SCHEMA = json.loads((support.SOURCE_DIR / "schema" / "result.schema.json").read_text())
RELEASED = sorted((support.SOURCE_DIR / "selftest" / "results").glob("*.json"))

BASELINE = """limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE  fail  one short
limit_minimum/CL_DEVICE_MAX_SAMPLERS  fail  passes by now
no_such_rule/x  fail  a slip
device_info.root_device  skip  not today
"""


def closed(schema):
    """The same schema, but it refuses the fields that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    copy = {key: closed(value) for key, value in schema.items()}
    return {**copy, "additionalProperties": False} if "properties" in schema else copy


class RoundTrip(ResultTest):
    def assert_reads_back(self, *arguments, **options):
        live = self.live("live.json", *arguments, "-v", "--junit", "live.xml", "--html", "live.html", **options)
        jsonschema.validate(live.result, closed(SCHEMA))
        again = self.offline("report", "live.json", "-v", "--json=read.json", "--junit=read.xml", "--html=read.html")
        self.assertEqual(again.status, live.status)
        for kind in ("json", "xml", "html"):
            self.assertEqual(self.read(f"read.{kind}"), self.read(f"live.{kind}"))
        # A live run shows its progress, and its tests in the order in which they end.
        shown = [line for line in live.stdout.splitlines() if not line.startswith("Run ")]
        self.assertEqual(sorted(again.stdout.splitlines()), sorted(shown))
        return live

    def test_a_run_with_a_baseline(self):
        known = self.save("known.txt", BASELINE)
        faults = "fixed,parameter_size_one_short,opencl_c_version_refused"
        live = self.assert_reads_back("--quick", "--strict", "--baseline", known, faults=faults)
        self.assertEqual({test["status"] for test in live.tests}, {"pass", "fail", "known", "skip", "blocked"})
        self.assertEqual({note["state"] for note in live.result["baseline"]}, {"fixed", "unknown_name"})

    def test_odd_answers_and_output(self):
        faults = "fixed,type_lists,hostile_device_name,largest_cache_size,prints_while_it_answers"
        live = self.assert_reads_back(*LIST_TESTS, faults=faults)
        self.assertEqual(live.devices[0]["info"]["CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"], str(2**64 - 1))

    def test_a_crash_in_a_repeated_and_shuffled_run(self):
        live = self.assert_reads_back("device_queue_refusal", "syntax", "--repeat", "2", "--seed", str(2**32 - 1))
        self.assertEqual(live.test("device_info.device_queue_refusal")["status"], "crash")

    def test_a_second_device_keeps_its_index(self):
        live = self.assert_reads_back("--device", "0:1", "limits", env=support.TWO_DEVICES)
        self.assertEqual([each["index"] for each in live.devices], [1])

    def test_a_run_that_only_skips(self):
        self.assertEqual(self.assert_reads_back("external_semaphore.semaphore_types").status, 77)

    def test_the_minimums_follow_the_profile(self):
        for faults, least in (("fixed", 1024), ("fixed,opencl_3_0,no_doubles,embedded_3_0", 256)):
            [tested] = support.run("device_info.limits", faults=faults).devices
            self.assertEqual(tested["minimums"]["CL_DEVICE_MAX_PARAMETER_SIZE"], least)

    def test_merged_results(self):
        merged = self.report(one_device(), {**one_device(name="Other"), "shard": {"index": 1, "count": 2}}).result
        jsonschema.validate(merged, closed(SCHEMA))
        self.assertEqual(self.report(merged).result, merged)


class OtherReleases(ResultTest):
    def test_the_results_of_every_release_still_open(self):
        self.assertTrue(RELEASED)
        for path in RELEASED:
            released = json.loads(path.read_text())
            jsonschema.validate(released, SCHEMA)
            run = self.offline("report", path, "--junit", "a.xml", "--html", "a.html", result=True)
            self.assertEqual(run.status, released["summary"]["exit_status"])
            self.assertLessEqual(released["summary"].items(), run.result["summary"].items())
            self.assertIn("Nothing changed", self.diff(released, run.result).stdout)

    def test_the_required_fields_are_enough(self):
        minimal = one_device(case(), case("suite.other", "fail", [finding()]))
        jsonschema.validate(minimal, SCHEMA)
        run = self.report(minimal, options=["--junit", "a.xml", "--html", "a.html"])
        self.assertEqual((run.status, run.result["summary"]["checks"]), (1, 24))
        self.assertIn("rerun     clconform --device 0:0 suite.other", run.stdout)
        self.assertEqual(self.report({**one_device(case(checks=12.0)), "schema": 1.0}).status, 0)

    def test_unknown_fields_tests_and_rules_are_carried_through(self):
        later = {"from_later": [{"a": 1.5}]}
        test = case("new_suite.test", "fail", [finding("new_rule/x", **later)], ending="a new way", **later)
        owner = {**platform(device(test, info={"CL_NEW": {"a": None}}, **later)), **later}
        note = {"state": "a new state", "file": "f", "line": 1, "entry": "e", "message": "m"}
        run = self.report(result(owner, summary=later, baseline=[note], **later))
        self.assertEqual(run.status, 1)
        for holder in (run.result, run.result["summary"], *run.result["platforms"], *run.devices, *run.tests,
                       *run.findings):
            self.assertEqual(holder["from_later"], later["from_later"])
        self.assertEqual(run.devices[0]["info"]["CL_NEW"], {"a": None})

    def test_the_schema_refuses_a_wrong_result(self):
        for wrong in (one_device(case(status="passed")), one_device(case(findings=[finding("no_subject")])),
                      one_device(info={"CL_X": 2**53}), {**one_device(), "schema": 2}, {"schema": 1, "summary": {}}):
            self.assertRaises(jsonschema.ValidationError, jsonschema.validate, wrong, SCHEMA)


class NeverGreener(ResultTest):
    def test_a_new_error_fails_whatever_the_status_says(self):
        run = self.report(one_device(case(findings=[finding()], fails_run=False)))
        self.assertEqual((run.status, run.tests[0]["status"]), (1, "fail"))

    def test_a_summary_that_tells_of_more_or_worse(self):
        for summary in ({"incomplete": True}, {"tests": 2}, {"verdict": "fail"}, {"exit_status": 1},
                        {"exit_status": 128 + signal.SIGINT}):
            with self.subTest(summary):
                run = self.report({**one_device(), "summary": summary})
                self.assertEqual((run.status, run.result["summary"]["verdict"]), (1, "incomplete"))

    def test_a_run_that_could_not_do_its_work(self):
        self.assertEqual(self.live("none.json", "gpu").status, 2)
        self.assert_refused(self.offline("report", "none.json"), "no device matches")


class BadFiles(ResultTest):
    def assert_both_refuse(self, content, *parts):
        self.save("bad", content)
        self.assert_refused(self.offline("report", "bad"), "bad", *parts)
        self.assert_refused(self.offline("diff", self.save("good", one_device()), "bad"), "bad", *parts)

    def test_other_kinds_of_file(self):
        self.live("capture", "info")
        self.live("catalogue", "list")
        self.report(one_device(), options=["--junit", "junit"])
        for content, kind in ((self.read("capture"), "a capture"), (self.read("catalogue"), "a catalogue"),
                              (self.read("junit"), "XML"), (BASELINE, "a baseline"),
                              ("[type=gpu]\n" + BASELINE, "a baseline"),
                              ({"cmd": "x", "args": "", "results": {}}, "Khronos CTS"), ([1], "other JSON"),
                              ("pass 0:0 a log", "not JSON"), (b"\x1f\x8b\x08\0\0\0", "not a text file"),
                              (" \n", "empty")):
            with self.subTest(kind):
                self.assert_both_refuse(content, kind)

    def test_a_newer_schema(self):
        self.assert_both_refuse({"schema": 2, "anything": []}, "schema 2", "newer clconform")
        self.assert_both_refuse({**one_device(), "schema": "1"}, '"schema": 1')

    def test_every_cut_is_called_truncated(self):
        whole = b'{"schema": 1, "a": [true, -1.5e3, "\\u00e9\\n}\xe2\x82\xac", {}], "summary": {}, "platforms": []}'
        self.assertEqual(self.report(whole).status, 77)
        for size in range(1, len(whole)):
            with self.subTest(whole[:size]):
                self.assert_refused(self.offline("report", self.save("cut", whole[:size])), "cut is truncated")

    def test_damage_is_located(self):
        text = json.dumps(one_device())
        self.assert_both_refuse(text + "\n" + text, "bad:2", "a file of its own")
        self.assert_both_refuse("\n\n" + text.replace('"summary"', "summary"), "bad:3:", "not valid JSON")
        self.assert_both_refuse("{" + '"a":{' * 5000 + "}" * 5001, "not valid JSON")
        where = "platforms[0].devices[0].tests[0]"
        for test, complaint in ((case(status="passed"), f'{where}.status is "passed"'),
                                (case(checks=-1), f"{where}.checks is not from 0"),
                                (case(checks=1.5), f"{where}.checks is not a whole number"),
                                (case(seconds="1"), f"{where}.seconds is not a number"),
                                ({"name": "a.b"}, f"{where}.status is missing"),
                                (case(findings=[finding("rule")]), f"{where}.findings[0].id is not of the form"),
                                (case(findings=[7]), f"{where}.findings holds something")):
            self.assert_both_refuse(one_device(test), complaint)
        self.assert_both_refuse(one_device(case(), case()), "repeats an earlier test")
        self.assert_both_refuse({**one_device(), "shard": {"index": 3, "count": 2}}, "shard.index")

    def test_the_limits(self):
        with open(self.folder / "huge", "wb") as huge:
            huge.truncate(1 << 32)
        self.assert_refused(self.offline("report", "huge"), "larger than the limit of 128 MiB")
        self.assertEqual(self.report(result(platform(*[device()] * 1023))).status, 0)
        self.assert_both_refuse(result(platform(*[device()] * 1024)), "limit of 1024 platforms and devices")
        self.assert_both_refuse(one_device(*(case(f"a.{n}") for n in range(4097))), "limit of 4096 tests")

    def test_missing_files_and_operands(self):
        self.assert_refused(self.offline("report", "absent"), "cannot read absent")
        self.assert_refused(self.offline("report", "."), "cannot read .")
        self.assert_refused(self.offline("report"), "one or more result files")
        self.assert_refused(self.offline("diff", "one"), "two result files")

    def test_a_file_from_windows_reads_the_same(self):
        text = json.dumps(hostile_result(), indent=1, ensure_ascii=False)
        clean = self.report(text)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
            run = self.report(text.replace("\n", "\r\n").encode(encoding))
            self.assertEqual((run.stdout, run.result), (clean.stdout, clean.result))


class Outputs(ResultTest):
    def test_none_may_be_another_or_an_input(self):
        self.save("in.json", one_device())
        (self.folder / "link").symlink_to("in.json")
        (self.folder / "known").mkdir()
        self.save("known/a.txt", BASELINE)
        before = self.read("in.json")
        for arguments, complaint in (
                (["report", "in.json", "--junit", "out", "--html", "./out"], "--junit and --html would both write"),
                (["report", "in.json", "--json", "-", "--junit", "/dev/stdout"], "both write to standard output"),
                (["report", "in.json", "--json", "link"], "an input"),
                (["diff", "link", "link", "--markdown", "known/../in.json"], "an input"),
                (["--baseline", "known/a.txt", "--html", "known/a.txt"], "an input"),
                (["--baseline", "known", "--junit", "known/a.txt"], "an input"),
                (["--html", "absent/out"], "cannot write absent/out")):
            with self.subTest(arguments):
                self.assert_refused(self.offline(*arguments), complaint)
        self.assertEqual((self.read("in.json"), self.read("known/a.txt")), (before, BASELINE))
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"in.json", "link", "known"})
        self.assertEqual(self.offline("report", "in.json", "--junit=/dev/null", "--html=/dev/null").status, 0)

    def test_a_bad_input_leaves_the_earlier_output(self):
        self.save("out", "earlier")
        self.assert_refused(self.offline("report", self.save("in", "{"), "--html", "out"))
        self.assertEqual(self.read("out"), "earlier")

    def test_a_full_disk_is_no_pass_and_spares_the_other_outputs(self):
        self.assert_refused(self.report(one_device(), options=["--junit=/dev/full", "--html=out"]), "No space")
        self.assertIn("</html>", self.read("out"))
        self.assert_refused(self.diff(one_device(), one_device(), "--html=/dev/full"), "No space")

    def test_standard_output_holds_the_report_alone(self):
        run = self.offline("report", self.save("in", one_device()), "--junit", "-")
        self.assertTrue(run.stdout.startswith("<?xml") and run.stdout.endswith("</testsuites>\n"))
        self.assertIn("Result: pass", run.stderr)

    def test_hostile_text_stays_text_on_the_terminal(self):
        for run in (self.report(hostile_result(), hostile_result(), options=["-v"]),
                    self.diff(hostile_result("x"), hostile_result())):
            self.assertEqual(run.status, 1)
            self.assertNotRegex(run.output, "[\x00-\x09\x0b-\x1f\u202e]|\nResult: pass")
