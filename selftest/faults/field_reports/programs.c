/* Bugs that real drivers shipped, in programs and kernels. */
#include "fault.h"

#include <string.h>

/* jrprice/Oclgrind@215ba4e */
FAULT(field_every_program_is_a_compiled_object, .tests = "program_from_source",
      .expect = "build_info_value/CL_PROGRAM_BINARY_TYPE:*")
{
    set_uint(OBJECTS, CL_PROGRAM_BINARY_TYPE, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

static void drop_devices_without_a_binary(struct reply *reply)
{
    size_t *sizes = (size_t *)(void *)reply->bytes;
    size_t kept = 0;
    for (size_t i = 0; reply->error == CL_SUCCESS && i < reply->size / sizeof *sizes; i++) {
        if (sizes[i] != 0)
            sizes[kept++] = sizes[i];
    }
    if (kept != 0)
        reply_resize(reply, kept * sizeof *sizes);
}

FIXTURE(two_binary_sizes)
{
    SET_ARRAY(OBJECTS, CL_PROGRAM_BINARY_SIZES, size_t, 1, 0);
}

/* pocl/pocl@d599ad9. PoCL 3.1 has it too, so the control run needs a right answer. */
FAULT(field_binary_sizes_only_of_built_devices, .environment = TWO_DEVICES, .control = "two_binary_sizes",
      .tests = "program_for_some_devices", .expect = "program_info_protocol/CL_PROGRAM_BINARY_SIZES:size")
{
    edit_reply(OBJECTS, CL_PROGRAM_BINARY_SIZES, drop_devices_without_a_binary);
}

static cl_int give_the_names_that_fit(struct request request)
{
    if (served_size(request) <= request.value_size)
        return serve(request);
    if (request.size_ret)
        *request.size_ret = 0;
    return CL_SUCCESS;
}

/* pocl/pocl@b862397: it counted only the names that fitted, so a call for the size gave 0. */
FAULT(field_kernel_names_have_no_size, .tests = "program_with_many_kernels",
      .expect = "program_info_protocol/CL_PROGRAM_KERNEL_NAMES:size")
{
    intercept(OBJECTS, CL_PROGRAM_KERNEL_NAMES, give_the_names_that_fit);
}

/* A new kernel of the same function has no arguments yet, so it uses only what its body declares. */
static cl_ulong declared_local_memory(cl_kernel kernel, cl_device_id device)
{
    char name[256] = "";
    cl_program program = NULL;
    layer_dispatch.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    layer_dispatch.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    cl_kernel twin = layer_dispatch.clCreateKernel(program, name, NULL);
    cl_ulong declared = 0;
    if (twin) {
        below.clGetKernelWorkGroupInfo(twin, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof declared, &declared, NULL);
        layer_dispatch.clReleaseKernel(twin);
    }
    return declared;
}

static bool counts_only_arguments;

static cl_int CL_API_CALL count_part_of_local_memory(cl_kernel kernel, cl_device_id device, cl_uint query,
                                                     size_t value_size, void *value, size_t *size_ret)
{
    const cl_int error = below.clGetKernelWorkGroupInfo(kernel, device, query, value_size, value, size_ret);
    if (error != CL_SUCCESS || query != CL_KERNEL_LOCAL_MEM_SIZE || !value)
        return error;
    FIRED(clGetKernelWorkGroupInfo);
    const cl_ulong declared = declared_local_memory(kernel, device);
    cl_ulong used;
    memcpy(&used, value, sizeof used);
    used = counts_only_arguments ? used - declared : declared;
    memcpy(value, &used, sizeof used);
    return error;
}

/* kpet/clvk#770 */
FAULT(field_local_memory_without_variables, .tests = "kernel_info",
      .expect = "work_group_info_value/CL_KERNEL_LOCAL_MEM_SIZE:*local "
                "work_group_info_value/CL_KERNEL_LOCAL_MEM_SIZE:local_arguments")
{
    counts_only_arguments = true;
    HOOK(clGetKernelWorkGroupInfo, count_part_of_local_memory);
}

/* uxlfoundation/oneapi-construction-kit@a8c3db7 */
FAULT(field_local_memory_without_arguments, .tests = "kernel_info",
      .expect = "work_group_info_value/CL_KERNEL_LOCAL_MEM_SIZE:local_arguments")
{
    HOOK(clGetKernelWorkGroupInfo, count_part_of_local_memory);
}

static cl_int CL_API_CALL enqueue_as_a_range(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                             const cl_event *waits, cl_event *event)
{
    FIRED(clEnqueueTask);
    const size_t one = 1;
    return layer_dispatch.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, wait_count, waits, event);
}

FIXTURE(every_command_is_a_task)
{
    set_uint(OBJECTS, CL_EVENT_COMMAND_TYPE, CL_COMMAND_TASK);
}

/* pocl/pocl@79f994a brought it in, so the control run needs another type than PoCL's. */
FAULT(field_task_has_the_type_of_a_range, .control = "every_command_is_a_task", .tests = "kernel_launch",
      .expect = "event_info_unclear/CL_EVENT_COMMAND_TYPE:clEnqueueTask")
{
    HOOK(clEnqueueTask, enqueue_as_a_range);
}

static void drop_failed_program(struct api_call *call)
{
    call_below(call);
    if (call->error == CL_LINK_PROGRAM_FAILURE && call->result) {
        layer_dispatch.clReleaseProgram(call->result);
        call->result = NULL;
    }
}

static void give_a_failed_program(struct api_call *call)
{
    call_below(call);
    if (call->error != CL_LINK_PROGRAM_FAILURE || call->result)
        return;
    call->result = layer_dispatch.clCreateProgramWithSource(ARGUMENT(call, cl_context, "context"), 1,
                                                            (const char *[]){ "#error" }, NULL, NULL);
    layer_dispatch.clBuildProgram(call->result, 0, NULL, NULL, NULL, NULL);
}

FIXTURE(failed_link_gives_a_program)
{
    intercept_calls("clLinkProgram", give_a_failed_program);
}

/* pocl/pocl@61f4cbc. PoCL 3.1 has it too, so the control run needs a program. */
FAULT(field_failed_link_gives_no_program, .control = "failed_link_gives_a_program", .tests = "program_links",
      .expect = "failed_link_has_a_program/clLinkProgram")
{
    intercept_calls("clLinkProgram", drop_failed_program);
}

static void crash_without_kernels(struct api_call *call)
{
    size_t count = 1;
    const cl_int error = layer_dispatch.clGetProgramInfo(ARGUMENT(call, cl_program, "program"), CL_PROGRAM_NUM_KERNELS,
                                                         sizeof count, &count, NULL);
    call_below(call);
    if (error == CL_SUCCESS && call->error == CL_SUCCESS && count == 0)
        crash();
}

/* pocl/pocl@d340000 */
FAULT(field_program_without_kernels_crashes, .tests = "program_without_kernels",
      .expect = "crash/clCreateKernelsInProgram:no_kernels")
{
    intercept_calls("clCreateKernelsInProgram", crash_without_kernels);
}

static void crash_on_long_options(struct api_call *call)
{
    const char *options = ARGUMENT(call, const char *, "options");
    if (options && strlen(options) >= 512)
        crash();
    call_below(call);
}

/* pocl/pocl@13b029a */
FAULT(field_long_build_options_crash, .tests = "program_with_many_kernels",
      .expect = "crash/clBuildProgram:many_kernels")
{
    intercept_calls("clBuildProgram", crash_on_long_options);
}

static void want_three_elements(struct api_call *call)
{
    char type[32] = "";
    layer_dispatch.clGetKernelArgInfo(ARGUMENT(call, cl_kernel, "kernel"), ARGUMENT(call, cl_uint, "arg_index"),
                                      CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    const char *width = strchr(type, '3');
    if (width && width[1] == '\0')
        call->error = CL_INVALID_ARG_SIZE;
    else
        call_below(call);
}

/* kpet/clvk#360 */
FAULT(field_vector_of_three_has_no_fourth_element, .tests = "kernel_arguments",
      .expect = "kernel_runs/clSetKernelArg:padded")
{
    intercept_calls("clSetKernelArg", want_three_elements);
}
