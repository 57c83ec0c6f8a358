/* Each floating-point flag that a device sets, shown by operations whose exact result depends on it. */
#include <string.h>

#include "support/claims.h"
#include "support/optional_features.h"

RULE(fp_flag_holds, .level = MUST, .spec = "api#CL_DEVICE_SINGLE_FP_CONFIG",
     .text = "Arithmetic has the denormals, INF and NaN, rounding, fused multiply-add and exact division that the "
             "device's flags claim.");

#define EXACT_OPTION "-cl-fp32-correctly-rounded-divide-sqrt"

static const struct precision {
    cl_uint query;
    enum feature feature;
    const char *type;
    const char *bits_type;
    const char *integer_type; /* wide enough to need rounding */
    const char *pragma;
    unsigned exponent_bits;
    unsigned fraction_bits;
} precisions[] = {
    { CL_DEVICE_SINGLE_FP_CONFIG, EVERY_DEVICE, "float", "uint", "int", NULL, 8, 23 },
    { CL_DEVICE_DOUBLE_FP_CONFIG, DOUBLES, "double", "ulong", "long", "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
      11, 52 },
    { CL_DEVICE_HALF_FP_CONFIG, HALVES, "half", "ushort", "short", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", 5,
      10 },
};

/* Operands and results are bit patterns, and reach the kernel through memory so that nothing is folded. */
struct operation {
    cl_device_fp_config flag;
    const char *expression; /* of a, b and c, or of the integer n that has a's bits */
    cl_ulong operands[3];
    cl_ulong result; /* any NaN stands for every NaN */
};

enum { MOST_OPERATIONS = 16, OPERATION_WORDS = 6, EXACT_PAIRS = 64 };

static cl_ulong infinity(const struct precision *precision)
{
    return (((cl_ulong)1 << precision->exponent_bits) - 1) << precision->fraction_bits;
}

static cl_ulong sign_bit(const struct precision *precision)
{
    return (cl_ulong)1 << (precision->exponent_bits + precision->fraction_bits);
}

static bool is_nan(const struct precision *precision, cl_ulong bits)
{
    return (bits & (sign_bit(precision) - 1)) > infinity(precision);
}

static cl_ulong power_of_two(const struct precision *precision, int exponent)
{
    return (cl_ulong)((1 << (precision->exponent_bits - 1)) - 1 + exponent) << precision->fraction_bits;
}

static size_t claimed_operations(const struct precision *precision, cl_device_fp_config flags,
                                 struct operation *claimed)
{
    const int fraction = (int)precision->fraction_bits;
    const cl_ulong least_normal = (cl_ulong)1 << fraction;
    const cl_ulong one = power_of_two(precision, 0);
    const cl_ulong half_ulp = power_of_two(precision, -fraction - 1);
    const cl_ulong three_quarter_ulp = half_ulp + least_normal / 2;
    const cl_ulong inf = infinity(precision);
    const cl_ulong nan = inf + least_normal / 2;
    const cl_ulong sign = sign_bit(precision);
    /* From here on only even integers are exact. */
    const cl_ulong even = power_of_two(precision, fraction + 1);
    const cl_ulong odd = 2 * least_normal + 1;
    const char *to = text("convert_%s_rt", precision->type);
    /* Rounding to zero is the default only where rounding to nearest is absent. */
    const cl_device_fp_config default_to_zero = flags & CL_FP_ROUND_TO_NEAREST ? 0 : CL_FP_ROUND_TO_ZERO;

    const struct operation all[] = {
        { CL_FP_DENORM, "a * b", { least_normal, power_of_two(precision, -1) }, least_normal / 2 },
        { CL_FP_DENORM, "a + b", { 1, 2 }, 3 },
        { CL_FP_INF_NAN, "a + b", { inf, one }, inf },
        { CL_FP_INF_NAN, "a - b", { inf, inf }, nan },
        { CL_FP_INF_NAN, "a * b", { nan, one }, nan },
        { CL_FP_ROUND_TO_NEAREST, "a + b", { one, half_ulp }, one },
        { CL_FP_ROUND_TO_NEAREST, "a + b", { one + 1, half_ulp }, one + 2 },
        { CL_FP_ROUND_TO_NEAREST, "a + b", { one, three_quarter_ulp }, one + 1 },
        { default_to_zero, "a + b", { one, three_quarter_ulp }, one },
        { CL_FP_ROUND_TO_ZERO, text("%sz(n)", to), { odd + 2 }, even + 1 },
        { CL_FP_ROUND_TO_INF, text("%sp(n)", to), { odd }, even + 1 },
        { CL_FP_ROUND_TO_INF, text("%sn(n)", to), { 0 - odd }, sign | (even + 1) },
        /* All that is left of the product is what rounding it would lose. */
        { CL_FP_FMA,
          "fma(a, b, c)",
          { power_of_two(precision, 4) + 1, power_of_two(precision, 4) + 1, sign | (power_of_two(precision, 8) + 2) },
          power_of_two(precision, 8 - 2 * fraction) },
    };
    size_t count = 0;
    for (size_t i = 0; i < ARRAY_COUNT(all); i++) {
        if (flags & all[i].flag)
            claimed[count++] = all[i];
    }
    return count;
}

/* Each operand is two words, the low one first. The result replaces the first operand. */
static const char *operation_source(const struct precision *precision, const struct operation *operation, size_t at)
{
    bool wide = precision->fraction_bits > 32;
    const char *source = text("{ global uint *w = out + %zu;", at);
    for (int i = 0; i < 3; i++) {
        const char *bits = wide ? text("upsample(w[%d], w[%d])", 2 * i + 1, 2 * i) : text("w[%d]", 2 * i);
        source = text("%s %s %c = as_%s((%s)%s);", source, precision->type, 'a' + i, precision->type,
                      precision->bits_type, bits);
        if (i == 0)
            source = text("%s %s n = as_%s((%s)%s);", source, precision->integer_type, precision->integer_type,
                          precision->bits_type, bits);
    }
    return text("%s %s r = as_%s((%s)(%s)); w[0] = (uint)r; w[1] = %s; }\n", source, precision->bits_type,
                precision->bits_type, precision->type, operation->expression, wide ? "(uint)(r >> 32)" : "0");
}

static struct probe operations_probe(struct test_env env, const struct precision *precision,
                                     const struct operation *operations, size_t count)
{
    cl_uint *input = scratch(count * OPERATION_WORDS * sizeof *input);
    const char *body = "";
    for (size_t i = 0; i < count; i++) {
        for (size_t word = 0; word < OPERATION_WORDS; word++)
            input[i * OPERATION_WORDS + word] = (cl_uint)(operations[i].operands[word / 2] >> (word % 2 * 32));
        body = text("%s%s", body, operation_source(precision, &operations[i], i * OPERATION_WORDS));
    }
    return (struct probe){ .subject = claim_name(env, precision->query),
                           .declarations = precision->pragma,
                           .body = body,
                           .word_count = count * OPERATION_WORDS,
                           .input = input };
}

static bool has_run(const struct probe *probe)
{
    return check_outcome(fp_flag_holds, probe->subject, "a kernel with the arithmetic that the flags claim",
                         outcome_of_probe(probe));
}

/* The result begins at that word of the probe, and has one word or two. */
static void judge(const struct precision *precision, const struct probe *probe, struct operation operation, size_t at,
                  size_t words)
{
    cl_ulong seen = (words > 1 ? (cl_ulong)probe->words[at + 1] << 32 : 0) | probe->words[at];
    bool wants_nan = is_nan(precision, operation.result);
    bool is_right = wants_nan ? is_nan(precision, seen) : seen == operation.result;
    const cl_uint right[] = { (cl_uint)operation.result, (cl_uint)(operation.result >> 32) };
    if (!is_right && is_being_reproduced(&rule_fp_flag_holds, probe->subject))
        note_wrong_probe_words(probe, at, wants_nan ? NULL : right, words);
    check_that(fp_flag_holds, probe->subject, is_right,
               text("with %s, %s of the bits 0x%llx, 0x%llx and 0x%llx gives 0x%llx",
                    bits_text("cl_device_fp_config", operation.flag), operation.expression,
                    (unsigned long long)operation.operands[0], (unsigned long long)operation.operands[1],
                    (unsigned long long)operation.operands[2], (unsigned long long)operation.result),
               text("0x%llx", (unsigned long long)seen));
}

/* An approximate division is right for most operands, so it takes many to show one. */
static struct probe exact_division_probe(void)
{
    cl_uint *input = scratch(2 * EXACT_PAIRS * sizeof *input);
    for (cl_uint i = 0; i < 2 * EXACT_PAIRS; i++)
        input[i] = 0x3f800000 + ((i + 1) * 2654435761U >> 8); /* from 1 to 4 */
    return (struct probe){ .subject = "CL_DEVICE_SINGLE_FP_CONFIG",
                           .body = text("for (int i = 0; i < %d; i += 2) {\n"
                                        "    float a = as_float(out[i]), b = as_float(out[i + 1]);\n"
                                        "    out[i] = as_uint(a / b); out[i + 1] = as_uint(sqrt(a));\n}\n",
                                        2 * EXACT_PAIRS),
                           .word_count = 2 * EXACT_PAIRS,
                           .input = input };
}

static cl_uint nearest_float_bits(double value)
{
    float rounded = (float)value;
    cl_uint bits;
    memcpy(&bits, &rounded, sizeof bits);
    return bits;
}

/* A double has enough digits that rounding it once more gives the correctly rounded float. */
static void judge_exact_division(const struct probe *probe)
{
    for (size_t i = 0; i < probe->word_count; i += 2) {
        float pair[2];
        memcpy(pair, &probe->input[i], sizeof pair);
        double root = 1.5;
        for (int step = 0; step < 8; step++)
            root = (root + pair[0] / root) / 2;
        struct operation operation = { CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
                                       "a / b",
                                       { probe->input[i], probe->input[i + 1] },
                                       nearest_float_bits((double)pair[0] / pair[1]) };
        judge(precisions, probe, operation, i, 1);
        operation.expression = "sqrt(a)";
        operation.result = nearest_float_bits(root);
        judge(precisions, probe, operation, i + 1, 1);
    }
}

TEST(floating_point_flags, .setup = needs_compiler, .cost = 3,
     .summary = "Arithmetic behaves as each floating-point flag claims")
{
    struct {
        const struct precision *precision;
        struct operation operations[MOST_OPERATIONS];
        size_t count;
    } sets[ARRAY_COUNT(precisions)];
    struct probe probes[ARRAY_COUNT(precisions) + 1];
    size_t set_count = 0;
    for (const struct precision *precision = precisions; precision < precisions + ARRAY_COUNT(precisions);
         precision++) {
        if (feature_support(device_record(device), precision->feature) != SUPPORT_PRESENT)
            continue;
        struct operation *operations = sets[set_count].operations;
        size_t count = claimed_operations(precision, device_fact(device, precision->query), operations);
        sets[set_count].precision = precision;
        sets[set_count].count = count;
        if (count > 0)
            probes[set_count++] = operations_probe(test_env, precision, operations, count);
    }
    if (set_count == 0)
        return skip_test("the device claims no floating-point flag");

    /* The option changes nothing but division and square roots, so all the probes can share its program. */
    cl_device_fp_config single = device_fact(device, CL_DEVICE_SINGLE_FP_CONFIG);
    bool has_option = device_version(device) >= OPENCL_VERSION(1, 2);
    bool exact = has_option && (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    bool exact_to_nearest = exact && (single & CL_FP_ROUND_TO_NEAREST);
    probes[set_count] = exact_division_probe();
    run_probes(device, context, queue,
               (struct probe_batch){ .name = "CL_DEVICE_SINGLE_FP_CONFIG",
                                     .options = exact ? EXACT_OPTION : NULL,
                                     .probes = probes,
                                     .probe_count = set_count + exact_to_nearest });

    for (size_t i = 0; i < set_count; i++) {
        size_t count = has_run(&probes[i]) ? sets[i].count : 0;
        for (size_t j = 0; j < count; j++)
            judge(sets[i].precision, &probes[i], sets[i].operations[j], j * OPERATION_WORDS, 2);
    }
    if (exact_to_nearest && has_run(&probes[set_count]))
        judge_exact_division(&probes[set_count]);
    if (has_option && !exact)
        expect_error(
            absent_capability_refused, "CL_DEVICE_SINGLE_FP_CONFIG",
            EXACT_OPTION " without CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT",
            build_source(context, device, "kernel void test(global float *x) { x[0] /= x[1]; }", EXACT_OPTION).error,
            CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS);
    return TEST_PASS;
}
