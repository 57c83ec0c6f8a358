/* Creating, querying, finalizing and releasing a command buffer. */
#include "support/recorded_commands.h"

RULE(command_buffer_created, .level = MUST, .spec = "api#clCreateCommandBufferKHR",
     .text = "A command buffer is created from a suitable queue and valid properties, and lasts until its last "
             "release and the end of its work.");
RULE(command_buffer_errors, .level = MUST, .spec = "api#_command_buffer_lifecycle",
     .text = "The functions of a command buffer refuse NULL. From revision 0.9.1, it can be finalized only once.");

/* Before 0.9.8. The value now means "finalized". */
enum { STATE_PENDING = 2 };

struct creation {
    const char *name;
    const char *situation;
    size_t count; /* of properties, with their end; 0 for NULL */
    cl_command_buffer_properties_khr properties[5];
};

#define FLAGS(flags) CL_COMMAND_BUFFER_FLAGS_KHR, (flags)
#define ASSERTS CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR

static const struct creation creations[] = {
    { "null_properties", "NULL for its properties", 0, { 0 } },
    { "empty_properties", "an empty list of properties", 1, { 0 } },
    { "no_flags", "flags of 0", 3, { FLAGS(0) } },
    { "simultaneous", "CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR", 3, { FLAGS(CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR) } },
    { "mutable", "CL_COMMAND_BUFFER_MUTABLE_KHR", 3, { FLAGS(CL_COMMAND_BUFFER_MUTABLE_KHR) } },
    { "asserts", "flags and asserts", 5, { FLAGS(CL_COMMAND_BUFFER_MUTABLE_KHR), ASSERTS } },
};

static bool is_possible(struct test_env env, const struct creation *creation)
{
    cl_command_buffer_flags_khr flags = creation->properties[1];
    return (!(flags & CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR) || has_simultaneous_use(env)) &&
           (!(flags & CL_COMMAND_BUFFER_MUTABLE_KHR) || device_has_extension(env.device, MUTABLE_DISPATCH)) &&
           (!creation->properties[2] || mutable_revision_from(env, HAS_ASSERTS));
}

static struct test_outcome create(struct test_env env, const struct creation *creation, cl_command_buffer_khr *buffer)
{
    struct creation *passed = scratch_copy(creation, sizeof *passed);
    cl_command_queue *queues = scratch_copy(&env.queue, sizeof(cl_command_queue));
    cl_int error = NO_CODE_STORED;
    *buffer = clCreateCommandBufferKHR(1, queues, creation->count ? passed->properties : NULL, &error);
    *passed = (struct creation){ 0 };
    *queues = NULL;
    TRY(error);
    return *buffer ? OUTCOME_OK : WRONG("CL_SUCCESS, but no command buffer");
}

/* The text does not fix their order. For NULL, the answer is empty or a lone 0. */
static struct test_outcome holds_properties(struct answer answer, const struct creation *creation)
{
    if (answer.count != creation->count && (creation->count != 0 || answer.count != 1))
        return WRONG("%zu elements, not %zu", answer.count, creation->count);
    if (answer.count > 0 && answer_element(answer, answer.count - 1) != 0)
        return WRONG("a list that does not end in 0");
    for (const cl_command_buffer_properties_khr *pair = creation->properties; *pair; pair += 2) {
        bool found = false;
        for (size_t i = 0; i + 1 < answer.count; i += 2)
            found |= answer_element(answer, i) == pair[0] && answer_element(answer, i + 1) == pair[1];
        if (!found)
            return WRONG("%s is missing, or has another value", token_text("cl_command_buffer_properties_khr", *pair));
    }
    return OUTCOME_OK;
}

static void check_queries(struct test_env env, cl_command_buffer_khr buffer, const struct creation *creation,
                          const char *stage, cl_command_buffer_state_khr state)
{
    struct info_source source = command_buffer_info_source(
        env.device, buffer, text("a command buffer with %s, %s", creation->situation, stage));
    check_info(source, INFO_ROWS({ CL_COMMAND_BUFFER_NUM_QUEUES_KHR, EXPECT(cl_uint, 1) },
                                 { CL_COMMAND_BUFFER_QUEUES_KHR, EXPECT_ARRAY(cl_command_queue, &env.queue, 1) },
                                 { CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR, EXPECT_AT_LEAST(cl_uint, 1), .varies = true,
                                   .unclear = true },
                                 { CL_COMMAND_BUFFER_CONTEXT_KHR, EXPECT(cl_context, env.context),
                                   .left_out = !revision_from(env, HAS_CONTEXT_QUERY) }));
    source.variant = stage;
    check_info(source, INFO_ROWS({ CL_COMMAND_BUFFER_STATE_KHR, EXPECT(cl_command_buffer_state_khr, state) }));

    struct answer answer = { 0 };
    source.variant = NULL;
    check_info(source, INFO_ROWS({ CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR,
                                   EXPECT_ANY_ARRAY(cl_command_buffer_properties_khr), .into = &answer }));
    if (answer.bytes)
        check_outcome(command_buffer_info_value, text("CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:%s", creation->name),
                      text("the properties of a command buffer with %s", creation->situation),
                      holds_properties(answer, creation));
}

static void check_while_enqueued(struct test_env env, cl_command_buffer_khr buffer, const struct creation *creation)
{
    cl_event gate;
    struct background *held;
    struct work work = { env.queue, enqueue_command_buffer, .data = buffer };
    if (!succeeded(enqueue_behind_gate(env, work, &gate, &held), "enqueuing a command buffer"))
        return;
    if (revision_before(env, HAS_NO_PENDING_STATE))
        check_queries(env, buffer, creation, "pending", STATE_PENDING);
    if (revision_from(env, HAS_NO_PENDING_STATE))
        check_queries(env, buffer, creation, "enqueued", CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    if (succeeded(open_gate(gate), "opening a gate") &&
        succeeded(finish_background(held), "running a command buffer")) {
        (void)becomes_executable(env, buffer);
        check_queries(env, buffer, creation, "completed", CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    }
}

TEST(command_buffer_info, BASE_TEST, .summary = "A command buffer reports how it was created, in each of its states")
{
    struct command command = plain_command(FILL_BUFFER);
    test_error(prepare_command(test_env, &command), "making a buffer");
    for (const struct creation *creation = creations; creation < creations + ARRAY_COUNT(creations); creation++) {
        cl_command_buffer_khr buffer = NULL;
        if (!is_possible(test_env, creation) ||
            !check_outcome(command_buffer_created, text("clCreateCommandBufferKHR:%s", creation->name),
                           text("a command buffer with %s", creation->situation), create(test_env, creation, &buffer)))
            continue;
        check_queries(test_env, buffer, creation, "new", CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
        check_reference_count(command_buffer_info_source(device, buffer, "a new command buffer"),
                              CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR, clRetainCommandBufferKHR(buffer),
                              clReleaseCommandBufferKHR(buffer));
        test_error(record_command((struct recording){ .buffer = buffer }, &command), "recording a fill");
        check_queries(test_env, buffer, creation, "recording", CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
        test_error(clFinalizeCommandBufferKHR(buffer), "finalizing a command buffer");
        check_queries(test_env, buffer, creation, "finalized", CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
        check_while_enqueued(test_env, buffer, creation);
    }
    return TEST_PASS;
}

static struct test_outcome is_created_without_code(struct test_env env)
{
    cl_command_buffer_khr buffer = clCreateCommandBufferKHR(1, &env.queue, NULL, NULL);
    if (!buffer)
        return WRONG("NULL");
    return clCreateCommandBufferKHR(0, NULL, NULL, NULL) ? WRONG("a command buffer without queues") : OUTCOME_OK;
}

static struct test_outcome outlasts_one_release(struct test_env env)
{
    struct command command;
    cl_command_buffer_khr buffer;
    TRY(record_alone(env, 0, COPY_BUFFER, &command, &buffer));
    TRY(clRetainCommandBufferKHR(buffer));
    TRY(clReleaseCommandBufferKHR(buffer));
    TRY(replay(env, buffer));
    return command_has_run(env, &command);
}

static struct test_outcome is_released_while_recording(struct test_env env)
{
    struct command command = plain_command(FILL_BUFFER);
    struct recording to;
    TRY(prepare_command(env, &command));
    TRY(start_recording(env, 0, &to));
    TRY(record_command(to, &command));
    TRY(clReleaseCommandBufferKHR(to.buffer));
    return operand_is_as_expected(env, &command.to, "the destination");
}

/* On the enqueuing thread, since the release may wait for the work. */
static cl_int enqueue_and_release(const struct work *work, cl_event *event)
{
    cl_int error = enqueue_command_buffer(work, event);
    return error == CL_SUCCESS ? clReleaseCommandBufferKHR(work->data) : error;
}

static struct test_outcome runs_after_last_release(struct test_env env)
{
    struct command command;
    cl_command_buffer_khr buffer;
    cl_event gate;
    TRY(record_alone(env, 0, FILL_BUFFER, &command, &buffer));
    struct work work = { env.queue, enqueue_and_release, .data = buffer };
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    TRY(open_gate(gate));
    TRY(finish_background(held));
    return command_has_run(env, &command);
}

static struct test_outcome keeps_its_queue(struct test_env env)
{
    struct test_env own = env;
    struct command command = plain_command(COPY_BUFFER);
    struct recording to;
    TRY(prepare_command(env, &command));
    TRY(use_recording_queue(&own, 0));
    TRY(start_recording(own, 0, &to));
    TRY(record_command(to, &command));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    TRY(clReleaseCommandQueue(own.queue));
    TRY(replay(env, to.buffer));
    return command_has_run(env, &command);
}

static struct test_outcome leaves_its_queue(struct test_env env)
{
    for (int round = 0; round < 4; round++) {
        struct command command;
        cl_command_buffer_khr buffer;
        TRY(record_alone(env, 0, COPY_BUFFER, &command, &buffer));
        TRY(replay(env, buffer));
        TRY(clReleaseCommandBufferKHR(buffer));
        TRY(command_has_run(env, &command));
    }
    return OUTCOME_OK;
}

static struct test_outcome count_references(cl_mem memory, cl_uint *count)
{
    return outcome_of(clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof *count, count, NULL));
}

/* A driver may hold on to the objects of completed commands. So the command buffer is never enqueued, and a count may
   fall, as the writes that filled the objects let go. */
static struct test_outcome lets_its_objects_go(struct test_env env, enum command_kind kind)
{
    struct command command = plain_command(kind);
    struct recording to;
    TRY(prepare_command(env, &command));
    const cl_mem objects[] = { command.from.memory.buffer, command.to.memory.buffer };
    cl_uint before[2] = { 0, 0 };
    for (size_t i = 0; i < 2; i++) {
        if (objects[i])
            TRY(count_references(objects[i], &before[i]));
    }
    TRY(start_recording(env, 0, &to));
    TRY(record_command(to, &command));
    TRY(clFinalizeCommandBufferKHR(to.buffer));
    TRY(clReleaseCommandBufferKHR(to.buffer));
    for (size_t i = 0; i < 2; i++) {
        cl_uint after = 0;
        if (objects[i])
            TRY(count_references(objects[i], &after));
        if (after > before[i])
            return WRONG("the count of its %s is higher than before recording", i ? "destination" : "source");
    }
    return OUTCOME_OK;
}

TEST(command_buffer_lifetime, BASE_TEST, .summary = "A command buffer lasts as long as it is held or has work to do")
{
    check_outcome(command_buffer_created, "clCreateCommandBufferKHR:null_errcode", "NULL for errcode_ret",
                  is_created_without_code(test_env));
    check_outcome(command_buffer_created, "clRetainCommandBufferKHR", "a run after a retain and a release",
                  outlasts_one_release(test_env));
    check_outcome(command_buffer_created, "clReleaseCommandBufferKHR:recording",
                  "the release of a command buffer that was never finalized", is_released_while_recording(test_env));
    check_outcome(command_buffer_created, "clReleaseCommandBufferKHR:enqueued",
                  "the work of a command buffer that is released once it is enqueued",
                  runs_after_last_release(test_env));
    check_outcome(command_buffer_created, "clReleaseCommandBufferKHR:queue",
                  "a queue that outlives its command buffers", leaves_its_queue(test_env));
    check_outcome(command_buffer_keeps_objects, "clCreateCommandBufferKHR:released",
                  "a run on a queue that the application has released", keeps_its_queue(test_env));
    for (enum command_kind kind = COPY_BUFFER; kind <= FILL_IMAGE; kind++)
        check_outcome(command_buffer_keeps_objects, text("clReleaseCommandBufferKHR:%s", function_of(kind)),
                      "memory objects whose reference counts go back once the command buffer is gone",
                      lets_its_objects_go(test_env, kind));
    return TEST_PASS;
}

static void check_creation_refused(const char *part, const char *situation, cl_uint count,
                                   const cl_command_queue *queues, const cl_command_buffer_properties_khr *properties,
                                   cl_int expected, cl_int or_else)
{
    cl_int error;
    expect_error(command_buffer_creation_errors, text("clCreateCommandBufferKHR:%s", part), situation,
                 CREATING(clCreateCommandBufferKHR(count, queues, properties, &error), error), expected, or_else);
}

/* From 0.9.7 these are errors of the enqueue. */
static void check_unsuitable_queues(struct test_env env)
{
    cl_command_queue_properties required = required_queue_properties(env);
    cl_command_queue_properties refused = device_fact(env.device, CL_DEVICE_QUEUE_PROPERTIES) &
                                          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE & ~allowed_queue_properties(env);
    if (refused && succeeded(use_new_queue(&env, required | refused), "creating a queue"))
        check_creation_refused("unsupported_queue", "an out-of-order queue, which the device does not support here", 1,
                               &env.queue, NULL, CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, 0);
    if (required && succeeded(use_new_queue(&env, 0), "creating a queue"))
        check_creation_refused("plain_queue", "a queue without the required properties", 1, &env.queue, NULL,
                               CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, 0);
}

#define PROPERTIES(...) ((const cl_command_buffer_properties_khr[]){ __VA_ARGS__, 0 })

TEST(command_buffer_lifecycle_errors, BASE_TEST,
     .summary = "Bad creations, and calls on no command buffer, are refused")
{
    struct test_env second = test_env;
    test_error(use_recording_queue(&second, 0), "creating a queue");
    const cl_command_queue queues[] = { queue, second.queue, NULL };
    check_creation_refused("no_queues", "a count of 0", 0, queues, NULL, CL_INVALID_VALUE, 0);
    check_creation_refused("null_list", "NULL for its queues", 1, NULL, NULL, CL_INVALID_VALUE, 0);
    check_creation_refused("null_queue", "a NULL queue", 1, &queues[2], NULL, CL_INVALID_COMMAND_QUEUE, 0);
    if (!device_has_extension(device, MULTI_DEVICE))
        check_creation_refused("two_queues", "two queues, without " MULTI_DEVICE, 2, queues, NULL, CL_INVALID_VALUE, 0);
    check_creation_refused("unknown_property", "an unknown property", 1, queues, PROPERTIES(UNKNOWN_PROPERTY, 0),
                           CL_INVALID_VALUE, 0);
    check_creation_refused("unknown_flag", "an unknown flag", 1, queues, PROPERTIES(FLAGS(UNKNOWN_FLAG)),
                           CL_INVALID_VALUE, 0);
    check_creation_refused("repeated_property", "CL_COMMAND_BUFFER_FLAGS_KHR twice", 1, queues,
                           PROPERTIES(FLAGS(0), FLAGS(0)), CL_INVALID_VALUE, 0);
    bool knows_flag = revision_before(test_env, HAS_NO_PENDING_STATE) || device_has_extension(device, MUTABLE_DISPATCH);
    if (!has_capability(test_env, CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR))
        check_creation_refused("simultaneous", "simultaneous use, which the device lacks", 1, queues,
                               PROPERTIES(FLAGS(CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR)), CL_INVALID_PROPERTY,
                               knows_flag ? 0 : CL_INVALID_VALUE);
    if (revision_before(test_env, RUNS_ON_UNLIKE_QUEUES))
        check_unsuitable_queues(test_env);

    const cl_int invalid = CL_INVALID_COMMAND_BUFFER_KHR;
    cl_uint count;
    EXPECT_NULL_REFUSED(command_buffer_errors, clRetainCommandBufferKHR, (NULL), invalid);
    EXPECT_NULL_REFUSED(command_buffer_errors, clReleaseCommandBufferKHR, (NULL), invalid);
    EXPECT_NULL_REFUSED(command_buffer_errors, clFinalizeCommandBufferKHR, (NULL), invalid);
    EXPECT_NULL_REFUSED(command_buffer_errors, clGetCommandBufferInfoKHR,
                        (NULL, CL_COMMAND_BUFFER_NUM_QUEUES_KHR, sizeof count, &count, NULL), invalid);

    struct command command;
    cl_command_buffer_khr buffer = NULL;
    if (revision_from(test_env, FINALIZES_ONCE) &&
        succeeded(record_alone(test_env, 0, FILL_BUFFER, &command, &buffer), "recording a fill"))
        expect_error(command_buffer_errors, "clFinalizeCommandBufferKHR:twice", "a finalized command buffer",
                     clFinalizeCommandBufferKHR(buffer), CL_INVALID_OPERATION);
    return TEST_PASS;
}
