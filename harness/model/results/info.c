#include "info.h"

#include "escape.h"
#include "values.h"

#include <inttypes.h>
#include <string.h>

/* What the supervisor keeps of one target's answers, in bytes. An element costs about this much beside its text. */
enum { INFO_BUDGET = 2 << 20, ELEMENT_COST = 96, LONGEST_IDENTITY = 256 };

/* Beyond this, JavaScript and jq round an integer, so it is written as a string of digits. */
#define LARGEST_EXACT_NUMBER ((UINT64_C(1) << 53) - 1)

static json_t *text_value(const char *bytes, size_t size, size_t *cost)
{
    struct buffer text = { 0 };
    const char *end = memchr(bytes, '\0', size);
    add_escaped(&text, bytes, end ? (size_t)(end - bytes) : size, ESCAPE_INVALID);
    json_t *value = json_string(buffer_string(&text));
    *cost += text.size + ELEMENT_COST;
    buffer_free(&text);
    return value;
}

static json_t *element_value(const struct query *query, const char *element, size_t size, size_t *cost)
{
    bool is_number = query->type == VALUE_BOOL || query->type == VALUE_NUMBER;
    cl_ulong number = is_number ? value_number(element, size) : 0;
    if (is_number && number <= LARGEST_EXACT_NUMBER) {
        *cost += ELEMENT_COST;
        return query->type == VALUE_BOOL && number <= CL_TRUE ? json_boolean(number) : json_integer((json_int_t)number);
    }

    struct buffer text = { 0 };
    if (is_number)
        buffer_printf(&text, "%" PRIu64, (uint64_t)number);
    else
        describe_element(&text, query, element, size);
    json_t *value = text_value(buffer_string(&text), text.size, cost);
    buffer_free(&text);
    return value;
}

/* It stops once the cost passes the budget. */
static json_t *answer_value(const struct query *query, const char *bytes, size_t size, size_t *cost)
{
    if (query->type == VALUE_STRING)
        return text_value(bytes, size, cost);
    if (!query->is_array || !query->element_size)
        return element_value(query, bytes, size, cost);

    json_t *array = json_array();
    for (size_t at = 0; at < size && (*cost <= INFO_BUDGET || size <= LONGEST_IDENTITY);) {
        if (query->type == VALUE_STRING_POINTER) {
            const char *end = memchr(bytes + at, '\0', size - at);
            json_array_append_new(array, text_value(bytes + at, size - at, cost));
            at = end ? (size_t)(end - bytes) + 1 : size;
        } else {
            json_array_append_new(array, element_value(query, bytes + at, query->element_size, cost));
            at += query->element_size;
        }
    }
    return array;
}

static bool size_fits(const struct query *query, size_t size)
{
    if (!query->element_size || query->type == VALUE_STRING_POINTER)
        return true;
    return query->is_array ? size % query->element_size == 0 : size == query->element_size;
}

static char **identity_field(struct target *target, cl_uint query)
{
    switch (query) {
    case CL_PLATFORM_NAME:
    case CL_DEVICE_NAME:
        return &target->name;
    case CL_PLATFORM_VERSION:
    case CL_DEVICE_VERSION:
        return &target->version;
    case CL_DRIVER_VERSION:
        return &target->driver_version;
    case CL_DEVICE_UUID_KHR:
        return &target->uuid;
    default:
        return NULL;
    }
}

void target_set_answer(struct target *target, const struct query *query, const void *bytes, size_t size)
{
    if (json_object_get(target->info, query->name) || !size_fits(query, size))
        return;
    size_t cost = target->info_size;
    json_t *value = answer_value(query, bytes, size, &cost);

    char **field = identity_field(target, query->id);
    if (field && json_is_string(value))
        replace_string(field, copy_escaped(json_string_value(value), LONGEST_IDENTITY, ESCAPE_INVALID));
    if (query->id == CL_DEVICE_TYPE) {
        target->type_bits = value_number(bytes, size);
        replace_string(&target->type, copy_string(device_type_word(target->type_bits)));
    }

    /* A small answer is always kept. */
    if (cost > INFO_BUDGET && size > LONGEST_IDENTITY) {
        json_decref(value);
        target_set_refusal(target, query, "too large to keep in a result");
        return;
    }
    target->info_size = cost;
    json_object_set_new(target->info, query->name, value);
}

void target_set_refusal(struct target *target, const struct query *query, const char *why)
{
    size_t cost = 0;
    json_object_set_new(target->refused, query->name, text_value(why, strlen(why), &cost));
}

void target_set_image_formats(struct target *device, const char *use, const char *formats)
{
    enum { MOST_USES = 64 };
    size_t cost = 0;
    if (!json_object_get(device->image_formats, use) && json_object_size(device->image_formats) < MOST_USES)
        json_object_set_new(device->image_formats, use, text_value(formats, strlen(formats), &cost));
}

static int add_dumped(const char *bytes, size_t size, void *out)
{
    buffer_add(out, bytes, size);
    return 0;
}

const char *target_text(const struct target *target, const char *query_name)
{
    const char *answer = json_string_value(json_object_get(target->info, query_name));
    return answer ? answer : "";
}

char *copy_identity(const struct target *target, const char *query_name)
{
    return copy_escaped(target_text(target, query_name), LONGEST_IDENTITY, ESCAPE_INVALID);
}

void describe_info_value(struct buffer *out, const json_t *value)
{
    if (json_is_string(value))
        buffer_add_string(out, json_string_value(value));
    else if (json_is_integer(value))
        buffer_printf(out, "%lld", (long long)json_integer_value(value));
    else if (json_is_boolean(value))
        buffer_add_string(out, json_is_true(value) ? "CL_TRUE" : "CL_FALSE");
    else if (!json_is_array(value))
        json_dump_callback(value, add_dumped, out, JSON_ENCODE_ANY | JSON_COMPACT);
    else if (!json_array_size(value))
        buffer_add_string(out, "none");

    for (size_t i = 0; i < json_array_size(value); i++) {
        buffer_add_string(out, i ? ", " : "");
        describe_info_value(out, json_array_get(value, i));
    }
}

bool describe_stored_answer(struct buffer *out, const struct target *target, const char *query_name)
{
    const json_t *value = json_object_get(target->info, query_name);
    const char *refusal = json_string_value(json_object_get(target->refused, query_name));
    if (value)
        describe_info_value(out, value);
    else if (refusal)
        buffer_printf(out, "(no answer: %s)", refusal);
    return value || refusal;
}
