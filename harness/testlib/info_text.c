#include "info_text.h"

#include "clconform/checks.h"
#include "values.h"

#include <string.h>

enum { MOST_ELEMENTS_SHOWN = 12, LARGEST_TOKEN = 0xFFFFF };

static bool is_among(const char *type, const char *types)
{
    return strstr(types, text(" %s ", type)) != NULL;
}

static bool is_address(const char *type)
{
    return strchr(type, '*') ||
           is_among(type, " cl_platform_id cl_device_id cl_context cl_command_queue cl_mem "
                          "cl_program cl_kernel cl_event cl_sampler cl_semaphore_khr "
                          "cl_command_buffer_khr cl_mutable_command_khr cl_mem_device_address_ext ");
}

static const char *number_text(const struct info_row *row, cl_ulong value)
{
    const char *type = row->type;
    if (strcmp(type, "cl_bool") == 0 && value <= CL_TRUE)
        return value ? "CL_TRUE" : "CL_FALSE";
    if (strcmp(type, "cl_int") == 0)
        return text("%d", (int)(cl_int)value);
    /* A list of properties mixes names, numbers and handles. */
    if (row->shape == INFO_ARRAY && strstr(type, "propert")) {
        if (token_find(registry_tokens(type), value))
            return token_text(type, value);
        return value > LARGEST_TOKEN ? "a handle or a large number" : text("0x%llX", (unsigned long long)value);
    }
    if (!registry_tokens(type))
        return text("%llu", (unsigned long long)value);
    if (strcmp(type, "cl_build_status") == 0)
        return token_text(type, (cl_ulong)(cl_long)(cl_int)value);
    return row->element_size == sizeof(cl_bitfield) ? bits_text(type, value) : token_text(type, value);
}

static const char *element_text(const struct info_row *row, const unsigned char *element, const char *handle_text)
{
    if (strcmp(row->type, "cl_image_format") == 0)
        return text("%s %s", token_text("cl_channel_order", value_number(element, sizeof(cl_uint))),
                    token_text("cl_channel_type", value_number(element + sizeof(cl_uint), sizeof(cl_uint))));
    size_t size = row->element_size;
    if (size > sizeof(cl_ulong) || (size & (size - 1)))
        return text("a %s", row->type);
    cl_ulong value = value_number(element, size);
    if (is_address(row->type))
        return value ? handle_text : "NULL";
    return number_text(row, value);
}

/* A descriptor's number depends on what else the process has open, and a baseline pins this text. */
static bool follows_handle_type(const struct info_row *row, const unsigned char *bytes, size_t at)
{
    if (at == 0 || row->element_size != sizeof(cl_properties) || !strstr(row->type, "propert"))
        return false;
    cl_ulong before = value_number(bytes + at - row->element_size, row->element_size);
    return token_find(registry_tokens("cl_external_memory_handle_type_khr"), before) ||
           token_find(registry_tokens("cl_external_semaphore_handle_type_khr"), before);
}

static const char *value_text(const struct info_row *row, const unsigned char *bytes, size_t size, bool is_actual)
{
    if (row->shape == INFO_STRING)
        return quoted((const char *)bytes);
    if (size == 0)
        return "an empty answer";
    if (row->element_size == 1 && row->shape == INFO_ARRAY)
        return text("%zu bytes%s", size, is_actual && size == row->size ? " that differ" : "");
    const char *all = "";
    for (size_t i = 0, at = 0; at < size && i < MOST_ELEMENTS_SHOWN; i++, at += row->element_size) {
        const char *noun = strchr(row->type, '*') ? "pointer" : row->type;
        const char *handle_text = text("the %s that belongs to it", noun);
        bool wants_null =
            at < row->size && is_address(row->type) && !value_number((const char *)row->value + at, row->element_size);
        if (is_actual && (at >= row->size || memcmp(bytes + at, (const char *)row->value + at, row->element_size) != 0))
            handle_text = text("%s %s", wants_null ? "a" : "another", noun);
        all = text("%s%s%s", all, i ? ", " : "",
                   follows_handle_type(row, bytes, at) ? "a handle" : element_text(row, bytes + at, handle_text));
    }
    if (row->shape == INFO_SCALAR)
        return all;
    return text("{ %s%s }", all, size > MOST_ELEMENTS_SHOWN * row->element_size ? ", ..." : "");
}

const char *expected_info_text(const struct info_row *row)
{
    if (row->test == INFO_ANY)
        return "an answer";
    return text("%s%s", row->test == INFO_AT_LEAST ? "at least " : "", value_text(row, row->value, row->size, false));
}

const char *actual_info_text(const struct info_row *row, struct answer answer)
{
    return value_text(row, answer.bytes, answer.size, true);
}
