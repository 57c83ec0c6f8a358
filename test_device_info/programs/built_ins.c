/* A program of built-in kernels: its queries, and the errors of creating one. */
#include "small_program.h"

#include <string.h>

static struct test_outcome first_built_in(cl_device_id device, const char **name)
{
    const char *list;
    TRY(device_string(device, CL_DEVICE_BUILT_IN_KERNELS, &list));
    list += strspn(list, "; ");
    *name = text("%.*s", (int)strcspn(list, "; "), list);
    return OUTCOME_OK;
}

TEST(built_in_program, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "Each query of a program of built-in kernels, and the errors of creating one")
{
    const char *name = "";
    cl_int error;
    test_error(first_built_in(device, &name), "reading the built-in kernels");
    expect_error(program_errors, "clCreateProgramWithBuiltInKernels:null_names", "NULL for the names",
                 CREATING(clCreateProgramWithBuiltInKernels(context, 1, &device, NULL, &error), error),
                 CL_INVALID_VALUE);
    expect_error(program_errors, "clCreateProgramWithBuiltInKernels:unknown", "a name that the device does not list",
                 CREATING(clCreateProgramWithBuiltInKernels(context, 1, &device, text("%s_none", name), &error), error),
                 CL_INVALID_VALUE);
    if (!*name)
        return TEST_PASS;
    cl_device_id stranger = other_device(device);
    expect_error(program_errors, "clCreateProgramWithBuiltInKernels:count_0", "a device count of 0",
                 CREATING(clCreateProgramWithBuiltInKernels(context, 0, &device, name, &error), error),
                 CL_INVALID_VALUE);
    expect_error(program_errors, "clCreateProgramWithBuiltInKernels:null_devices", "a NULL device list",
                 CREATING(clCreateProgramWithBuiltInKernels(context, 1, NULL, name, &error), error), CL_INVALID_VALUE);
    expect_error(program_errors, "clCreateProgramWithBuiltInKernels:device", "a device that is not the context's",
                 CREATING(clCreateProgramWithBuiltInKernels(context, 1, &stranger, name, &error), error),
                 CL_INVALID_DEVICE, CL_INVALID_VALUE);

    /* device_info.built_in_kernels judges whether the program and its kernel can be created. */
    cl_program program = clCreateProgramWithBuiltInKernels(context, 1, &device, name, &error);
    if (error != CL_SUCCESS)
        return TEST_PASS;
    check_program(test_env, program, "a program of built-in kernels", "built_in", FROM_BUILT_INS, .kernel_names = name);
    cl_kernel kernel = clCreateKernel(program, name, &error);
    if (error == CL_SUCCESS)
        check_kernel(test_env, program, kernel, "a built-in kernel", "built_in", name, .is_built_in = true);
    return TEST_PASS;
}
