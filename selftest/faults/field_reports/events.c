/* Bugs that real drivers shipped, in events, their times and callbacks. */
#include "fault.h"

static cl_command_type command_of(cl_event event)
{
    cl_command_type type = 0;
    layer_dispatch.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type;
}

static cl_int CL_API_CALL time_markers_at_entry(cl_event event, cl_profiling_info query, size_t size, void *value,
                                                size_t *size_ret)
{
    if (event && (command_of(event) == CL_COMMAND_MARKER || command_of(event) == CL_COMMAND_BARRIER) &&
        query > CL_PROFILING_COMMAND_QUEUED && query <= CL_PROFILING_COMMAND_COMPLETE) {
        FIRED(clGetEventProfilingInfo);
        query = CL_PROFILING_COMMAND_QUEUED;
    }
    return below.clGetEventProfilingInfo(event, query, size, value, size_ret);
}

/* intel/llvm#22641, on Intel's GPU driver */
FAULT(field_marker_ends_before_earlier_work, .tests = "profiling",
      .expect = "profiling_times_ordered/CL_PROFILING_COMMAND_END:*")
{
    HOOK(clGetEventProfilingInfo, time_markers_at_entry);
}

static cl_command_queue released;
static int held;

static void note_release(struct api_call *call)
{
    released = held-- > 0 ? NULL : ARGUMENT(call, cl_command_queue, "command_queue");
    held = held < 0 ? 0 : held;
    call_below(call);
}

static void note_retain(struct api_call *call)
{
    held++;
    call_below(call);
}

static void note_creation(struct api_call *call)
{
    call_below(call);
    if (call->result == released)
        released = NULL;
}

static void use_the_freed_queue(struct api_call *call)
{
    const cl_event *events = ARGUMENT(call, const cl_event *, "event_list");
    cl_command_queue queue = NULL;
    if (events && ARGUMENT(call, cl_uint, "num_events") && events[0])
        layer_dispatch.clGetEventInfo(events[0], CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL);
    if (queue && queue == released)
        call->error = CL_INVALID_COMMAND_QUEUE;
    else
        call_below(call);
}

/* uxlfoundation/oneapi-construction-kit@fa156e1. An error stands for the use of the freed queue. */
FAULT(field_no_wait_after_the_queues_release, .tests = "queue_flush",
      .expect = "queue_is_flushed/clReleaseCommandQueue:wait")
{
    intercept_calls("clCreateCommandQueue*", note_creation);
    intercept_calls("clRetainCommandQueue", note_retain);
    intercept_calls("clReleaseCommandQueue", note_release);
    intercept_calls("clWaitForEvents", use_the_freed_queue);
}

static void notify_only_of_success(struct api_call *call)
{
    void(CL_CALLBACK * notify)(cl_program, void *) =
        ARGUMENT(call, void(CL_CALLBACK *)(cl_program, void *), "pfn_notify");
    void *data = ARGUMENT(call, void *, "user_data");
    if (notify)
        *argument(call, "pfn_notify") = *argument(call, "user_data") = 0;
    call_below(call);
    if (notify && call->error == CL_SUCCESS)
        notify(ARGUMENT(call, cl_program, "program"), data);
}

/* ROCm/clr@8b4eb43 */
FAULT(field_failed_build_has_no_callback, .tests = "program_builds",
      .expect = "program_works/clBuildProgram:failure_callback")
{
    intercept_calls("clBuildProgram", notify_only_of_success);
}
