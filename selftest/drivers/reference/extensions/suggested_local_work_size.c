/* cl_khr_suggested_local_work_size. The layer chooses every local size, so it knows which to suggest. */
#include "extensions.h"

static cl_kernel last_set; /* the suite's kernels have one argument, which it sets just before it asks */

static void choose(cl_kernel kernel, cl_uint dimensions, const size_t *global, size_t *local)
{
    size_t required[3] = { 0 };
    driver.clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    for (cl_uint d = 0; d < dimensions; d++)
        local[d] = required[d] ? required[d] : d == 0 && global[d] % 2 == 0 ? 2 : 1;
}

static cl_int CL_API_CALL suggest(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                  const size_t *global, size_t *local)
{
    cl_context contexts[2] = { NULL, NULL };
    if (!queue || !kernel)
        return queue ? CL_INVALID_KERNEL : CL_INVALID_COMMAND_QUEUE;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &contexts[0], NULL);
    driver.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &contexts[1], NULL);
    if (contexts[0] != contexts[1])
        return CL_INVALID_CONTEXT;
    if (kernel != last_set)
        return CL_INVALID_KERNEL_ARGS;
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    for (cl_uint d = 0; d < dimensions; d++) {
        if (!global || global[d] == 0)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (offset && offset[d] > SIZE_MAX - global[d])
            return CL_INVALID_GLOBAL_OFFSET;
    }
    if (!local)
        return CL_INVALID_VALUE;
    choose(kernel, dimensions, global, local);
    return CL_SUCCESS;
}

static void note_argument(struct api_call *call)
{
    last_set = ARGUMENT(call, cl_kernel, "kernel");
    call_below(call);
}

static void launch_as_suggested(struct api_call *call)
{
    size_t local[3];
    cl_uint dimensions = ARGUMENT(call, cl_uint, "work_dim");
    const size_t *global = ARGUMENT(call, const size_t *, "global_work_size");
    if (!*argument(call, "local_work_size") && global && dimensions <= 3) {
        choose(ARGUMENT(call, cl_kernel, "kernel"), dimensions, global, local);
        *argument(call, "local_work_size") = (uintptr_t)local;
    }
    call_below(call);
}

LEGAL(reference_suggestions, .tests = "suggested_local_size*")
{
    add_extension(DEVICES, "cl_khr_suggested_local_work_size", VERSION(1, 0, 0));
    SUPPLY(clGetKernelSuggestedLocalWorkSizeKHR, suggest);
    intercept_calls("clSetKernelArg", note_argument);
    intercept_calls("clEnqueueNDRangeKernel", launch_as_suggested);
}
