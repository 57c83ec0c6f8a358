/* The calling protocol: every way of asking for an answer gives that answer, or the specified error. */
#include <string.h>

#include "support/required.h"

RULE(query_in_bounds, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A query writes nothing outside the buffer that it is given, whether it succeeds or fails.");
RULE(query_call_accepted, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A query succeeds with any buffer that is large enough. A NULL value or size pointer is ignored, and "
             "without a value pointer so is the buffer's size.");
RULE(query_short_buffer, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A buffer that is too small for the answer gives CL_INVALID_VALUE.");
RULE(query_size_returned, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A query that succeeds stores the answer's actual size, whatever the size of the buffer.");
RULE(query_value_stable, .level = SHOULD, .spec = "api#clGetDeviceInfo",
     .text = "An answer that describes no changing state is the same in every call.");
RULE(device_uuid_immutable, .level = MUST, .spec = "api#CL_DEVICE_UUID", .text = "A device's UUID never changes.");
DECLARE_RULE(query_written);

/* Not a multiple of any element, and more than one of the largest. */
enum { SPARE_BYTES = sizeof(cl_name_version) + 3 };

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

static bool same_value(const struct query *query, const unsigned char *bytes, struct answer answer)
{
    if (query->type == VALUE_STRING)
        return strncmp((const char *)bytes, answer.bytes, answer.size) == 0;
    if (query->type == VALUE_NAME_VERSION)
        return same_names(bytes, answer);
    return memcmp(bytes, answer.bytes, answer.size) == 0;
}

static bool has_fixed_value(const struct record *record, const struct query *query)
{
    cl_ulong valid;
    if (query->id == CL_DEVICE_LUID || query->id == CL_DEVICE_NODE_MASK)
        return required_number(record, CL_DEVICE_LUID_VALID, &valid) && valid;
    return !query->varies && query->type != VALUE_OPAQUE && query->type != VALUE_STRING_POINTER;
}

static bool check_bounds(const struct query *query, struct query_call call, struct observation seen)
{
    return check_that(query_in_bounds, query->name, seen.bytes_before == 0 && seen.bytes_beyond == 0,
                      text("no write outside the %zu bytes given, %s", call.value_size, call.step),
                      text("%zu bytes written before them and %zu after", seen.bytes_before, seen.bytes_beyond));
}

static bool check_valid_call(const struct record *record, const struct query *query, struct answer answer,
                             struct query_call call)
{
    struct observation seen = observe_query(record, query->id, call);
    if (seen.error == CL_BLOCKED || (!call.no_value && !check_bounds(query, call, seen)))
        return false;
    if (!check_that(query_call_accepted, query->name, seen.error == CL_SUCCESS, text("CL_SUCCESS %s", call.step),
                    error_text(seen.error)))
        return false;
    if (!call.no_size && !check_that(query_size_returned, query->name, seen.size_written && seen.size == answer.size,
                                     text("a size of %zu %s", answer.size, call.step),
                                     seen.size_written ? text("%zu", seen.size) : "no size was stored"))
        return false;
    if (call.no_value || answer.size == 0)
        return true;

    size_t unwritten = first_unwritten(record, query->id, seen, answer.size);
    if (!check_that(query_written, query->name, unwritten == answer.size,
                    text("all %zu bytes stored %s", answer.size, call.step), text("byte %zu was not", unwritten)))
        return false;
    const struct rule *stable = query->id == CL_DEVICE_UUID ? &rule_device_uuid_immutable : &rule_query_value_stable;
    return !has_fixed_value(record, query) ||
           check_rule(stable, query->name, same_value(query, seen.bytes, answer),
                      text("%s again, %s", answer_text(record, query->id), call.step), "another value");
}

static bool check_short_call(const struct record *record, const struct query *query, struct query_call call)
{
    struct observation seen = observe_query(record, query->id, call);
    return seen.error != CL_BLOCKED && check_bounds(query, call, seen) &&
           check_that(query_short_buffer, query->name, seen.error == CL_INVALID_VALUE,
                      text("CL_INVALID_VALUE %s", call.step), error_text(seen.error));
}

/* It stops at a query's first failure, since the others would have the same cause. */
static void check_protocol(const struct record *record, const struct query *query, struct answer answer)
{
    const struct query_call valid_calls[] = {
        { "with a buffer of the exact size", .value_size = answer.size },
        { "with a larger buffer", .value_size = answer.size + SPARE_BYTES },
        { "with a NULL size pointer", .value_size = answer.size, .no_size = true },
        { "with a NULL value pointer and a buffer size of 0", .no_value = true },
        { "with a NULL value pointer and a buffer size of 1", .value_size = 1, .no_value = true },
        { "with NULL for both pointers", .no_value = true, .no_size = true },
    };
    for (size_t i = 0; i < ARRAY_COUNT(valid_calls); i++) {
        if (!check_valid_call(record, query, answer, valid_calls[i]))
            return;
    }

    /* Where no public text gives the type, nothing says what is too small for it. */
    if (answer.size == 0 || query->element_size == 0)
        return;
    if (check_short_call(record, query,
                         (struct query_call){ "with a buffer one byte short", .value_size = answer.size - 1 }))
        check_short_call(record, query, (struct query_call){ "with a buffer of no bytes", .value_size = 0 });
}

PLATFORM_TEST(platform_query_protocol, .queries_only = true,
              .summary = "Each platform query with exact, larger, short and absent buffers")
{
    judge_answers(platform_record(platform), check_protocol);
    return TEST_PASS;
}

TEST(device_query_protocol, .queries_only = true,
     .summary = "Each device query with exact, larger, short and absent buffers")
{
    judge_answers(device_record(device), check_protocol);
    return TEST_PASS;
}
