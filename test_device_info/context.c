/* The context and the queue that the harness made for a device say that they are that device's. */
#include "harness.h"

RULE(context_names_device, .level = MUST, .spec = "api#CL_CONTEXT_DEVICES",
     .text = "A context reports the devices that it was created with.");
RULE(queue_names_owners, .level = MUST, .spec = "api#CL_QUEUE_DEVICE",
     .text = "A command queue reports the context and the device that it was created with.");

TEST(context_and_queue, .hosts = HOSTS_CONTEXT, .summary = "A context and a queue can be made, and name their device")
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
