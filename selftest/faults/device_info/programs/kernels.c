/* Kernels: their queries, their arguments, and enqueueing them. */
#include <string.h>

#include "fault.h"
#include "sources.h"
#include "wrong_calls.h"

#define ON_INFO .tests = "kernel_info"
#define ON_ARGUMENTS .tests = "kernel_arguments"

LEGAL(kernels_without_images, .on = "no_images", .tests = "kernel_info kernel_creation kernel_argument_info")
{
    replace_lines("image2d_t", "kernel", "#error this device has no images");
}

static cl_int give_no_size(struct request request)
{
    cl_int error = serve(request);
    if (!request.value && request.size_ret)
        *request.size_ret = 0;
    return error;
}

/* CNugteren/CLTune#43 */
FAULT(work_group_answers_have_size_0, ON_INFO,
      .expect = "work_group_info_protocol/CL_KERNEL_WORK_GROUP_SIZE:size "
                "work_group_info_protocol/CL_KERNEL_LOCAL_MEM_SIZE:size")
{
    intercept(OBJECTS, CL_KERNEL_WORK_GROUP_SIZE, give_no_size);
    intercept(OBJECTS, CL_KERNEL_LOCAL_MEM_SIZE, give_no_size);
}

FAULT(kernel_answers_are_wrong, .tests = "kernel_info kernel_without_arguments",
      .expect = "kernel_info_value/CL_KERNEL_ATTRIBUTES:* work_group_info_value/CL_KERNEL_WORK_GROUP_SIZE:above_device "
                "work_group_info_value/CL_KERNEL_LOCAL_MEM_SIZE:* work_group_info_unclear/CL_KERNEL_PREFERRED_* "
                "kernel_info_unclear/CL_KERNEL_REFERENCE_COUNT kernel_info_protocol/CL_KERNEL_NUM_ARGS:size")
{
    set_string(OBJECTS, CL_KERNEL_ATTRIBUTES, "");
    add_to(OBJECTS, CL_KERNEL_WORK_GROUP_SIZE, 1);
    set_ulong(OBJECTS, CL_KERNEL_LOCAL_MEM_SIZE, 0);
    set_size(OBJECTS, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 0);
    set_uint(OBJECTS, CL_KERNEL_REFERENCE_COUNT, 1);
    resize(OBJECTS, CL_KERNEL_NUM_ARGS, sizeof(size_t));
}

FAULT(kernel_without_arguments_does_not_build, .tests = "kernel_without_arguments",
      .expect = "kernels_created/no_arguments")
{
    replace_lines("kernel", "(void)", "#error a kernel needs an argument");
}

FAULT(kernel_needs_errcode, ON_INFO, .expect = "kernel_errors/clCreateKernel:no_errcode")
{
    require_errcode("clCreateKernel");
}

FAULT(argument_answers_are_wrong, .tests = "kernel_argument_info",
      .expect =
          "argument_info_value/CL_KERNEL_ARG_TYPE_QUALIFIER:* argument_info_value/CL_KERNEL_ARG_ADDRESS_QUALIFIER:* "
          "argument_info_unclear/CL_KERNEL_ARG_ADDRESS_QUALIFIER:* argument_info_protocol/CL_KERNEL_ARG_NAME:size")
{
    change_bits(OBJECTS, CL_KERNEL_ARG_TYPE_QUALIFIER, 0, CL_KERNEL_ARG_TYPE_RESTRICT);
    set_uint(OBJECTS, CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_ADDRESS_PRIVATE);
    intercept(OBJECTS, CL_KERNEL_ARG_NAME, give_no_size);
}

static void need_array_and_count(struct api_call *call)
{
    cl_uint count = 0;
    cl_uint *count_ret = ARGUMENT(call, cl_uint *, "num_kernels_ret");
    if (!count_ret || !*argument(call, "program")) {
        call->error = CL_INVALID_VALUE;
        return;
    }
    *argument(call, "num_kernels_ret") = (uintptr_t)&count;
    call_below(call);
    *count_ret = ARGUMENT(call, cl_uint, "num_kernels");
}

FAULT(kernel_count_is_that_of_the_array, .tests = "kernel_creation",
      .expect = "kernels_created/* kernel_errors/clCreateKernelsInProgram:null:code")
{
    intercept_calls("clCreateKernelsInProgram", need_array_and_count);
}

FAULT(kernels_are_not_listed, .tests = "kernel_creation",
      .expect = "kernels_created/* kernel_errors/clCreateKernelsInProgram:*:code")
{
    fail_call("clCreateKernelsInProgram", CL_INVALID_OPERATION);
}

/* Not the usual second device, which hangs on a command that waits for a user event. */
FAULT(kernel_calls_give_wrong_codes, .environment = "POCL_DEVICES=pthread pthread", .arguments = "--device 0:0",
      .tests = "kernel_creation kernel_argument_info kernel_argument_errors kernel_svm_arguments kernel_launch_errors "
               "native_kernel_command",
      .expect = "argument_info_value/*:without_option kernel_errors/*:code launch_errors/*:code "
                "native_kernel_errors/*:code command_errors/*:code "
                "*_info_protocol/* work_group_info_value/*:code")
{
    give_wrong_codes("cl*Kernel clCreateKernelsInProgram clGetKernel*Info clSetKernel* clEnqueueTask");
}

FAULT(empty_range_runs_before_opencl_2_1, .on = "opencl_1_2", .tests = "kernel_launch_errors",
      .expect = "launch_errors/clEnqueueNDRangeKernel:null_size launch_errors/clEnqueueNDRangeKernel:size_0")
{
    intercept_calls("clEnqueueNDRangeKernel", call_below); /* as PoCL does, being newer */
}

FAULT(local_size_0_is_refused_on_opencl_3_1, .tests = "kernel_argument_errors",
      .expect = "kernel_runs/clSetKernelArg:local_size_0")
{
    set_string(PLATFORM, CL_PLATFORM_VERSION, "OpenCL 3.1 ");
}

static void ignore_null_pointer(struct api_call *call)
{
    if (*argument(call, "arg_value") || ARGUMENT(call, size_t, "arg_size") != sizeof(cl_mem))
        call_below(call);
}

static void ignore_null_buffer(struct api_call *call)
{
    const cl_mem *value = ARGUMENT(call, const cl_mem *, "arg_value");
    if (ARGUMENT(call, cl_uint, "arg_index") != 1 || *value)
        call_below(call);
}

FAULT(null_buffer_keeps_the_svm_pointer, .tests = "kernel_svm_arguments",
      .expect = "kernel_runs/clSetKernelArg:null_after_svm")
{
    intercept_calls("clSetKernelArg", ignore_null_buffer);
}

FAULT(null_argument_keeps_the_old_buffer, ON_ARGUMENTS, .expect = "kernel_runs/clSetKernelArg:null")
{
    intercept_calls("clSetKernelArg", ignore_null_pointer);
}

static void clear_refused_argument(struct api_call *call)
{
    const cl_uint zero = 0;
    call_below(call);
    if (call->error == CL_INVALID_ARG_SIZE)
        layer_dispatch.clSetKernelArg(ARGUMENT(call, cl_kernel, "kernel"), ARGUMENT(call, cl_uint, "arg_index"),
                                      sizeof zero, &zero);
}

FAULT(refused_argument_is_cleared, ON_ARGUMENTS,
      .expect = "refused_argument_changes_nothing/clSetKernelArg:after_refusal")
{
    intercept_calls("clSetKernelArg", clear_refused_argument);
}

static void retain_first_argument(struct api_call *call)
{
    call_below(call);
    if (ARGUMENT(call, cl_uint, "arg_index") == 0 && call->error == CL_SUCCESS)
        layer_dispatch.clRetainMemObject(*ARGUMENT(call, const cl_mem *, "arg_value"));
}

FAULT(kernel_retains_its_argument, ON_ARGUMENTS, .expect = "kernel_holds_no_argument/clSetKernelArg")
{
    intercept_calls("clSetKernelArg", retain_first_argument);
}

static void give_the_source(struct api_call *call)
{
    call->result = ARGUMENT(call, cl_kernel, "source_kernel");
    call->error = layer_dispatch.clRetainKernel(call->result);
}

FAULT(clone_is_its_source, ON_ARGUMENTS, .expect = "kernel_runs/clCloneKernel")
{
    intercept_calls("clCloneKernel", give_the_source);
}

/* It puts off a launch that has to wait until a user event is set, and takes the arguments then. */
static struct api_call put_off;

static void put_launch_off(struct api_call *call)
{
    if (!*argument(call, "event_wait_list")) {
        call_below(call);
        return;
    }
    put_off = *call;
    skip_below(call);
}

static void launch_late(struct api_call *call)
{
    const size_t one = 1;
    if (put_off.function)
        layer_dispatch.clEnqueueNDRangeKernel(ARGUMENT(&put_off, cl_command_queue, "command_queue"),
                                              ARGUMENT(&put_off, cl_kernel, "kernel"), 1, NULL, &one, &one, 0, NULL,
                                              NULL);
    put_off.function = NULL;
    call_below(call);
}

FAULT(arguments_are_taken_when_the_kernel_starts, ON_ARGUMENTS, .expect = "kernel_runs/clSetKernelArg:after_enqueue")
{
    intercept_calls("clEnqueueNDRangeKernel", put_launch_off);
    intercept_calls("clSetUserEventStatus", launch_late);
}

FAULT(kernel_in_use_cannot_be_released, ON_ARGUMENTS, .expect = "kernel_runs/clReleaseKernel")
{
    fail_call("clReleaseKernel", CL_INVALID_OPERATION);
    only_call(1);
}

FAULT(no_kernel_runs, .tests = "kernel_arguments kernel_svm_arguments kernel_launch",
      .expect = "kernel_runs/* event_info_*/CL_EVENT_COMMAND_TYPE:*")
{
    skip_call("clEnqueueNDRangeKernel");
    skip_call("clEnqueueTask");
}

FAULT(global_offset_is_ignored, .tests = "kernel_launch", .expect = "kernel_runs/clEnqueueNDRangeKernel:?d_offset")
{
    set_argument("clEnqueueNDRangeKernel", "global_work_offset", 0);
}

FAULT(overflowing_offset_has_another_error, .tests = "kernel_launch_errors",
      .expect = "launch_errors/clEnqueueNDRangeKernel:*:code")
{
    fail_call("clEnqueueNDRangeKernel", CL_INVALID_VALUE);
}

static void refuse_empty_range(struct api_call *call)
{
    const size_t *global = ARGUMENT(call, const size_t *, "global_work_size");
    if (!global || global[ARGUMENT(call, cl_uint, "work_dim") - 1] == 0)
        call->error = CL_INVALID_GLOBAL_WORK_SIZE;
    else
        call_below(call);
}

FAULT(empty_range_is_refused, .tests = "kernel_launch",
      .expect = "kernel_runs/clEnqueueNDRangeKernel:size_0 kernel_runs/clEnqueueNDRangeKernel:null_size")
{
    intercept_calls("clEnqueueNDRangeKernel", refuse_empty_range);
}

static void refuse_system_pointers(struct api_call *call)
{
    const cl_bool *value = ARGUMENT(call, const cl_bool *, "param_value");
    if (ARGUMENT(call, cl_uint, "param_name") == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && value && *value)
        call->error = CL_INVALID_OPERATION;
    else
        call_below(call);
}

FAULT(svm_kernel_has_no_clone_or_system_pointers, .tests = "kernel_svm_arguments",
      .expect = "kernel_runs/clCloneKernel:svm kernel_runs/clSetKernelExecInfo:system")
{
    change_bits(DEVICES, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, 0);
    intercept_calls("clSetKernelExecInfo", refuse_system_pointers);
    fail_call("clCloneKernel", CL_INVALID_OPERATION);
}

FAULT(native_kernel_does_not_run, .tests = "native_kernel_command",
      .expect = "kernel_runs/clEnqueueNativeKernel native_kernel_errors/* "
                "event_info_value/CL_EVENT_COMMAND_TYPE:clEnqueueNativeKernel")
{
    skip_call("clEnqueueNativeKernel");
}
