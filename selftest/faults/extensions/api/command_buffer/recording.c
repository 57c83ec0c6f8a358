/* Recorded commands that do the wrong thing, in the wrong order, or are wrongly accepted. */
#include "command_buffer_faults.h"

BUFFER_FAULT(recorded_copy_ignores_source_offset, .tests = "command_buffer_buffers",
             .expect = "recorded_command_works/clCommandCopyBufferKHR")
{
    set_argument("clCommandCopyBufferKHR", "src_offset", 0);
}

static void flatten_region(struct api_call *call)
{
    const size_t *region = ARGUMENT(call, const size_t *, "region");
    const size_t flat[] = { region[0], region[1], 1 };
    *argument(call, "region") = (uintptr_t)flat;
    call_below(call);
}

BUFFER_FAULT(
    recorded_image_fill_has_one_slice, .tests = "command_buffer_images",
    .expect = "recorded_command_works/clCommandFillImageKHR:2d_array recorded_command_works/clCommandFillImageKHR:3d")
{
    intercept_calls("clCommandFillImageKHR", flatten_region);
}

static void swap_pointers(struct api_call *call)
{
    uintptr_t source = *argument(call, "src_ptr");
    *argument(call, "src_ptr") = *argument(call, "dst_ptr");
    *argument(call, "dst_ptr") = source;
    call_below(call);
}

BUFFER_FAULT(recorded_svm_copy_goes_backwards, .tests = "command_buffer_svm",
             .expect = "recorded_command_works/clCommandSVMMemcpyKHR")
{
    intercept_calls("clCommandSVMMemcpyKHR", swap_pointers);
}

static void fill_at_once_too(struct api_call *call)
{
    call_below(call);
    if (call->error == CL_SUCCESS)
        driver.clEnqueueFillBuffer(ARGUMENT(call, cl_command_buffer_khr, "command_buffer")->queues[0],
                                   ARGUMENT(call, cl_mem, "buffer"), ARGUMENT(call, const void *, "pattern"),
                                   ARGUMENT(call, size_t, "pattern_size"), ARGUMENT(call, size_t, "offset"),
                                   ARGUMENT(call, size_t, "size"), 0, NULL, NULL);
}

BUFFER_FAULT(recorded_fill_runs_at_once, .tests = "command_buffer_buffers",
             .expect = "recorded_command_works/clCommandFillBufferKHR:early")
{
    intercept_calls("clCommandFillBufferKHR", fill_at_once_too);
}

BUFFER_SWITCH(recorded_fill_reads_pattern_late, .tests = "command_buffer_buffers",
              .expect = "recorded_command_works/clCommandFillBufferKHR:reused_arrays")

BUFFER_FAULT(recorded_rect_stores_no_sync_point, .tests = "command_buffer_buffers",
             .expect = "recorded_command_works/clCommandCopyBufferRectKHR:sync_point")
{
    set_argument("clCommandCopyBufferRectKHR", "sync_point", 0);
}

/* pocl/pocl@5262632 */
BUFFER_SWITCH(replay_takes_current_arguments, .tests = "command_buffer_kernel_state",
              .expect = "recorded_kernel_works/*:later_values recorded_kernel_works/*:later_buffers "
                        "recorded_kernel_works/*:later_image recorded_kernel_works/*:values_between_runs "
                        "recorded_kernel_works/*:recorded_twice")

BUFFER_FAULT(recorded_kernel_ignores_offset, .tests = "command_buffer_kernel_state",
             .expect = "recorded_kernel_works/clCommandNDRangeKernelKHR")
{
    set_argument("clCommandNDRangeKernelKHR", "global_work_offset", 0);
}

BUFFER_FAULT(kernels_for_command_buffers_do_not_build, .tests = "command_buffer_kernel_state",
             .expect = "compiler_works/CL_DEVICE_COMPILER_AVAILABLE")
{
    fail_call("clBuildProgram", CL_BUILD_PROGRAM_FAILURE);
}

BUFFER_FAULT(recorded_printf_is_refused, .tests = "command_buffer_printf",
             .expect = "command_buffer_capability/CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR")
{
    fail_call("clCommandNDRangeKernelKHR", CL_INVALID_OPERATION);
}

FAULT(recorded_printf_is_accepted, .on = "least_command_buffers", .tests = "command_buffer_printf",
      .expect = "command_buffer_capability/CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR:absent")
{
    change_error("clCommandNDRangeKernelKHR", CL_INVALID_OPERATION, CL_SUCCESS);
}

static void keep_first_sync_point(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "num_sync_points_in_wait_list") > 1)
        *argument(call, "num_sync_points_in_wait_list") = 1;
    call_below(call);
}

BUFFER_FAULT(
    recorded_commands_heed_first_sync_point_only, .tests = "command_buffer_sync_points",
    .expect =
        "command_buffer_order/clCommandCopyImageKHR:waits command_buffer_order/clCommandBarrierWithWaitListKHR:waits")
{
    intercept_calls("clCommandCopyImageKHR", keep_first_sync_point);
    intercept_calls("clCommandBarrierWithWaitListKHR", keep_first_sync_point);
}

static void drop_sync_points(struct api_call *call)
{
    *argument(call, "num_sync_points_in_wait_list") = 0;
    *argument(call, "sync_point_wait_list") = 0;
    call_below(call);
}

BUFFER_FAULT(recorded_copy_ignores_sync_points, .tests = "command_buffer_in_order command_buffer_two_queues",
             .expect = "command_buffer_order/long_chain:sync_points multi_queue_works/one_device")
{
    intercept_calls("clCommandCopyBufferKHR", drop_sync_points);
}

BUFFER_SWITCH(recorded_barrier_holds_nothing_back, .tests = "command_buffer_sync_points",
              .expect = "command_buffer_order/clCommandBarrierWithWaitListKHR "
                        "command_buffer_order/clCommandBarrierWithWaitListKHR:waits")

BUFFER_SWITCH(recording_ignores_in_order_queue, .tests = "command_buffer_in_order",
              .expect = "command_buffer_order/*:in_order command_buffer_order/*:out_of_order_substitute")

BUFFER_FAULT(recording_after_finalizing_succeeds, .tests = "command_buffer_buffer_errors",
             .expect = "recording_errors/clCommand*KHR:finalized")
{
    change_error("clCommand*KHR", CL_INVALID_OPERATION, CL_SUCCESS);
}

BUFFER_FAULT(recording_gives_wrong_codes,
             .tests = "command_buffer_kernel_errors command_buffer_image_errors command_buffer_svm_errors "
                      "command_buffer_two_queues mutable_dispatch_errors",
             .expect = "recording_errors/clCommand*KHR:*:code")
{
    give_wrong_codes("clCommand*KHR");
}
