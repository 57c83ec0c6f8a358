/* Each built-in kernel that a device lists can be created. What one does is its vendor's matter, so none is run. */
#include "harness.h"

#include <string.h>

RULE(built_in_kernel_created, .level = MUST, .spec = "api#clCreateProgramWithBuiltInKernels",
     .text = "Each built-in kernel that a device lists gives a program, and that program gives the kernel.");
RULE(built_in_kernel_needs_no_build, .level = SHOULD, .spec = "api#clBuildProgram",
     .text = "A program of built-in kernels gives its kernels without clBuildProgram, which is not for such programs.");

static const char SUBJECT[] = "CL_DEVICE_BUILT_IN_KERNELS";

/* Gives the error, and tells whether the driver wanted a build first. */
static cl_int create_kernel(cl_device_id device, cl_program program, const char *name, bool *wanted_build)
{
    cl_int error = CL_SUCCESS;
    clCreateKernel(program, name, &error);
    if (error != CL_INVALID_PROGRAM_EXECUTABLE)
        return error;

    *wanted_build = true;
    error = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    if (error == CL_SUCCESS)
        clCreateKernel(program, name, &error);
    return error;
}

static bool check_created(const char *subject, cl_int error, const char *before)
{
    return error != CL_BLOCKED &&
           check_rule(rule_after_error(&rule_built_in_kernel_created, error), subject, error == CL_SUCCESS,
                      "CL_SUCCESS", text("%s%s from %s", before, error_text(error), call_that_gave(error)));
}

static bool check_kernel(cl_device_id device, cl_context context, const char *name, bool *wanted_build)
{
    if (!step_begin(name, "creating the built-in kernel"))
        return false;
    cl_int error = CL_SUCCESS;
    bool was_built = false;
    cl_program program = clCreateProgramWithBuiltInKernels(context, 1, &device, name, &error);
    bool created = check_created(text("%s:program", name), error, "");
    if (created) {
        error = create_kernel(device, program, name, &was_built);
        created =
            check_created(name, error, was_built ? "CL_INVALID_PROGRAM_EXECUTABLE from clCreateKernel, then " : "");
    }
    step_end();
    *wanted_build |= was_built && created;
    return created;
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
        created += check_kernel(device, context, name, &wanted_build);
    }
    if (created > 0)
        check_that(built_in_kernel_needs_no_build, SUBJECT, !wanted_build, "CL_SUCCESS from clCreateKernel",
                   "CL_INVALID_PROGRAM_EXECUTABLE until the program is built");
    return listed > 0 ? TEST_PASS : skip_test("the device lists no built-in kernel");
}
