/* Enqueuing a command buffer while an earlier run of it is incomplete. */
#include "support/recorded_commands.h"

#include <string.h>

enum { RUN_COUNT = 3 };

struct repeats {
    cl_command_buffer_khr buffer;
    cl_command_queue queues[RUN_COUNT];
};

/* Each run waits for the one before, so that they do not race for the data. */
static cl_int enqueue_repeatedly(const struct work *work, cl_event *event)
{
    struct repeats *repeats = work->data;
    cl_int error =
        clEnqueueCommandBufferKHR(1, repeats->queues, repeats->buffer, work->wait_count, work->wait_list, event);
    for (size_t i = 1; i < RUN_COUNT && error == CL_SUCCESS; i++) {
        cl_event before = *event;
        error = clFlush(repeats->queues[i - 1]);
        if (error == CL_SUCCESS)
            error = clEnqueueCommandBufferKHR(1, &repeats->queues[i], repeats->buffer, 1, &before, event);
    }
    return error;
}

/* Each run moves all words but the first one place on, by way of a second buffer, so the result counts the runs. */
static struct test_outcome runs_each_time(struct test_env env, cl_command_buffer_flags_khr flags, bool changes_queue)
{
    enum { WORD_COUNT = RUN_COUNT + 3, MOVED = (WORD_COUNT - 1) * sizeof(cl_uint) };
    cl_uint words[WORD_COUNT];
    cl_mem buffers[2];
    cl_sync_point_khr copied = 0;
    struct recording to;
    fill_pattern(words, sizeof words, 1);
    for (size_t i = 0; i < 2; i++) {
        TRY(new_buffer(env, sizeof words, words, &buffers[i]));
        TRY(buffer_holds(env, buffers[i], 0, words, sizeof words));
    }
    TRY(start_recording(env, flags, &to));
    TRY(clCommandCopyBufferKHR(to.buffer, NULL, NULL, buffers[0], buffers[1], 0, 0, MOVED, 0, NULL, &copied, NULL));
    TRY(clCommandCopyBufferKHR(to.buffer, NULL, NULL, buffers[1], buffers[0], 0, sizeof(cl_uint), MOVED, 1, &copied,
                               NULL, NULL));
    TRY(clFinalizeCommandBufferKHR(to.buffer));

    struct repeats *repeats = scratch(sizeof *repeats);
    repeats->buffer = to.buffer;
    for (size_t i = 0; i < RUN_COUNT; i++) {
        if (changes_queue && i > 0)
            TRY(use_recording_queue(&env, 0));
        repeats->queues[i] = env.queue;
        memmove(words + 1, words, MOVED);
    }
    cl_event gate;
    struct work work = { env.queue, enqueue_repeatedly, .data = repeats };
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    task_ends_within(held->task, 10 * PATIENCE_MILLISECONDS);
    TRY(open_gate(gate));
    TRY(finish_background(held));
    TRY(buffer_holds(env, buffers[0], 0, words, sizeof words));
    return becomes_executable(env, to.buffer);
}

struct overlap {
    cl_command_buffer_khr buffer;
    cl_command_queue other;
    cl_event other_event;
};

static cl_int enqueue_twice_unordered(const struct work *work, cl_event *event)
{
    struct overlap *overlap = work->data;
    cl_int error = clEnqueueCommandBufferKHR(0, NULL, overlap->buffer, work->wait_count, work->wait_list, event);
    if (error != CL_SUCCESS)
        return error;
    return clEnqueueCommandBufferKHR(1, &overlap->other, overlap->buffer, 0, NULL, &overlap->other_event);
}

/* Only barriers, since runs that overlap would race for any data. */
static struct test_outcome runs_without_prerequisite(struct test_env env)
{
    struct test_env other = env;
    struct recording to;
    struct background *held;
    cl_event gate;
    TRY(use_recording_queue(&other, 0));
    TRY(start_recording(env, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, &to));
    TRY(record_barrier(to));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    struct overlap *overlap = scratch_copy(&(struct overlap){ to.buffer, other.queue, NULL }, sizeof *overlap);
    TRY(enqueue_behind_gate(env, (struct work){ env.queue, enqueue_twice_unordered, .data = overlap }, &gate, &held));
    TRY(open_gate(gate));
    TRY(finish_background(held));
    return outcome_of(clWaitForEvents(1, &overlap->other_event));
}

static int check_pending_is_refused(struct test_env env)
{
    struct command command;
    struct background *held;
    cl_command_buffer_khr buffer = NULL;
    cl_event gate;
    test_error(record_alone(env, 0, FILL_BUFFER, &command, &buffer), "recording a fill");
    test_error(
        enqueue_behind_gate(env, (struct work){ env.queue, enqueue_command_buffer, .data = buffer }, &gate, &held),
        "enqueuing a command buffer");
    expect_error(command_buffer_enqueue_errors, "clEnqueueCommandBufferKHR:pending",
                 "a pending command buffer without simultaneous use",
                 clEnqueueCommandBufferKHR(0, NULL, buffer, 0, NULL, NULL), CL_INVALID_OPERATION);
    test_error(open_gate(gate), "completing a user event");
    return TEST_PASS;
}

/* A driver that is late only now and then passes, so that the finding does not come and go. */
static struct test_outcome is_ready_after_wait(struct test_env env)
{
    struct recording to;
    cl_mem slow_buffer = NULL;
    TRY(start_recording(env, 0, &to));
    TRY(record_slow_command(env, to, &slow_buffer));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    for (int round = 0; round < 8; round++) {
        cl_event event = NULL;
        TRY(clEnqueueCommandBufferKHR(0, NULL, to.buffer, 0, NULL, &event));
        TRY(clWaitForEvents(1, &event));
        cl_int error = clEnqueueCommandBufferKHR(0, NULL, to.buffer, 0, NULL, &event);
        if (error != CL_INVALID_OPERATION) {
            TRY(error);
            return outcome_of(clWaitForEvents(1, &event));
        }
        TRY(becomes_executable(env, to.buffer));
    }
    return WRONG("CL_INVALID_OPERATION each time: it is still pending when its event is complete");
}

static void check_repeats(struct test_env env, cl_command_buffer_flags_khr flags, const char *part)
{
    for (int changes_queue = 0; changes_queue < 2; changes_queue++)
        check_outcome(command_buffer_runs, text("clEnqueueCommandBufferKHR:%s%s", part, changes_queue ? "_queues" : ""),
                      "three runs, all enqueued before the first can start", runs_each_time(env, flags, changes_queue));
}

TEST(
    command_buffer_repeated_use, BASE_TEST,
    .summary = "A command buffer can be enqueued again before it completes, where its revision or its flags allow that")
{
    check_outcome(command_buffer_runs, "clEnqueueCommandBufferKHR:after_wait",
                  "an enqueue as soon as the last run is complete", is_ready_after_wait(test_env));
    bool is_simultaneous = has_simultaneous_use(test_env);
    if (is_simultaneous) {
        check_repeats(test_env, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, "simultaneous");
        check_outcome(command_buffer_runs, "clEnqueueCommandBufferKHR:overlapping",
                      "two runs on two queues, of which neither waits for the other",
                      runs_without_prerequisite(test_env));
    }
    if (revision_before(test_env, HAS_NO_PENDING_STATE))
        return check_pending_is_refused(test_env);
    if (revision_from(test_env, HAS_NO_PENDING_STATE))
        check_repeats(test_env, 0, "pipelined");
    return TEST_PASS;
}
