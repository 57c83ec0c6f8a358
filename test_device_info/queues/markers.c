/* Markers, barriers, and the order of commands in a queue. */
#include "testlib.h"

RULE(queue_order, .level = MUST, .spec = "api#markers-barriers-waiting-for-events",
     .text =
         "A marker or a barrier without a wait list waits for all earlier commands of its queue, and later commands "
         "wait for a barrier. In an in-order queue, each command waits for the one before it.");
RULE(marker_errors, .level = MUST, .spec = "api#markers-barriers-waiting-for-events",
     .text = "clEnqueueMarker, clEnqueueBarrier and clEnqueueWaitForEvents refuse a NULL queue, a missing "
             "list, and events of another context.");
RULE(marker_needs_event, .level = SHOULD, .spec = "api#clEnqueueMarker",
     .text = "clEnqueueMarker should refuse NULL for its event. Its list of errors says so, and the description of the "
             "argument allows NULL.");
RULE(queue_is_flushed, .level = MUST, .spec = "api#_flush_and_finish",
     .text = "Commands reach the device after clFlush, and after the last clReleaseCommandQueue.");

static cl_int enqueue_marker(const struct work *work, cl_event *event)
{
    return clEnqueueMarkerWithWaitList(work->queue, work->wait_count, work->wait_list, event);
}

static cl_int enqueue_barrier(const struct work *work, cl_event *event)
{
    return clEnqueueBarrierWithWaitList(work->queue, work->wait_count, work->wait_list, event);
}

static cl_int enqueue_old_marker(const struct work *work, cl_event *event)
{
    return clEnqueueMarker(work->queue, event);
}

/* The next two have no event, so they give that of the command behind them. */
static cl_int enqueue_old_barrier(const struct work *work, cl_event *event)
{
    const struct work *next = work->data;
    cl_int error = clEnqueueBarrier(work->queue);
    return error == CL_SUCCESS ? next->enqueue(next, event) : error;
}

static cl_int enqueue_old_wait(const struct work *work, cl_event *event)
{
    const struct work *next = work->data;
    cl_int error = clEnqueueWaitForEvents(work->queue, work->wait_count, work->wait_list);
    return error == CL_SUCCESS ? next->enqueue(next, event) : error;
}

TEST(marker_commands, .needs = "CL_VERSION_1_2", .cost = 1, .shares_spare_context = true,
     .summary = "Markers and barriers, as commands with events and wait lists")
{
    const struct command_case cases[] = {
        { "clEnqueueMarkerWithWaitList", CL_COMMAND_MARKER, .work = { .enqueue = enqueue_marker } },
        { "clEnqueueBarrierWithWaitList", CL_COMMAND_BARRIER, .work = { .enqueue = enqueue_barrier } },
    };
    check_commands(test_env, cases, ARRAY_COUNT(cases));
    return TEST_PASS;
}

static const struct order_case {
    const char *subject;
    const char *expected;
    cl_int (*enqueue)(const struct work *work, cl_event *event); /* NULL for a small command */
    enum gating gating;
    bool watches_next; /* and not the command itself */
} order_cases[] = {
    { "clEnqueueMarkerWithWaitList", "a marker waits for earlier commands", enqueue_marker, .gating = BY_EARLIER_WORK },
    { "clEnqueueMarker", "a marker waits for earlier commands", enqueue_old_marker, .gating = BY_EARLIER_WORK },
    { "clEnqueueBarrierWithWaitList", "a barrier waits for earlier commands", enqueue_barrier,
      .gating = BY_EARLIER_WORK },
    { "clEnqueueBarrierWithWaitList:later", "a later command waits for a barrier with a wait list", enqueue_barrier,
      BY_EVENT_LIST, true },
    { "clEnqueueBarrier", "a later command waits for those before the barrier", enqueue_old_barrier,
      .gating = BY_EARLIER_WORK },
    { "clEnqueueWaitForEvents", "a later command waits for the events", enqueue_old_wait, .gating = BY_EVENT_LIST },
};

static struct test_outcome keeps_order(struct test_env env, cl_command_queue_properties mode,
                                       const struct order_case *order)
{
    struct work *small = scratch(sizeof *small);
    TRY(use_new_queue(&env, mode));
    TRY(new_small_work(env, small));
    struct work work = order->enqueue ? (struct work){ env.queue, order->enqueue, .data = small } : *small;
    return order->watches_next ? later_work_is_held(env, work) : work_is_held(env, order->gating, work);
}

TEST(queue_order, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "Markers, barriers and in-order queues hold commands back")
{
    /* They show only in an out-of-order queue, but must work in any. */
    cl_command_queue_properties mode =
        device_fact(device, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    for (const struct order_case *order = order_cases; order < order_cases + ARRAY_COUNT(order_cases); order++)
        check_outcome(queue_order, order->subject, order->expected, keeps_order(test_env, mode, order));
    check_outcome(queue_order, "in_order", "a command of an in-order queue waits for the one before it",
                  keeps_order(test_env, 0, &(struct order_case){ .gating = BY_EARLIER_WORK }));
    return TEST_PASS;
}

TEST(old_marker_calls, .cost = 1, .shares_spare_context = true,
     .summary = "The marker's event, and the errors of the markers and barriers of OpenCL 1.0")
{
    cl_event events[2] = { NULL, NULL };
    test_error(clEnqueueMarker(queue, &events[0]), "enqueueing a marker");
    test_error(clWaitForEvents(1, events), "waiting for a marker");
    struct info_source source = event_info_source(device, events[0], "the completed event of clEnqueueMarker");
    source.variant = "clEnqueueMarker";
    check_info(source, INFO_ROWS({ CL_EVENT_COMMAND_TYPE, EXPECT(cl_command_type, CL_COMMAND_MARKER) },
                                 { CL_EVENT_COMMAND_QUEUE, EXPECT(cl_command_queue, queue) },
                                 { CL_EVENT_COMMAND_EXECUTION_STATUS, EXPECT(cl_int, CL_COMPLETE) }));

    cl_event unused;
    EXPECT_NULL_REFUSED(marker_errors, clEnqueueMarker, (NULL, &unused), CL_INVALID_COMMAND_QUEUE);
    EXPECT_NULL_REFUSED(marker_errors, clEnqueueBarrier, (NULL), CL_INVALID_COMMAND_QUEUE);
    EXPECT_NULL_REFUSED(marker_errors, clEnqueueWaitForEvents, (NULL, 1, events), CL_INVALID_COMMAND_QUEUE);
    expect_error(marker_needs_event, "clEnqueueMarker", "NULL for the event", clEnqueueMarker(queue, NULL),
                 CL_INVALID_VALUE);

    /* Where the function cannot be called at all, the one finding of that says enough. */
    if (!step_begin_shared("clEnqueueWaitForEvents", "with a complete event"))
        return TEST_PASS;
    cl_int error = clEnqueueWaitForEvents(queue, 1, events);
    step_end();
    test_error(error, "enqueueing a wait for a complete event");
    expect_error(marker_errors, "clEnqueueWaitForEvents:count_0", "a count of 0",
                 clEnqueueWaitForEvents(queue, 0, events), CL_INVALID_VALUE);
    expect_error(marker_errors, "clEnqueueWaitForEvents:null_list", "a NULL list",
                 clEnqueueWaitForEvents(queue, 1, NULL), CL_INVALID_VALUE);
    struct test_env other = test_env;
    test_error(use_spare_context(&other), "creating a second context");
    expect_error(marker_errors, "clEnqueueWaitForEvents:foreign_event", "an event of another context",
                 clEnqueueWaitForEvents(other.queue, 1, events), CL_INVALID_CONTEXT);
    return TEST_PASS;
}

static struct test_outcome completes_after(struct test_env env, cl_int(CL_API_CALL *submit)(cl_command_queue))
{
    struct work work;
    cl_event event;
    TRY(use_new_queue(&env, 0));
    TRY(new_small_work(env, &work));
    TRY(work.enqueue(&work, &event));
    TRY(submit(env.queue));
    /* Waiting for the event would flush the queue. */
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE; sleep_for(1)) {
        TRY(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
        if (status < 0)
            return FAILED_WITH(status, "the command ended with %s", error_text(status));
    }
    return OUTCOME_OK;
}

static struct test_outcome outlives_its_queue(struct test_env env)
{
    struct test_env gone = env;
    struct work work;
    cl_event event;
    TRY(use_new_queue(&gone, 0));
    TRY(new_small_work(gone, &work));
    TRY(work.enqueue(&work, &event));
    TRY(clReleaseCommandQueue(gone.queue));
    TRY(clWaitForEvents(1, &event));
    TRY(clEnqueueMarkerWithWaitList(env.queue, 1, &event, NULL));
    return outcome_of(clFinish(env.queue));
}

TEST(queue_flush, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "A command completes once its queue is flushed or released")
{
    const char *step = "a command completes with no further call but queries";
    check_outcome(queue_is_flushed, "clFlush", step, completes_after(test_env, clFlush));
    check_outcome(queue_is_flushed, "clReleaseCommandQueue", step, completes_after(test_env, clReleaseCommandQueue));
    check_outcome(queue_is_flushed, "clReleaseCommandQueue:wait",
                  "the host and another queue wait for a released queue's event", outlives_its_queue(test_env));
    return TEST_PASS;
}
