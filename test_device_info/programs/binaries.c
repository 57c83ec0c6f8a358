/* A program's binary: storing it, loading it, and what the loaded program says. */
#include "small_program.h"

static void check_binaries_protocol(cl_program program)
{
    size_t size = 0;
    unsigned char *pointers[2] = { NULL, NULL };
    if (check_outcome(program_works, "CL_PROGRAM_BINARIES:size", "a call for the size alone",
                      clGetProgramInfo(program, CL_PROGRAM_BINARIES, 0, NULL, &size)))
        check_that(program_works, "CL_PROGRAM_BINARIES:size", size == sizeof pointers[0], "the size of one pointer",
                   "another size");
    expect_error(program_errors, "CL_PROGRAM_BINARIES:short_buffer", "a buffer one byte short",
                 clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof pointers[0] - 1, pointers, NULL),
                 CL_INVALID_VALUE);
}

static struct test_outcome binary_comes_with_room(cl_program program, struct binary binary)
{
    unsigned char *pointers[3] = { scratch(binary.size), NULL, NULL };
    size_t size = 0;
    TRY(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof pointers, pointers, &size));
    return size == sizeof pointers[0] ? OUTCOME_OK : WRONG("a size that is not that of one pointer");
}

static struct test_outcome load_without_optional_arguments(struct test_env env, struct binary binary)
{
    return clCreateProgramWithBinary(env.context, 1, &env.device, &binary.size, &binary.bytes, NULL, NULL)
               ? OUTCOME_OK
               : WRONG("NULL");
}

static void check_load_errors(struct test_env env, struct binary binary)
{
    static const char no_binary[] = "This text is no program binary of any driver, however long it may go on and on.";
    const unsigned char *junk = (const unsigned char *)no_binary;
    const unsigned char *none = NULL;
    const size_t junk_size = sizeof no_binary;
    const size_t zero = 0;
    cl_device_id stranger = other_device(env.device);
    const struct {
        const char *part, *situation;
        cl_int error;
        cl_uint count;
        const cl_device_id *devices;
        const size_t *sizes;
        const unsigned char **binaries;
        bool has_status;
    } bad[] = {
        { "count_0", "a device count of 0", CL_INVALID_VALUE, 0, &env.device, &binary.size, &binary.bytes, false },
        { "null_devices", "a NULL device list", CL_INVALID_VALUE, 1, NULL, &binary.size, &binary.bytes, false },
        { "device", "a device that is not the context's", CL_INVALID_DEVICE, 1, &stranger, &binary.size, &binary.bytes,
          false },
        { "null_lengths", "a NULL list of lengths", CL_INVALID_VALUE, 1, &env.device, NULL, &binary.bytes, false },
        { "length_0", "a length of 0", CL_INVALID_VALUE, 1, &env.device, &zero, &binary.bytes, true },
        { "null_binary", "a NULL binary", CL_INVALID_VALUE, 1, &env.device, &binary.size, &none, true },
    };
    cl_int error;
    for (size_t i = 0; i < ARRAY_COUNT(bad); i++) {
        const char *subject = text("clCreateProgramWithBinary:%s", bad[i].part);
        cl_int status = NO_CODE_STORED;
        error = CL_SUCCESS;
        expect_error(program_errors, subject, bad[i].situation,
                     CREATING(clCreateProgramWithBinary(env.context, bad[i].count, bad[i].devices, bad[i].sizes,
                                                        bad[i].binaries, &status, &error),
                              error),
                     bad[i].error, bad[i].sizes == &zero ? CL_INVALID_BINARY : CL_SUCCESS);
        if (bad[i].has_status && error == bad[i].error)
            check_that(program_errors, "clCreateProgramWithBinary:status", status == error,
                       text("%s in binary_status for %s", error_text(error), bad[i].situation),
                       status == NO_CODE_STORED ? "nothing stored" : error_text(status));
    }

    /* clBuildProgram has an error for a binary that is not valid too, so a driver may leave it till then. */
    if (!step_begin("clCreateProgramWithBinary:junk", "text that is no binary"))
        return;
    cl_int status = NO_CODE_STORED;
    cl_program program = clCreateProgramWithBinary(env.context, 1, &env.device, &junk_size, &junk, &status, &error);
    step_end();
    if (error == CL_SUCCESS)
        expect_error(program_errors, "clBuildProgram:junk", "a binary that is not valid",
                     clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_BINARY, CL_BUILD_PROGRAM_FAILURE);
    else if (check_error(program_errors, "clCreateProgramWithBinary:junk", "text that is no binary", error,
                         CL_INVALID_BINARY))
        check_that(program_errors, "clCreateProgramWithBinary:junk_status", status == error,
                   "CL_INVALID_BINARY in binary_status",
                   status == NO_CODE_STORED ? "nothing stored" : error_text(status));
}

static void check_loaded(struct test_env env, struct binary binary)
{
    cl_program program;
    if (!check_outcome(program_works, "clCreateProgramWithBinary", "a program from its own binary",
                       program_of_binary(env, binary, &program)))
        return;
    check_program(env, program, "a program from a binary that is not yet built", "loaded", FROM_BINARY, small_source,
                  .status = CL_BUILD_NONE, .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    if (device_version(env.device) >= OPENCL_VERSION(1, 2))
        expect_error(program_errors, "clCompileProgram:binary", "a program from a binary",
                     clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    if (!check_outcome(program_works, "clCreateProgramWithBinary:again", "a second program from the binary",
                       program_of_binary(env, binary, &program)) ||
        !check_outcome(program_works, "clBuildProgram:binary", "a build of a binary, with its own options",
                       clBuildProgram(program, 1, &env.device, SMALL_OPTIONS, NULL, NULL)))
        return;
    check_program(env, program, "a program from a binary that is built", "loaded_and_built", FROM_BINARY, small_source,
                  .status = CL_BUILD_SUCCESS, .options = SMALL_OPTIONS, .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                  .kernel_names = SMALL_KERNELS);
    check_outcome(program_works, "CL_PROGRAM_BINARIES:loaded", "the binary of a program from a binary",
                  binary_of(program, &binary));
    cl_kernel kernel = check_small_kernels(env, program, "a program from a binary", "loaded", NULL);
    if (kernel)
        check_outcome(program_works, "clCreateProgramWithBinary:result",
                      "a kernel from a binary does what its source says", k_1_adds(env, kernel));
}

TEST(program_binaries, .setup = needs_compiler, .cost = 3,
     .summary = "A program's binary loads, builds and runs, and says what the program said")
{
    cl_program program;
    struct binary binary;
    test_error(program_of_source(test_env, small_source, &program), "creating a program");
    if (!check_outcome(program_works, "clBuildProgram", "a build for all devices",
                       clBuildProgram(program, 0, NULL, SMALL_OPTIONS, NULL, NULL)))
        return TEST_PASS;
    check_program(test_env, program, "a program from source that is built", "built", FROM_SOURCE, small_source,
                  .status = CL_BUILD_SUCCESS, .options = SMALL_OPTIONS, .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                  .kernel_names = SMALL_KERNELS);
    check_binaries_protocol(program);
    if (!check_outcome(program_works, "CL_PROGRAM_BINARIES", "the binary of a built program",
                       binary_of(program, &binary)))
        return TEST_PASS;
    check_outcome(program_works, "CL_PROGRAM_BINARIES:room", "an array of pointers with room to spare",
                  binary_comes_with_room(program, binary));
    check_outcome(program_works, "clCreateProgramWithBinary:optional",
                  "a program, with NULL for binary_status and errcode_ret",
                  load_without_optional_arguments(test_env, binary));
    check_loaded(test_env, binary);
    check_load_errors(test_env, binary);
    return TEST_PASS;
}
