/* On-device queues: their size and number, the default one, and their events. */
#include "support/claims.h"

RULE(device_queue_size_enforced, .level = MUST, .spec = "api#CL_QUEUE_SIZE",
     .text = "An on-device queue larger than CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE is refused.",
     .binds = "OpenCL 2.0 and later");

#define CAPABILITIES "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"

enum { MOST_QUEUES = 16, MOST_EVENTS = 1024 };

/* The kernel holds out[0] events at once and stores how many it got. So does a child that waits for the last. */
static const char source[] =
    "kernel void test(global uint *out)\n"
    "{\n"
    "    clk_event_t events[1024];\n"
    "    uint count = 0;\n"
    "    while (count < out[0] && is_valid_event(events[count] = create_user_event())) count++;\n"
    "    out[0] = count;\n"
    "    if (count == 0) return;\n"
    "    int code = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1,\n"
    "                              &events[count - 1], NULL, ^{ out[2] = count; });\n"
    "    out[1] = code;\n"
    "    for (uint i = 0; i < count; i++) {\n"
    "        set_user_event_status(events[i], CL_COMPLETE);\n"
    "        release_event(events[i]);\n"
    "    }\n"
    "}\n";

/* A size of 0 is the preferred one. */
static cl_int create_queue(struct test_env env, cl_command_queue_properties more, cl_ulong size,
                           cl_command_queue *queue)
{
    const cl_queue_properties properties[] = { CL_QUEUE_PROPERTIES,
                                               CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more,
                                               size ? CL_QUEUE_SIZE : 0, size, 0 };
    cl_int error;
    *queue = clCreateCommandQueueWithProperties(env.context, env.device, properties, &error);
    return error;
}

static struct test_outcome create_largest(struct test_env env, cl_ulong size)
{
    cl_command_queue queue;
    cl_uint reported = 0;
    TRY(create_queue(env, device_fact(env.device, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE,
                     size, &queue));
    struct test_outcome outcome =
        outcome_of(clGetCommandQueueInfo(queue, CL_QUEUE_SIZE, sizeof reported, &reported, NULL));
    clReleaseCommandQueue(queue); /* it counts among the device's queues */
    return outcome.seen || reported == size ? outcome : WRONG("its CL_QUEUE_SIZE is %u", reported);
}

static cl_int create_and_release(struct test_env env, cl_ulong size)
{
    cl_command_queue queue;
    cl_int error = create_queue(env, 0, size, &queue);
    if (error == CL_SUCCESS)
        clReleaseCommandQueue(queue);
    return error;
}

static struct test_outcome expect_default(struct test_env env, cl_command_queue expected)
{
    cl_command_queue reported = NULL;
    if (device_version(env.device) < OPENCL_VERSION(2, 1))
        return OUTCOME_OK;
    TRY(clGetCommandQueueInfo(env.queue, CL_QUEUE_DEVICE_DEFAULT, sizeof(cl_command_queue), &reported, NULL));
    return reported == expected ? OUTCOME_OK : WRONG("CL_QUEUE_DEVICE_DEFAULT names %s", reported ? "another" : "none");
}

static struct test_outcome create_default(struct test_env env, cl_command_queue *queue)
{
    TRY(create_queue(env, CL_QUEUE_ON_DEVICE_DEFAULT, 0, queue));
    return expect_default(env, *queue);
}

/* queues[0] is the default one, which exists already. */
static struct test_outcome create_others(struct test_env env, cl_command_queue *queues, size_t count)
{
    for (size_t i = 1; i < count; i++)
        TRY(create_queue(env, 0, 0, &queues[i]));
    return OUTCOME_OK;
}

static struct test_outcome replace_default(struct test_env env, cl_command_queue queue)
{
    TRY(clSetDefaultDeviceCommandQueue(env.context, env.device, queue));
    return expect_default(env, queue);
}

static struct test_outcome hold_events(struct test_env env, cl_kernel kernel, size_t count)
{
    enum { CREATED, CODE, SEEN_BY_CHILD, WORD_COUNT };
    cl_uint words[WORD_COUNT] = { (cl_uint)count };
    TRY(run_on_words(env, kernel, words, WORD_COUNT));
    if (words[CREATED] != count)
        return WRONG("create_user_event gave %u of %zu events", words[CREATED], count);
    /* A plain build need not say why an enqueue fails, and beside every event it may well lack resources. */
    if (words[CODE] != 0 && count > 1)
        return UNPROVEN("enqueue_kernel gave %d", (cl_int)words[CODE]);
    if (words[CODE] != 0)
        return WRONG("enqueue_kernel gave %d", (cl_int)words[CODE]);
    return words[SEEN_BY_CHILD] == count ? OUTCOME_OK : WRONG("the child kernel stored nothing");
}

static struct test_outcome enqueue_child(struct test_env env, cl_kernel *kernel)
{
    TRY(build_kernel(env, source, kernel));
    return hold_events(env, *kernel, 1);
}

TEST(device_queue_refusal, .needs = "CL_VERSION_3_0", .cost = 1,
     .summary = "A device without on-device queues refuses to create one")
{
    if (!lacks_device_queues(test_env))
        return skip_test("the device has on-device queues");
    expect_error(absent_capability_refused, "clCreateCommandQueueWithProperties",
                 "an on-device queue, which the device lacks", create_and_release(test_env, 0),
                 CL_INVALID_QUEUE_PROPERTIES);
    return TEST_PASS;
}

TEST(device_queues, .needs = "CL_VERSION_2_0", .cost = 2,
     .summary = "On-device queues work at the limits of size, number and events")
{
    if (lacks_device_queues(test_env))
        return skip_test("the device has no on-device queues");
    /* The default queue stays with its context, so the test has one of its own. */
    test_error(needs_own_context(&test_env), "creating a context and a queue");
    if (!check_outcome(capability_works, CAPABILITIES, "an on-device queue", create_and_release(test_env, 0)))
        return TEST_PASS;

    cl_ulong size = device_fact(device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
    if (size > 0)
        check_limit(test_env, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, "the largest on-device queue",
                    if_large(test_env, size, create_largest(test_env, size)));
    if (size < CL_UINT_MAX)
        expect_error(device_queue_size_enforced, "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", "a queue one byte too large",
                     TOO_LARGE(create_and_release(test_env, size + 1)), CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES);

    cl_command_queue queues[MOST_QUEUES];
    if (!check_outcome(capability_works, CAPABILITIES, "a default on-device queue",
                       create_default(test_env, &queues[0])))
        return TEST_PASS;
    cl_kernel kernel;
    if (device_newest_c_version(device) >= OPENCL_VERSION(2, 0) &&
        check_outcome(capability_works, CAPABILITIES, "a kernel that enqueues another",
                      enqueue_child(test_env, &kernel)))
        check_limit(test_env, CL_DEVICE_MAX_ON_DEVICE_EVENTS, "a kernel that holds the most events",
                    hold_events(test_env, kernel,
                                limit_within(test_env, CL_DEVICE_MAX_ON_DEVICE_EVENTS, MOST_EVENTS,
                                             "more take too much private memory")));

    size_t count = limit_within(test_env, CL_DEVICE_MAX_ON_DEVICE_QUEUES, MOST_QUEUES, "more take too much memory");
    bool has_others =
        count > 1 &&
        check_limit(test_env, CL_DEVICE_MAX_ON_DEVICE_QUEUES, "the most on-device queues",
                    if_large(test_env, count * device_fact(device, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE),
                             create_others(test_env, queues, count)));
    cl_command_queue replacement = queues[has_others];
    cl_version version = device_version(device);
    if (version >= OPENCL_VERSION(3, 0) &&
        !(device_fact(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) & CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT))
        expect_error(absent_capability_refused, "clSetDefaultDeviceCommandQueue",
                     "a call without CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT",
                     clSetDefaultDeviceCommandQueue(test_env.context, device, replacement), CL_INVALID_OPERATION);
    else if (version >= OPENCL_VERSION(2, 1))
        check_outcome(capability_works, CAPABILITIES, "replacing the default queue",
                      replace_default(test_env, replacement));
    return TEST_PASS;
}
