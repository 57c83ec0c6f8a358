/* The context and the queue that the harness made for a device say that they are that device's, however they are asked.
 */
#include "support/claims.h"

RULE(context_names_device, .level = MUST, .spec = "api#CL_CONTEXT_DEVICES",
     .text = "A context reports the devices that it was created with.");
RULE(queue_names_owners, .level = MUST, .spec = "api#CL_QUEUE_DEVICE",
     .text = "A command queue reports the context and the device that it was created with.");
RULE(context_query_protocol, .level = MUST, .spec = "api#clGetContextInfo",
     .text = "A query of a context gives the same size with and without a buffer. A short buffer or an unknown name "
             "gives CL_INVALID_VALUE.");

TEST(context_and_queue, .owns_findings = FROM_CONTEXT_SETUP,
     .summary = "A context and a queue can be made, and name their device")
{
    cl_device_id devices[8] = { NULL };
    size_t size = 0;
    test_error(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size),
               "reading CL_CONTEXT_DEVICES");
    check_that(context_names_device, "CL_CONTEXT_DEVICES", size == sizeof(cl_device_id) && devices[0] == device,
               "the one device that it was created with",
               size == sizeof(cl_device_id) ? "another handle" : text("%zu bytes", size));

    if (record_version(platform_record(device_platform(device))) >= OPENCL_VERSION(1, 1)) {
        cl_uint count = 0;
        test_error(clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, NULL),
                   "reading CL_CONTEXT_NUM_DEVICES");
        check_that(context_names_device, "CL_CONTEXT_NUM_DEVICES", count == 1, "1", text("%u", count));
    }

    cl_device_id its_device = NULL;
    test_error(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &its_device, NULL),
               "reading CL_QUEUE_DEVICE");
    check_that(queue_names_owners, "CL_QUEUE_DEVICE", its_device == device, "the device that it was created with",
               "another handle");

    cl_context its_context = NULL;
    test_error(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &its_context, NULL),
               "reading CL_QUEUE_CONTEXT");
    check_that(queue_names_owners, "CL_QUEUE_CONTEXT", its_context == context, "the context that it was created with",
               "another handle");
    return TEST_PASS;
}

static void check_context_query(struct test_env env, const char *name, cl_context_info query)
{
    cl_ulong room[64];
    size_t size = 0;
    size_t again = 0;
    if (!step_begin("clGetContextInfo", "asking for the size of an answer"))
        return;
    cl_int error = clGetContextInfo(env.context, query, 0, NULL, &size);
    cl_int with_room = clGetContextInfo(env.context, query, sizeof room, room, &again);
    step_end();
    /* Where the query is refused outright, the test of its value has the finding. */
    if (with_room != CL_SUCCESS || !check_error(context_query_protocol, name, "a NULL value", error, CL_SUCCESS) ||
        !check_that(context_query_protocol, name, size == again, text("the size %zu with a larger buffer too", size),
                    text("%zu", again)))
        return;
    if (size > 0 && size <= sizeof room)
        expect_error(context_query_protocol, name, "a buffer one byte short",
                     clGetContextInfo(env.context, query, size - 1, room, NULL), CL_INVALID_VALUE);
}

TEST(context_query_protocol, .summary = "Each context query with absent, larger and short buffers, and an unknown one")
{
    check_context_query(test_env, "CL_CONTEXT_REFERENCE_COUNT", CL_CONTEXT_REFERENCE_COUNT);
    check_context_query(test_env, "CL_CONTEXT_DEVICES", CL_CONTEXT_DEVICES);
    check_context_query(test_env, "CL_CONTEXT_PROPERTIES", CL_CONTEXT_PROPERTIES);
    if (record_version(platform_record(device_platform(device))) >= OPENCL_VERSION(1, 1))
        check_context_query(test_env, "CL_CONTEXT_NUM_DEVICES", CL_CONTEXT_NUM_DEVICES);
    size_t size;
    expect_error(context_query_protocol, "clGetContextInfo", "a name that is no query of a context",
                 clGetContextInfo(context, CL_DEVICE_NAME, 0, NULL, &size), CL_INVALID_VALUE);
    return TEST_PASS;
}
