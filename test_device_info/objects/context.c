/* The queries of a context, and of the context and the queue that the harness made for a device. */
#include "context.h"

SHARED_RULE(context_names_device, .level = MUST, .spec = "api#CL_CONTEXT_DEVICES",
            .text = "A context reports the devices that it was created with.");
RULE(queue_names_owners, .level = MUST, .spec = "api#CL_QUEUE_DEVICE",
     .text = "A command queue reports the context and the device that it was created with.");
SHARED_RULE(context_query_protocol, .level = MUST, .spec = "api#clGetContextInfo",
            .text = INFO_PROTOCOL_TEXT("a context"));
SHARED_RULE(context_count_follows, .level = SHOULD, .spec = "api#clRetainContext",
            .text =
                "Retaining a context adds one to its reference count, and releasing takes one away. The count that a "
                "query gives may be stale.");

INFO_SOURCE(context_info_source, clGetContextInfo, cl_context, cl_context_info, .value = &rule_context_query_protocol,
            .unclear = &rule_context_count_follows, .protocol = &rule_context_query_protocol,
            .accepted = &rule_context_query_protocol, .size = &rule_context_query_protocol,
            .short_buffer = &rule_context_query_protocol)

cl_version api_version(cl_device_id device)
{
    return record_version(platform_record(device_platform(device)));
}

cl_context_properties *context_properties(cl_device_id device, cl_context_properties name, cl_context_properties value)
{
    const cl_context_properties list[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)device_platform(device), name,
                                           value, 0 };
    return scratch_copy(list, sizeof list);
}

struct context_answers query_context_as(cl_device_id device, cl_context context, const char *situation, bool only_value)
{
    struct context_answers answers;
    struct answer count;
    check_info(context_info_source(device, context, situation),
               INFO_ROWS({ CL_CONTEXT_REFERENCE_COUNT, EXPECT_ANY(cl_uint), .varies = true },
                         { CL_CONTEXT_DEVICES, EXPECT_ANY_ARRAY(cl_device_id), .into = &answers.devices },
                         { CL_CONTEXT_PROPERTIES, EXPECT_ANY_ARRAY(cl_context_properties), .into = &answers.properties,
                           .only_value = only_value },
                         { CL_CONTEXT_NUM_DEVICES, EXPECT_ANY(cl_uint), .into = &count,
                           .left_out = api_version(device) < OPENCL_VERSION(1, 1) }));
    if (count.bytes && answers.devices.bytes)
        check_that(context_names_device, "CL_CONTEXT_NUM_DEVICES", answer_element(count, 0) == answers.devices.count,
                   text("%zu, as in CL_CONTEXT_DEVICES, for %s", answers.devices.count, situation),
                   text("%u", (cl_uint)answer_element(count, 0)));
    return answers;
}

struct context_answers query_context(cl_device_id device, cl_context context, const char *situation)
{
    return query_context_as(device, context, situation, false);
}

struct test_outcome holds_devices(struct context_answers answers, const cl_device_id *devices, size_t count)
{
    if (!answers.devices.bytes)
        return outcome_of(CL_BLOCKED);
    if (answers.devices.count != count)
        return WRONG("%zu devices, not %zu", answers.devices.count, count);
    for (size_t i = 0; i < count; i++) {
        if (!answer_has(answers.devices, (uintptr_t)devices[i]))
            return WRONG("another device");
    }
    return OUTCOME_OK;
}

void check_context_count(cl_device_id device, cl_context context)
{
    check_reference_count(context_info_source(device, context, "a new context"), CL_CONTEXT_REFERENCE_COUNT,
                          clRetainContext(context), clReleaseContext(context));
}

/* Where no query works, that is one finding. */
static struct test_outcome context_answers(struct test_env *env)
{
    cl_device_id devices[8];
    return outcome_of(clGetContextInfo(env->context, CL_CONTEXT_DEVICES, sizeof devices, devices, &(size_t){ 0 }));
}

static struct test_outcome queue_names(cl_command_queue queue, cl_command_queue_info query, const void *owner)
{
    void *named = NULL;
    TRY(clGetCommandQueueInfo(queue, query, sizeof named, &named, NULL));
    return named == owner ? OUTCOME_OK : WRONG("another handle");
}

TEST(context_and_queue, .owns_findings = FROM_CONTEXT_SETUP, .setup = context_answers,
     .summary = "A context and a queue can be made, and name their device")
{
    struct context_answers answers = query_context(device, context, "a context of one device");
    check_outcome(context_names_device, "CL_CONTEXT_DEVICES", "the one device that it was created with",
                  holds_devices(answers, &device, 1));
    check_outcome(queue_names_owners, "CL_QUEUE_DEVICE", "the device that it was created with",
                  queue_names(queue, CL_QUEUE_DEVICE, device));
    check_outcome(queue_names_owners, "CL_QUEUE_CONTEXT", "the context that it was created with",
                  queue_names(queue, CL_QUEUE_CONTEXT, context));
    return TEST_PASS;
}

TEST(context_query_protocol, .setup = context_answers,
     .summary = "Each context query with absent, larger and short buffers, and an unknown one")
{
    query_context(device, context, "a context of one device");
    return TEST_PASS;
}
