/* Wrong updates of a recorded kernel. */
#include "command_buffer_faults.h"

BUFFER_SWITCH(update_ignores_offset, .tests = "mutable_dispatch_updates mutable_command_info",
              .expect =
                  "mutable_update_works/*offset mutable_update_works/*:all_fields mutable_update_works/*:work_dim_0 "
                  "mutable_command_info_value/CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR:updated")

BUFFER_SWITCH(update_ignores_local_size, .tests = "mutable_dispatch_updates",
              .expect = "mutable_update_works/clUpdateMutableCommandsKHR:local_size")

BUFFER_SWITCH(update_changes_the_kernel_object, .tests = "mutable_dispatch_sequences",
              .expect = "mutable_update_works/clUpdateMutableCommandsKHR:kernel_object")

BUFFER_SWITCH(failed_update_is_kept, .tests = "mutable_dispatch_sequences",
              .expect = "mutable_update_works/clUpdateMutableCommandsKHR:failed")

static void keep_first_config(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "num_configs") > 1)
        *argument(call, "num_configs") = 1;
    call_below(call);
}

BUFFER_FAULT(update_heeds_first_config_only, .tests = "mutable_dispatch_sequences",
             .expect = "mutable_update_works/clUpdateMutableCommandsKHR:two_configs")
{
    intercept_calls("clUpdateMutableCommandsKHR", keep_first_config);
}

FAULT(update_refuses_work_dim_0, .on = "command_buffers_0_9_7", .tests = "mutable_dispatch_updates",
      .expect = "mutable_update_unclear/clUpdateMutableCommandsKHR:work_dim_0")
{
    switch_on();
}

BUFFER_FAULT(update_gives_wrong_codes, .tests = "mutable_dispatch_errors", .expect = "mutable_dispatch_errors/*:code")
{
    give_wrong_codes("clUpdateMutableCommandsKHR clGetMutableCommandInfoKHR");
}

BUFFER_FAULT(kernel_without_arguments_is_refused, .tests = "mutable_dispatch_unset_arguments",
             .expect = "mutable_update_works/clCommandNDRangeKernelKHR:unset_arguments")
{
    fail_call("clCommandNDRangeKernelKHR", CL_INVALID_KERNEL_ARGS);
}

BUFFER_FAULT(kernel_with_updated_arguments_never_runs, .tests = "mutable_dispatch_unset_arguments",
             .expect = "mutable_update_works/clUpdateMutableCommandsKHR:unset_arguments")
{
    fail_call("clEnqueueCommandBufferKHR", CL_INVALID_OPERATION);
}

BUFFER_FAULT(mutable_command_has_wrong_type, .tests = "mutable_command_info",
             .expect = "mutable_command_info_value/CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR")
{
    set_uint(OBJECTS, CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR, CL_COMMAND_COMMAND_BUFFER_KHR);
}
