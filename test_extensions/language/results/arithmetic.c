/* Functions whose result is exact and follows from their arguments alone: conversions, loads and stores, bit fields,
   dot products, and the part of the maths library that does not round. */
#include "language/overload_rows.h"
#include "solo_calls.h"

#include <string.h>

struct model {
    /* One component of one argument. */
    cl_ulong (*input)(const struct call *call, size_t argument, size_t item, cl_ulong random);
    /* Gives false where devices may differ. */
    bool (*result)(const struct call *call, size_t item, size_t component, cl_ulong *bits);
};

static bool names(const struct call *call, const char *part)
{
    return strstr(call->signature.function, part) != NULL;
}

static enum rounding rounding_of(const struct call *call)
{
    if (names(call, "_rtp") || names(call, "_rtn"))
        return names(call, "_rtp") ? TOWARD_POSITIVE : TOWARD_NEGATIVE;
    bool truncates = names(call, "_rtz") || (call->result->type.kind != REAL && !names(call, "_rte"));
    return truncates ? TOWARD_ZERO : TO_NEAREST_EVEN;
}

static int leading_exponent(struct type from, struct type to, cl_ulong random)
{
    int lowest = from.kind != REAL ? 0 : to.kind != REAL ? -2 : -10;
    int highest = from.kind != REAL ? (int)precision_of(from) - 1 : to.kind != REAL ? (int)precision_of(to) + 1 : 14;
    if ((from.kind == REAL && from.size == 2) || (to.kind == REAL && to.size == 2))
        highest = highest < 14 ? highest : 14;
    /* Half of them lie where an integer's range ends, or where it no longer fits a significand. */
    return highest - (int)(random / 2 % (cl_ulong)(random % 2 ? 3 : highest - lowest + 1));
}

/* Ties, the numbers just past them, powers of two and the numbers just short of those. */
static cl_ulong conversion_input(const struct call *call, MAYBE_UNUSED size_t argument, size_t item, cl_ulong random)
{
    struct type from = call->arguments[0]->type;
    struct type to = call->result->type;
    if (item == 0)
        return 0;
    if (item <= 2 && from.kind == REAL && from.size == 8)
        return item == 1 ? least_of(from) : greatest_of(from);

    int leading = leading_exponent(from, to, random >> 40);
    int kept = to.kind == REAL ? (int)precision_of(to) : leading + 1;
    cl_ulong dropped = low_bits(kept < 0 ? 64 : kept < 64 ? 64 - (unsigned)kept : 0);
    cl_ulong tie = (random & ~dropped) | (dropped / 2 + 1);
    const cl_ulong magnitudes[] = { tie, tie, random, random, tie, 0, low_bits(64) };
    struct exact_number number = { from.kind != UNSIGNED && random >> 32 & 1,
                                   magnitudes[item % ARRAY_COUNT(magnitudes)] | ~low_bits(63), leading - 63 };
    cl_ulong bits;
    round_to(from, number, TOWARD_ZERO, &bits);
    return bits | (item % ARRAY_COUNT(magnitudes) == 1);
}

static bool conversion_result(const struct call *call, size_t item, size_t component, cl_ulong *bits)
{
    struct type from = call->arguments[0]->type;
    struct type to = call->result->type;
    cl_ulong source = input_at(call->arguments[0], item, component);
    bool is_finite = from.kind != REAL || (source & greatest_of(from)) != greatest_of(from);
    bool is_defined = round_to(to, exact_of(from, source), rounding_of(call), bits) && is_finite;
    return is_defined || names(call, "_sat");
}

/* Multiples of a quarter, so that halves hold every result too. */
static cl_ulong math_input(const struct call *call, size_t argument, MAYBE_UNUSED size_t item, cl_ulong random)
{
    return bits_of_real(call->arguments[argument]->type, ((double)(random % 63) - 31) / 4);
}

static double to_whole(double value, enum rounding rounding)
{
    struct type real = c_type_named("double");
    struct type whole = c_type_named("int");
    cl_ulong bits;
    round_to(whole, exact_of(real, bits_of_real(real, value)), rounding, &bits);
    return (double)signed_value(whole, bits);
}

static bool math_result(const struct call *call, size_t item, size_t component, cl_ulong *bits)
{
    double values[3] = { 0 };
    for (size_t i = 0; i < call->signature.count && i < ARRAY_COUNT(values); i++)
        values[i] = real_value(call->arguments[i]->type, input_at(call->arguments[i], item, component));
    double x = values[0];
    double y = values[1];
    double size = x < 0 ? -x : x;
    double truth = call->result->type.width > 1 ? -1 : 1;
    const struct {
        const char *function;
        double value;
    } results[] = {
        { "fabs", size },
        { "floor", to_whole(x, TOWARD_NEGATIVE) },
        { "ceil", to_whole(x, TOWARD_POSITIVE) },
        { "trunc", to_whole(x, TOWARD_ZERO) },
        { "rint", to_whole(x, TO_NEAREST_EVEN) },
        { "round", to_whole(x < 0 ? x - 0.5 : x + 0.5, TOWARD_ZERO) },
        { "fmin", x < y ? x : y },
        { "fmax", x < y ? y : x },
        { "fdim", x < y ? 0 : x - y },
        { "copysign", y < 0 ? -size : size },
        { "fma", x * y + values[2] },
        { "isless", x < y ? truth : 0 },
        { "isgreaterequal", x < y ? 0 : truth },
        { "signbit", x < 0 ? truth : 0 },
    };
    size_t i = 0;
    while (strcmp(results[i].function, call->signature.function) != 0)
        i++;
    struct type type = call->result->type;
    *bits = type.kind == REAL ? bits_of_real(type, results[i].value) : (cl_ulong)(cl_long)results[i].value;
    return true;
}

/* A field is the last two arguments. The first items have the empty ones, the whole number, and its highest bit. */
static cl_ulong bits_input(const struct call *call, size_t argument, size_t item, cl_ulong random)
{
    struct type type = call->arguments[argument]->type;
    size_t from_end = call->signature.count - argument;
    if (names(call, "dot_acc_sat") && from_end == 1)
        return truncated_to(type, (item % 2 ? greatest_of(type) : least_of(type)) + random % 40000 - 20000);
    if (!names(call, "bitfield") || from_end > 2)
        return truncated_to(type, random);
    cl_ulong size = 8 * (cl_ulong)call->result->type.size;
    const cl_ulong edges[][2] = { { 0, 0 }, { size, 0 }, { 0, size }, { size - 1, 1 } };
    if (item < ARRAY_COUNT(edges))
        return edges[item][from_end == 1];
    return random % (from_end == 2 ? size : size - input_at(call->arguments[argument - 1], item, 0) + 1);
}

static cl_long dot_factor(const struct call *call, size_t argument, size_t item, unsigned index)
{
    const struct operand *operand = call->arguments[argument];
    const char *signs = strstr(call->signature.function, "packed_");
    if (!signs)
        return signed_value(operand->type, input_at(operand, item, index));
    return signed_value(c_type_named(signs[strlen("packed_") + argument] == 's' ? "char" : "uchar"),
                        input_at(operand, item, 0) >> 8 * index & 0xFF);
}

static cl_ulong dot_result(const struct call *call, size_t item)
{
    struct type type = call->result->type;
    cl_long sum = call->arguments[2] ? signed_value(type, input_at(call->arguments[2], item, 0)) : 0;
    for (unsigned i = 0; i < 4; i++)
        sum += dot_factor(call, 0, item, i) * dot_factor(call, 1, item, i);
    cl_ulong saturated;
    round_to(type, exact_of(c_type_named("long"), (cl_ulong)sum), TOWARD_ZERO, &saturated);
    return saturated;
}

static bool bits_result(const struct call *call, size_t item, size_t component, cl_ulong *bits)
{
    cl_ulong base = input_at(call->arguments[0], item, component);
    *bits = 0;
    if (names(call, "dot")) {
        *bits = dot_result(call, item);
    } else if (names(call, "reverse")) {
        for (unsigned i = 0; i < 8 * call->result->type.size; i++)
            *bits = *bits << 1 | (base >> i & 1);
    } else {
        unsigned offset = (unsigned)input_at(call->arguments[call->signature.count - 2], item, 0) % 64;
        cl_ulong mask = low_bits((unsigned)input_at(call->arguments[call->signature.count - 1], item, 0));
        *bits = base >> offset & mask;
        if (names(call, "insert"))
            *bits = (base & ~(mask << offset)) | (input_at(call->arguments[1], item, component) & mask) << offset;
        else if (names(call, "_signed") && *bits > mask / 2)
            *bits |= ~mask;
    }
    return true;
}

static const struct model conversion = { conversion_input, conversion_result };
static const struct model math = { math_input, math_result };
static const struct model bit_function = { bits_input, bits_result };

static struct test_outcome judge(MAYBE_UNUSED struct test_env env, const struct line *line)
{
    const struct call *call = call_after_run(line);
    const struct model *model = call->model;
    for (size_t item = 0; item < call->items; item++) {
        for (size_t component = 0; component < call->result->type.width; component++) {
            cl_ulong bits;
            if (model->result(call, item, component, &bits))
                TRY(operand_holds(call, call->result, item, component, bits));
        }
    }
    return OUTCOME_OK;
}

/* A load or a store is a conversion whose one side lies packed in memory. Gives the call's text. */
static const char *add_memory_operands(struct call *call)
{
    const struct signature *signature = &call->signature;
    bool loads = names(call, "vload");
    struct type value = c_type_named(loads ? signature->result : signature->parameters[0]);
    const char *pointer = signature->parameters[signature->count - 1];
    struct type stored = pointee_of(pointer);
    stored.width = value.width;
    size_t stride = names(call, "a_half") ? 0 : (size_t)stored.size * stored.width;
    call->arguments[0] = loads ? add_operand(call, stored, stride) : add_operand(call, value, 0);
    call->result = loads ? add_operand(call, value, 0) : add_operand(call, stored, stride);

    const char *address = operand_array(loads ? call->arguments[0] : call->result, stored.scalar);
    if (strstr(pointer, "generic"))
        address = text("(%s *)%s", stored.scalar, address);
    return loads ? call_statement(call, text("item, %s", address))
                 : text("%s(%s, item, %s);", signature->function, operand_element(call->arguments[0]), address);
}

static void prepare(struct line *line, cl_device_id device, const struct model *model)
{
    struct call *call = new_line_call(line, device, SOLO_ITEMS);
    call->model = model;
    const char *body;
    if (names(call, "vload") || names(call, "vstore")) {
        body = add_memory_operands(call);
    } else {
        add_plain_operands(call, MOST_PARAMETERS);
        body = call_statement(call, operand_arguments(call));
    }
    for (size_t i = 0; i < MOST_PARAMETERS && call->arguments[i]; i++) {
        for (size_t item = 0; item < SOLO_ITEMS; item++) {
            for (size_t component = 0; component < call->arguments[i]->type.width; component++)
                put_input(call->arguments[i], item, component,
                          model->input(call, i, item, seeded_bits(i, item, component)));
        }
    }
    finish_line_call(line, body, judge);
}

/* Nearly every device has doubles and longs, and to compile all their widths would double the time of a run. So the
   overloads of a function take turns with the widths. Their rows have WIDTHS as the last binding. */
static void add_calls(struct line_list *lines, cl_device_id device, struct row_list rows, const struct model *model)
{
    enum { WIDTH_COUNT = 6 };
    size_t first = add_lines(lines, device, rows);
    size_t end = lines->count;
    lines->count = first;
    for (size_t i = first, turn = 0; i < end; i++) {
        const struct claim *claim = &claims[lines->items[i].claim];
        if (claim == extension_claim("cl_khr_fp64") || claim == extension_claim("cles_khr_int64")) {
            bool has_its_turn = turn % WIDTH_COUNT == turn / WIDTH_COUNT % WIDTH_COUNT;
            turn++;
            if (!has_its_turn)
                continue;
        }
        lines->items[lines->count] = lines->items[i];
        prepare(&lines->items[lines->count++], device, model);
    }
}

#define ROUNDINGS "R=_rte|_rtz|_rtp|_rtn;"

/* The default rounding to a floating-point type may be toward zero on an embedded device. */
static const struct row conversions[] = {
    { ": $T$N convert_$T$N$K($S$N)", "S=double|half;" INTEGERS "K=|_sat_rte|_sat_rtp|_sat_rtn;" WIDTHS },
    { ": $T$N convert_$T$N$K(float$N)", "T=long|ulong;K=|_sat_rte|_sat_rtp|_sat_rtn;" WIDTHS },
    { ": $T$N convert_$T$N$R($S$N)",
      "T,S=double,long|double,ulong|float,long|float,ulong|float,double|half,double|half,float|half,short|half,ushort|"
      "half,int|half,uint|half,long|half,ulong;" ROUNDINGS WIDTHS },
    { ": $T$N convert_$T$N($S$N)", "T,S=double,char|double,uchar|double,short|double,ushort|double,int|double,uint|"
                                   "double,float|double,half|float,half|half,char|half,uchar;" WIDTHS },
    { ": void vstore_half$N$R(double$N, size_t, global half*)", ROUNDINGS WIDTHS },
    { ": void vstore_half$N$R(float$N, size_t, generic half*)", ROUNDINGS WIDTHS },
    { ": float$N vload_half$N(size_t, const generic half*)", WIDTHS },
    { ": void vstorea_half$N_rte($T$N, size_t, $P half*)", "T,P=double,global|float,generic;" VECTORS },
    { ": float$N vloada_half$N(size_t, const generic half*)", VECTORS },
    { ": $T$N vload$N(size_t, const $P $T*)", "T,P=long,global|double,global|half,global|short,generic;" VECTORS },
    { ": void vstore$N($T$N, size_t, $P $T*)", "T,P=long,global|double,global|half,global|short,generic;" VECTORS },
};

static const struct row exact_math[] = {
    { ": $T$N $F($T$N)", "T=double|half;F=fabs|floor|ceil|trunc|rint|round;" WIDTHS },
    { ": $T$N $F($T$N, $T$N)", "T=double|half;F=fmin|fmax|fdim|copysign;" WIDTHS },
    { ": $T$N fma($T$N, $T$N, $T$N)", "T=double|half;" WIDTHS },
    { ": $Q $F($A)", "F,A=isless,$T$N~ $T$N|isgreaterequal,$T$N~ $T$N|signbit,$T$N;"
                     "N,Q=,int|2,$I2|3,$I3|4,$I4|8,$I8|16,$I16;T,I=double,long|half,short;" },
};

void add_arithmetic_calls(struct line_list *lines, cl_device_id device)
{
    add_calls(lines, device, ROWS(conversions), &conversion);
    add_calls(lines, device, ROWS(exact_math), &math);
    add_calls(lines, device, bit_rows, &bit_function);
}
