/* Every query that must answer does so, and what is no query is refused. */
#include "support/required.h"

RULE(unknown_query_refused, .level = MUST, .spec = "api#clGetDeviceInfo",
     .text = "A name that is not one of the function's queries gives CL_INVALID_VALUE.");
RULE(null_device_refused, .level = MUST, .spec = "api#valid-object-definition",
     .text = "A query of a NULL device gives CL_INVALID_DEVICE. Behind an ICD loader, the loader answers.");

static int check_required_answers(const struct record *record)
{
    size_t count;
    const struct query *queries = registry_queries(record->owner, &count);
    for (size_t i = 0; i < count; i++) {
        if (record_requirement(record, queries[i].id) != NOT_REQUIRED)
            check_answer(record, queries[i].id);
    }
    return TEST_PASS;
}

PLATFORM_TEST(platform_queries, .owns_findings = FROM_READING_ANSWERS, .queries_only = true,
              .summary = "Every query that the platform's version or extensions provide has a well-formed answer")
{
    return check_required_answers(platform_record(platform));
}

TEST(device_queries, .owns_findings = FROM_READING_ANSWERS, .queries_only = true,
     .summary = "Every query that the device's version or extensions provide has a well-formed answer")
{
    return check_required_answers(device_record(device));
}

/* No later version or extension can give these names a meaning: they are outside the registry's ranges, or taken. */
static int check_unknown_queries(const struct record *record, const char *function, cl_uint query_of_the_other)
{
    const cl_uint names[] = { 0, query_of_the_other, CL_CONTEXT_DEVICES, 0x7FFFFFFF };
    for (size_t i = 0; i < ARRAY_COUNT(names); i++) {
        struct query_call call = { .step = text("with the name 0x%X", names[i]), .value_size = 1024 };
        cl_int error = observe_query(record, names[i], call).error;
        if (error == CL_BLOCKED)
            break;
        /* A custom device may choose its own code for what it does not support. */
        bool refused = error == CL_INVALID_VALUE || (error != CL_SUCCESS && record->device && is_custom(record));
        if (!check_that(unknown_query_refused, function, refused, text("CL_INVALID_VALUE %s", call.step),
                        error_text(error)))
            break;
    }
    return TEST_PASS;
}

PLATFORM_TEST(platform_unknown_queries, .queries_only = true, .summary = "Names that are no platform query are refused")
{
    return check_unknown_queries(platform_record(platform), "clGetPlatformInfo", CL_DEVICE_NAME);
}

TEST(device_unknown_queries, .queries_only = true, .summary = "Names that are no device query are refused")
{
    return check_unknown_queries(device_record(device), "clGetDeviceInfo", CL_PLATFORM_NAME);
}

PLATFORM_TEST(null_device, .queries_only = true, .summary = "A query of a NULL device is refused")
{
    if (step_begin("clGetDeviceInfo", "with a NULL device")) {
        cl_device_type type;
        cl_int error = clGetDeviceInfo(NULL, CL_DEVICE_TYPE, sizeof type, &type, NULL);
        step_end();
        check_error(null_device_refused, "clGetDeviceInfo", "a NULL device", error, CL_INVALID_DEVICE);
    }
    return TEST_PASS;
}
