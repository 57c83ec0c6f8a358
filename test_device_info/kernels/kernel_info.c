/* What kernels and their arguments say about themselves, for each way to create a kernel. */
#include "kernel_program.h"

#include <string.h>

RULE(kernels_created, .level = MUST, .spec = "api#clCreateKernelsInProgram",
     .text = "Each kernel of a program can be created. clCreateKernelsInProgram gives each once, in any array that is "
             "large enough, and "
             "their number.");
RULE(argument_info_value, .level = MUST, .spec = "api#kernel-argument-info-table", .binds = "OpenCL 1.2 and later",
     .text = "With -cl-kernel-arg-info, each argument reports its name, its type's name without white space or "
             "qualifiers, its address space, its access and its qualifiers.");
RULE(argument_info_unclear, .level = SHOULD, .spec = "api#kernel-argument-info-table", .binds = "OpenCL 1.2 and later",
     .text =
         "An image or a pipe, which has no address qualifier in the source, should report the global address space. "
         "Before OpenCL 3.0, qualifiers should be those of the type that a pointer points to.");
RULE(argument_info_protocol, .level = MUST, .spec = "api#clGetKernelArgInfo", .binds = "OpenCL 1.2 and later",
     .text = INFO_PROTOCOL_TEXT("a kernel's argument"));

static const struct kernel_state kernels[] = {
    { "a kernel with each kind of argument", "arguments", "report", REPORT_ARGUMENTS, "", .also_without_device = true },
    { "a kernel with two attributes", "attributes", "attributed", 1,
      "reqd_work_group_size(1,1,1) vec_type_hint(float4)", .required_size = { 1, 1, 1 } },
    { "a kernel with a hint of its size", "hint", "hinted", 1, .attributes = "work_group_size_hint(1,1,1)" },
    { "a kernel with local memory", "local", "with_local", 3, "", .local_memory = STATIC_LOCAL_BYTES },
    { "a kernel with a required size", "required_size", "sized", 1, "reqd_work_group_size(4,3,2)",
      .required_size = { 4, 3, 2 } },
};

static bool is_in_program(cl_device_id device, const struct kernel_state *state)
{
    return strcmp(state->name, "sized") != 0 || has_room_for_sized(device);
}

static void check_local_arguments(struct test_env env, cl_kernel kernel)
{
    struct answer before;
    struct answer after;
    struct info_source source =
        work_group_info_source(env.device, kernel, "a kernel with local arguments of 128 and 256 bytes");
    source.variant = "local_arguments";
    if (!succeeded(clSetKernelArg(kernel, 1, 128, NULL), "setting a local argument") ||
        !succeeded(clSetKernelArg(kernel, 2, 256, NULL), "setting a local argument") ||
        !check_info(source,
                    INFO_ROWS({ CL_KERNEL_LOCAL_MEM_SIZE, EXPECT_AT_LEAST(cl_ulong, STATIC_LOCAL_BYTES + 128 + 256),
                                .into = &before })) ||
        !succeeded(clSetKernelArg(kernel, 2, 256, NULL), "setting a local argument"))
        return;
    source.situation = "a kernel whose local argument was set again to the same size";
    source.variant = "set_again";
    check_info(source,
               INFO_ROWS({ CL_KERNEL_LOCAL_MEM_SIZE, EXPECT(cl_ulong, answer_element(before, 0)), .into = &after }));
}

TEST(kernel_info, .setup = needs_compiler, .cost = 2, .shares_builds = true,
     .summary = "Each query of kernels and their work-groups, and of their clones")
{
    cl_program program;
    cl_kernel kernel = NULL;
    test_error(kernel_program(test_env, &program), "building a program of small kernels");
    for (const struct kernel_state *state = kernels; state < kernels + ARRAY_COUNT(kernels); state++) {
        if (!is_in_program(device, state) || !succeeded(new_kernel(program, state->name, &kernel), "creating a kernel"))
            continue;
        check_kernel_at(test_env, program, kernel, *state, __FILE__, __LINE__);
        if (device_version(device) >= OPENCL_VERSION(2, 1)) {
            struct kernel_state cloned = *state;
            cl_int error;
            cl_kernel clone = clCloneKernel(kernel, &error);
            cloned.situation = text("the clone of %s", state->situation);
            cloned.variant = text("clone_%s", state->variant);
            if (succeeded(error, "cloning a kernel"))
                check_kernel_at(test_env, program, clone, cloned, __FILE__, __LINE__);
        }
        if (state->local_memory)
            check_local_arguments(test_env, kernel);
    }

    kernel = clCreateKernel(program, "report", NULL);
    if (check_that(kernel_errors, "clCreateKernel:no_errcode", kernel, "a kernel, with NULL for errcode_ret", "NULL"))
        check_reference_count(kernel_info_source(device, kernel, "a new kernel"), CL_KERNEL_REFERENCE_COUNT,
                              clRetainKernel(kernel), clReleaseKernel(kernel));
    return TEST_PASS;
}

static struct test_outcome build_empty_kernel(struct test_env env, cl_program *program, cl_kernel *kernel)
{
    const char *options = device_version(env.device) >= OPENCL_VERSION(1, 2) ? "-cl-kernel-arg-info" : NULL;
    struct build build = build_source(env.context, env.device, "kernel void empty(void) {}", options);
    *program = build.program;
    return kernel_of_build(build, "empty", kernel);
}

/* In a program of its own, since some compilers fail on it. */
TEST(kernel_without_arguments, .setup = needs_compiler, .cost = 2,
     .summary = "A kernel without arguments builds, and says that it has none")
{
    cl_program program = NULL;
    cl_kernel kernel = NULL;
    if (check_outcome(kernels_created, "no_arguments", "a kernel without arguments, built with argument information",
                      build_empty_kernel(test_env, &program, &kernel)))
        check_kernel(test_env, program, kernel, "a kernel without arguments", "no_arguments", "empty", 0,
                     .attributes = "");
    return TEST_PASS;
}

static struct test_outcome name_of(cl_kernel kernel, const char **name)
{
    enum { LONGEST = 64 };
    char *room = scratch(LONGEST + 1);
    *name = room;
    return outcome_of(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, LONGEST, room, NULL));
}

static struct test_outcome creates_each_once(struct test_env env, cl_program program, cl_uint count, cl_uint spare,
                                             bool with_count)
{
    cl_kernel *created = scratch((count + spare + 1) * sizeof(cl_kernel));
    const char **names = scratch(count * sizeof *names);
    cl_uint returned = 0;
    TRY(clCreateKernelsInProgram(program, count + spare, created, with_count ? &returned : NULL));
    if (with_count && returned != count)
        return WRONG("a count of %u, not %u", returned, count);
    if (created[count + spare])
        return WRONG("a kernel past the end of the array");
    for (cl_uint i = 0; i < count; i++) {
        if (!created[i])
            return WRONG("no kernel in element %u", i);
        TRY(name_of(created[i], &names[i]));
        for (cl_uint earlier = 0; earlier < i; earlier++) {
            if (strcmp(names[earlier], names[i]) == 0)
                return WRONG("two kernels named %s", quoted(names[i]));
        }
    }
    for (cl_uint i = 0; spare && i < count; i++) {
        for (const struct kernel_state *state = kernels; state < kernels + ARRAY_COUNT(kernels); state++) {
            if (strcmp(names[i], state->name) == 0)
                check_kernel(env, program, created[i], text("%s, from clCreateKernelsInProgram", state->situation),
                             text("listed_%s", state->variant), state->name, state->argument_count, state->attributes,
                             { state->required_size[0], state->required_size[1], state->required_size[2] },
                             .local_memory = state->local_memory);
        }
    }
    return OUTCOME_OK;
}

static cl_uint kernel_count(struct test_env env)
{
    size_t count;
    const struct declared_argument *arguments = declared_arguments(env, &count);
    cl_uint total = has_padded(env.device);
    for (size_t i = 0; i < count; i++)
        total += i == 0 || strcmp(arguments[i].kernel, arguments[i - 1].kernel) != 0;
    for (size_t i = 0; i < ARRAY_COUNT(kernels); i++)
        total += is_in_program(env.device, &kernels[i]);
    return total;
}

TEST(kernel_creation, .setup = needs_compiler, .cost = 2, .shares_builds = true,
     .summary = "Kernels are created by name or all at once, and bad calls are refused")
{
    cl_program program;
    test_error(kernel_program(test_env, &program), "building a program of small kernels");
    cl_uint count = kernel_count(test_env);
    cl_uint returned = 0;
    if (check_outcome(kernels_created, "clCreateKernelsInProgram:count", "a call for the count alone",
                      clCreateKernelsInProgram(program, 0, NULL, &returned)))
        check_that(kernels_created, "clCreateKernelsInProgram:count", returned == count, text("%u", count),
                   text("%u", returned));
    check_outcome(kernels_created, "clCreateKernelsInProgram:no_count", "an exact array, and NULL for the count",
                  creates_each_once(test_env, program, count, 0, false));
    check_outcome(kernels_created, "clCreateKernelsInProgram:room", "an array with room to spare",
                  creates_each_once(test_env, program, count, 3, true));
    expect_error(kernel_errors, "clCreateKernelsInProgram:short", "an array one element short",
                 clCreateKernelsInProgram(program, count - 1, scratch(count * sizeof(cl_kernel)), NULL),
                 CL_INVALID_VALUE);

    cl_int error;
    size_t size;
    expect_error(kernel_errors, "clCreateKernel:null_name", "a NULL name",
                 CREATING(clCreateKernel(program, NULL, &error), error), CL_INVALID_VALUE);
    static const char *const unknown[][2] = {
        { "shorter", "repor" }, { "longer", "report_" }, { "empty", "" }, { "other_case", "Report" }
    };
    for (size_t i = 0; i < ARRAY_COUNT(unknown); i++)
        expect_error(kernel_errors, text("clCreateKernel:%s_name", unknown[i][0]),
                     text("the name \"%s\", which no kernel has", unknown[i][1]),
                     CREATING(clCreateKernel(program, unknown[i][1], &error), error), CL_INVALID_KERNEL_NAME);
    expect_error(kernel_errors, "clCreateKernel:null", "a NULL program",
                 CREATING(clCreateKernel(NULL, "report", &error), error), CL_INVALID_PROGRAM);
    EXPECT_NULL_REFUSED(kernel_errors, clCreateKernelsInProgram, (NULL, 0, NULL, &returned), CL_INVALID_PROGRAM);
    EXPECT_NULL_REFUSED(kernel_errors, clRetainKernel, (NULL), CL_INVALID_KERNEL);
    EXPECT_NULL_REFUSED(kernel_errors, clReleaseKernel, (NULL), CL_INVALID_KERNEL);
    EXPECT_NULL_REFUSED(kernel_errors, clGetKernelInfo, (NULL, CL_KERNEL_NUM_ARGS, 0, NULL, &size), CL_INVALID_KERNEL);
    EXPECT_NULL_REFUSED(kernel_errors, clGetKernelWorkGroupInfo,
                        (NULL, device, CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, &size), CL_INVALID_KERNEL);
    if (device_version(device) >= OPENCL_VERSION(2, 1))
        expect_error(kernel_errors, "clCloneKernel:null", "a NULL kernel", CREATING(clCloneKernel(NULL, &error), error),
                     CL_INVALID_KERNEL);
    cl_kernel kernel;
    test_error(new_kernel(program, "report", &kernel), "creating a kernel");
    if (other_device(device))
        expect_error(kernel_errors, "clGetKernelWorkGroupInfo:device", "a device that is not the kernel's",
                     clGetKernelWorkGroupInfo(kernel, other_device(device), CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, &size),
                     CL_INVALID_DEVICE);
    return TEST_PASS;
}

static cl_int get_argument_info(const struct info_source *source, cl_uint query, size_t size, void *value,
                                size_t *size_ret)
{
    return clGetKernelArgInfo(source->object, source->index, query, size, value, size_ret);
}

static struct info_source argument_info_source(cl_device_id device, cl_kernel kernel, cl_uint index,
                                               const char *situation)
{
    static const struct info_rules rules = { .value = &rule_argument_info_value,
                                             .unclear = &rule_argument_info_unclear,
                                             .protocol = &rule_argument_info_protocol };
    return (
        struct info_source){ "clGetKernelArgInfo", "cl_kernel_arg_info", &rules, get_argument_info, device, situation,
                             .object = kernel,     .index = index };
}

static void check_argument(cl_device_id device, cl_kernel kernel, cl_uint index,
                           const struct declared_argument *argument, const char *of)
{
    struct info_source source = argument_info_source(
        device, kernel, index, text("the argument `%s %.20s`%s", argument->declaration, argument->name, of));
    bool is_object = argument->access != CL_KERNEL_ARG_ACCESS_NONE;
    bool is_pipe = argument->qualifiers & CL_KERNEL_ARG_TYPE_PIPE;
    /* The older editions speak of the qualifiers of the argument. */
    bool qualifies_itself =
        !argument->qualifiers && (strstr(argument->declaration, "const") || strstr(argument->declaration, "volatile"));
    source.variant = text("%.20s", argument->name);
    check_info(source,
               INFO_ROWS({ CL_KERNEL_ARG_NAME, EXPECT_STRING(argument->name) },
                         { CL_KERNEL_ARG_TYPE_NAME, EXPECT_STRING(argument->type_name), .unclear = is_pipe },
                         { CL_KERNEL_ARG_ADDRESS_QUALIFIER, EXPECT(cl_kernel_arg_address_qualifier, argument->address),
                           .unclear = is_object },
                         { CL_KERNEL_ARG_ACCESS_QUALIFIER, EXPECT(cl_kernel_arg_access_qualifier, argument->access) },
                         { CL_KERNEL_ARG_TYPE_QUALIFIER, EXPECT(cl_kernel_arg_type_qualifier, argument->qualifiers),
                           .unclear = qualifies_itself && device_version(device) < OPENCL_VERSION(3, 0) }));
}

TEST(kernel_argument_info, .needs = "CL_VERSION_1_2", .setup = needs_compiler, .cost = 2, .shares_builds = true,
     .summary = "Each query of each kind of kernel argument")
{
    size_t count;
    const struct declared_argument *arguments = declared_arguments(test_env, &count);
    cl_kernel kernel = NULL;
    cl_uint index = 0;
    for (size_t i = 0; i < count; i++, index++) {
        if (i == 0 || strcmp(arguments[i].kernel, arguments[i - 1].kernel) != 0) {
            test_error(kernel_named(test_env, arguments[i].kernel, &kernel), "creating a kernel");
            index = 0;
        }
        check_argument(device, kernel, index, &arguments[i], "");
    }
    size_t size;
    expect_error(kernel_errors, "clGetKernelArgInfo:index", "the index after the last argument",
                 clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, 0, NULL, &size), CL_INVALID_ARG_INDEX);
    EXPECT_NULL_REFUSED(kernel_errors, clGetKernelArgInfo, (NULL, 0, CL_KERNEL_ARG_NAME, 0, NULL, &size),
                        CL_INVALID_KERNEL);
    if (device_version(device) >= OPENCL_VERSION(2, 1)) {
        cl_int error;
        cl_kernel clone = clCloneKernel(kernel, &error);
        test_error(error, "cloning a kernel");
        check_argument(device, clone, index - 1, &arguments[count - 1], " of a clone");
    }

    /* Without the option a driver may have the answers all the same, and then they are the right ones. */
    if (plain_kernel(test_env, "invert", &kernel)) {
        struct info_source source =
            argument_info_source(device, kernel, 1, "a kernel that was built without -cl-kernel-arg-info");
        source.variant = "without_option";
        check_info(source, INFO_ROWS({ CL_KERNEL_ARG_NAME, EXPECT_STRING("data"),
                                       .or_error = CL_KERNEL_ARG_INFO_NOT_AVAILABLE },
                                     { CL_KERNEL_ARG_TYPE_NAME, EXPECT_STRING("uint*"),
                                       .or_error = CL_KERNEL_ARG_INFO_NOT_AVAILABLE }));
    }
    return TEST_PASS;
}
