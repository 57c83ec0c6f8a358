/* Wrong creations, queries, enqueues and copies of a command buffer. */
#include "command_buffer_faults.h"

/* pocl/pocl@24b49c1 */
static void store_through_null(struct api_call *call)
{
    call_below(call);
    if (call->error == CL_SUCCESS && !*argument(call, "event"))
        crash();
}

BUFFER_FAULT(enqueued_buffer_needs_an_event, .tests = "command_buffer_event command_buffer_enqueue",
             .expect = "crash/clEnqueueCommandBufferKHR:no_event")
{
    intercept_calls("clEnqueueCommandBufferKHR", store_through_null);
}

BUFFER_FAULT(
    enqueued_buffer_is_refused,
    .tests = "command_buffer_enqueue command_buffer_lifetime command_buffer_repeated_use command_buffer_in_queue "
             "command_buffer_event",
    .expect = "command_buffer_runs/* command_buffer_order/* command_buffer_created/* command_buffer_keeps_objects/* "
              "command_works/clEnqueueCommandBufferKHR")
{
    fail_call("clEnqueueCommandBufferKHR", CL_INVALID_OPERATION);
}

BUFFER_SWITCH(
    replay_holds_back_only_its_event, .tests = "command_buffer_in_queue command_buffer_two_queues",
    .expect = "command_buffer_order/clEnqueueCommandBufferKHR:wait_list* multi_queue_works/one_device:wait_list")

BUFFER_SWITCH(replay_ignores_substitutes, .tests = "command_buffer_enqueue",
              .expect = "event_info_value/CL_EVENT_COMMAND_QUEUE:*substitute "
                        "profiling_info_value/CL_PROFILING_COMMAND_END:*profiling_substitute")

static void refuse_substitutes(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "num_queues") == 2)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

BUFFER_FAULT(two_substitutes_are_refused, .tests = "command_buffer_two_queues",
             .expect = "multi_queue_works/one_device:substitutes")
{
    intercept_calls("clEnqueueCommandBufferKHR", refuse_substitutes);
}

BUFFER_FAULT(enqueued_buffer_gives_wrong_codes,
             .tests = "command_buffer_enqueue_errors command_buffer_two_queues mutable_dispatch_unset_arguments",
             .expect = "command_buffer_enqueue_errors/*:code")
{
    give_wrong_codes("clEnqueueCommandBufferKHR");
}

FAULT(pending_buffer_is_enqueued_again, .on = "command_buffers_0_9_7", .tests = "command_buffer_repeated_use",
      .expect = "command_buffer_enqueue_errors/clEnqueueCommandBufferKHR:pending")
{
    change_error("clEnqueueCommandBufferKHR", CL_INVALID_OPERATION, CL_SUCCESS);
}

/* pocl/pocl@875e254 */
FAULT(command_buffer_stays_pending_a_while, .on = "command_buffers_0_9_7", .tests = "command_buffer_repeated_use",
      .expect = "command_buffer_runs/clEnqueueCommandBufferKHR:after_wait")
{
    switch_on();
}

BUFFER_FAULT(
    command_buffer_calls_give_wrong_codes, .tests = "command_buffer_lifecycle_errors command_buffer_two_queues",
    .expect = "command_buffer_creation_errors/*:code command_buffer_errors/*:code command_buffer_info_protocol/*")
{
    give_wrong_codes("clCreateCommandBufferKHR clRetainCommandBufferKHR clReleaseCommandBufferKHR "
                     "clFinalizeCommandBufferKHR clGetCommandBufferInfoKHR");
}

static void refuse_empty_list(struct api_call *call)
{
    const cl_properties *properties = ARGUMENT(call, const cl_properties *, "properties");
    if (properties && !properties[0])
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

BUFFER_FAULT(command_buffer_needs_its_options, .tests = "command_buffer_info command_buffer_lifetime",
             .expect = "command_buffer_created/clCreateCommandBufferKHR:empty_properties "
                       "command_buffer_created/clCreateCommandBufferKHR:null_errcode")
{
    intercept_calls("clCreateCommandBufferKHR", refuse_empty_list);
    require_errcode("clCreateCommandBufferKHR");
}

BUFFER_FAULT(unfinalized_buffer_is_not_released, .tests = "command_buffer_lifetime",
             .expect = "command_buffer_created/clReleaseCommandBufferKHR:recording")
{
    change_error("clReleaseCommandBufferKHR", CL_SUCCESS, CL_INVALID_OPERATION);
    only_call(2);
}

BUFFER_SWITCH(command_buffer_leaks_memory_objects, .tests = "command_buffer_lifetime",
              .expect = "command_buffer_keeps_objects/clReleaseCommandBufferKHR:clCommand*")

BUFFER_FAULT(command_buffer_queues_are_wrong, .tests = "command_buffer_info command_buffer_two_queues",
             .expect = "command_buffer_info_value/CL_COMMAND_BUFFER_QUEUES_KHR "
                       "command_buffer_info_value/CL_COMMAND_BUFFER_QUEUES_KHR:two_queues")
{
    add_to(OBJECTS, CL_COMMAND_BUFFER_QUEUES_KHR, 8);
}

static void drop_last_property(struct reply *reply)
{
    if (reply->size > sizeof(cl_properties))
        reply_resize(reply, reply->size - sizeof(cl_properties));
}

BUFFER_FAULT(command_buffer_properties_lack_their_end, .tests = "command_buffer_info",
             .expect = "command_buffer_info_value/CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:*")
{
    edit_reply(OBJECTS, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, drop_last_property);
}

static void hide_state_2(struct reply *reply)
{
    if (reply->error == CL_SUCCESS && reply->bytes[0] == 2)
        reply->bytes[0] = STATE_EXECUTABLE;
}

FAULT(command_buffer_is_never_pending, .on = "command_buffers_0_9_7", .tests = "command_buffer_info",
      .expect = "command_buffer_info_value/CL_COMMAND_BUFFER_STATE_KHR:pending")
{
    edit_reply(OBJECTS, CL_COMMAND_BUFFER_STATE_KHR, hide_state_2);
}

BUFFER_FAULT(command_buffer_is_executable_without_arguments, .tests = "mutable_dispatch_unset_arguments",
             .expect = "command_buffer_info_value/CL_COMMAND_BUFFER_STATE_KHR:no_arguments "
                       "command_buffer_info_value/CL_COMMAND_BUFFER_STATE_KHR:some_arguments")
{
    edit_reply(OBJECTS, CL_COMMAND_BUFFER_STATE_KHR, hide_state_2);
}

BUFFER_FAULT(command_buffer_count_stands_still, .tests = "command_buffer_info",
             .expect = "command_buffer_info_unclear/CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR*")
{
    set_uint(OBJECTS, CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR, 1);
}

static cl_int ignore_size(struct request request)
{
    if (request.value && request.value_size < served_size(request))
        return CL_SUCCESS;
    return serve(request);
}

BUFFER_FAULT(command_buffer_queries_take_short_buffers, .tests = "command_buffer_info mutable_command_info",
             .expect = "command_buffer_info_protocol/CL_COMMAND_BUFFER_NUM_QUEUES_KHR:short_buffer "
                       "mutable_command_info_protocol/CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR:short_buffer")
{
    intercept(OBJECTS, CL_COMMAND_BUFFER_NUM_QUEUES_KHR, ignore_size);
    intercept(OBJECTS, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, ignore_size);
}

BUFFER_FAULT(remapping_is_refused, .tests = "command_buffer_remap",
             .expect = "command_buffer_remaps/clRemapCommandBufferKHR")
{
    fail_call("clRemapCommandBufferKHR", CL_INVALID_OPERATION);
}

BUFFER_SWITCH(remap_drops_commands, TWO_THREADED_DEVICES, .tests = "command_buffer_remap",
              .expect = "command_buffer_remaps/clRemapCommandBufferKHR:*")

BUFFER_SWITCH(remap_drops_dependencies, .tests = "command_buffer_remap",
              .expect = "command_buffer_remaps/clRemapCommandBufferKHR:sync_points")

BUFFER_FAULT(remapping_mishandles_errors, .tests = "command_buffer_remap*",
             .expect = "command_buffer_remap_errors/*:code command_buffer_remaps/clRemapCommandBufferKHR:null_errcode")
{
    give_wrong_codes("clRemapCommandBufferKHR");
    require_errcode("clRemapCommandBufferKHR");
}
