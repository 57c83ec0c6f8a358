/* Bad calls of clEnqueueCommandBufferKHR, but for those of its wait list. */
#include "support/recorded_commands.h"

struct bad_enqueue {
    const char *part;
    const char *situation;
    cl_uint count;
    cl_command_queue *queues;
    cl_int error;
    cl_int or_error;
};

static void check_refused(cl_command_buffer_khr buffer, struct bad_enqueue bad)
{
    expect_error(command_buffer_enqueue_errors, text("clEnqueueCommandBufferKHR:%s", bad.part), bad.situation,
                 clEnqueueCommandBufferKHR(bad.count, bad.queues, buffer, 0, NULL, NULL), bad.error, bad.or_error);
}

/* A new command buffer each time, since one that the driver accepts may be pending. */
static void check_queues_refused(struct test_env env, struct bad_enqueue bad)
{
    struct command command;
    cl_command_buffer_khr buffer = NULL;
    if (succeeded(record_alone(env, 0, FILL_BUFFER, &command, &buffer), "recording a fill"))
        check_refused(buffer, bad);
}

static void check_properties_refused(struct test_env env, cl_command_queue_properties properties, const char *part,
                                     const char *situation)
{
    struct test_env other = env;
    if (succeeded(use_new_queue(&other, properties), "creating a queue"))
        check_queues_refused(
            env, (struct bad_enqueue){ part, situation, 1, &other.queue, .error = CL_INCOMPATIBLE_COMMAND_QUEUE_KHR });
}

static void check_other_properties(struct test_env env)
{
    cl_command_queue_properties required = required_queue_properties(env);
    cl_command_queue_properties optional = device_fact(env.device, CL_DEVICE_QUEUE_PROPERTIES) & ~required;
    bool must_match = revision_before(env, RUNS_ON_UNLIKE_QUEUES);
    if (required)
        check_properties_refused(env, 0, "plain_queue", "a queue without the required properties");
    if (must_match && (optional & CL_QUEUE_PROFILING_ENABLE))
        check_properties_refused(env, required | CL_QUEUE_PROFILING_ENABLE, "other_properties",
                                 "a queue with other properties than the recording queue");
    if (optional & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE & ~allowed_queue_properties(env))
        check_properties_refused(env, required | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "unsupported_queue",
                                 "an out-of-order queue, which the device does not support here");
}

static void check_other_device(struct test_env env)
{
    struct test_env pair[2];
    if (!succeeded(in_two_device_context(env.device, COMMAND_BUFFER, pair), "creating a context of two devices") ||
        !succeeded(use_recording_queue(&pair[0], 0), "creating a queue") ||
        !succeeded(use_recording_queue(&pair[1], 0), "creating a queue"))
        return;
    bool is_new = revision_from(env, RUNS_ON_UNLIKE_QUEUES);
    check_queues_refused(
        pair[0], (struct bad_enqueue){ "other_device", "a queue of another device", 1, &pair[1].queue,
                                       is_new ? CL_INVALID_DEVICE : CL_INCOMPATIBLE_COMMAND_QUEUE_KHR,
                                       is_new || revision_before(env, RUNS_ON_UNLIKE_QUEUES) ? 0 : CL_INVALID_DEVICE });
}

TEST(command_buffer_enqueue_errors, BASE_TEST,
     .summary = "An enqueue is refused with a bad command buffer or bad queues")
{
    struct recording to;
    test_error(start_recording(test_env, 0, &to), "creating a command buffer");
    test_error(record_barrier(to), "recording a barrier");
    check_refused(NULL,
                  (struct bad_enqueue){ "null", "a NULL command buffer", .error = CL_INVALID_COMMAND_BUFFER_KHR });
    check_refused(to.buffer, (struct bad_enqueue){ "recording", "a command buffer that is not finalized",
                                                   .error = CL_INVALID_OPERATION });

    struct test_env second = test_env;
    struct test_env foreign = test_env;
    test_error(use_recording_queue(&second, 0), "creating a queue");
    test_error(spare_context(device, &foreign.context), "creating a context");
    test_error(use_recording_queue(&foreign, 0), "creating a queue");
    cl_command_queue queues[] = { queue, second.queue };
    const struct bad_enqueue bad_calls[] = {
        { "count_without_queues", "a count of queues without a list", 1, NULL, CL_INVALID_VALUE, 0 },
        { "queues_without_count", "a list of queues with a count of 0", 0, queues, CL_INVALID_VALUE, 0 },
        { "two_queues", "more queues than it was created with", 2, queues, CL_INVALID_VALUE, 0 },
        { "foreign_queue", "a queue of another context", 1, &foreign.queue, CL_INVALID_CONTEXT,
          revision_from(test_env, RUNS_ON_UNLIKE_QUEUES) ? 0 : CL_INCOMPATIBLE_COMMAND_QUEUE_KHR },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad_calls); i++)
        check_queues_refused(test_env, bad_calls[i]);
    check_other_properties(test_env);
    check_other_device(test_env);
    return TEST_PASS;
}
