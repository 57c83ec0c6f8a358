/* Faults of cl_intel_unified_shared_memory, and legal devices with less of it. */
#include "fault.h"
#include "wrong_calls.h"

#include <string.h>

#define USM_FAULT(id, ...) FAULT(id, .on = "reference_usm", __VA_ARGS__)

LEGAL(usm_on_the_device_only, .on = "reference_usm", .tests = "usm_alloc* usm_info usm_transfers usm_command*")
{
    set_ulong(DEVICES, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 0);
    set_ulong(DEVICES, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0);
    set_ulong(DEVICES, CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0);
}

LEGAL(usm_takes_no_advice, .on = "reference_usm", .tests = "usm_commands")
{
    fail_call("clEnqueueMemAdviseINTEL", CL_INVALID_VALUE);
}

static void misalign(struct api_call *call)
{
    call_below(call);
    if (call->result)
        call->result = (char *)call->result + 16;
}

USM_FAULT(usm_default_alignment_too_small, .tests = "usm_allocation",
          .expect = "usm_allocation_works/clHostMemAllocINTEL:default_alignment call_succeeds/clMemBlockingFreeINTEL")
{
    intercept_calls("clHostMemAllocINTEL", misalign);
}

static void take_only_defaults(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "alignment") == 128 || *argument(call, "properties"))
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

USM_FAULT(usm_options_refused, .tests = "usm_allocation",
          .expect = "usm_allocation_works/clDeviceMemAllocINTEL:alignment "
                    "usm_allocation_works/clDeviceMemAllocINTEL:empty_properties "
                    "usm_allocation_works/clDeviceMemAllocINTEL:no_errcode usm_unclear/clDeviceMemAllocINTEL:no_flags "
                    "call_succeeds/clMemBlockingFreeINTEL "
                    "usm_allocation_works/clDeviceMemAllocINTEL:write_combined usm_allocation_works/clMem*FreeINTEL:*")
{
    intercept_calls("clDeviceMemAllocINTEL", take_only_defaults);
    require_errcode("clDeviceMemAllocINTEL");
    change_error("clMem*FreeINTEL", CL_SUCCESS, CL_INVALID_VALUE);
}

USM_FAULT(usm_wrong_codes, .tests = "usm_*_errors usm_info usm_kernels",
          .expect = "usm_errors/*:code usm_unclear/*large_alignment:code usm_info_protocol/*")
{
    give_wrong_codes("cl*MemAllocINTEL clMem*FreeINTEL clGetMemAllocInfoINTEL clEnqueue*Mem*INTEL "
                     "clSetKernelArgMemPointerINTEL");
}

static void round_size_up(struct reply *reply)
{
    size_t *size = (size_t *)reply->bytes;
    *size = (*size + 63) / 64 * 64;
}

USM_FAULT(usm_size_rounded_up, .tests = "usm_info", .expect = "usm_info_value/CL_MEM_ALLOC_SIZE_INTEL:*")
{
    edit_reply(OBJECTS, CL_MEM_ALLOC_SIZE_INTEL, round_size_up);
}

static void take_pointer_for_base(struct reply *reply)
{
    if (*(void **)reply->bytes)
        reply_set(reply, argument(reply->call, "ptr"), sizeof(void *));
}

USM_FAULT(usm_base_is_the_pointer, .tests = "usm_info",
          .expect = "usm_info_value/CL_MEM_ALLOC_BASE_PTR_INTEL:inside_* "
                    "usm_info_value/CL_MEM_ALLOC_BASE_PTR_INTEL:end_of_*")
{
    edit_reply(OBJECTS, CL_MEM_ALLOC_BASE_PTR_INTEL, take_pointer_for_base);
}

static void include_the_end(struct api_call *call)
{
    uintptr_t *pointer = argument(call, "ptr");
    if (*pointer % 2)
        --*pointer;
    call_below(call);
}

USM_FAULT(usm_allocations_outlast_their_bounds, .tests = "usm_info",
          .expect = "usm_info_unclear/*:past_* usm_info_unclear/*:freed_*")
{
    intercept_calls("clGetMemAllocInfoINTEL", include_the_end);
    skip_call("clMemBlockingFreeINTEL");
}

static void copy_whole_words(struct api_call *call)
{
    *argument(call, "size") &= ~(uintptr_t)7;
    call_below(call);
}

USM_FAULT(usm_transfers_wrong, .tests = "usm_transfers usm_memset usm_ordering",
          .expect = "usm_unclear/clEnqueueMemcpyINTEL:malloc_to_malloc usm_command_works/clEnqueueMemFillINTEL:* "
                    "usm_command_works/clEnqueueMemcpyINTEL:* "
                    "usm_command_works/clEnqueueMigrateMemINTEL:* usm_unclear/clEnqueueMemsetINTEL")
{
    set_argument("clEnqueueMemFillINTEL", "pattern_size", 1);
    add_to_argument("clEnqueueMemsetINTEL", "size", 1);
    intercept_calls("clEnqueueMemcpyINTEL", copy_whole_words);
    fail_call("clEnqueueMigrateMemINTEL", CL_INVALID_OPERATION);
}

USM_FAULT(usm_hints_are_not_commands, .tests = "usm_commands",
          .expect = "usm_command_works/clEnqueueMemAdviseINTEL "
                    "event_info_value/CL_EVENT_COMMAND_TYPE:clEnqueueMigrateMemINTEL")
{
    fail_call("clEnqueueMemAdviseINTEL", CL_INVALID_OPERATION);
    skip_call("clEnqueueMigrateMemINTEL");
}

static void block_only_without_events(struct api_call *call)
{
    if (*argument(call, "event_wait_list"))
        *argument(call, "blocking") = CL_FALSE;
    call_below(call);
}

USM_FAULT(usm_calls_do_not_block, .tests = "usm_ordering usm_blocking_free",
          .expect = "usm_call_blocks/clEnqueueMemcpyINTEL:* usm_call_blocks/clMemBlockingFreeINTEL:copy")
{
    intercept_calls("clEnqueueMemcpyINTEL", block_only_without_events);
    skip_call("clMemBlockingFreeINTEL");
}

USM_FAULT(usm_free_waits_for_copies_only, .tests = "usm_blocking_free",
          .expect = "usm_call_blocks/clMemBlockingFreeINTEL:fill")
{
    skip_call("clEnqueueMemFillINTEL");
}

static bool is_foreign(cl_kernel kernel, uintptr_t pointer)
{
    cl_int(CL_API_CALL * allocation_info)(cl_context, const void *, cl_uint, size_t, void *, size_t *);
    void *address = layer_dispatch.clGetExtensionFunctionAddress("clGetMemAllocInfoINTEL");
    memcpy((void *)&allocation_info, (const void *)&address, sizeof address);
    cl_context context = NULL;
    cl_uint type = CL_MEM_TYPE_UNKNOWN_INTEL;
    layer_dispatch.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, NULL);
    allocation_info(context, (const void *)pointer, CL_MEM_ALLOC_TYPE_INTEL, sizeof type, &type, NULL);
    return type == CL_MEM_TYPE_UNKNOWN_INTEL;
}

static void drop_offset(struct api_call *call)
{
    uintptr_t *pointer = argument(call, "arg_value");
    cl_kernel kernel = ARGUMENT(call, cl_kernel, "kernel");
    if (kernel && ARGUMENT(call, cl_uint, "arg_index") == 1 && is_foreign(kernel, *pointer)) {
        call->error = CL_INVALID_ARG_VALUE;
        return;
    }
    *pointer &= ~(uintptr_t)127;
    call_below(call);
}

USM_FAULT(usm_arguments_wrong, .tests = "usm_kernels",
          .expect = "usm_reaches_kernel/clSetKernelArgMemPointerINTEL:* usm_reaches_kernel/CL_KERNEL_EXEC_INFO_* "
                    "usm_reaches_kernel/clCloneKernel usm_reaches_kernel/clSetKernelArgMemPointerINTEL:any_pointer")
{
    intercept_calls("clSetKernelArgMemPointerINTEL", drop_offset);
    fail_call("clSetKernelExecInfo", CL_INVALID_VALUE);
}

static void refuse_empty_range(struct api_call *call)
{
    if (ARGUMENT(call, size_t, "size") == 0)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

USM_FAULT(usm_empty_ranges_refused, .tests = "usm_empty_ranges",
          .expect = "usm_unclear/clEnqueueMemFillINTEL:size_0 usm_unclear/clEnqueueMemcpyINTEL:size_0")
{
    intercept_calls("clEnqueueMem*INTEL", refuse_empty_range);
}
