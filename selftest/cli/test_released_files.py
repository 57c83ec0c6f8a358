"""The results, the capture and the baselines of release 0.1.0 open whole, and mean what they did."""

import json

import pytest

import support
from support import replaying

RELEASED = support.SOURCE_DIR / "selftest" / "released"


def stored(name):
    return json.loads((RELEASED / name).read_text(encoding="utf-8"))


def offline(*arguments, **options):
    return support.run(*arguments, env=replaying.NO_DRIVER, cwd=RELEASED, **options)


def lost_from(old, new, path=""):
    """The places where `new` lacks a value of `old`, or has another."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key, value in old.items() for place in lost_from(value, new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for pair in zip(old, new) for place in lost_from(*pair, f"{path}[]")]
    return [] if old == new else [path]


@pytest.mark.parametrize("name", ["replay.json", "merged.json"])
def test_a_result_is_written_back_with_every_value(name):
    assert lost_from(stored(name), offline("report", name).result) == []
    assert "Nothing changed" in offline("diff", "--strict", name, name, result=False).stdout


def test_shards_merge_with_all_their_findings():
    merged = offline("report", "shard1.json", "shard2.json")
    shards = [support.Run(0, "", "", stored(f"shard{number}.json"), set()) for number in (1, 2)]
    assert (merged.status, merged.result["summary"]["verdict"]) == (1, "fail")
    for finding in shards[0].findings + shards[1].findings:
        assert any(not lost_from(finding, kept) for kept in merged.findings), finding


def test_the_capture_and_the_baseline_give_the_verdicts_that_they_gave():
    def said(run):
        tests = {test["name"]: (test["status"], test.get("blocked_by")) for test in run.tests}
        findings = {finding["id"]: finding.get("known_reason") for finding in run.findings}
        return run.status, tests, findings, [(note["line"], note["state"]) for note in run.result["baseline"]]

    then = support.Run(0, "", "", stored("replay.json"), set())
    now = offline("--replay", "capture.json", "--baseline", "baseline.txt", *then.result["selection"])
    assert said(now) == said(then)
    assert lost_from(then.devices[0]["info"], now.devices[0]["info"]) == []


@pytest.mark.parametrize("driver", ["pocl-3.1", "pocl-7.1", "intel-cpu", "rusticl", "oclgrind", "nvidia"])
def test_no_entry_of_a_shipped_baseline_has_gone_stale(driver):
    run = offline("--replay", replaying.CAPTURES / f"{driver}.json", "--baseline", "baselines")
    assert [note for note in run.result["baseline"] if note["state"] not in ("not_run", "renamed")] == []
    assert any(finding["known"] for finding in run.findings)
