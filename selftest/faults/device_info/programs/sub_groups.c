/* A device whose sub-groups have 8 work-items, and what its kernels may get wrong about them. */
#include <string.h>

#include "fault.h"
#include "sources.h"
#include "wrong_calls.h"

enum { WIDTH = 8, LARGEST_GROUP = 4096 };

static cl_int answer(struct api_call *call, const size_t *values, size_t count)
{
    void *value = ARGUMENT(call, void *, "param_value");
    size_t *size_ret = ARGUMENT(call, size_t *, "param_value_size_ret");
    if (value && ARGUMENT(call, size_t, "param_value_size") < count * sizeof *values)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, values, count * sizeof *values);
    if (size_ret)
        *size_ret = count * sizeof *values;
    return CL_SUCCESS;
}

static cl_int answer_about_sub_groups(struct api_call *call)
{
    cl_uint query = ARGUMENT(call, cl_uint, "param_name");
    const size_t *input = ARGUMENT(call, const size_t *, "input_value");
    size_t inputs = ARGUMENT(call, size_t, "input_value_size") / sizeof *input;
    if (!*argument(call, "kernel"))
        return CL_INVALID_KERNEL;
    if (query == CL_KERNEL_MAX_NUM_SUB_GROUPS || query == CL_KERNEL_COMPILE_NUM_SUB_GROUPS)
        return answer(call, &(size_t){ query == CL_KERNEL_MAX_NUM_SUB_GROUPS ? LARGEST_GROUP / WIDTH : 0 }, 1);
    if (!input || inputs == 0 || inputs > 3)
        return CL_INVALID_VALUE;
    size_t items = input[0] * (inputs > 1 ? input[1] : 1) * (inputs > 2 ? input[2] : 1);
    if (query == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE)
        return answer(call, &(size_t){ WIDTH }, 1);
    if (query == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
        return answer(call, &(size_t){ (items + WIDTH - 1) / WIDTH }, 1);
    size_t dimensions = ARGUMENT(call, size_t, "param_value_size") / sizeof(size_t);
    if (query != CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT || dimensions > 3)
        return CL_INVALID_VALUE;
    size_t fits = items <= LARGEST_GROUP / WIDTH;
    return answer(call, (const size_t[]){ fits * items * WIDTH, fits, fits }, dimensions);
}

static void get_sub_group_info(struct api_call *call)
{
    call->error = answer_about_sub_groups(call);
}

#define ON_SUB_GROUPS .on = "answers_about_sub_groups", .tests = "sub_group_info"

LEGAL(answers_about_sub_groups, .on = "has_sub_groups", .tests = "sub_group_info")
{
    set_uint(DEVICES, CL_DEVICE_MAX_NUM_SUB_GROUPS, LARGEST_GROUP / WIDTH);
    add_prologue(
        "#define ITEMS (get_local_size(0) * get_local_size(1) * get_local_size(2))\n"
        "#define ITEM (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))\n"
        "#define get_sub_group_id() (ITEM / 8)\n"
        "#define get_sub_group_local_id() (ITEM % 8)\n"
        "#define get_sub_group_size() min((uint)(ITEMS - ITEM / 8 * 8), 8U)\n"
        "#define get_max_sub_group_size() 8\n"
        "#define get_num_sub_groups() ((ITEMS + 7) / 8)\n");
    intercept_calls("clGetKernelSubGroupInfo", get_sub_group_info);
}

static void leave_junk(struct api_call *call)
{
    call_below(call);
    if (ARGUMENT(call, cl_uint, "param_name") == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT &&
        ARGUMENT(call, size_t, "param_value_size") == 3 * sizeof(size_t))
        ARGUMENT(call, size_t *, "param_value")[2] = 77;
}

/* uxlfoundation/oneapi-construction-kit@1968e26 */
FAULT(local_size_for_sub_groups_ends_in_junk, ON_SUB_GROUPS,
      .expect = "sub_group_info_value/CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT*")
{
    intercept_calls("clGetKernelSubGroupInfo", leave_junk);
}

static void need_a_device(struct api_call *call)
{
    if (*argument(call, "device"))
        call_below(call);
    else
        call->error = CL_INVALID_DEVICE;
}

FAULT(sub_group_query_needs_a_device, ON_SUB_GROUPS,
      .expect = "sub_group_info_value/clGetKernelSubGroupInfo:null_device")
{
    intercept_calls("clGetKernelSubGroupInfo", need_a_device);
}

/* As the loader of CUDA 13 does. */
LEGAL(old_loader_refuses_a_null_device, ON_SUB_GROUPS, .expect = "claim_unproven/clGetKernelSubGroupInfo:null_device")
{
    hide_function("clGetICDLoaderInfoOCLICD");
    intercept_calls("clGetKernelSubGroupInfo", need_a_device);
}

FAULT(sub_group_answers_are_wrong, ON_SUB_GROUPS,
      .expect = "sub_group_info_value/CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:too_large "
                "sub_group_info_value/CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE "
                "sub_group_info_value/clGetKernelSubGroupInfo:* sub_group_info_value/CL_KERNEL_LOCAL_SIZE_* "
                "sub_group_info_protocol/* kernel_errors/*:code")
{
    add_to(OBJECTS, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, WIDTH);
    add_to(OBJECTS, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, -1);
    intercept_calls("clGetKernelSubGroupInfo", need_a_device);
    give_wrong_codes("clGetKernelSubGroupInfo");
}

static void know_only_one(struct api_call *call)
{
    call_below(call);
    if (call->error == CL_SUCCESS &&
        ARGUMENT(call, cl_uint, "param_name") == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT &&
        *ARGUMENT(call, const size_t *, "input_value") > 1)
        memset(ARGUMENT(call, void *, "param_value"), 0, ARGUMENT(call, size_t, "param_value_size"));
}

/* uxlfoundation/oneapi-construction-kit@5245e49 */
FAULT(no_local_size_for_several_sub_groups, ON_SUB_GROUPS,
      .expect = "sub_group_info_value/CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:several")
{
    intercept_calls("clGetKernelSubGroupInfo", know_only_one);
}

/* uxlfoundation/oneapi-construction-kit@1b8a4ee */
FAULT(kernel_has_more_sub_groups_than_its_device, ON_SUB_GROUPS,
      .expect = "sub_group_info_value/CL_KERNEL_MAX_NUM_SUB_GROUPS:above_device")
{
    set_uint(DEVICES, CL_DEVICE_MAX_NUM_SUB_GROUPS, LARGEST_GROUP / WIDTH - 1);
}
