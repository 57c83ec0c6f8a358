/* Events, their times and their callbacks, and the protocol of an object's queries. */
#include <string.h>

#include "fault.h"
#include "wrong_calls.h"

#define ON_USER_EVENT .tests = "user_event_info"

FAULT(user_event_starts_queued, ON_USER_EVENT,
      .expect = "event_info_value/CL_EVENT_COMMAND_EXECUTION_STATUS:clCreateUserEvent")
{
    add_to(OBJECTS, CL_EVENT_COMMAND_EXECUTION_STATUS, 1);
}

FAULT(event_count_is_zero, ON_USER_EVENT, .expect = "event_info_unclear/CL_EVENT_REFERENCE_COUNT")
{
    set_uint(OBJECTS, CL_EVENT_REFERENCE_COUNT, 0);
}

static cl_int ignore_buffer_size(struct request request)
{
    if (request.value && request.value_size < served_size(request))
        request.value_size = served_size(request);
    return serve(request);
}

FAULT(event_context_overruns_its_buffer, ON_USER_EVENT, .expect = "event_info_protocol/CL_EVENT_CONTEXT:in_bounds")
{
    intercept(OBJECTS, CL_EVENT_CONTEXT, ignore_buffer_size);
}

static cl_int store_nothing(struct request request)
{
    request.value = NULL;
    return serve(request);
}

FAULT(event_queue_is_not_stored, ON_USER_EVENT, .expect = "event_info_protocol/CL_EVENT_COMMAND_QUEUE:written")
{
    intercept(OBJECTS, CL_EVENT_COMMAND_QUEUE, store_nothing);
}

static cl_int need_a_buffer(struct request request)
{
    return request.value ? serve(request) : CL_INVALID_VALUE;
}

FAULT(event_type_needs_a_buffer, ON_USER_EVENT, .expect = "event_info_protocol/CL_EVENT_COMMAND_TYPE:accepted")
{
    intercept(OBJECTS, CL_EVENT_COMMAND_TYPE, need_a_buffer);
}

FAULT(user_event_has_times, ON_USER_EVENT, .expect = "profiling_info_value/CL_PROFILING_COMMAND_*:user_event")
{
    change_error("clGetEventProfilingInfo", ANY_ERROR, CL_SUCCESS);
}

FAULT(command_ends_before_it_starts, .tests = "marker_commands", .expect = "profiling_info_value/*:order")
{
    set_ulong(OBJECTS, CL_PROFILING_COMMAND_END, 1);
}

FAULT(only_kernels_have_a_completion_time, .tests = "marker_commands", .expect = "profiling_info_value/*:order")
{
    set_ulong(OBJECTS, CL_PROFILING_COMMAND_COMPLETE, 0);
}

FAULT(completion_time_is_four_bytes, .tests = "command_event_info",
      .expect = "profiling_info_protocol/CL_PROFILING_COMMAND_COMPLETE:size")
{
    resize(OBJECTS, CL_PROFILING_COMMAND_COMPLETE, 4);
}

static void say_running(struct reply *reply)
{
    const cl_int running = CL_RUNNING;
    cl_int status;
    memcpy(&status, reply->bytes, sizeof status);
    if (status > CL_RUNNING)
        reply_set(reply, &running, sizeof running);
}

FAULT(waiting_command_is_running, .tests = "command_event_info",
      .expect = "event_order/CL_EVENT_COMMAND_EXECUTION_STATUS")
{
    edit_reply(OBJECTS, CL_EVENT_COMMAND_EXECUTION_STATUS, say_running);
}

static void wait_for_the_first(struct api_call *call)
{
    *argument(call, "num_events") = 1;
    call_below(call);
}

FAULT(wait_ends_with_the_first_event, .tests = "event_waits",
      .expect = "event_order/clWaitForEvents:last event_order/clWaitForEvents:user_event")
{
    intercept_calls("clWaitForEvents", wait_for_the_first);
}

static void call_back_twice(struct api_call *call)
{
    void(CL_CALLBACK * notify)(cl_event, cl_int, void *) =
        ARGUMENT(call, void(CL_CALLBACK *)(cl_event, cl_int, void *), "pfn_notify");
    for (int i = 0; i < 2; i++)
        notify(ARGUMENT(call, cl_event, "event"), CL_COMPLETE, ARGUMENT(call, void *, "user_data"));
    call->error = CL_SUCCESS;
}

FAULT(callbacks_come_at_once_and_twice, .tests = "event_callbacks",
      .expect = "event_callback_called/*:early event_callback_called/*:before event_callback_called/*:after "
                "event_callback_called/CL_COMPLETE:user_event")
{
    intercept_calls("clSetEventCallback", call_back_twice);
}

FAULT(event_calls_give_wrong_codes, .tests = "event_errors", .expect = "event_errors/*:code")
{
    give_wrong_codes("cl*Event clSetUserEventStatus clSetEventCallback clGetEvent*Info clWaitForEvents");
}

FAULT(failed_event_counts_as_complete, .tests = "event_failure",
      .expect = "user_event_fails/clSetUserEventStatus event_failure_spreads/clSetUserEventStatus")
{
    set_argument("clSetUserEventStatus", "execution_status", CL_COMPLETE);
}
