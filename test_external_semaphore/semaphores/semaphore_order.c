/* That waits and signals really order work. */
#include "support/gates.h"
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
    struct side signaler;
    struct side waiter;
    enum gating gating;
    bool out_of_order; /* barriers or events, by the gating, give the order that the queues do not */
    bool wait_first;
    bool used;                    /* `late` has been waited on before */
    cl_semaphore_khr late;        /* the one that is signaled behind the gate */
    const cl_semaphore_khr *list; /* all that the wait names, if it is more than `late` */
    cl_uint count;
    const struct rule *wait_rule; /* that an early wait breaks */

    struct pacer *pacer;
    cl_mem source;
    cl_mem target;
    cl_mem unrelated; /* drivers order commands that share a buffer by themselves, which would hide a fault */
    cl_event later_work;
};

static cl_int enqueue_later_work(struct background *wait)
{
    struct handover *handover = wait->data;
    cl_command_queue queue = handover->waiter.queue;
    const cl_uint word = 0;
    const cl_event *after = handover->out_of_order && handover->gating == BY_EVENT_LIST ? &wait->event : NULL;
    cl_int error = handover->out_of_order && !after ? clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL) : CL_SUCCESS;
    if (error == CL_SUCCESS)
        error = clEnqueueFillBuffer(queue, handover->unrelated, &word, sizeof word, 0, sizeof word, after ? 1 : 0,
                                    after, &handover->later_work);
    if (error == CL_SUCCESS)
        error = clEnqueueCopyBuffer(queue, handover->source, handover->target, 0, 0, DATA_BYTES, after ? 1 : 0, after,
                                    NULL);
    return error;
}

static bool new_buffer(struct side side, cl_mem *buffer)
{
    cl_int error = CL_SUCCESS;
    *buffer = clCreateBuffer(side.context, CL_MEM_COPY_HOST_PTR, DATA_BYTES, scratch(DATA_BYTES), &error);
    return succeeded(error, "creating a buffer");
}

static bool check_buffer(struct side side, cl_mem buffer, const char *situation, const cl_uint *expected)
{
    cl_uint *actual = scratch(DATA_BYTES);
    return succeeded(clFinish(side.queue), "finishing the waiting queue") &&
           succeeded(clEnqueueReadBuffer(side.queue, buffer, CL_TRUE, 0, DATA_BYTES, actual, 0, NULL, NULL),
                     "reading the result") &&
           check_words(&rule_semaphore_data_visible, command_function(WAIT), situation, expected, actual, DATA_BYTES);
}

/* Makes the buffers, and runs the later work once without a wait, for the reason that gates.h gives. */
static bool rehearse(struct handover *handover)
{
    struct handover plain = { .waiter = handover->waiter };
    if (!new_buffer(plain.waiter, &plain.source) || !new_buffer(plain.waiter, &plain.target) ||
        !new_buffer(plain.waiter, &plain.unrelated))
        return false;
    handover->source = plain.source;
    handover->target = plain.target;
    handover->unrelated = plain.unrelated;
    return succeeded(enqueue_later_work(&(struct background){ .data = &plain }), "filling and copying buffers") &&
           succeeded(clFinish(plain.waiter.queue), "finishing the queue");
}

/* Enqueues what comes before the signal, and gives the gate. */
static cl_event enqueue_earlier_work(struct handover *handover, const cl_uint *data, struct command *signal)
{
    struct side side = handover->signaler;
    cl_event gate = shut_gate(side, handover->gating, signal);
    bool gated = handover->gating == BY_EARLIER_WORK;
    if (!gate || !succeeded(clEnqueueWriteBuffer(side.queue, handover->source, gated ? CL_FALSE : CL_TRUE, 0,
                                                 DATA_BYTES, data, gated ? 1 : 0, gated ? &gate : NULL, NULL),
                            "writing the data"))
        return NULL;
    if (handover->out_of_order && gated &&
        !succeeded(clEnqueueBarrierWithWaitList(side.queue, 0, NULL, NULL), "enqueueing a barrier"))
        return NULL;
    return gate;
}

/* Each check presumes those before it, so that one fault has one finding. */
static bool check_nothing_ran(const struct handover *handover, struct background *signal, struct background *wait)
{
    /* Last to first: what has completed explains all that was seen after it. */
    bool waiting = side_is_enqueued(wait);
    bool work_ran = waiting && side_is_complete(handover->later_work);
    bool wait_ran = waiting && side_is_complete(wait->event);
    bool signal_ran = signal && side_is_enqueued(signal) && side_is_complete(signal->event);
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

static bool hand_over(struct handover *handover)
{
    const cl_uint *data = side_new_pattern(DATA_BYTES, 0);
    struct command signal_command = signal_of(handover->signaler, &handover->late);
    struct background later = { .command = wait_for(handover->waiter, &handover->late),
                                .then = enqueue_later_work,
                                .data = handover };
    if (handover->list) {
        later.command.semaphores = handover->list;
        later.command.count = handover->count;
    }
    if (!handover->late || !rehearse(handover))
        return false;
    cl_event gate = enqueue_earlier_work(handover, data, &signal_command);
    if (!gate)
        return false;

    struct background *signal = NULL;
    cl_ulong payload = handover->used ? payload_of(handover->late) : 0;
    if (!handover->wait_first) {
        signal = side_enqueue_in_background((struct background){ .command = signal_command });
        if (task_ends_within(signal->task, 0) && !signal->enqueued)
            return false;
    }
    struct background *wait = NULL;
    bool held = true;
    if (!signal || !handover->used || may_wait_again(side_is_enqueued(signal), payload)) {
        wait = side_enqueue_in_background(later);
        side_let_device_run(handover->pacer);
        held = check_nothing_ran(handover, signal, wait);
    }
    side_open_gate(gate);
    bool signaled = signal ? side_finish_background(signal) : execute(signal_command);
    if (!wait && signaled)
        wait = side_enqueue_in_background(later);
    return wait && side_finish_background(wait) && signaled && held &&
           check_buffer(handover->waiter, handover->target, "as written before the signal", data);
}

static bool begin_reuse(void)
{
    return step_begin_shared(SEMAPHORES, "using a semaphore again");
}

/* A driver that hangs in one of these ways costs one timeout, however many tests would meet it. */
static bool check_handover(struct handover *handover)
{
    if (handover->wait_first ? !step_begin(SEMAPHORES, "waiting before the signal is enqueued")
                             : !(handover->used ? begin_reuse() : begin_held_wait()))
        return false;
    bool passed = hand_over(handover);
    step_end();
    return passed;
}

/* Between two new queues, with a new semaphore. */
static int new_handover(struct side side, cl_command_queue_properties properties, enum gating gating,
                        struct handover *handover)
{
    *handover = (struct handover){ .gating = gating,
                                   .out_of_order = properties != 0,
                                   .late = new_semaphore(side),
                                   .wait_rule = &rule_semaphore_wait_waits,
                                   .pacer = side_new_pacer(side) };
    if (!handover->pacer)
        return TEST_FAIL;
    test_step(with_new_queue(side, properties, &handover->signaler));
    return with_new_queue(side, properties, &handover->waiter);
}

/* Tests of finer points begin with this, and end if it fails. */
static int check_plain_handover(struct side side, struct handover *handover)
{
    test_step(new_handover(side, 0, BY_EARLIER_WORK, handover));
    return check_handover(handover) ? TEST_PASS : TEST_FAIL;
}

WAITING_TEST(semaphore_order, .summary = "A wait holds back later work until earlier work and its signal have run")
{
    struct handover handover;
    return check_plain_handover(side, &handover);
}

WAITING_TEST(semaphore_signal_event_list, .summary = "A signal comes after the events in its wait list")
{
    struct handover handover;
    test_step(new_handover(side, 0, BY_EVENT_LIST, &handover));
    return check_handover(&handover) ? TEST_PASS : TEST_FAIL;
}

WAITING_TEST(semaphore_wait_event_list, .summary = "A signaled wait still comes after its events and earlier work")
{
    cl_semaphore_khr semaphores[] = { new_semaphore(side), new_semaphore(side) };
    if (!semaphores[0] || !semaphores[1] || !execute(signal_of(side, &semaphores[0])) ||
        !execute(signal_of(side, &semaphores[1])))
        return TEST_FAIL;
    check_command_is_held(&rule_semaphore_after_event_list, side, BY_EVENT_LIST, wait_for(side, &semaphores[0]));
    check_command_is_held(&rule_semaphore_after_earlier_work, side, BY_EARLIER_WORK, wait_for(side, &semaphores[1]));
    return TEST_PASS;
}

WAITING_TEST(semaphore_wait_first, .summary = "A wait that is enqueued before its signal waits for it")
{
    struct handover handover;
    test_step(check_plain_handover(side, &handover));
    handover.late = new_semaphore(side);
    handover.wait_first = true;
    handover.wait_rule = &rule_semaphore_wait_before_signal;
    return check_handover(&handover) ? TEST_PASS : TEST_FAIL;
}

WAITING_TEST(semaphore_reuse, .summary = "Each use of a semaphore needs a signal of its own")
{
    struct handover handover;
    test_step(check_plain_handover(side, &handover));
    handover.wait_rule = &rule_semaphore_wait_consumes;
    handover.used = true;
    /* The second use swaps the queues, and the third swaps them back. */
    for (int use = 2; use <= 3; use++) {
        struct side signaler = handover.waiter;
        handover.waiter = handover.signaler;
        handover.signaler = signaler;
        if (!check_handover(&handover))
            return TEST_FAIL;
    }
    return TEST_PASS;
}

static bool new_semaphores(struct side side, cl_semaphore_khr *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        list[i] = new_semaphore(side);
        if (!list[i])
            return false;
    }
    return true;
}

WAITING_TEST(semaphore_wait_several, .summary = "A wait on several semaphores waits for each, and uses each up")
{
    struct handover handover;
    cl_semaphore_khr list[SEVERAL];
    test_step(check_plain_handover(side, &handover));
    handover.wait_rule = &rule_semaphore_wait_all;
    handover.list = list;
    handover.count = SEVERAL;
    for (size_t late = 0; late < SEVERAL; late++) {
        if (!new_semaphores(side, list, SEVERAL))
            return TEST_FAIL;
        for (size_t i = 0; i < SEVERAL; i++) {
            if (i != late && !execute(signal_of(side, &list[i])))
                return TEST_FAIL;
        }
        handover.late = list[late];
        if (!check_handover(&handover))
            return TEST_FAIL;
    }
    bool has_witness = payload_is_reset(side);
    handover.wait_rule = &rule_semaphore_wait_consumes;
    handover.used = true;
    handover.list = NULL;
    for (size_t i = 0; i < SEVERAL; i++) {
        handover.late = list[i];
        if (has_witness &&
            !check_payload(&rule_semaphore_wait_consumes, command_function(WAIT),
                           text("for semaphore %zu of %d, as after a wait on one", i + 1, SEVERAL), list[i], 0))
            return TEST_FAIL;
        if (!check_handover(&handover))
            return TEST_FAIL;
    }
    return TEST_PASS;
}

WAITING_TEST(semaphore_signal_several, .summary = "A signal of several semaphores signals each of them")
{
    cl_semaphore_khr list[SEVERAL] = { NULL };
    struct command signal = signal_of(side, list);
    signal.count = SEVERAL;
    if (!new_semaphores(side, list, SEVERAL) || !execute(signal))
        return TEST_FAIL;
    /* The payload names the fault at once, where a wait could only hang. */
    bool has_witness = payload_is_reliable(side);
    for (size_t i = 0; i < SEVERAL; i++) {
        if (has_witness && !check_payload(&rule_semaphore_signal_all, command_function(SIGNAL),
                                          text("for semaphore %zu of %d", i + 1, SEVERAL), list[i], 1))
            continue;
        if (!execute(wait_for(side, &list[i])))
            return TEST_FAIL;
    }
    return TEST_PASS;
}

WAITING_TEST(semaphore_out_of_order, .summary = "Semaphores order out-of-order queues, with barriers and with events")
{
    const cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if (!(device_fact(side.device, CL_DEVICE_QUEUE_PROPERTIES) & out_of_order))
        return skip_test("the device has no out-of-order queues");
    struct handover handover;
    test_step(new_handover(side, out_of_order, BY_EARLIER_WORK, &handover));
    if (!check_handover(&handover))
        return TEST_FAIL;
    test_step(new_handover(side, out_of_order, BY_EVENT_LIST, &handover));
    if (!check_handover(&handover))
        return TEST_FAIL;

    /* In one queue, nothing but the semaphore keeps the wait behind the signal. */
    cl_semaphore_khr semaphore = new_semaphore(side);
    struct command command = signal_of(handover.signaler, &semaphore);
    cl_event gate = semaphore ? shut_gate(handover.signaler, BY_EVENT_LIST, &command) : NULL;
    if (!gate)
        return TEST_FAIL;
    struct background *signal = side_enqueue_in_background((struct background){ .command = command });
    struct background *wait = NULL;
    /* A queue may run in order, so the wait must not get in front of the signal. */
    if (side_is_enqueued(signal)) {
        wait = side_enqueue_in_background((struct background){ .command = wait_for(handover.signaler, &semaphore) });
        side_let_device_run(handover.pacer);
        check_that(semaphore_wait_waits, command_function(WAIT),
                   !side_is_enqueued(wait) || !side_is_complete(wait->event),
                   "no completion while the signal in the same queue is held back", "its event completed");
    } else {
        log_info("the signal's call blocks, so no wait was put behind it in the same queue");
    }
    side_open_gate(gate);
    bool signaled = side_finish_background(signal);
    return (!wait || side_finish_background(wait)) && signaled ? TEST_PASS : TEST_FAIL;
}

static int run_relay(struct side side)
{
    struct side sides[RELAY_QUEUES];
    cl_mem buffers[RELAY_QUEUES];
    cl_semaphore_khr ready[RELAY_QUEUES];
    for (size_t i = 0; i < RELAY_QUEUES; i++) {
        test_step(with_new_queue(side, 0, &sides[i]));
        if (!new_buffer(side, &buffers[i]) || !new_semaphores(side, &ready[i], 1))
            return TEST_FAIL;
    }
    for (cl_uint round = 1; round <= RELAY_ROUNDS; round++) {
        const cl_uint *data = side_new_pattern(DATA_BYTES, round);
        test_error(clEnqueueWriteBuffer(sides[0].queue, buffers[0], CL_FALSE, 0, DATA_BYTES, data, 0, NULL, NULL),
                   "writing the data");
        for (size_t from = 0; from < RELAY_QUEUES; from++) {
            size_t to = (from + 1) % RELAY_QUEUES;
            if (!submit(signal_of(sides[from], &ready[from])) || !submit(wait_for(sides[to], &ready[from])))
                return TEST_FAIL;
            if (to != 0)
                test_error(
                    clEnqueueCopyBuffer(sides[to].queue, buffers[from], buffers[to], 0, 0, DATA_BYTES, 0, NULL, NULL),
                    "passing the data on");
        }
        if (!check_buffer(sides[0], buffers[RELAY_QUEUES - 1], text("in round %u", round), data))
            return TEST_FAIL;
    }
    return TEST_PASS;
}

WAITING_TEST(semaphore_relay, .summary = "Data goes round a ring of queues that only reused semaphores order")
{
    struct handover handover;
    test_step(check_plain_handover(side, &handover));
    if (!begin_reuse())
        return TEST_FAIL;
    int result = run_relay(side);
    step_end();
    return result;
}
