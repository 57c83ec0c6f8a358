#include "testlib.h"

/* Many short pauses, because load stretches each of them. */
enum { SETTLING_PAUSES = 15 };

static cl_int enqueue_small_fill(const struct work *work, cl_event *event)
{
    const cl_uint word = 0;
    return clEnqueueFillBuffer(work->queue, work->data, &word, sizeof word, 0, sizeof word, work->wait_count,
                               work->wait_list, event);
}

struct test_outcome new_small_work(struct test_env env, struct work *work)
{
    cl_mem buffer;
    TRY(new_buffer(env, sizeof(cl_uint), NULL, &buffer));
    *work = (struct work){ .queue = env.queue, .enqueue = enqueue_small_fill, .data = buffer };
    TRY(enqueue_small_fill(work, NULL));
    return outcome_of(clFinish(env.queue));
}

struct test_outcome new_gate(struct test_env env, cl_event *gate)
{
    cl_int error = CL_SUCCESS;
    *gate = clCreateUserEvent(env.context, &error);
    return outcome_of(error);
}

cl_int open_gate(cl_event gate)
{
    return clSetUserEventStatus(gate, CL_COMPLETE);
}

struct test_outcome new_complete_event(struct test_env env, cl_event *event)
{
    TRY(new_gate(env, event));
    return outcome_of(open_gate(*event));
}

struct test_outcome hold_back(struct test_env env, enum gating gating, struct work *work, cl_event *gate)
{
    TRY(new_gate(env, gate));
    if (gating == BY_EARLIER_WORK) {
        struct work earlier;
        TRY(new_small_work(env, &earlier));
        earlier.wait_count = 1;
        earlier.wait_list = gate;
        return outcome_of(enqueue_small_fill(&earlier, NULL));
    }
    cl_event *events = scratch(3 * sizeof(cl_event));
    events[1] = *gate;
    for (size_t i = 0; i < 3; i += 2) {
        TRY(new_gate(env, &events[i]));
        TRY(open_gate(events[i]));
    }
    work->wait_count = 3;
    work->wait_list = events;
    return OUTCOME_OK;
}

static struct test_outcome enqueue_and_flush(struct background *background)
{
    TRY(background->work.enqueue(&background->work, &background->event));
    if (background->next.enqueue)
        TRY(background->next.enqueue(&background->next, &background->next_event));
    return outcome_of(clFlush(background->work.queue));
}

static void run_background(void *argument)
{
    struct background *background = argument;
    background->outcome = enqueue_and_flush(background);
}

struct background *enqueue_in_background(struct background background)
{
    struct background *started = scratch_copy(&background, sizeof background);
    started->task = task_start(run_background, started);
    task_ends_within(started->task, PATIENCE_MILLISECONDS);
    return started;
}

bool is_enqueued(struct background *background)
{
    return task_ends_within(background->task, 0) && background->outcome.kind == OUTCOME_SUCCEEDED;
}

struct test_outcome outcome_so_far(struct background *background)
{
    return task_ends_within(background->task, 0) ? background->outcome : OUTCOME_OK;
}

bool work_has_run(struct background *background)
{
    return is_enqueued(background) && is_complete(background->event);
}

struct test_outcome finish_background(struct background *background)
{
    task_join(background->task);
    TRY(background->outcome);
    TRY(clWaitForEvents(1, &background->event));
    return background->next_event ? outcome_of(clWaitForEvents(1, &background->next_event)) : OUTCOME_OK;
}

struct test_outcome new_pacer(struct test_env env, struct work *pacer)
{
    TRY(use_new_queue(&env, 0));
    return new_small_work(env, pacer);
}

static void run_pacer(void *argument)
{
    const struct work *pacer = argument;
    if (enqueue_small_fill(pacer, NULL) == CL_SUCCESS)
        clFinish(pacer->queue);
}

void let_device_run(struct work pacer)
{
    /* A device may queue it behind the work that is held back, hence the thread. */
    task_ends_within(task_start(run_pacer, scratch_copy(&pacer, sizeof pacer)), LONG_PATIENCE_MILLISECONDS);
    for (int i = 0; i < SETTLING_PAUSES; i++)
        sleep_for(1);
}

struct status_reading {
    cl_event event;
    cl_int status;
};

static void read_status(void *argument)
{
    struct status_reading *reading = argument;
    if (!succeeded(clGetEventInfo(reading->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof reading->status,
                                  &reading->status, NULL),
                   "reading an event's status"))
        reading->status = CL_QUEUED;
}

bool is_complete(cl_event event)
{
    struct status_reading *reading = scratch_copy(&(struct status_reading){ event, CL_QUEUED }, sizeof *reading);
    return task_ends_within(task_start(read_status, reading), LONG_PATIENCE_MILLISECONDS) &&
           reading->status == CL_COMPLETE;
}

/* Watches the last command of `pair`. */
static struct test_outcome last_is_held(struct test_env env, enum gating gating, struct background pair,
                                        const char *seen)
{
    struct work pacer;
    cl_event gate;
    TRY(new_pacer(env, &pacer));
    TRY(hold_back(env, gating, &pair.work, &gate));
    struct background *held = enqueue_in_background(pair);
    let_device_run(pacer);
    bool early = is_enqueued(held) && is_complete(pair.next.enqueue ? held->next_event : held->event);
    TRY(open_gate(gate));
    TRY(finish_background(held));
    return early ? WRONG("%s", seen) : OUTCOME_OK;
}

struct test_outcome work_is_held(struct test_env env, enum gating gating, struct work work)
{
    return last_is_held(env, gating, (struct background){ .work = work },
                        gating == BY_EVENT_LIST ? "it completed while an event in its wait list was incomplete"
                                                : "it completed before the command in front of it in its queue");
}

struct test_outcome later_work_is_held(struct test_env env, struct work work)
{
    struct background pair = { .work = work };
    TRY(new_small_work(env, &pair.next));
    return last_is_held(env, BY_EVENT_LIST, pair,
                        "a later command of its queue completed while it waited for an event");
}
