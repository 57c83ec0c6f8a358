#include "fixed.h"

#include <string.h>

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

static cl_int check_wait_list(struct api_call *call, cl_context context)
{
    const cl_event *events = ARGUMENT(call, const cl_event *, "event_wait_list");
    cl_uint count = ARGUMENT(call, cl_uint, "num_events_in_wait_list");
    if (lacks_element(call, "num_events_in_wait_list", "event_wait_list", false) || (events && count == 0))
        return CL_INVALID_EVENT_WAIT_LIST;
    return count > 0 && context_of_event(events[0]) != context ? CL_INVALID_CONTEXT : CL_SUCCESS;
}

/* 6.0 says that a program is built for every device, and crashes where it runs on another than it was built for. */
static cl_program _Atomic built_for_one;
static cl_device_id _Atomic the_one;

static void note_build(struct api_call *call)
{
    cl_program program = ARGUMENT(call, cl_program, "program");
    cl_uint device_count = 0;
    call_below(call);
    below.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof device_count, &device_count, NULL);
    bool is_for_one = call->error == CL_SUCCESS && device_count > 1 && ARGUMENT(call, cl_uint, "num_devices") == 1;
    the_one = is_for_one ? ARGUMENT(call, cl_device_id *, "device_list")[0] : NULL;
    built_for_one = is_for_one ? program : NULL;
}

static bool is_unbuilt(cl_kernel kernel, cl_command_queue queue)
{
    cl_program program = NULL;
    cl_device_id device = the_one;
    below.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    below.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return program == built_for_one && device != the_one;
}

static void check_launch(struct api_call *call)
{
    cl_kernel kernel = ARGUMENT(call, cl_kernel, "kernel");
    cl_context context = NULL;
    layer_dispatch.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, NULL);
    call->error = context ? check_wait_list(call, context) : CL_INVALID_KERNEL;
    if (call->error == CL_SUCCESS && is_unbuilt(kernel, ARGUMENT(call, cl_command_queue, "command_queue")))
        call->error = CL_INVALID_PROGRAM_EXECUTABLE;
    if (call->error == CL_SUCCESS)
        call_below(call);
}

/* 6.0 fails an assertion where it refuses a wait list or a size. Without sizes, whole allocations migrate. */
static void check_svm_migration(struct api_call *call)
{
    cl_context context = NULL;
    below.clGetCommandQueueInfo(ARGUMENT(call, cl_command_queue, "command_queue"), CL_QUEUE_CONTEXT, sizeof(cl_context),
                                &context, NULL);
    call->error = context ? check_wait_list(call, context) : CL_INVALID_COMMAND_QUEUE;
    *argument(call, "sizes") = 0;
    if (call->error == CL_SUCCESS)
        call_below(call);
}

/* From 6.0 on, the last header of a name counts. So each repeat becomes the first. */
static void use_first_headers(struct api_call *call)
{
    cl_program firsts[8];
    cl_uint count = ARGUMENT(call, cl_uint, "num_input_headers");
    const cl_program *headers = ARGUMENT(call, const cl_program *, "input_headers");
    const char **names = ARGUMENT(call, const char **, "header_include_names");
    if (count > 0 && count <= COUNT(firsts)) {
        for (cl_uint i = 0; i < count; i++) {
            cl_uint first = 0;
            while (strcmp(names[first], names[i]) != 0)
                first++;
            firsts[i] = headers[first];
        }
        *argument(call, "input_headers") = (uintptr_t)firsts;
    }
    call_below(call);
}

static void accept_empty_read(struct api_call *call)
{
    call_below(call);
    if (call->error == CL_INVALID_VALUE && *argument(call, "size") == 0 && *argument(call, "ptr"))
        skip_below(call);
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

void fix_calls(void)
{
    below = layer_dispatch;
    intercept_calls("clBuildProgram", note_build);
    intercept_calls("clCompileProgram", use_first_headers);
    intercept_calls("clEnqueueReadBuffer", accept_empty_read);
    intercept_calls("clEnqueueSVMMigrateMem", check_svm_migration);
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
