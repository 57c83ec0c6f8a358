/* Bad updates, and bad properties of a mutable kernel. No command buffer here is ever enqueued. */
#include "support/dispatch.h"

RULE(mutable_dispatch_errors, .level = MUST, .spec = "api#clUpdateMutableCommandsKHR",
     .text = "An update is refused, with the listed error, for a command buffer that is not finalized or not mutable, "
             "a field that is not updatable, and a malformed or invalid configuration.");

struct bad_update {
    const char *part;
    const char *situation;
    cl_int error;
    cl_int or_error;
    cl_mutable_dispatch_fields_khr needs; /* it is recorded with these fields */
    cl_mutable_dispatch_fields_khr lacks; /* or with all that the device has but these */
    cl_mutable_dispatch_config_khr config;
    bool left_out;
};

struct target {
    cl_command_buffer_khr buffer;
    cl_mutable_dispatch_config_khr config; /* valid, and changes nothing */
};

static struct test_outcome new_target(struct test_env env, const struct dispatch *dispatch,
                                      cl_mutable_dispatch_fields_khr fields, bool finalizes, struct target *target)
{
    struct recording to;
    TRY(start_recording(env, CL_COMMAND_BUFFER_MUTABLE_KHR, &to));
    *target = (struct target){ to.buffer, { .work_dim = dispatch->range.dimensions } };
    TRY(record_updatable(env, to, dispatch, fields, &target->config.command));
    return finalizes ? outcome_of(clFinalizeCommandBufferKHR(to.buffer)) : OUTCOME_OK;
}

static struct test_outcome new_immutable_target(struct test_env env, const struct dispatch *dispatch,
                                                struct target *target)
{
    struct recording to;
    TRY(start_recording(env, 0, &to));
    *target = (struct target){ to.buffer, { .work_dim = dispatch->range.dimensions } };
    to.handle = &target->config.command;
    if (record_dispatch(to, dispatch) != CL_SUCCESS)
        return SKIPPED("the driver gives no handle to a command that can never be updated");
    return outcome_of(clFinalizeCommandBufferKHR(to.buffer));
}

#define expect_refusal(part, situation, call, ...) \
    expect_error(mutable_dispatch_errors, text("clUpdateMutableCommandsKHR:%s", part), situation, call, __VA_ARGS__)

static void check_bad_update(struct test_env env, const struct dispatch *dispatch, struct bad_update bad)
{
    struct target target;
    cl_mutable_dispatch_fields_khr fields = bad.needs ? bad.needs : updatable_fields(env) & ~bad.lacks;
    if (bad.left_out || !succeeded(new_target(env, dispatch, fields, true, &target), "recording a kernel"))
        return;
    bad.config.command = target.config.command;
    bad.config.work_dim = bad.config.work_dim ? bad.config.work_dim : target.config.work_dim;
    expect_refusal(bad.part, bad.situation, update_commands(target.buffer, &bad.config, 1), bad.error, bad.or_error);
}

static void check_bad_configs(struct test_env env, const struct dispatch *dispatch)
{
    const struct range *range = &dispatch->range;
    struct input svm = { 0 };
    bool no_svm = !succeeded(new_input(env, MEMORY_SVM_COARSE_MAPPED, 1, &svm), "allocating SVM");
    const cl_ulong wide = 0;
    const cl_mutable_dispatch_arg_khr number = { ARGUMENT_NUMBER, sizeof(cl_uint), &dispatch->number };
    const cl_mutable_dispatch_arg_khr pointer = { ARGUMENT_IN, 0, svm.memory.address };
    const cl_mutable_dispatch_arg_khr past_last = { ARGUMENT_COUNT, sizeof(cl_uint), &dispatch->number };
    const cl_mutable_dispatch_arg_khr pointer_past_last = { ARGUMENT_COUNT, 0, svm.memory.address };
    const cl_mutable_dispatch_arg_khr too_wide = { ARGUMENT_NUMBER, sizeof wide, &wide };
    const cl_mutable_dispatch_arg_khr no_value = { ARGUMENT_NUMBER, sizeof(cl_uint), NULL };
    const cl_mutable_dispatch_exec_info_khr info = { CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *),
                                                     &svm.memory.address };
    const cl_mutable_dispatch_exec_info_khr unknown_info = { UNKNOWN_PROPERTY, sizeof(void *), &svm.memory.address };
    const size_t odd[] = { 3, 3, 2 };
    const size_t huge[] = { 2 * (size_t)device_fact(env.device, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1, 1 };
    const size_t last[] = { SIZE_MAX, 0, 0 };
    const cl_int refused = CL_INVALID_OPERATION;
    const cl_int malformed = CL_INVALID_VALUE;
    const struct bad_update bad_updates[] = {
        { "work_dim", "another work_dim than was recorded", refused, .config = { .work_dim = 2 } },
        { "fixed_offset", "an offset that is not updatable", refused, .lacks = OFFSET,
          .config = { .global_work_offset = range->offset } },
        { "fixed_global_size", "a global size that is not updatable", refused, .lacks = GLOBAL,
          .config = { .global_work_size = range->global } },
        { "fixed_local_size", "a local size that is not updatable", refused, .lacks = LOCAL,
          .config = { .local_work_size = range->local } },
        { "fixed_arguments", "arguments that are not updatable", refused, .lacks = ARGUMENTS,
          .config = { .num_args = 1, .arg_list = &number } },
        { "fixed_svm_arguments", "SVM arguments that are not updatable", refused, .lacks = ARGUMENTS,
          .config = { .num_svm_args = 1, .arg_svm_list = &pointer }, .left_out = no_svm },
        { "fixed_exec_info", "execution information that is not updatable", refused, .lacks = EXEC_INFO,
          .config = { .num_exec_infos = 1, .exec_info_list = &info }, .left_out = no_svm },
        { "count_without_arguments", "num_args without a list", malformed, .needs = ARGUMENTS,
          .config = { .num_args = 1 } },
        { "arguments_without_count", "arg_list with a count of 0", malformed, .needs = ARGUMENTS,
          .config = { .arg_list = &number } },
        { "count_without_svm_arguments", "num_svm_args without a list", malformed, .needs = ARGUMENTS,
          .config = { .num_svm_args = 1 }, .left_out = no_svm },
        { "svm_arguments_without_count", "arg_svm_list with a count of 0", malformed, .needs = ARGUMENTS,
          .config = { .arg_svm_list = &pointer }, .left_out = no_svm },
        { "count_without_exec_info", "num_exec_infos without a list", malformed, .needs = EXEC_INFO,
          .config = { .num_exec_infos = 1 }, .left_out = no_svm },
        { "exec_info_without_count", "exec_info_list with a count of 0", malformed, .needs = EXEC_INFO,
          .config = { .exec_info_list = &info }, .left_out = no_svm },
        { "argument_index", "an argument past the last", CL_INVALID_ARG_INDEX, .needs = ARGUMENTS,
          .config = { .num_args = 1, .arg_list = &past_last } },
        { "svm_argument_index", "an SVM argument past the last", CL_INVALID_ARG_INDEX, .needs = ARGUMENTS,
          .config = { .num_svm_args = 1, .arg_svm_list = &pointer_past_last }, .left_out = no_svm },
        { "argument_size", "8 bytes for a uint", CL_INVALID_ARG_SIZE, .needs = ARGUMENTS,
          .config = { .num_args = 1, .arg_list = &too_wide } },
        { "argument_value", "NULL for a uint", CL_INVALID_ARG_VALUE, .needs = ARGUMENTS,
          .config = { .num_args = 1, .arg_list = &no_value } },
        { "exec_info_name", "unknown execution information", malformed, .needs = EXEC_INFO,
          .config = { .num_exec_infos = 1, .exec_info_list = &unknown_info }, .left_out = no_svm },
        { "uniformity", "a global size that makes uniform work-groups non-uniform", refused, CL_INVALID_WORK_GROUP_SIZE,
          GLOBAL, .config = { .global_work_size = odd }, .left_out = range->local[0] == 1 },
        { "local_size", "a work-group that is too large", CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE,
          GLOBAL | LOCAL, .config = { .global_work_size = huge, .local_work_size = huge } },
        { "offset", "an offset at which the range overflows", CL_INVALID_GLOBAL_OFFSET, .needs = OFFSET,
          .config = { .global_work_offset = last } },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad_updates); i++)
        check_bad_update(env, dispatch, bad_updates[i]);
}

static void check_bad_arrays(struct target target)
{
    const cl_command_buffer_update_type_khr types[] = { CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR,
                                                        UNKNOWN_PROPERTY };
    const void *configs[] = { &target.config, NULL };
    const struct {
        const char *part;
        const char *situation;
        cl_uint count;
        const cl_command_buffer_update_type_khr *types;
        const void **configs;
    } bad_calls[] = {
        { "null_types", "a count without config_types", 1, NULL, configs },
        { "null_configs", "a count without configs", 1, types, NULL },
        { "types_without_count", "config_types with a count of 0", 0, types, NULL },
        { "configs_without_count", "configs with a count of 0", 0, NULL, configs },
        { "unknown_type", "an unknown type of configuration", 1, &types[1], configs },
        { "null_config", "a NULL configuration", 1, types, &configs[1] },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad_calls); i++)
        expect_refusal(
            bad_calls[i].part, bad_calls[i].situation,
            clUpdateMutableCommandsKHR(target.buffer, bad_calls[i].count, bad_calls[i].types, bad_calls[i].configs),
            CL_INVALID_VALUE);
}

static int check_bad_targets(struct test_env env, const struct dispatch *dispatch)
{
    cl_mutable_dispatch_fields_khr fields = updatable_fields(env);
    struct target valid;
    struct target unfinished;
    struct target immutable;
    test_error(new_target(env, dispatch, fields, true, &valid), "recording a kernel");
    test_error(new_target(env, dispatch, fields, false, &unfinished), "recording a kernel");
    expect_refusal("null_buffer", "a NULL command buffer", update_commands(NULL, &valid.config, 1),
                   CL_INVALID_COMMAND_BUFFER_KHR, CL_INVALID_MUTABLE_COMMAND_KHR);
    expect_refusal("recording", "a command buffer that is not finalized",
                   update_commands(unfinished.buffer, &unfinished.config, 1), CL_INVALID_OPERATION);
    expect_refusal("foreign_command", "a command of another command buffer",
                   update_commands(valid.buffer, &unfinished.config, 1), CL_INVALID_MUTABLE_COMMAND_KHR);
    const cl_mutable_dispatch_config_khr second_is_null[] = { valid.config, { .work_dim = valid.config.work_dim } };
    expect_refusal("null_command", "a NULL command after a valid one", update_commands(valid.buffer, second_is_null, 2),
                   CL_INVALID_MUTABLE_COMMAND_KHR);
    if (mutable_revision_from(env, TAKES_CONFIG_ARRAYS))
        check_bad_arrays(valid);

    cl_uint dimensions;
    expect_error(
        mutable_dispatch_errors, "clGetMutableCommandInfoKHR:null", "a NULL command",
        clGetMutableCommandInfoKHR(NULL, CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, sizeof dimensions, &dimensions, NULL),
        CL_INVALID_MUTABLE_COMMAND_KHR);
    if (succeeded(new_immutable_target(env, dispatch, &immutable), "recording a kernel"))
        expect_refusal("immutable", "a command buffer without CL_COMMAND_BUFFER_MUTABLE_KHR",
                       update_commands(immutable.buffer, &immutable.config, 1), CL_INVALID_OPERATION);
    return TEST_PASS;
}

struct bad_properties {
    const char *part;
    const char *situation;
    cl_command_buffer_properties_khr buffer_asserts;
    cl_command_properties_khr properties[3];
    cl_int error;
    cl_int or_error;
};

static void check_bad_properties(struct test_env env, struct dispatch dispatch, const struct bad_properties *bad)
{
    const cl_command_buffer_properties_khr of_buffer[] = {
        CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR,
        bad->buffer_asserts ? CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR : 0, bad->buffer_asserts, 0
    };
    cl_int error = CL_SUCCESS;
    struct recording to = { clCreateCommandBufferKHR(1, &env.queue, of_buffer, &error),
                            .properties = bad->properties[0] ? bad->properties : NULL };
    dispatch.range.local[0] = 0;
    if (succeeded(error, "creating a command buffer"))
        expect_error(recording_errors, text("clCommandNDRangeKernelKHR:%s", bad->part), bad->situation,
                     record_dispatch(to, &dispatch), bad->error, bad->or_error);
}

TEST(mutable_dispatch_errors, MUTABLE_TEST, .shares_builds = true,
     .summary = "Bad updates of a recorded kernel are refused")
{
    struct dispatch dispatch;
    test_error(new_dispatch(test_env, &dispatch), "making a kernel");
    check_bad_targets(test_env, &dispatch);
    check_bad_configs(test_env, &dispatch);

    const cl_properties fields = CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR;
    const cl_properties no_more_groups = CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR;
    const cl_properties absent = (OFFSET | GLOBAL | LOCAL | ARGUMENTS | EXEC_INFO) & ~updatable_fields(test_env);
    const struct bad_properties bad_lists[] = {
        { "absent_fields", "updatable fields that the device lacks", 0, { fields, absent }, CL_INVALID_OPERATION, 0 },
        { "unknown_field",
          "an unknown updatable field",
          0,
          { fields, UNKNOWN_FLAG },
          CL_INVALID_VALUE,
          CL_INVALID_OPERATION },
        { "buffer_assert",
          "no local size under the command buffer's assert",
          no_more_groups,
          { 0 },
          CL_INVALID_VALUE,
          0 },
        { "command_assert",
          "no local size under the command's assert",
          0,
          { CL_MUTABLE_DISPATCH_ASSERTS_KHR, no_more_groups },
          CL_INVALID_VALUE,
          0 },
    };
    for (size_t i = absent ? 0 : 1; i < (mutable_revision_from(test_env, HAS_ASSERTS) ? 4U : 2U); i++)
        check_bad_properties(test_env, dispatch, &bad_lists[i]);
    return TEST_PASS;
}
