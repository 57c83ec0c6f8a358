/* Bugs that real drivers shipped, in a device's queries, its limits and its partitions. */
#include "fault.h"

#include <stdlib.h>

static void give_the_extensions(struct reply *reply)
{
    struct reply extensions = read_reply(NULL, reply->device, CL_DEVICE_EXTENSIONS);
    reply_set(reply, extensions.bytes, extensions.size);
    free(extensions.bytes);
}

/* kpet/clvk@b67ce32 */
FAULT(field_built_in_kernels_are_the_extensions, .tests = "versioned_built_in_kernels",
      .expect = "built_in_kernel_lists_agree/CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION")
{
    edit_reply(DEVICES, CL_DEVICE_BUILT_IN_KERNELS, give_the_extensions);
}

/* kpet/clvk@fb57b66 */
FAULT(field_doubles_without_denormals, .tests = "floating_point",
      .expect = "capability_minimum/CL_DEVICE_DOUBLE_FP_CONFIG")
{
    set_ulong(DEVICES, CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_FMA);
}

static void refuse_many_work_groups(struct api_call *call)
{
    const size_t *global = ARGUMENT(call, const size_t *, "global_work_size");
    const size_t *local = ARGUMENT(call, const size_t *, "local_work_size");
    const cl_uint dimensions = ARGUMENT(call, cl_uint, "work_dim");
    for (cl_uint i = 0; global && local && dimensions <= 3 && i < dimensions; i++) {
        if (local[i] != 0 && global[i] / local[i] > 65535) {
            call->error = CL_INVALID_WORK_ITEM_SIZE;
            return;
        }
    }
    call_below(call);
}

/* kpet/clvk#359: Vulkan's limit on the work-groups in a dimension, which OpenCL does not have. */
FAULT(field_at_most_65535_work_groups, .tests = "large_grids", .expect = "large_grid_works/global_work_size*")
{
    intercept_calls("clEnqueueNDRangeKernel", refuse_many_work_groups);
}

static void refuse_large_value(struct api_call *call)
{
    if (ARGUMENT(call, const void *, "arg_value") && ARGUMENT(call, size_t, "arg_size") > 256)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

/* kpet/clvk#414: values had to fit Vulkan's push constants. It failed in clCreateKernel, where a layer sees no sizes.
 */
FAULT(field_arguments_of_at_most_256_bytes, .tests = "kernel_limit_shapes",
      .expect = "limit_holds/CL_DEVICE_MAX_PARAMETER_SIZE:structure")
{
    intercept_calls("clSetKernelArg", refuse_large_value);
}

static cl_device_id parent_of(cl_device_id device)
{
    cl_device_id parent = NULL;
    if (device)
        layer_dispatch.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
    return parent;
}

static void refuse_grandchild(struct api_call *call)
{
    if (parent_of(parent_of(ARGUMENT(call, cl_device_id, "device"))))
        call->error = CL_INVALID_DEVICE;
    else
        call_below(call);
}

/* pocl/pocl@e3df41e */
FAULT(field_no_queue_on_a_sub_device_of_a_sub_device, .tests = "partitions",
      .environment = "POCL_MAX_PTHREAD_COUNT=2;POCL_CPU_MAX_CU_COUNT=2",
      .expect = "capability_works/clCreateSubDevices")
{
    intercept_calls("clCreateCommandQueue*", refuse_grandchild);
}
