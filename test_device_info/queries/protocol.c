/* The calling protocol: every way of asking for an answer gives that answer, or the specified error. */
#include "support/required.h"

RULE(query_in_bounds, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A query writes nothing outside the buffer that it is given, whether it succeeds or fails.");
RULE(query_call_accepted, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A query succeeds with any buffer that is large enough. A NULL value or size pointer is ignored.");
RULE(query_short_buffer, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A buffer that is too small for the answer gives CL_INVALID_VALUE.");
RULE(query_size_returned, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A query that succeeds stores the answer's actual size, whatever the size of the buffer.");
RULE(query_value_stable, .level = SHOULD, .spec = "api#clGetDeviceInfo",
     .text = "An answer that describes no changing state is the same in every call.");
RULE(device_uuid_immutable, .level = MUST, .spec = "api#CL_DEVICE_UUID", .text = "A device's UUID never changes.");
DECLARE_RULE(query_written);

static void check_protocol(const struct record *record, const struct query *query, MAYBE_UNUSED struct answer answer)
{
    const struct info_rules rules = {
        .accepted = &rule_query_call_accepted,
        .size = &rule_query_size_returned,
        .written = &rule_query_written,
        .in_bounds = &rule_query_in_bounds,
        .short_buffer = &rule_query_short_buffer,
        .stable = query->id == CL_DEVICE_UUID ? &rule_device_uuid_immutable : &rule_query_value_stable,
    };
    check_record_protocol(record, query->id, &rules);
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
