#include "command_checks.h"

/* No error code, so that a driver which passes the status on is seen to do so. */
enum { FAILED_STATUS = -4242 };

struct test_outcome check_command_event(const struct rule *rule, struct test_env env, struct work work)
{
    static const cl_command_type types[] = {
        [SIGNAL] = CL_COMMAND_SEMAPHORE_SIGNAL_KHR,
        [WAIT] = CL_COMMAND_SEMAPHORE_WAIT_KHR,
        [ACQUIRE] = CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR,
        [RELEASE] = CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR,
    };
    const enum command_kind kind = command_of(work)->kind;
    const char *function = command_function(kind);
    cl_event event = NULL;
    TRY(work.enqueue(&work, &event));
    TRY(stop_unless(check_rule(rule, function, event, "an event", "NULL")));
    TRY(clWaitForEvents(1, &event));

    struct info_source source = event_info_source(env.device, event, text("the completed event of %s", function));
    struct info_rules rules = *source.rules;
    rules.value = rule;
    source.rules = &rules;
    check_info(source, INFO_ROWS({ CL_EVENT_COMMAND_TYPE, EXPECT(cl_command_type, types[kind]), .name = function },
                                 { CL_EVENT_COMMAND_QUEUE, EXPECT(cl_command_queue, env.queue), .name = function },
                                 { CL_EVENT_CONTEXT, EXPECT(cl_context, env.context), .name = function },
                                 { CL_EVENT_COMMAND_EXECUTION_STATUS, EXPECT(cl_int, CL_COMPLETE), .name = function }));
    return OUTCOME_OK;
}

struct test_outcome check_profiling(const struct command_pair *pair, struct test_env env)
{
    if (!(device_fact(env.device, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE))
        return SKIPPED("the device has no profiling queues");
    TRY(use_new_queue(&env, CL_QUEUE_PROFILING_ENABLE));
    for (size_t k = 0; k < 2; k++) {
        struct work work;
        cl_event event = NULL;
        TRY(pair->make(env, pair->kinds[k], &work));
        TRY(work.enqueue(&work, &event));
        TRY(clWaitForEvents(1, &event));
        check_event_times(env.device, command_function(pair->kinds[k]), event);
    }
    return OUTCOME_OK;
}

struct test_outcome check_bad_arguments(const struct command_pair *pair, struct test_env env)
{
    cl_event *events = scratch(2 * sizeof(cl_event));
    TRY(new_complete_event(env, &events[0]));
    const struct rule *wait_list = pair->bad_wait_list;
    const struct {
        const struct rule *rule;
        const char *situation;
        cl_int code;
        cl_uint count;
        cl_uint wait_count;
        const cl_event *wait_list;
        bool null_first;
        bool no_queue;
    } cases[] = {
        { pair->bad_count, "a list with a count of 0", CL_INVALID_VALUE, .count = 0 },
        { pair->null_object, "a NULL object after a valid one", pair->null_object_code, .count = 2 },
        { pair->null_object, "a NULL object", pair->null_object_code, 1, .null_first = true },
        { pair->null_queue, "a NULL queue", CL_INVALID_COMMAND_QUEUE, 1, .no_queue = true },
        { wait_list, "an event count without a list", CL_INVALID_EVENT_WAIT_LIST, 1, .wait_count = 1 },
        { wait_list, "an event list with a count of 0", CL_INVALID_EVENT_WAIT_LIST, 1, .wait_list = events },
        { wait_list, "a NULL event after a valid one", CL_INVALID_EVENT_WAIT_LIST, 1, 2, .wait_list = events },
    };
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
            struct work work;
            TRY(pair->make(env, pair->kinds[k], &work));
            command_of(work)->count = cases[i].count;
            command_of(work)->objects += cases[i].null_first;
            work.queue = cases[i].no_queue ? NULL : work.queue;
            work.wait_count = cases[i].wait_count;
            work.wait_list = cases[i].wait_list;
            expect_error_by(cases[i].rule, command_function(pair->kinds[k]), cases[i].situation, try_command(work),
                            cases[i].code);
        }
    }
    return OUTCOME_OK;
}

/* Unless it is refused, the driver may have a terminated command. Finishing or releasing its context may then hang. */
static cl_int enqueue_behind_failure(struct test_env *env, struct work work)
{
    cl_int error = enqueue_command(work);
    if (error != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
        keep_object(env->queue);
        keep_object(env->context);
        env->context = NULL;
    }
    return error;
}

struct test_outcome check_failed_event(const struct command_pair *pair, struct test_env env)
{
    for (size_t k = 0; k < 2; k++) {
        struct work work;
        cl_event failed;
        if (!env.context)
            TRY(needs_own_context(&env));
        TRY(pair->make(env, pair->kinds[k], &work));
        TRY(new_gate(env, &failed));
        TRY(clSetUserEventStatus(failed, FAILED_STATUS));
        work.wait_count = 1;
        work.wait_list = &failed;
        expect_error_by(pair->failed_event, command_function(pair->kinds[k]), "an event with a negative status",
                        enqueue_behind_failure(&env, work), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
    return OUTCOME_OK;
}

struct test_outcome check_other_device(const struct rule *rule, const struct command_pair *pair, command_maker listed,
                                       struct test_env env, const struct test_env both[2])
{
    for (size_t k = 0; k < 2; k++) {
        const char *function = command_function(pair->kinds[k]);
        struct work work;
        TRY(listed(both[0], pair->kinds[k], &work));
        TRY(execute(work));
        TRY(listed(both[0], pair->kinds[k], &work));
        work.queue = both[1].queue;
        expect_error_by(rule, function, "a device that is not in the object's list", try_command(work),
                        CL_INVALID_COMMAND_QUEUE);
        TRY(pair->make(env, pair->kinds[k], &work));
        work.queue = both[1].queue;
        expect_error_by(rule, function, "a device outside the object's context", try_command(work),
                        CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT);
    }
    return OUTCOME_OK;
}
