#include "testlib.h"

RULE(cxx_for_opencl_works, .level = MUST, .spec = "api#cl_ext_cxx_for_opencl",
     .text =
         "A program in C++ for OpenCL builds and runs with -cl-std=CLC++, and __OPENCL_CPP_VERSION__ agrees with the "
         "version that the device reports.");

static struct test_outcome reports_version(struct test_env env, cl_uint expected)
{
    const char *source = "template <typename T> T same(T value) { return value; }\n"
                         "kernel void version(global uint *out) { *out = same(__OPENCL_CPP_VERSION__); }\n";
    cl_kernel kernel;
    cl_uint reported = 0;
    TRY(kernel_of_build(build_source(env.context, env.device, source, "-cl-std=CLC++"), "version", &kernel));
    TRY(run_on_words(env, kernel, &reported, 1));
    return reported == expected ? OUTCOME_OK : WRONG("version %u, not %u", reported, expected);
}

TEST(cxx_for_opencl, .needs = "cl_ext_cxx_for_opencl", .cost = 2,
     .summary = "A kernel in C++ for OpenCL builds and runs")
{
    cl_ulong version = 0;
    test_error(device_number(device, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, &version), "reading the version");
    if (!device_fact(device, CL_DEVICE_COMPILER_AVAILABLE))
        return skip_test("the device has no compiler");
    check_outcome(cxx_for_opencl_works, "cl_ext_cxx_for_opencl", "a kernel reports the device's version",
                  reports_version(test_env, version_macro_value((cl_version)version)));
    return TEST_PASS;
}
