"""Impacts and causes: what is worst comes first, what has one cause is shown once, and a long run stays short."""

import json
import re

import junitparser
import pytest

import support
from support import scripted
from support.results import NO_DRIVER, case, finding, one_device
from support.scripted import check


def causes(run):
    return run.result["summary"]["causes"]


def reported(tmp_path, content, *options):
    (tmp_path / "result").write_text(json.dumps(content))
    return support.run("report", tmp_path / "result", *options, env=NO_DRIVER)


@pytest.mark.parametrize("test, fault, impact", [
    ("device_info.limits", "parameter_size_one_short", "misleads"),
    ("device_info.limits", "dies_in_local_memory_size", "breaks"),
    ("device_info.timers", "dies_in_every_context", "breaks"),
    ("device_info.context_errors", "dies_in_a_context_of_no_devices", "misuse"),
])
def test_the_impact_of_a_fault(test, fault, impact):
    run = support.run(test, faults=["fixed", fault])
    assert {each["impact"] for each in run.findings + causes(run)} == {impact}


@pytest.mark.parametrize("name, expected, actual, impact", [
    ("call_succeeds/clFinish", "CL_SUCCESS", "CL_INVALID_VALUE", "breaks"),
    ("image_format_works/CL_R:CL_FLOAT", "an image", "a kernel reads 0", "breaks"),
    ("program_info_value/CL_PROGRAM_BINARY_SIZES", "an answer", "CL_INVALID_PROGRAM", "breaks"),
    ("program_info_value/CL_PROGRAM_NUM_KERNELS", "2", "1", "misleads"),
    ("program_info_value/CL_PROGRAM_NUM_KERNELS", "CL_INVALID_PROGRAM_EXECUTABLE", "CL_SUCCESS", "misuse"),
    ("memory_errors_unclear/clEnqueueCopyBufferRect", "CL_INVALID_VALUE for a pitch", "CL_SUCCESS", "misuse"),
    ("absent_capability_refused/CL_QUEUE_DEVICE_DEFAULT", "NULL", "4 of 8 bytes were written", "misleads"),
    ("c_version_not_offered/CL2.0", "the build fails", "CL_SUCCESS", "misuse"),
])
def test_a_result_without_impacts_gets_them(tmp_path, name, expected, actual, impact):
    run = reported(tmp_path, one_device(case(findings=[finding(name, expected=expected, actual=actual)])))
    assert run.findings[0]["impact"] == impact


def test_each_id_is_in_one_cause_and_the_worst_is_first():
    wrong = "CL_INVALID_VALUE for "
    first = [check("CL_SUCCESS", f"{wrong}a NULL event", f"scripted/clEnqueue{name}:null") for name in "ABC"]
    first += [check("CL_SUCCESS", wrong + name, f"scripted/clSet:{name}") for name in ("small", "large")]
    first += [check("absent", name=f"scripted/cl_{number}") for number in range(20)]
    first += [check("4 bytes"), check("CL_INVALID_VALUE", "CL_SUCCESS", "scripted_renamed/clWarn")]
    run = scripted.run(first, second=[check("CL_INVALID_DEVICE", "CL_SUCCESS")])
    assert [(each["impact"], each["level"], len(each["ids"])) for each in causes(run)] == [
        ("breaks", "error", 1), ("breaks", "warning", 1), ("misleads", "error", 20), ("misuse", "error", 3),
        ("misuse", "error", 2)]
    assert sorted(name for each in causes(run) for name in each["ids"]) == sorted(run.finding_ids)
    assert causes(run)[2]["title"] == "scripted/cl_0 and 19 more: expected right; got absent"
    assert re.findall(r"(?m)^  (?:error|warning) +\w+ +(.*)", run.stdout) == [each["title"] for each in causes(run)]


def test_one_case_in_several_rules_is_one_cause_and_wrong_data_comes_before_a_refusal(tmp_path):
    def got(name, actual):
        return finding(name, expected="it works", actual=actual, message=f"expected it works; got {actual}")

    refused = [got("image_fill_works/clEnqueueFillImage:of_sub_buffer", "CL_INVALID_VALUE from clEnqueueReadImage"),
               got("image_map_works/clEnqueueMapImage:of_sub_buffer", "CL_INVALID_VALUE from clEnqueueWriteImage")]
    other = got("image_map_works/clEnqueueMapImage:several_readers", "CL_MAP_FAILURE")
    wrong = got("program_works/clLinkProgram:result", "it gave 22, not 42")
    run = reported(tmp_path, one_device(case(findings=[other, *refused, wrong])))
    assert [each["ids"] for each in causes(run)] == [[wrong["id"]], [each["id"] for each in refused], [other["id"]]]


def test_known_causes_come_last(tmp_path):
    (tmp_path / "known.txt").write_text("scripted/clBad fail why")
    checks = [check("CL_INVALID_VALUE", "CL_SUCCESS", "scripted/clBad"), check("1")]
    run = scripted.run(checks, "--baseline", tmp_path / "known.txt")
    assert [(each["impact"], each["known"]) for each in causes(run)] == [("misleads", False), ("breaks", True)]


def test_a_long_run_with_many_findings_stays_short_and_v_shows_all(tmp_path):
    tests = [case(f"suite.passes_{number}") for number in range(200)]
    tests += [case(f"suite.skips_{number}", "skip", reason=f"needs {number}") for number in range(100)]
    tests += [case(f"suite.fails_{number}", "fail", [finding(f"rule_{number}/x", also=list("abcdefghijklmnop"),
                                                             impact="breaks" if number == 77 else "misuse")])
              for number in range(150)]
    lines = reported(tmp_path, one_device(*tests)).stdout.splitlines()
    assert len(lines) <= 200
    assert "Causes, worst first\n  error   breaks   rule_77/x" in "\n".join(lines[-50:])
    assert sum(1 + int(more or 0) for more in re.findall(r"(?m)^\w+ +0:0  suite\.\w+(?: and (\d+) more)?",
                                                         "\n".join(lines))) == len(tests)
    everything = reported(tmp_path, one_device(*tests), "-v").stdout
    assert all(test["name"] in everything for test in tests) and everything.count("    expected  ") == 150


def test_junit_names_the_finding_that_does_most_harm(tmp_path):
    scripted.run([check("CL_SUCCESS", "CL_INVALID_VALUE", "scripted/clMisuse"),
                  check("CL_INVALID_VALUE", "CL_SUCCESS", "scripted/clBreaks")], "--junit", tmp_path / "xml")
    assert 'message="scripted/clBreaks: ' in (tmp_path / "xml").read_text()


def test_junit_and_html_name_the_cause(tmp_path):
    checks = [check("absent", name=f"scripted/cl_{name}") for name in "ab"]
    scripted.run(checks, "--junit", tmp_path / "xml", "--html", tmp_path / "html")
    [failure] = [outcome for suite in junitparser.JUnitXml.fromfile(str(tmp_path / "xml")) for test in suite
                 for outcome in test.result]
    assert failure.message == "scripted/cl_a: expected right; got absent (misleads; 1 more finding)"
    assert ('cl_a</code></a><span class="detail"> and 1 more: expected right; got absent</span></span></summary><ul>'
            '<li><a href="#error:scripted/cl_a"><code>scripted/cl_a</code></a></li>') in (tmp_path / "html").read_text()
    assert ' id="error:scripted/cl_b"' in (tmp_path / "html").read_text()
