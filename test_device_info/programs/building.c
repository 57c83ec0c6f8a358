/* A program from source, through each state of its build. */
#include "small_program.h"

#include <string.h>

/* Each way to end a string: its terminator, a length, and a length that stops short of further text. */
static struct test_outcome program_of_pieces(struct test_env env, cl_program *program)
{
    char *text_copy =
        scratch_copy("// one\n\0// two\n// three\nnot this", sizeof "// one\n\0// two\n// three\nnot this");
    const char *pieces[] = { text_copy, text_copy + 8, "", text_copy + 15 };
    const size_t lengths[] = { 0, 7, 0, 9 };
    cl_int error;
    *program = clCreateProgramWithSource(env.context, ARRAY_COUNT(pieces), pieces, lengths, &error);
    memset(text_copy, '?', 24);
    return outcome_of(error);
}

TEST(program_from_source, .cost = 1,
     .summary = "Each query of a program that is not built, and the errors of that state")
{
    cl_program program;
    if (check_outcome(program_works, "clCreateProgramWithSource", "a program of several strings",
                      program_of_pieces(test_env, &program)))
        check_program(test_env, program, "a program of several strings that is not built", "pieces", FROM_SOURCE,
                      "// one\n// two\n// three\n", .status = CL_BUILD_NONE);

    const char *source = small_source;
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (!check_that(program_works, "clCreateProgramWithSource:no_errcode", program,
                    "a program, with NULL for errcode_ret", "NULL"))
        return TEST_PASS;
    check_program(test_env, program, "a program from source that is not built", "unbuilt", FROM_SOURCE, small_source,
                  .status = CL_BUILD_NONE);
    check_reference_count(program_info_source(device, program, "a new program"), CL_PROGRAM_REFERENCE_COUNT,
                          clRetainProgram(program), clReleaseProgram(program));

    cl_int error;
    cl_uint count;
    expect_error(program_errors, "clCreateKernel:unbuilt", "a program that is not built",
                 CREATING(clCreateKernel(program, "k", &error), error), CL_INVALID_PROGRAM_EXECUTABLE);
    expect_error(program_errors, "clCreateKernelsInProgram:unbuilt", "a program that is not built",
                 clCreateKernelsInProgram(program, 0, NULL, &count), CL_INVALID_PROGRAM_EXECUTABLE);
    return TEST_PASS;
}

TEST(program_errors, .cost = 1, .summary = "Creating, building and querying a program refuse bad arguments")
{
    cl_int error;
    size_t size;
    const char *strings[] = { small_source, NULL };
    expect_error(program_errors, "clCreateProgramWithSource:null", "a NULL context",
                 CREATING(clCreateProgramWithSource(NULL, 1, strings, NULL, &error), error), CL_INVALID_CONTEXT);
    expect_error(program_errors, "clCreateProgramWithSource:count_0", "a count of 0",
                 CREATING(clCreateProgramWithSource(context, 0, strings, NULL, &error), error), CL_INVALID_VALUE);
    expect_error(program_errors, "clCreateProgramWithSource:null_list", "a NULL list",
                 CREATING(clCreateProgramWithSource(context, 1, NULL, NULL, &error), error), CL_INVALID_VALUE);
    expect_error(program_errors, "clCreateProgramWithSource:null_string", "a NULL string after a valid one",
                 CREATING(clCreateProgramWithSource(context, 2, strings, NULL, &error), error), CL_INVALID_VALUE);
    const size_t length = 64;
    cl_int status;
    expect_error(program_errors, "clCreateProgramWithBinary:null_binaries", "a NULL list of binaries",
                 CREATING(clCreateProgramWithBinary(context, 1, &device, &length, NULL, &status, &error), error),
                 CL_INVALID_VALUE);
    EXPECT_NULL_REFUSED(program_errors, clRetainProgram, (NULL), CL_INVALID_PROGRAM);
    EXPECT_NULL_REFUSED(program_errors, clReleaseProgram, (NULL), CL_INVALID_PROGRAM);
    EXPECT_NULL_REFUSED(program_errors, clBuildProgram, (NULL, 0, NULL, NULL, NULL, NULL), CL_INVALID_PROGRAM);
    EXPECT_NULL_REFUSED(program_errors, clGetProgramInfo, (NULL, CL_PROGRAM_CONTEXT, 0, NULL, &size),
                        CL_INVALID_PROGRAM);
    EXPECT_NULL_REFUSED(program_errors, clGetProgramBuildInfo, (NULL, device, CL_PROGRAM_BUILD_STATUS, 0, NULL, &size),
                        CL_INVALID_PROGRAM);

    cl_program program;
    test_error(program_of_source(test_env, small_source, &program), "creating a program");
    cl_device_id stranger = other_device(device);
    const char *strangers = stranger ? "a device that is not the program's" : "a NULL device";
    expect_error(program_errors, "clGetProgramBuildInfo:device", strangers,
                 clGetProgramBuildInfo(program, stranger, CL_PROGRAM_BUILD_STATUS, 0, NULL, &size), CL_INVALID_DEVICE);
    if (!device_fact(device, CL_DEVICE_COMPILER_AVAILABLE)) {
        expect_error(program_errors, "clBuildProgram:no_compiler", "source, on a device without a compiler",
                     clBuildProgram(program, 1, &device, SMALL_OPTIONS, NULL, NULL), CL_COMPILER_NOT_AVAILABLE);
        return TEST_PASS;
    }
    if (!has_compiler(test_env))
        return TEST_PASS;
    expect_error(program_errors, "clBuildProgram:count_without_list", "a device count without a list",
                 clBuildProgram(program, 1, NULL, SMALL_OPTIONS, NULL, NULL), CL_INVALID_VALUE);
    expect_error(program_errors, "clBuildProgram:list_without_count", "a device list with a count of 0",
                 clBuildProgram(program, 0, &device, SMALL_OPTIONS, NULL, NULL), CL_INVALID_VALUE);
    expect_error(program_errors, "clBuildProgram:data_without_callback", "user data without a callback",
                 clBuildProgram(program, 1, &device, SMALL_OPTIONS, NULL, &size), CL_INVALID_VALUE);
    expect_error(program_errors, "clBuildProgram:device", strangers,
                 clBuildProgram(program, 1, &stranger, SMALL_OPTIONS, NULL, NULL), CL_INVALID_DEVICE);
    expect_error(program_errors, "clBuildProgram:options", "an option that does not exist",
                 clBuildProgram(program, 1, &device, SMALL_OPTIONS " -cl-no-such-option", NULL, NULL),
                 CL_INVALID_BUILD_OPTIONS);
    return TEST_PASS;
}

static cl_device_id building_device;

/* The callback must be able to see how the build ended. */
static void CL_CALLBACK note_status(cl_program program, void *log)
{
    cl_build_status status = CL_BUILD_NONE;
    clGetProgramBuildInfo(program, building_device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    log_callback(log, program, status);
}

/* With a callback, the call may return before the build has ended, and then with CL_SUCCESS whatever comes of it. */
static struct test_outcome build_with_callback(cl_device_id device, cl_program program, const char *options,
                                               cl_int or_error)
{
    struct callback_log *log = new_callback_log();
    char *copy = scratch_copy(options, strlen(options) + 1);
    building_device = device;
    cl_int error = clBuildProgram(program, 0, NULL, copy, note_status, log);
    if (error != or_error)
        TRY(error);
    /* The callback comes "successfully or unsuccessfully", and this build has ended already. */
    if (error != CL_SUCCESS && !is_called_within(log, 20 * PATIENCE_MILLISECONDS))
        return WRONG("%s, and no callback within two seconds", error_text(error));
    TRY(called_once_with(log, program, or_error == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR));
    memset(copy, '?', strlen(options));
    return OUTCOME_OK;
}

TEST(program_builds, .setup = needs_compiler, .cost = 2,
     .summary = "Each query of a program that fails to build, builds, and is built again")
{
    cl_program program;
    cl_int error;
    const char *broken = "-D BROKEN " SMALL_OPTIONS;
    test_error(program_of_source(test_env, small_source, &program), "creating a program");
    expect_error(program_errors, "clBuildProgram:failure", "source with an #error",
                 clBuildProgram(program, 1, &device, broken, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    check_program(test_env, program, "a program whose build failed", "failed", FROM_SOURCE, small_source,
                  .status = CL_BUILD_ERROR, .options = broken);
    expect_error(program_errors, "clCreateKernel:failed", "a program whose build failed",
                 CREATING(clCreateKernel(program, "k", &error), error), CL_INVALID_PROGRAM_EXECUTABLE);
    check_outcome(program_works, "clBuildProgram:failure_callback", "a callback after a build that fails",
                  build_with_callback(device, program, broken, CL_BUILD_PROGRAM_FAILURE));

    const char *extra = "-D EXTRA  -D STEP=1 -w -cl-mad-enable";
    if (!check_outcome(program_works, "clBuildProgram:after_failure", "a build with a callback, after one that failed",
                       build_with_callback(device, program, extra, CL_SUCCESS))) {
        test_error(program_of_source(test_env, small_source, &program), "creating a program");
        if (!check_outcome(program_works, "clBuildProgram:callback", "a build with a callback",
                           build_with_callback(device, program, extra, CL_SUCCESS)))
            return TEST_PASS;
    }
    check_program(test_env, program, "a program that was built with a callback", "called_back", FROM_SOURCE,
                  small_source, .status = CL_BUILD_SUCCESS, .options = extra, .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                  .kernel_names = SMALL_KERNELS ";extra", .binary_is_expensive = true);

    cl_kernel kernel;
    test_error(new_kernel(program, "extra", &kernel), "creating a kernel");
    expect_error(program_errors, "clBuildProgram:has_kernels", "a program that has a kernel",
                 clBuildProgram(program, 1, &device, extra, NULL, NULL), CL_INVALID_OPERATION);
    if (device_version(device) >= OPENCL_VERSION(1, 2))
        expect_error(program_errors, "clCompileProgram:has_kernels", "a program that has a kernel",
                     clCompileProgram(program, 1, &device, extra, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    test_error(clReleaseKernel(kernel), "releasing the kernel");

    if (!check_outcome(program_works, "clBuildProgram:again", "a second build, with other options",
                       clBuildProgram(program, 1, &device, SMALL_OPTIONS, NULL, NULL)))
        return TEST_PASS;
    check_program(test_env, program, "a program that was built again", "rebuilt", FROM_SOURCE, small_source,
                  .status = CL_BUILD_SUCCESS, .options = SMALL_OPTIONS, .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                  .kernel_names = SMALL_KERNELS, .binary_is_expensive = true);
    expect_error(program_errors, "clCreateKernel:gone", "a kernel that only the earlier build had",
                 CREATING(clCreateKernel(program, "extra", &error), error), CL_INVALID_KERNEL_NAME);
    kernel = check_small_kernels(test_env, program, "a program that was built again", "rebuilt", "");
    /* The kernel holds its program. */
    test_error(clReleaseProgram(program), "releasing the program");
    if (kernel)
        check_outcome(program_works, "clBuildProgram:again_result",
                      "the kernel of a released program follows the last options", k_1_adds(test_env, kernel));
    return TEST_PASS;
}

static void check_devices(struct test_env pair[2], cl_program program)
{
    struct answer devices;
    struct answer sizes;
    struct info_source source =
        program_info_source(pair[0].device, program, "a program that is built for one of two devices");
    source.variant = "one_of_two";
    check_info(source, INFO_ROWS({ CL_PROGRAM_NUM_DEVICES, EXPECT(cl_uint, 2) },
                                 { CL_PROGRAM_DEVICES, EXPECT_ANY(cl_device_id[2]), .into = &devices },
                                 { CL_PROGRAM_BINARY_SIZES, EXPECT_ANY(size_t[2]), .into = &sizes },
                                 { CL_PROGRAM_NUM_KERNELS, EXPECT(size_t, 2), .since = "CL_VERSION_1_2" }));
    if (!devices.bytes || !sizes.bytes)
        return;
    const cl_device_id *listed = devices.bytes;
    size_t own = listed[1] == pair[0].device;
    if (check_that(program_works, "CL_PROGRAM_DEVICES:one_of_two",
                   listed[own] == pair[0].device && listed[!own] == pair[1].device, "both devices of the context",
                   "another list"))
        check_that(program_works, "CL_PROGRAM_BINARY_SIZES:one_of_two",
                   ((const size_t *)sizes.bytes)[own] > 0 && ((const size_t *)sizes.bytes)[!own] == 0,
                   "a binary for the one device that it was built for, in the order of CL_PROGRAM_DEVICES",
                   "other sizes");
}

TEST(program_for_some_devices, .setup = needs_compiler, .cost = 2,
     .summary = "A program that is built for one of two devices says so")
{
    struct test_env pair[2];
    cl_program program;
    test_error(in_two_device_context(device, NULL, pair), "creating a context of two devices");
    test_error(program_of_source(pair[0], small_source, &program), "creating a program");
    if (!check_outcome(program_works, "clBuildProgram:one_of_two", "a build for one of two devices",
                       clBuildProgram(program, 1, &device, SMALL_OPTIONS, NULL, NULL)))
        return TEST_PASS;
    check_devices(pair, program);
    for (size_t i = 0; i < 2; i++) {
        struct info_source source = build_info_source(pair[i].device, program,
                                                      i ? "the device that a program was not built for"
                                                        : "the one of two devices that a program was built for");
        source.variant = i ? "other_device" : "one_of_two";
        check_info(source,
                   INFO_ROWS({ CL_PROGRAM_BUILD_STATUS, EXPECT(cl_build_status, i ? CL_BUILD_NONE : CL_BUILD_SUCCESS) },
                             { CL_PROGRAM_BUILD_OPTIONS, EXPECT_STRING(""), .left_out = !i },
                             { CL_PROGRAM_BUILD_LOG, EXPECT_STRING(""), .left_out = !i },
                             { CL_PROGRAM_BINARY_TYPE,
                               EXPECT(cl_program_binary_type,
                                      i ? CL_PROGRAM_BINARY_TYPE_NONE : CL_PROGRAM_BINARY_TYPE_EXECUTABLE),
                               .since = "CL_VERSION_1_2" }));
    }

    cl_kernel kernel;
    size_t size = 1;
    cl_mem buffer;
    if (!check_outcome(program_works, "clCreateKernel:one_of_two",
                       "a kernel of a program that is built for one of two devices", new_kernel(program, "k", &kernel)))
        return TEST_PASS;
    test_error(new_buffer(pair[0], sizeof(cl_uint), NULL, &buffer), "creating a buffer");
    test_error(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "setting an argument");
    expect_error(program_errors, "clEnqueueNDRangeKernel:not_built",
                 "the queue of a device that the program was not built for",
                 clEnqueueNDRangeKernel(pair[1].queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL),
                 CL_INVALID_PROGRAM_EXECUTABLE);
    expect_error(program_errors, "clGetKernelWorkGroupInfo:two_devices", "a NULL device, where the kernel has two",
                 clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, NULL),
                 CL_INVALID_DEVICE);
    return TEST_PASS;
}
