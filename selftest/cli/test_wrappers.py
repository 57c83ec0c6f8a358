"""The wrappers of the registry's functions, shown with the tests of selftest/probe/wrappers.c."""

import re

import pytest

import support

BUFFERS = "cl_khr_command_buffer"
DISPATCH = "cl_khr_command_buffer_mutable_dispatch"
ADDRESS = "cl_ext_buffer_device_address"


def probe(name, *arguments, **options):
    """Gives the run and the case. The run's standard output is the trace."""
    run = support.run(f"probe.{name}", "--trace", "-", *arguments, program=support.PROBE, **options)
    return run, run.test(f"probe.{name}")


def with_revisions(name, revisions, *faults):
    numbers = {extension: sum(int(part) << shift for part, shift in zip(revision.split("."), (22, 12, 0)))
               for extension, revision in revisions.items()}
    return probe(name, faults=["has_the_revisions_asked_for", *faults], env=numbers)


def calls_of(run, function):
    return re.findall(rf" probe\.\w+ {function}\((.*)", run.stdout)


@pytest.mark.parametrize("name, revisions, given", [
    ("copies", {BUFFERS: "0.9.0"}, "copy 3 5 7"),
    ("copies", {BUFFERS: "0.9.4"}, "copy 3 5 7"),
    ("copies", {BUFFERS: "0.9.5"}, "without properties copy 3 5 7"),
    ("copies", {BUFFERS: "1.0.0", DISPATCH: "0.9.3"}, "without properties copy 3 5 7"),
    ("copies_with_properties", {BUFFERS: "0.9.8"}, "with properties copy 3 5 7"),
    ("copies_on_a_thread", {BUFFERS: "0.9.0"}, "copy 3 5 7"),
    ("updates_commands", {DISPATCH: "0.9.1"}, "base of type 0: type 1 with 2 dimensions; type 1 with 3 dimensions;"),
    ("updates_commands", {DISPATCH: "0.9.2"}, "array: type 0 with 2 dimensions; type 0 with 3 dimensions;"),
    ("sets_a_device_pointer", {ADDRESS: "1.0.2"}, "address 4096"),
    ("sets_a_device_pointer", {ADDRESS: "1.1.0"}, "address 4096"),
])
def test_a_call_has_the_signature_of_the_listed_revision(name, revisions, given):
    _, case = with_revisions(name, revisions)
    assert (case["status"], case["driver_output"].strip()) == ("pass", given)


@pytest.mark.parametrize("name, revisions, reason", [
    ("copies", {}, f"clCommandCopyBufferKHR needs {BUFFERS}"),
    ("copies", {BUFFERS: "0.0.0"}, "which the driver does not give"),
    ("copies", {BUFFERS: "0.99.0"}, f"not known for {BUFFERS} 0.99.0"),
    ("copies", {BUFFERS: "1.0.0", DISPATCH: "0.9.2"}, f"not known for {BUFFERS} 1.0.0"),
    ("copies_on_a_thread", {BUFFERS: "0.0.0"}, "which the driver does not give"),
    ("copies_with_properties", {BUFFERS: "0.9.4"}, f"needs {BUFFERS} 0.9.5, and the driver has 0.9.4"),
    ("updates_commands", {DISPATCH: "0.0.0"}, "which the driver does not give"),
    ("sets_a_device_pointer", {ADDRESS: "1.0.1"}, f"needs {ADDRESS} 1.0.2"),
    ("sets_a_device_pointer", {ADDRESS: "2.0.0"}, "is not known"),
])
def test_no_call_is_made_where_no_signature_is_known_to_fit(name, revisions, reason):
    _, case = with_revisions(name, revisions)
    assert (case["status"], case["findings"], case.get("driver_output"), case.get("log")) == ("skip", [], None, None)
    assert reason in case["reason"]


def test_a_peer_calls_extensions_too():
    assert with_revisions("copies_in_a_peer", {BUFFERS: "0.9.0"})[1]["status"] == "pass"


@pytest.mark.parametrize("name", ["copies", "copies_on_a_thread", "copies_if_it_can"])
def test_a_listed_extension_without_its_function_is_an_error(name):
    run, _ = with_revisions(name, {BUFFERS: "0.9.5"}, "lacks_the_copy_command")
    assert (run.status, run.finding_ids) == (1, {"extension_function_present/clCommandCopyBufferKHR"})


def test_a_test_can_do_without_a_function():
    _, case = with_revisions("copies_if_it_can", {})
    assert (case["status"], case.get("driver_output")) == ("pass", None)


def test_the_drivers_own_command_buffers_run_and_are_released():
    run, case = probe("records_commands")
    assert case["status"] == "pass"
    assert calls_of(run, "clReleaseCommandBufferKHR") == ["command_buffer=command_buffer1) = CL_SUCCESS"] * 2
    assert len(calls_of(run, "clReleaseEvent")) == 1


def test_a_semaphores_references_are_counted():
    run, _ = probe("leaves_a_semaphore", faults=["reference"])
    assert calls_of(run, "clReleaseSemaphoreKHR") == ["sema_object=semaphore1) = CL_SUCCESS"] * 3


def test_each_allocation_is_freed_once():
    run, _ = probe("leaves_an_allocation")
    first, _, third = (call.split()[-1] for call in calls_of(run, "clSVMAlloc"))
    assert calls_of(run, "clSVMFree") == [f"context=context1, svm_pointer={address})" for address in (first, third)]


def test_nothing_is_freed_in_a_context_that_is_gone():
    run, case = probe("outlives_its_context")
    assert (case["status"], len(calls_of(run, "clSVMAlloc")), calls_of(run, "clSVMFree")) == ("pass", 1, [])


def test_a_null_count_reaches_the_driver_and_the_objects_are_still_released():
    run, case = probe("asks_for_no_counts", faults=["prints_count_pointers"])
    assert case["driver_output"].splitlines() == ["num_devices_ret is NULL", "num_kernels_ret is NULL"]
    assert calls_of(run, "clReleaseDevice") == ["device=device2) = CL_SUCCESS"]
    assert len(calls_of(run, "clReleaseKernel")) == 2


@pytest.mark.parametrize("name, fault, questions", [
    ("leaves_a_sub_device", "lets_go_of_queues_late", 4),
    ("leaves_a_sub_device", "never_lets_go_of_queues", 100),
    ("leaves_a_queue", "never_lets_go_of_queues", 0),
])
def test_only_a_sub_devices_queue_waits_for_the_driver_to_let_go(name, fault, questions):
    run, case = probe(name, faults=[fault])
    calls = re.findall(r" probe\.\w+ (clReleaseCommandQueue|clGetCommandQueueInfo)\(", run.stdout)
    assert (case["status"], calls) == ("pass", ["clGetCommandQueueInfo"] * questions + ["clReleaseCommandQueue"])


def test_a_failed_prerequisite_names_the_call_that_gave_its_code():
    assert probe("tidies_before_judging")[0].finding_ids == {"call_succeeds/clCreateBuffer"}


def test_an_unknown_fact_ends_the_test_where_it_is_asked_for():
    assert probe("asks_for_the_version")[0].finding_ids == {"probe_call/before", "probe_call/after"}
    run, case = probe("asks_for_the_version", faults=["version_unknowable"])
    assert run.finding_ids == {"probe_call/before", "version_format/CL_DEVICE_VERSION"}
    assert (case.get("log"), len(calls_of(run, "clReleaseMemObject"))) == (None, 1)
