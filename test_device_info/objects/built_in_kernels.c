/* Each built-in kernel that a device lists can be created. What one does is its vendor's matter, so none is run. */
#include "testlib.h"

#include <string.h>

RULE(built_in_kernel_created, .level = MUST, .spec = "api#clCreateProgramWithBuiltInKernels",
     .text = "Each built-in kernel that a device lists gives a program, and that program gives the kernel.");
RULE(built_in_kernel_needs_no_build, .level = SHOULD, .spec = "api#clBuildProgram",
     .text = "A program of built-in kernels gives its kernels without clBuildProgram, which is not for such programs.");

static cl_int create_program(struct test_env env, const char *name, cl_program *program)
{
    cl_int error;
    *program = clCreateProgramWithBuiltInKernels(env.context, 1, &env.device, name, &error);
    return error;
}

/* Sets `wanted_build` if the kernel came only after a build. */
static struct test_outcome create_kernel(cl_device_id device, cl_program program, const char *name, bool *wanted_build)
{
    cl_int error;
    clCreateKernel(program, name, &error);
    if (error != CL_INVALID_PROGRAM_EXECUTABLE)
        return outcome_of(error);
    error = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    if (error == CL_SUCCESS)
        clCreateKernel(program, name, &error);
    if (error != CL_SUCCESS)
        return FAILED_WITH(error, "CL_INVALID_PROGRAM_EXECUTABLE from clCreateKernel, then %s", outcome_of(error).seen);
    *wanted_build = true;
    return OUTCOME_OK;
}

TEST(built_in_kernels, .needs = "CL_VERSION_1_2", .cost = 1, .summary = "Each listed built-in kernel can be created")
{
    const char *rest = NULL;
    test_error(device_string(device, CL_DEVICE_BUILT_IN_KERNELS, &rest), "reading the built-in kernels");

    size_t listed = 0;
    size_t created = 0;
    bool wanted_build = false;
    while (*(rest += strspn(rest, "; "))) {
        size_t length = strcspn(rest, ";");
        while (rest[length - 1] == ' ')
            length--;
        const char *name = text("%.*s", (int)length, rest);
        rest += length;
        listed++;
        cl_program program;
        created += check_outcome(built_in_kernel_created, text("%s:program", name), "a program of the built-in kernel",
                                 create_program(test_env, name, &program)) &&
                   check_outcome(built_in_kernel_created, name, "the built-in kernel",
                                 create_kernel(device, program, name, &wanted_build));
    }
    if (created > 0)
        check_that(built_in_kernel_needs_no_build, "CL_DEVICE_BUILT_IN_KERNELS", !wanted_build,
                   "CL_SUCCESS from clCreateKernel", "CL_INVALID_PROGRAM_EXECUTABLE until the program is built");
    return listed > 0 ? TEST_PASS : skip_test("the device lists no built-in kernel");
}
