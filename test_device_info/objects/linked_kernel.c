/* A kernel that is compiled and linked in two steps. */
#include "partitions/partitions.h"
#include "support/claims.h"

static struct test_outcome compile_and_link(struct test_env env, const char *options, cl_kernel *kernel)
{
    const char *source = "kernel void test(global uint *word) { *word += 22; }";
    cl_int error;
    cl_program object = clCreateProgramWithSource(env.context, 1, &source, NULL, &error);
    TRY(error);
    TRY(clCompileProgram(object, 1, &env.device, options, 0, NULL, NULL, NULL, NULL));
    cl_program linked = clLinkProgram(env.context, 1, &env.device, NULL, 1, &object, NULL, NULL, &error);
    TRY(error);
    *kernel = clCreateKernel(linked, "test", &error);
    return outcome_of(error);
}

static struct test_outcome add_in_kernel(struct test_env env, cl_kernel kernel)
{
    cl_uint word = 20;
    TRY(run_on_words(env, kernel, &word, 1));
    return word == 42 ? OUTCOME_OK : WRONG_BYTES(&word, &(cl_uint){ 42 }, sizeof word, "the result %u, not 42", word);
}

/* A build is most of what a test costs, so one program checks both the linker and that a sub-device runs kernels. */
TEST(linked_kernel, .needs = "CL_VERSION_1_2", .setup = needs_compiler, .cost = 2,
     .summary = "A program that is compiled and then linked runs, on a sub-device if there is one")
{
    const char *linker = "CL_DEVICE_LINKER_AVAILABLE";
    const char *schemes = "CL_DEVICE_PARTITION_PROPERTIES";
    if (!device_fact(device, CL_DEVICE_LINKER_AVAILABLE))
        return skip_test("the device has no linker");
    const char *options = newest_c_option(test_env);
    cl_device_id part = device;
    if (step_begin(schemes, "making a sub-device for a kernel")) {
        part = find_part(test_env);
        step_end();
    }
    test_env.device = part;
    if (part != device && !check_outcome(capability_works, schemes, "a context and a queue for a sub-device",
                                         needs_own_context(&test_env)))
        return TEST_PASS;

    const char *where = part == device ? "the device" : "a sub-device";
    cl_kernel kernel = NULL;
    if (check_outcome(capability_works, linker, text("a program compiled and then linked for %s", where),
                      compile_and_link(test_env, options, &kernel)))
        check_outcome(capability_works, part == device ? linker : schemes, text("a linked kernel on %s", where),
                      add_in_kernel(test_env, kernel));
    return TEST_PASS;
}
