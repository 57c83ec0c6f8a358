/* Compiling and linking in separate steps: objects, headers, libraries and executables. */
#include "small_program.h"

#include <string.h>

RULE(failed_link_has_a_program, .level = SHOULD, .spec = "api#clLinkProgram", .binds = "OpenCL 1.2 and later",
     .text = "A link that begins and then fails should give a program, which holds the log. The text says so, and also "
             "lists CL_LINK_PROGRAM_FAILURE among the errors that give NULL.");

RULE(link_keeps_argument_info, .level = SHOULD, .spec = "api#clGetKernelArgInfo", .binds = "OpenCL 1.2 and later",
     .text = "A kernel that was compiled with -cl-kernel-arg-info should name its arguments after the link. The text "
             "lists clCompileProgram, and also asks for a program that was made from source.");

static const char main_source[] = "#include \"dir/sum.h\"\n"
                                  "#include \"step.h\"\n" SMALL_KERNELS_SOURCE;
static const char sum_source[] = "uint sum(uint a, uint b) { return a + b; }\n";
#define COMPILE_OPTIONS "-D HALF_STEP=10 -cl-kernel-arg-info"
#define LIBRARY_OPTIONS "-create-library -enable-link-options"
#define LINK_OPTIONS "-cl-denorms-are-zero"

static struct test_outcome needs_linker(struct test_env *env)
{
    TRY(needs_compiler(env));
    return device_fact(env->device, CL_DEVICE_LINKER_AVAILABLE) ? OUTCOME_OK : SKIPPED("the device has no linker");
}

/* Of two headers with one name, the first counts. */
static struct test_outcome compile_main(struct test_env env, cl_program *object)
{
    const char *names[] = { "step.h", "dir/sum.h", "step.h" };
    const char *const sources[] = { "#define STEP (2 * HALF_STEP)\n", "uint sum(uint a, uint b);\n",
                                    "#define STEP 0\n" };
    cl_program headers[ARRAY_COUNT(names)];
    for (size_t i = 0; i < ARRAY_COUNT(names); i++)
        TRY(program_of_source(env, sources[i], &headers[i]));
    TRY(program_of_source(env, main_source, object));
    return outcome_of(
        clCompileProgram(*object, 1, &env.device, COMPILE_OPTIONS, ARRAY_COUNT(names), headers, names, NULL, NULL));
}

static struct test_outcome compile_with_callback(struct test_env env, cl_program *object)
{
    struct callback_log *log = new_callback_log();
    TRY(program_of_source(env, sum_source, object));
    TRY(clCompileProgram(*object, 0, NULL, NULL, 0, NULL, NULL, note_build, log));
    return called_once_with(log, *object, CL_SUCCESS);
}

static struct test_outcome link_library(struct test_env env, cl_program object, cl_program *library)
{
    struct callback_log *log = new_callback_log();
    cl_int error;
    *library = clLinkProgram(env.context, 0, NULL, LIBRARY_OPTIONS, 1, &object, note_build, log, &error);
    TRY(error);
    return called_once_with(log, *library, CL_SUCCESS);
}

static struct test_outcome link_executable(struct test_env env, const cl_program inputs[2], const char *options,
                                           cl_program *executable)
{
    cl_int error;
    *executable = clLinkProgram(env.context, 1, &env.device, options, 2, inputs, NULL, NULL, &error);
    return outcome_of(error);
}

static void check_executable(struct test_env env, cl_program executable, const char *situation, const char *options)
{
    check_program(env, executable, situation, "linked", FROM_LINKING, .status = CL_BUILD_SUCCESS, .options = options,
                  .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE, .kernel_names = SMALL_KERNELS,
                  .binary_is_expensive = true);
}

static struct test_outcome names_its_arguments(cl_program executable)
{
    cl_kernel kernel;
    char name[sizeof "more"] = "";
    TRY(new_kernel(executable, "k_1", &kernel));
    TRY(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
    return memcmp(name, "more", sizeof name) == 0 ? OUTCOME_OK : WRONG("another name");
}

static struct test_outcome store_and_load(struct test_env env, cl_program program, cl_program *loaded)
{
    struct binary binary = { NULL, 0 };
    TRY(binary_of(program, &binary));
    return program_of_binary(env, binary, loaded);
}

/* Gives the loaded program, or the first if that fails. */
static cl_program check_reloaded(struct test_env env, cl_program program, const char *kind, cl_program_binary_type type,
                                 const char *source)
{
    cl_program loaded = NULL;
    if (!check_outcome(program_works, text("clCreateProgramWithBinary:%s", kind),
                       text("the binary of a compiled %s loads", kind), store_and_load(env, program, &loaded)))
        return program;
    check_program(env, loaded, text("a compiled %s that is loaded from its binary", kind), text("loaded_%s", kind),
                  FROM_BINARY, source, .status = CL_BUILD_NONE, .type = type);
    return loaded;
}

static void check_link_failure(struct test_env env, cl_program object)
{
    cl_program failed = NULL;
    cl_int error = CL_SUCCESS;
    expect_error(program_errors, "clLinkProgram:failure", "a function that no input defines",
                 (failed = clLinkProgram(env.context, 1, &env.device, NULL, 1, &object, NULL, NULL, &error), error),
                 CL_LINK_PROGRAM_FAILURE);
    if (error == CL_LINK_PROGRAM_FAILURE && check_that(failed_link_has_a_program, "clLinkProgram", failed,
                                                       "a program with CL_LINK_PROGRAM_FAILURE", "NULL"))
        check_program(env, failed, "a program whose link failed", "link_failed", FROM_LINKING,
                      .status = CL_BUILD_ERROR);
}

static void check_link_errors(struct test_env env, cl_program object)
{
    cl_program unbuilt;
    if (!succeeded(program_of_source(env, sum_source, &unbuilt), "creating a program"))
        return;
    const cl_program with_null[] = { object, NULL };
    const cl_program with_unbuilt[] = { object, unbuilt };
    cl_device_id stranger = other_device(env.device);
    const struct {
        const char *part, *situation;
        cl_int error;
        cl_uint device_count;
        const cl_device_id *devices;
        const char *options;
        cl_uint input_count;
        const cl_program *inputs;
        void *data;
    } bad[] = {
        { "count_without_list", "a device count without a list", CL_INVALID_VALUE, 1, NULL, "-create-library", 1,
          &object, NULL },
        { "list_without_count", "a device list with a count of 0", CL_INVALID_VALUE, 0, &env.device, "-create-library",
          1, &object, NULL },
        { "device", "a device that is not the context's", CL_INVALID_DEVICE, 1, &stranger, "-create-library", 1,
          &object, NULL },
        { "no_inputs", "no input", CL_INVALID_VALUE, 0, NULL, NULL, 0, NULL, NULL },
        { "inputs_without_count", "inputs with a count of 0", CL_INVALID_VALUE, 0, NULL, NULL, 0, &object, NULL },
        { "count_without_inputs", "an input count without a list", CL_INVALID_VALUE, 0, NULL, NULL, 1, NULL, NULL },
        { "null_input", "a NULL input after a valid one", CL_INVALID_PROGRAM, 0, NULL, "-create-library", 2, with_null,
          NULL },
        { "uncompiled_input", "a compiled input and one that is not", CL_INVALID_OPERATION, 0, NULL, "-create-library",
          2, with_unbuilt, NULL },
        { "data_without_callback", "user data without a callback", CL_INVALID_VALUE, 0, NULL, "-create-library", 1,
          &object, &unbuilt },
        { "options", "an option that does not exist", CL_INVALID_LINKER_OPTIONS, 0, NULL,
          "-create-library -cl-no-such-option", 1, &object, NULL },
    };
    cl_int error;
    for (size_t i = 0; i < ARRAY_COUNT(bad); i++)
        expect_error(program_errors, text("clLinkProgram:%s", bad[i].part), bad[i].situation,
                     CREATING(clLinkProgram(env.context, bad[i].device_count, bad[i].devices, bad[i].options,
                                            bad[i].input_count, bad[i].inputs, NULL, bad[i].data, &error),
                              error),
                     bad[i].error);
}

TEST(program_links, .needs = "CL_VERSION_1_2", .setup = needs_linker, .cost = 3, .start = START_FIRST,
     .summary = "Each query of a compiled object, a library and a linked executable, whose kernel runs")
{
    cl_program inputs[2] = { NULL, NULL };
    cl_program sum = NULL;
    cl_program executable = NULL;

    if (!check_outcome(program_works, "clCompileProgram", "a compilation with embedded headers",
                       compile_main(test_env, &inputs[0])))
        return TEST_PASS;
    check_program(test_env, inputs[0], "a compiled object", "compiled", FROM_SOURCE, main_source,
                  .status = CL_BUILD_SUCCESS, .options = COMPILE_OPTIONS,
                  .type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    cl_int error;
    expect_error(program_errors, "clCreateKernel:compiled", "a program that is compiled and not linked",
                 CREATING(clCreateKernel(inputs[0], "k", &error), error), CL_INVALID_PROGRAM_EXECUTABLE);
    check_link_errors(test_env, inputs[0]);
    check_link_failure(test_env, inputs[0]);

    if (!check_outcome(program_works, "clCompileProgram:callback", "a compilation with a callback",
                       compile_with_callback(test_env, &sum)) ||
        !check_outcome(program_works, "clLinkProgram:library", "a library, linked with a callback",
                       link_library(test_env, sum, &inputs[1])))
        return TEST_PASS;
    check_program(test_env, inputs[1], "a library", "library", FROM_LINKING, .status = CL_BUILD_SUCCESS,
                  .options = LIBRARY_OPTIONS, .type = CL_PROGRAM_BINARY_TYPE_LIBRARY);

    if (check_outcome(program_works, "clLinkProgram:math_option", "a link with " LINK_OPTIONS,
                      link_executable(test_env, inputs, LINK_OPTIONS, &executable))) {
        check_executable(test_env, executable, "an executable that was linked with an option", LINK_OPTIONS);
        check_outcome(link_keeps_argument_info, "CL_KERNEL_ARG_NAME", "the name of a linked kernel's argument",
                      names_its_arguments(executable));
    }

    /* For a binary, other options than its own are implementation-defined. */
    const cl_program loaded[] = {
        check_reloaded(test_env, inputs[0], "object", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, main_source),
        check_reloaded(test_env, inputs[1], "library", CL_PROGRAM_BINARY_TYPE_LIBRARY, NULL)
    };
    if (!check_outcome(program_works, "clLinkProgram:loaded",
                       "an object and a library that were loaded from their binaries link",
                       link_executable(test_env, loaded, NULL, &executable)) &&
        !check_outcome(program_works, "clLinkProgram", "an object and a library link",
                       link_executable(test_env, inputs, NULL, &executable)))
        return TEST_PASS;
    check_executable(test_env, executable, "a linked executable", NULL);
    cl_kernel kernel = check_small_kernels(test_env, executable, "a linked executable", "linked", "");
    if (kernel)
        check_outcome(program_works, "clLinkProgram:result",
                      "a linked kernel uses the library and the first header of each name", k_1_adds(test_env, kernel));
    return TEST_PASS;
}

TEST(compile_errors, .needs = "CL_VERSION_1_2", .setup = needs_compiler, .cost = 1,
     .summary = "clCompileProgram refuses bad arguments, and reports source that fails")
{
    cl_program program;
    test_error(program_of_source(test_env, small_source, &program), "creating a program");
    cl_device_id stranger = other_device(device);
    const char *name = "unused.h";
    const struct {
        const char *part, *situation;
        cl_int error;
        cl_uint device_count;
        const cl_device_id *devices;
        const char *options;
        cl_uint header_count;
        const cl_program *headers;
        const char **names;
        void *data;
    } bad[] = {
        { "count_without_list", "a device count without a list", CL_INVALID_VALUE, .device_count = 1 },
        { "list_without_count", "a device list with a count of 0", CL_INVALID_VALUE, .devices = &device },
        { "device", "a device that is not the program's", CL_INVALID_DEVICE, 1, .devices = &stranger },
        { "count_without_headers", "a header count without headers", CL_INVALID_VALUE, .header_count = 1,
          .names = &name },
        { "headers_without_names", "headers without names", CL_INVALID_VALUE, .header_count = 1, .headers = &program },
        { "headers_without_count", "headers with a count of 0", CL_INVALID_VALUE, .headers = &program, .names = &name },
        { "data_without_callback", "user data without a callback", CL_INVALID_VALUE, .data = &program },
        { "options", "an option that does not exist", CL_INVALID_COMPILER_OPTIONS, .options = "-cl-no-such-option" },
        { "failure", "source with an #error", CL_COMPILE_PROGRAM_FAILURE, .options = "-D BROKEN" },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad); i++)
        expect_error(program_errors, text("clCompileProgram:%s", bad[i].part), bad[i].situation,
                     clCompileProgram(program, bad[i].device_count, bad[i].devices,
                                      text(SMALL_OPTIONS " %s", bad[i].options ? bad[i].options : "-w"),
                                      bad[i].header_count, bad[i].headers, bad[i].names, NULL, bad[i].data),
                     bad[i].error);
    check_program(test_env, program, "a program whose compilation failed", "compile_failed", FROM_SOURCE, small_source,
                  .status = CL_BUILD_ERROR, .options = SMALL_OPTIONS " -D BROKEN");
    EXPECT_NULL_REFUSED(program_errors, clCompileProgram, (NULL, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
                        CL_INVALID_PROGRAM);
    return TEST_PASS;
}
