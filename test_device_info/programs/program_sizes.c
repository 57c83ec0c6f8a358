/* Programs at both ends of their size, where a driver's fixed arrays and its loops over kernels give way. */
#include "small_program.h"

#include <string.h>

/* Past 64, and options of more than 4096 characters. No text limits either. */
enum { KERNELS = 70, MACROS = 300 };

static struct test_outcome build_from_strings(struct test_env env, const char **strings, cl_uint count,
                                              const char *options, cl_program *program)
{
    cl_int error;
    *program = clCreateProgramWithSource(env.context, count, strings, NULL, &error);
    TRY(error);
    return outcome_of(clBuildProgram(*program, 1, &env.device, options, NULL, NULL));
}

/* Of the 63 characters that C has a compiler tell apart. */
static const char *long_name(size_t index)
{
    return text("k%02zu_%059d", index, 0);
}

static struct test_outcome creates_every_kernel(cl_program program, cl_uint expected)
{
    cl_kernel *kernels = scratch((expected + 1) * sizeof(cl_kernel));
    bool *seen = scratch((expected + 1) * sizeof *seen);
    cl_uint count = expected + 1;
    cl_int error = clCreateKernelsInProgram(program, 0, NULL, &count);
    if (expected == 0 && error == CL_INVALID_PROGRAM_EXECUTABLE)
        return UNPROVEN("%s", error_text(error));
    TRY(error);
    if (count != expected)
        return WRONG("a count of %u", count);
    count++;
    TRY(clCreateKernelsInProgram(program, expected + 1, kernels, &count));
    if (count != expected || kernels[expected])
        return WRONG("%s", count != expected ? text("%u kernels", count) : "a write past the last kernel");
    for (cl_uint i = 0; i < count; i++) {
        char name[128] = "";
        TRY(clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL));
        size_t index = 0;
        while (index < expected && strcmp(name, long_name(index)) != 0)
            index++;
        if (index == expected || seen[index])
            return WRONG("a kernel that %s", index == expected ? "the source does not have" : "came before");
        seen[index] = true;
    }
    return OUTCOME_OK;
}

TEST(program_without_kernels, .setup = needs_compiler, .cost = 2,
     .summary = "A program that has no kernel builds, and says that it has none")
{
    const char *source = "uint sum(uint a, uint b) { return a + b; }\n";
    cl_program program;
    cl_int error;
    /* No text says that such a program must build, or that it is then an executable. */
    struct test_outcome built = build_from_strings(test_env, &source, 1, NULL, &program);
    if (built.seen)
        built = UNPROVEN("%s", built.seen);
    if (!check_outcome(program_works, "clBuildProgram:no_kernels", "a program without kernels", built))
        return TEST_PASS;
    struct info_source info = program_info_source(device, program, "a program without kernels");
    info.variant = "no_kernels";
    check_info(info,
               INFO_ROWS({ CL_PROGRAM_NUM_KERNELS, EXPECT(size_t, 0), .since = "CL_VERSION_1_2", .unclear = true },
                         { CL_PROGRAM_KERNEL_NAMES, EXPECT_STRING(""), .since = "CL_VERSION_1_2", .unclear = true }));
    check_outcome(program_works, "clCreateKernelsInProgram:no_kernels", "no kernel, from a program that has none",
                  creates_every_kernel(program, 0));
    expect_error(program_errors, "clCreateKernel:no_kernels", "a function that is no kernel, where there is none",
                 CREATING(clCreateKernel(program, "sum", &error), error), CL_INVALID_KERNEL_NAME,
                 CL_INVALID_PROGRAM_EXECUTABLE);
    return TEST_PASS;
}

TEST(program_with_many_kernels, .setup = needs_compiler, .cost = 2,
     .summary = "A program of many strings and kernels builds with long options, and reports them all")
{
    const char *options = "-D M0=0";
    for (int i = 1; i < MACROS; i++)
        options = text("%s -D MACRO_%d=%d", options, i, i);
    const char *strings[1 + KERNELS] = { text("#if !defined(M0) || MACRO_%d != %d\n#error an option was lost\n#endif\n",
                                              MACROS - 1, MACROS - 1) };
    const char *source = strings[0];
    const char *names = "";
    for (size_t i = 0; i < KERNELS; i++) {
        strings[1 + i] = text("kernel void %s(global uint *word) {}\n", long_name(i));
        source = text("%s%s", source, strings[1 + i]);
        names = text("%s%s%s", names, i ? ";" : "", long_name(i));
    }
    cl_program program;
    if (!check_outcome(program_works, "clBuildProgram:many_kernels", "many kernels, built with long options",
                       if_it_fits(build_from_strings(test_env, strings, ARRAY_COUNT(strings), options, &program))))
        return TEST_PASS;
    check_program(test_env, program, "a program of many kernels and long options", "many_kernels", FROM_SOURCE, source,
                  .status = CL_BUILD_SUCCESS, .options = options, .type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                  .kernel_names = names, .binary_is_expensive = true);
    check_outcome(program_works, "clCreateKernelsInProgram:many_kernels", "each of many kernels, once",
                  creates_every_kernel(program, KERNELS));
    return TEST_PASS;
}
