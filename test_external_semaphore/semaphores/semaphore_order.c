/* That waits and signals really order work. */
#include "support/semaphores.h"

RULE(semaphore_after_earlier_work, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal completes after the earlier commands of an in-order queue, and after a barrier.");
RULE(semaphore_after_event_list, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal completes after each event in its wait list.");
RULE(semaphore_wait_waits, .level = MUST, .spec = "api#clEnqueueWaitSemaphoresKHR",
     .text = "A wait does not complete before the semaphore's signal has run.");
RULE(semaphore_wait_before_signal, .level = MUST, .spec = "api#clEnqueueWaitSemaphoresKHR",
     .text = "A wait on a new semaphore waits, or blocks in its call, although no signal is enqueued yet.");
RULE(semaphore_wait_holds_later_work, .level = MUST, .spec = "api#clEnqueueWaitSemaphoresKHR",
     .text = "Commands that follow a wait in an in-order queue, or depend on it, do not run before it completes.");
RULE(semaphore_wait_consumes, .level = MUST, .spec = "api#clEnqueueWaitSemaphoresKHR",
     .text = "A wait uses up the signal, so the next wait needs a signal of its own.");
RULE(semaphore_wait_all, .level = MUST, .spec = "api#clEnqueueWaitSemaphoresKHR",
     .text = "A wait on several semaphores completes only after all of them are signaled.");
RULE(semaphore_signal_all, .level = MUST, .spec = "api#clEnqueueSignalSemaphoresKHR",
     .text = "A signal of several semaphores signals each of them.");
RULE(semaphore_data_visible, .level = MUST, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "What was written before a signal is read after its wait.");

enum { DATA_BYTES = 16384, SEVERAL = 3, RELAY_QUEUES = 4, RELAY_ROUNDS = 25 };

/* One queue writes data and signals, held back by a gate. Another waits, and then copies the data. */
struct handover {
    struct test_env signaler;
    struct test_env waiter;
    enum gating gating;
    bool out_of_order; /* barriers or events, by the gating, give the order that the queues do not */
    bool wait_first;
    bool used;                    /* `late` has been waited on before */
    cl_semaphore_khr late;        /* the one that is signaled behind the gate */
    const cl_semaphore_khr *list; /* the SEVERAL that the wait names, if it is more than `late` */
    const struct rule *wait_rule; /* that an early wait breaks */
    struct work pacer;

    /* Set for each run. */
    struct work wait;
    cl_mem source;
    cl_mem target;
    struct work unrelated; /* drivers order commands that share a buffer by themselves, which would hide a fault */
    cl_event later_work;
};

static cl_int enqueue_copy(const struct handover *handover, const cl_event *after)
{
    return clEnqueueCopyBuffer(handover->waiter.queue, handover->source, handover->target, 0, 0, DATA_BYTES,
                               after ? 1 : 0, after, NULL);
}

static cl_int enqueue_wait_and_later_work(const struct work *work, cl_event *event)
{
    struct handover *handover = work->data;
    struct work unrelated = handover->unrelated;
    cl_int error = handover->wait.enqueue(&handover->wait, event);
    if (handover->out_of_order && handover->gating == BY_EVENT_LIST) {
        unrelated.wait_count = 1;
        unrelated.wait_list = event;
    } else if (handover->out_of_order && error == CL_SUCCESS) {
        error = clEnqueueBarrierWithWaitList(work->queue, 0, NULL, NULL);
    }
    if (error == CL_SUCCESS)
        error = unrelated.enqueue(&unrelated, &handover->later_work);
    return error == CL_SUCCESS ? enqueue_copy(handover, unrelated.wait_list) : error;
}

static struct test_outcome check_data(struct test_env env, cl_mem buffer, const void *expected)
{
    TRY(clFinish(env.queue));
    return stop_unless(check_outcome(semaphore_data_visible, command_function(WAIT),
                                     "what was written before the signal",
                                     buffer_holds(env, buffer, 0, expected, DATA_BYTES)));
}

/* Runs the later work once without a wait, for the reason that ordering.h gives. */
static struct test_outcome prepare_later_work(struct handover *handover)
{
    const struct test_env env = handover->waiter;
    handover->wait =
        handover->list ? command_on_list(env, WAIT, handover->list, SEVERAL) : command_on(env, WAIT, handover->late);
    TRY(new_buffer(env, DATA_BYTES, scratch(DATA_BYTES), &handover->source));
    TRY(new_buffer(env, DATA_BYTES, scratch(DATA_BYTES), &handover->target));
    TRY(enqueue_copy(handover, NULL));
    return new_small_work(env, &handover->unrelated);
}

static struct test_outcome enqueue_earlier_work(const struct handover *handover, const void *data, struct work *signal,
                                                cl_event *gate)
{
    cl_command_queue queue = handover->signaler.queue;
    bool gated = handover->gating == BY_EARLIER_WORK;
    TRY(hold_back(handover->signaler, handover->gating, signal, gate));
    TRY(clEnqueueWriteBuffer(queue, handover->source, !gated, 0, DATA_BYTES, data, gated, gated ? gate : NULL, NULL));
    return handover->out_of_order && gated ? outcome_of(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL))
                                           : OUTCOME_OK;
}

/* Each check presumes those before it, so that one fault has one finding. */
static bool check_nothing_ran(const struct handover *handover, struct background *signal, struct background *wait)
{
    /* Last to first: what has completed explains all that was seen after it. */
    bool work_ran = is_enqueued(wait) && is_complete(handover->later_work);
    bool wait_ran = work_has_run(wait);
    bool signal_ran = signal && work_has_run(signal);
    bool listed = handover->gating == BY_EVENT_LIST;
    return check_rule(listed ? &rule_semaphore_after_event_list : &rule_semaphore_after_earlier_work,
                      command_function(SIGNAL), !signal_ran,
                      listed ? "no signal while an event in its wait list is incomplete"
                             : "no signal while earlier work is incomplete",
                      "its event completed") &&
           check_rule(handover->wait_rule, command_function(WAIT), !wait_ran,
                      signal ? "no completion while the signal is held back" : "no completion without a signal",
                      "its event completed") &&
           check_that(semaphore_wait_holds_later_work, command_function(WAIT), !work_ran,
                      "no later command runs while the wait is incomplete", "one completed");
}

static struct test_outcome hand_over(struct handover *handover)
{
    const void *data = new_pattern(DATA_BYTES, 0);
    const struct background later = { .work = { handover->waiter.queue, enqueue_wait_and_later_work,
                                                .data = handover } };
    const cl_ulong payload = handover->used ? payload_of(handover->late) : 0;
    struct work signaling = command_on(handover->signaler, SIGNAL, handover->late);
    cl_event gate;
    TRY(prepare_later_work(handover));
    TRY(enqueue_earlier_work(handover, data, &signaling, &gate));

    struct background *signal = NULL;
    struct background *wait = NULL;
    bool held = true;
    if (!handover->wait_first) {
        signal = enqueue_in_background((struct background){ .work = signaling });
        TRY(outcome_so_far(signal));
    }
    if (!signal || !handover->used || may_wait_again(is_enqueued(signal), payload)) {
        wait = enqueue_in_background(later);
        let_device_run(handover->pacer);
        held = check_nothing_ran(handover, signal, wait);
    }
    TRY(open_gate(gate));
    TRY(signal ? finish_background(signal) : execute(signaling));
    TRY(finish_background(wait ? wait : enqueue_in_background(later)));
    TRY(stop_unless(held));
    return check_data(handover->waiter, handover->target, data);
}

static bool begin_reuse(void)
{
    return step_begin_shared(SEMAPHORES, "using a semaphore again");
}

/* A driver that hangs in one of these ways costs one time-out, however many tests would meet it. */
static struct test_outcome check_handover(struct handover handover)
{
    if (handover.wait_first)
        TRY(stop_unless(step_begin(SEMAPHORES, "waiting before the signal is enqueued")));
    else
        TRY(stop_unless(handover.used ? begin_reuse() : begin_held_wait()));
    return end_step_with(hand_over(scratch_copy(&handover, sizeof handover)));
}

/* Between two new queues, with a new semaphore. Tests of finer points begin with this, and end if it fails. */
static struct test_outcome check_first_handover(struct test_env env, cl_command_queue_properties properties,
                                                enum gating gating, struct handover *handover)
{
    *handover = (struct handover){ env, env, gating, properties != 0, .wait_rule = &rule_semaphore_wait_waits };
    TRY(new_semaphore(env, &handover->late));
    TRY(new_pacer(env, &handover->pacer));
    TRY(use_new_queue(&handover->signaler, properties));
    TRY(use_new_queue(&handover->waiter, properties));
    return check_handover(*handover);
}

#define HANDING_OVER "handing data over by a semaphore"

TEST(semaphore_order, USES_WAITS, .summary = "A wait holds back later work until earlier work and its signal have run")
{
    struct handover handover;
    return test_result(check_first_handover(test_env, 0, BY_EARLIER_WORK, &handover), HANDING_OVER);
}

TEST(semaphore_signal_event_list, USES_WAITS, .summary = "A signal comes after the events in its wait list")
{
    struct handover handover;
    return test_result(check_first_handover(test_env, 0, BY_EVENT_LIST, &handover), HANDING_OVER);
}

/* All but the one at `unsignaled` are signaled. */
static struct test_outcome new_semaphores(struct test_env env, cl_semaphore_khr *list, size_t count, size_t unsignaled)
{
    for (size_t i = 0; i < count; i++) {
        TRY(new_semaphore(env, &list[i]));
        if (i != unsignaled)
            TRY(execute(command_on(env, SIGNAL, list[i])));
    }
    return OUTCOME_OK;
}

TEST(semaphore_wait_event_list, USES_WAITS, .summary = "A signaled wait still comes after its events and earlier work")
{
    cl_semaphore_khr list[2];
    test_error(new_semaphores(test_env, list, 2, SIZE_MAX), "signaling semaphores");
    check_outcome(semaphore_after_event_list, command_function(WAIT), "completion after its wait list",
                  work_is_held(test_env, BY_EVENT_LIST, command_on(test_env, WAIT, list[0])));
    check_outcome(semaphore_after_earlier_work, command_function(WAIT), "completion after earlier work",
                  work_is_held(test_env, BY_EARLIER_WORK, command_on(test_env, WAIT, list[1])));
    return TEST_PASS;
}

TEST(semaphore_wait_first, USES_WAITS, .summary = "A wait that is enqueued before its signal waits for it")
{
    struct handover handover;
    test_error(check_first_handover(test_env, 0, BY_EARLIER_WORK, &handover), HANDING_OVER);
    test_error(new_semaphore(test_env, &handover.late), "creating a semaphore");
    handover.wait_first = true;
    handover.wait_rule = &rule_semaphore_wait_before_signal;
    test_error(check_handover(handover), "waiting before the signal is enqueued");
    return TEST_PASS;
}

TEST(semaphore_reuse, USES_WAITS, .summary = "Each use of a semaphore needs a signal of its own")
{
    struct handover handover;
    test_error(check_first_handover(test_env, 0, BY_EARLIER_WORK, &handover), HANDING_OVER);
    handover.wait_rule = &rule_semaphore_wait_consumes;
    handover.used = true;
    /* The second use swaps the queues, and the third swaps them back. */
    for (int use = 2; use <= 3; use++) {
        struct test_env signaler = handover.waiter;
        handover.waiter = handover.signaler;
        handover.signaler = signaler;
        test_error(check_handover(handover), "using a semaphore again");
    }
    return TEST_PASS;
}

TEST(semaphore_wait_several, USES_WAITS, .start = START_FIRST,
     .summary = "A wait on several semaphores waits for each, and uses each up")
{
    struct handover handover;
    cl_semaphore_khr list[SEVERAL];
    test_error(check_first_handover(test_env, 0, BY_EARLIER_WORK, &handover), HANDING_OVER);
    handover.wait_rule = &rule_semaphore_wait_all;
    handover.list = list;
    for (size_t late = 0; late < SEVERAL; late++) {
        test_error(new_semaphores(test_env, list, SEVERAL, late), "signaling semaphores");
        handover.late = list[late];
        test_error(check_handover(handover), "waiting on several semaphores");
    }
    bool has_payload = payload_is_reset(test_env);
    handover.wait_rule = &rule_semaphore_wait_consumes;
    handover.used = true;
    handover.list = NULL;
    for (size_t i = 0; i < SEVERAL; i++) {
        handover.late = list[i];
        if (has_payload &&
            !check_outcome(semaphore_wait_consumes, command_function(WAIT),
                           text("payload 0 for semaphore %zu of %d, as after a wait on one", i + 1, SEVERAL),
                           payload_is(list[i], 0)))
            return TEST_FAIL;
        test_error(check_handover(handover), "using a semaphore again");
    }
    return TEST_PASS;
}

TEST(semaphore_signal_several, USES_WAITS, .summary = "A signal of several semaphores signals each of them")
{
    cl_semaphore_khr list[SEVERAL];
    for (size_t i = 0; i < SEVERAL; i++)
        test_error(new_semaphore(test_env, &list[i]), "creating a semaphore");
    test_error(execute(command_on_list(test_env, SIGNAL, list, SEVERAL)), "signaling several semaphores");
    /* The payload names the fault at once, where a wait could only hang. */
    bool has_payload = payload_is_reliable(test_env);
    for (size_t i = 0; i < SEVERAL; i++) {
        if (!has_payload ||
            check_outcome(semaphore_signal_all, command_function(SIGNAL),
                          text("payload 1 for semaphore %zu of %d", i + 1, SEVERAL), payload_is(list[i], 1)))
            test_error(execute(command_on(test_env, WAIT, list[i])), "waiting on one of them");
    }
    return TEST_PASS;
}

/* In one out-of-order queue, nothing but the semaphore keeps the wait behind the signal. */
static struct test_outcome check_within_queue(struct test_env env)
{
    struct held_signal signal;
    struct background *wait = NULL;
    TRY(hold_new_signal(env, BY_EVENT_LIST, &signal));
    /* A queue may run in order, so the wait must not get in front of the signal. */
    if (is_enqueued(signal.background)) {
        wait = enqueue_in_background((struct background){ .work = command_on(env, WAIT, signal.semaphore) });
        let_device_run(signal.pacer);
        check_that(semaphore_wait_waits, command_function(WAIT), !work_has_run(wait),
                   "no completion while the signal in the same queue is held back", "its event completed");
    } else {
        log_info("the signal's call blocks, so no wait was put behind it in the same queue");
    }
    TRY(open_gate(signal.gate));
    TRY(finish_background(signal.background));
    return wait ? finish_background(wait) : OUTCOME_OK;
}

TEST(semaphore_out_of_order, USES_WAITS,
     .summary = "Semaphores order out-of-order queues, with barriers and with events")
{
    const cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if (!(device_fact(device, CL_DEVICE_QUEUE_PROPERTIES) & out_of_order))
        return skip_test("the device has no out-of-order queues");
    struct handover handover;
    test_error(check_first_handover(test_env, out_of_order, BY_EARLIER_WORK, &handover), HANDING_OVER " and barriers");
    test_error(check_first_handover(test_env, out_of_order, BY_EVENT_LIST, &handover), HANDING_OVER " and events");
    test_error(check_within_queue(handover.signaler), "signaling and waiting in one queue");
    return TEST_PASS;
}

static struct test_outcome run_relay(struct test_env env)
{
    struct test_env ring[RELAY_QUEUES];
    cl_mem buffers[RELAY_QUEUES];
    cl_semaphore_khr ready[RELAY_QUEUES];
    for (size_t i = 0; i < RELAY_QUEUES; i++) {
        ring[i] = env;
        TRY(use_new_queue(&ring[i], 0));
        TRY(new_buffer(env, DATA_BYTES, scratch(DATA_BYTES), &buffers[i]));
        TRY(new_semaphore(env, &ready[i]));
    }
    for (cl_uint round = 1; round <= RELAY_ROUNDS; round++) {
        const void *data = new_pattern(DATA_BYTES, round);
        TRY(clEnqueueWriteBuffer(ring[0].queue, buffers[0], CL_FALSE, 0, DATA_BYTES, data, 0, NULL, NULL));
        for (size_t from = 0; from < RELAY_QUEUES; from++) {
            size_t to = (from + 1) % RELAY_QUEUES;
            TRY(submit(command_on(ring[from], SIGNAL, ready[from])));
            TRY(submit(command_on(ring[to], WAIT, ready[from])));
            if (to != 0)
                TRY(clEnqueueCopyBuffer(ring[to].queue, buffers[from], buffers[to], 0, 0, DATA_BYTES, 0, NULL, NULL));
        }
        TRY(check_data(ring[0], buffers[RELAY_QUEUES - 1], data));
    }
    return OUTCOME_OK;
}

TEST(semaphore_relay, USES_WAITS, .summary = "Data goes round a ring of queues that only reused semaphores order")
{
    struct handover handover;
    test_error(check_first_handover(test_env, 0, BY_EARLIER_WORK, &handover), HANDING_OVER);
    if (!begin_reuse())
        return TEST_FAIL;
    test_error(end_step_with(run_relay(test_env)), "passing data round a ring of queues");
    return TEST_PASS;
}
