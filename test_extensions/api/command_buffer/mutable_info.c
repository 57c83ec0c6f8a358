/* The queries of a mutable command. */
#include "support/dispatch.h"

struct recorded {
    cl_command_buffer_khr buffer;
    cl_mutable_command_khr command;
    const cl_command_properties_khr *properties;
    size_t property_count;
};

static void check_queries(struct test_env env, struct recorded recorded, const struct dispatch *dispatch,
                          const char *variant, const char *situation)
{
    const struct range *range = &dispatch->range;
    struct info_source source = mutable_command_info_source(env.device, recorded.command, situation);
    check_info(source,
               INFO_ROWS({ CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR, EXPECT(cl_command_queue, env.queue) },
                         { CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR, EXPECT(cl_command_buffer_khr, recorded.buffer) },
                         { CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR, EXPECT(cl_command_type, CL_COMMAND_NDRANGE_KERNEL) },
                         { CL_MUTABLE_DISPATCH_KERNEL_KHR, EXPECT(cl_kernel, dispatch->kernel) },
                         { CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, EXPECT(cl_uint, range->dimensions) }));
    source.variant = variant;
    check_info(
        source,
        INFO_ROWS(
            { CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR,
              EXPECT_ARRAY(cl_command_properties_khr, recorded.properties, recorded.property_count) },
            { CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR, EXPECT_ARRAY(size_t, range->offset, range->dimensions) },
            { CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, EXPECT_ARRAY(size_t, range->global, range->dimensions) },
            { CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR, EXPECT_ARRAY(size_t, range->local, range->dimensions) }));
}

static int check_command(struct test_env env, const struct dispatch *widest, struct recorded recorded,
                         const char *variant, const char *situation)
{
    /* The update widens the work-groups, which makes them fewer. */
    struct dispatch *dispatch = scratch_copy(widest, sizeof *widest);
    if (widest->range.local[0] && (updatable_fields(env) & CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR))
        dispatch->range.local[0] = 1;
    struct recording to;
    size_t size = recorded.property_count * sizeof *recorded.properties;
    cl_command_properties_khr *passed = size ? scratch_copy(recorded.properties, size) : NULL;
    test_error(start_recording(env, CL_COMMAND_BUFFER_MUTABLE_KHR, &to), "creating a command buffer");
    recorded.buffer = to.buffer;
    to.properties = passed;
    to.handle = &recorded.command;
    test_error(record_dispatch(to, dispatch), "recording a kernel");
    if (passed)
        passed[1] = 0;
    /* The handle outlasts whatever the driver does to make room for more commands. */
    for (int i = 0; i < 40; i++)
        test_error(record_barrier((struct recording){ .buffer = to.buffer }), "recording a barrier");
    check_queries(env, recorded, dispatch, variant, text("%s, while recording", situation));
    test_error(clFinalizeCommandBufferKHR(to.buffer), "finalizing a command buffer");
    check_queries(env, recorded, dispatch, variant, text("%s, once finalized", situation));

    if (!dispatch->range.local[0])
        return TEST_PASS;
    struct update *update = new_update(widest, recorded.command);
    update_fields(update, updatable_fields(env));
    test_error(update_commands(to.buffer, &update->config, 1), "updating a kernel");
    check_queries(env, recorded, &update->result, "updated", text("%s, after an update", situation));
    return TEST_PASS;
}

TEST(mutable_command_info, MUTABLE_TEST, .shares_builds = true,
     .summary = "A mutable command reports how it was recorded, and its latest range")
{
    const cl_command_properties_khr fields[] = { CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, updatable_fields(test_env),
                                                 0 };
    const cl_command_properties_khr both[] = { CL_MUTABLE_DISPATCH_ASSERTS_KHR,
                                               CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR, fields[0],
                                               fields[1], 0 };
    struct dispatch dispatch;
    test_error(new_dispatch(test_env, &dispatch), "making a kernel");
    check_command(test_env, &dispatch, (struct recorded){ .properties = fields, .property_count = 3 }, NULL,
                  "a kernel of three dimensions");
    dispatch.range.dimensions = 1;
    if (mutable_revision_from(test_env, HAS_ASSERTS))
        check_command(test_env, &dispatch, (struct recorded){ .properties = both, .property_count = 5 },
                      "1d_with_assert", "a kernel of one dimension with an assert");
    dispatch.range = (struct range){ 2, .global = { 4, 3 } };
    return check_command(test_env, &dispatch, (struct recorded){ 0 }, "defaults",
                         "a kernel without properties, an offset or a local size");
}
