/* Programs with no kernel, and with many. */
#include "fault.h"
#include "wrong_calls.h"

static void lose_a_kernel(struct api_call *call)
{
    cl_uint *count = ARGUMENT(call, cl_uint *, "num_kernels_ret");
    call_below(call);
    if (call->error == CL_SUCCESS && count)
        *count = *count == 0 ? 1 : *count > 64 ? 64 : *count;
}

FAULT(kernel_count_is_from_1_to_64, .tests = "program_with_many_kernels program_without_kernels",
      .expect = "program_works/clCreateKernelsInProgram:*_kernels program_errors/clCreateKernel:no_kernels:code "
                "program_info_unclear/CL_PROGRAM_NUM_KERNELS:no_kernels")
{
    intercept_calls("clCreateKernelsInProgram", lose_a_kernel);
    set_size(OBJECTS, CL_PROGRAM_NUM_KERNELS, 70);
    give_wrong_codes("clCreateKernel");
}

LEGAL(program_needs_a_kernel, .tests = "program_without_kernels", .expect = "claim_unproven/clBuildProgram:no_kernels")
{
    fail_call("clBuildProgram", CL_BUILD_PROGRAM_FAILURE);
}

FAULT(long_options_are_dropped, .tests = "program_with_many_kernels",
      .expect = "program_works/clBuildProgram:many_kernels")
{
    set_argument("clBuildProgram", "options", 0);
}
