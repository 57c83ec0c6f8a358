/* A test of one's own. It calls the functions of an extension by their names, and the harness releases what it makes.
 */
#include "harness.h"

RULE(acme_recorded_copy_runs, .level = MUST, .spec = "api#clCommandCopyBufferKHR",
     .text = "A copy that is recorded in a command buffer runs when the command buffer is enqueued.");

TEST(recording, .needs = "cl_khr_command_buffer", .summary = "A recorded copy runs")
{
    cl_int error;
    cl_uint sent = 42;
    cl_mem from = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sent, &sent, &error);
    test_error(error, "creating the source");
    cl_uint got = 0;
    cl_mem to = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof got, &got, &error);
    test_error(error, "creating the destination");

    cl_ulong required = device_fact(device, CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR);
    cl_command_queue recording = clCreateCommandQueue(context, device, required, &error);
    test_error(error, "creating a queue that a command buffer can use");
    cl_command_buffer_khr commands = clCreateCommandBufferKHR(1, &recording, NULL, &error);
    test_error(error, "creating a command buffer");
    test_error(clCommandCopyBufferKHR(commands, NULL, NULL, from, to, 0, 0, sizeof sent, 0, NULL, NULL, NULL),
               "recording a copy");
    test_error(clFinalizeCommandBufferKHR(commands), "finalizing it");
    test_error(clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, NULL), "enqueuing it");
    test_error(clFinish(recording), "waiting for it");

    test_error(clEnqueueReadBuffer(queue, to, CL_TRUE, 0, sizeof got, &got, 0, NULL, NULL), "reading the copy");
    check_that(acme_recorded_copy_runs, "clCommandCopyBufferKHR", got == sent, text("%u", sent), text("%u", got));
    return TEST_PASS;
}
