/* A module that imports the instructions for debug information. */
#include "loading.h"

#define DEBUG_INFO "cl_khr_spirv_extended_debug_info"

RULE(debug_info_imported, .level = MUST, .spec = "env#opencl_extensions", .binds = DEBUG_INFO,
     .text = "A module that imports OpenCL.DebugInfo.100 loads, builds and runs.");

static struct test_outcome runs_with_import(struct test_env env)
{
    const char *name = "OpenCL.DebugInfo.100";
    const struct module plain = plain_inverter(env.device);
    size_t size;
    const cl_uint *words = with_declarations(&plain, (struct name_list){ 0 }, (struct name_list){ &name, 1 }, &size);
    cl_int error;
    cl_program program = create_with_il(env.context, has_core_function(env.device), words, size, &error);
    TRY(error);
    return inverts_words(env, build_program(program, env.device, NULL), 0);
}

TEST(il_debug_info, .needs = DEBUG_INFO, .setup = needs_spirv, .cost = 2,
     .summary = "A SPIR-V module runs that imports the instructions for debug information")
{
    check_outcome(debug_info_imported, DEBUG_INFO, "its kernel inverts each word of a buffer",
                  runs_with_import(test_env));
    return TEST_PASS;
}
