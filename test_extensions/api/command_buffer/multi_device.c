/* Command buffers of several queues, of one device or of two. */
#include "support/recorded_commands.h"

#include <string.h>

RULE(multi_queue_works, .level = MUST, .spec = "api#_command_buffers_and_multiple_devices",
     .text = "Where the device or the platform reports that it can, a command buffer runs commands on several queues, "
             "ordered by their sync points.");

struct two_queues {
    struct test_env envs[2];
    cl_command_buffer_flags_khr flags;
    const char *name;
    cl_command_buffer_khr buffer;
    struct command copies[2]; /* the second copies what the first has written */
    cl_event event;
};

static struct test_outcome record_chain(struct two_queues *two)
{
    const cl_command_queue queues[] = { two->envs[0].queue, two->envs[1].queue };
    struct recording to;
    cl_sync_point_khr points[3] = { 0 };
    cl_mem slow_buffer = NULL;
    TRY(start_recording_on(queues, 2, two->flags, &to));
    two->buffer = to.buffer;
    TRY(record_slow_command(two->envs[0], (struct recording){ to.buffer, queues[0], .sync_point = points },
                            &slow_buffer));
    for (size_t i = 0; i < 2; i++) {
        struct command *copy = &two->copies[i];
        *copy = plain_command(COPY_BUFFER);
        if (i > 0)
            copy->from = two->copies[0].to;
        TRY(prepare_command(two->envs[0], copy));
        TRY(record_command(
            (struct recording){ to.buffer, queues[i], NULL, 1, &points[i], .sync_point = &points[i + 1] }, copy));
    }
    return outcome_of(clFinalizeCommandBufferKHR(to.buffer));
}

static struct test_outcome chain_runs(struct two_queues *two, cl_command_queue *queues)
{
    TRY(refill_operand(two->envs[0], &two->copies[0].from));
    TRY(clEnqueueCommandBufferKHR(queues ? 2 : 0, queues, two->buffer, 0, NULL, &two->event));
    for (size_t i = 0; i < 2; i++)
        TRY(clFlush(queues ? queues[i] : two->envs[i].queue));
    TRY(clWaitForEvents(1, &two->event));
    (void)becomes_executable(two->envs[0], two->buffer);
    TRY(command_has_run(two->envs[0], &two->copies[0]));
    return command_has_run(two->envs[0], &two->copies[1]);
}

static struct test_outcome is_recorded_and_runs(struct two_queues *two)
{
    TRY(record_chain(two));
    TRY(chain_runs(two, NULL));
    return chain_runs(two, NULL);
}

static struct test_outcome runs_on_substitutes(struct two_queues *two)
{
    cl_command_queue queues[2];
    for (size_t i = 0; i < 2; i++) {
        struct test_env other = two->envs[i];
        TRY(use_recording_queue(&other, 0));
        queues[i] = other.queue;
    }
    return chain_runs(two, queues);
}

struct late_source {
    cl_command_buffer_khr buffer;
    cl_command_queue filling;
    struct command copy;
};

static cl_int enqueue_after_late_fill(const struct work *work, cl_event *event)
{
    const struct late_source *late = work->data;
    cl_event filled = NULL;
    cl_int error = clEnqueueFillBuffer(late->filling, late->copy.from.memory.buffer, late->copy.pattern, 1, 0,
                                       STORAGE_SIZE, work->wait_count, work->wait_list, &filled);
    if (error == CL_SUCCESS)
        error = clFlush(late->filling);
    return error == CL_SUCCESS ? clEnqueueCommandBufferKHR(0, NULL, late->buffer, 1, &filled, event) : error;
}

/* The only command is on the second queue, and copies what a command in the wait list writes. */
static struct test_outcome second_queue_waits(const struct two_queues *two)
{
    const cl_command_queue queues[] = { two->envs[0].queue, two->envs[1].queue };
    struct test_env env = two->envs[0];
    struct late_source *late = scratch(sizeof *late);
    struct recording to;
    struct work pacer;
    cl_event gate;
    late->copy = plain_command(COPY_BUFFER);
    TRY(new_pacer(two->envs[1], &pacer));
    TRY(use_new_queue(&env, 0));
    TRY(prepare_command(env, &late->copy));
    TRY(start_recording_on(queues, 2, two->flags, &to));
    to.queue = queues[1];
    TRY(record_command(to, &late->copy));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    late->buffer = to.buffer;
    late->filling = env.queue;
    memset(late->copy.from.expected, late->copy.pattern[0], STORAGE_SIZE);

    struct work work = { queues[1], enqueue_after_late_fill, .data = late };
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    let_device_run(pacer);
    TRY(open_gate(gate));
    TRY(finish_background(held));
    return command_has_run(env, &late->copy);
}

static void check_two_queues(struct two_queues *two)
{
    struct test_env env = two->envs[0];
    cl_command_queue queues[] = { env.queue, two->envs[1].queue };
    if (!check_outcome(multi_queue_works, two->name, "a copy on one queue that waits for a copy on the other",
                       is_recorded_and_runs(two)))
        return;
    struct info_source source = command_buffer_info_source(env.device, two->buffer, "a command buffer of two queues");
    source.variant = "two_queues";
    check_info(source, INFO_ROWS({ CL_COMMAND_BUFFER_NUM_QUEUES_KHR, EXPECT(cl_uint, 2) },
                                 { CL_COMMAND_BUFFER_QUEUES_KHR, EXPECT_ARRAY(cl_command_queue, queues, 2) },
                                 { CL_COMMAND_BUFFER_CONTEXT_KHR, EXPECT(cl_context, env.context),
                                   .left_out = !revision_from(env, HAS_CONTEXT_QUERY) }));
    source = event_info_source(env.device, two->event, "the event of a command buffer of two queues");
    source.variant = "clEnqueueCommandBufferKHR:two_queues";
    check_info(source, INFO_ROWS({ CL_EVENT_COMMAND_QUEUE, EXPECT(cl_command_queue, NULL) },
                                 { CL_EVENT_CONTEXT, EXPECT(cl_context, env.context) },
                                 { CL_EVENT_COMMAND_TYPE, EXPECT(cl_command_type, CL_COMMAND_COMMAND_BUFFER_KHR) }));
    check_outcome(multi_queue_works, text("%s:substitutes", two->name), "a run on two other queues",
                  runs_on_substitutes(two));
    check_outcome(multi_queue_works, text("%s:wait_list", two->name), "a wait list that holds back both queues",
                  second_queue_waits(two));
    expect_error(command_buffer_enqueue_errors, "clEnqueueCommandBufferKHR:too_few_queues",
                 "one queue for a command buffer of two",
                 clEnqueueCommandBufferKHR(1, queues, two->buffer, 0, NULL, NULL), CL_INVALID_VALUE);

    struct recording to;
    if (succeeded(start_recording_on(queues, 2, two->flags, &to), "creating a command buffer"))
        expect_error(recording_errors, "clCommandCopyBufferKHR:no_queue", "NULL for the queue, where there are two",
                     record_command(to, &two->copies[0]), CL_INVALID_COMMAND_QUEUE);
}

static void check_refused(const struct two_queues *two, const char *situation, cl_int expected, cl_int or_else)
{
    const cl_command_queue queues[] = { two->envs[0].queue, two->envs[1].queue };
    const cl_command_buffer_properties_khr properties[] = { CL_COMMAND_BUFFER_FLAGS_KHR, two->flags, 0 };
    cl_int error;
    expect_error(command_buffer_creation_errors, text("clCreateCommandBufferKHR:%s", two->name), situation,
                 CREATING(clCreateCommandBufferKHR(2, queues, two->flags ? properties : NULL, &error), error), expected,
                 or_else);
}

static bool syncs_with(cl_device_id device, cl_device_id other)
{
    struct answer answer = { 0 };
    if (device_fact(device, CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR) > 0)
        record_answer(device_record(device), CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR, &answer);
    const cl_device_id *devices = answer.bytes;
    for (size_t i = 0; i < answer.count; i++) {
        if (devices[i] == other)
            return true;
    }
    return false;
}

TEST(command_buffer_two_queues, MULTI_DEVICE_TEST,
     .summary = "A command buffer spans two queues of a device if the device says so, and is refused if not")
{
    struct two_queues two = { { test_env, test_env }, .name = "one_device" };
    test_error(use_recording_queue(&two.envs[1], 0), "creating a queue");
    bool has_multiple = has_capability(test_env, CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR);
    if (has_multiple)
        check_two_queues(&two);
    else
        check_refused(&two, "two queues of a device that lacks the capability", CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, 0);

    two.name = "two_contexts";
    test_error(spare_context(device, &two.envs[1].context), "creating a context");
    test_error(use_recording_queue(&two.envs[1], 0), "creating a queue");
    check_refused(&two, "queues of two contexts", CL_INVALID_CONTEXT,
                  has_multiple ? 0 : CL_INCOMPATIBLE_COMMAND_QUEUE_KHR);
    return TEST_PASS;
}

TEST(command_buffer_two_devices, MULTI_DEVICE_TEST,
     .summary = "A command buffer spans two devices if they can synchronize, and is refused if not")
{
    struct two_queues two = { .name = "two_devices" };
    test_error(in_two_device_context(device, MULTI_DEVICE, two.envs), "creating a context of two devices");
    for (size_t i = 0; i < 2; i++)
        test_error(use_recording_queue(&two.envs[i], 0), "creating a queue");
    cl_device_id other = two.envs[1].device;
    bool is_native = syncs_with(device, other) && syncs_with(other, device);
    if (is_native || platform_has(test_env, CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR))
        check_two_queues(&two);
    else
        check_refused(&two, "two devices that cannot synchronize", CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, 0);

    two.name = "device_side_sync";
    two.flags = CL_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR;
    if (is_native)
        check_two_queues(&two);
    else
        check_refused(&two, "device-side synchronization of two devices that lack it",
                      CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, 0);
    return TEST_PASS;
}
