#include "harness.h"

RULE(cxx_for_opencl_works, .level = MUST, .spec = "api#cl_ext_cxx_for_opencl",
     .text =
         "A program in C++ for OpenCL builds and runs with -cl-std=CLC++, and __OPENCL_CPP_VERSION__ agrees with the "
         "version that the device reports.");

TEST(cxx_for_opencl, .needs = "cl_ext_cxx_for_opencl", .cost = 1,
     .summary = "A kernel in C++ for OpenCL builds and runs")
{
    cl_ulong version = 0;
    test_error(device_number(device, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, &version), "reading the version");
    if (!device_fact(device, CL_DEVICE_COMPILER_AVAILABLE))
        return skip_test("the device has no compiler");

    const char *subject = "cl_ext_cxx_for_opencl";
    if (!step_begin(subject, "building and running a kernel"))
        return TEST_PASS;
    cl_uchar bytes[4] = { 0 }; /* lowest first, in whichever order the device keeps them */
    struct build build =
        build_source(context, device,
                     "template <typename T> T same(T value) { return value; }\n"
                     "kernel void version(global uchar *out) {\n"
                     "    for (int i = 0; i < 4; i++) out[i] = (uchar)(same(__OPENCL_CPP_VERSION__) >> 8 * i);\n"
                     "}\n",
                     "-cl-std=CLC++");
    cl_kernel kernel = build.program ? clCreateKernel(build.program, "version", &build.error) : NULL;
    if (kernel)
        build.error = run_kernel(context, queue, kernel,
                                 (struct launch){ &DATA_ARGUMENT(bytes, sizeof bytes), .argument_count = 1 });
    step_end();
    if (build.error == CL_BLOCKED)
        return TEST_PASS;

    cl_uint reported = bytes[0] | (cl_uint)bytes[1] << 8 | (cl_uint)bytes[2] << 16 | (cl_uint)bytes[3] << 24;
    cl_uint expected = version_macro_value((cl_version)version);
    check_rule(rule_after_error(&rule_cxx_for_opencl_works, build.error), subject,
               build.error == CL_SUCCESS && reported == expected, text("a kernel reports version %u", expected),
               build.error != CL_SUCCESS ? build_failure_text(build) : text("version %u", reported));
    return TEST_PASS;
}
