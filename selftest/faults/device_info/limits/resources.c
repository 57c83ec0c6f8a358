/* Drivers that run out of resources where the size does not explain it, and where it does. */
#include "fault.h"

FAULT(no_room_for_images, .tests = "image_limits", .expect = "capability_works/CL_DEVICE_IMAGE_SUPPORT")
{
    fail_call("clCreateImage", CL_OUT_OF_RESOURCES);
}

FAULT(no_room_for_svm, .tests = "memory_svm", .expect = "memory_round_trip/CL_DEVICE_SVM_CAPABILITIES")
{
    set_argument("clSVMAlloc", "size", 0);
}

FAULT(no_room_for_samplers, .tests = "kernel_limits", .expect = "limit_holds/CL_DEVICE_MAX_SAMPLERS")
{
    fail_call("clCreateSampler", CL_OUT_OF_RESOURCES);
}

static size_t most_bytes;

static void refuse_larger_buffers(struct api_call *call)
{
    if (ARGUMENT(call, size_t, "size") > most_bytes)
        call->error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    else
        call_below(call);
}

#define EXCESS "claim_unproven/CL_DEVICE_MAX_MEM_ALLOC_SIZE"

FAULT(no_room_for_a_few_megabytes, .on = "no_images", .tests = "allocation_limits",
      .expect = "limit_holds/CL_DEVICE_MAX_MEM_ALLOC_SIZE " EXCESS)
{
    most_bytes = 4 << 20;
    set_ulong(DEVICES, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 1 << 16);
    intercept_calls("clCreateBuffer", refuse_larger_buffers);
}

LEGAL(no_room_for_large_buffers, .on = "no_room_for_a_few_megabytes", .tests = "allocation_limits", .expect = EXCESS)
{
    most_bytes = 16 << 20;
    set_ulong(DEVICES, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 1 << 16);
}

LEGAL(no_room_for_large_ranges, .tests = "large_offsets large_sizes",
      .expect = "claim_unproven/clCreateBuffer claim_unproven/clEnqueueFillBuffer:size "
                "claim_unproven/clEnqueueMapBuffer:size claim_unproven/clCreateSubBuffer:size")
{
    most_bytes = 1 << 30;
    intercept_calls("clCreateBuffer", refuse_larger_buffers);
}
