/* The events, the order and the errors of acquire and release. */
#include "support/command_checks.h"
#include "support/memory.h"

RULE(external_memory_event_info, .level = MUST, .spec = "api#CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR",
     .text = "The event of an acquire or a release has that command type, and the command's queue and context.");
RULE(external_memory_empty_list_succeeds, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release with a count of 0 and a NULL list succeeds.");
RULE(external_memory_command_order, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release completes after its wait list, and keeps its place in an in-order queue.");
RULE(external_memory_bad_count_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release whose count and list disagree fails with CL_INVALID_VALUE.",
     .subjects_were_split = true);
RULE(external_memory_bad_object_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release of NULL, or of an object that was not imported, fails with "
             "CL_INVALID_MEM_OBJECT.",
     .subjects_were_split = true);
RULE(external_memory_null_queue_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release on a NULL queue fails with CL_INVALID_COMMAND_QUEUE.",
     .subjects_were_split = true);
RULE(external_memory_bad_wait_list_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release with an invalid event wait list fails with CL_INVALID_EVENT_WAIT_LIST.",
     .subjects_were_split = true);
RULE(external_memory_failed_event_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release that lists an event with a negative status fails with "
             "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.",
     .subjects_were_split = true);
RULE(external_memory_other_device_refused, .level = MUST, .spec = "api#acquiring-external-memory",
     .text = "An acquire or a release on a device that the object is not for fails with CL_INVALID_COMMAND_QUEUE.",
     .subjects_were_split = true);

/* What the running test imports. */
static struct allocation *allocation;

struct imported {
    struct work release;
    bool acquired;
};

/* The specification does not say that an object may be deleted while it is acquired. */
static void release_if_acquired(void *argument)
{
    const struct imported *imported = argument;
    if (imported->acquired)
        succeeded(enqueue_command(imported->release), "releasing an acquired object");
}

static struct test_outcome make_command_for(struct test_env env, cl_device_id listed, enum command_kind kind,
                                            struct work *work)
{
    struct imported *imported = scratch(sizeof *imported);
    cl_mem memory;
    TRY(import_memory(import_of(env.context, allocation, listed), &memory));
    imported->release = command_on(env, RELEASE, memory);
    on_test_end(release_if_acquired, imported);
    *work = command_on(env, ACQUIRE, memory);
    command_of(*work)->acquired = &imported->acquired;
    if (kind == RELEASE)
        TRY(execute(*work));
    command_of(*work)->kind = kind;
    return OUTCOME_OK;
}

static struct test_outcome make_command(struct test_env env, enum command_kind kind, struct work *work)
{
    return make_command_for(env, NULL, kind, work);
}

static struct test_outcome make_listed_command(struct test_env env, enum command_kind kind, struct work *work)
{
    return make_command_for(env, env.device, kind, work);
}

static struct test_outcome make_empty_command(struct test_env env, enum command_kind kind, struct work *work)
{
    *work = command_on_list(env, kind, NULL, 0);
    return stop_unless(check_error(external_memory_empty_list_succeeds, command_function(kind), "no objects",
                                   enqueue_command(*work), CL_SUCCESS));
}

static const struct command_pair commands = {
    .kinds = { ACQUIRE, RELEASE },
    .make = make_command,
    .null_queue = &rule_external_memory_null_queue_refused,
    .bad_count = &rule_external_memory_bad_count_refused,
    .null_object = &rule_external_memory_bad_object_refused,
    .null_object_code = CL_INVALID_MEM_OBJECT,
    .bad_wait_list = &rule_external_memory_bad_wait_list_refused,
    .failed_event = &rule_external_memory_failed_event_refused,
};

static struct test_outcome check_event_and_order(struct test_env env, enum command_kind kind, command_maker make)
{
    struct work work;
    TRY(make(env, kind, &work));
    TRY(check_command_event(&rule_external_memory_event_info, env, work));
    for (enum gating gating = BY_EARLIER_WORK; gating <= BY_EVENT_LIST; gating++) {
        TRY(make(env, kind, &work));
        check_outcome(external_memory_command_order, command_function(kind),
                      gating == BY_EVENT_LIST ? "completion after its wait list" : "completion after earlier work",
                      work_is_held(env, gating, work));
    }
    return OUTCOME_OK;
}

TEST(memory_acquire_nothing, IMPORTS_MEMORY, .summary = "An acquire or a release of no objects is an ordinary command")
{
    for (size_t i = 0; i < 2; i++)
        succeeded(check_event_and_order(test_env, commands.kinds[i], make_empty_command), "a command of no objects");
    return TEST_PASS;
}

TEST(memory_acquire, IMPORTS_MEMORY, .cost = 1,
     .summary = "Acquire and release keep their order, and their events are right")
{
    test_error(any_allocation(test_env, &allocation), ALLOCATING);
    for (size_t i = 0; i < 2; i++) {
        struct work work;
        test_error(make_command(test_env, commands.kinds[i], &work), "preparing a command");
        check_outcome(external_memory_command_order, command_function(commands.kinds[i]),
                      "later work that waits for it", later_work_is_held(test_env, work));
        succeeded(check_event_and_order(test_env, commands.kinds[i], make_command), "running a valid command");
    }
    return TEST_PASS;
}

TEST(memory_acquire_profiling, IMPORTS_MEMORY, .cost = 1,
     .summary = "Acquire and release have times in a profiling queue")
{
    test_error(any_allocation(test_env, &allocation), ALLOCATING);
    return test_result(check_profiling(&commands, test_env), "running a valid command");
}

TEST(memory_acquire_bad_objects, IMPORTS_MEMORY, .summary = "Acquire and release refuse objects that were not imported")
{
    cl_mem buffer;
    test_error(new_buffer(test_env, sizeof(cl_uint), NULL, &buffer), "creating a buffer");
    for (size_t i = 0; i < 4; i++) {
        const enum command_kind kind = commands.kinds[i % 2];
        expect_error(external_memory_bad_object_refused, command_function(kind),
                     i < 2 ? "a buffer that was not imported" : "a NULL object",
                     try_command(command_on(test_env, kind, i < 2 ? buffer : NULL)), CL_INVALID_MEM_OBJECT);
    }
    for (size_t i = 0; i < 2; i++)
        expect_error(external_memory_bad_count_refused, command_function(commands.kinds[i]), "a count without a list",
                     try_command(command_on_list(test_env, commands.kinds[i], NULL, 1)), CL_INVALID_VALUE);
    return TEST_PASS;
}

TEST(memory_acquire_errors, IMPORTS_MEMORY, .cost = 1,
     .summary = "Acquire and release refuse invalid queues, lists and counts")
{
    test_error(any_allocation(test_env, &allocation), ALLOCATING);
    return test_result(check_bad_arguments(&commands, test_env), "preparing a command");
}

TEST(memory_failed_event, IMPORTS_MEMORY, .own_context = true, .cost = 1, .start = START_FIRST,
     .summary = "Acquire and release refuse an event that has failed")
{
    test_error(any_allocation(test_env, &allocation), ALLOCATING);
    return test_result(check_failed_event(&commands, test_env), "preparing a command");
}

TEST(memory_acquire_two_devices, IMPORTS_MEMORY, .cost = 1,
     .summary = "An object is refused on a device that it is not for")
{
    const struct rule *rule = &rule_external_memory_other_device_refused;
    struct test_env pair[2];
    test_error(in_two_device_context(device, EXTERNAL_MEMORY, pair), "creating a context of two devices");
    test_error(any_allocation(test_env, &allocation), ALLOCATING);
    return test_result(check_other_device(rule, &commands, make_listed_command, test_env, pair),
                       "a command on the listed device");
}
