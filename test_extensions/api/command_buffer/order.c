/* The order of the commands inside a command buffer. Two of them write the same bytes, and the first starts late: so
   a second that does not wait for it is overwritten. */
#include "support/recorded_commands.h"

enum link { BY_SYNC_POINT, BY_QUEUE, BY_BARRIER, BY_BARRIER_WITH_LIST, BY_SYNC_POINT_OF_BARRIER };

/* A command of another kind that writes all of the destination of `command`. */
static struct test_outcome prepare_rival(struct test_env env, const struct command *command, struct command *rival)
{
    bool fills = command->from.storage == NOTHING && command->kind != INVERT_KERNEL;
    enum storage storage = command->to.storage;
    if (is_image(storage))
        *rival = (struct command){ fills ? BUFFER_TO_IMAGE : FILL_IMAGE, .region = { 16, 16, 1 } };
    else if (storage == SVM)
        *rival = (struct command){ fills ? SVM_COPY : SVM_FILL, .region = { STORAGE_SIZE, 1, 1 }, .pattern_size = 4 };
    else
        *rival =
            (struct command){ fills ? COPY_BUFFER : FILL_BUFFER, .region = { STORAGE_SIZE, 1, 1 }, .pattern_size = 4 };
    if (fills)
        rival->from.storage = storage == SVM ? SVM : BUFFER;
    rival->to = (struct operand){ storage, .memory = command->to.memory, .expected = command->to.expected };
    return prepare_command(env, rival);
}

struct order_case {
    struct test_env env; /* its queue records */
    cl_command_queue runs_on;
    enum command_kind kind;
    bool goes_first;
    enum link link;
    cl_mem *slow_buffer;
};

static struct test_outcome record_pair(struct order_case order, cl_command_buffer_khr buffer,
                                       const struct command *first, const struct command *second)
{
    /* The one that matters stands between two that are soon complete. */
    cl_sync_point_khr *points = scratch(3 * sizeof *points);
    cl_sync_point_khr slow = 0;
    for (size_t i = 0; i < 3; i += 2)
        TRY(record_barrier((struct recording){ buffer, .sync_point = &points[i] }));
    TRY(record_slow_command(order.env, (struct recording){ buffer, .sync_point = &slow }, order.slow_buffer));
    TRY(record_command((struct recording){ buffer, .wait_count = 1, .wait_list = &slow, .sync_point = &points[1] },
                       first));

    const struct recording waiting = { buffer, .wait_count = 3, .wait_list = points };
    cl_sync_point_khr barrier = 0;
    if (order.link == BY_BARRIER_WITH_LIST)
        TRY(record_barrier(waiting));
    if (order.link == BY_BARRIER || order.link == BY_SYNC_POINT_OF_BARRIER)
        TRY(record_barrier((struct recording){ buffer, .sync_point = &barrier }));
    if (order.link == BY_SYNC_POINT_OF_BARRIER)
        points[1] = barrier;
    bool has_list = order.link == BY_SYNC_POINT || order.link == BY_SYNC_POINT_OF_BARRIER;
    TRY(record_command(has_list ? waiting : (struct recording){ .buffer = buffer }, second));
    points[1] = points[0];
    return outcome_of(clFinalizeCommandBufferKHR(buffer));
}

static struct test_outcome runs_in_order(struct order_case order)
{
    struct command command = plain_command(order.kind);
    struct command rival;
    struct recording to;
    TRY(prepare_command(order.env, &command));
    TRY(prepare_rival(order.env, &command, &rival));
    const struct command *first = order.goes_first ? &command : &rival;
    const struct command *second = order.goes_first ? &rival : &command;
    TRY(start_recording(order.env, 0, &to));
    TRY(record_pair(order, to.buffer, first, second));

    cl_event event = NULL;
    TRY(clEnqueueCommandBufferKHR(order.runs_on ? 1 : 0, order.runs_on ? &order.runs_on : NULL, to.buffer, 0, NULL,
                                  &event));
    TRY(clWaitForEvents(1, &event));
    expect_run_of(first);
    expect_run_of(second);
    struct test_outcome outcome = operand_is_as_expected(order.env, &command.to, "the destination");
    return outcome.kind == OUTCOME_FAILED && outcome.error == CL_SUCCESS
               ? WRONG("the destination is not as the second command leaves it")
               : outcome;
}

static void check_order(struct order_case order, const char *subject, const char *step)
{
    check_outcome(command_buffer_order, subject, step, runs_in_order(order));
}

TEST(command_buffer_sync_points, BASE_TEST, .shares_builds = true,
     .summary = "In an out-of-order queue, sync points and barriers order recorded commands")
{
    cl_mem slow_buffer = NULL;
    test_error(use_recording_queue(&test_env, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), "creating a queue");
    struct order_case order = { test_env, .link = BY_SYNC_POINT, .slow_buffer = &slow_buffer };
    for (order.kind = COPY_BUFFER; order.kind < BARRIER; order.kind++) {
        order.goes_first = false;
        check_order(order, text("%s:waits", function_of(order.kind)), "a command that waits for its sync points");
        order.goes_first = true;
        check_order(order, text("%s:waited_for", function_of(order.kind)), "a sync point that stands for its command");
    }

    const char *barrier = function_of(BARRIER);
    order.kind = COPY_BUFFER;
    order.link = BY_BARRIER;
    check_order(order, barrier, "a barrier between all earlier commands and all later ones");
    order.link = BY_BARRIER_WITH_LIST;
    check_order(order, text("%s:waits", barrier), "a barrier between its sync points and all later commands");
    order.link = BY_SYNC_POINT_OF_BARRIER;
    check_order(order, text("%s:waited_for", barrier), "a sync point that stands for its barrier");
    return TEST_PASS;
}

/* Each command moves a word one place on, so it arrives only if all run, in order. */
static struct test_outcome long_chain_runs(struct test_env env, bool uses_sync_points)
{
    enum { STEP_COUNT = 300 };
    cl_uint *words = new_pattern((STEP_COUNT + 1) * sizeof *words, 1);
    struct recording to;
    cl_mem buffer;
    TRY(new_buffer(env, (STEP_COUNT + 1) * sizeof *words, words, &buffer));
    TRY(start_recording(env, 0, &to));
    cl_sync_point_khr last = 0;
    for (size_t i = 0; i < STEP_COUNT; i++) {
        const cl_sync_point_khr before = last;
        bool waits = uses_sync_points && i > 0;
        TRY(clCommandCopyBufferKHR(to.buffer, NULL, NULL, buffer, buffer, i * sizeof *words, (i + 1) * sizeof *words,
                                   sizeof *words, waits, waits ? &before : NULL, uses_sync_points ? &last : NULL,
                                   NULL));
        words[i + 1] = words[i];
    }
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    TRY(if_it_fits(replay(env, to.buffer)));
    return buffer_holds(env, buffer, 0, words, (STEP_COUNT + 1) * sizeof *words);
}

static struct test_outcome long_chain_runs_out_of_order(struct test_env env)
{
    TRY(use_recording_queue(&env, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    return long_chain_runs(env, true);
}

TEST(command_buffer_in_order, BASE_TEST, .summary = "Commands that are recorded to an in-order queue run in that order")
{
    cl_mem slow_buffer = NULL;
    check_outcome(command_buffer_order, "long_chain:sync_points", "300 copies, each waiting for the one before",
                  if_it_fits(long_chain_runs_out_of_order(test_env)));
    test_error(needs_in_order_recording(test_env), "choosing a queue");
    check_outcome(command_buffer_order, "long_chain:in_order", "300 copies in an in-order queue",
                  if_it_fits(long_chain_runs(test_env, false)));

    struct order_case order = { test_env, .link = BY_QUEUE, .slow_buffer = &slow_buffer };
    for (order.kind = COPY_BUFFER; order.kind < INVERT_KERNEL; order.kind++)
        check_order(order, text("%s:in_order", function_of(order.kind)), "a command that follows the one before it");

    struct test_env unordered = test_env;
    if (!revision_from(test_env, RUNS_ON_UNLIKE_QUEUES) ||
        !succeeded(use_recording_queue(&unordered, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), "creating a queue"))
        return TEST_PASS;
    order.kind = COPY_BUFFER;
    order.runs_on = unordered.queue;
    check_order(order, "clEnqueueCommandBufferKHR:out_of_order_substitute",
                "the order of the recording queue, in a queue that has none");
    return TEST_PASS;
}
