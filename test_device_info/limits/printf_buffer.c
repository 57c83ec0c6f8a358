/* How much a kernel can print. */
#include "support/claims.h"

RULE(printf_buffer_holds, .level = SHOULD, .spec = "api#CL_DEVICE_PRINTF_BUFFER_SIZE", .binds = "OpenCL 1.2 and later",
     .text = "A kernel should be able to print half as many bytes as the printf buffer has. No text says how much of "
             "the buffer a call takes.");

/* Longer than the record of a driver that keeps only a call's arguments. */
enum { LINE_SIZE = 64, MOST_BYTES = 16 << 20 };

static const char source[] = "kernel void test(global uint *lines)\n"
                             "{\n"
                             "    for (uint i = 0; i < *lines; i++)\n"
                             "        printf(\"%08x ......................................................\\n\", i);\n"
                             "}\n";

static struct test_outcome print_lines(struct test_env env, cl_uint wanted)
{
    cl_kernel kernel;
    size_t printed;
    TRY(build_kernel(env, source, &kernel));
    TRY(run_counting_lines(env, kernel, &(cl_uint){ 1 }, 1, &printed));
    if (printed == 0)
        return SKIPPED("what a kernel prints does not reach standard output");
    TRY(run_counting_lines(env, kernel, &(cl_uint){ wanted }, 1, &printed));
    return printed >= wanted ? OUTCOME_OK : WRONG("%zu of %u lines", printed, wanted);
}

TEST(printf_buffer, .needs = "CL_VERSION_1_2", .setup = needs_compiler, .cost = 2,
     .summary = "A kernel prints half of the printf buffer")
{
    if (device_newest_c_version(device) < OPENCL_VERSION(1, 2))
        return skip_test("needs OpenCL C 1.2");
    if ((device_type(device) & CL_DEVICE_TYPE_CPU) && num_elements < THOROUGH_ELEMENTS)
        return skip_test("a CPU tries this only with a NUM_ELEMENTS of %d", THOROUGH_ELEMENTS);
    size_t size = limit_within(test_env, CL_DEVICE_PRINTF_BUFFER_SIZE, MOST_BYTES, "more takes too long");
    check_outcome(printf_buffer_holds, "CL_DEVICE_PRINTF_BUFFER_SIZE", "every line of half a buffer's output",
                  print_lines(test_env, (cl_uint)(size / 2 / LINE_SIZE)));
    return TEST_PASS;
}
