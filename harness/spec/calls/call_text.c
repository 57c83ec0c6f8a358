#include "call_text.h"

#include "matching.h"
#include "tables.h"
#include "values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct writer {
    struct buffer *out;
    struct object_names *names;
};

struct address_key {
    char text[24];
};

static struct address_key address_key(uint64_t address)
{
    struct address_key key;
    snprintf(key.text, sizeof key.text, "0x%" PRIx64, address);
    return key;
}

void object_names_free(struct object_names *names)
{
    FOR_EACH (char *, name, names->names)
        free(*name);
    array_free(names->names);
    string_map_free(&names->index_by_address);
    string_map_free(&names->counts);
}

static const char *known_name(const struct object_names *names, uint64_t address)
{
    const struct string_map_entry *entry = string_map_find(&names->index_by_address, address_key(address).text);
    return entry ? names->names.items[entry->value] : NULL;
}

const char *noun_of(const char *type)
{
    static const char *const nouns[] = { "platform",       "device",  "context",    "queue", "mem",
                                         "sampler",        "program", "kernel",     "event", "semaphore",
                                         "command_buffer", "command", "accelerator" };
    for (size_t i = 0; i < ARRAY_COUNT(nouns); i++)
        if (strstr(type, nouns[i]))
            return nouns[i];
    return "pointer";
}

/* A new object may have the address of one that is gone. */
static void add_object(struct writer to, const char *type, uint64_t address, bool is_new)
{
    struct object_names *names = to.names;
    if (address && (is_new || !known_name(names, address))) {
        const char *noun = noun_of(type);
        char *name = format_string("%s%zu", noun, ++string_map_add(&names->counts, noun, 0)->value);
        size_t index = string_map_add(&names->index_by_address, address_key(address).text, names->names.count)->value;
        if (index == names->names.count)
            array_push(names->names, NULL);
        free(names->names.items[index]);
        names->names.items[index] = name;
    }
    buffer_add_string(to.out, address ? known_name(names, address) : "NULL");
}

static void add_address(struct writer to, uint64_t address)
{
    if (address && to.names->shows_addresses)
        buffer_add_string(to.out, address_key(address).text);
    else
        add_object(to, "", address, false);
}

bool looks_like_address(uint64_t value)
{
    return value >> 44 && !(value >> 48) && value % (1 << 20);
}

/* For a value of no known type, which may well be a handle or an address. */
static void add_word(struct writer to, uint64_t value)
{
    if (known_name(to.names, value))
        add_object(to, "", value, false);
    else if (looks_like_address(value))
        add_address(to, value);
    else
        buffer_printf(to.out, value < 0x1000 ? "%" PRIu64 : "0x%" PRIx64, value);
}

void add_quoted(struct buffer *out, const unsigned char *bytes, size_t size)
{
    buffer_add_char(out, '"');
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '"' || bytes[i] == '\\' || bytes[i] == '\n' || (bytes[i] == '?' && i && bytes[i - 1] == '?'))
            buffer_printf(out, "\\%c", bytes[i] == '\n' ? 'n' : bytes[i]);
        else if (bytes[i] < ' ' || bytes[i] > '~')
            buffer_printf(out, "\\%03o", bytes[i]);
        else
            buffer_add_char(out, (char)bytes[i]);
    }
    buffer_add_char(out, '"');
}

static bool is_listed_again(const struct object_names *names, const char *type, uint64_t address)
{
    const char *name = known_name(names, address);
    return name && strstr(type, "_id") && starts_with(name, noun_of(type));
}

/* The registry files some under the query that gives them back. No two tokens of this range have one value. */
const struct token_group *group_of_property(const char *type, cl_ulong name)
{
    const struct token_group *group = registry_tokens(type);
    for (size_t i = 0; name >= 0x1000 && !token_find(group, name) && i < token_group_count; i++)
        group = &token_group_table[i];
    return group;
}

static void add_value(struct writer to, const struct parameter *parameter, uint64_t value)
{
    const char *type = parameter->element_type;
    switch (parameter->kind) {
    case KIND_SIGNED:
        buffer_printf(to.out, "%d", (int)(cl_int)value);
        break;
    case KIND_ERROR:
        describe_error(to.out, (cl_int)value);
        break;
    case KIND_BITS:
        if (strings_equal(type, "cl_device_type") && value == CL_DEVICE_TYPE_ALL)
            buffer_add_string(to.out, "CL_DEVICE_TYPE_ALL");
        else
            describe_bits(to.out, registry_tokens(type), value);
        break;
    case KIND_HANDLE:
        add_object(to, type, value, parameter->is_output && !is_listed_again(to.names, type, value));
        break;
    case KIND_NUMBER:
        if (registry_tokens(type))
            describe_token(to.out, registry_tokens(type), value);
        else
            buffer_printf(to.out, "%" PRIu64, value);
        break;
    default:
        add_address(to, value);
        break;
    }
}

static void add_image_description(struct writer to, const unsigned char *bytes)
{
    cl_image_desc image;
    memcpy(&image, bytes, sizeof image);
    describe_token(to.out, registry_tokens("cl_mem_object_type"), image.image_type);
    buffer_printf(to.out,
                  ", width=%zu, height=%zu, depth=%zu, array_size=%zu, row_pitch=%zu, slice_pitch=%zu, "
                  "num_mip_levels=%u, num_samples=%u, mem_object=",
                  image.image_width, image.image_height, image.image_depth, image.image_array_size,
                  image.image_row_pitch, image.image_slice_pitch, (unsigned)image.num_mip_levels,
                  (unsigned)image.num_samples);
    add_object(to, "cl_mem", (uintptr_t)image.buffer, false);
}

static void add_element(struct writer to, const struct parameter *parameter, const unsigned char *bytes)
{
    size_t half = parameter->element_size / 2;
    if (parameter->kind == KIND_IMAGE_DESCRIPTION) {
        add_image_description(to, bytes);
    } else if (parameter->kind == KIND_IMAGE_FORMAT) {
        describe_token(to.out, registry_tokens("cl_channel_order"), value_number(bytes, half));
        buffer_add_char(to.out, '/');
        describe_token(to.out, registry_tokens("cl_channel_type"), value_number(bytes + half, half));
    } else if (parameter->kind == KIND_BUFFER_REGION) {
        buffer_printf(to.out, "origin=%zu, size=%zu", (size_t)value_number(bytes, half),
                      (size_t)value_number(bytes + half, half));
    } else {
        add_value(to, parameter, value_number(bytes, parameter->element_size));
    }
}

static void add_properties(struct writer to, const struct parameter *parameter, const unsigned char *bytes, size_t size)
{
    size_t step = parameter->element_size;
    bool at_name = true;
    cl_ulong name = 0;
    for (size_t at = 0; at + step <= size; at += step) {
        cl_ulong value = value_number(bytes + at, step);
        cl_ulong end;
        buffer_add_string(to.out, at ? ", " : "");
        if (at_name && value)
            describe_token(to.out, group_of_property(parameter->element_type, value), value);
        else if (!at_name && name == CL_QUEUE_PROPERTIES)
            describe_bits(to.out, registry_tokens("cl_command_queue_properties"), value);
        else
            add_word(to, value);
        name = at_name ? value : name;
        at_name = !at_name && (!property_list_end(name, step, &end) || value == end);
    }
}

static void add_strings(struct buffer *out, const unsigned char *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        const unsigned char *end = memchr(bytes + at, '\0', size - at);
        size_t length = end ? (size_t)(end - bytes) - at : size - at;
        buffer_add_string(out, at ? ", " : "");
        add_quoted(out, bytes + at, length);
        at += length + 1;
    }
}

bool looks_like_text(const unsigned char *bytes, size_t size, bool is_cut)
{
    size_t length = 0;
    while (length < size && (bytes[length] >= ' ' || bytes[length] == '\n'))
        length++;
    bool may_be_number = size <= sizeof(cl_ulong) && !(size & (size - 1));
    return !may_be_number && (is_cut ? length == size : length + 1 == size && !bytes[length]);
}

static void add_bytes(struct writer to, const unsigned char *bytes, size_t size, bool is_cut)
{
    if (looks_like_text(bytes, size, is_cut)) {
        add_quoted(to.out, bytes, is_cut ? size : size - 1);
    } else if (!is_cut && (size == sizeof(cl_uint) || size == sizeof(cl_ulong))) {
        add_word(to, value_number(bytes, size));
    } else {
        buffer_add_string(to.out, size ? "bytes " : "");
        for (size_t i = 0; i < size; i++)
            buffer_printf(to.out, "%02x", bytes[i]);
    }
}

static void add_argument(struct writer to, const struct parameter *parameter, const struct copied_argument *argument,
                         struct call_data data)
{
    if (parameter->extent == BY_VALUE) {
        add_value(to, parameter, argument->value);
        return;
    }
    if (!argument->is_copied || argument->offset > data.capacity || argument->size > data.capacity - argument->offset) {
        buffer_add_string(to.out, argument->value ? "{?}" : "NULL");
        return;
    }
    const unsigned char *bytes = data.bytes + argument->offset;
    bool is_text = parameter->kind == KIND_CHARACTER;
    buffer_add_string(to.out, is_text ? "" : "{");
    if (is_text) {
        add_quoted(to.out, bytes, argument->size);
    } else if (parameter->kind == KIND_STRING) {
        add_strings(to.out, bytes, argument->size);
    } else if (parameter->kind == KIND_PROPERTY) {
        add_properties(to, parameter, bytes, argument->size);
    } else if (parameter->kind == KIND_BYTE) {
        add_bytes(to, bytes, argument->size, argument->is_cut);
    } else {
        for (size_t at = 0; at + parameter->element_size <= argument->size; at += parameter->element_size) {
            buffer_add_string(to.out, at ? ", " : "");
            add_element(to, parameter, bytes + at);
        }
    }
    buffer_add_string(to.out, argument->is_cut ? "..." : "");
    buffer_add_string(to.out, is_text ? "" : "}");
}

void describe_call_copy(struct buffer *out, const struct call_copy *copy, struct call_data data,
                        struct object_names *names)
{
    if (copy->function >= function_count) {
        buffer_add_string(out, "(a call whose note was overwritten)");
        return;
    }
    struct writer to = { out, names };
    const struct function *function = &function_table[copy->function];
    buffer_printf(out, "%s(", function->name);
    for (size_t i = 0; i < function->parameter_count; i++) {
        buffer_printf(out, "%s%s=", i ? ", " : "", function->parameters[i].name);
        add_argument(to, &function->parameters[i], &copy->arguments[i], data);
    }
    buffer_add_string(out, copy->has_returned ? ")" : ") did not return");
    if (copy->has_returned && function->result.element_size) {
        buffer_add_string(out, " = ");
        add_value(to, &function->result, copy->result);
    }
}
