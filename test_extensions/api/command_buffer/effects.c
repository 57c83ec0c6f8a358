/* What each recorded command does, and when. */
#include "support/recorded_commands.h"

RULE(recorded_command_works, .level = MUST, .spec = "api#_recording_commands_to_a_command_buffer",
     .text = "A recorded command does what its enqueue function does, with the arguments that it was recorded with, "
             "each time that its command buffer is enqueued and at no other time.");

/* clang-format off */
#define AT(storage, ...) { storage, .origin = { __VA_ARGS__ } }
/* clang-format on */

static const struct command variants[] = {
    { COPY_BUFFER, "whole", AT(BUFFER, 0), AT(BUFFER, 0), .region = { STORAGE_SIZE, 1, 1 } },
    { COPY_BUFFER, "last_byte", AT(BUFFER, 1), AT(BUFFER, STORAGE_SIZE - 1), .region = { 1, 1, 1 } },
    { COPY_BUFFER, "sub_buffers", AT(SUB_BUFFER, 24), AT(SUB_BUFFER, 136), .region = { 200, 1, 1 } },
    { COPY_RECT, "no_pitches", AT(BUFFER, 0, 0, 1), AT(BUFFER, 0, 0, 2), .region = { 8, 4, 3 } },
    { COPY_RECT,
      "sub_buffers",
      { SUB_BUFFER, { 3, 2, 1 }, .row_pitch = 16, .slice_pitch = 128 },
      { SUB_BUFFER, { 5, 1, 2 }, .row_pitch = 20, .slice_pitch = 140 },
      .region = { 7, 4, 3 } },
    { FILL_BUFFER, "pattern_1", .to = AT(BUFFER, 3), .region = { 5, 1, 1 }, .pattern_size = 1 },
    { FILL_BUFFER, "pattern_64", .to = AT(BUFFER, 0), .region = { STORAGE_SIZE, 1, 1 }, .pattern_size = 64 },
    { FILL_BUFFER, "sub_buffer", .to = AT(SUB_BUFFER, 48), .region = { 208, 1, 1 }, .pattern_size = 4 },
    { BUFFER_TO_IMAGE, "sub_buffer", AT(SUB_BUFFER, 32), AT(IMAGE_2D, 2, 3), .region = { 7, 5, 1 } },
    { BUFFER_TO_IMAGE, "1d", AT(BUFFER, 32), AT(IMAGE_1D, 9), .region = { 50, 1, 1 } },
    { BUFFER_TO_IMAGE, "1d_array", AT(BUFFER, 32), AT(IMAGE_1D_ARRAY, 9, 2), .region = { 7, 3, 1 } },
    { BUFFER_TO_IMAGE, "2d_array", AT(BUFFER, 32), AT(IMAGE_2D_ARRAY, 3, 2, 1), .region = { 4, 5, 2 } },
    { BUFFER_TO_IMAGE, "3d", AT(BUFFER, 32), AT(IMAGE_3D, 3, 2, 1), .region = { 4, 5, 2 } },
    { BUFFER_TO_IMAGE, "1d_buffer", AT(BUFFER, 32), AT(IMAGE_1D_BUFFER, 9), .region = { 50, 1, 1 } },
    { IMAGE_TO_BUFFER, "sub_buffer", AT(IMAGE_2D, 2, 3), AT(SUB_BUFFER, 32), .region = { 7, 5, 1 } },
    { IMAGE_TO_BUFFER, "1d", AT(IMAGE_1D, 9), AT(BUFFER, 32), .region = { 50, 1, 1 } },
    { IMAGE_TO_BUFFER, "1d_array", AT(IMAGE_1D_ARRAY, 9, 2), AT(BUFFER, 32), .region = { 7, 3, 1 } },
    { IMAGE_TO_BUFFER, "2d_array", AT(IMAGE_2D_ARRAY, 3, 2, 1), AT(BUFFER, 32), .region = { 4, 5, 2 } },
    { IMAGE_TO_BUFFER, "3d", AT(IMAGE_3D, 3, 2, 1), AT(BUFFER, 32), .region = { 4, 5, 2 } },
    { IMAGE_TO_BUFFER, "1d_buffer", AT(IMAGE_1D_BUFFER, 9), AT(BUFFER, 32), .region = { 50, 1, 1 } },
    { COPY_IMAGE, "1d", AT(IMAGE_1D, 9), AT(IMAGE_1D, 20), .region = { 50, 1, 1 } },
    { COPY_IMAGE, "1d_array", AT(IMAGE_1D_ARRAY, 9, 2), AT(IMAGE_1D_ARRAY, 4, 1), .region = { 7, 3, 1 } },
    { COPY_IMAGE, "2d_array", AT(IMAGE_2D_ARRAY, 3, 2, 1), AT(IMAGE_2D_ARRAY, 1, 3, 2), .region = { 4, 5, 2 } },
    { COPY_IMAGE, "3d", AT(IMAGE_3D, 3, 2, 1), AT(IMAGE_3D, 1, 3, 2), .region = { 4, 5, 2 } },
    { COPY_IMAGE, "2d_to_3d", AT(IMAGE_2D, 9, 2), AT(IMAGE_3D, 1, 3, 2), .region = { 4, 5, 1 } },
    { COPY_IMAGE, "from_1d_buffer", AT(IMAGE_1D_BUFFER, 9), AT(IMAGE_1D, 20), .region = { 50, 1, 1 } },
    { COPY_IMAGE, "to_1d_buffer", AT(IMAGE_1D, 9), AT(IMAGE_1D_BUFFER, 20), .region = { 50, 1, 1 } },
    { FILL_IMAGE, "1d", .to = AT(IMAGE_1D, 9), .region = { 50, 1, 1 } },
    { FILL_IMAGE, "1d_array", .to = AT(IMAGE_1D_ARRAY, 9, 2), .region = { 7, 3, 1 } },
    { FILL_IMAGE, "2d_array", .to = AT(IMAGE_2D_ARRAY, 3, 2, 1), .region = { 4, 5, 2 } },
    { FILL_IMAGE, "3d", .to = AT(IMAGE_3D, 3, 2, 1), .region = { 4, 5, 2 } },
    { FILL_IMAGE, "1d_buffer", .to = AT(IMAGE_1D_BUFFER, 9), .region = { 50, 1, 1 } },
    { SVM_COPY, "from_host", AT(SYSTEM_SVM, 24), AT(SVM, 136), .region = { 200, 1, 1 } },
    { SVM_COPY, "to_host", AT(SVM, 24), AT(SYSTEM_SVM, 136), .region = { 200, 1, 1 } },
    { SVM_COPY, "host_to_host", AT(SYSTEM_SVM, 24), AT(SYSTEM_SVM, 136), .region = { 200, 1, 1 } },
    { SVM_COPY, "whole", AT(SVM, 0), AT(SVM, 0), .region = { STORAGE_SIZE, 1, 1 } },
    { SVM_FILL, "host", .to = AT(SYSTEM_SVM, 48), .region = { 208, 1, 1 }, .pattern_size = 8 },
    { SVM_FILL, "pattern_1", .to = AT(SVM, 3), .region = { 5, 1, 1 }, .pattern_size = 1 },
    { SVM_FILL, "pattern_64", .to = AT(SVM, 0), .region = { STORAGE_SIZE, 1, 1 }, .pattern_size = 64 },
    { INVERT_KERNEL, "sub_buffer", .to = AT(SUB_BUFFER, 0), .region = { 1, 1, 1 } },
};

/* A command that is ready to be recorded in an empty command buffer. */
struct use {
    struct test_env env;
    struct command command;
    struct recording to;
};

static struct test_outcome finalize_and_see(struct use *use)
{
    TRY(clFinalizeCommandBufferKHR(use->to.buffer));
    TRY(replay(use->env, use->to.buffer));
    return command_has_run(use->env, &use->command);
}

static struct test_outcome runs(struct use *use)
{
    TRY(record_command(use->to, &use->command));
    return finalize_and_see(use);
}

static struct test_outcome waits_to_be_enqueued(struct use *use)
{
    TRY(record_command(use->to, &use->command));
    TRY(clFinalizeCommandBufferKHR(use->to.buffer));
    TRY(clFinish(use->env.queue));
    return operand_is_as_expected(use->env, &use->command.to, "the destination");
}

static struct test_outcome runs_again_on_new_data(struct use *use)
{
    TRY(runs(use));
    for (int round = 0; round < 2; round++) {
        TRY(refill_operand(use->env, &use->command.from));
        TRY(refill_operand(use->env, &use->command.to));
        TRY(replay(use->env, use->to.buffer));
        TRY(command_has_run(use->env, &use->command));
    }
    return OUTCOME_OK;
}

static struct test_outcome copies_its_arguments(struct use *use)
{
    struct command *passed = scratch_copy(&use->command, sizeof *passed);
    TRY(record_command(use->to, passed));
    /* These are valid too, so a driver that reads them late does no harm. */
    *passed = (struct command){ .region = { passed->kind == INVERT_KERNEL ? 2 : 1, 1, 1 } };
    return finalize_and_see(use);
}

static struct test_outcome gives_new_sync_point(struct use *use)
{
    /* No value is reserved, so one that was not stored shows as a repeat. */
    cl_sync_point_khr first = 0;
    struct recording barrier = { use->to.buffer, .sync_point = &first };
    TRY(record_barrier(barrier));
    cl_sync_point_khr second = first;
    use->to.sync_point = &second;
    TRY(record_command(use->to, &use->command));
    if (second == first)
        return WRONG("it stored no sync point, or that of an earlier command");
    TRY(record_barrier((struct recording){ use->to.buffer, .wait_count = 1, .wait_list = &second }));
    return finalize_and_see(use);
}

static struct test_outcome takes_empty_properties(struct use *use)
{
    static const cl_command_properties_khr empty[] = { 0 };
    if (use->command.kind != INVERT_KERNEL && !revision_from(use->env, HAS_COMMAND_PROPERTIES))
        return SKIPPED("needs " COMMAND_BUFFER " 0.9.5");
    use->to.properties = empty;
    return runs(use);
}

static struct test_outcome takes_its_queue(struct use *use)
{
    if (!device_has_extension(use->env.device, MULTI_DEVICE))
        return SKIPPED("needs " MULTI_DEVICE);
    use->to.queue = use->env.queue;
    return runs(use);
}

static struct test_outcome follows_a_refusal(struct use *use)
{
    struct recording bad = use->to;
    if (use->command.kind == INVERT_KERNEL)
        return SKIPPED("a crash would cost the shared programs, and the test of errors shows it");
    bad.wait_count = 1;
    if (record_command(bad, &use->command) == CL_SUCCESS)
        return SKIPPED("the driver accepts the bad call");
    return runs(use);
}

static struct test_outcome copies_within_one_object(struct use *use)
{
    struct command *command = &use->command;
    if (command->from.storage == NOTHING || command->from.storage != command->to.storage)
        return SKIPPED("the command has no two objects of one kind");
    command->to = command->from;
    if (command->kind == COPY_RECT)
        command->to.origin[2] += command->region[2];
    else
        command->to.origin[0] += command->region[0];
    return runs(use);
}

static struct test_outcome keeps_its_source(struct use *use)
{
    struct command *command = &use->command;
    if (!command->kernel && !command->from.memory.buffer)
        return SKIPPED("the command has no object but its destination");
    TRY(record_command(use->to, command));
    TRY(command->kernel ? clReleaseKernel(command->kernel) : clReleaseMemObject(command->from.memory.buffer));
    /* A new object may take the place of one that was deleted. */
    TRY(prepare_operand(use->env, &(struct operand){ .storage = command->from.storage }));
    TRY(clFinalizeCommandBufferKHR(use->to.buffer));
    for (int round = 0; round < 2; round++) {
        TRY(replay(use->env, use->to.buffer));
        expect_run_of(command);
        TRY(operand_is_as_expected(use->env, &command->to, "the destination"));
    }
    return OUTCOME_OK;
}

static struct test_outcome leaves_its_objects(struct use *use)
{
    TRY(runs(use));
    TRY(clReleaseCommandBufferKHR(use->to.buffer));
    TRY(start_recording(use->env, 0, &use->to));
    return runs(use);
}

static const struct way {
    const char *part;
    const char *step;
    struct test_outcome (*run)(struct use *use);
    const struct rule *rule;
} ways[] = {
    { "early", "no effect before the command buffer is enqueued", waits_to_be_enqueued, NULL },
    { "replay", "the same effect in each enqueue, on the data of that time", runs_again_on_new_data, NULL },
    { "reused_arrays", "the origins, region and pattern of the time of recording", copies_its_arguments, NULL },
    { "sync_point", "a sync point of its own", gives_new_sync_point, NULL },
    { "empty_properties", "a list of properties that holds only its end", takes_empty_properties, NULL },
    { "named_queue", "the command buffer's one queue in place of NULL", takes_its_queue, NULL },
    { "after_refusal", "a valid command after one that was refused", follows_a_refusal, NULL },
    { "one_object", "a copy between two parts of one object", copies_within_one_object, NULL },
    { "second_buffer", "objects that outlive a command buffer that used them", leaves_its_objects, NULL },
    { "released", "a command whose source or kernel was released after recording", keeps_its_source,
      &rule_command_buffer_keeps_objects },
};

static struct test_outcome try_way(struct test_env env, struct command command,
                                   struct test_outcome (*run)(struct use *use))
{
    struct use use = { env, command, { 0 } };
    TRY(prepare_command(env, &use.command));
    TRY(start_recording(env, 0, &use.to));
    return run(&use);
}

static int check_kinds(struct test_env env, enum command_kind first, enum command_kind last)
{
    for (enum command_kind kind = first; kind <= last; kind++) {
        const char *function = function_of(kind);
        if (!check_outcome(recorded_command_works, function, "the command's effect, and no other",
                           try_way(env, plain_command(kind), runs)))
            continue;
        for (const struct way *way = ways; way < ways + ARRAY_COUNT(ways); way++)
            check_outcome_by(way->rule ? way->rule : &rule_recorded_command_works, text("%s:%s", function, way->part),
                             way->step, try_way(env, plain_command(kind), way->run));
        for (const struct command *variant = variants; variant < variants + ARRAY_COUNT(variants); variant++) {
            if (variant->kind == kind)
                check_outcome(recorded_command_works, text("%s:%s", function, variant->variant),
                              "the command's effect, and no other", try_way(env, *variant, runs));
        }
    }
    return TEST_PASS;
}

static int check_if_it_can(struct test_env env, enum command_kind first, enum command_kind last)
{
    struct command command = plain_command(first);
    struct test_outcome can = can_record(env, &command);
    return can.kind == OUTCOME_SKIPPED ? skip_test("%s", can.seen) : check_kinds(env, first, last);
}

TEST(command_buffer_buffers, BASE_TEST, .summary = "Recorded copies and fills of buffers, and barriers, work")
{
    check_kinds(test_env, BARRIER, BARRIER);
    return check_kinds(test_env, COPY_BUFFER, FILL_BUFFER);
}

TEST(command_buffer_images, BASE_TEST, .summary = "Recorded copies and fills work on each type of image")
{
    return check_if_it_can(test_env, BUFFER_TO_IMAGE, FILL_IMAGE);
}

TEST(command_buffer_svm, BASE_TEST, .summary = "Recorded copies and fills of SVM work")
{
    return check_if_it_can(test_env, SVM_COPY, SVM_FILL);
}

TEST(command_buffer_kernels, BASE_TEST, .shares_builds = true, .summary = "A recorded kernel runs once in each enqueue")
{
    return check_if_it_can(test_env, INVERT_KERNEL, INVERT_KERNEL);
}
