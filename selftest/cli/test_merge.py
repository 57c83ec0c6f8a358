"""`report` on the results of several shards and machines."""

import support
from support.results import ResultTest, case, device, finding, one_device, platform, result


def shard(index, count, *tests, selection=None, **fields):
    """By default it holds the test that is its share of a.1, a.2 and so on."""
    names = selection or [f"a.{number}" for number in range(1, count + 1)]
    return {**one_device(*(tests or [case(f"a.{index}")]), **fields), "selection": names,
            "shard": {"index": index, "count": count}}


def timeless(value):
    if isinstance(value, dict):
        return {key: timeless(each) for key, each in value.items() if key != "seconds"}
    return [timeless(each) for each in value] if isinstance(value, list) else value


class Shards(ResultTest):
    def assert_incomplete(self, run, *gaps):
        summary = run.result["summary"]
        self.assertEqual((run.status, summary["verdict"], summary["incomplete"]), (1, "incomplete", True))
        self.assertEqual(summary["gaps"], list(gaps))
        self.assertIn(f"Incomplete: {gaps[-1]}\nResult: incomplete.", run.stdout)

    def test_real_shards_add_up_to_the_whole_run(self):
        known = self.save("known.txt", "query_answers/*  fail  refused\n")
        driver = {"env": support.TWO_DEVICES, "faults": "fixed,image_support_refused"}
        for arguments in (["--quick"], ["--quick", "--baseline", known]):
            whole = self.live("whole.json", *arguments, **driver)
            parts = [self.live(f"{n}.json", *arguments, f"--shard={n}/3", **driver) for n in (1, 2, 3)]
            self.assertGreater(sum(len(part.findings) for part in parts), len(whole.findings))
            merged = self.offline("report", "3.json", "1.json", "2.json", result=True)
            self.assertEqual(merged.status, whole.status)
            self.assertEqual(timeless(merged.result), timeless(whole.result))

    def test_real_shards_that_are_empty(self):
        statuses = [self.live(f"{n}.json", "extensions.syntax", f"--shard={n}/2").status for n in (1, 2)]
        self.assertEqual((statuses, self.offline("report", "1.json", "2.json").status), ([0, 77], 0))

    def test_a_shard_that_only_skips_does_not_spoil_the_whole(self):
        skipped = shard(2, 2, case("a.2", "skip"))
        self.assertEqual(self.report(shard(1, 2), skipped).status, 0)
        self.assertEqual(self.report(shard(1, 2, case("a.1", "skip")), skipped).status, 77)

    def test_a_missing_shard(self):
        run = self.report(shard(1, 3), shard(3, 3))
        self.assert_incomplete(run, "shard 2/3 is missing")
        self.assertEqual(run.devices[0]["verdict"], "incomplete")
        self.assert_incomplete(self.report(shard(2, 5)), "shard 1/5 is missing", "shards 3/5 to 5/5 are missing")

    def test_a_merged_result_remembers_its_gaps(self):
        partial = self.report(shard(1, 2)).result
        self.assert_incomplete(self.report(partial, one_device()), "1.json: shard 2/2 is missing")

    def test_a_repeated_shard(self):
        self.assert_incomplete(self.report(shard(1, 2), shard(2, 2), shard(1, 2)),
                               "shard 1/2 is repeated: in 1.json and in 3.json")

    def test_shards_that_do_not_belong_together(self):
        self.assert_incomplete(self.report(shard(1, 2), shard(2, 2, selection=["a.1", "a.2", "a.3"])),
                               "1.json and 2.json are shards of different selections of tests")
        self.assert_incomplete(self.report(shard(1, 2), shard(2, 3)),
                               "1.json is one of 2 shards, but 2.json is one of 3")
        self.assert_incomplete(self.report(shard(1, 2), shard(2, 2, case("a.1"))), "no shard holds the test a.2")

    def test_shards_of_different_drivers_do_not_complete_each_other(self):
        self.assert_incomplete(self.report(shard(1, 2), shard(2, 2, driver_version="2.0")),
                               "shard 2/2 is missing for Device (1.json)", "shard 1/2 is missing for Device (2.json)")

    def test_a_shard_that_did_not_finish(self):
        for summary, gap in (({"exit_status": 143}, "the run was interrupted"),
                             ({"trouble": "no loader"}, "the run could not do its work: no loader")):
            self.assert_incomplete(self.report(shard(1, 2), {**shard(2, 2), "summary": summary}), f"2.json: {gap}")

    def test_a_finding_that_only_another_shard_met_fails_its_host(self):
        host = case("a.2", "crash", [finding("crash/start-up")], selected=False, checks=0)
        for shards in ([shard(1, 2, case("a.1"), host), shard(2, 2)], [shard(2, 2), shard(1, 2, case("a.1"), host)]):
            run = self.report(*shards)
            test = run.test("a.2")
            self.assertEqual((run.status, test["status"], test["checks"], len(run.findings)), (1, "crash", 12, 1))

    def test_a_baseline_entry_is_not_run_only_if_no_shard_ran_it(self):
        def notes(*lines, state="not_run"):
            return [{"state": state, "file": "f", "line": line, "entry": "r/s", "message": "m"} for line in lines]

        run = self.report({**shard(1, 2), "baseline": notes(1, 2) + notes(3, state="fixed")},
                          {**shard(2, 2), "baseline": notes(2) + notes(3, state="fixed")})
        self.assertEqual((run.status, run.result["baseline"]), (1, notes(3, state="fixed") + notes(2)))


class Machines(ResultTest):
    def test_each_keeps_its_verdict_and_its_command(self):
        failing = {**one_device(case(status="fail", findings=[finding()]), index=3), "command": "/opt/clconform"}
        run = self.report(one_device(), failing)
        self.assertEqual((run.status, [each["verdict"] for each in run.devices]), (1, ["pass", "fail"]))
        self.assertIn("On machine 2 (2.json):", run.stdout)
        self.assertIn("rule/subject on 2/0:3", run.stdout)
        self.assertEqual(run.findings[0]["command"], "/opt/clconform --device 0:3 suite.test")

    def test_each_has_its_own_shards(self):
        run = self.report(shard(1, 2), shard(2, 2, name="Other"), shard(2, 2), shard(1, 2, name="Other"))
        self.assertEqual((run.status, [(each["name"], len(each["tests"])) for each in run.devices]),
                         (0, [("Device", 2), ("Other", 2)]))

    def test_platforms_may_come_in_another_order_or_twice(self):
        def part(index, *names):
            owners = [platform(device(case(f"a.{index}")), name=name) for name in names]
            return result(*owners, selection=["a.1", "a.2"], shard={"index": index, "count": 2})

        run = self.report(part(1, "A", "B", "B"), part(2, "B", "B", "A"))
        self.assertEqual((run.status, [len(each["tests"]) for each in run.devices]), (0, [2, 2, 2]))
