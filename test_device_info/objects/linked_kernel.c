/* A kernel that is compiled and linked in two steps. */
#include "partitions/partitions.h"
#include "support/trial_kernels.h"

static struct trial compile_and_link(struct rig rig, const char *options, cl_kernel *kernel)
{
    const char *source = "kernel void trial(global uint *word) { *word += 22; }";
    cl_int error;
    cl_program object = clCreateProgramWithSource(rig.context, 1, &source, NULL, &error);
    TRY(error);
    TRY(clCompileProgram(object, 1, &rig.device, options, 0, NULL, NULL, NULL, NULL));
    cl_program linked = clLinkProgram(rig.context, 1, &rig.device, NULL, 1, &object, NULL, NULL, &error);
    TRY(error);
    *kernel = clCreateKernel(linked, "trial", &error);
    return trial_of(error);
}

static struct trial add_in_kernel(struct rig rig, cl_kernel kernel)
{
    cl_uint word = 20;
    TRY_PART(run_on_words(rig, kernel, &word, 1));
    return word == 42 ? TRIAL_HELD : TRIAL_WRONG("it gave %u, not 42", word);
}

/* A build is most of what a test costs, so one program proves both the linker and that a sub-device runs kernels. */
TEST(linked_kernel, .needs = "CL_VERSION_1_2", .cost = 2,
     .summary = "A program that is compiled and then linked runs, on a sub-device if there is one")
{
    const char *linker = "CL_DEVICE_LINKER_AVAILABLE";
    const char *schemes = "CL_DEVICE_PARTITION_PROPERTIES";
    struct rig rig = { device, context, queue };
    if (!has_compiler(rig))
        return skip_test(NO_COMPILER);
    if (!device_fact(device, CL_DEVICE_LINKER_AVAILABLE))
        return skip_test("the device has no linker");
    const char *options = newest_c_option(rig);
    cl_device_id part = device;
    if (step_begin(schemes, "making a sub-device for a kernel")) {
        part = find_part(rig);
        step_end();
    }
    if (part != device && !prove(rig, capability_works, schemes, "a context and a queue for a sub-device",
                                 trial_of(create_rig(part, &rig))))
        return TEST_PASS;

    const char *where = part == device ? "the device" : "a sub-device";
    cl_kernel kernel = NULL;
    if (prove(rig, capability_works, linker, text("a program compiled and then linked for %s", where),
              compile_and_link(rig, options, &kernel)))
        (void)prove(rig, capability_works, part == device ? linker : schemes, text("a linked kernel on %s", where),
                    add_in_kernel(rig, kernel));
    return TEST_PASS;
}
