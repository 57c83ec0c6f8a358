"""What counts as a fault's proof, and that nothing is left out in silence."""

from dataclasses import replace

import support
import test_faults
from support import fault_runner


def named(name):
    [fault] = [fault for fault in test_faults.layer_faults() if fault.name == name]
    return fault


def test_a_finding_that_the_driver_has_anyway_proves_nothing(capsys):
    fault = named("parameter_size_one_short")
    assert fault_runner.run_faults([fault])
    assert "SKIPPED" not in capsys.readouterr().out

    shared = replace(fault, control=fault.setup)
    assert not fault_runner.run_faults([shared])
    assert "appears without the fault too" in capsys.readouterr().out

    assert fault_runner.run_faults([replace(shared, may_share_bug=True)])
    said = capsys.readouterr().out
    assert f"SKIPPED {fault.name}: this driver has limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE without" in said
    assert "0 of 1 faults" in said


def test_a_shared_bug_excuses_no_missing_finding(capsys):
    fault = named("parameter_size_one_short")
    wider = replace(fault, control=fault.setup, may_share_bug=True, expect=fault.expect | {"limit_minimum/OTHER"})
    assert not fault_runner.run_faults([wider])
    assert "limit_minimum/OTHER is missing" in capsys.readouterr().out


def test_a_fault_that_is_left_out_is_named_with_its_reason(capsys):
    assert fault_runner.run_faults([replace(named("parameter_size_one_short"), left_out="the reason")])
    assert "SKIPPED parameter_size_one_short: the reason\n" in capsys.readouterr().out


def test_only_a_later_pocl_may_leave_a_fault_out():
    strict = [fault for fault in test_faults.layer_faults()
              if fault.base == test_faults.NULL_BASE or support.pocl_release() == (3, 1)]
    assert len(strict) > 300
    assert [fault.name for fault in strict if fault.left_out or fault.may_share_bug] == []


def test_a_test_that_needs_real_work_cannot_pass_on_the_null_driver():
    run = support.run("buffer_transfers", env={"OCL_ICD_VENDORS": support.NULL_ICD})
    assert run.test("device_info.buffer_transfers")["status"] == "crash"
    assert "needs a real driver" in run.output
