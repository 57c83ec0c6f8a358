/* Faults of cl_khr_semaphore, on top of selftest/drivers/reference. */
#include "switches.h"

#define CREATE "/clCreateSemaphoreWithPropertiesKHR"
#define WAIT "/clEnqueueWaitSemaphoresKHR"
#define SIGNAL "/clEnqueueSignalSemaphoresKHR"
#define BOTH(rule) #rule WAIT " " #rule SIGNAL
#define BOTH_CODE(rule) #rule WAIT ":code " #rule SIGNAL ":code"

/* Every test of the extension that has no pause in it. */
#define CALLS                                                                                     \
    .tests = "semaphore_create semaphore_create_errors semaphore_queries semaphore_query_errors " \
             "semaphore_payload semaphore_retain semaphore_events semaphore_enqueue_errors "      \
             "semaphore_other_context semaphore_failed_event semaphore_signal_several"
#define TWO .tests = "semaphore_*two_devices", TWO_THREADED_DEVICES
#define ORDER                                                                                                   \
    .tests = "semaphore_order semaphore_*_event_list semaphore_wait_first semaphore_reuse semaphore_*_several " \
             "semaphore_out_of_order semaphore_relay semaphore_release_in_use"

REFERENCE_FAULT(device_list_must_come_last, CALLS, .expect = "semaphore_created" CREATE)
REFERENCE_FAULT(creation_needs_error_pointer, CALLS, .expect = "semaphore_error_code_optional" CREATE)
REFERENCE_FAULT(failed_creation_gives_handle, CALLS, .expect = "semaphore_refused_is_null" CREATE)
REFERENCE_FAULT(failed_creation_without_errcode_gives_handle, .tests = "semaphore_create",
                .expect = "semaphore_error_code_optional" CREATE)
REFERENCE_FAULT(semaphore_null_context_code, CALLS, .expect = "semaphore_null_context_refused" CREATE ":code")
REFERENCE_FAULT(semaphore_type_optional, CALLS, .expect = "semaphore_type_required" CREATE)
REFERENCE_FAULT(semaphore_type_twice, CALLS, .expect = "semaphore_repeated_property_refused" CREATE)
REFERENCE_FAULT(unknown_semaphore_property_ignored, CALLS, .expect = "semaphore_bad_property_refused" CREATE)
REFERENCE_VARIANT(bad_property_is_invalid_value, CALLS, .expect = "semaphore_bad_property_code" CREATE)
REFERENCE_FAULT(device_list_optional, TWO, .expect = "semaphore_device_list_required" CREATE)
REFERENCE_FAULT(two_devices_listed, TWO, .expect = "semaphore_one_device_listed" CREATE)
REFERENCE_FAULT(foreign_device_listed, TWO, .expect = "semaphore_foreign_device_refused" CREATE)

REFERENCE_FAULT(device_list_query_refused, CALLS,
                .expect = "semaphore_query_answers/CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR")
REFERENCE_VARIANT(device_list_query_terminated, CALLS,
                  .expect = "semaphore_query_unterminated/CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR")
REFERENCE_FAULT(payload_of_four_bytes, .tests = "semaphore_queries",
                .expect = "semaphore_query_answers/CL_SEMAPHORE_PAYLOAD_KHR")
REFERENCE_FAULT(semaphore_properties_sorted, CALLS, .expect = "semaphore_query_value/CL_SEMAPHORE_PROPERTIES_KHR")
REFERENCE_FAULT(semaphore_keeps_callers_properties, .tests = "semaphore_queries",
                .expect = "semaphore_query_value/CL_SEMAPHORE_PROPERTIES_KHR")
REFERENCE_FAULT(context_forgotten_after_wait, .tests = "semaphore_queries*",
                .expect = "semaphore_query_value/CL_SEMAPHORE_CONTEXT_KHR")
REFERENCE_FAULT(semaphore_type_written_as_property, .tests = "semaphore_queries",
                .expect = "semaphore_query_in_bounds/CL_SEMAPHORE_TYPE_KHR")
REFERENCE_FAULT(short_query_buffer_taken, CALLS, .expect = "semaphore_query_short_buffer/CL_SEMAPHORE_CONTEXT_KHR")
REFERENCE_FAULT(unknown_semaphore_query_answered, CALLS, .expect = "semaphore_query_unknown/clGetSemaphoreInfoKHR")
REFERENCE_FAULT(new_semaphore_signaled, CALLS, .expect = "semaphore_payload_value/CL_SEMAPHORE_PAYLOAD_KHR")
REFERENCE_FAULT(payload_always_zero, CALLS, .expect = "semaphore_payload_value/CL_SEMAPHORE_PAYLOAD_KHR")
REFERENCE_FAULT(payload_set_by_the_call, .tests = "semaphore_payload*",
                .expect = "semaphore_signaled_on_completion" SIGNAL)
REFERENCE_VARIANT(reference_count_stuck, CALLS, .expect = "semaphore_reference_count/CL_SEMAPHORE_REFERENCE_COUNT_KHR")
REFERENCE_FAULT(retain_takes_null, CALLS, .expect = "semaphore_null_refused/clRetainSemaphoreKHR")
REFERENCE_FAULT(release_crashes_on_null, CALLS, .expect = "crash/clReleaseSemaphoreKHR")
REFERENCE_FAULT(release_frees_the_waiters, ORDER, .expect = "semaphore_outlives_release/clReleaseSemaphoreKHR")
REFERENCE_FAULT(release_refused_while_in_use, .tests = "semaphore_release_in_use",
                .expect = "semaphore_outlives_release/clReleaseSemaphoreKHR")

REFERENCE_FAULT(wait_is_a_marker, CALLS, .expect = "semaphore_event_info" WAIT)
REFERENCE_FAULT(signal_is_a_marker, CALLS, .expect = "semaphore_event_info" SIGNAL)
REFERENCE_FAULT(semaphore_null_queue_code, CALLS, .expect = BOTH_CODE(semaphore_null_queue_refused))
REFERENCE_FAULT(zero_semaphores_taken, CALLS, .expect = BOTH(semaphore_zero_count_refused))
REFERENCE_FAULT(second_null_semaphore_code, CALLS, .expect = BOTH_CODE(semaphore_null_refused))
REFERENCE_FAULT(semaphore_null_event_code, CALLS, .expect = BOTH_CODE(semaphore_bad_wait_list_refused))
REFERENCE_FAULT(semaphore_takes_event_list_without_count, CALLS, .expect = BOTH(semaphore_bad_wait_list_refused))
REFERENCE_FAULT(foreign_semaphore_taken, CALLS, .expect = BOTH(semaphore_other_context_refused))
REFERENCE_FAULT(second_foreign_semaphore_taken, CALLS, .expect = BOTH(semaphore_other_context_refused))
REFERENCE_FAULT(semaphore_foreign_event_code, CALLS, .expect = BOTH_CODE(semaphore_other_context_event_refused))
REFERENCE_FAULT(semaphore_failed_event_code, CALLS, .expect = BOTH_CODE(semaphore_failed_event_refused))
REFERENCE_FAULT(semaphore_works_on_any_device, TWO, .expect = BOTH(semaphore_other_device_refused))

/* The Khronos CTS passes the first of these. */
REFERENCE_FAULT(wait_does_not_wait, ORDER, .expect = "semaphore_wait_waits" WAIT)
REFERENCE_FAULT(wait_needs_queued_signal, ORDER, .expect = "semaphore_wait_before_signal" WAIT)
REFERENCE_FAULT(wait_trusts_its_own_queue, .tests = "semaphore_out_of_order", .expect = "semaphore_wait_waits" WAIT)
REFERENCE_FAULT(wait_lets_later_work_pass, ORDER, .expect = "semaphore_wait_holds_later_work" WAIT)
REFERENCE_FAULT(wait_keeps_signal, .tests = "semaphore_reuse semaphore_payload",
                .expect = "semaphore_wait_consumes" WAIT " semaphore_payload_reset/CL_SEMAPHORE_PAYLOAD_KHR")
REFERENCE_FAULT(wait_consumes_first_only, .tests = "semaphore_wait_several", .expect = "semaphore_wait_consumes" WAIT)
REFERENCE_FAULT(wait_forgets_last_semaphore, ORDER, .expect = "semaphore_wait_all" WAIT)
REFERENCE_FAULT(signal_forgets_last_semaphore, CALLS, .expect = "semaphore_signal_all" SIGNAL)
REFERENCE_FAULT(wait_heeds_first_event_only, ORDER, .expect = "semaphore_after_event_list" WAIT)
REFERENCE_FAULT(signal_heeds_first_event_only, ORDER, .expect = "semaphore_after_event_list" SIGNAL)
REFERENCE_FAULT(wait_jumps_the_queue, ORDER, .expect = "semaphore_after_earlier_work" WAIT)
REFERENCE_FAULT(signal_jumps_the_queue, ORDER, .expect = "semaphore_after_earlier_work" SIGNAL)
REFERENCE_FAULT(signal_jumps_a_barrier, ORDER, .expect = "semaphore_after_earlier_work" SIGNAL)
REFERENCE_FAULT(data_stale_after_wait, ORDER, .expect = "semaphore_data_visible" WAIT)
REFERENCE_FAULT(signal_does_not_signal, .tests = "semaphore_* opaque_fd_* sync_fd_*", .arguments = "--timeout 3",
                .expect = "timeout/cl_khr_semaphore semaphore_payload_value/CL_SEMAPHORE_PAYLOAD_KHR")
/* Each of these hangs in many tests, and must cost one timeout. */
REFERENCE_FAULT(signal_with_event_is_lost, .tests = "semaphore_order semaphore_reuse semaphore_relay",
                .arguments = "--timeout 3", .expect = "timeout/cl_khr_semaphore")
REFERENCE_FAULT(semaphore_works_once, .tests = "semaphore_reuse semaphore_relay semaphore_wait_several",
                .arguments = "--timeout 3", .expect = "timeout/cl_khr_semaphore")

REFERENCE_VARIANT(semaphore_list_read_late, .tests = "semaphore_list_reused", .expect = BOTH(semaphore_list_copied))
REFERENCE_VARIANT(out_of_order_queue_runs_in_order, .tests = "semaphore_out_of_order")
REFERENCE_VARIANT(wait_blocks, ORDER)
REFERENCE_VARIANT(signal_blocks, ORDER)
REFERENCE_VARIANT(release_blocks, .tests = "semaphore_release_in_use")

FAULT(signal_blocks_and_wait_keeps_it, .on = "signal_blocks", .tests = "semaphore_reuse",
      .expect = "semaphore_wait_consumes" WAIT)
{
    switch_on();
}

FAULT(semaphore_function_missing, .on = "reference", CALLS, .expect = "extension_function_present" WAIT)
{
    hide_function("clEnqueueWaitSemaphoresKHR");
}

FAULT(null_semaphore_codes, .on = "reference",
      .tests = "semaphore_query_errors semaphore_export_errors sync_fd_reimport_errors",
      .expect = "semaphore_null_refused/clGetSemaphoreInfoKHR:code semaphore_null_refused/clReleaseSemaphoreKHR:code "
                "semaphore_null_refused/clGetSemaphoreHandleForTypeKHR:code "
                "semaphore_null_refused/clReImportSemaphoreSyncFdKHR:code "
                "sync_fd_reimport_needs_sync_fd/clReImportSemaphoreSyncFdKHR:code")
{
    change_error("clGetSemaphore*", CL_INVALID_SEMAPHORE_KHR, CL_INVALID_VALUE);
    change_error("clRe[lI]*Semaphore*", CL_INVALID_SEMAPHORE_KHR, CL_INVALID_VALUE);
}

FAULT(semaphore_outside_context_code, .on = "reference", TWO, .expect = BOTH_CODE(semaphore_other_device_refused))
{
    change_error("clEnqueue*SemaphoresKHR", CL_INVALID_CONTEXT, CL_INVALID_DEVICE);
}

FAULT(signal_stores_no_event, .on = "reference", .tests = "semaphore_events", .expect = "semaphore_event_info" SIGNAL)
{
    set_argument("clEnqueueSignalSemaphoresKHR", "event", 0);
}

FAULT(semaphore_commands_have_no_start, .on = "reference", .tests = "semaphore_profiling memory_acquire_profiling",
      .expect = "profiling_info_value/CL_PROFILING_COMMAND_START:clEnqueue*SemaphoresKHR "
                "profiling_info_value/CL_PROFILING_COMMAND_START:clEnqueue*ExternalMemObjectsKHR")
{
    refuse_with(OBJECTS, CL_PROFILING_COMMAND_START, CL_PROFILING_INFO_NOT_AVAILABLE);
}

static void fail_afterwards(struct api_call *call)
{
    call_below(call);
    call->error = CL_INVALID_SEMAPHORE_KHR;
}

/* That test leaves its semaphores for the harness to release. */
FAULT(semaphore_release_reports_failure, .on = "reference", .tests = "semaphore_create",
      .expect = "call_succeeds/clReleaseSemaphoreKHR")
{
    intercept_calls("clReleaseSemaphoreKHR", fail_afterwards);
}
