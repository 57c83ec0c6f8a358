/* The events and the errors of waits and signals. */
#include "support/command_checks.h"
#include "support/semaphores.h"

RULE(semaphore_event_info, .level = MUST, .spec = "api#CL_COMMAND_SEMAPHORE_WAIT_KHR",
     .text = "The event of a wait or a signal has that command type, and the command's queue and context.");
RULE(semaphore_null_queue_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal on a NULL queue fails with CL_INVALID_COMMAND_QUEUE.", .subjects_were_split = true);
RULE(semaphore_zero_count_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal of no semaphores fails with CL_INVALID_VALUE.", .subjects_were_split = true);
RULE(semaphore_bad_wait_list_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal with an invalid event wait list fails with CL_INVALID_EVENT_WAIT_LIST.",
     .subjects_were_split = true);
RULE(semaphore_other_context_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal of another context's semaphore fails with CL_INVALID_CONTEXT.",
     .subjects_were_split = true);
RULE(semaphore_other_context_event_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal that lists another context's event fails with CL_INVALID_CONTEXT.",
     .subjects_were_split = true);
RULE(semaphore_failed_event_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal that lists an event with a negative status fails with "
             "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.",
     .subjects_were_split = true);
RULE(semaphore_other_device_refused, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal on a device that the semaphore is not for fails with CL_INVALID_COMMAND_QUEUE.",
     .subjects_were_split = true);

static struct test_outcome make_command_on(struct test_env env, enum command_kind kind, cl_semaphore_khr semaphore,
                                           struct work *work)
{
    *work = command_on(env, kind, semaphore);
    return kind == WAIT ? execute(command_on(env, SIGNAL, semaphore)) : OUTCOME_OK;
}

static struct test_outcome make_command(struct test_env env, enum command_kind kind, struct work *work)
{
    cl_semaphore_khr semaphore;
    TRY(new_semaphore(env, &semaphore));
    return make_command_on(env, kind, semaphore, work);
}

static const struct command_pair commands = {
    .kinds = { SIGNAL, WAIT },
    .make = make_command,
    .null_queue = &rule_semaphore_null_queue_refused,
    .bad_count = &rule_semaphore_zero_count_refused,
    .null_object = &rule_semaphore_null_refused,
    .null_object_code = CL_INVALID_SEMAPHORE_KHR,
    .bad_wait_list = &rule_semaphore_bad_wait_list_refused,
    .failed_event = &rule_semaphore_failed_event_refused,
};

TEST(semaphore_events, USES_WAITS, .summary = "The events of waits and signals describe their commands")
{
    for (size_t i = 0; i < 2; i++) {
        struct work work;
        test_error(make_command(test_env, commands.kinds[i], &work), "preparing a command");
        succeeded(check_command_event(&rule_semaphore_event_info, test_env, work), "running a valid command");
    }
    return TEST_PASS;
}

TEST(semaphore_profiling, USES_WAITS, .cost = 1, .summary = "Waits and signals have times in a profiling queue")
{
    return test_result(check_profiling(&commands, test_env), "running a valid command");
}

TEST(semaphore_enqueue_errors, USES_WAITS, .summary = "Waits and signals refuse invalid queues, lists and counts")
{
    return test_result(check_bad_arguments(&commands, test_env), "preparing a command");
}

static struct test_outcome check_other_context(struct test_env env, struct test_env other, enum command_kind kind)
{
    const char *function = command_function(kind);
    struct work own;
    struct work foreign;
    TRY(make_command(other, kind, &foreign));
    foreign.queue = env.queue;
    expect_error(semaphore_other_context_refused, function, "a semaphore of another context", try_command(foreign),
                 CL_INVALID_CONTEXT);

    TRY(make_command(other, kind, &foreign));
    TRY(make_command(env, kind, &own));
    command_of(own)->objects[command_of(own)->count++] = command_of(foreign)->objects[0];
    expect_error(semaphore_other_context_refused, function, "a semaphore of another context after a valid one",
                 try_command(own), CL_INVALID_CONTEXT);

    cl_event event;
    TRY(make_command(env, kind, &own));
    TRY(new_complete_event(other, &event));
    own.wait_count = 1;
    own.wait_list = &event;
    expect_error(semaphore_other_context_event_refused, function, "an event of another context", try_command(own),
                 CL_INVALID_CONTEXT);
    return OUTCOME_OK;
}

TEST(semaphore_other_context, USES_WAITS, .start = START_FIRST, .shares_spare_context = true,
     .summary = "Waits and signals refuse semaphores and events of another context")
{
    struct test_env other = test_env;
    test_error(use_spare_context(&other), "creating a second context");
    for (size_t i = 0; i < 2; i++)
        test_error(check_other_context(test_env, other, commands.kinds[i]), "preparing a command");
    return TEST_PASS;
}

TEST(semaphore_failed_event, USES_WAITS, .own_context = true, .start = START_FIRST,
     .summary = "Waits and signals refuse an event that has failed")
{
    return test_result(check_failed_event(&commands, test_env), "preparing a command");
}

static struct test_outcome make_listed_command(struct test_env env, enum command_kind kind, struct work *work)
{
    cl_semaphore_khr semaphore;
    TRY(new_semaphore_with(env, "one of the context's two devices",
                           PROPERTIES(BINARY_TYPE, device_list_token(env), DEVICE_PROPERTY(env.device), 0),
                           &semaphore));
    return make_command_on(env, kind, semaphore, work);
}

TEST(semaphore_two_devices, USES_WAITS, .summary = "A semaphore works on its listed device and is refused on another")
{
    struct test_env pair[2];
    test_error(in_two_device_context(device, SEMAPHORES, pair), "creating a context of two devices");
    test_error(check_other_device(&rule_semaphore_other_device_refused, &commands, make_listed_command, test_env, pair),
               "a command on the listed device");
    return TEST_PASS;
}
