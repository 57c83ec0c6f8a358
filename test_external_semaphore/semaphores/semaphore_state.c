/* What a semaphore says about itself, and how long it lives. */
#include "support/gates.h"
#include "support/queries.h"

RULE(semaphore_query_unknown, .level = MUST, .spec = "api#clGetSemaphoreInfoKHR",
     .text = "An unknown semaphore query fails with CL_INVALID_VALUE.");
RULE(semaphore_payload_value, .level = MUST, .spec = "api#CL_SEMAPHORE_PAYLOAD_KHR",
     .text = "A binary semaphore's payload is 0 when it is new and 1 once it is signaled.");
RULE(semaphore_signaled_on_completion, .level = MUST, .spec = "api#clEnqueueSignalSemaphoresKHR",
     .text = "A semaphore stays unsignaled, with the payload 0, while its signal waits for events or earlier work.");
RULE(semaphore_reference_count, .level = SHOULD, .spec = "api#CL_SEMAPHORE_REFERENCE_COUNT_KHR",
     .text = "An unused semaphore's reference count begins at 1 and follows each retain and release.");
RULE(semaphore_outlives_release, .level = MUST, .spec = "api#clReleaseSemaphoreKHR",
     .text = "A semaphore goes on working for the commands that were enqueued before its last release.");

#define PAYLOAD_QUERY "CL_SEMAPHORE_PAYLOAD_KHR"

static void check_queries(struct side side, const char *situation, const cl_properties *properties, size_t size,
                          cl_uint list_token)
{
    const cl_semaphore_type_khr binary = CL_SEMAPHORE_TYPE_BINARY_KHR;
    cl_semaphore_khr semaphore = new_semaphore_with(side.context, situation, properties);
    if (!semaphore)
        return;
    check_semaphore_query(semaphore, CL_SEMAPHORE_CONTEXT_KHR, &side.context, sizeof(cl_context));
    check_semaphore_query(semaphore, CL_SEMAPHORE_TYPE_KHR, &binary, sizeof binary);
    check_semaphore_query(semaphore, CL_SEMAPHORE_PROPERTIES_KHR, properties, size);
    check_semaphore_query(semaphore, list_token, &side.device, sizeof(cl_device_id));
    check_semaphore_query(semaphore, CL_SEMAPHORE_REFERENCE_COUNT_KHR, NULL, sizeof(cl_uint));
    check_semaphore_query(semaphore, CL_SEMAPHORE_PAYLOAD_KHR, NULL, sizeof(cl_semaphore_payload_khr));
    if (device_has_extension(side.device, EXTERNAL_SEMAPHORES))
        check_export_queries(side.device, semaphore, 0);
}

SEMAPHORE_TEST(semaphore_queries, .summary = "Each query of a semaphore gives what it was created with")
{
    const cl_uint list = device_list_token(side);
    const cl_properties plain[] = { BINARY_TYPE, 0 };
    const cl_properties listed[] = { list, DEVICE_PROPERTY(side.device), 0, BINARY_TYPE, 0 };
    check_queries(side, "the binary type alone", plain, sizeof plain, list);
    check_queries(side, "the device list, then the type", listed, sizeof listed, list);
    return TEST_PASS;
}

SEMAPHORE_TEST(semaphore_queries_two_devices, .summary = "In a context of two devices, the queries name the listed one")
{
    struct side pair[2];
    test_step(side_in_two_device_context(side.device, SEMAPHORES, pair));
    const cl_uint list = device_list_token(side);
    const cl_properties listed[] = { BINARY_TYPE, list, DEVICE_PROPERTY(side.device), 0, 0 };
    check_queries(pair[0], "one of the context's two devices", listed, sizeof listed, list);
    return TEST_PASS;
}

static cl_int query_type(cl_semaphore_khr semaphore)
{
    cl_semaphore_type_khr type = 0;
    return get_semaphore_info(semaphore, CL_SEMAPHORE_TYPE_KHR, sizeof type, &type, NULL);
}

SEMAPHORE_TEST(semaphore_query_errors, .summary = "Queries, retain and release refuse NULL and unknown names")
{
    static const struct {
        const char *name;
        cl_int (*call)(cl_semaphore_khr semaphore);
    } functions[] = {
        { GET_SEMAPHORE_INFO, query_type },
        { RETAIN_SEMAPHORE, retain_semaphore },
        { RELEASE_SEMAPHORE, release_semaphore },
    };
    for (size_t i = 0; i < ARRAY_COUNT(functions); i++) {
        if (step_begin(functions[i].name, "a NULL semaphore")) {
            check_error(semaphore_null_refused, functions[i].name, "a NULL semaphore", functions[i].call(NULL),
                        CL_INVALID_SEMAPHORE_KHR);
            step_end();
        }
    }
    cl_ulong value[8];
    cl_semaphore_khr semaphore = new_semaphore(side);
    if (!semaphore)
        return TEST_FAIL;
    check_error(semaphore_query_unknown, GET_SEMAPHORE_INFO, "an unknown query",
                get_semaphore_info(semaphore, UNKNOWN_TOKEN, sizeof value, value, NULL), CL_INVALID_VALUE);
    return TEST_PASS;
}

SEMAPHORE_TEST(semaphore_payload, .summary = "The payload follows signals and waits")
{
    cl_semaphore_khr semaphore = new_semaphore(side);
    if (!semaphore || !check_payload(&rule_semaphore_payload_value, PAYLOAD_QUERY, "when new", semaphore, 0))
        return TEST_FAIL;
    /* A binary semaphore ignores the payloads that it is given. */
    const cl_semaphore_payload_khr ignored[] = { 7, 9 };
    for (int round = 0; round < 2; round++) {
        struct command signal = signal_of(side, &semaphore);
        struct command wait = wait_for(side, &semaphore);
        signal.payloads = round ? &ignored[0] : NULL;
        wait.payloads = round ? &ignored[1] : NULL;
        if (!execute(signal) ||
            !check_payload(&rule_semaphore_payload_value, PAYLOAD_QUERY,
                           round ? "after a signal with a payload list" : "after a signal", semaphore, 1))
            return TEST_FAIL;
        /* Only now, so that a signal which does nothing is named before any wait can hang. */
        test_step(prepare_waits(side));
        if (!execute(wait))
            return TEST_FAIL;
        check_payload(&rule_semaphore_payload_reset, PAYLOAD_QUERY, "after a wait", semaphore, 0);
    }
    return TEST_PASS;
}

struct payload_reading {
    cl_semaphore_khr semaphore;
    cl_ulong payload;
};

static void read_payload(void *argument)
{
    struct payload_reading *reading = argument;
    reading->payload = payload_of(reading->semaphore);
}

static int check_pending_signal(struct side side, struct pacer *pacer, enum gating gating)
{
    struct payload_reading *reading = scratch(sizeof *reading);
    reading->semaphore = new_semaphore(side);
    struct command command = signal_of(side, &reading->semaphore);
    cl_event gate = reading->semaphore ? shut_gate(side, gating, &command) : NULL;
    if (!gate)
        return TEST_FAIL;
    struct background *signal = side_enqueue_in_background((struct background){ .command = command });
    side_let_device_run(pacer);
    /* A signal's call that blocks may keep the query waiting. */
    struct task *query = task_start(read_payload, reading);
    if (!task_ends_within(query, PATIENCE_MILLISECONDS))
        log_info("the query had not returned, so the payload was not seen while the signal was held back");
    /* A signal that has completed by now is another test's finding. */
    else if (!side_is_enqueued(signal) || !side_is_complete(signal->event))
        check_that(semaphore_signaled_on_completion, command_function(SIGNAL), reading->payload != 1,
                   gating == BY_EVENT_LIST ? "payload 0 while an event in the signal's wait list is incomplete"
                                           : "payload 0 while the work before the signal is incomplete",
                   payload_text(reading->payload));
    side_open_gate(gate);
    task_join(query);
    return side_finish_background(signal) ? TEST_PASS : TEST_FAIL;
}

WAITING_TEST(semaphore_payload_pending, .cost = 1, .summary = "The payload stays 0 until the signal has run")
{
    if (!payload_is_reliable(side))
        return skip_test("the payload query does not follow an ordinary semaphore");
    struct pacer *pacer = held_waits_end() ? side_new_pacer(side) : NULL;
    if (!pacer)
        return TEST_FAIL;
    test_step(check_pending_signal(side, pacer, BY_EARLIER_WORK));
    return check_pending_signal(side, pacer, BY_EVENT_LIST);
}

static void check_references(cl_semaphore_khr semaphore, const char *situation, cl_uint expected)
{
    cl_uint count = 0;
    if (get_semaphore_info(semaphore, CL_SEMAPHORE_REFERENCE_COUNT_KHR, sizeof count, &count, NULL) == CL_SUCCESS)
        check_that(semaphore_reference_count, "CL_SEMAPHORE_REFERENCE_COUNT_KHR", count == expected,
                   text("%u %s", expected, situation), text("%u", count));
}

WAITING_TEST(semaphore_retain, .summary = "A semaphore that was retained survives a release")
{
    cl_semaphore_khr semaphore = new_semaphore(side);
    if (!semaphore)
        return TEST_FAIL;
    check_references(semaphore, "when new", 1);
    test_error(retain_semaphore(semaphore), "retaining a semaphore");
    check_references(semaphore, "after a retain", 2);
    test_error(release_semaphore(semaphore), "releasing a retained semaphore");
    check_references(semaphore, "after a retain and a release", 1);
    if (!submit(signal_of(side, &semaphore)) || !execute(wait_for(side, &semaphore)))
        return TEST_FAIL;
    test_error(destroy_semaphore(semaphore), "releasing a semaphore's last reference");
    return TEST_PASS;
}

struct last_release {
    cl_semaphore_khr semaphore;
    cl_int error;
};

static void release_last(void *argument)
{
    struct last_release *release = argument;
    release->error = destroy_semaphore(release->semaphore);
}

WAITING_TEST(semaphore_release_in_use, .summary = "Queued commands keep a released semaphore alive")
{
    struct side waiter;
    if (!held_waits_end())
        return TEST_FAIL;
    test_step(with_new_queue(side, 0, &waiter));
    cl_semaphore_khr semaphore = new_semaphore(side);
    struct command command = signal_of(side, &semaphore);
    struct pacer *pacer = side_new_pacer(side);
    cl_event gate = semaphore && pacer ? shut_gate(side, BY_EVENT_LIST, &command) : NULL;
    if (!gate)
        return TEST_FAIL;
    struct background *signal = side_enqueue_in_background((struct background){ .command = command });
    if (task_ends_within(signal->task, 0) && !signal->enqueued)
        return TEST_FAIL;
    struct background *wait =
        side_enqueue_in_background((struct background){ .command = wait_for(waiter, &semaphore) });
    side_let_device_run(pacer);

    /* A call that blocks still needs the handle, and a wait that did not wait is another test's finding. */
    bool held = side_is_enqueued(signal) && side_is_enqueued(wait) && !side_is_complete(wait->event);
    struct last_release *release = scratch(sizeof *release);
    release->semaphore = semaphore;
    /* Nothing forbids the release to block until those commands have run. */
    struct task *releasing = held ? task_start(release_last, release) : NULL;
    if (held) {
        task_ends_within(releasing, PATIENCE_MILLISECONDS);
        side_let_device_run(pacer);
        check_that(semaphore_outlives_release, RELEASE_SEMAPHORE, !side_is_complete(wait->event),
                   "a wait that still waits for its signal", "the release completed it");
    }
    side_open_gate(gate);
    if (held) {
        task_join(releasing);
    } else {
        log_info("the calls had not left a pending wait, so the semaphore was released after its signal was let go");
        task_join(signal->task);
        task_join(wait->task);
        release_last(release);
    }
    check_error(semaphore_outlives_release, RELEASE_SEMAPHORE, "a semaphore with queued commands", release->error,
                CL_SUCCESS);
    bool finished = side_finish_background(signal);
    return side_finish_background(wait) && finished ? TEST_PASS : TEST_FAIL;
}
