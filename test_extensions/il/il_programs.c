/* Programs from an intermediate language: their queries in each state, and what is refused. */
#include <string.h>

#include "loading.h"

#define HAS_IL "CL_VERSION_2_1,cl_khr_il_program"
#define CITATION .spec = "api#clCreateProgramWithIL", .binds = "OpenCL 2.1 and later, and cl_khr_il_program"

RULE(il_program_works, .level = MUST, CITATION,
     .text = "A program holds its own copy of a module. It can be built, or compiled and linked, and its binary can "
             "be loaded again.");
RULE(il_program_errors, .level = MUST, CITATION,
     .text = "No program is made without a context, without a module, or of bytes that are no module.");
RULE(il_program_unclear, .level = SHOULD, CITATION,
     .text = "A module that is cut short should be refused when the program is created, not only when it is built.");

static const char *function_name(bool by_core)
{
    return by_core ? "clCreateProgramWithIL" : "clCreateProgramWithILKHR";
}

struct il_program {
    cl_program program;
    struct program_state state;
};

/* The caller's module is overwritten as soon as the call has returned. */
static struct test_outcome new_il_program(struct test_env env, bool by_core, struct il_program *made)
{
    struct module module = plain_inverter(env.device);
    size_t size = module.count * sizeof *module.words;
    void *given = scratch_copy(module.words, size);
    made->state = (struct program_state){ "a program from SPIR-V that is not yet built",
                                          by_core ? "il_unbuilt" : "il_khr_unbuilt",
                                          FROM_IL,
                                          .il = scratch_copy(given, size),
                                          .il_size = size,
                                          .status = CL_BUILD_NONE,
                                          .type = CL_PROGRAM_BINARY_TYPE_NONE };
    made->program = create_with_il(env.context, by_core, given, size, NULL);
    memset(given, 0, size);
    return made->program ? OUTCOME_OK : WRONG("NULL from %s, which was given no errcode_ret", function_name(by_core));
}

static void check_state(struct test_env env, const struct il_program *made)
{
    check_program_at(env, made->program, made->state, __FILE__, __LINE__);
}

static struct test_outcome builds_and_runs(struct test_env env, struct il_program *made)
{
    const char *options = "-cl-mad-enable";
    cl_kernel kernel;
    struct build build = build_program(made->program, env.device, options);
    TRY(kernel_of_build(build, MODULE_KERNEL, &kernel));
    made->state = (struct program_state){ "a program that was built from SPIR-V",
                                          "il_built",
                                          FROM_IL,
                                          .il = made->state.il,
                                          .il_size = made->state.il_size,
                                          .status = CL_BUILD_SUCCESS,
                                          .options = options,
                                          .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                                          .kernel_names = MODULE_KERNEL };
    check_state(env, made);
    check_kernel(env, made->program, kernel, "a kernel from SPIR-V", "il", MODULE_KERNEL, .argument_count = 1);
    return inverts_words(env, build, 0);
}

static struct test_outcome binary_runs(struct test_env env, cl_program built)
{
    size_t size = 0;
    TRY(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = scratch(size);
    TRY(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    cl_int error;
    const unsigned char *given = binary;
    cl_program loaded = clCreateProgramWithBinary(env.context, 1, &env.device, &size, &given, NULL, &error);
    TRY(error);
    return inverts_words(env, build_program(loaded, env.device, NULL), 0);
}

static struct test_outcome compiles_and_links(struct test_env env, bool by_core)
{
    struct il_program made;
    TRY(new_il_program(env, by_core, &made));
    TRY(clCompileProgram(made.program, 1, &env.device, NULL, 0, NULL, NULL, NULL, NULL));
    made.state.situation = "a program that was compiled from SPIR-V";
    made.state.variant = "il_compiled";
    made.state.status = CL_BUILD_SUCCESS;
    made.state.type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    check_state(env, &made);
    cl_int error;
    cl_program linked = clLinkProgram(env.context, 1, &env.device, NULL, 1, &made.program, NULL, NULL, &error);
    TRY(error);
    return inverts_words(env, (struct build){ CL_SUCCESS, linked, "" }, 0);
}

static bool check_unbuilt(struct test_env env, bool by_core, struct il_program *made)
{
    if (!check_outcome(il_program_works, function_name(by_core), "a program of a valid module",
                       new_il_program(env, by_core, made)))
        return false;
    check_state(env, made);
    return true;
}

TEST(il_program_states, .needs = HAS_IL, .setup = needs_spirv, .cost = 3,
     .summary = "A program from SPIR-V answers each query, unbuilt, compiled and built")
{
    bool by_core = has_core_function(device);
    struct il_program made = { 0 };
    if (by_core && has_extension_function(device))
        check_unbuilt(test_env, false, &made);
    if (!check_unbuilt(test_env, by_core, &made))
        return TEST_PASS;
    if (check_outcome(il_program_works, "clBuildProgram", "a build after the caller's module was overwritten",
                      builds_and_runs(test_env, &made)))
        check_outcome(il_program_works, "clCreateProgramWithBinary", "a program of its binary",
                      binary_runs(test_env, made.program));
    if (device_version(device) >= OPENCL_VERSION(1, 2) && device_fact(device, CL_DEVICE_LINKER_AVAILABLE))
        check_outcome(il_program_works, "clCompileProgram", "a module that is compiled and linked",
                      compiles_and_links(test_env, by_core));
    return TEST_PASS;
}

static void check_refusals(struct test_env env, bool by_core)
{
    const struct module valid = plain_inverter(env.device);
    size_t size = valid.count * sizeof *valid.words;
    struct module no_magic = valid;
    no_magic.words[0] = 0x01020304;
    const struct {
        const char *part;
        const char *situation;
        const void *il;
        size_t size;
        bool is_unclear;
    } cases[] = {
        { "null_il", "a NULL module", NULL, .size = size },
        { "length_0", "a length of 0", valid.words, .size = 0 },
        { "no_magic", "a module without its magic number", no_magic.words, .size = size },
        { "only_magic", "a module of one word", valid.words, sizeof(cl_uint), .is_unclear = true },
        { "odd_length", "a module without its last byte", valid.words, size - 1, .is_unclear = true },
    };
    cl_int error;
    const char *function = function_name(by_core);
    expect_error(il_program_errors, text("%s:null_context", function), "a NULL context",
                 CREATING(create_with_il(NULL, by_core, valid.words, size, &error), error), CL_INVALID_CONTEXT);
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++)
        expect_error_by(cases[i].is_unclear ? &rule_il_program_unclear : &rule_il_program_errors,
                        text("%s:%s", function, cases[i].part), cases[i].situation,
                        CREATING(create_with_il(env.context, by_core, cases[i].il, cases[i].size, &error), error),
                        CL_INVALID_VALUE);
}

TEST(il_program_errors, .needs = HAS_IL, .setup = needs_spirv, .cost = 1,
     .summary = "No program is made of what is no module")
{
    if (has_core_function(device))
        check_refusals(test_env, true);
    if (has_extension_function(device))
        check_refusals(test_env, false);
    return TEST_PASS;
}
