#include "small_program.h"

#include <string.h>

SHARED_RULE(program_works, .level = MUST, .spec = "api#_program_objects",
            .text =
                "A valid program is created, built, compiled, linked, stored and loaded, and its kernels then do what "
                "its source and its options say. A callback comes once, when the build has ended.");
SHARED_RULE(program_errors, .level = MUST, .spec = "api#_program_objects",
            .text = "The functions of programs give the specified error for bad arguments, for a build that fails, and "
                    "in a state that does not allow the call.");

/* One kernel's name begins with the other's, and the function that is no kernel comes first. */
const char small_source[] = "#ifdef BROKEN\n"
                            "#error this build must fail\n"
                            "#endif\n"
                            "uint sum(uint a, uint b) { return a + b; }\n" SMALL_KERNELS_SOURCE "#ifdef EXTRA\n"
                            "kernel void extra(global uint *word) { *word = 1; }\n"
                            "#endif\n";

struct test_outcome program_of_source(struct test_env env, const char *source, cl_program *program)
{
    cl_int error;
    *program = clCreateProgramWithSource(env.context, 1, &source, NULL, &error);
    return outcome_of(error);
}

cl_kernel check_small_kernels(struct test_env env, cl_program program, const char *origin, const char *variant,
                              const char *attributes)
{
    static const char *const names[] = { "k", "k_1" };
    cl_kernel kernel = NULL;
    for (cl_uint i = 0; i < ARRAY_COUNT(names); i++) {
        if (check_outcome(program_works, text("clCreateKernel:%s", variant), text("a kernel of %s", origin),
                          new_kernel(program, names[i], &kernel)))
            check_kernel(env, program, kernel, text("the kernel %s of %s", names[i], origin), variant, names[i], i + 1,
                         .attributes = i == 0 ? "" : attributes, .required_size = { i == 0, i == 0, i == 0 },
                         .local_memory = i == 0 ? 0 : 16 * sizeof(cl_uint));
        else
            kernel = NULL;
    }
    return kernel;
}

struct test_outcome k_1_adds(struct test_env env, cl_kernel kernel)
{
    cl_uint word = 20;
    cl_uint more = 2;
    exchange_byte_order(env.device, &more, sizeof more, 1);
    TRY(clSetKernelArg(kernel, 1, sizeof more, &more));
    TRY(run_on_words(env, kernel, &word, 1));
    return word == 42 ? OUTCOME_OK : WRONG_BYTES(&word, &(cl_uint){ 42 }, sizeof word, "the result %u, not 42", word);
}

struct test_outcome binary_of(cl_program program, struct binary *binary)
{
    enum { LARGEST = 256 << 20, GUARD = 4096, FILL = 0xA5 };
    size_t size = 0;
    TRY(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    if (size == 0 || size > LARGEST)
        return WRONG("CL_PROGRAM_BINARY_SIZES is %s", size ? "more than 256 MiB" : "0");

    unsigned char *bytes = memset(scratch(size + GUARD), FILL, size + GUARD);
    unsigned char *pointers[] = { bytes, NULL };
    size_t returned = 0;
    TRY(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof pointers[0], pointers, &returned));
    if (pointers[0] != bytes || pointers[1])
        return WRONG("CL_PROGRAM_BINARIES changed the array of pointers");
    if (returned != sizeof pointers[0])
        return WRONG("CL_PROGRAM_BINARIES gave a size that is not that of one pointer");
    if (bytes[size] != FILL || memcmp(bytes + size, bytes + size + 1, GUARD - 1) != 0)
        return WRONG("CL_PROGRAM_BINARIES wrote more than CL_PROGRAM_BINARY_SIZES announced");
    if (bytes[0] == FILL && memcmp(bytes, bytes + 1, size) == 0)
        return WRONG("CL_PROGRAM_BINARIES stored nothing");
    *binary = (struct binary){ bytes, size };
    return OUTCOME_OK;
}

struct test_outcome program_of_binary(struct test_env env, struct binary binary, cl_program *program)
{
    unsigned char *copy = scratch_copy(binary.bytes, binary.size);
    cl_int status = NO_CODE_STORED;
    cl_int error;
    *program = clCreateProgramWithBinary(env.context, 1, &env.device, &binary.size, (const unsigned char **)&copy,
                                         &status, &error);
    memset(copy, 0, binary.size);
    TRY(error);
    return status == CL_SUCCESS
               ? OUTCOME_OK
               : WRONG("CL_SUCCESS, but binary_status %s",
                       status == NO_CODE_STORED ? "was not stored" : text("is %s", error_text(status)));
}

void CL_CALLBACK note_build(cl_program program, void *log)
{
    log_callback(log, program, CL_SUCCESS);
}
