/* What each atomic function returns and leaves in memory. Its object is the operand of the first parameter, or a copy
   of that in local memory. */
#include "language/overload_rows.h"
#include "solo_calls.h"

#include <string.h>

/* Such as "add", for atom_add and atomic_fetch_add_explicit alike. */
static const char *operation_of(const struct call *call)
{
    const char *name = strchr(call->signature.function, '_') + 1;
    name += begins_with(name, "fetch_") ? strlen("fetch_") : 0;
    return text("%.*s", (int)strcspn(name, "_"), name);
}

static cl_ulong value_after(const struct call *call, const char *operation, size_t item)
{
    struct type type = call->arguments[0]->type;
    cl_ulong old = input_at(call->arguments[0], item, 0);
    cl_ulong operand = call->arguments[1] ? input_at(call->arguments[1], item, 0) : 0;
    cl_ulong swapped = call->arguments[2] && old == operand ? input_at(call->arguments[2], item, 0) : old;
    bool is_real = type.kind == REAL;
    const struct {
        const char *operation;
        cl_ulong value;
    } results[] = {
        { "add", is_real ? bits_of_real(type, real_value(type, old) + real_value(type, operand)) : old + operand },
        { "sub", is_real ? bits_of_real(type, real_value(type, old) - real_value(type, operand)) : old - operand },
        { "inc", old + 1 },
        { "dec", old - 1 },
        { "min", is_less(type, old, operand) ? old : operand },
        { "max", is_less(type, old, operand) ? operand : old },
        { "and", old & operand },
        { "or", old | operand },
        { "xor", old ^ operand },
        { "load", old },
        { "cmpxchg", swapped },
        { "compare", swapped },
    };
    for (size_t i = 0; i < ARRAY_COUNT(results); i++) {
        if (strcmp(results[i].operation, operation) == 0)
            return results[i].value;
    }
    return operand;
}

static struct test_outcome judge(MAYBE_UNUSED struct test_env env, const struct line *line)
{
    const struct call *call = call_after_run(line);
    const char *operation = operation_of(call);
    for (size_t item = 0; item < call->items; item++) {
        cl_ulong old = input_at(call->arguments[0], item, 0);
        if (strcmp(operation, "compare") == 0) {
            TRY(operand_holds(call, call->result, item, 0, old == input_at(call->arguments[1], item, 0)));
            TRY(operand_holds(call, call->arguments[1], item, 0, old));
        } else if (call->result) {
            TRY(operand_holds(call, call->result, item, 0, old));
        }
        TRY(operand_holds(call, call->arguments[0], item, 0, value_after(call, operation, item)));
    }
    return OUTCOME_OK;
}

/* Sums stay in range. The first items carry and borrow between the halves of a number. Every third has an operand that
   equals the object, and every third one that differs only in its high half. */
static void put_inputs(struct call *call)
{
    struct type type = call->arguments[0]->type;
    bool adds = strstr("add sub inc dec", operation_of(call)) != NULL;
    cl_ulong low_half = low_bits(4 * type.size);
    for (size_t item = 0; item < call->items; item++) {
        for (size_t i = 0; i < MOST_PARAMETERS && call->arguments[i]; i++) {
            cl_ulong bits = seeded_number(type, precision_of(type) - adds, seeded_bits(i, item, 0));
            if (i == 0 && item < 2 && type.kind != REAL)
                bits = low_half + item;
            if (i == 1 && item % 3 == 0)
                bits = input_at(call->arguments[0], item, 0);
            if (i == 1 && item % 3 == 1 && type.kind != REAL)
                bits = input_at(call->arguments[0], item, 0) ^ (low_half + 1);
            put_input(call->arguments[i], item, 0, bits);
        }
    }
}

static void prepare(struct line *line, cl_device_id device)
{
    struct call *call = new_line_call(line, device, SOLO_ITEMS);
    const char *const *parameters = call->signature.parameters;
    struct type type = pointee_of(parameters[0]);
    bool compares = strcmp(operation_of(call), "compare") == 0;
    call->arguments[0] = add_operand(call, type, 0);
    if (compares)
        call->arguments[1] = add_operand(call, type, 0);
    add_plain_operands(call, MOST_PARAMETERS);
    put_inputs(call);

    const char *generic = strstr(parameters[0], "generic");
    const char *arguments = text("(%s)object", generic ? generic + strlen("generic ") : parameters[0]);
    for (size_t i = 1; i < call->signature.count; i++) {
        const char *argument = call->arguments[i] ? operand_element(call->arguments[i]) : parameters[i];
        arguments = text("%s, %s", arguments, compares && i == 1 ? "&expected" : argument);
    }
    const char *body = call_statement(call, arguments);
    if (compares) {
        /* The weak form may fail for no reason, but not every time. */
        const char *expected = operand_element(call->arguments[1]);
        body =
            text("%s expected = %s; int tries = %d;\ndo %s while (--tries && !%s && expected == %s);\n%s = expected;",
                 type.scalar, expected, strstr(call->signature.function, "weak") ? 1000 : 1, body,
                 operand_element(call->result), expected, expected);
    }
    const char *cell = operand_element(call->arguments[0]);
    if (generic)
        body = text("volatile %s *object = item %% 2 ? (%s *)shared : (%s *)&%s; *object = %s;\n%s\n%s = *object;",
                    type.scalar, type.scalar, type.scalar, cell, cell, body, cell);
    else if (strstr(parameters[0], "local"))
        body = text("volatile local %s *object = (local %s *)shared; *object = %s;\n%s\n%s = *object;", type.scalar,
                    type.scalar, cell, body, cell);
    else
        body = text("global %s *object = &%s;\n%s", type.scalar, cell, body);
    finish_line_call(line, body, judge);
}

/* Each space has one of the forms: O and Z are its last arguments, and V is what it needs. */
#define EXPLICIT "_explicit,~ memory_order_relaxed,~ memory_scope_work_group,CL_VERSION_2_0"
#define SPACES_AND_FORMS \
    "P,X,O,Z,V=global,,,,__opencl_c_atomic_order_seq_cst memory_scope_device|local," EXPLICIT "|generic," EXPLICIT ";"
#define ATOMIC_TYPES "T=int|uint|long|ulong|float|double;"
#define RELAXED "memory_order_relaxed, memory_scope_work_group"

static const struct row rows[] = {
    { "$V: void atomic_store$X(volatile $P atomic_$T*, $T$O$Z)", SPACES_AND_FORMS ATOMIC_TYPES },
    { "$V: $T atomic_load$X(volatile $P atomic_$T*$O$Z)", SPACES_AND_FORMS ATOMIC_TYPES },
    { "$V: $T atomic_exchange$X(volatile $P atomic_$T*, $T$O$Z)", SPACES_AND_FORMS ATOMIC_TYPES },
    { "$V: int atomic_compare_exchange_$F$X(volatile $P atomic_$T*, private $T*, $T$O$O$Z)",
      "F=strong|weak;" SPACES_AND_FORMS ATOMIC_TYPES },
    { "$V: $T atomic_fetch_$F$X(volatile $P atomic_$T*, $T$O$Z)",
      "F=add|sub|or|xor|and|min|max;" SPACES_AND_FORMS "T=int|uint|long|ulong;" },

    { "$W: $Q atomic_$F_explicit(volatile $P atomic_half*$X, " RELAXED ")",
      "F,Q,X=store,void,~ half|load,half,|exchange,half,~ half;" FLOAT_ATOMIC_SPACES("load_store") "B=fp16;" },
    { "$W: $T atomic_fetch_$F_explicit(volatile $P atomic_$T*, $T, " RELAXED ")",
      "F=add|sub;" FLOAT_ATOMIC_SPACES("add") FLOAT_ATOMIC_TYPES },
    { "$W: $T atomic_fetch_$F_explicit(volatile $P atomic_$T*, $T, " RELAXED ")",
      "F=min|max;" FLOAT_ATOMIC_SPACES("min_max") FLOAT_ATOMIC_TYPES },
};

/* Only a minimum or a maximum depends on the sign. To spare the compiler, the other functions are called on unsigned
   integers in local memory, and on signed ones elsewhere. */
static bool is_tried(const struct signature *signature)
{
    enum number_kind kind = pointee_of(signature->parameters[0]).kind;
    return kind == REAL || strstr(signature->function, "_min") || strstr(signature->function, "_max") ||
           (kind == UNSIGNED) == (strstr(signature->parameters[0], "local") != NULL);
}

void add_atomic_calls(struct line_list *lines, cl_device_id device)
{
    size_t first = add_lines(lines, device, legacy_atomic_rows);
    add_lines(lines, device, ROWS(rows));
    size_t end = lines->count;
    lines->count = first;
    for (size_t i = first; i < end; i++) {
        if (!is_tried(&lines->items[i].signature))
            continue;
        lines->items[lines->count] = lines->items[i];
        prepare(&lines->items[lines->count++], device);
    }
}
