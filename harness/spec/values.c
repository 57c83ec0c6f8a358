#include "values.h"

#include "tables.h"

#include <string.h>

cl_ulong value_number(const void *bytes, size_t size)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } number = { .u64 = 0 };
    if (size != 1 && size != 2 && size != 4 && size != 8)
        return 0;
    memcpy(&number, bytes, size);
    return size == 1 ? number.u8 : size == 2 ? number.u16 : size == 4 ? number.u32 : number.u64;
}

static void describe_hexadecimal(struct buffer *out, cl_ulong value)
{
    buffer_printf(out, "%#llx", (unsigned long long)value);
}

void describe_token(struct buffer *out, const struct token_group *group, cl_ulong value)
{
    const struct token *token = token_find(group, value);
    /* A zero ends many kinds of list, and the name of one kind's terminator would mislead in another. */
    if (token && !(value == 0 && strstr(token->name, "LIST_END")))
        buffer_add_string(out, token->name);
    else
        describe_hexadecimal(out, value);
}

void describe_bits(struct buffer *out, const struct token_group *group, cl_ulong bits)
{
    cl_ulong unnamed = bits;
    for (size_t i = 0; group && i < group->count; i++) {
        const struct token *token = &group->tokens[i];
        if (token->value == 0 || (unnamed & token->value) != token->value)
            continue;
        buffer_printf(out, "%s%s", unnamed == bits ? "" : " | ", token->name);
        unnamed &= ~token->value;
    }
    if (unnamed != 0 && unnamed != bits)
        buffer_add_string(out, " | ");
    if (unnamed != 0 || bits == 0)
        describe_hexadecimal(out, unnamed);
}

void describe_version(struct buffer *out, cl_version version)
{
    buffer_printf(out, "%u.%u.%u", (unsigned)CL_VERSION_MAJOR(version), (unsigned)CL_VERSION_MINOR(version),
                  (unsigned)CL_VERSION_PATCH(version));
}

void describe_error(struct buffer *out, cl_int code)
{
    const char *name = error_name(code);
    if (name)
        buffer_add_string(out, name);
    else
        buffer_printf(out, "%d", (int)code);
}

size_t error_name_length(const char *text)
{
    size_t length =
        strncmp(text, "CL_", strlen("CL_")) == 0 ? strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") : 0;
    for (size_t i = 0; length && i < error_count; i++)
        if (strncmp(error_table[i].name, text, length) == 0 && !error_table[i].name[length])
            return length;
    return 0;
}

static void describe_bytes(struct buffer *out, const unsigned char *bytes, size_t size, bool is_uuid)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        if (is_uuid && i >= 4 && i <= 10 && i % 2 == 0)
            buffer_add_char(out, '-');
        buffer_add_char(out, digits[bytes[i] >> 4]);
        buffer_add_char(out, digits[bytes[i] & 15]);
    }
}

/* Adds the text up to its NUL, or all of it if it has none, and gives its length. */
static size_t describe_text(struct buffer *out, const char *text, size_t size)
{
    const char *end = size ? memchr(text, '\0', size) : text;
    size_t length = end ? (size_t)(end - text) : size;
    if (length)
        buffer_add(out, text, length);
    return length;
}

static void describe_name_version(struct buffer *out, const void *element)
{
    cl_name_version item;
    memcpy(&item, element, sizeof item);
    describe_text(out, item.name, sizeof item.name);
    buffer_add_char(out, ' ');
    describe_version(out, item.version);
}

void describe_element(struct buffer *out, const struct query *query, const void *element, size_t size)
{
    cl_ulong number = value_number(element, size);
    switch (size == query->element_size ? query->type : VALUE_OPAQUE) {
    case VALUE_BOOL:
        describe_token(out, registry_tokens("cl_bool"), number);
        break;
    case VALUE_NUMBER:
        buffer_printf(out, "%llu", (unsigned long long)number);
        break;
    case VALUE_BITS:
        describe_bits(out, query->tokens, number);
        break;
    case VALUE_TOKEN:
        describe_token(out, query->tokens, number);
        break;
    case VALUE_VERSION:
        describe_version(out, (cl_version)number);
        break;
    case VALUE_HANDLE:
        buffer_add_string(out, number ? "a handle" : "NULL");
        break;
    case VALUE_NAME_VERSION:
        describe_name_version(out, element);
        break;
    case VALUE_STRING:
    case VALUE_STRING_POINTER:
    case VALUE_BYTES:
    case VALUE_OPAQUE:
        describe_bytes(out, element, size, query->id == CL_DEVICE_UUID_KHR || query->id == CL_DRIVER_UUID_KHR);
        break;
    }
}

void describe_answer(struct buffer *out, const struct query *query, const void *bytes, size_t size)
{
    const char *start = bytes;
    if (query->type == VALUE_STRING) {
        describe_text(out, start, size);
        return;
    }
    if (size == 0)
        buffer_add_string(out, "none");
    size_t stride = query->is_array && query->element_size ? query->element_size : size;
    for (size_t at = 0; at < size;) {
        if (at > 0)
            buffer_add_string(out, ", ");
        if (query->type == VALUE_STRING_POINTER) {
            at += describe_text(out, start + at, size - at) + 1;
        } else {
            describe_element(out, query, start + at, stride < size - at ? stride : size - at);
            at += stride;
        }
    }
}

const char *device_type_word(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    if (type & CL_DEVICE_TYPE_CPU)
        return "cpu";
    if (type & CL_DEVICE_TYPE_ACCELERATOR)
        return "accelerator";
    return type & CL_DEVICE_TYPE_CUSTOM ? "custom" : "unknown";
}
