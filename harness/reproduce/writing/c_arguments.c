#include "c_arguments.h"

#include "c_foreign.h"
#include "c_updates.h"
#include "call_text.h"
#include "handed_on.h"
#include "matching.h"
#include "values.h"

#include <stdio.h>
#include <string.h>

struct input {
    struct c_program *program;
    size_t index;
    const struct note *note;
    const struct parameter *parameter;
    const unsigned char *bytes;
    size_t size;
};

static const char *pointer(struct input input, uint64_t address)
{
    const char *object = c_object(input.program, address, input.index);
    if (strings_equal(input.parameter->name, "configs"))
        return c_update(input.program, input.index, address);
    if (address && !object && input.parameter->kind == KIND_ADDRESS && input.parameter->extent != BY_VALUE)
        return "calloc(4096, 1)";
    if (address && !object)
        c_obstacle(input.program, c_string(input.program, "%s is given an object or memory that no recorded call gave",
                                           note_function(input.note)->name));
    return object ? object : "NULL";
}

/* A test may pass an object of another type on purpose. */
static const char *handle(struct input input, uint64_t address)
{
    const struct object *object = object_at(&input.program->symptoms->objects, address, input.index);
    bool fits = !object || strings_equal(object->noun, noun_of(input.parameter->element_type));
    return c_string(input.program, "%s%s", fits ? "" : "(void *)", pointer(input, address));
}

/* Asked for anew, since the driver that runs the reproducer may make another binary. */
static const char *binaries(struct input input)
{
    const note_list *notes = &input.program->symptoms->recording->notes;
    size_t source = source_of(notes, input.index);
    bool is_lengths = strings_equal(input.parameter->name, "lengths");
    if (source != NONE && is_lengths)
        return c_string(input.program, "(size_t *)%s", input.program->outputs[source]);
    if (source != NONE)
        return c_string(input.program, "binaries_of(%s)",
                        c_object(input.program, notes->items[source].call->arguments[0].value, source));
    if (is_lengths || !input.size || !value_number(input.bytes, sizeof(void *)))
        return NULL;
    return "(const unsigned char **)room_for_binaries() /* which hold no program */";
}

static const char *callback(struct input input)
{
    const char *parameters = strrchr(input.parameter->type, '(');
    const char *name = c_new_name(input.program, "callback");
    struct buffer *top = &input.program->top;
    bool has_data = strstr(parameters, "user_data") != NULL;
    buffer_printf(top, "static void CL_CALLBACK %s%s\n{\n", name, has_data ? parameters : "(void *data)");
    if (has_data && copied_value(input.note->call, "user_data")) {
        if (strstr(parameters, "event_command_status"))
            buffer_add_string(top, "    ((volatile int *)user_data)[2] = event_command_status;\n");
        if (strstr(parameters, "svm_pointers"))
            buffer_add_string(top, "    for (cl_uint i = 0; svm_pointers && i < num_svm_pointers; i++)\n"
                                   "        ((volatile int *)user_data)[2] |= svm_pointers[i] == NULL;\n");
        buffer_add_string(top, "    count_call(user_data);\n");
    }
    buffer_add_string(top, "}\n\n");
    return name;
}

static const char *user_data(struct input input, uint64_t address)
{
    struct object *object = object_given(&input.program->symptoms->objects, address, input.index);
    const char *name = c_new_name(input.program, "calls");
    c_line(input.program, "static volatile int %s[3];", name);
    if (object && object->class_ == COUNTER)
        snprintf(object->name, sizeof object->name, "%s", name);
    return c_string(input.program, "(void *)%s", name);
}

static const char *places_in_arguments(struct input input, uint64_t address)
{
    const struct note *list = pointed_to(&input.program->symptoms->recording->notes, input.index, address);
    struct buffer items = { 0 };
    for (size_t at = 0; list && at + sizeof(void *) <= list->bytes.size; at += sizeof(void *)) {
        const char *place = c_object(input.program, value_number(list->bytes.data + at, sizeof(void *)), input.index);
        buffer_add_item(&items, ", ", place ? place : "calloc(1, sizeof(void *))");
    }
    buffer_add_string(&items, items.size ? "" : "NULL");
    return c_string(input.program, "(const void *[]){ %s }", c_keep(input.program, &items));
}

/* A sync point, a device address or an answer's size, which another run or driver gives otherwise; or NULL. */
static const char *number_from_a_call(struct input input, uint64_t number)
{
    struct c_program *program = input.program;
    const note_list *notes = &program->symptoms->recording->notes;
    const char *address =
        strstr(input.parameter->type, "device_address") ? c_object(program, number, input.index) : NULL;
    if (address)
        return c_string(program, "(size_t)%s", address);
    size_t announced = (size_t)number;
    size_t source =
        strstr(input.parameter->type, "sync_point") ? source_of_sync_point(notes, input.index, (cl_uint)number) : NONE;
    if (strings_equal(input.parameter->name, "param_value_size") && program->symptoms->roles[input.index] == WRONG_CODE)
        source = source_of_size(notes, input.index, &announced);
    if (source == NONE || !program->outputs[source])
        return NULL;
    if (number == announced)
        return program->outputs[source];
    return number < announced ? c_string(program, "%s - 1", program->outputs[source])
                              : c_string(program, "%s + %zu", program->outputs[source], (size_t)number - announced);
}

static const char *value(struct input input, uint64_t number)
{
    const struct parameter *parameter = input.parameter;
    switch (parameter->kind) {
    case KIND_SIGNED:
        if (strings_equal(parameter->name, "fd"))
            return c_descriptor(input.program, (cl_int)number, input.index);
        return c_string(input.program, "%d", (int)(cl_int)number);
    case KIND_BITS:
        return c_bits(input.program, parameter->element_type, number);
    case KIND_HANDLE:
        return handle(input, number);
    case KIND_ADDRESS:
        if (number && strings_equal(parameter->name, "args_mem_loc"))
            return places_in_arguments(input, number);
        if (number && strstr(parameter->type, "CL_CALLBACK"))
            return callback(input);
        return number && strings_equal(parameter->name, "user_data") ? user_data(input, number)
                                                                     : pointer(input, number);
    default:
        if (number_from_a_call(input, number))
            return number_from_a_call(input, number);
        return registry_tokens(parameter->element_type)
                   ? c_token(input.program, registry_tokens(parameter->element_type), number)
                   : c_number(input.program, number);
    }
}

static void add_properties(struct input input, struct buffer *items, const char *type)
{
    size_t step = input.parameter->element_size;
    bool at_name = true;
    cl_ulong name = 0;
    for (size_t at = 0; at + step <= input.size; at += step) {
        cl_ulong word = value_number(input.bytes + at, step);
        cl_ulong end;
        const char *item = c_object(input.program, word, input.index);
        if (item)
            item = c_string(input.program, "(%s)(size_t)%s", type, item);
        else if (!at_name && takes_a_descriptor(name) && !property_list_end(name, step, &end))
            item = c_descriptor(input.program, (cl_int)word, input.index);
        else if (!at_name && name == CL_QUEUE_PROPERTIES)
            item = c_bits(input.program, "cl_command_queue_properties", word);
        else if (word >= 0x1000 && (at_name || name != CL_QUEUE_SIZE))
            item = c_token(input.program, group_of_property(input.parameter->element_type, word), word);
        buffer_add_item(items, ", ", item ? item : c_number(input.program, word));
        name = at_name ? word : name;
        at_name = !at_name && (!property_list_end(name, step, &end) || word == end);
    }
}

static const char *structure(struct input input)
{
    struct c_program *program = input.program;
    size_t half = input.size / 2;
    if (input.parameter->kind == KIND_BUFFER_REGION)
        return c_string(program, "&(cl_buffer_region){ %s, %s }", c_number(program, value_number(input.bytes, half)),
                        c_number(program, value_number(input.bytes + half, half)));
    if (input.parameter->kind == KIND_IMAGE_FORMAT)
        return c_string(program, "&(cl_image_format){ %s, %s }",
                        c_token(program, registry_tokens("cl_channel_order"), value_number(input.bytes, half)),
                        c_token(program, registry_tokens("cl_channel_type"), value_number(input.bytes + half, half)));
    cl_image_desc image = { 0 };
    memcpy(&image, input.bytes, input.size < sizeof image ? input.size : sizeof image);
    const struct {
        const char *name;
        size_t value;
    } fields[] = { { "image_width", image.image_width },         { "image_height", image.image_height },
                   { "image_depth", image.image_depth },         { "image_array_size", image.image_array_size },
                   { "image_row_pitch", image.image_row_pitch }, { "image_slice_pitch", image.image_slice_pitch },
                   { "num_mip_levels", image.num_mip_levels },   { "num_samples", image.num_samples } };
    struct buffer text = { 0 };
    buffer_printf(&text, "&(cl_image_desc){ .image_type = %s",
                  c_token(program, registry_tokens("cl_mem_object_type"), image.image_type));
    for (size_t i = 0; i < ARRAY_COUNT(fields); i++)
        if (fields[i].value)
            buffer_printf(&text, ", .%s = %s", fields[i].name, c_number(program, fields[i].value));
    if (image.buffer)
        buffer_printf(&text, ", .buffer = %s", pointer(input, (uintptr_t)image.buffer));
    buffer_add_string(&text, " }");
    return c_keep(program, &text);
}

/* Each string becomes a definition of its own, with a literal for each of its lines. */
static void add_strings(struct input input, struct buffer *items)
{
    for (size_t at = 0; at < input.size; at++) {
        const char *name = c_new_name(input.program, "source");
        buffer_printf(&input.program->top, "static const char %s[] =%s", name, input.bytes[at] ? "" : " \"\"");
        while (at < input.size && input.bytes[at]) {
            size_t length = 0;
            while (at + length < input.size && input.bytes[at + length] && input.bytes[at + length++] != '\n')
                continue;
            buffer_printf(&input.program->top, "\n    %s", c_literal(input.program, input.bytes + at, length));
            at += length;
        }
        buffer_add_string(&input.program->top, ";\n\n");
        buffer_add_item(items, ", ", name);
    }
}

const char *c_input(struct c_program *program, size_t index, size_t number)
{
    const struct note *note = &program->symptoms->recording->notes.items[index];
    const struct parameter *parameter = &note_function(note)->parameters[number];
    const struct copied_argument *argument = &note->call->arguments[number];
    struct input input = { program, index, note, parameter, argument_bytes(note, number), argument->size };
    if (parameter->extent == BY_VALUE)
        return value(input, argument->value);
    if (!argument->value)
        return "NULL";
    bool is_of_binary = strings_equal(parameter->name, "binaries") || strings_equal(parameter->name, "lengths");
    if (is_of_binary && note_calls(note, "clCreateProgramWithBinary") && binaries(input))
        return binaries(input);
    if (argument->is_cut &&
        (parameter->kind == KIND_STRING || parameter->kind == KIND_CHARACTER || strings_equal(parameter->name, "il")))
        c_obstacle(program, "a source is too large for the recording, or is NULL");

    const char *type = c_type(parameter->element_type, parameter->kind, parameter->element_size);
    struct buffer items = { 0 };
    switch (parameter->kind) {
    case KIND_CHARACTER:
        return c_literal(program, input.bytes, input.size);
    case KIND_BYTE:
        return c_bytes(program, index, input.bytes, input.size, note->call->arguments[parameter->count].value);
    case KIND_BUFFER_REGION:
    case KIND_IMAGE_FORMAT:
    case KIND_IMAGE_DESCRIPTION:
        return structure(input);
    case KIND_PROPERTY:
        add_properties(input, &items, type);
        break;
    case KIND_STRING:
        add_strings(input, &items);
        break;
    default:
        for (size_t at = 0; at + parameter->element_size <= input.size; at += parameter->element_size)
            buffer_add_item(&items, ", ", value(input, value_number(input.bytes + at, parameter->element_size)));
        break;
    }
    buffer_add_string(&items, items.size ? "" : "0");
    return c_string(program, "(%s[]){ %s }", type, c_keep(program, &items));
}
