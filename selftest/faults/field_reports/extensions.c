/* Bugs that real drivers shipped, in the functions of extensions. */
#include "fault.h"

static void give_address_of_the_list(struct reply *reply)
{
    static const void *const address = &address;
    if (reply->error == CL_SUCCESS && reply->size > sizeof address)
        *(const void **)(void *)reply->bytes = address;
}

/* pocl/pocl@a4cc461: it copied from the pointer to the properties. */
FAULT(field_command_buffer_properties_are_an_address, .on = "command_buffers", .tests = "command_buffer_info",
      .expect = "command_buffer_info_value/CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:*")
{
    edit_reply(OBJECTS, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, give_address_of_the_list);
}

static void blame_the_queue(struct api_call *call)
{
    const cl_uint count = ARGUMENT(call, cl_uint, "num_queues");
    if (count > 1 || (count == 0) != (ARGUMENT(call, const void *, "queues") == NULL))
        call->error = CL_INVALID_COMMAND_QUEUE;
    else
        call_below(call);
}

/* uxlfoundation/oneapi-construction-kit@b5ac82c */
FAULT(field_wrong_count_of_queues_is_an_invalid_queue, .on = "command_buffers",
      .tests = "command_buffer_enqueue_errors",
      .expect = "command_buffer_enqueue_errors/clEnqueueCommandBufferKHR:*:code")
{
    intercept_calls("clEnqueueCommandBufferKHR", blame_the_queue);
}

static struct {
    const void *command_buffer;
    bool has_run;
} svm_fill;

static void note_svm_fill(struct api_call *call)
{
    call_below(call);
    if (call->error == CL_SUCCESS) {
        svm_fill.command_buffer = ARGUMENT(call, const void *, "command_buffer");
        svm_fill.has_run = false;
    }
}

static void forget_svm_fill(struct api_call *call)
{
    call_below(call);
    if (call->result == svm_fill.command_buffer)
        svm_fill.command_buffer = NULL;
}

static void free_the_pattern(struct api_call *call)
{
    call_below(call);
    if (call->error != CL_SUCCESS || ARGUMENT(call, const void *, "command_buffer") != svm_fill.command_buffer)
        return;
    if (svm_fill.has_run)
        crash();
    svm_fill.has_run = true;
}

/* pocl/pocl@edfe2f9: each run freed the recorded pattern. */
FAULT(field_recorded_svm_fill_runs_only_once, .on = "command_buffers", .tests = "command_buffer_svm",
      .expect = "crash/clCommandSVMMemFillKHR:replay")
{
    intercept_calls("clCreateCommandBufferKHR", forget_svm_fill);
    intercept_calls("clCommandSVMMemFillKHR", note_svm_fill);
    intercept_calls("clEnqueueCommandBufferKHR", free_the_pattern);
}

static void retain_once_too_often(struct api_call *call)
{
    static const char *const objects[] = { "buffer", "src_buffer", "dst_buffer", "image", "src_image", "dst_image" };
    call_below(call);
    for (size_t i = 0; call->error == CL_SUCCESS && i < COUNT(objects); i++) {
        if (has_argument(call, objects[i]))
            layer_dispatch.clRetainMemObject(ARGUMENT(call, cl_mem, objects[i]));
    }
}

/* pocl/pocl@8934fc6 */
FAULT(field_recorded_memory_is_never_freed, .on = "command_buffers", .tests = "command_buffer_lifetime",
      .expect = "command_buffer_keeps_objects/clReleaseCommandBufferKHR:clCommand*")
{
    intercept_calls("clCommandCopy*", retain_once_too_often);
    intercept_calls("clCommandFill*", retain_once_too_often);
}

static const char *svm_start;
static size_t svm_size;

static void note_svm(struct api_call *call)
{
    call_below(call);
    svm_start = call->result;
    svm_size = call->result ? ARGUMENT(call, size_t, "size") : 0;
}

static void forget_svm(struct api_call *call)
{
    if (ARGUMENT(call, const char *, "svm_pointer") == svm_start)
        svm_size = 0;
    call_below(call);
}

static void describe_svm(struct reply *reply)
{
    if (ARGUMENT(reply->call, uintptr_t, "ptr") - (uintptr_t)svm_start >= svm_size)
        return;
    if (reply->query == CL_MEM_ALLOC_SIZE_INTEL)
        reply_set(reply, &svm_size, sizeof svm_size);
    else
        reply_set(reply, (const void *)&svm_start, sizeof svm_start);
}

/* pocl/pocl@513e5bf */
FAULT(field_svm_is_described_as_usm, .on = "reference_usm", .tests = "usm_info",
      .expect = "usm_info_unclear/CL_MEM_ALLOC_BASE_PTR_INTEL:svm usm_info_unclear/CL_MEM_ALLOC_SIZE_INTEL:svm")
{
    intercept_calls("clSVMAlloc", note_svm);
    intercept_calls("clSVMFree", forget_svm);
    edit_reply(OBJECTS, CL_MEM_ALLOC_BASE_PTR_INTEL, describe_svm);
    edit_reply(OBJECTS, CL_MEM_ALLOC_SIZE_INTEL, describe_svm);
}

static void copy_the_global_size(struct api_call *call)
{
    if (!ARGUMENT(call, const size_t *, "global_work_size"))
        crash();
    call_below(call);
}

/* uxlfoundation/oneapi-construction-kit@d8d07ef */
FAULT(field_recorded_launch_without_a_size_crashes, .on = "command_buffers", .tests = "command_buffer_kernel_state",
      .expect = "crash/clCommandNDRangeKernelKHR:null_range")
{
    intercept_calls("clCommandNDRangeKernelKHR", copy_the_global_size);
}
