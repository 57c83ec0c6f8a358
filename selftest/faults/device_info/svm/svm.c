/* Allocating, freeing, copying and migrating SVM. */
#include "fault.h"
#include "wrong_calls.h"

/* The allocation is never freed, since the driver does not know this address. */
static void allocate_off_by_16(struct api_call *call)
{
    *argument(call, "size") += *argument(call, "size") ? 16 : 0;
    call_below(call);
    if (call->result)
        call->result = (char *)call->result + 16;
}

FAULT(svm_is_aligned_to_16_bytes, .tests = "svm_allocation",
      .expect = "svm_allocated/clSVMAlloc svm_allocated/clSVMAlloc:alignment")
{
    intercept_calls("clSVMAlloc", allocate_off_by_16);
    skip_call("clSVMFree");
}

static void drop_uneven_alignment(struct api_call *call)
{
    cl_uint alignment = ARGUMENT(call, cl_uint, "alignment");
    if (alignment & (alignment - 1))
        *argument(call, "alignment") = 0;
    call_below(call);
}

FAULT(svm_takes_any_alignment, .tests = "svm_allocation", .expect = "svm_allocation_errors/clSVMAlloc:uneven_alignment")
{
    intercept_calls("clSVMAlloc", drop_uneven_alignment);
}

static void pass_one_pointer_less(struct api_call *call)
{
    if (*argument(call, "pfn_free_func"))
        --*argument(call, "num_svm_pointers");
    call_below(call);
}

static unsigned char *last_allocation;

static void note_allocation(struct api_call *call)
{
    call_below(call);
    last_allocation = call->result;
}

static void take_null_for_last_allocation(struct api_call *call)
{
    if (*argument(call, "svm_pointer"))
        call_below(call);
    else if (last_allocation)
        *last_allocation ^= 0xff;
}

LEGAL(has_system_svm, .tests = "svm_buffers buffer_info")
{
    change_bits(DEVICES, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, 0);
}

FAULT(svm_free_is_careless, .on = "has_system_svm", .tests = "svm_free",
      .expect = "svm_free_works/clEnqueueSVMFree:callback svm_free_works/clEnqueueSVMFree:callback:reused_array "
                "svm_free_works/clSVMFree:null svm_free_works/clEnqueueSVMFree:system")
{
    intercept_calls("clEnqueueSVMFree", pass_one_pointer_less);
    intercept_calls("clSVMAlloc", note_allocation);
    intercept_calls("clSVMFree", take_null_for_last_allocation);
}

typedef void(CL_CALLBACK *free_callback)(cl_command_queue, cl_uint, void *[], void *);
static free_callback callers_callback;
static void **callers_array;

static void CL_CALLBACK hand_over_callers_array(cl_command_queue queue, cl_uint count, void *pointers[], void *data)
{
    (void)pointers;
    callers_callback(queue, count, callers_array, data);
}

static void keep_callers_array(struct api_call *call)
{
    if (*argument(call, "pfn_free_func")) {
        callers_callback = ARGUMENT(call, free_callback, "pfn_free_func");
        callers_array = ARGUMENT(call, void **, "svm_pointers");
        *argument(call, "pfn_free_func") = (uintptr_t)hand_over_callers_array;
    }
    call_below(call);
}

FAULT(svm_free_hands_over_the_callers_array, .tests = "svm_free",
      .expect = "svm_free_works/clEnqueueSVMFree:callback:reused_array")
{
    intercept_calls("clEnqueueSVMFree", keep_callers_array);
}

FAULT(svm_commands_give_wrong_codes, .tests = "svm_command_values svm_transfers svm_free_calls",
      .expect =
          "svm_copy_errors/*:code svm_fill_errors/*:code svm_map_errors/clEnqueueSVMMap:*:code "
          "svm_map_errors/clEnqueueSVMUnmap:null:code svm_free_errors/*:null_array:code svm_free_errors/*:count_0:code "
          "command_errors/clEnqueueSVMFree:*:code svm_copy_works/clEnqueueSVMMemcpy:size_0 "
          "svm_fill_works/clEnqueueSVMMemFill:size_0")
{
    give_wrong_codes("clEnqueueSVM*");
}

static void need_sizes(struct api_call *call)
{
    if (*argument(call, "sizes"))
        call_below(call);
    else
        call->error = CL_INVALID_VALUE;
}

FAULT(svm_migration_needs_sizes, .tests = "svm_migration",
      .expect = "svm_migration_works/clEnqueueSVMMigrateMem:null_sizes")
{
    intercept_calls("clEnqueueSVMMigrateMem", need_sizes);
}

static void copy_in_place_of_sharing(struct api_call *call)
{
    cl_mem_flags flags = ARGUMENT(call, cl_mem_flags, "flags");
    if (flags & CL_MEM_USE_HOST_PTR)
        *argument(call, "flags") = flags ^ (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    else if (*argument(call, "host_ptr"))
        *argument(call, "host_ptr") += 1;
    call_below(call);
}

FAULT(buffer_copies_svm, .tests = "svm_buffers",
      .expect = "buffer_created/clCreateBuffer:shares_svm buffer_created/clCreateBuffer:copy_of_svm "
                "mem_info_value/*:svm_*buffer "
                "svm_buffer_size_enforced/clCreateBuffer:CL_MEM_USE_HOST_PTR")
{
    intercept_calls("clCreateBuffer", copy_in_place_of_sharing);
}
