/* clRemapCommandBufferKHR. */
#include "support/dispatch.h"
#include "support/recorded_commands.h"

RULE(command_buffer_remaps, .level = MUST, .spec = "api#clRemapCommandBufferKHR",
     .text = "Remapping gives a deep copy for the new queues, with the state, the commands and the dependencies of the "
             "original, and the handles of its own commands.");
RULE(command_buffer_remap_errors, .level = MUST, .spec = "api#clRemapCommandBufferKHR",
     .text = "clRemapCommandBufferKHR refuses bad queues and handles, and what the platform cannot do, with the listed "
             "error.");

#define REMAP "clRemapCommandBufferKHR"

static struct test_outcome remap(cl_command_buffer_khr buffer, cl_bool automatic, struct test_env to,
                                 cl_command_buffer_khr *copy)
{
    cl_int error = NO_CODE_STORED;
    *copy = clRemapCommandBufferKHR(buffer, automatic, 1, &to.queue, 0, NULL, NULL, &error);
    TRY(error);
    return *copy && *copy != buffer ? OUTCOME_OK : WRONG("CL_SUCCESS, but no new command buffer");
}

static struct test_outcome copy_outlives_original(struct test_env env, struct test_env to, enum command_kind kind,
                                                  cl_bool automatic)
{
    struct command command;
    cl_command_buffer_khr original;
    cl_command_buffer_khr copy;
    TRY(record_alone(env, 0, kind, &command, &original));
    TRY(remap(original, automatic, to, &copy));
    TRY(replay(env, original));
    TRY(command_has_run(env, &command));
    TRY(clReleaseCommandBufferKHR(original));
    TRY(refill_operand(env, &command.to));
    TRY(replay(to, copy));
    return command_has_run(env, &command);
}

static struct test_outcome needs_no_errcode(struct test_env env, struct test_env to)
{
    struct recording original;
    TRY(start_recording(env, 0, &original));
    return clRemapCommandBufferKHR(original.buffer, CL_FALSE, 1, &to.queue, 0, NULL, NULL, NULL) ? OUTCOME_OK
                                                                                                 : WRONG("NULL");
}

static struct test_outcome records_on_its_own(struct test_env env, struct test_env to)
{
    struct command before = plain_command(COPY_BUFFER);
    struct command after = plain_command(FILL_BUFFER);
    struct recording original;
    struct recording copy = { 0 };
    TRY(prepare_command(env, &before));
    TRY(prepare_command(env, &after));
    TRY(start_recording(env, 0, &original));
    TRY(record_command(original, &before));
    TRY(remap(original.buffer, CL_FALSE, to, &copy.buffer));
    TRY(record_command(copy, &after));
    TRY(clFinalizeCommandBufferKHR(copy.buffer));
    TRY(clFinalizeCommandBufferKHR(original.buffer));
    TRY(replay(env, original.buffer));
    TRY(operand_is_as_expected(env, &after.to, "the destination of a command that only the copy has"));
    TRY(refill_operand(env, &before.to));
    TRY(replay(to, copy.buffer));
    TRY(command_has_run(env, &before));
    return command_has_run(env, &after);
}

static struct test_outcome keeps_dependencies(struct test_env env)
{
    struct test_env to = env;
    struct command first = plain_command(FILL_BUFFER);
    struct command second = plain_command(COPY_BUFFER);
    struct recording original;
    cl_command_buffer_khr copy;
    cl_sync_point_khr points[2] = { 0 };
    cl_mem slow_buffer = NULL;
    TRY(prepare_command(env, &first));
    second.from = first.to;
    TRY(prepare_command(env, &second));
    TRY(use_recording_queue(&env, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    TRY(use_recording_queue(&to, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    TRY(start_recording(env, 0, &original));
    TRY(record_slow_command(env, (struct recording){ original.buffer, .sync_point = points }, &slow_buffer));
    TRY(record_command(
        (struct recording){ original.buffer, .wait_count = 1, .wait_list = points, .sync_point = &points[1] }, &first));
    TRY(record_command((struct recording){ original.buffer, .wait_count = 1, .wait_list = &points[1] }, &second));
    TRY(clFinalizeCommandBufferKHR(original.buffer));
    TRY(remap(original.buffer, CL_FALSE, to, &copy));
    TRY(replay(to, copy));
    expect_run_of(&first);
    return command_has_run(env, &second);
}

static struct test_outcome keeps_kernel_state(struct test_env env, struct test_env to)
{
    struct dispatch dispatch;
    struct recording original;
    cl_command_buffer_khr copy;
    TRY(new_dispatch(env, &dispatch));
    TRY(start_recording(env, 0, &original));
    TRY(record_dispatch(original, &dispatch));
    TRY(clFinalizeCommandBufferKHR(original.buffer));
    struct dispatch later = dispatch;
    later.number++;
    TRY(set_arguments(&later));
    TRY(remap(original.buffer, CL_FALSE, to, &copy));
    TRY(replay(to, copy));
    return dispatch_has_run(&dispatch, 1);
}

static struct test_outcome gives_own_handles(struct test_env env, struct test_env to)
{
    struct dispatch dispatch;
    struct recording original;
    cl_mutable_command_khr command;
    cl_mutable_command_khr copied = NULL;
    cl_int error = CL_SUCCESS;
    TRY(needs_mutable_dispatch(&env));
    TRY(new_dispatch(env, &dispatch));
    TRY(start_recording(env, CL_COMMAND_BUFFER_MUTABLE_KHR, &original));
    TRY(record_barrier(original));
    TRY(record_updatable(env, original, &dispatch, updatable_fields(env), &command));
    TRY(clFinalizeCommandBufferKHR(original.buffer));
    cl_command_buffer_khr copy =
        clRemapCommandBufferKHR(original.buffer, CL_FALSE, 1, &to.queue, 1, &command, &copied, &error);
    TRY(error);
    if (!copied || copied == command)
        return WRONG("handles_ret holds no new handle");
    struct update *update = new_update(&dispatch, copied);
    update_fields(update, updatable_fields(env));
    TRY(update_commands(copy, &update->config, 1));
    TRY(replay(to, copy));
    TRY(dispatch_has_run(&update->result, 1));
    TRY(replay(env, original.buffer));
    return dispatch_has_run(&dispatch, 1);
}

static struct test_outcome moves_to_other_device(struct test_env env)
{
    struct test_env pair[2];
    TRY(in_two_device_context(env.device, MULTI_DEVICE, pair));
    for (size_t i = 0; i < 2; i++)
        TRY(use_recording_queue(&pair[i], 0));
    return copy_outlives_original(pair[0], pair[1], COPY_BUFFER, CL_FALSE);
}

static int check_queries(struct test_env env, struct test_env to)
{
    struct recording original;
    test_error(start_recording(env, 0, &original), "creating a command buffer");
    test_error(record_barrier(original), "recording a barrier");
    for (int is_final = 0; is_final < 2; is_final++) {
        cl_command_buffer_khr copy = NULL;
        if (is_final)
            test_error(clFinalizeCommandBufferKHR(original.buffer), "finalizing a command buffer");
        test_error(remap(original.buffer, CL_FALSE, to, &copy), "remapping a command buffer");
        struct info_source source = command_buffer_info_source(env.device, copy,
                                                               is_final ? "the copy of an executable command buffer"
                                                                        : "the copy of one that is recording");
        source.variant = "remapped";
        check_info(source,
                   INFO_ROWS({ CL_COMMAND_BUFFER_STATE_KHR,
                               EXPECT(cl_command_buffer_state_khr, is_final ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                                                            : CL_COMMAND_BUFFER_STATE_RECORDING_KHR) },
                             { CL_COMMAND_BUFFER_NUM_QUEUES_KHR, EXPECT(cl_uint, 1) },
                             { CL_COMMAND_BUFFER_QUEUES_KHR, EXPECT_ARRAY(cl_command_queue, &to.queue, 1) }));
    }
    return TEST_PASS;
}

TEST(command_buffer_remap, MULTI_DEVICE_TEST, .shares_builds = true,
     .summary = "A remapped command buffer is a deep copy that runs on its new queue")
{
    struct test_env to = test_env;
    if (!platform_has(test_env, CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR))
        return skip_test("the platform does not remap command buffers");
    test_error(use_recording_queue(&to, 0), "creating a queue");
    if (!check_outcome(command_buffer_remaps, REMAP, "a copy that runs after the original is released",
                       copy_outlives_original(test_env, to, BARRIER, CL_FALSE)))
        return TEST_PASS;
    for (enum command_kind kind = COPY_BUFFER; kind < BARRIER; kind++)
        check_outcome(command_buffer_remaps, text(REMAP ":%s", function_of(kind)),
                      "a copy with the effect of the original", copy_outlives_original(test_env, to, kind, CL_FALSE));
    if (platform_has(test_env, CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR))
        check_outcome(command_buffer_remaps, REMAP ":automatic", "a copy whose queues the driver assigns",
                      copy_outlives_original(test_env, to, COPY_BUFFER, CL_TRUE));
    check_outcome(command_buffer_remaps, REMAP ":null_errcode", "NULL for errcode_ret", needs_no_errcode(test_env, to));
    check_outcome(command_buffer_remaps, REMAP ":recording", "a copy that goes on recording by itself",
                  records_on_its_own(test_env, to));
    check_outcome(command_buffer_remaps, REMAP ":sync_points", "a copy whose commands keep their order",
                  keeps_dependencies(test_env));
    check_outcome(command_buffer_remaps, REMAP ":kernel_state", "a copy with the range and arguments of the recording",
                  keeps_kernel_state(test_env, to));
    check_outcome(command_buffer_remaps, REMAP ":handles", "a handle that updates the copy and not the original",
                  gives_own_handles(test_env, to));
    check_outcome(command_buffer_remaps, REMAP ":other_device", "a copy that runs on another device",
                  moves_to_other_device(test_env));
    return check_queries(test_env, to);
}

struct bad_remap {
    const char *part;
    const char *situation;
    cl_int error;
    cl_command_buffer_khr buffer;
    cl_uint queue_count;
    const cl_command_queue *queues;
    cl_uint handle_count;
    const cl_mutable_command_khr *handles;
    cl_mutable_command_khr *handles_ret;
    cl_bool automatic;
};

static void check_refused(struct bad_remap bad)
{
    cl_int error;
    expect_error(command_buffer_remap_errors, text(REMAP ":%s", bad.part), bad.situation,
                 CREATING(clRemapCommandBufferKHR(bad.buffer, bad.automatic, bad.queue_count, bad.queues,
                                                  bad.handle_count, bad.handles, bad.handles_ret, &error),
                          error),
                 bad.error);
}

TEST(command_buffer_remap_errors, MULTI_DEVICE_TEST, .summary = "Bad remappings are refused")
{
    struct command command;
    cl_command_buffer_khr buffer = NULL;
    struct test_env second = test_env;
    struct test_env foreign = test_env;
    test_error(record_alone(test_env, 0, FILL_BUFFER, &command, &buffer), "recording a fill");
    test_error(use_recording_queue(&second, 0), "creating a queue");
    const cl_command_queue queues[] = { second.queue, queue, NULL };
    bool remaps = platform_has(test_env, CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR);
    if (!platform_has(test_env, CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR))
        check_refused((struct bad_remap){ remaps ? "automatic" : "unsupported", "a remapping that the platform lacks",
                                          CL_INVALID_OPERATION, buffer, 1, queues, .automatic = remaps });
    if (!remaps)
        return TEST_PASS;

    test_error(spare_context(device, &foreign.context), "creating a context");
    test_error(use_recording_queue(&foreign, 0), "creating a queue");
    cl_mutable_command_khr handles[2] = { NULL, NULL };
    const struct bad_remap bad_calls[] = {
        { "null_buffer", "a NULL command buffer", CL_INVALID_COMMAND_BUFFER_KHR, NULL, 1, .queues = queues },
        { "no_queues", "a count of 0", CL_INVALID_VALUE, buffer, 0, .queues = queues },
        { "null_list", "NULL for the queues", CL_INVALID_VALUE, buffer, 1, .queues = NULL },
        { "two_queues", "more queues than the original has", CL_INVALID_VALUE, buffer, 2, .queues = queues },
        { "null_queue", "a NULL queue", CL_INVALID_COMMAND_QUEUE, buffer, 1, .queues = &queues[2] },
        { "foreign_queue", "a queue of another context", CL_INVALID_CONTEXT, buffer, 1, .queues = &foreign.queue },
        { "count_without_handles", "a count of handles without lists", CL_INVALID_VALUE, buffer, 1, queues,
          .handle_count = 1 },
        { "handles_without_count", "handles with a count of 0", CL_INVALID_VALUE, buffer, 1, queues,
          .handles = handles },
        { "handles_ret_without_count", "handles_ret with a count of 0", CL_INVALID_VALUE, buffer, 1, queues,
          .handles_ret = handles },
        { "null_handle", "a NULL handle", CL_INVALID_VALUE, buffer, 1, queues, 1, handles, .handles_ret = &handles[1] },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad_calls); i++)
        check_refused(bad_calls[i]);
    return TEST_PASS;
}
