/* Events: their queries in each state, user events, waiting, and callbacks. */
#include "testlib.h"

RULE(event_errors, .level = MUST, .spec = "api#event-objects",
     .text = "The functions of events refuse a NULL object, an empty list, events of several contexts, a status or "
             "callback that is not valid, and a second status.");
RULE(event_order, .level = MUST, .spec = "api#event-objects",
     .text = "A command neither runs nor completes before the events that it waits for, and a call that waits for it "
             "does not return before that.");
RULE(event_callback_called, .level = MUST, .spec = "api#clSetEventCallback", .binds = "OpenCL 1.1 and later",
     .text = "Each callback of an event is called once, with the event, its status and its data, when the event has "
             "reached that status.");
RULE(event_failure_spreads, .level = SHOULD, .spec = "api#clSetUserEventStatus", .binds = "OpenCL 1.1 and later",
     .text = "A negative status of a user event should end the commands that wait for it, and be reported. The context "
             "is implementation-defined after that.");
RULE(user_event_fails, .level = MUST, .spec = "api#clSetUserEventStatus", .binds = "OpenCL 1.1 and later",
     .text = "A user event takes a negative status and reports it, and waiting for it then fails.");

enum { FAILED_STATUS = -1234 };

static void check_no_times(cl_device_id device, cl_event event, const char *situation, const char *variant)
{
    struct info_source source = profiling_info_source(device, event, situation);
    source.variant = variant;
    check_info(source, INFO_ROWS({ CL_PROFILING_COMMAND_QUEUED, EXPECT_REFUSAL(CL_PROFILING_INFO_NOT_AVAILABLE) },
                                 { CL_PROFILING_COMMAND_SUBMIT, EXPECT_REFUSAL(CL_PROFILING_INFO_NOT_AVAILABLE) },
                                 { CL_PROFILING_COMMAND_START, EXPECT_REFUSAL(CL_PROFILING_INFO_NOT_AVAILABLE) },
                                 { CL_PROFILING_COMMAND_END, EXPECT_REFUSAL(CL_PROFILING_INFO_NOT_AVAILABLE) },
                                 { CL_PROFILING_COMMAND_COMPLETE, EXPECT_REFUSAL(CL_PROFILING_INFO_NOT_AVAILABLE),
                                   .since = "CL_VERSION_2_0" }));
}

static void check_user_event(struct test_env env, cl_event event, cl_int status, const char *situation)
{
    struct info_source source = event_info_source(env.device, event, situation);
    source.variant = "clCreateUserEvent";
    check_info(source, INFO_ROWS({ CL_EVENT_COMMAND_QUEUE, EXPECT(cl_command_queue, NULL) },
                                 { CL_EVENT_CONTEXT, EXPECT(cl_context, env.context) },
                                 { CL_EVENT_COMMAND_TYPE, EXPECT(cl_command_type, CL_COMMAND_USER) },
                                 { CL_EVENT_COMMAND_EXECUTION_STATUS, EXPECT(cl_int, status) }));
    check_no_times(env.device, event, situation, "user_event");
}

TEST(user_event_info, .needs = "CL_VERSION_1_1", .cost = 1,
     .summary = "Each query of a user event, before and after it completes")
{
    cl_event event = clCreateUserEvent(context, NULL);
    if (!check_that(event_errors, "clCreateUserEvent:no_errcode", event, "an event, with NULL for errcode_ret", "NULL"))
        return TEST_PASS;
    check_user_event(test_env, event, CL_SUBMITTED, "a new user event");
    check_reference_count(event_info_source(device, event, "a new user event"), CL_EVENT_REFERENCE_COUNT,
                          clRetainEvent(event), clReleaseEvent(event));
    test_error(open_gate(event), "completing a user event");
    check_user_event(test_env, event, CL_COMPLETE, "a complete user event");
    test_error(clWaitForEvents(1, &event), "waiting for a complete user event");
    return TEST_PASS;
}

/* A small command that waits for the gate. It is enqueued once the gate opens, at the latest. */
static struct test_outcome enqueue_behind_gate(struct test_env env, cl_event *gate, struct background **held)
{
    struct work work;
    TRY(new_small_work(env, &work));
    TRY(hold_back(env, BY_EVENT_LIST, &work, gate));
    *held = enqueue_in_background((struct background){ .work = work });
    /* A slow machine must not look like a call that blocks. */
    task_ends_within((*held)->task, 20 * PATIENCE_MILLISECONDS);
    return is_enqueued(*held) ? OUTCOME_OK : SKIPPED("enqueueing a command that waits blocks, or fails");
}

TEST(command_event_info, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "Each query of a command's event: while it waits, complete, and with and without profiling")
{
    struct work work;
    cl_event plain;
    test_error(new_small_work(test_env, &work), "making a small command");
    test_error(work.enqueue(&work, &plain), "enqueueing a small command");
    test_error(clFinish(queue), "finishing the queue");
    check_no_times(device, plain, "an event of a queue without profiling", "not_profiled");

    struct test_env profiled = test_env;
    struct work pacer;
    struct background *held;
    cl_event gate;
    struct answer status;
    test_error(use_new_queue(&profiled, device_fact(device, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE),
               "creating a queue");
    test_error(new_pacer(test_env, &pacer), "making a small command");
    test_error(enqueue_behind_gate(profiled, &gate, &held), "holding a command back");
    let_device_run(pacer);
    const char *waiting = "the event of a command that waits";
    check_info(event_info_source(device, held->event, waiting),
               INFO_ROWS({ CL_EVENT_COMMAND_QUEUE, EXPECT(cl_command_queue, profiled.queue) },
                         { CL_EVENT_CONTEXT, EXPECT(cl_context, context) },
                         { CL_EVENT_COMMAND_TYPE, EXPECT(cl_command_type, CL_COMMAND_FILL_BUFFER) },
                         { CL_EVENT_REFERENCE_COUNT, EXPECT_ANY(cl_uint), .varies = true },
                         { CL_EVENT_COMMAND_EXECUTION_STATUS, EXPECT_ANY(cl_int), .varies = true, .into = &status }));
    if (status.bytes) {
        cl_int now = (cl_int)answer_element(status, 0);
        check_that(event_order, "CL_EVENT_COMMAND_EXECUTION_STATUS", now == CL_QUEUED || now == CL_SUBMITTED,
                   text("CL_QUEUED or CL_SUBMITTED for %s", waiting), text("%d", now));
    }
    check_no_times(device, held->event, waiting, "incomplete");

    test_error(open_gate(gate), "completing a user event");
    test_error(finish_background(held), "waiting for the command");

    if (device_fact(device, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE)
        check_info(profiling_info_source(device, held->event, "the event of a command that has waited"),
                   INFO_ROWS({ CL_PROFILING_COMMAND_END, EXPECT_ANY(cl_ulong) },
                             { CL_PROFILING_COMMAND_COMPLETE, EXPECT_ANY(cl_ulong), .since = "CL_VERSION_2_0" }));

    /* The event holds its queue. */
    test_error(clReleaseCommandQueue(profiled.queue), "releasing the queue");
    check_info(event_info_source(device, held->event, "an event whose queue was released"),
               INFO_ROWS({ CL_EVENT_CONTEXT, EXPECT(cl_context, context) },
                         { CL_EVENT_COMMAND_EXECUTION_STATUS, EXPECT(cl_int, CL_COMPLETE) }));
    return TEST_PASS;
}

static void CL_CALLBACK note_event(cl_event event, cl_int status, void *log)
{
    log_callback(log, event, status);
}

static const struct {
    cl_int status;
    const char *name;
} callback_types[] = {
    { CL_SUBMITTED, "CL_SUBMITTED" },
    { CL_RUNNING, "CL_RUNNING" },
    { CL_COMPLETE, "CL_COMPLETE" },
    { CL_COMPLETE, "CL_COMPLETE:second" },
};
enum { CALLBACK_TYPES = ARRAY_COUNT(callback_types) };

static struct test_outcome set_callbacks(cl_event event, struct callback_log *logs[CALLBACK_TYPES])
{
    for (size_t i = 0; i < CALLBACK_TYPES; i++) {
        logs[i] = new_callback_log();
        TRY(clSetEventCallback(event, callback_types[i].status, note_event, logs[i]));
    }
    return OUTCOME_OK;
}

/* Older texts give a callback "the execution status of" its command, which may have moved on. */
static struct test_outcome called_for(cl_device_id device, const struct callback_log *log, cl_event event,
                                      cl_int status)
{
    struct test_outcome outcome = called_once_with(log, event, status);
    cl_int given = callback_calls(log).status;
    bool may_be_later = device_version(device) < OPENCL_VERSION(3, 0) && given >= CL_COMPLETE && given < status;
    return may_be_later ? called_once_with(log, event, given) : outcome;
}

static void check_called(cl_device_id device, cl_event event, struct callback_log *logs[CALLBACK_TYPES],
                         const char *part, const char *when)
{
    /* The first is enough to show a driver that never calls back, at the cost of one time-out. */
    for (size_t i = CALLBACK_TYPES; i-- > 0;) {
        if (!check_outcome(event_callback_called, text("%s:%s", callback_types[i].name, part),
                           text("one call of a callback that was set %s", when),
                           called_for(device, logs[i], event, callback_types[i].status)) &&
            callback_calls(logs[i]).count == 0)
            return;
    }
}

TEST(event_callbacks, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "Callbacks for each status come once, and not early, whether they are set before or after it")
{
    struct work pacer;
    struct background *held;
    cl_event gate;
    struct callback_log *before[CALLBACK_TYPES];
    struct callback_log *after[CALLBACK_TYPES];
    struct callback_log *of_gate = new_callback_log();
    test_error(new_pacer(test_env, &pacer), "making a small command");
    test_error(enqueue_behind_gate(test_env, &gate, &held), "holding a command back");
    test_error(set_callbacks(held->event, before), "setting callbacks on an event");
    test_error(clSetEventCallback(gate, CL_COMPLETE, note_event, of_gate), "setting a callback on a user event");
    let_device_run(pacer);
    for (size_t i = 1; i < CALLBACK_TYPES; i++)
        check_that(event_callback_called, text("%s:early", callback_types[i].name),
                   callback_calls(before[i]).count == 0, "no call while the command waits", "a call");

    test_error(open_gate(gate), "completing a user event");
    test_error(finish_background(held), "waiting for the command");
    if (!check_outcome(event_callback_called, "CL_COMPLETE:user_event", "one call when a user event completes",
                       called_once_with(of_gate, gate, CL_COMPLETE)) &&
        callback_calls(of_gate).count == 0)
        return TEST_PASS;
    check_called(device, held->event, before, "before", "while the command waited");
    test_error(set_callbacks(held->event, after), "setting callbacks on a complete event");
    check_called(device, held->event, after, "after", "after the command had completed");
    return TEST_PASS;
}

struct waiting {
    cl_command_queue queue; /* to finish, or NULL to wait for the events */
    cl_event events[2];
    cl_int error;
};

static void wait_in_driver(void *argument)
{
    struct waiting *waiting = argument;
    waiting->error = waiting->queue ? clFinish(waiting->queue) : clWaitForEvents(2, waiting->events);
}

static struct test_outcome returned_well(const struct waiting *waiting, struct task *task, bool early)
{
    task_join(task);
    if (waiting->error != CL_SUCCESS)
        return FAILED_WITH(waiting->error, "%s", error_text(waiting->error));
    return early ? WRONG("it returned while the command was held back") : OUTCOME_OK;
}

TEST(event_waits, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "clWaitForEvents and clFinish return only when all of their work is complete")
{
    struct work pacer;
    struct background *held;
    cl_event gate;
    cl_event complete;
    test_error(new_pacer(test_env, &pacer), "making a small command");
    test_error(new_complete_event(test_env, &complete), "completing a user event");
    test_error(enqueue_behind_gate(test_env, &gate, &held), "holding a command back");
    const struct {
        const char *subject;
        struct waiting waiting;
    } waits[] = {
        { "clWaitForEvents:last", { .events = { complete, held->event } } },
        { "clWaitForEvents:first", { .events = { held->event, complete } } },
        { "clWaitForEvents:user_event", { .events = { complete, gate } } },
        { "clFinish", { .queue = queue } },
    };
    struct waiting *waitings[ARRAY_COUNT(waits)];
    struct task *tasks[ARRAY_COUNT(waits)];
    bool early[ARRAY_COUNT(waits)];
    for (size_t i = 0; i < ARRAY_COUNT(waits); i++) {
        waitings[i] = scratch_copy(&waits[i].waiting, sizeof waits[i].waiting);
        tasks[i] = task_start(wait_in_driver, waitings[i]);
    }
    let_device_run(pacer);
    for (size_t i = 0; i < ARRAY_COUNT(waits); i++)
        early[i] = task_ends_within(tasks[i], 0);
    test_error(open_gate(gate), "completing a user event");
    for (size_t i = 0; i < ARRAY_COUNT(waits); i++)
        check_outcome(event_order, waits[i].subject, "CL_SUCCESS once the command is complete",
                      returned_well(waitings[i], tasks[i], early[i]));
    return TEST_PASS;
}

TEST(event_errors, .needs = "CL_VERSION_1_1", .cost = 1, .shares_spare_context = true,
     .summary = "The functions of events refuse bad arguments")
{
    cl_int error;
    size_t size;
    cl_event open;
    cl_event events[2] = { NULL, NULL };
    test_error(new_gate(test_env, &open), "creating a user event");
    test_error(new_complete_event(test_env, &events[0]), "completing a user event");
    EXPECT_NULL_REFUSED(event_errors, clRetainEvent, (NULL), CL_INVALID_EVENT);
    EXPECT_NULL_REFUSED(event_errors, clReleaseEvent, (NULL), CL_INVALID_EVENT);
    EXPECT_NULL_REFUSED(event_errors, clSetUserEventStatus, (NULL, CL_COMPLETE), CL_INVALID_EVENT);
    EXPECT_NULL_REFUSED(event_errors, clSetEventCallback, (NULL, CL_COMPLETE, note_event, NULL), CL_INVALID_EVENT);
    EXPECT_NULL_REFUSED(event_errors, clGetEventInfo, (NULL, CL_EVENT_CONTEXT, 0, NULL, &size), CL_INVALID_EVENT);
    EXPECT_NULL_REFUSED(event_errors, clGetEventProfilingInfo, (NULL, CL_PROFILING_COMMAND_END, 0, NULL, &size),
                        CL_INVALID_EVENT);
    expect_error(event_errors, "clCreateUserEvent:null", "a NULL context",
                 CREATING(clCreateUserEvent(NULL, &error), error), CL_INVALID_CONTEXT);

    expect_error(event_errors, "clSetUserEventStatus:running", "CL_RUNNING", clSetUserEventStatus(open, CL_RUNNING),
                 CL_INVALID_VALUE);
    expect_error(event_errors, "clSetUserEventStatus:again", "an event whose status is set", open_gate(events[0]),
                 CL_INVALID_OPERATION);
    expect_error(event_errors, "clSetEventCallback:null_function", "a NULL function",
                 clSetEventCallback(events[0], CL_COMPLETE, NULL, NULL), CL_INVALID_VALUE);
    expect_error(event_errors, "clSetEventCallback:queued", "CL_QUEUED",
                 clSetEventCallback(events[0], CL_QUEUED, note_event, NULL), CL_INVALID_VALUE);

    expect_error(event_errors, "clWaitForEvents:count_0", "a count of 0", clWaitForEvents(0, events), CL_INVALID_VALUE);
    expect_error(event_errors, "clWaitForEvents:null_list", "a NULL list", clWaitForEvents(1, NULL), CL_INVALID_VALUE);
    expect_error(event_errors, "clWaitForEvents:null_event", "a NULL event after a valid one",
                 clWaitForEvents(2, events), CL_INVALID_EVENT);
    struct test_env other = test_env;
    test_error(spare_context(device, &other.context), "creating a second context");
    test_error(new_complete_event(other, &events[1]), "completing a user event");
    expect_error(event_errors, "clWaitForEvents:two_contexts", "events of two contexts", clWaitForEvents(2, events),
                 CL_INVALID_CONTEXT);

    cl_event marker;
    test_error(clEnqueueMarker(queue, &marker), "enqueueing a marker");
    test_error(clFinish(queue), "finishing the queue");
    expect_error(event_errors, "clSetUserEventStatus:command", "the event of a command", open_gate(marker),
                 CL_INVALID_EVENT);
    return TEST_PASS;
}

static struct test_outcome status_of(cl_event event, cl_int *status)
{
    return outcome_of(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL));
}

static struct test_outcome wait_fails(cl_event event, cl_int *status)
{
    cl_int error = clWaitForEvents(1, &event);
    if (error != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return FAILED_WITH(error, "%s from clWaitForEvents", error_text(error));
    return status_of(event, status);
}

static struct test_outcome user_event_keeps_failure(struct test_env env)
{
    cl_event event;
    cl_int status = CL_COMPLETE;
    struct callback_log *log = new_callback_log();
    TRY(new_gate(env, &event));
    TRY(clSetEventCallback(event, CL_COMPLETE, note_event, log));
    TRY(clSetUserEventStatus(event, FAILED_STATUS));
    TRY(wait_fails(event, &status));
    if (status >= 0)
        return WRONG("its status is %d", status);
    /* Nothing ties it to this thread, but a driver that forgets failures should not cost a time-out. */
    if (!is_called_within(log, 5 * PATIENCE_MILLISECONDS))
        return UNPROVEN("its callback has not come after half a second");
    return callback_calls(log).status < 0 ? OUTCOME_OK
                                          : WRONG("a callback with the status %d", callback_calls(log).status);
}

static struct test_outcome command_is_ended(struct test_env env)
{
    struct background *held;
    cl_event gate;
    cl_int status = CL_COMPLETE;
    TRY(enqueue_behind_gate(env, &gate, &held));
    TRY(clSetUserEventStatus(gate, FAILED_STATUS));
    TRY(wait_fails(held->event, &status));
    return status < 0 ? OUTCOME_OK : WRONG("the command's status is %d", status);
}

TEST(event_failure, .needs = "CL_VERSION_1_2", .own_context = true, .cost = 1,
     .summary = "A user event that fails reports it, and ends the command that waits for it")
{
    check_outcome(user_event_fails, "clSetUserEventStatus", "a negative status is kept and reported",
                  user_event_keeps_failure(test_env));
    check_outcome(event_failure_spreads, "clSetUserEventStatus", "the command that waits for a failed event fails",
                  command_is_ended(test_env));
    return TEST_PASS;
}
