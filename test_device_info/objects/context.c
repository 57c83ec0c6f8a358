/* The context and the queue that the harness made for a device say that they are that device's, however they are asked.
 */
#include "support/claims.h"

RULE(context_names_device, .level = MUST, .spec = "api#CL_CONTEXT_DEVICES",
     .text = "A context reports the devices that it was created with.");
RULE(queue_names_owners, .level = MUST, .spec = "api#CL_QUEUE_DEVICE",
     .text = "A command queue reports the context and the device that it was created with.");
RULE(context_query_protocol, .level = MUST, .spec = "api#clGetContextInfo", .text = INFO_PROTOCOL_TEXT("a context"));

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

/* The values have the rules above, and those of context_creation.c and lifetimes.c. */
INFO_SOURCE(context_info_source, clGetContextInfo, cl_context, cl_context_info, .value = &rule_context_query_protocol,
            .protocol = &rule_context_query_protocol, .accepted = &rule_context_query_protocol,
            .size = &rule_context_query_protocol, .short_buffer = &rule_context_query_protocol)

TEST(context_query_protocol, .summary = "Each context query with absent, larger and short buffers, and an unknown one")
{
    /* Where no query works, that is one finding. */
    size_t size;
    cl_device_id devices[8];
    test_error(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size),
               "reading CL_CONTEXT_DEVICES");

    bool counts_devices = record_version(platform_record(device_platform(device))) >= OPENCL_VERSION(1, 1);
    check_info(context_info_source(device, context, "a context of one device"),
               INFO_ROWS({ CL_CONTEXT_REFERENCE_COUNT, EXPECT_ANY(cl_uint), .varies = true },
                         { CL_CONTEXT_DEVICES, EXPECT_ANY_ARRAY(cl_device_id) },
                         { CL_CONTEXT_PROPERTIES, EXPECT_ANY_ARRAY(cl_context_properties) },
                         { CL_CONTEXT_NUM_DEVICES, EXPECT_ANY(cl_uint), .left_out = !counts_devices }));
    return TEST_PASS;
}
