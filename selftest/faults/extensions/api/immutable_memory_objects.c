/* Faults of cl_ext_immutable_memory_objects. */
#include "fault.h"
#include "wrong_calls.h"

#define IMMUTABLE (1U << 6)

static void drop_flag(struct api_call *call)
{
    *argument(call, "flags") &= ~(uintptr_t)IMMUTABLE;
    call_below(call);
}

FAULT(immutable_flag_ignored, .on = "reference_immutables", .tests = "immutable_buffers",
      .expect = "immutable_flags_checked/clCreateBuffer:* immutable_flags_checked/clSVMAlloc "
                "immutable_memory_works/clCreateBuffer:*")
{
    intercept_calls("clCreateBuffer", drop_flag);
    intercept_calls("clSVMAlloc", drop_flag);
}

FAULT(immutable_wrong_codes, .on = "has_pipes reference_immutables", .tests = "immutable_*",
      .expect = "immutable_flags_checked/*:code immutable_memory_kept/*:code")
{
    give_wrong_codes("clCreateBuffer clCreateSubBuffer clCreateImage clCreatePipe clEnqueueWrite[BI]* clEnqueueCopy* "
                     "clEnqueueFill* clEnqueueMap* clSetKernelArg");
}

/* The refusal comes too late. */
static void fill_and_refuse(struct api_call *call)
{
    cl_command_queue queue = ARGUMENT(call, cl_command_queue, "command_queue");
    cl_mem object = ARGUMENT(call, cl_mem, has_argument(call, "buffer") ? "buffer" : "image");
    const size_t origin[3] = { 0, 0, 0 };
    const size_t one[3] = { 1, 1, 1 };
    size_t pitch;
    char *mapped =
        has_argument(call, "buffer")
            ? layer_dispatch.clEnqueueMapBuffer(queue, object, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, NULL)
            : layer_dispatch.clEnqueueMapImage(queue, object, CL_TRUE, CL_MAP_READ, origin, one, &pitch, NULL, 0, NULL,
                                               NULL, NULL);
    *mapped ^= 1;
    layer_dispatch.clEnqueueUnmapMemObject(queue, object, mapped, 0, NULL, NULL);
    call_below(call);
}

FAULT(immutable_memory_changes, .on = "reference_immutables", .tests = "immutable_*",
      .expect = "immutable_memory_works/*buffer immutable_memory_works/image immutable_memory_works/clSetKernelArg")
{
    intercept_calls("clEnqueueFill*", fill_and_refuse);
    fail_call("clSetKernelArg", CL_INVALID_ARG_VALUE);
}
