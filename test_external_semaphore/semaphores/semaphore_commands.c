/* The events and the errors of waits and signals. */
#include "support/commands.h"
#include "support/semaphores.h"

RULE(semaphore_event_info, .level = MUST, .spec = "api#CL_COMMAND_SEMAPHORE_WAIT_KHR",
     .text = "The event of a wait or a signal has that command type, and the command's queue and context.");
RULE(semaphore_null_queue_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal on a NULL queue fails with CL_INVALID_COMMAND_QUEUE.");
RULE(semaphore_zero_count_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal of no semaphores fails with CL_INVALID_VALUE.");
RULE(semaphore_bad_wait_list_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal with an invalid event wait list fails with CL_INVALID_EVENT_WAIT_LIST.");
RULE(semaphore_other_context_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal of another context's semaphore fails with CL_INVALID_CONTEXT.");
RULE(semaphore_other_context_event_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal that lists another context's event fails with CL_INVALID_CONTEXT.");
RULE(semaphore_failed_event_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal that lists an event with a negative status fails with "
             "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.");
RULE(semaphore_other_device_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal on a device that the semaphore is not for fails with CL_INVALID_COMMAND_QUEUE.");

static const enum command_kind kinds[] = { SIGNAL, WAIT };

/* The list has room for a second semaphore, which is NULL. */
static bool make_command_of(struct side side, enum command_kind kind, cl_semaphore_khr semaphore,
                            struct command *command)
{
    cl_semaphore_khr *list = scratch(2 * sizeof(cl_semaphore_khr));
    list[0] = semaphore;
    *command = kind == WAIT ? wait_for(side, list) : signal_of(side, list);
    return semaphore && (kind != WAIT || execute(signal_of(side, list)));
}

static bool make_command(struct side side, enum command_kind kind, struct command *command)
{
    return make_command_of(side, kind, new_semaphore(side), command);
}

WAITING_TEST(semaphore_events, .summary = "The events of waits and signals describe their commands")
{
    struct command command;
    for (size_t i = 0; i < ARRAY_COUNT(kinds) && make_command(side, kinds[i], &command); i++)
        check_command_event(&rule_semaphore_event_info, side, command);
    return TEST_PASS;
}

WAITING_TEST(semaphore_enqueue_errors, .summary = "Waits and signals refuse invalid queues, lists and counts")
{
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        struct command command;
        if (!make_command(side, kinds[i], &command))
            return TEST_FAIL;
        command.count = 0;
        check_command_refused(&rule_semaphore_zero_count_refused, "a count of 0", command, CL_INVALID_VALUE,
                              CL_INVALID_VALUE);
        command.count = 2;
        check_command_refused(&rule_semaphore_null_refused, "a NULL semaphore after a valid one", command,
                              CL_INVALID_SEMAPHORE_KHR, CL_INVALID_SEMAPHORE_KHR);
        command.count = 1;
        command.semaphores++;
        check_command_refused(&rule_semaphore_null_refused, "a NULL semaphore", command, CL_INVALID_SEMAPHORE_KHR,
                              CL_INVALID_SEMAPHORE_KHR);
        check_null_queue_refused(&rule_semaphore_null_queue_refused, side, kinds[i], make_command);
        check_bad_wait_lists_refused(&rule_semaphore_bad_wait_list_refused, side, kinds[i], make_command);
    }
    return TEST_PASS;
}

WAITING_TEST(semaphore_other_context, .summary = "Waits and signals refuse semaphores and events of another context")
{
    struct side other;
    test_step(in_spare_context(side, &other));
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        struct command command;
        if (!make_command(other, kinds[i], &command))
            return TEST_FAIL;
        command.queue = side.queue;
        check_command_refused(&rule_semaphore_other_context_refused, "a semaphore of another context", command,
                              CL_INVALID_CONTEXT, CL_INVALID_CONTEXT);
        struct command foreign;
        if (!make_command(other, kinds[i], &foreign) || !make_command(side, kinds[i], &command))
            return TEST_FAIL;
        command.semaphores = (const cl_semaphore_khr[]){ command.semaphores[0], foreign.semaphores[0] };
        command.count = 2;
        check_command_refused(&rule_semaphore_other_context_refused, "a semaphore of another context after a valid one",
                              command, CL_INVALID_CONTEXT, CL_INVALID_CONTEXT);
        if (!make_command(side, kinds[i], &command))
            return TEST_FAIL;
        command.event_count = 1;
        command.events = ended_event(other.context, CL_COMPLETE);
        if (command.events)
            check_command_refused(&rule_semaphore_other_context_event_refused, "an event of another context", command,
                                  CL_INVALID_CONTEXT, CL_INVALID_CONTEXT);
    }
    return TEST_PASS;
}

WAITING_TEST(semaphore_failed_event, .summary = "Waits and signals refuse an event that has failed")
{
    return check_failed_event_refused(&rule_semaphore_failed_event_refused, side.device, kinds, make_command);
}

WAITING_TEST(semaphore_two_devices, .summary = "A semaphore works on its listed device and is refused on another")
{
    struct side pair[2];
    test_step(side_in_two_device_context(side.device, SEMAPHORES, pair));
    const cl_properties listed[] = { BINARY_TYPE, device_list_token(side), DEVICE_PROPERTY(side.device), 0, 0 };
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        struct command command;
        const char *situation = "one of the context's two devices";
        if (!make_command_of(pair[0], kinds[i], new_semaphore_with(pair[0].context, situation, listed), &command) ||
            !execute(command) ||
            !make_command_of(pair[0], kinds[i], new_semaphore_with(pair[0].context, situation, listed), &command))
            return TEST_FAIL;
        command.queue = pair[1].queue;
        check_command_refused(&rule_semaphore_other_device_refused, "a device that is not in the semaphore's list",
                              command, CL_INVALID_COMMAND_QUEUE, CL_INVALID_COMMAND_QUEUE);
        if (!make_command(side, kinds[i], &command))
            return TEST_FAIL;
        command.queue = pair[1].queue;
        check_command_refused(&rule_semaphore_other_device_refused, "a device outside the semaphore's context", command,
                              CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT);
    }
    return TEST_PASS;
}
