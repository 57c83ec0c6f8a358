/* What clUpdateMutableCommandsKHR changes, and what it leaves. */
#include "support/dispatch.h"

#include <string.h>

RULE(mutable_update_unclear, .level = SHOULD, .spec = "api#cl_mutable_dispatch_config_khr",
     .text =
         "A work_dim of 0 should leave the dimensions as they are. The text requires this only from revision 0.9.4, "
         "but its example always did so.");

#define UPDATE "clUpdateMutableCommandsKHR"

/* Each of these gets an update that changes nothing. It may also change `recorded`, which is not yet recorded. */
#define CHANGE(name)                                                                                          \
    static struct test_outcome name(MAYBE_UNUSED struct test_env env, MAYBE_UNUSED struct dispatch *recorded, \
                                    struct update *update)

CHANGE(change_offset)
{
    update_fields(update, OFFSET);
    return OUTCOME_OK;
}

CHANGE(give_offset)
{
    memset(recorded->range.offset, 0, sizeof recorded->range.offset);
    return change_offset(env, recorded, update);
}

CHANGE(clear_offset)
{
    memset(update->result.range.offset, 0, sizeof update->result.range.offset);
    update->config.global_work_offset = update->result.range.offset;
    return OUTCOME_OK;
}

CHANGE(shrink_range)
{
    update_fields(update, GLOBAL);
    return OUTCOME_OK;
}

CHANGE(grow_range)
{
    if (!mutable_revision_from(env, HAS_ASSERTS))
        return SKIPPED("more work-groups need revision 0.9.1");
    recorded->range.global[0] = recorded->range.global[1] = 2;
    update->config.global_work_size = update->result.range.global;
    return OUTCOME_OK;
}

/* The driver chose the local size for a range that the new one is no multiple of. */
CHANGE(resize_without_local_size)
{
    if (!mutable_revision_from(env, HAS_ASSERTS))
        return SKIPPED("more work-groups need revision 0.9.1");
    recorded->range = (struct range){ 1, { 5 }, .global = { 2 } };
    update->result.range = (struct range){ 1, { 5 }, .global = { 3 } };
    update->config.work_dim = 1;
    update->config.global_work_size = update->result.range.global;
    return OUTCOME_OK;
}

CHANGE(widen_groups)
{
    if (recorded->range.local[0] == 1)
        return SKIPPED("the kernel's work-groups hold one work-item");
    recorded->range.local[0] = 1;
    update_fields(update, LOCAL);
    return OUTCOME_OK;
}

CHANGE(change_number)
{
    update_fields(update, ARGUMENTS);
    return OUTCOME_OK;
}

CHANGE(change_vector)
{
    update->result.vector.s[3]++;
    update_argument(update, ARGUMENT_VECTOR);
    return OUTCOME_OK;
}

CHANGE(enlarge_local_memory)
{
    update->result.vector.s[0] = 96;
    update_argument(update, ARGUMENT_HIGH);
    update_argument(update, ARGUMENT_VECTOR);
    update_argument(update, ARGUMENT_LOW);
    return OUTCOME_OK;
}

static struct test_outcome change_memory(struct test_env env, enum memory_kind kind, struct update *update)
{
    update->former_out = update->result.out;
    TRY(new_output(env, kind, &update->result.out));
    TRY(new_input(env, kind, 2002, &update->result.in));
    update_argument(update, ARGUMENT_IN);
    update_argument(update, ARGUMENT_OUT);
    return OUTCOME_OK;
}

CHANGE(change_buffers)
{
    return change_memory(env, MEMORY_BUFFER, update);
}

CHANGE(change_to_sub_buffers)
{
    return change_memory(env, MEMORY_SUB_BUFFER, update);
}

CHANGE(change_to_svm)
{
    return change_memory(env, MEMORY_SVM_COARSE_MAPPED, update);
}

CHANGE(change_svm)
{
    TRY(new_input(env, MEMORY_SVM_COARSE_MAPPED, 2003, &recorded->in));
    return change_to_svm(env, recorded, update);
}

CHANGE(change_from_svm)
{
    TRY(new_input(env, MEMORY_SVM_COARSE_MAPPED, 2003, &recorded->in));
    return change_buffers(env, recorded, update);
}

CHANGE(change_to_null)
{
    update->result.in = (struct input){ 0 };
    update_argument(update, ARGUMENT_IN);
    return OUTCOME_OK;
}

CHANGE(change_from_null)
{
    recorded->in = (struct input){ 0 };
    update_argument(update, ARGUMENT_IN);
    return OUTCOME_OK;
}

CHANGE(change_everything)
{
    update_fields(update, updatable_fields(env));
    return OUTCOME_OK;
}

CHANGE(change_without_work_dim)
{
    update->config.work_dim = 0;
    return change_everything(env, recorded, update);
}

CHANGE(change_nothing)
{
    (void)update;
    return OUTCOME_OK;
}

#define ALL_IT_CAN (~(cl_mutable_dispatch_fields_khr)0)

struct change {
    const char *part;
    const char *step;
    cl_mutable_dispatch_fields_khr fields;
    struct test_outcome (*make)(struct test_env env, struct dispatch *recorded, struct update *update);
};

static const struct change changes[] = {
    { "offset", "a new global offset", OFFSET, change_offset },
    { "first_offset", "a global offset where there was none", OFFSET, give_offset },
    { "zero_offset", "a global offset of 0 where there was another", OFFSET, clear_offset },
    { "smaller_range", "a smaller global size", GLOBAL, shrink_range },
    { "larger_range", "a larger global size", GLOBAL, grow_range },
    { "range_without_local_size", "a new global size where the driver chooses the local one", GLOBAL,
      resize_without_local_size },
    { "local_size", "a new local size", LOCAL, widen_groups },
    { "scalar", "a new scalar argument", ARGUMENTS, change_number },
    { "vector", "a new vector argument", ARGUMENTS, change_vector },
    { "local_memory", "larger local arguments", ARGUMENTS, enlarge_local_memory },
    { "buffers", "other buffers as arguments", ARGUMENTS, change_buffers },
    { "sub_buffers", "sub-buffers in place of buffers", ARGUMENTS, change_to_sub_buffers },
    { "to_null", "NULL in place of a buffer", ARGUMENTS, change_to_null },
    { "from_null", "a buffer in place of NULL", ARGUMENTS, change_from_null },
    { "svm", "other SVM as an argument", ARGUMENTS, change_svm },
    { "to_svm", "SVM in place of buffers", ARGUMENTS, change_to_svm },
    { "from_svm", "a buffer in place of SVM", ARGUMENTS, change_from_svm },
    { "all_fields", "every field that the device can update, at once", ALL_IT_CAN, change_everything },
    { "no_fields", "a configuration that changes nothing", ALL_IT_CAN, change_nothing },
};

static struct test_outcome runs_as(struct test_env env, cl_command_buffer_khr buffer, const struct dispatch *dispatch)
{
    TRY(replay(env, buffer));
    return dispatch_has_run(dispatch, 1);
}

static struct test_outcome change_takes_effect(struct test_env env, const struct change *change, bool has_run)
{
    struct dispatch recorded;
    struct recording to;
    TRY(new_dispatch(env, &recorded));
    struct update *update = new_update(&recorded, NULL);
    TRY(change->make(env, &recorded, update));
    TRY(set_arguments(&recorded));
    TRY(start_recording(env, CL_COMMAND_BUFFER_MUTABLE_KHR, &to));
    TRY(record_updatable(env, to, &recorded, change->fields == ALL_IT_CAN ? updatable_fields(env) : change->fields,
                         &update->config.command));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    if (has_run)
        TRY(runs_as(env, to.buffer, &recorded));
    cl_int error = update_commands(to.buffer, &update->config, 1);
    if (error != CL_SUCCESS && error != CL_BLOCKED && !recorded.range.local[0])
        return SKIPPED("a driver may keep the local size that it chose at recording");
    TRY(error);

    /* The caller may reuse all that the configuration points to. */
    const struct dispatch result = update->result;
    update->result = recorded;
    TRY(runs_as(env, to.buffer, &result));
    TRY(runs_as(env, to.buffer, &result));
    recorded.out = update->former_out;
    return recorded.out.buffer ? dispatch_has_run(&recorded, 0) : OUTCOME_OK;
}

static void check_change(struct test_env env, const struct rule *rule, const struct change *change)
{
    for (int has_run = 0; has_run < 2; has_run++) {
        if (!check_outcome_by(rule, text(UPDATE ":%s%s", change->part, has_run ? ":after_run" : ""),
                              text("%s, set %s the first run", change->step, has_run ? "after" : "before"),
                              change_takes_effect(env, change, has_run)))
            return;
    }
}

TEST(mutable_dispatch_updates, MUTABLE_TEST, .shares_builds = true,
     .summary = "Each field of a recorded kernel that the device can update takes its new value")
{
    static const struct change without_work_dim = { "work_dim_0", "an update with a work_dim of 0", ALL_IT_CAN,
                                                    change_without_work_dim };
    for (size_t i = 0; i < ARRAY_COUNT(changes); i++)
        check_change(test_env, &rule_mutable_update_works, &changes[i]);
    check_change(test_env,
                 mutable_revision_from(test_env, OWNS_SIMULTANEOUS_USE) ? &rule_mutable_update_works
                                                                        : &rule_mutable_update_unclear,
                 &without_work_dim);
    return TEST_PASS;
}
