/* clEnqueueCommandBufferKHR: its event, its place in a queue, other queues, repeated use, and its errors. */
#include "support/recorded_commands.h"

#include <string.h>

#define ENQUEUE "clEnqueueCommandBufferKHR"

static struct test_outcome record_afresh(struct test_env env, void *buffer)
{
    struct command command;
    return record_alone(env, 0, FILL_BUFFER, &command, buffer);
}

static cl_int enqueue_on_named_queue(const struct work *work, cl_event *event)
{
    cl_command_queue queue = work->queue;
    return clEnqueueCommandBufferKHR(1, &queue, *(cl_command_buffer_khr *)work->data, work->wait_count, work->wait_list,
                                     event);
}

TEST(command_buffer_event, BASE_TEST,
     .summary = "An enqueued command buffer has an event and a wait list like any command")
{
    struct command_case command = { ENQUEUE, CL_COMMAND_COMMAND_BUFFER_KHR, .prepare = record_afresh,
                                    .work = { .enqueue = enqueue_on_named_queue,
                                              .data = scratch(sizeof(cl_command_buffer_khr)) } };
    /* Otherwise it gets a profiling queue. */
    if ((required_queue_properties(test_env) & ~(cl_ulong)CL_QUEUE_PROFILING_ENABLE) ||
        !(allowed_queue_properties(test_env) & CL_QUEUE_PROFILING_ENABLE))
        command.work.queue = queue;
    check_commands(test_env, &command, 1);
    return TEST_PASS;
}

static struct test_outcome runs_without_event(struct test_env env)
{
    struct command command;
    cl_command_buffer_khr buffer;
    TRY(record_alone(env, 0, COPY_BUFFER, &command, &buffer));
    TRY(clEnqueueCommandBufferKHR(0, NULL, buffer, 0, NULL, NULL));
    TRY(clFinish(env.queue));
    TRY(command_has_run(env, &command));
    return becomes_executable(env, buffer);
}

static struct test_outcome record_nothing(struct test_env env, cl_command_buffer_khr *buffer)
{
    struct recording to;
    TRY(start_recording(env, 0, &to));
    *buffer = to.buffer;
    return outcome_of(clFinalizeCommandBufferKHR(to.buffer));
}

static struct test_outcome runs_empty(struct test_env env)
{
    cl_command_buffer_khr buffer;
    TRY(record_nothing(env, &buffer));
    TRY(replay(env, buffer));
    return replay(env, buffer);
}

/* Recording leaves the queue free for other work, that of other command buffers included. */
static struct test_outcome runs_between_recordings(struct test_env env)
{
    struct command commands[] = { plain_command(COPY_BUFFER), plain_command(FILL_BUFFER) };
    struct recording to;
    TRY(start_recording(env, 0, &to));
    for (size_t i = 0; i < ARRAY_COUNT(commands); i++) {
        struct command other;
        cl_command_buffer_khr other_buffer;
        TRY(prepare_command(env, &commands[i]));
        TRY(record_command(to, &commands[i]));
        TRY(record_alone(env, 0, COPY_RECT, &other, &other_buffer));
        TRY(replay(env, other_buffer));
        TRY(command_has_run(env, &other));
        TRY(operand_is_as_expected(env, &commands[i].to,
                                   "a destination of the command buffer that is still recording"));
    }
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    TRY(replay(env, to.buffer));
    TRY(command_has_run(env, &commands[0]));
    return command_has_run(env, &commands[1]);
}

static struct test_outcome run_with_event(struct test_env env, cl_command_buffer_khr buffer, cl_command_queue queue,
                                          const struct command *command, cl_event *event)
{
    TRY(refill_operand(env, &command->to));
    TRY(clEnqueueCommandBufferKHR(queue ? 1 : 0, queue ? &queue : NULL, buffer, 0, NULL, event));
    TRY(clWaitForEvents(1, event));
    (void)becomes_executable(env, buffer);
    return command_has_run(env, command);
}

/* A NULL queue stands for the command buffer's own, which is that of `env`. */
static void check_run_on(struct test_env env, cl_command_buffer_khr buffer, cl_command_queue queue,
                         const struct command *command, const char *part, const char *situation)
{
    cl_event event = NULL;
    cl_command_queue used = queue ? queue : env.queue;
    cl_command_queue_properties properties = 0;
    const char *subject = text(ENQUEUE ":%s", part);
    if (!check_outcome(command_buffer_runs, subject, situation, run_with_event(env, buffer, queue, command, &event)) ||
        !succeeded(clGetCommandQueueInfo(used, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL),
                   "reading a queue's properties"))
        return;
    struct info_source source = event_info_source(env.device, event, text("the event of %s", situation));
    source.variant = subject;
    check_info(source, INFO_ROWS({ CL_EVENT_COMMAND_QUEUE, EXPECT(cl_command_queue, used) }));
    source = profiling_info_source(env.device, event, source.situation);
    source.variant = subject;
    bool profiles = properties & CL_QUEUE_PROFILING_ENABLE;
    check_info(source, INFO_ROWS({ CL_PROFILING_COMMAND_END, EXPECT_ANY(cl_ulong), .left_out = !profiles },
                                 { CL_PROFILING_COMMAND_END, EXPECT_REFUSAL(CL_PROFILING_INFO_NOT_AVAILABLE),
                                   .left_out = profiles }));
}

TEST(command_buffer_enqueue, BASE_TEST,
     .summary = "A command buffer runs on its own queue or a substitute, even if it is empty")
{
    check_outcome(command_buffer_runs, ENQUEUE ":no_event", "a run without queues, a wait list or an event",
                  runs_without_event(test_env));
    check_outcome(command_buffer_runs, ENQUEUE ":empty", "two runs of a command buffer without commands",
                  runs_empty(test_env));
    check_outcome(command_buffer_runs, ENQUEUE ":while_recording", "a run on a queue that another is recorded to",
                  runs_between_recordings(test_env));

    struct command command;
    cl_command_buffer_khr buffer = NULL;
    struct test_env other = test_env;
    test_error(record_alone(test_env, 0, COPY_BUFFER, &command, &buffer), "recording a copy");
    test_error(use_recording_queue(&other, 0), "creating a queue");
    check_run_on(test_env, buffer, NULL, &command, "default_queue", "a run without a list of queues");
    check_run_on(test_env, buffer, other.queue, &command, "substitute", "a run on another queue of the same kind");
    if (revision_from(test_env, RUNS_ON_UNLIKE_QUEUES) &&
        succeeded(use_recording_queue(&other, CL_QUEUE_PROFILING_ENABLE), "creating a queue"))
        check_run_on(test_env, buffer, other.queue, &command, "profiling_substitute", "a run on a profiling queue");
    check_run_on(test_env, buffer, NULL, &command, "after_substitute", "a run on its own queue after one on another");
    return TEST_PASS;
}

/* A copy in a command buffer, whose source is filled by a command that waits for a gate. */
struct late_source {
    const char *part;
    const char *step;
    cl_command_queue_properties properties;
    enum { BY_WAIT_LIST, BY_QUEUE, BY_BARRIER } link;
    bool substitutes;
};

static const struct late_source late_sources[] = {
    { "wait_list", "commands that start after the wait list", 0, BY_WAIT_LIST, false },
    { "earlier_command", "commands that start after those in front of them in the queue", 0, BY_QUEUE, false },
    { "earlier_command_of_substitute", "commands that start after those in a substitute queue", 0, BY_QUEUE, true },
    { "wait_list_out_of_order", "commands that start after the wait list, in an out-of-order queue",
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, BY_WAIT_LIST, false },
    { "earlier_barrier", "commands that start after a barrier of their out-of-order queue",
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, BY_BARRIER, false },
};

struct late_run {
    const struct late_source *how;
    struct test_env env;
    cl_event gate;
    struct command copies[2]; /* unrelated, so that each has to wait for itself */
    cl_command_buffer_khr buffer;
    struct background *held;
};

static cl_int enqueue_after_late_fills(const struct work *work, cl_event *event)
{
    struct late_run *run = work->data;
    cl_event filled[2] = { NULL, NULL };
    cl_command_queue queue = work->queue;
    bool by_list = run->how->link == BY_WAIT_LIST;
    cl_command_queue filling = by_list ? run->env.queue : queue;
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < 2 && error == CL_SUCCESS; i++) {
        const struct command *copy = &run->copies[i];
        error = clEnqueueFillBuffer(filling, copy->from.memory.buffer, copy->pattern, 1, 0, STORAGE_SIZE, 1, &run->gate,
                                    &filled[i]);
    }
    if (error == CL_SUCCESS)
        error = run->how->link == BY_BARRIER ? clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL) : clFlush(filling);
    if (error != CL_SUCCESS)
        return error;
    bool substitutes = run->how->substitutes;
    return clEnqueueCommandBufferKHR(substitutes, substitutes ? &queue : NULL, run->buffer, by_list ? 2 : 0,
                                     by_list ? filled : NULL, event);
}

static struct test_outcome prepare_late_run(struct late_run *run, struct work *work)
{
    struct recording to;
    struct test_env env = run->env;
    if (run->how->link == BY_QUEUE)
        TRY(needs_in_order_recording(env));
    TRY(use_new_queue(&run->env, 0));
    TRY(use_recording_queue(&env, run->how->properties));
    TRY(start_recording(env, 0, &to));
    for (size_t i = 0; i < 2; i++) {
        struct command *copy = &run->copies[i];
        *copy = plain_command(COPY_BUFFER);
        TRY(prepare_command(run->env, copy));
        TRY(record_command(to, copy));
        memset(copy->from.expected, copy->pattern[0], STORAGE_SIZE);
    }
    run->buffer = to.buffer;
    if (run->how->substitutes)
        TRY(use_recording_queue(&env, run->how->properties));
    *work = (struct work){ env.queue, enqueue_after_late_fills, .data = run };
    return outcome_of(clFinalizeCommandBufferKHR(to.buffer));
}

static struct test_outcome saw_late_fills(const struct late_run *run)
{
    TRY(finish_background(run->held));
    TRY(command_has_run(run->env, &run->copies[0]));
    return command_has_run(run->env, &run->copies[1]);
}

static struct test_outcome holds_later_work(struct test_env env)
{
    struct command command;
    cl_command_buffer_khr buffer;
    TRY(needs_in_order_recording(env));
    TRY(record_alone(env, 0, FILL_BUFFER, &command, &buffer));
    return later_work_is_held(env, (struct work){ env.queue, enqueue_command_buffer, .data = buffer });
}

static struct test_outcome empty_one_waits(struct test_env env)
{
    cl_command_buffer_khr buffer;
    TRY(record_nothing(env, &buffer));
    return work_is_held(env, BY_EVENT_LIST, (struct work){ env.queue, enqueue_command_buffer, .data = buffer });
}

/* The command that ends last is neither the first nor the last to be recorded. */
static struct test_outcome event_covers_all(struct test_env env)
{
    struct command commands[3];
    struct test_env unordered = env;
    struct recording to;
    cl_sync_point_khr slow = 0;
    cl_mem slow_buffer = NULL;
    TRY(use_recording_queue(&unordered, allowed_queue_properties(env) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    TRY(start_recording(unordered, 0, &to));
    TRY(record_slow_command(env, (struct recording){ to.buffer, .sync_point = &slow }, &slow_buffer));
    for (size_t i = 0; i < 3; i++) {
        commands[i] = plain_command(FILL_BUFFER);
        TRY(prepare_command(env, &commands[i]));
        TRY(record_command(i == 1 ? (struct recording){ to.buffer, .wait_count = 1, .wait_list = &slow } : to,
                           &commands[i]));
    }
    cl_event event = NULL;
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    TRY(clEnqueueCommandBufferKHR(0, NULL, to.buffer, 0, NULL, &event));
    TRY(clWaitForEvents(1, &event));
    for (size_t i = 1; i <= 3; i++)
        TRY(command_has_run(env, &commands[i % 3]));
    return OUTCOME_OK;
}

TEST(command_buffer_in_queue, BASE_TEST, .summary = "A command buffer's commands wait for what its enqueue waits for")
{
    enum { COUNT = ARRAY_COUNT(late_sources) };
    struct late_run *runs = scratch(COUNT * sizeof *runs);
    struct work works[COUNT] = { 0 };
    struct work pacer;
    cl_event gate;
    test_error(new_pacer(test_env, &pacer), "making small work");
    test_error(new_gate(test_env, &gate), "creating a user event");
    for (size_t i = 0; i < COUNT; i++) {
        runs[i] = (struct late_run){ &late_sources[i], test_env, .gate = gate };
        if (!succeeded(prepare_late_run(&runs[i], &works[i]), "recording two copies"))
            works[i].enqueue = NULL;
    }
    for (size_t i = 0; i < COUNT; i++)
        runs[i].held = works[i].enqueue ? enqueue_in_background((struct background){ .work = works[i] }) : NULL;
    let_device_run(pacer);
    test_error(open_gate(gate), "completing a user event");
    for (size_t i = 0; i < COUNT; i++) {
        if (runs[i].held)
            check_outcome(command_buffer_order, text(ENQUEUE ":%s", late_sources[i].part), late_sources[i].step,
                          saw_late_fills(&runs[i]));
    }

    check_outcome(command_buffer_order, ENQUEUE ":later_command", "a command buffer that holds back its in-order queue",
                  holds_later_work(test_env));
    check_outcome(command_buffer_order, ENQUEUE ":empty", "an empty command buffer that waits for its wait list",
                  empty_one_waits(test_env));
    check_outcome(command_buffer_order, ENQUEUE ":event", "an event that completes after all of the commands",
                  event_covers_all(test_env));
    return TEST_PASS;
}
