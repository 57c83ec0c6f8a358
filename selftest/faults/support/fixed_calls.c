#include "fixed_calls.h"

#include "fault.h"

/* Whether a list that has elements is NULL, or holds NULL. */
static bool lacks_element(struct api_call *call, const char *count_name, const char *list_name, bool list_may_be_null)
{
    if (!has_argument(call, list_name))
        return false;
    void *const *list = ARGUMENT(call, void *const *, list_name);
    cl_uint count = ARGUMENT(call, cl_uint, count_name);
    for (cl_uint i = 0; list && i < count; i++) {
        if (!list[i])
            return true;
    }
    return !list && count > 0 && !list_may_be_null;
}

static void check_program_lists(struct api_call *call)
{
    if (lacks_element(call, "num_devices", "device_list", true))
        call->error = CL_INVALID_DEVICE;
    else if (lacks_element(call, "count", "strings", false) ||
             lacks_element(call, "num_input_headers", "input_headers", false) ||
             lacks_element(call, "num_input_headers", "header_include_names", false) ||
             (has_argument(call, "binaries") && !*argument(call, "binaries")))
        call->error = CL_INVALID_VALUE;
    else if (lacks_element(call, "num_input_programs", "input_programs", true))
        call->error = CL_INVALID_PROGRAM;
    else
        call_below(call);
}

static cl_context context_of_event(cl_event event)
{
    cl_context context = NULL;
    layer_dispatch.clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

static void check_launch(struct api_call *call)
{
    const cl_event *events = ARGUMENT(call, const cl_event *, "event_wait_list");
    cl_uint count = ARGUMENT(call, cl_uint, "num_events_in_wait_list");
    cl_context context = NULL;
    layer_dispatch.clGetKernelInfo(ARGUMENT(call, cl_kernel, "kernel"), CL_KERNEL_CONTEXT, sizeof(cl_context), &context,
                                   NULL);
    if (!context)
        call->error = CL_INVALID_KERNEL;
    else if (lacks_element(call, "num_events_in_wait_list", "event_wait_list", false) || (events && count == 0))
        call->error = CL_INVALID_EVENT_WAIT_LIST;
    else if (count > 0 && context_of_event(events[0]) != context)
        call->error = CL_INVALID_CONTEXT;
    else
        call_below(call);
}

static void wait_by_barrier(struct api_call *call)
{
    cl_uint count = ARGUMENT(call, cl_uint, "num_events");
    const cl_event *events = ARGUMENT(call, const cl_event *, "event_list");
    call->error = count == 0 || !events ? CL_INVALID_VALUE
                                        : layer_dispatch.clEnqueueBarrierWithWaitList(
                                              ARGUMENT(call, cl_command_queue, "command_queue"), count, events, NULL);
}

/* PoCL gives a size for any name. */
static void check_profiling_name(struct api_call *call)
{
    cl_uint name = ARGUMENT(call, cl_uint, "param_name");
    call_below(call);
    if (call->error == CL_SUCCESS && (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE))
        call->error = CL_INVALID_VALUE;
}

void fix_fatal_calls(void)
{
    intercept_calls("clGetEventProfilingInfo", check_profiling_name);
    intercept_calls("clCreateProgramWith[BS]*", check_program_lists);
    intercept_calls("clBuildProgram", check_program_lists);
    intercept_calls("clCompileProgram", check_program_lists);
    intercept_calls("clLinkProgram", check_program_lists);
    intercept_calls("clEnqueueNDRangeKernel", check_launch);
    intercept_calls("clEnqueueTask", check_launch);
    intercept_calls("clEnqueueWaitForEvents", wait_by_barrier);
    fail_call("clSetCommandQueueProperty", CL_INVALID_OPERATION);
}
