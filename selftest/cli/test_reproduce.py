"""`clconform reproduce`, as a user meets it. selftest/test_reproducers.py measures how many faults it serves."""

import json
import signal

import pytest

import support
from support import reproducers

LIMIT = "limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE"
ON_PROBE = {"program": support.PROBE}


def reproduce(folder, *words, faults=(), **options):
    return support.run("reproduce", *words, "--to", folder, faults=["fixed", *faults], result=False, **options)


def main_of(folder):
    return (folder / "repro.c").read_text(encoding="ascii").partition("int main(void)")[2]


@pytest.mark.parametrize("words, fault", [
    ([LIMIT], "parameter_size_one_short"),
    (["context_invalid_value/clCreateContext:code"], "context_calls_bad_values_bad_operations"),
    (["probe_call/clEnqueueCopyBuffer", "probe.copies_data"], "copies_from_the_start"),
    (["crash/cl_probe", "probe.makes_buffers_in_steps"], "dies_making_user_events"),
])
def test_the_program_fails_with_the_fault_and_passes_without(tmp_path, words, fault):
    assert reproduce(tmp_path, *words, faults=[fault], **ON_PROBE).status == 0
    assert reproducers.compile_in(tmp_path) == ""
    assert reproducers.run_in(tmp_path, ["fixed", fault]) in (1, -signal.SIGSEGV)
    assert "Expected: " in (tmp_path / "output.txt").read_text()
    assert reproducers.run_in(tmp_path, ["fixed"]) == 0


@pytest.mark.parametrize("words, fault, other", [
    ([LIMIT], "parameter_size_one_short", "too_few_kilobytes_of_1000"),
    (["mem_info_value/CL_MEM_OFFSET:buffer", "buffer_info"], "buffer_has_an_offset", "buffer_has_an_aligned_offset"),
])
def test_another_wrong_answer_still_fails(tmp_path, words, fault, other):
    reproduce(tmp_path, *words, faults=[fault])
    assert reproducers.compile_in(tmp_path) == ""
    assert [reproducers.run_in(tmp_path, ["fixed", *faults]) for faults in ([fault], [other], [])] == [1, 1, 0]


def test_it_leaves_out_what_the_finding_does_not_need(tmp_path):
    reproduce(tmp_path, "probe_call/clEnqueueCopyBuffer", "probe.copies_data", faults=["copies_from_the_start"],
              **ON_PROBE)
    assert main_of(tmp_path).count("= clCreateBuffer(") == 2
    assert "clCreateUserEvent" not in main_of(tmp_path)
    assert "\n  clCreateUserEvent(" in (tmp_path / "calls.txt").read_text()
    assert len(main_of(tmp_path).splitlines()) < 45


def test_the_program_exits_2_without_a_driver(tmp_path):
    reproduce(tmp_path, LIMIT, faults=["parameter_size_one_short"])
    reproducers.compile_in(tmp_path)
    assert reproducers.run_in(tmp_path, env={"OCL_ICD_VENDORS": "/nonexistent"}) == 2


def test_a_failed_build_comes_with_its_source_options_and_log(tmp_path):
    words = ["probe_call/clBuildProgram", "probe.builds_nonsense"]
    assert reproduce(tmp_path, *words, **ON_PROBE).status == 0
    assert (tmp_path / "program1.cl").read_text() == "kernel void k(void) { nonsense; } /* ??/ \" */\n"
    assert (tmp_path / "program1.options").read_text() == "-w\n"
    assert "nonsense" in (tmp_path / "program1.log").read_text()
    assert (reproducers.compile_in(tmp_path), reproducers.run_in(tmp_path)) == ("", 1)


def test_a_drivers_text_stays_text(tmp_path):
    reproduce(tmp_path, "profile_known/CL_DEVICE_PROFILE", faults=["has_names_that_forge_code"])
    assert reproducers.compile_in(tmp_path) == ""
    assert reproducers.run_in(tmp_path, ["fixed", "has_names_that_forge_code"]) == 1
    assert b'"); exit(7); /* */ ??/\n#error %n' in (tmp_path / "output.txt").read_bytes()
    assert "\x1b" not in (tmp_path / "finding.txt").read_text()


def test_it_says_why_there_is_no_program_and_removes_only_its_own_stale_files(tmp_path):
    for name in ("repro.c", "program1.cl", "notes.txt"):
        (tmp_path / name).write_text("earlier")
    run = reproduce(tmp_path, "probe_call/clCommandCopyBufferKHR", "probe.copies_in_a_peer",
                    faults=["has_the_revisions_asked_for"], **ON_PROBE)
    assert (run.status, {path.name for path in tmp_path.iterdir()}) == (0, {"calls.txt", "finding.txt", "notes.txt"})
    assert "a second process" in run.stdout and "a second process" in (tmp_path / "finding.txt").read_text()


def test_a_finding_that_does_not_appear_writes_nothing(tmp_path):
    run = reproduce(tmp_path / "new", LIMIT)
    assert (run.status, list(tmp_path.iterdir())) == (1, [])
    assert "did not appear" in run.stdout


@pytest.mark.parametrize("words, complaint", [
    ([], "takes a finding's id"),
    (["device_info"], "takes a finding's id"),
    (["limit_minimun/CL_DEVICE_TYPE"], "Did you mean 'limit_minimum/"),
    ([LIMIT, "extensions.syntax"], "none of those tests"),
    ([LIMIT, "--in-process"], "does not go with"),
    ([LIMIT, "--device", "9:9"], "no device matches"),
])
def test_it_exits_2_where_it_cannot_run(tmp_path, words, complaint):
    run = reproduce(tmp_path, *words)
    assert (run.status, list(tmp_path.iterdir())) == (2, [])
    assert complaint in run.stderr


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").write_text("kept")
    run = reproduce(tmp_path / "file", LIMIT)
    assert (run.status, (tmp_path / "file").read_text()) == (2, "kept")


def test_a_language_finding_carries_its_kernel_and_log(tmp_path):
    run = support.run("language_samples", faults=["fixed", "float_atomics_only_claimed"])
    [finding, *_] = [finding for finding in run.findings if finding["id"].startswith("language_claim_builds/")]
    assert "kernel void" in finding["kernel"] and "error" in finding["build_log"]
    (tmp_path / "result").write_text(json.dumps(run.result))
    assert finding in support.run("report", tmp_path / "result").findings
