/* Bugs that real drivers shipped, in shared virtual memory. */
#include "fault.h"

#include <string.h>

static void free_the_svm_too(struct api_call *call)
{
    cl_mem buffer = ARGUMENT(call, cl_mem, "memobj");
    cl_bool uses_svm = CL_FALSE;
    cl_uint references = 0;
    void *svm = NULL;
    layer_dispatch.clGetMemObjectInfo(buffer, CL_MEM_USES_SVM_POINTER, sizeof uses_svm, &uses_svm, NULL);
    layer_dispatch.clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL);
    layer_dispatch.clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof svm, (void *)&svm, NULL);
    if (uses_svm && references == 1)
        *(char *)svm ^= 1;
    call_below(call);
}

/* intel/compute-runtime@6547569. Junk stands for the freed memory. */
FAULT(field_buffer_frees_its_svm, .tests = "svm_buffers", .expect = "buffer_created/clReleaseMemObject:keeps_svm")
{
    intercept_calls("clReleaseMemObject", free_the_svm_too);
}

static void label_the_missing_event(struct api_call *call)
{
    call_below(call);
    if (call->error != CL_SUCCESS && ARGUMENT(call, cl_event *, "event"))
        crash();
}

/* intel/compute-runtime@d956a25, and jrprice/Oclgrind@cee846f for images */
FAULT(field_refused_svm_command_with_an_event_crashes, .tests = "svm_command_events",
      .expect = "crash/clEnqueueSVMMem*")
{
    intercept_calls("clEnqueueSVMMem*", label_the_missing_event);
}

static void be_a_marker_until_done(struct reply *reply)
{
    cl_int status = CL_COMPLETE;
    layer_dispatch.clGetEventInfo(ARGUMENT(reply->call, cl_event, "event"), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                  sizeof status, &status, NULL);
    if (status > CL_COMPLETE && memcmp(reply->bytes, &(cl_command_type){ CL_COMMAND_SVM_FREE }, reply->size) == 0)
        reply_set(reply, &(cl_command_type){ CL_COMMAND_MARKER }, sizeof(cl_command_type));
}

/* intel/compute-runtime@bd4a3df */
FAULT(field_svm_free_is_a_marker_until_it_runs, .tests = "svm_free_calls",
      .expect = "event_info_value/CL_EVENT_COMMAND_TYPE:clEnqueueSVMFree:waiting")
{
    edit_reply(OBJECTS, CL_EVENT_COMMAND_TYPE, be_a_marker_until_done);
}

static void refuse_empty_set(struct api_call *call)
{
    if (ARGUMENT(call, cl_kernel_exec_info, "param_name") == CL_KERNEL_EXEC_INFO_SVM_PTRS &&
        ARGUMENT(call, size_t, "param_value_size") == 0)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

/* intel/compute-runtime@ea057ab */
FAULT(field_no_empty_set_of_svm_pointers, .tests = "kernel_svm_arguments",
      .expect = "svm_set_may_be_empty/clSetKernelExecInfo:empty")
{
    intercept_calls("clSetKernelExecInfo", refuse_empty_set);
}

static struct {
    const char *start;
    size_t size;
} allocations[64];
static size_t allocation_count;

static void note_allocation(struct api_call *call)
{
    call_below(call);
    allocations[allocation_count % COUNT(allocations)].start = call->result;
    allocations[allocation_count++ % COUNT(allocations)].size = call->result ? ARGUMENT(call, size_t, "size") : 0;
}

static const char *allocation_of(const void *pointer)
{
    for (size_t i = 0; i < COUNT(allocations); i++) {
        if ((uintptr_t)pointer - (uintptr_t)allocations[i].start < allocations[i].size)
            return allocations[i].start;
    }
    return NULL;
}

static struct {
    cl_kernel kernel;
    const char *allocation;
} last_set[8];

static void skip_the_same_allocation(struct api_call *call)
{
    cl_kernel kernel = ARGUMENT(call, cl_kernel, "kernel");
    const cl_uint index = ARGUMENT(call, cl_uint, "arg_index") % COUNT(last_set);
    const char *allocation =
        has_argument(call, "arg_size") ? NULL : allocation_of(ARGUMENT(call, const void *, "arg_value"));
    if (allocation && last_set[index].kernel == kernel && last_set[index].allocation == allocation)
        return;
    call_below(call);
    last_set[index].kernel = kernel;
    last_set[index].allocation = allocation;
}

static void forget_arguments(struct api_call *call)
{
    memset(last_set, 0, sizeof last_set);
    call_below(call);
}

/* intel/compute-runtime@9bc364e: its cache of arguments compared allocations, and not pointers. */
FAULT(field_svm_argument_stays_within_its_allocation, .tests = "kernel_svm_arguments",
      .expect = "kernel_runs/clSetKernelArgSVMPointer")
{
    intercept_calls("clSVMAlloc", note_allocation);
    intercept_calls("clSetKernelArg*", skip_the_same_allocation);
    intercept_calls("clReleaseKernel", forget_arguments);
}
