#include "commands.h"

/* No error code, so that a driver which passes the status on is seen to do so. */
enum { FAILED_STATUS = -4242 };

bool check_command_event(const struct rule *rule, struct side side, struct command command)
{
    static const cl_command_type types[] = {
        [WAIT] = CL_COMMAND_SEMAPHORE_WAIT_KHR,
        [SIGNAL] = CL_COMMAND_SEMAPHORE_SIGNAL_KHR,
        [ACQUIRE] = CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR,
        [RELEASE] = CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR,
    };
    const char *function = command_function(command.kind);
    cl_event event = NULL;
    if (!succeeded(enqueue(command, &event), "enqueueing a valid command") ||
        !check_rule(rule, function, event, "an event", "NULL") ||
        !succeeded(clWaitForEvents(1, &event), "waiting for a valid command"))
        return false;

    cl_command_type type = 0;
    cl_command_queue queue = NULL;
    cl_context context = NULL;
    if (succeeded(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL), "reading its type"))
        check_rule(rule, function, type == types[command.kind], token_text("cl_command_type", types[command.kind]),
                   token_text("cl_command_type", type));
    if (succeeded(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL),
                  "reading its queue"))
        check_rule(rule, function, queue == side.queue, "the command's queue", queue ? "another queue" : "NULL");
    if (succeeded(clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context), &context, NULL), "reading its context"))
        check_rule(rule, function, context == side.context, "the queue's context", context ? "another" : "NULL");
    return true;
}

void check_command_refused(const struct rule *rule, const char *situation, struct command command, cl_int code,
                           cl_int other_code)
{
    const char *function = command_function(command.kind);
    if (!step_begin(function, situation))
        return;
    cl_int error = enqueue(command, NULL);
    check_error_among(rule, function, situation, error, (const cl_int[]){ code, other_code },
                      code == other_code ? 1 : 2, __FILE__, __LINE__);
    if (error == CL_SUCCESS && command.queue)
        clFinish(command.queue);
    step_end();
}

const cl_event *ended_event(cl_context context, cl_int status)
{
    cl_int error = CL_SUCCESS;
    cl_event *event = scratch(sizeof(cl_event));
    *event = clCreateUserEvent(context, &error);
    if (!succeeded(error, "creating a user event") ||
        !succeeded(clSetUserEventStatus(*event, status), "setting a user event's status"))
        return NULL;
    return event;
}

void check_null_queue_refused(const struct rule *rule, struct side side, enum command_kind kind, command_maker make)
{
    struct command command;
    if (!make(side, kind, &command))
        return;
    command.queue = NULL;
    check_command_refused(rule, "a NULL queue", command, CL_INVALID_COMMAND_QUEUE, CL_INVALID_COMMAND_QUEUE);
}

void check_bad_wait_lists_refused(const struct rule *rule, struct side side, enum command_kind kind, command_maker make)
{
    const cl_event *complete = ended_event(side.context, CL_COMPLETE);
    if (!complete)
        return;
    const cl_event with_null[] = { *complete, NULL };
    const struct {
        const char *situation;
        cl_uint count;
        const cl_event *events;
    } lists[] = {
        { "an event count without a list", 1, NULL },
        { "an event list with a count of 0", 0, complete },
        { "a NULL event after a valid one", 2, with_null },
    };
    struct command command;
    for (size_t i = 0; i < ARRAY_COUNT(lists) && make(side, kind, &command); i++) {
        command.event_count = lists[i].count;
        command.events = lists[i].events;
        check_command_refused(rule, lists[i].situation, command, CL_INVALID_EVENT_WAIT_LIST,
                              CL_INVALID_EVENT_WAIT_LIST);
    }
}

int check_failed_event_refused(const struct rule *rule, cl_device_id device, const enum command_kind kinds[2],
                               command_maker make)
{
    const cl_int refusal = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    struct side side = { 0 };
    for (size_t i = 0; i < 2; i++) {
        struct command command;
        if (!side.context)
            test_step(in_new_context(device, &side));
        if (!make(side, kinds[i], &command))
            return TEST_FAIL;
        command.event_count = 1;
        command.events = ended_event(side.context, FAILED_STATUS);
        if (!command.events)
            return TEST_FAIL;
        cl_int error = enqueue(command, NULL);
        if (check_error_among(rule, command_function(kinds[i]), "an event with a negative status", error, &refusal, 1,
                              __FILE__, __LINE__))
            continue;
        /* The driver may have a terminated command now. Finishing or releasing its context is then free to hang. */
        keep_object(side.queue);
        keep_object(side.context);
        side.context = NULL;
    }
    return TEST_PASS;
}
