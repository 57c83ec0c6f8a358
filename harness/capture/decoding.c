/* From JSON to an outcome in this host's byte order. Nothing about the JSON is trusted. */
#include "catalog.h"
#include "clconform/checks.h"
#include "format.h"
#include "matching.h"

#include <string.h>

/* An item may be a few bytes of text and 68 in memory. No outcome that fits a message has so many. */
enum { LARGEST_CONVERTED_SIZE = 8 << 20, MOST_ITEMS = 1 << 19 };

static const char hexadecimal_digits[] = "0123456789abcdefABCDEF";

void outcome_free(struct outcome *outcome)
{
    buffer_free(&outcome->bytes);
    buffer_free(&outcome->written);
}

bool holds_pointers(const struct query *type)
{
    return type->type == VALUE_HANDLE || type->type == VALUE_STRING_POINTER;
}

uint64_t size_on_this_host(const struct capture *capture, const struct captured_call *call, uint64_t size)
{
    if (!is_query(call->function) || !holds_pointers(call_type(call)) || size > LARGEST_CONVERTED_SIZE)
        return size;
    /* A part of a pointer stays one, so that a wrong size stays wrong. */
    uint64_t part = size % capture->host.pointer_size;
    return size / capture->host.pointer_size * sizeof(void *) + (part < sizeof(void *) ? part : sizeof(void *) - 1);
}

bool number_from_json(const json_t *json, uint64_t *number)
{
    const char *text = json_string_value(json);
    *number = json_is_integer(json) ? (uint64_t)json_integer_value(json) : json_is_true(json);
    if (!text)
        return json_is_boolean(json) || (json_is_integer(json) && json_integer_value(json) >= 0);
    size_t digits = starts_with(text, "0x") ? strspn(text + 2, hexadecimal_digits) : 0;
    *number = strtoull(text, NULL, 16);
    return digits && digits <= 16 && !text[2 + digits];
}

static void add_bytes(struct outcome *outcome, const void *bytes, size_t size, bool written)
{
    buffer_add(&outcome->bytes, bytes, size);
    buffer_add(&outcome->written, bytes, size);
    memset(outcome->written.data + outcome->written.size - size, written, size);
}

bool outcome_add_number(struct outcome *outcome, uint64_t number, size_t size)
{
    if (size > sizeof number || (size < sizeof number && number >> 8 * size))
        return false;
    add_bytes(outcome, (const char *)&number + (this_host().big_endian ? sizeof number - size : 0), size, true);
    return true;
}

static const char *add_number(struct outcome *outcome, uint64_t number, size_t size)
{
    return outcome_add_number(outcome, number, size) ? NULL : "the number is too large for the query's type";
}

/* Reads decimal digits, and steps over the character that must follow them. */
static bool take_number(const char **text, uint64_t largest, char follower, uint64_t *number)
{
    size_t length = strspn(*text, "0123456789");
    *number = strtoull(*text, NULL, 10);
    if (!length || *number > largest || (*text)[length] != follower)
        return false;
    *text += length + (follower != '\0');
    return true;
}

static const char *add_version(struct outcome *outcome, const char *text)
{
    uint64_t major;
    uint64_t minor;
    uint64_t patch;
    if (!text || !take_number(&text, CL_VERSION_MAJOR_MASK, '.', &major) ||
        !take_number(&text, CL_VERSION_MINOR_MASK, '.', &minor) ||
        !take_number(&text, CL_VERSION_PATCH_MASK, '\0', &patch))
        return "a version is written like \"3.0.0\"";
    return add_number(outcome, CL_MAKE_VERSION(major, minor, patch), sizeof(cl_version));
}

static const char *add_name_version(struct outcome *outcome, const char *text)
{
    char name[CL_NAME_VERSION_MAX_NAME_SIZE] = "";
    const char *space = text ? strrchr(text, ' ') : NULL;
    if (!space || (size_t)(space - text) >= sizeof name)
        return "each item is a name of at most 63 bytes, a space and a version";
    memcpy(name, text, (size_t)(space - text));
    const char *wrong = add_version(outcome, space + 1);
    add_bytes(outcome, name, sizeof name, true);
    return wrong;
}

static const char *add_handle(const struct capture *capture, struct outcome *outcome, const json_t *json)
{
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    if (json_is_null(json) || strings_equal(text, "foreign"))
        return add_number(outcome, json_is_null(json) ? 0 : (uintptr_t)foreign_stand_in(), sizeof(void *));

    uint64_t platform;
    uint64_t device = 0;
    bool is_device = strchr(text, ':') != NULL;
    if (!take_number(&text, MOST_CAPTURED_HANDLES - 1, is_device ? ':' : '\0', &platform) ||
        (is_device && !take_number(&text, MOST_CAPTURED_HANDLES - 1, '\0', &device)))
        return "a handle is written like \"0\", \"0:1\", \"foreign\" or null";
    struct place place = { (int)platform, is_device ? (int)device : NOWHERE };
    if (!owner_at(capture, place))
        return "it names a platform or a device that the capture lacks";
    return add_number(outcome, (uintptr_t)stand_in_for(place), sizeof(void *));
}

static const char *add_element(const struct capture *capture, const struct query *type, const json_t *json,
                               struct outcome *outcome)
{
    uint64_t number;
    switch (type->type) {
    case VALUE_HANDLE:
        return add_handle(capture, outcome, json);
    case VALUE_VERSION:
        return add_version(outcome, json_string_value(json));
    case VALUE_NAME_VERSION:
        return add_name_version(outcome, json_string_value(json));
    case VALUE_STRING_POINTER:
        if (!json_is_string(json) && !json_is_null(json))
            return "each item is a string or null";
        return add_number(outcome, (uintptr_t)json_string_value(json), sizeof(void *));
    case VALUE_STRING:
    case VALUE_BYTES:
    case VALUE_OPAQUE:
        return "this query's answer is written as \"bytes\"";
    default:
        return number_from_json(json, &number) ? add_number(outcome, number, type->element_size)
                                               : "a number is whole and not negative, or written like \"0x1F\"";
    }
}

static const char *add_value(const struct capture *capture, const struct query *type, const json_t *json,
                             struct outcome *outcome)
{
    if (type->type == VALUE_STRING) {
        if (!json_is_string(json))
            return "this query's answer is a string";
        add_bytes(outcome, json_string_value(json), json_string_length(json) + 1, true);
        return NULL;
    }
    if (json_is_array(json) != type->is_array)
        return type->is_array ? "this answer is a list" : "this answer is no list";
    if (json_array_size(json) > MOST_ITEMS)
        return "the list passes the limit of 524,288 items";
    const char *wrong = type->is_array ? NULL : add_element(capture, type, json, outcome);
    for (size_t i = 0; !wrong && i < json_array_size(json); i++)
        wrong = add_element(capture, type, json_array_get(json, i), outcome);
    return wrong;
}

static void reverse(char *bytes, size_t size)
{
    for (size_t low = 0, high = size - 1; low < high; low++, high--) {
        char byte = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = byte;
    }
}

static void swap_byte_order(const struct query *type, struct outcome *outcome)
{
    size_t width = type->element_size;
    size_t stride = width;
    if (type->type == VALUE_NAME_VERSION)
        width = sizeof(cl_version);
    if (type->type == VALUE_BYTES)
        width = stride = starts_with(type->c_type, "cl_uchar") ? 1 : sizeof(cl_uint);
    for (size_t at = 0; type->type != VALUE_OPAQUE && at + width <= outcome->bytes.size; at += stride) {
        reverse(outcome->bytes.data + at, width);
        reverse(outcome->written.data + at, width);
    }
}

/* An address from another process must never be followed. */
static void replace_pointers(const struct capture *capture, const struct query *type, struct outcome *outcome)
{
    static const char zeros[sizeof(uint64_t)];
    struct outcome raw = *outcome;
    size_t width = capture->host.pointer_size;
    outcome->bytes = outcome->written = (struct buffer){ 0 };
    for (size_t at = 0; at + width <= raw.bytes.size; at += width) {
        const void *pointer = type->type == VALUE_HANDLE ? foreign_stand_in() : "";
        if (memcmp(raw.bytes.data + at, zeros, width) == 0)
            pointer = NULL;
        add_bytes(outcome, &pointer, sizeof pointer, !memchr(raw.written.data + at, false, width));
    }
    outcome_free(&raw);
}

static const char *add_digits(const struct capture *capture, const struct query *type, const json_t *json,
                              struct outcome *outcome)
{
    const char *wrong = "\"bytes\" is a string with two hexadecimal digits, or two dots, for each byte";
    if (!json_is_string(json))
        return wrong;
    for (const char *at = json_string_value(json); *at; at += 2) {
        const char pair[] = { at[0], at[1], '\0' };
        bool written = strspn(pair, hexadecimal_digits) == 2;
        if (!written && !strings_equal(pair, ".."))
            return wrong;
        add_bytes(outcome, &(unsigned char){ (unsigned char)strtoul(pair, NULL, 16) }, 1, written);
    }
    if (holds_pointers(type))
        replace_pointers(capture, type, outcome);
    else if (capture->host.big_endian != this_host().big_endian)
        swap_byte_order(type, outcome);
    return NULL;
}

static const char *read_error(const json_t *json, cl_int *error)
{
    json_int_t code = json_is_string(json) ? error_code(json_string_value(json)) : json_integer_value(json);
    if (!code || code < INT32_MIN || code > INT32_MAX || code == CL_BLOCKED)
        return "\"error\" is the name of a core error, or the number of any";
    *error = (cl_int)code;
    return NULL;
}

static const char *read_size(const json_t *json, size_t *size, const struct capture *capture,
                             const struct captured_call *call)
{
    uint64_t number;
    if (!number_from_json(json, &number))
        return "a size is a whole number that is not negative";
    number = call ? size_on_this_host(capture, call, number) : number;
    *size = number < SIZE_MAX ? (size_t)number : SIZE_MAX;
    return NULL;
}

static const char *read_loss(const json_t *json, struct outcome *outcome)
{
    outcome->lost = json_string_value(json_object_get(json, "lost"));
    outcome->how = json_string_value(json_object_get(json, "how"));
    if (!outcome->lost || !loss_rule(outcome->lost) || !outcome->how)
        return "\"lost\" is \"crash\", \"timeout\" or \"output_flood\", and goes with a string \"how\"";
    return NULL;
}

const char *outcome_from_json(const struct capture *capture, const struct captured_call *call, const json_t *json,
                              struct outcome *outcome)
{
    *outcome = (struct outcome){ .has_size = json_object_get(json, "size") != NULL };
    if (!json_is_object(json))
        return "a call is an object, \"" LAWFUL "\" or \"" NOT_MADE "\"";
    if (json_object_get(json, "value") && json_object_get(json, "bytes"))
        return "it has both \"value\" and \"bytes\"";

    const char *wrong = NULL;
    const char *key;
    const json_t *member;
    json_object_foreach((json_t *)json, key, member)
    {
        if (strings_equal(key, "value"))
            wrong = add_value(capture, call_type(call), member, outcome);
        else if (strings_equal(key, "bytes"))
            wrong = add_digits(capture, call_type(call), member, outcome);
        else if (strings_equal(key, "error"))
            wrong = read_error(member, &outcome->error);
        else if (strings_equal(key, "size"))
            wrong = read_size(member, &outcome->size, capture, call);
        else if (strings_equal(key, "before") || strings_equal(key, "beyond"))
            wrong = read_size(member, strings_equal(key, "before") ? &outcome->before : &outcome->beyond, NULL, NULL);
        else if (strings_equal(key, "lost") || strings_equal(key, "how"))
            wrong = read_loss(json, outcome);
        else
            wrong = "its members are \"value\", \"bytes\", \"error\", \"size\", \"before\", \"beyond\", \"lost\" and "
                    "\"how\"";
        if (wrong)
            break;
    }
    return wrong;
}
