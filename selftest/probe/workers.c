/* Tests for selftest/cli/test_load.py and its kin, which lose workers or run short. */
#include "harness.h"

#include <stdlib.h>

RULE(probe_marker, .level = MUST, .spec = "api#clEnqueueMarker", .text = "The probe can enqueue a marker.");

static int allocate_after_marker(cl_context context, cl_command_queue queue)
{
    cl_int error = clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
    check_that(probe_marker, "clEnqueueMarkerWithWaitList", error == CL_SUCCESS, "CL_SUCCESS", error_text(error));
    clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, &error);
    test_error(error, "creating a small buffer");
    return TEST_PASS;
}

TEST(allocates_first, .cost = 2, .summary = "Creates a buffer")
{
    return allocate_after_marker(context, queue);
}

TEST(allocates_second, .cost = 1, .summary = "Creates a buffer")
{
    return allocate_after_marker(context, queue);
}

TEST(takes_one_step_for_two, .summary = "Enqueues a marker in a tentative step, or else in two ordinary ones")
{
    static const char *const parts[] = { "left", "right" };
    test_error(clFlush(queue), "flushing");
    if (step_begin_tentatively("both", "at once")) {
        test_error(clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL), "enqueuing a marker");
        test_error(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL), "enqueuing a barrier");
        step_end();
        return TEST_PASS;
    }
    for (size_t i = 0; i < ARRAY_COUNT(parts); i++) {
        if (!step_begin(parts[i], ""))
            continue;
        test_error(clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL), "enqueuing a marker");
        step_end();
    }
    return TEST_PASS;
}

PEER_ROLE(tells_of_its_device)
{
    bool has_device = device != NULL;
    channel_send(channel, &has_device, sizeof has_device, -1);
    if (getenv("CLCONFORM_PEER_ABORTS"))
        abort();
}

TEST(has_a_peer, .summary = "Logs whether its peer has the device, and waits for the peer's end")
{
    struct channel *channel = peer_start("tells_of_its_device", device);
    bool has_device = false;
    int fd;
    if (!channel || !channel_receive(channel, &has_device, sizeof has_device, &fd))
        return TEST_FAIL;
    log_info("the peer has %s device", has_device ? "the" : "no");
    channel_receive(channel, &has_device, sizeof has_device, &fd);
    test_error(clFlush(queue), "flushing");
    return TEST_PASS;
}

TEST(exercises_and_skips, .summary = "Notes an extension, and skips")
{
    note_exercised("cl_khr_fp64");
    test_error(clFlush(queue), "flushing");
    return skip_test("after all");
}

TEST(exercises_and_passes, .summary = "Notes an extension of the device, and one of the platform")
{
    note_exercised("cl_khr_fp64");
    note_exercised("cl_khr_icd");
    test_error(clFlush(queue), "flushing");
    return TEST_PASS;
}
