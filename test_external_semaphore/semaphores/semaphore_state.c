/* What a semaphore says about itself, and how long it lives. */
#include "support/queries.h"

#include <string.h>

RULE(semaphore_payload_value, .level = MUST, .spec = "api#CL_SEMAPHORE_PAYLOAD_KHR",
     .text = "A binary semaphore's payload is 0 when it is new and 1 once it is signaled.");
RULE(semaphore_signaled_on_completion, .level = MUST, .spec = "api#clEnqueueSignalSemaphoresKHR",
     .text = "A semaphore stays unsignaled, with the payload 0, while its signal waits for events or earlier work.");
RULE(semaphore_reference_count, .level = SHOULD, .spec = "api#CL_SEMAPHORE_REFERENCE_COUNT_KHR",
     .text = "An unused semaphore's reference count begins at 1 and follows each retain and release.");
RULE(semaphore_outlives_release, .level = MUST, .spec = "api#clReleaseSemaphoreKHR",
     .text = "A semaphore goes on working for the commands that were enqueued before its last release.");

#define PAYLOAD_QUERY "CL_SEMAPHORE_PAYLOAD_KHR"

static void check_queries(struct test_env env, const char *situation, const cl_properties *properties, size_t count)
{
    cl_properties *reused = scratch_copy(properties, count * sizeof *properties);
    cl_semaphore_khr semaphore;
    if (!succeeded(new_semaphore_with(env, situation, reused, &semaphore), "creating a semaphore"))
        return;
    memset(reused, 0, count * sizeof *reused);
    check_semaphore_queries(env, semaphore, (struct creation){ situation, properties, .count = count });
}

TEST(semaphore_queries, USES_SEMAPHORES, .summary = "Each query of a semaphore gives what it was created with")
{
    const cl_properties plain[] = { BINARY_TYPE, 0 };
    const cl_properties listed[] = { device_list_token(test_env), DEVICE_PROPERTY(device), 0, BINARY_TYPE, 0 };
    check_queries(test_env, "the binary type alone", plain, ARRAY_COUNT(plain));
    check_queries(test_env, "the device list, then the type", listed, ARRAY_COUNT(listed));
    return TEST_PASS;
}

TEST(semaphore_queries_used, USES_WAITS, .cost = 1,
     .summary = "A signal and a wait leave a semaphore's other queries as they were")
{
    const cl_properties plain[] = { BINARY_TYPE, 0 };
    cl_semaphore_khr semaphore;
    test_error(new_semaphore(test_env, &semaphore), "creating a semaphore");
    for (enum command_kind kind = SIGNAL; kind <= WAIT; kind++) {
        const char *situation = text("the binary type alone, after a %s", kind == SIGNAL ? "signal" : "wait");
        test_error(execute(command_on(test_env, kind, semaphore)), "running a valid command");
        check_semaphore_queries(test_env, semaphore,
                                (struct creation){ situation, plain, .count = ARRAY_COUNT(plain) });
    }
    return TEST_PASS;
}

TEST(semaphore_queries_two_devices, USES_SEMAPHORES,
     .summary = "In a context of two devices, the queries name the listed one")
{
    struct test_env pair[2];
    test_error(in_two_device_context(device, SEMAPHORES, pair), "creating a context of two devices");
    const cl_properties listed[] = { BINARY_TYPE, device_list_token(test_env), DEVICE_PROPERTY(device), 0, 0 };
    check_queries(pair[0], "one of the context's two devices", listed, ARRAY_COUNT(listed));
    return TEST_PASS;
}

TEST(semaphore_query_errors, USES_SEMAPHORES, .summary = "Queries, retain and release refuse NULL and unknown names")
{
    const char *null = "a NULL semaphore";
    cl_ulong value[8];
    cl_semaphore_khr semaphore;
    expect_error(semaphore_null_refused, "clGetSemaphoreInfoKHR", null,
                 clGetSemaphoreInfoKHR(NULL, CL_SEMAPHORE_TYPE_KHR, sizeof value, value, NULL),
                 CL_INVALID_SEMAPHORE_KHR);
    expect_error(semaphore_null_refused, "clRetainSemaphoreKHR", null, clRetainSemaphoreKHR(NULL),
                 CL_INVALID_SEMAPHORE_KHR);
    expect_error(semaphore_null_refused, "clReleaseSemaphoreKHR", null, clReleaseSemaphoreKHR(NULL),
                 CL_INVALID_SEMAPHORE_KHR);
    test_error(new_semaphore(test_env, &semaphore), "creating a semaphore");
    expect_error(semaphore_query_unknown, "clGetSemaphoreInfoKHR", "a name that is no query",
                 clGetSemaphoreInfoKHR(semaphore, UNKNOWN_TOKEN, sizeof value, value, NULL), CL_INVALID_VALUE);
    return TEST_PASS;
}

TEST(semaphore_payload, USES_SEMAPHORES, .summary = "The payload follows signals and waits")
{
    /* A binary semaphore ignores the payloads that it is given. */
    static const cl_semaphore_payload_khr ignored[] = { 7, 9 };
    cl_semaphore_khr semaphore;
    test_error(new_semaphore(test_env, &semaphore), "creating a semaphore");
    if (!check_outcome(semaphore_payload_value, PAYLOAD_QUERY, "payload 0 when new", payload_is(semaphore, 0)))
        return TEST_FAIL;
    for (int round = 0; round < 2; round++) {
        struct work signal = command_on(test_env, SIGNAL, semaphore);
        struct work wait = command_on(test_env, WAIT, semaphore);
        command_of(signal)->payloads = round ? &ignored[0] : NULL;
        command_of(wait)->payloads = round ? &ignored[1] : NULL;
        test_error(execute(signal), "signaling a semaphore");
        if (!check_outcome(semaphore_payload_value, PAYLOAD_QUERY,
                           round ? "payload 1 after a signal with a payload list" : "payload 1 after a signal",
                           payload_is(semaphore, 1)))
            return TEST_FAIL;
        /* Only now, so that a signal which does nothing is named before any wait can hang. */
        test_error(needs_waits(&test_env), "seeing a wait complete");
        test_error(execute(wait), "waiting on a signaled semaphore");
        check_outcome(semaphore_payload_reset, PAYLOAD_QUERY, "payload 0 after a wait", payload_is(semaphore, 0));
    }
    return TEST_PASS;
}

static struct test_outcome check_pending_payload(struct test_env env, enum gating gating)
{
    struct held_signal signal;
    TRY(hold_new_signal(env, gating, &signal));
    let_device_run(signal.pacer);
    cl_ulong payload = pending_payload_of(signal.semaphore);
    if (payload == NO_PAYLOAD)
        log_info("the query had not returned, so the payload was not seen while the signal was held back");
    /* A signal that has completed by now is another test's finding. */
    else if (!work_has_run(signal.background))
        check_that(semaphore_signaled_on_completion, command_function(SIGNAL), payload != 1,
                   gating == BY_EVENT_LIST ? "payload 0 while an event in the signal's wait list is incomplete"
                                           : "payload 0 while the work before the signal is incomplete",
                   payload_text(payload));
    TRY(open_gate(signal.gate));
    return finish_background(signal.background);
}

TEST(semaphore_payload_pending, USES_WAITS, .cost = 1, .summary = "The payload stays 0 until the signal has run")
{
    if (!payload_is_reliable(test_env))
        return skip_test(UNRELIABLE_PAYLOAD);
    test_error(check_pending_payload(test_env, BY_EARLIER_WORK), "a signal behind earlier work");
    test_error(check_pending_payload(test_env, BY_EVENT_LIST), "a signal with a wait list");
    return TEST_PASS;
}

static void check_references(cl_semaphore_khr semaphore, const char *situation, cl_uint expected)
{
    cl_uint count = 0;
    if (clGetSemaphoreInfoKHR(semaphore, CL_SEMAPHORE_REFERENCE_COUNT_KHR, sizeof count, &count, NULL) == CL_SUCCESS)
        check_that(semaphore_reference_count, "CL_SEMAPHORE_REFERENCE_COUNT_KHR", count == expected,
                   text("%u %s", expected, situation), text("%u", count));
}

TEST(semaphore_retain, USES_WAITS, .summary = "A semaphore that was retained survives a release")
{
    cl_semaphore_khr semaphore;
    test_error(new_semaphore(test_env, &semaphore), "creating a semaphore");
    check_references(semaphore, "when new", 1);
    test_error(clRetainSemaphoreKHR(semaphore), "retaining a semaphore");
    check_references(semaphore, "after a retain", 2);
    test_error(clReleaseSemaphoreKHR(semaphore), "releasing a retained semaphore");
    check_references(semaphore, "after a retain and a release", 1);
    test_error(submit(command_on(test_env, SIGNAL, semaphore)), "signaling it after that");
    test_error(execute(command_on(test_env, WAIT, semaphore)), "waiting on it after that");
    test_error(clReleaseSemaphoreKHR(semaphore), "releasing a semaphore's last reference");
    return TEST_PASS;
}

struct last_release {
    cl_semaphore_khr semaphore;
    cl_int error;
};

static void release_last(void *argument)
{
    struct last_release *release = argument;
    release->error = clReleaseSemaphoreKHR(release->semaphore);
}

TEST(semaphore_release_in_use, USES_WAITS, .summary = "Queued commands keep a released semaphore alive")
{
    struct test_env waiter = test_env;
    struct held_signal signal;
    test_error(use_new_queue(&waiter, 0), "creating a queue");
    test_error(hold_new_signal(test_env, BY_EVENT_LIST, &signal), "holding a signal back");
    struct background *wait =
        enqueue_in_background((struct background){ .work = command_on(waiter, WAIT, signal.semaphore) });
    let_device_run(signal.pacer);

    /* A call that blocks still needs the handle, and a wait that did not wait is another test's finding. */
    bool held = is_enqueued(signal.background) && is_enqueued(wait) && !work_has_run(wait);
    struct last_release *release = scratch(sizeof *release);
    release->semaphore = signal.semaphore;
    /* Nothing forbids the release to block until those commands have run. */
    struct task *releasing = held ? task_start(release_last, release) : NULL;
    if (held) {
        task_ends_within(releasing, PATIENCE_MILLISECONDS);
        let_device_run(signal.pacer);
        check_that(semaphore_outlives_release, "clReleaseSemaphoreKHR", !work_has_run(wait),
                   "a wait that still waits for its signal", "the release completed it");
    }
    test_error(open_gate(signal.gate), "completing a user event");
    if (held) {
        task_join(releasing);
    } else {
        log_info("the calls had not left a pending wait, so the semaphore was released after its signal was let go");
        task_join(signal.background->task);
        task_join(wait->task);
        release_last(release);
    }
    check_error(semaphore_outlives_release, "clReleaseSemaphoreKHR", "a semaphore with queued commands", release->error,
                CL_SUCCESS);
    test_error(finish_background(signal.background), "signaling a released semaphore");
    test_error(finish_background(wait), "waiting on a released semaphore");
    return TEST_PASS;
}
