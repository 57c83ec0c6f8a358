/* From an outcome to JSON: a value by its type where that loses nothing, and else its bytes. */
#include "escape.h"
#include "format.h"
#include "values.h"

#include <string.h>

/* Beyond this, JavaScript and jq round an integer. */
#define LARGEST_EXACT_NUMBER ((UINT64_C(1) << 53) - 1)

json_t *number_to_json(uint64_t number)
{
    return number <= LARGEST_EXACT_NUMBER ? json_integer((json_int_t)number) : json_string(number_label(number).text);
}

/* Only the core errors go by name, since every release knows those. */
json_t *error_to_json(cl_int error)
{
    bool is_core = error >= CL_MAX_SIZE_RESTRICTION_EXCEEDED && error_name(error);
    return is_core ? json_string(error_name(error)) : json_integer(error);
}

static json_t *handle_to_json(const void *handle)
{
    struct place place;
    char name[32];
    if (!handle || !stand_in_place(handle, &place))
        return handle ? json_string("foreign") : json_null();
    if (place.device == NOWHERE)
        snprintf(name, sizeof name, "%d", place.platform);
    else
        snprintf(name, sizeof name, "%d:%d", place.platform, place.device);
    return json_string(name);
}

static json_t *described_to_json(const struct query *type, const char *bytes)
{
    struct buffer text = { 0 };
    describe_element(&text, type, bytes, type->element_size);
    json_t *json = json_string(buffer_string(&text));
    buffer_free(&text);
    return json;
}

static bool all_written(const char *written, size_t size)
{
    return !memchr(written, false, size);
}

/* NULL for what its type cannot express. */
static json_t *element_to_json(const struct query *type, const char *bytes, const char *written)
{
    size_t size = type->element_size;
    if (type->type == VALUE_NAME_VERSION) {
        const char *end = memchr(bytes + offsetof(cl_name_version, name), '\0', CL_NAME_VERSION_MAX_NAME_SIZE);
        return end && all_written(written, (size_t)(end - bytes) + 1) ? described_to_json(type, bytes) : NULL;
    }
    if (!all_written(written, size))
        return NULL;

    cl_ulong number = value_number(bytes, size);
    switch (type->type) {
    case VALUE_BOOL:
        return number <= CL_TRUE ? json_boolean(number) : number_to_json(number);
    case VALUE_NUMBER:
        return number_to_json(number);
    case VALUE_BITS:
    case VALUE_TOKEN:
        return json_string(number_label(number).text);
    case VALUE_VERSION:
        return described_to_json(type, bytes);
    case VALUE_HANDLE:
        return handle_to_json((const void *)(uintptr_t)number);
    default:
        return NULL;
    }
}

/* What is not UTF-8 is escaped, as it is in a result. */
static json_t *pointed_string_to_json(const char *string, size_t *room)
{
    size_t length = 0;
    while (length < *room && string[length])
        length++;
    *room -= length;
    struct buffer text = { 0 };
    add_escaped(&text, string, length, ESCAPE_INVALID);
    json_t *json = json_string(buffer_string(&text));
    buffer_free(&text);
    return json;
}

/* As the reader of queries does, it follows no pointer after a NULL. Strings that are cut make the outcome too large
   for a message, so it is left out of the capture. */
static json_t *string_pointers_to_json(const struct outcome *outcome)
{
    json_t *array = json_array();
    size_t room = LARGEST_MESSAGE_BYTES;
    bool after_null = false;
    for (size_t at = 0; at < outcome->bytes.size; at += sizeof(const char *)) {
        const char *string = (const char *)(uintptr_t)value_number(outcome->bytes.data + at, sizeof(const char *));
        after_null |= !string;
        json_array_append_new(array, string ? pointed_string_to_json(after_null ? "" : string, &room) : json_null());
    }
    return array;
}

static json_t *value_to_json(const struct query *type, const struct outcome *outcome)
{
    const char *bytes = buffer_string(&outcome->bytes);
    const char *written = buffer_string(&outcome->written);
    size_t size = outcome->bytes.size;
    if (type->type == VALUE_STRING)
        return strlen(bytes) + 1 == size && all_written(written, size) ? json_string(bytes) : NULL;
    if (!type->element_size || size % type->element_size)
        return NULL;
    if (type->type == VALUE_STRING_POINTER)
        return all_written(written, size) ? string_pointers_to_json(outcome) : NULL;
    if (!type->is_array)
        return size == type->element_size ? element_to_json(type, bytes, written) : NULL;

    json_t *array = json_array();
    for (size_t at = 0; array && at < size; at += type->element_size) {
        if (json_array_append_new(array, element_to_json(type, bytes + at, written + at)) != 0) {
            json_decref(array);
            array = NULL;
        }
    }
    return array;
}

static json_t *bytes_to_json(const struct outcome *outcome)
{
    struct buffer digits = { 0 };
    for (size_t i = 0; i < outcome->bytes.size; i++) {
        if (outcome->written.data[i])
            buffer_printf(&digits, "%02x", (unsigned char)outcome->bytes.data[i]);
        else
            buffer_add_string(&digits, "..");
    }
    json_t *json = json_string(buffer_string(&digits));
    buffer_free(&digits);
    return json;
}

/* The outputs of a call that failed are unspecified, so they are not kept. */
json_t *outcome_to_json(const struct captured_call *call, const struct outcome *outcome)
{
    json_t *json = json_object();
    if (outcome->error != CL_SUCCESS)
        json_object_set_new(json, "error", error_to_json(outcome->error));
    if (outcome->error == CL_SUCCESS && outcome->has_size)
        json_object_set_new(json, "size", number_to_json(outcome->size));
    if (outcome->error == CL_SUCCESS && !call->manner.no_value) {
        json_t *value = value_to_json(call_type(call), outcome);
        json_object_set_new(json, value ? "value" : "bytes", value ? value : bytes_to_json(outcome));
    }
    if (outcome->before)
        json_object_set_new(json, "before", number_to_json(outcome->before));
    if (outcome->beyond)
        json_object_set_new(json, "beyond", number_to_json(outcome->beyond));
    return json;
}
