/* Bugs that real drivers shipped, in kernels and their arguments. */
#include "fault.h"
#include "sources.h"

#include <string.h>

static void take_it_for_a_vector_of_three(struct api_call *call)
{
    if (ARGUMENT(call, const void *, "arg_value") && ARGUMENT(call, size_t, "arg_size") % 3 == 0)
        call->error = CL_INVALID_ARG_SIZE;
    else
        call_below(call);
}

/* pocl/pocl@1c412ce */
FAULT(field_no_structure_of_three_equal_parts, .tests = "kernel_arguments",
      .expect = "kernel_runs/clSetKernelArg:padded")
{
    intercept_calls("clSetKernelArg", take_it_for_a_vector_of_three);
}

/* aerisarn/mesa-uwp@a438533, in rusticl: every local argument had the offset 0. */
FAULT(field_local_arguments_overlap, .tests = "kernel_arguments", .expect = "kernel_runs/clSetKernelArg:padded")
{
    replace_lines("*vector = 0;", "", "bytes = (volatile local uchar *)vector; bytes[last] = 2; *vector = 0;");
}

static cl_program linked;

/* PoCL refuses the option of the link whose kernel is asked, so that goes, and its query is wrong. */
static void note_link(struct api_call *call)
{
    const char *options = ARGUMENT(call, const char *, "options");
    if (options && strcmp(options, "-cl-denorms-are-zero") == 0)
        *argument(call, "options") = 0;
    call_below(call);
    linked = call->result;
}

static cl_int lose_it_in_a_link(struct request request)
{
    cl_program program = NULL;
    layer_dispatch.clGetKernelInfo(ARGUMENT(request.call, cl_kernel, "kernel"), CL_KERNEL_PROGRAM, sizeof(cl_program),
                                   &program, NULL);
    return program && program == linked ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE : serve(request);
}

/* intel/beignet@5c9bc99 */
FAULT(field_link_loses_argument_info, .tests = "program_links",
      .expect = "link_keeps_argument_info/CL_KERNEL_ARG_NAME build_info_value/CL_PROGRAM_BUILD_OPTIONS:linked")
{
    intercept_calls("clLinkProgram", note_link);
    for (cl_uint query = CL_KERNEL_ARG_ADDRESS_QUALIFIER; query <= CL_KERNEL_ARG_NAME; query++)
        intercept(OBJECTS, query, lose_it_in_a_link);
}
