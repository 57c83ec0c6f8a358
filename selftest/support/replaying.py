"""What the tests of captures share: making one, replaying one with no driver, and reading its verdicts."""

import functools
import json

import support

CAPTURES = support.SOURCE_DIR / "selftest" / "captures"
VARYING = ("CL_DEVICE_MAX_CLOCK_FREQUENCY", "CL_DEVICE_GLOBAL_MEM_SIZE")  # from process to process
NO_DRIVER = {"OCL_ICD_VENDORS": "/nonexistent"}
BASELINES = ("--baseline", support.SOURCE_DIR / "baselines")
PLATFORM_TESTS = ("device_info.platform_*", "device_ids_by_type")  # for a platform without a device


@functools.lru_cache(maxsize=None)
def all_tests():
    return support.run("list", env=NO_DRIVER).result["tests"]


def query_tests():
    return tuple(test["name"] for test in all_tests() if test["replays"])


def capture(*arguments, **options):
    """The text of a capture of PoCL."""
    run = support.run("info", "--json", "-", *arguments, result=False, **options)
    assert run.status == 0, run.output
    return run.stdout


def replay(content, *arguments, env=None, **options):
    """`content` is a capture's text, bytes or parsed JSON."""
    with support.text_file(json.dumps(content) if isinstance(content, dict) else content) as path:
        return support.run(*arguments, "--replay", path, env={**NO_DRIVER, **(env or {})}, **options)


def real_capture(name):
    return json.loads((CAPTURES / f"{name}.json").read_text())


def device_queries(content, device=0):
    return content["platforms"][0]["devices"][device]["clGetDeviceInfo"]


def errors(run):
    return {finding["id"] for finding in run.findings if finding["level"] == "error"}


def uncaptured(run):
    """The tests that were skipped for want of a call."""
    return {test["name"] for test in run.tests if "the capture does not hold" in test["reason"]}


def verdicts(run):
    """All that a run says of the query tests, except for times, commands and what the driver printed."""
    def without_output(text):
        return text.partition("; its last output")[0]

    def finding(found):
        return found["id"], found["level"], found["known"], found["expected"], without_output(found["actual"])

    said = {"status": run.status}
    for platform in run.result["platforms"]:
        for number, owner in enumerate([platform, *platform["devices"]], -1):
            place = platform["index"], number
            said[place, "unanswered"] = owner.get("unanswered")
            said.update({(place, query): answer for query, answer in owner["info"].items() if query not in VARYING})
            for test in owner["tests"]:
                findings = [finding(found) for found in test["findings"]]
                said[place, test["name"]] = test["status"], without_output(test["reason"]), test["checks"], findings
    return said


def differences(left, right):
    left, right = verdicts(left), verdicts(right)
    keys = [key for key in {**left, **right} if left.get(key) != right.get(key)]
    return [f"{key}: {left.get(key)} became {right.get(key)}" for key in keys]
