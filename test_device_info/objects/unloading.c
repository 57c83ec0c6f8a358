/* Unloading the compiler is only a hint, so programs work after it as they did before. */
#include "support/claims.h"

RULE(compiler_unloads, .level = MUST, .spec = "api#clUnloadPlatformCompiler",
     .text =
         "Unloading the compiler succeeds. Kernels that exist still run, and a later build loads the compiler again.");

static struct test_outcome still_runs(struct test_env env, cl_kernel invert)
{
    cl_uint address[2] = { 0 };
    cl_uint word = 0;
    const struct argument arguments[] = { DATA_ARGUMENT(address, sizeof address), DATA_ARGUMENT(&word, sizeof word) };
    TRY(run_launch(env, invert, (struct launch){ .arguments = arguments, .argument_count = ARRAY_COUNT(arguments) }));
    return word == CL_UINT_MAX ? OUTCOME_OK : WRONG("it stored nothing");
}

TEST(compiler_unloading, .cost = 1, .shares_builds = true,
     .summary = "Kernels run and programs build after the compiler is unloaded")
{
    cl_kernel kernel = NULL;
    if (has_compiler(test_env) && !plain_kernel(test_env, "invert", &kernel))
        return TEST_PASS;
    if (can_call("clUnloadCompiler"))
        check_outcome(compiler_unloads, "clUnloadCompiler", "CL_SUCCESS, which it always gives", clUnloadCompiler());
    if (record_version(platform_record(device_platform(device))) >= OPENCL_VERSION(1, 2))
        check_outcome(compiler_unloads, "clUnloadPlatformCompiler", "CL_SUCCESS for a valid platform",
                      clUnloadPlatformCompiler(device_platform(device)));
    if (!kernel)
        return TEST_PASS;
    check_outcome(compiler_unloads, "clEnqueueNDRangeKernel", "a kernel from before the unloading",
                  still_runs(test_env, kernel));
    check_outcome(compiler_unloads, "clBuildProgram", "a build after the unloading",
                  build_kernel(test_env, "kernel void test(void) {}", &kernel));
    return TEST_PASS;
}
