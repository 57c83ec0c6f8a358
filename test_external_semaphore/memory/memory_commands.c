/* The events, the order and the errors of acquire and release. */
#include "support/commands.h"
#include "support/gates.h"
#include "support/memory.h"

RULE(external_memory_event_info, .level = MUST, .spec = "api#CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR",
     .text = "The event of an acquire or a release has that command type, and the command's queue and context.");
RULE(external_memory_empty_list_succeeds, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release with a count of 0 and a NULL list succeeds.");
RULE(external_memory_command_order, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release completes after its wait list, and keeps its place in an in-order queue.");
RULE(external_memory_bad_count_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release whose count and list disagree fails with CL_INVALID_VALUE.");
RULE(external_memory_bad_object_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release of NULL, or of an object that was not imported, fails with "
             "CL_INVALID_MEM_OBJECT.");
RULE(external_memory_null_queue_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release on a NULL queue fails with CL_INVALID_COMMAND_QUEUE.");
RULE(external_memory_bad_wait_list_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release with an invalid event wait list fails with CL_INVALID_EVENT_WAIT_LIST.");
RULE(external_memory_failed_event_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release that lists an event with a negative status fails with "
             "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.");
RULE(external_memory_other_device_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release on a device that the object is not for fails with CL_INVALID_COMMAND_QUEUE.");

static const enum command_kind kinds[] = { ACQUIRE, RELEASE };

/* What the running test imports. */
static struct allocation *allocation;

struct loan {
    struct side side;
    cl_mem list[2]; /* the second is NULL */
    bool acquired;
};

/* The specification does not say that an object may be deleted while it is acquired. */
static void end_loan(void *argument)
{
    const struct loan *loan = argument;
    if (loan->acquired)
        enqueue(memory_command(loan->side, RELEASE, loan->list), NULL);
}

static bool make_command_for(struct side side, cl_device_id listed, enum command_kind kind, struct command *command)
{
    struct loan *loan = scratch(sizeof *loan);
    *loan = (struct loan){ .side = side, .list = { import_memory(import_of(side.context, allocation, listed)) } };
    on_test_end(end_loan, loan);
    *command = memory_command(side, ACQUIRE, loan->list);
    command->acquired = &loan->acquired;
    bool ready = loan->list[0] && (kind == ACQUIRE || execute(*command));
    command->kind = kind;
    return ready;
}

static bool make_command(struct side side, enum command_kind kind, struct command *command)
{
    return make_command_for(side, NULL, kind, command);
}

static bool make_empty_command(struct side side, enum command_kind kind, struct command *command)
{
    *command = (struct command){ .kind = kind, .queue = side.queue };
    return check_error(external_memory_empty_list_succeeds, command_function(kind), "no objects",
                       enqueue(*command, NULL), CL_SUCCESS);
}

static int check_events_and_order(struct side side, command_maker make)
{
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        struct command command;
        if (!make(side, kinds[i], &command) || !check_command_event(&rule_external_memory_event_info, side, command))
            continue;
        if (make(side, kinds[i], &command))
            check_command_is_held(&rule_external_memory_command_order, side, BY_EVENT_LIST, command);
        if (make(side, kinds[i], &command))
            check_command_is_held(&rule_external_memory_command_order, side, BY_EARLIER_WORK, command);
    }
    return TEST_PASS;
}

MEMORY_TEST(memory_acquire_nothing, .summary = "An acquire or a release of no objects is an ordinary command")
{
    return check_events_and_order(side, make_empty_command);
}

MEMORY_TEST(memory_acquire, .cost = 1, .summary = "Acquire and release keep their order, and their events are right")
{
    test_step(any_allocation(side, &allocation));
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        struct command command;
        if (make_command(side, kinds[i], &command))
            check_later_work_is_held(&rule_external_memory_command_order, side, command);
    }
    return check_events_and_order(side, make_command);
}

MEMORY_TEST(memory_acquire_bad_objects, .summary = "Acquire and release refuse objects that were not imported")
{
    cl_int error = CL_SUCCESS;
    const cl_mem objects[] = { clCreateBuffer(side.context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, &error), NULL };
    test_error(error, "creating a buffer");
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        check_command_refused(&rule_external_memory_bad_object_refused, "a buffer that was not imported",
                              memory_command(side, kinds[i], &objects[0]), CL_INVALID_MEM_OBJECT,
                              CL_INVALID_MEM_OBJECT);
        check_command_refused(&rule_external_memory_bad_object_refused, "a NULL object",
                              memory_command(side, kinds[i], &objects[1]), CL_INVALID_MEM_OBJECT,
                              CL_INVALID_MEM_OBJECT);
        check_command_refused(&rule_external_memory_bad_count_refused, "a count without a list",
                              memory_command(side, kinds[i], NULL), CL_INVALID_VALUE, CL_INVALID_VALUE);
    }
    return TEST_PASS;
}

MEMORY_TEST(memory_acquire_errors, .cost = 1, .summary = "Acquire and release refuse invalid queues, lists and counts")
{
    test_step(any_allocation(side, &allocation));
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        struct command command;
        if (!make_command(side, kinds[i], &command))
            return TEST_FAIL;
        command.count = 0;
        check_command_refused(&rule_external_memory_bad_count_refused, "a list with a count of 0", command,
                              CL_INVALID_VALUE, CL_INVALID_VALUE);
        command.count = 2;
        check_command_refused(&rule_external_memory_bad_object_refused, "a NULL object after a valid one", command,
                              CL_INVALID_MEM_OBJECT, CL_INVALID_MEM_OBJECT);
        check_null_queue_refused(&rule_external_memory_null_queue_refused, side, kinds[i], make_command);
        check_bad_wait_lists_refused(&rule_external_memory_bad_wait_list_refused, side, kinds[i], make_command);
    }
    return TEST_PASS;
}

MEMORY_TEST(memory_failed_event, .cost = 1, .summary = "Acquire and release refuse an event that has failed")
{
    test_step(any_allocation(side, &allocation));
    return check_failed_event_refused(&rule_external_memory_failed_event_refused, side.device, kinds, make_command);
}

MEMORY_TEST(memory_acquire_two_devices, .cost = 1, .summary = "An object is refused on a device that it is not for")
{
    struct side pair[2];
    test_step(side_in_two_device_context(side.device, EXTERNAL_MEMORY, pair));
    test_step(any_allocation(side, &allocation));
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        struct command command;
        if (!make_command_for(pair[0], side.device, kinds[i], &command))
            return TEST_FAIL;
        command.queue = pair[1].queue;
        check_command_refused(&rule_external_memory_other_device_refused, "a device that is not in the object's list",
                              command, CL_INVALID_COMMAND_QUEUE, CL_INVALID_COMMAND_QUEUE);
        if (!make_command(side, kinds[i], &command))
            return TEST_FAIL;
        command.queue = pair[1].queue;
        check_command_refused(&rule_external_memory_other_device_refused, "a device outside the object's context",
                              command, CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT);
    }
    return TEST_PASS;
}
