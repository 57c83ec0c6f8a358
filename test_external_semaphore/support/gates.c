#include "gates.h"

/* Many short pauses, because load stretches each of them. */
enum { SETTLING_PAUSES = 15 };

struct pacer {
    struct side side;
    cl_mem buffer;
};

static cl_int enqueue_small_fill(const struct pacer *pacer, const cl_event *gate, cl_event *event)
{
    const cl_uint word = 0;
    return clEnqueueFillBuffer(pacer->side.queue, pacer->buffer, &word, sizeof word, 0, sizeof word, gate ? 1 : 0, gate,
                               event);
}

static bool prepare_small_fill(struct pacer *pacer)
{
    cl_int error = CL_SUCCESS;
    pacer->buffer = clCreateBuffer(pacer->side.context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, &error);
    return succeeded(error, "creating a buffer") &&
           succeeded(enqueue_small_fill(pacer, NULL, NULL), "filling a buffer") &&
           succeeded(clFinish(pacer->side.queue), "finishing its queue");
}

static bool new_user_event(struct side side, cl_event *event)
{
    cl_int error = CL_SUCCESS;
    *event = clCreateUserEvent(side.context, &error);
    return succeeded(error, "creating a user event");
}

cl_event shut_gate(struct side side, enum gating gating, struct command *command)
{
    cl_event *events = scratch(3 * sizeof(cl_event));
    if (!new_user_event(side, &events[1]))
        return NULL;
    if (gating == BY_EARLIER_WORK) {
        struct pacer work = { .side = side };
        return prepare_small_fill(&work) &&
                       succeeded(enqueue_small_fill(&work, &events[1], NULL), "enqueueing earlier work")
                   ? events[1]
                   : NULL;
    }
    if (!new_user_event(side, &events[0]) || !new_user_event(side, &events[2]) || !side_open_gate(events[0]) ||
        !side_open_gate(events[2]))
        return NULL;
    command->events = events;
    command->event_count = 3;
    return events[1];
}

bool side_open_gate(cl_event gate)
{
    return succeeded(clSetUserEventStatus(gate, CL_COMPLETE), "completing a user event");
}

static void run_background(void *argument)
{
    struct background *background = argument;
    background->enqueued = succeeded(enqueue(background->command, &background->event), "enqueueing a valid command") &&
                           (!background->then || succeeded(background->then(background), "enqueueing later work")) &&
                           succeeded(clFlush(background->command.queue), "flushing its queue");
}

struct background *side_enqueue_in_background(struct background background)
{
    struct background *started = scratch(sizeof *started);
    *started = background;
    started->task = task_start(run_background, started);
    task_ends_within(started->task, PATIENCE_MILLISECONDS);
    return started;
}

bool side_is_enqueued(struct background *background)
{
    return task_ends_within(background->task, 0) && background->enqueued;
}

bool side_finish_background(struct background *background)
{
    task_join(background->task);
    return background->enqueued && succeeded(clWaitForEvents(1, &background->event), "waiting for a valid command");
}

struct pacer *side_new_pacer(struct side side)
{
    struct pacer *pacer = scratch(sizeof *pacer);
    return with_new_queue(side, 0, &pacer->side) == TEST_PASS && prepare_small_fill(pacer) ? pacer : NULL;
}

static void run_free_work(void *argument)
{
    const struct pacer *pacer = argument;
    if (enqueue_small_fill(pacer, NULL, NULL) == CL_SUCCESS)
        clFinish(pacer->side.queue);
}

void side_let_device_run(struct pacer *pacer)
{
    /* A device may queue it behind the work that is held back, hence the thread. */
    task_ends_within(task_start(run_free_work, pacer), 5 * PATIENCE_MILLISECONDS);
    for (int i = 0; i < SETTLING_PAUSES; i++)
        sleep_for(1);
}

bool side_is_complete(cl_event event)
{
    cl_int status = CL_QUEUED;
    return succeeded(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL),
                     "reading an event's status") &&
           status == CL_COMPLETE;
}

bool begin_held_wait(void)
{
    return step_begin_shared(SEMAPHORES, "waiting for a signal that was held back");
}

bool held_waits_end(void)
{
    if (!begin_held_wait())
        return false;
    step_end();
    return true;
}

bool may_wait_again(bool signal_returned, cl_ulong payload_before)
{
    if (signal_returned || payload_before == 1)
        return true;
    log_info("the signal's call blocks, so the next wait came after it, and was not seen to be held back");
    return false;
}

bool check_command_is_held(const struct rule *rule, struct side side, enum gating gating, struct command command)
{
    struct pacer *pacer = side_new_pacer(side);
    cl_event gate = pacer ? shut_gate(side, gating, &command) : NULL;
    if (!gate)
        return false;
    struct background *held = side_enqueue_in_background((struct background){ .command = command });
    side_let_device_run(pacer);
    bool early = side_is_enqueued(held) && side_is_complete(held->event);
    side_open_gate(gate);
    return side_finish_background(held) &&
           check_rule(rule, command_function(command.kind), !early,
                      gating == BY_EVENT_LIST ? "no completion while an event in its wait list is incomplete"
                                              : "no completion before the command in front of it in an in-order queue",
                      "its event completed");
}

struct follower {
    struct pacer work;
    cl_event event;
};

static cl_int enqueue_follower(struct background *held)
{
    struct follower *follower = held->data;
    return enqueue_small_fill(&follower->work, NULL, &follower->event);
}

bool check_later_work_is_held(const struct rule *rule, struct side side, struct command command)
{
    struct follower *follower = scratch(sizeof *follower);
    follower->work.side = side;
    struct pacer *pacer = side_new_pacer(side);
    cl_event gate = pacer && prepare_small_fill(&follower->work) ? shut_gate(side, BY_EVENT_LIST, &command) : NULL;
    if (!gate)
        return false;
    struct background *held = side_enqueue_in_background(
        (struct background){ .command = command, .then = enqueue_follower, .data = follower });
    side_let_device_run(pacer);
    bool early = side_is_enqueued(held) && side_is_complete(follower->event);
    side_open_gate(gate);
    return side_finish_background(held) && succeeded(clFinish(side.queue), "finishing the later work") &&
           check_rule(rule, command_function(command.kind), !early,
                      "no later command of an in-order queue runs while it waits for an event", "one completed");
}
