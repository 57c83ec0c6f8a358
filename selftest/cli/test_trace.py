"""--trace, and the id and the calls in the finding of a lost worker."""

import ast
import platform
import re

import pytest

import support

IN_STEPS = "probe.makes_buffers_in_steps"
LINE = re.compile(r"w\d+ t\d+ (-|\d+|\d+:\d+) (\(\w+\)|\w+\.\w+) cl\w+\([ -~]*\)( = [-\w]+| did not return)?")
CRASHES = {"crash/clCreateBuffer:0_bytes", "crash/clCreateBuffer:N_bytes", "crash/clCreateBuffer:flags",
           "crash/cl_probe:using:clCreateBuffer"}


def traced(folder, *arguments, **options):
    run = support.run(*arguments, "--trace", folder / "calls", program=support.PROBE, **options)
    lines = (folder / "calls").read_text(encoding="ascii").splitlines()
    assert [line for line in lines if not LINE.fullmatch(line)] == []
    return run, lines


@pytest.mark.parametrize("arguments", [(), ("--in-process",)])
def test_it_has_each_call_with_its_arguments_and_result(tmp_path, arguments):
    _, lines = traced(tmp_path, IN_STEPS, *arguments)
    start = f"w1 t1 0:0 {IN_STEPS} clCreateBuffer(context=context1, flags=CL_MEM_"
    assert [line for line in lines if " clCreateBuffer(" in line] == [
        start + "READ_ONLY, size=0, host_ptr=NULL, errcode_ret={CL_INVALID_BUFFER_SIZE}) = NULL",
        start + "READ_ONLY, size=16384, host_ptr=NULL, errcode_ret={CL_SUCCESS}) = mem1",
        start + "WRITE_ONLY | CL_MEM_READ_ONLY, size=4, host_ptr=NULL, errcode_ret={CL_INVALID_VALUE}) = NULL",
        start + "WRITE_ONLY, size=8, host_ptr=NULL, errcode_ret={CL_SUCCESS}) = mem2",
    ]
    assert lines[0].startswith("w1 t1 - (listing) clGetPlatformIDs(")
    assert lines[-1] == "w1 t1 - (finishing) clReleaseContext(context=context1) = CL_SUCCESS"


def test_it_has_the_fatal_call_of_every_worker(tmp_path):
    _, lines = traced(tmp_path, IN_STEPS, faults=["dies_making_buffers"])
    fatal = [re.match(r"(w\d+) .* size=(\d+)", line).groups() for line in lines if line.endswith("did not return")]
    assert fatal == [("w1", "0"), ("w2", "16384"), ("w3", "4"), ("w4", "8")]


def test_a_drivers_text_stays_text(tmp_path):
    _, lines = traced(tmp_path, IN_STEPS, faults=["has_a_name_that_forges_a_call"])
    [literal] = {re.search(r'param_value=\{(".*")\}, ', line)[1] for line in lines if "clForged" in line}
    assert ast.literal_eval("b" + literal) == b'"}) = CL_SUCCESS\nw1 t1 clForged() \\ \xc2\x9b\xff'


def test_it_replaces_no_input():
    with support.text_file(IN_STEPS) as path:
        run = support.run("--tests-from", path, "--trace", path, program=support.PROBE)
        assert (run.status, path.read_text()) == (2, IN_STEPS)
        assert "which is an input" in run.stderr


def test_a_trace_that_cannot_be_written_fails_the_run():
    run = support.run(IN_STEPS, "--trace", "/dev/full", program=support.PROBE)
    assert (run.status, run.result["summary"]["exit_status"]) == (2, 2)


def test_each_crashing_call_has_its_own_id():
    def ids(fault, *arguments):
        return support.run(IN_STEPS, *arguments, program=support.PROBE, faults=[fault]).finding_ids

    assert ids("dies_making_buffers") == ids("dies_making_buffers", "77") == CRASHES
    assert ids("dies_making_user_events") == {"crash/cl_probe:using:clCreateUserEvent"}


@pytest.mark.parametrize("entries, status", [
    (["crash/clCreateBuffer", "crash/cl_probe"], 0),
    (CRASHES, 0),
    (CRASHES - {"crash/clCreateBuffer:N_bytes"}, 1),
])
def test_an_entry_for_a_subject_accepts_all_its_calls_and_one_for_a_call_only_that(entries, status):
    with support.text_file("".join(f"{entry} fail why\n" for entry in entries)) as path:
        assert support.run(IN_STEPS, "--baseline", path, program=support.PROBE,
                           faults=["dies_making_buffers"]).status == status


def test_a_crash_lists_the_last_calls_in_every_report(tmp_path):
    run = support.run(IN_STEPS, "--junit", tmp_path / "xml", "--html", tmp_path / "html", program=support.PROBE,
                      faults=["dies_making_buffers"])
    [calls] = [finding["calls"] for finding in run.findings if "cl_probe" in finding["id"]]
    assert calls[-2:] == [
        "clCreateUserEvent(context=context1, errcode_ret={CL_SUCCESS}) = event1",
        "clCreateBuffer(context=context1, flags=CL_MEM_WRITE_ONLY, size=8, host_ptr=NULL, errcode_ret={?}) "
        "did not return",
    ]
    for report in (run.stdout, (tmp_path / "xml").read_text(), (tmp_path / "html").read_text()):
        assert calls[-1] in report


def test_a_hang_keeps_its_call_however_many_follow():
    run = support.run("probe.hangs_on_a_thread", "--timeout", "5", program=support.PROBE)
    [finding] = run.findings
    assert finding["calls"][0] == "on thread 2: clFinish(command_queue=queue1) did not return"
    assert len(finding["calls"]) == 9


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs backtrace()")
def test_a_crash_has_the_drivers_frames():
    run = support.run(IN_STEPS, program=support.PROBE, faults=["dies_making_user_events"])
    [finding] = run.findings
    assert any(frame.startswith(support.FAULT_LAYER.name + "+0x") for frame in finding["backtrace"][:3])
    assert not any(frame.startswith(support.PROBE.name) for frame in finding["backtrace"])
    assert finding["backtrace"][0] in run.stdout
