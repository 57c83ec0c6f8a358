/* Updates in company: of several commands, one after another, beside a run, and of arguments that were never set. */
#include "support/dispatch.h"

#define UPDATE "clUpdateMutableCommandsKHR"

/* A finalized command buffer with two commands of one kernel, and an update for each that changes nothing yet. */
struct pair {
    struct test_env env;
    cl_mutable_dispatch_fields_khr fields;
    cl_command_buffer_khr buffer;
    struct dispatch recorded[2];
    struct update *updates[2];
};

static struct test_outcome record_pair(struct pair *pair, cl_command_buffer_flags_khr flags)
{
    struct recording to;
    TRY(start_recording(pair->env, CL_COMMAND_BUFFER_MUTABLE_KHR | flags, &to));
    TRY(new_dispatch(pair->env, &pair->recorded[0]));
    pair->recorded[1] = pair->recorded[0];
    TRY(new_output(pair->env, MEMORY_BUFFER, &pair->recorded[1].out));
    for (size_t i = 0; i < 2; i++) {
        cl_mutable_command_khr command;
        TRY(set_arguments(&pair->recorded[i]));
        TRY(record_updatable(pair->env, to, &pair->recorded[i], pair->fields, &command));
        pair->updates[i] = new_update(&pair->recorded[i], command);
    }
    pair->buffer = to.buffer;
    return outcome_of(clFinalizeCommandBufferKHR(to.buffer));
}

static struct test_outcome pair_runs_as(const struct pair *pair, const struct dispatch *first,
                                        const struct dispatch *second)
{
    TRY(replay(pair->env, pair->buffer));
    TRY(dispatch_has_run(first, 1));
    return dispatch_has_run(second, 1);
}

static struct test_outcome runs_as_updated(const struct pair *pair)
{
    return pair_runs_as(pair, &pair->updates[0]->result, &pair->updates[1]->result);
}

static struct test_outcome changes_one_command(struct pair *pair)
{
    TRY(record_pair(pair, 0));
    update_fields(pair->updates[1], pair->fields);
    TRY(update_commands(pair->buffer, &pair->updates[1]->config, 1));
    return runs_as_updated(pair);
}

static struct test_outcome changes_both_commands(struct pair *pair)
{
    TRY(record_pair(pair, 0));
    pair->updates[0]->result.number += pair->fields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR ? 10 : 0;
    update_fields(pair->updates[0], pair->fields);
    update_fields(pair->updates[1], pair->fields);
    const cl_mutable_dispatch_config_khr configs[] = { pair->updates[1]->config, pair->updates[0]->config };
    TRY(update_commands(pair->buffer, configs, 2));
    return runs_as_updated(pair);
}

static struct test_outcome changes_add_up(struct pair *pair)
{
    TRY(record_pair(pair, 0));
    for (int round = 0; round < 2; round++) {
        for (cl_mutable_dispatch_fields_khr field = CL_MUTABLE_DISPATCH_ARGUMENTS_KHR; field; field >>= 1) {
            pair->updates[0] = new_update(&pair->updates[0]->result, pair->updates[0]->config.command);
            update_fields(pair->updates[0], field & pair->fields);
            TRY(update_commands(pair->buffer, &pair->updates[0]->config, 1));
        }
    }
    return runs_as_updated(pair);
}

static struct test_outcome fails_as_a_whole(struct pair *pair)
{
    TRY(record_pair(pair, 0));
    update_fields(pair->updates[0], pair->fields);
    cl_mutable_dispatch_config_khr configs[] = { pair->updates[0]->config, pair->updates[1]->config };
    configs[1].num_args = 1;
    if (update_commands(pair->buffer, configs, 2) == CL_SUCCESS)
        return SKIPPED("the driver accepts the bad call");
    return pair_runs_as(pair, &pair->recorded[0], &pair->recorded[1]);
}

static struct test_outcome leaves_the_kernel_alone(struct pair *pair)
{
    const struct dispatch *own = &pair->recorded[1];
    TRY(record_pair(pair, 0));
    update_fields(pair->updates[1], pair->fields);
    TRY(update_commands(pair->buffer, &pair->updates[1]->config, 1));
    TRY(clEnqueueNDRangeKernel(pair->env.queue, own->kernel, 3, own->range.offset, own->range.global, own->range.local,
                               0, NULL, NULL));
    TRY(clFinish(pair->env.queue));
    return dispatch_has_run(own, 1);
}

static struct test_outcome ignores_the_kernel(struct pair *pair)
{
    TRY(record_pair(pair, 0));
    struct dispatch later = pair->recorded[0];
    later.vector.s[3]++;
    TRY(set_arguments(&later));
    update_fields(pair->updates[0], pair->fields);
    TRY(update_commands(pair->buffer, &pair->updates[0]->config, 1));
    return runs_as_updated(pair);
}

/* On the enqueuing thread, since the update may wait for the run. */
static cl_int enqueue_and_update(const struct work *work, cl_event *event)
{
    const struct pair *pair = work->data;
    cl_int error = clEnqueueCommandBufferKHR(0, NULL, pair->buffer, work->wait_count, work->wait_list, event);
    return error == CL_SUCCESS ? update_commands(pair->buffer, &pair->updates[0]->config, 1) : error;
}

static struct test_outcome spares_enqueued_run(struct pair *pair)
{
    bool is_simultaneous = has_simultaneous_use(pair->env);
    if (!is_simultaneous && !revision_from(pair->env, HAS_NO_PENDING_STATE))
        return SKIPPED("needs simultaneous use");
    TRY(record_pair(pair, is_simultaneous ? CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR : 0));
    update_fields(pair->updates[0], pair->fields);
    cl_event gate;
    struct work work = { pair->env.queue, enqueue_and_update, .data = pair };
    TRY(hold_back(pair->env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    task_ends_within(held->task, 10 * PATIENCE_MILLISECONDS);
    TRY(open_gate(gate));
    TRY(finish_background(held));
    TRY(dispatch_has_run(&pair->recorded[0], 1));
    TRY(dispatch_has_run(&pair->recorded[1], 1));
    return runs_as_updated(pair);
}

static struct test_outcome takes_no_configs(struct pair *pair)
{
    if (!mutable_revision_from(pair->env, TAKES_CONFIG_ARRAYS))
        return SKIPPED("needs revision 0.9.2");
    TRY(record_pair(pair, 0));
    TRY(clUpdateMutableCommandsKHR(pair->buffer, 0, NULL, NULL));
    return runs_as_updated(pair);
}

static struct test_outcome is_updated_with(struct pair *pair, const cl_command_buffer_properties_khr *of_buffer,
                                           const cl_command_properties_khr *of_command)
{
    cl_int error = CL_SUCCESS;
    cl_mutable_command_khr command = NULL;
    struct recording to = { clCreateCommandBufferKHR(1, &pair->env.queue, of_buffer, &error), .properties = of_command,
                            .handle = &command };
    TRY(error);
    TRY(new_dispatch(pair->env, &pair->recorded[0]));
    TRY(record_dispatch(to, &pair->recorded[0]));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    struct update *update = new_update(&pair->recorded[0], command);
    update_fields(update, pair->fields);
    TRY(update_commands(to.buffer, &update->config, 1));
    TRY(replay(pair->env, to.buffer));
    return dispatch_has_run(&update->result, 1);
}

#define MUTABLE CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR
#define NO_MORE_GROUPS CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR
#define LIST(...) ((const cl_properties[]){ __VA_ARGS__, 0 })

static struct test_outcome has_default_fields(struct pair *pair)
{
    return is_updated_with(pair, LIST(MUTABLE), NULL);
}

static struct test_outcome takes_buffer_assert(struct pair *pair)
{
    if (!mutable_revision_from(pair->env, HAS_ASSERTS))
        return SKIPPED("needs revision 0.9.1");
    return is_updated_with(pair, LIST(CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, NO_MORE_GROUPS, MUTABLE),
                           LIST(CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, pair->fields));
}

static struct test_outcome takes_command_assert(struct pair *pair)
{
    if (!mutable_revision_from(pair->env, HAS_ASSERTS))
        return SKIPPED("needs revision 0.9.1");
    return is_updated_with(
        pair, LIST(MUTABLE),
        LIST(CL_MUTABLE_DISPATCH_ASSERTS_KHR, NO_MORE_GROUPS, CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, pair->fields));
}

static struct test_outcome changes_exec_info(struct pair *pair)
{
    pair->fields = CL_MUTABLE_DISPATCH_EXEC_INFO_KHR;
    TRY(record_pair(pair, 0));
    cl_mutable_dispatch_config_khr configs[2];
    struct update *first = pair->updates[0];
    TRY(add_far_word(pair->env, &first->result.in, 3001, &first->far_address));
    first->exec_info =
        (cl_mutable_dispatch_exec_info_khr){ CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *), &first->far_address };
    for (size_t i = 0; i < 2; i++) {
        pair->updates[i]->result.in = first->result.in;
        configs[i] = pair->updates[i]->config;
        configs[i].num_exec_infos = 1;
        configs[i].exec_info_list = &first->exec_info;
    }
    TRY(update_commands(pair->buffer, configs, 2));
    return runs_as_updated(pair);
}

static struct test_outcome changes_image_and_sampler(struct pair *pair)
{
    struct sampling sampling;
    struct recording to;
    cl_mutable_command_khr command;
    TRY(new_sampling(pair->env, true, &sampling));
    TRY(start_recording(pair->env, CL_COMMAND_BUFFER_MUTABLE_KHR, &to));
    TRY(record_updatable(pair->env, to, &(struct dispatch){ sampling.kernel, .range = { 1, .global = { 1 } } },
                         CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, &command));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    const cl_mutable_dispatch_arg_khr arguments[] = { { 1, sizeof(cl_mem), &sampling.images[1] },
                                                      { 2, sizeof(cl_sampler), &sampling.samplers[1] } };
    for (size_t i = 0; i < 2; i++) {
        const cl_mutable_dispatch_config_khr config = { command, 1, .work_dim = 1, .arg_list = &arguments[i] };
        TRY(update_commands(to.buffer, &config, 1));
        TRY(replay_stores(pair->env, to.buffer, sampling.out, i == 0 ? FIRST_EDGE + 1 : 0));
    }
    return OUTCOME_OK;
}

static struct test_outcome outlives_replaced_buffer(struct pair *pair)
{
    pair->fields = CL_MUTABLE_DISPATCH_ARGUMENTS_KHR;
    TRY(record_pair(pair, 0));
    TRY(runs_as_updated(pair));
    for (size_t i = 0; i < 2; i++) {
        TRY(new_input(pair->env, MEMORY_BUFFER, 2002, &pair->updates[i]->result.in));
        update_argument(pair->updates[i], ARGUMENT_IN);
        TRY(update_commands(pair->buffer, &pair->updates[i]->config, 1));
    }
    TRY(clReleaseMemObject(pair->recorded[0].in.memory.buffer));
    return runs_as_updated(pair);
}

static const struct sequence {
    const char *part;
    const char *step;
    struct test_outcome (*run)(struct pair *pair);
} sequences[] = {
    { "one_of_two", "an update of one of two commands of a kernel", changes_one_command },
    { "two_configs", "an update of two commands in one call", changes_both_commands },
    { "successive", "updates of one field after another, which add up", changes_add_up },
    { "failed", "no change from a valid configuration in a call that fails", fails_as_a_whole },
    { "kernel_object", "a kernel object that an update leaves alone", leaves_the_kernel_alone },
    { "later_arguments", "an update that takes nothing from the kernel object", ignores_the_kernel },
    { "enqueued", "an update that leaves a run alone which is already enqueued", spares_enqueued_run },
    { "no_configs", "an update of no commands", takes_no_configs },
    { "default_fields", "every field that the device can update, for a command without properties",
      has_default_fields },
    { "buffer_assert", "an update within the command buffer's assert", takes_buffer_assert },
    { "command_assert", "an update within the command's assert", takes_command_assert },
    { "exec_info", "SVM that the kernel reaches by a pointer that an update declares", changes_exec_info },
    { "image_and_sampler", "another image, then another sampler", changes_image_and_sampler },
    { "replaced_buffer", "a run after the release of a buffer that an update has replaced", outlives_replaced_buffer },
};

TEST(mutable_dispatch_sequences, MUTABLE_TEST, .shares_builds = true,
     .summary = "Updates add up, apply as a whole, and leave other commands, the kernel and enqueued runs alone")
{
    for (const struct sequence *sequence = sequences; sequence < sequences + ARRAY_COUNT(sequences); sequence++) {
        struct pair *pair = scratch(sizeof *pair);
        *pair = (struct pair){ test_env, .fields = updatable_fields(test_env) };
        check_outcome(mutable_update_works, text(UPDATE ":%s", sequence->part), sequence->step, sequence->run(pair));
    }
    return TEST_PASS;
}

static void check_state(struct test_env env, cl_command_buffer_khr buffer, const char *variant, const char *situation,
                        cl_command_buffer_state_khr state)
{
    struct info_source source = command_buffer_info_source(env.device, buffer, situation);
    source.variant = variant;
    check_info(source, INFO_ROWS({ CL_COMMAND_BUFFER_STATE_KHR, EXPECT(cl_command_buffer_state_khr, state) }));
}

static struct test_outcome record_without_arguments(struct test_env env, struct dispatch *dispatch,
                                                    struct recording *to, cl_mutable_command_khr *command)
{
    TRY(new_dispatch(env, dispatch));
    TRY(dispatch_kernel(env, "report", &dispatch->kernel));
    TRY(start_recording(env, CL_COMMAND_BUFFER_MUTABLE_KHR, to));
    TRY(record_updatable(env, *to, dispatch, CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, command));
    return outcome_of(clFinalizeCommandBufferKHR(to->buffer));
}

static struct test_outcome set_by_update(cl_command_buffer_khr buffer, struct update *update, cl_uint first,
                                         cl_uint end)
{
    for (cl_uint index = first; index < end; index++)
        update_argument(update, index);
    return outcome_of(update_commands(buffer, &update->config, 1));
}

static struct test_outcome runs_once(struct test_env env, cl_command_buffer_khr buffer, const struct dispatch *dispatch)
{
    TRY(replay(env, buffer));
    return dispatch_has_run(dispatch, 1);
}

TEST(mutable_dispatch_unset_arguments, MUTABLE_TEST, .shares_builds = true,
     .summary = "A kernel recorded without its arguments can run once updates have set them all")
{
    struct dispatch dispatch;
    struct recording to = { 0 };
    cl_mutable_command_khr command = NULL;
    if (!mutable_revision_from(test_env, TAKES_UNSET_ARGUMENTS))
        return skip_test("needs " MUTABLE_DISPATCH " 0.9.5");
    if (!check_outcome(mutable_update_works, "clCommandNDRangeKernelKHR:unset_arguments",
                       "the recording of a kernel whose arguments are not set",
                       record_without_arguments(test_env, &dispatch, &to, &command)))
        return TEST_PASS;
    check_state(test_env, to.buffer, "no_arguments", "a command buffer whose kernel has no arguments",
                CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
    test_error(set_by_update(to.buffer, new_update(&dispatch, command), 0, ARGUMENT_HIGH), "setting arguments");
    check_state(test_env, to.buffer, "some_arguments", "a command buffer whose kernel lacks one argument",
                CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
    expect_error(command_buffer_enqueue_errors, "clEnqueueCommandBufferKHR:unset_arguments",
                 "a command buffer whose kernel lacks one argument",
                 clEnqueueCommandBufferKHR(0, NULL, to.buffer, 0, NULL, NULL), CL_INVALID_OPERATION);
    test_error(set_by_update(to.buffer, new_update(&dispatch, command), ARGUMENT_HIGH, ARGUMENT_COUNT),
               "setting the last argument");
    check_state(test_env, to.buffer, "all_arguments", "a command buffer whose kernel has got its last argument",
                CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    check_outcome(mutable_update_works, UPDATE ":unset_arguments", "a run with arguments that only updates have set",
                  runs_once(test_env, to.buffer, &dispatch));
    return TEST_PASS;
}
