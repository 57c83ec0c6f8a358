#include "info_protocol.h"

#include "clconform/checks.h"
#include "guards.h"
#include "notes.h"
#include "reader.h"

#include <string.h>

HARNESS_RULE(query_null_value_ignored, .level = SHOULD, .spec = "api#clGetDeviceInfo",
             .former_ids = "query_call_accepted/CL_*",
             .text = "A query without a value pointer should ignore the size of the buffer. Khronos has not decided "
                     "whether a size other than 0 may be refused there (OpenCL-Docs#1218).");

/* Not a multiple of any element, and more than one of the largest. */
enum { SPARE_BYTES = sizeof(cl_name_version) + 3 };

static cl_int ask_object(const void *data, size_t size, void *value, size_t *size_ret)
{
    const struct info_query *query = data;
    return query->source->get(query->source, query->id, size, value, size_ret);
}

struct observation observe_info(const struct info_query *query, struct query_call call)
{
    if (query->record)
        return observe_query(query->record, query->id, call);
    return observe_guarded(ask_object, query, call, query->row->varies, query->answer.size);
}

static const char *subject_of(const struct info_query *query, const struct rule *own_rule, const char *part)
{
    return own_rule ? query->name : text("%s:%s", query->name, part);
}

void part_passed(const struct info_query *query, const struct rule *own_rule, const char *part)
{
    check_passed(own_rule ? own_rule : query->rules->protocol, subject_of(query, own_rule, part));
}

void part_failed(const struct info_query *query, const struct rule *own_rule, const char *part, const char *expected,
                 const char *actual)
{
    NOTE(NOTE_RIGHT, .number = RIGHT_IS_UNKNOWN);
    if (query->source)
        expected = text("%s, for %s", expected, query->source->situation);
    check_failed(own_rule ? own_rule : query->rules->protocol, subject_of(query, own_rule, part), expected, actual,
                 query->file, query->line);
}

bool check_in_bounds(const struct info_query *query, struct query_call call, struct observation seen)
{
    return check_part(query, in_bounds, seen.bytes_before == 0 && seen.bytes_beyond == 0,
                      text("no write outside the %zu bytes given, %s", call.value_size, call.step),
                      text("%zu bytes written before them and %zu after", seen.bytes_before, seen.bytes_beyond));
}

bool check_written(const struct info_query *query, struct query_call call, struct observation seen, size_t size)
{
    size_t unwritten = query->record ? first_unwritten(query->record, query->id, seen, size)
                                     : first_unwritten_in(seen, 0, size, query->row->shape == INFO_STRING);
    return check_part(query, written, unwritten >= size, text("all %zu bytes stored %s", size, call.step),
                      text("byte %zu was not", unwritten));
}

static const struct query *registry_row(const struct info_query *query)
{
    return query->record ? registry_query(query->record->owner, query->id) : NULL;
}

static bool has_fixed_value(const struct info_query *query)
{
    const struct query *known = registry_row(query);
    if (!known)
        return !query->row->varies;
    cl_ulong valid;
    if (known->id == CL_DEVICE_LUID || known->id == CL_DEVICE_NODE_MASK)
        return record_requirement(query->record, CL_DEVICE_LUID_VALID) != NOT_REQUIRED &&
               record_number(query->record, CL_DEVICE_LUID_VALID, &valid) == CL_SUCCESS && valid;
    return !known->varies && known->type != VALUE_OPAQUE && known->type != VALUE_STRING_POINTER;
}

static bool same_names(const unsigned char *bytes, struct answer answer)
{
    const cl_name_version *expected = answer.bytes;
    for (size_t i = 0; i < answer.count; i++) {
        cl_name_version item;
        memcpy(&item, bytes + i * sizeof item, sizeof item);
        if (item.version != expected[i].version || strncmp(item.name, expected[i].name, sizeof item.name) != 0)
            return false;
    }
    return true;
}

static bool same_value(const struct info_query *query, const unsigned char *bytes)
{
    const struct query *known = registry_row(query);
    if (known ? known->type == VALUE_STRING : query->row->shape == INFO_STRING)
        return strncmp((const char *)bytes, query->answer.bytes, query->answer.size) == 0;
    if (known && known->type == VALUE_NAME_VERSION)
        return same_names(bytes, query->answer);
    return memcmp(bytes, query->answer.bytes, query->answer.size) == 0;
}

static bool check_size(const struct info_query *query, struct query_call call, struct observation seen)
{
    return call.no_size || check_part(query, size, seen.size_written && seen.size == query->answer.size,
                                      text("a size of %zu %s", query->answer.size, call.step),
                                      seen.size_written ? text("%zu", seen.size) : "no size was stored");
}

static bool check_valid_call(const struct info_query *query, struct query_call call)
{
    struct observation seen = observe_info(query, call);
    if (seen.error == CL_BLOCKED || (!call.no_value && !check_in_bounds(query, call, seen)) ||
        !check_part(query, accepted, seen.error == CL_SUCCESS, text("CL_SUCCESS %s", call.step),
                    error_text(seen.error)) ||
        !check_size(query, call, seen))
        return false;
    if (call.no_value || query->answer.size == 0)
        return true;
    return check_written(query, call, seen, query->answer.size) &&
           (!has_fixed_value(query) ||
            check_part(query, stable, same_value(query, seen.bytes),
                       text("%s again, %s", query->record ? answer_text(query->record, query->id) : "the same value",
                            call.step),
                       "another value"));
}

/* One warning for each function, with one text, since a driver that refuses this does so for every query. */
static bool check_size_without_value(const struct info_query *query)
{
    const struct query_call call = { "with a NULL value pointer and a buffer size of 1", 1, .no_value = true };
    struct observation seen = observe_info(query, call);
    if (seen.error == CL_BLOCKED)
        return false;
    if (seen.error == CL_SUCCESS) {
        check_passed(&rule_query_null_value_ignored, query->function);
        return check_size(query, call, seen);
    }
    check_failed(&rule_query_null_value_ignored, query->function, text("CL_SUCCESS %s", call.step),
                 error_text(seen.error), query->file, query->line);
    return true;
}

static bool check_short_call(const struct info_query *query, struct query_call call)
{
    struct observation seen = observe_info(query, call);
    return seen.error != CL_BLOCKED && check_in_bounds(query, call, seen) &&
           check_part(query, short_buffer, seen.error == CL_INVALID_VALUE, text("CL_INVALID_VALUE %s", call.step),
                      error_text(seen.error));
}

void check_protocol(const struct info_query *query)
{
    size_t size = query->answer.size;
    const struct query_call valid_calls[] = {
        { "with a buffer of the exact size", .value_size = size },
        { "with a larger buffer", .value_size = size + SPARE_BYTES },
        { "with a NULL size pointer", .value_size = size, .no_size = true },
        { "with a NULL value pointer and a buffer size of 0", .no_value = true },
        { "with NULL for both pointers", .no_value = true, .no_size = true },
    };
    for (size_t i = 0; i < ARRAY_COUNT(valid_calls); i++) {
        if (!check_valid_call(query, valid_calls[i]))
            return;
    }
    /* Where no public text gives the type, nothing says what is too small for it. */
    const struct query *known = registry_row(query);
    if (!check_size_without_value(query) || size == 0 || (known && known->element_size == 0))
        return;
    if (check_short_call(query, (struct query_call){ "with a buffer one byte short", .value_size = size - 1 }))
        check_short_call(query, (struct query_call){ "with a buffer of no bytes", .value_size = 0 });
}

void check_record_protocol_at(const struct record *record, cl_uint query, const struct info_rules *rules,
                              const char *file, int line)
{
    struct info_query asked = { .record = record,
                                .id = query,
                                .name = query_name(record, query),
                                .function = record->owner == OF_DEVICE ? "clGetDeviceInfo" : "clGetPlatformInfo",
                                .rules = rules,
                                .file = file,
                                .line = line };
    /* A driver that refuses a buffer for an empty answer has its finding. */
    if (record_answer(record, query, &asked.answer) == CL_SUCCESS && !read_answer(record, query)->is_known_empty)
        check_protocol(&asked);
}
