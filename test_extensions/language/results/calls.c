#include "calls.h"

#include <string.h>

enum { WORD_SIZE = sizeof(cl_uint), ALIGNMENT = sizeof(cl_long16) };

struct call *new_line_call(struct line *line, cl_device_id device, size_t items)
{
    struct call *call = scratch(sizeof *call);
    call->signature = line->signature;
    call->items = items;
    call->big_endian = !device_fact(device, CL_DEVICE_ENDIAN_LITTLE);
    line->data = call;
    return call;
}

struct operand *add_operand(struct call *call, struct type type, size_t stride)
{
    struct operand *operand = &call->operands[call->operand_count++];
    stride = stride ? stride : c_type_size(type);
    size_t size = (call->items * stride + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    *operand = (struct operand){ .type = type,
                                 .stride = stride,
                                 .size = size,
                                 .offset = call->word_count,
                                 .big_endian = call->big_endian,
                                 .before = new_pattern(size, (cl_uint)call->operand_count),
                                 .after = scratch(size) };
    call->word_count += size / WORD_SIZE;
    return operand;
}

void add_plain_operands(struct call *call, size_t count)
{
    for (size_t i = 0; i < count && i < call->signature.count; i++) {
        struct type type = c_type_named(call->signature.parameters[i]);
        if (type.scalar)
            call->arguments[i] = add_operand(call, type, 0);
    }
    struct type result = c_type_named(call->signature.result);
    if (result.scalar)
        call->result = add_operand(call, result, 0);
}

const char *operand_array(const struct operand *operand, const char *type)
{
    return text("((global %s *)(out + %zu))", type, operand->offset);
}

const char *operand_element(const struct operand *operand)
{
    return text("%s[item]", operand_array(operand, c_type_name(operand->type)));
}

const char *call_statement(const struct call *call, const char *arguments)
{
    return text("%s%s%s(%s);", call->result ? operand_element(call->result) : "", call->result ? " = " : "",
                call->signature.function, arguments);
}

const char *operand_arguments(const struct call *call)
{
    const char *list = "";
    for (size_t i = 0; i < call->signature.count; i++) {
        if (call->arguments[i])
            list = text("%s%s%s", list, *list ? ", " : "", operand_element(call->arguments[i]));
    }
    return list;
}

static cl_ulong read_number(const unsigned char *bytes, size_t size, bool big_endian)
{
    cl_ulong bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    return bits;
}

static void write_number(unsigned char *bytes, size_t size, bool big_endian, cl_ulong bits)
{
    for (size_t i = 0; i < size; i++, bits >>= 8)
        bytes[big_endian ? size - 1 - i : i] = (unsigned char)bits;
}

void finish_line_call(struct line *line, const char *body,
                      struct test_outcome (*judge)(struct test_env env, const struct line *line))
{
    const struct call *call = line->data;
    cl_uint *words = scratch(call->word_count * sizeof *words);
    for (const struct operand *operand = call->operands; operand < call->operands + call->operand_count; operand++) {
        for (size_t at = 0; at < operand->size; at += WORD_SIZE)
            words[operand->offset + at / WORD_SIZE] =
                (cl_uint)read_number(operand->before + at, WORD_SIZE, call->big_endian);
    }
    line->probe.body = body;
    line->probe.input = words;
    line->probe.word_count = call->word_count;
    line->expected = text("the specified result from: %s", line->probe.name);
    line->judge = judge;
}

const struct call *call_after_run(const struct line *line)
{
    struct call *call = (struct call *)line->data;
    for (struct operand *operand = call->operands; operand < call->operands + call->operand_count; operand++) {
        operand->stored = line->probe.words + operand->offset;
        for (size_t at = 0; at < operand->size; at += WORD_SIZE)
            write_number(operand->after + at, WORD_SIZE, call->big_endian,
                         line->probe.words[operand->offset + at / WORD_SIZE]);
    }
    return call;
}

static size_t place_of(const struct operand *operand, size_t item, size_t component)
{
    return item * operand->stride + component * operand->type.size;
}

void put_input(struct operand *operand, size_t item, size_t component, cl_ulong bits)
{
    write_number(operand->before + place_of(operand, item, component), operand->type.size, operand->big_endian, bits);
}

cl_ulong input_at(const struct operand *operand, size_t item, size_t component)
{
    return read_number(operand->before + place_of(operand, item, component), operand->type.size, operand->big_endian);
}

cl_ulong output_at(const struct operand *operand, size_t item, size_t component)
{
    return read_number(operand->after + place_of(operand, item, component), operand->type.size, operand->big_endian);
}

void note_wrong_output(const struct operand *operand, size_t item, size_t component, cl_ulong expected)
{
    unsigned char right[sizeof expected];
    write_number(right, operand->type.size, operand->big_endian, expected);
    note_wrong_bytes((const char *)operand->stored + place_of(operand, item, component), right, operand->type.size);
}

struct test_outcome operand_holds(const struct call *call, const struct operand *operand, size_t item, size_t component,
                                  cl_ulong expected)
{
    struct type type = operand->type;
    cl_ulong seen = output_at(operand, item, component);
    expected = truncated_to(type, expected);
    if (same_number(type, seen, expected))
        return OUTCOME_OK;
    note_wrong_output(operand, item, component, expected);
    const char *inputs = "";
    for (size_t i = 0; i < call->signature.count; i++) {
        const struct operand *argument = call->arguments[i];
        if (argument)
            inputs = text("%s%s %s", inputs, *inputs ? "," : ", given",
                          component_text(argument->type, input_at(argument, item, component % argument->type.width)));
    }
    return WRONG("%s, not %s%s%s%s", component_text(type, seen), component_text(type, expected),
                 operand == call->result ? "" : " in memory",
                 type.width > 1 ? text(" in component %zu", component) : "", inputs);
}
