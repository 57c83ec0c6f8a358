/* Specialization constants, by the values that a kernel sees. */
#include <string.h>

#include "loading.h"

#define SET "clSetProgramSpecializationConstant"
#define CITATION .spec = "api#" SET, .binds = "OpenCL 2.2 and later"

RULE(specialization_works, .level = MUST, CITATION,
     .text = "A build uses the value that each constant of that program was last given, as it was at the call, or "
             "else its default. A boolean is true for any byte but 0.");
RULE(specialization_errors, .level = MUST, CITATION,
     .text = "No constant is set for a program that is not from IL, for an unknown ID, from NULL, or with another "
             "size than its own.");

/* The one of 64 bits is last, since an embedded device may lack them. */
static const struct specialization_constant constants[MOST_CONSTANTS] = {
    { 5, CONSTANT_BOOL, 1 },
    { 3, CONSTANT_BOOL, 0 },
    { 0, CONSTANT_UCHAR, 0x11 },
    { 20, CONSTANT_USHORT, 0x2122 },
    { 300, CONSTANT_UINT, 0x31323334 },
    { 301, CONSTANT_UINT, 0x41424344 },
    { 4000, CONSTANT_FLOAT, 0x3FC00000 },
    { 70000, CONSTANT_ULONG, 0x5152535455565758 },
};
static const cl_ulong new_bits[MOST_CONSTANTS] = { 0, 2, 0xA1, 0xB1B2, 0xC1C2C3C4, 0, 0xC0490FDB, 0xD1D2D3D4D5D6D7D8 };
enum { CHANGED = 4, NEVER_SET = 5, UNKNOWN_ID = 4 };

static const struct {
    const char *name;
    size_t size;
} types[] = { [CONSTANT_BOOL] = { "bool", 1 }, [CONSTANT_UCHAR] = { "uchar", 1 }, [CONSTANT_USHORT] = { "ushort", 2 },
              [CONSTANT_UINT] = { "uint", 4 }, [CONSTANT_FLOAT] = { "float", 4 }, [CONSTANT_ULONG] = { "ulong", 8 } };

struct writer {
    cl_program program;
    size_t count;
    cl_ulong expected[MOST_CONSTANTS];
};

static struct test_outcome new_writer(struct test_env env, struct writer *writer)
{
    writer->count = largest_type_size(env) == sizeof(cl_long16) ? MOST_CONSTANTS : MOST_CONSTANTS - 1;
    for (size_t i = 0; i < writer->count; i++)
        writer->expected[i] = constants[i].default_bits;
    struct module module =
        assemble_constant_writer(oldest_spirv_from(env.device, 0),
                                 device_fact(env.device, CL_DEVICE_ADDRESS_BITS) == 64, constants, writer->count);
    cl_int error;
    writer->program = clCreateProgramWithIL(env.context, module.words, module.count * sizeof *module.words, &error);
    return outcome_of(error);
}

/* Ones follow the value, and replace it after the call. */
static cl_int set_constant(struct writer *writer, size_t index, cl_ulong bits)
{
    union {
        cl_uchar of_1;
        cl_ushort of_2;
        cl_uint of_4;
        cl_ulong of_8;
    } *value = scratch(sizeof *value);
    size_t size = types[constants[index].type].size;
    memset(value, 0xFF, sizeof *value);
    if (size == 1)
        value->of_1 = (cl_uchar)bits;
    else if (size == 2)
        value->of_2 = (cl_ushort)bits;
    else if (size == 4)
        value->of_4 = (cl_uint)bits;
    else
        value->of_8 = bits;
    cl_int error = clSetProgramSpecializationConstant(writer->program, constants[index].id, size, value);
    memset(value, 0xFF, sizeof *value);
    writer->expected[index] = constants[index].type == CONSTANT_BOOL ? bits != 0 : bits;
    return error;
}

/* The kernel is released, since no program is built again while it has one. */
static struct test_outcome sees_expected(struct test_env env, const struct writer *writer)
{
    cl_kernel kernel;
    cl_uint words[2 * MOST_CONSTANTS];
    memset(words, 0xEE, sizeof words);
    TRY(kernel_of_build(build_program(writer->program, env.device, NULL), MODULE_KERNEL, &kernel));
    TRY(run_on_words(env, kernel, words, ARRAY_COUNT(words)));
    TRY(clReleaseKernel(kernel));
    for (size_t i = 0; i < writer->count; i++) {
        cl_ulong seen = (cl_ulong)words[2 * i + 1] << 32 | words[2 * i];
        if (seen != writer->expected[i])
            return WRONG("the %s with ID %u has the bits 0x%llX, not 0x%llX", types[constants[i].type].name,
                         constants[i].id, (unsigned long long)seen, (unsigned long long)writer->expected[i]);
    }
    return OUTCOME_OK;
}

static struct test_outcome uses_values(struct test_env env, struct writer *writer, bool twice)
{
    TRY(new_writer(env, writer));
    for (size_t i = 0; i < writer->count; i++) {
        if (twice && i != NEVER_SET)
            TRY(set_constant(writer, i, new_bits[i]));
    }
    for (size_t i = writer->count; i-- > 0;) {
        if (i != NEVER_SET)
            TRY(set_constant(writer, i, twice ? new_bits[i] ^ 2 : new_bits[i]));
    }
    return sees_expected(env, writer);
}

static struct test_outcome uses_defaults(struct test_env env)
{
    struct writer writer;
    TRY(new_writer(env, &writer));
    return sees_expected(env, &writer);
}

static struct test_outcome uses_changed_value(struct test_env env, struct writer *writer)
{
    TRY(set_constant(writer, CHANGED, 0x61626364));
    struct test_outcome outcome = sees_expected(env, writer);
    /* A driver may let go of the last launch's kernel at any time. */
    return outcome.error == CL_INVALID_OPERATION ? SKIPPED("the program still has a kernel") : outcome;
}

TEST(specialization_constants, .needs = "CL_VERSION_2_2", .setup = needs_spirv, .cost = 4,
     .summary = "A kernel sees the last value of each specialization constant, or its default")
{
    struct writer first = { 0 };
    struct writer second;
    bool works = check_outcome(specialization_works, SET, "a value for a constant of each type",
                               uses_values(test_env, &first, false));
    check_outcome(specialization_works, SET ":defaults", "the defaults, in a second program of the same module",
                  uses_defaults(test_env));
    if (!works)
        return TEST_PASS;
    check_outcome(specialization_works, SET ":twice", "the second of two values", uses_values(test_env, &second, true));
    check_outcome(specialization_works, SET ":rebuilt", "one new value and the others as they were, in a second build",
                  uses_changed_value(test_env, &first));
    return TEST_PASS;
}

TEST(specialization_errors, .needs = "CL_VERSION_2_2", .setup = needs_spirv, .cost = 1,
     .summary = "A specialization constant is not set with a wrong program, ID or size")
{
    const char *source = "kernel void nothing(void) {}";
    const cl_ulong value[2] = { 1, 1 };
    struct writer writer;
    cl_int error;
    test_error(new_writer(test_env, &writer), "loading a module");
    cl_program from_source = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    const cl_uint word = constants[CHANGED].id;
    const struct {
        const char *part;
        const char *situation;
        cl_program program;
        cl_uint id;
        size_t size;
        const void *value;
        cl_int code;
    } cases[] = {
        { "null_program", "a NULL program", NULL, word, 4, value, CL_INVALID_PROGRAM },
        { "source", "a program from source", from_source, word, 4, value, CL_INVALID_PROGRAM },
        { "unknown_id", "an ID that the module lacks", writer.program, UNKNOWN_ID, 4, value, CL_INVALID_SPEC_ID },
        { "null_value", "a NULL value", writer.program, word, 4, NULL, CL_INVALID_VALUE },
        { "size_0", "0 bytes for a uint", writer.program, word, 0, value, CL_INVALID_VALUE },
        { "too_small", "2 bytes for a uint", writer.program, word, 2, value, CL_INVALID_VALUE },
        { "too_large", "8 bytes for a uint", writer.program, word, 8, value, CL_INVALID_VALUE },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++)
        expect_error(specialization_errors, text(SET ":%s", cases[i].part), cases[i].situation,
                     clSetProgramSpecializationConstant(cases[i].program, cases[i].id, cases[i].size, cases[i].value),
                     cases[i].code);
    return TEST_PASS;
}
