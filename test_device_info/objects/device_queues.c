/* On-device queues: their size and number, the default one, and their events. */
#include "support/trial_kernels.h"

RULE(device_queue_size_enforced, .level = MUST, .spec = "api#CL_QUEUE_SIZE",
     .text = "An on-device queue larger than CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE is refused.",
     .binds = "OpenCL 2.0 and later");

#define CAPABILITIES "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"

enum { MOST_QUEUES = 16, MOST_EVENTS = 1024 };

/* The kernel holds out[0] events at once and stores how many it got. So does a child that waits for the last. */
static const char source[] =
    "kernel void trial(global uint *out)\n"
    "{\n"
    "    clk_event_t events[1024];\n"
    "    uint count = 0;\n"
    "    while (count < out[0] && is_valid_event(events[count] = create_user_event())) count++;\n"
    "    out[0] = count;\n"
    "    if (count == 0) return;\n"
    "    int code = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1,\n"
    "                              &events[count - 1], NULL, ^{ out[3] = count; });\n"
    "    out[1] = code;\n"
    "    out[2] = code == CLK_OUT_OF_RESOURCES;\n"
    "    for (uint i = 0; i < count; i++) {\n"
    "        set_user_event_status(events[i], CL_COMPLETE);\n"
    "        release_event(events[i]);\n"
    "    }\n"
    "}\n";

/* A size of 0 is the preferred one. */
static cl_int create_queue(struct rig rig, cl_command_queue_properties more, cl_ulong size, cl_command_queue *queue)
{
    const cl_queue_properties properties[] = { CL_QUEUE_PROPERTIES,
                                               CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more,
                                               size ? CL_QUEUE_SIZE : 0, size, 0 };
    cl_int error;
    *queue = clCreateCommandQueueWithProperties(rig.context, rig.device, properties, &error);
    return error;
}

static struct trial create_largest(struct rig rig, cl_ulong size)
{
    cl_command_queue queue;
    cl_uint reported = 0;
    TRY(create_queue(rig, device_fact(rig.device, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE,
                     size, &queue));
    struct trial trial = trial_of(clGetCommandQueueInfo(queue, CL_QUEUE_SIZE, sizeof reported, &reported, NULL));
    clReleaseCommandQueue(queue); /* it counts among the device's queues */
    return trial.seen || reported == size ? trial : TRIAL_WRONG("its CL_QUEUE_SIZE is %u", reported);
}

static cl_int create_and_release(struct rig rig, cl_ulong size)
{
    cl_command_queue queue;
    cl_int error = create_queue(rig, 0, size, &queue);
    if (error == CL_SUCCESS)
        clReleaseCommandQueue(queue);
    return error;
}

static struct trial expect_default(struct rig rig, cl_command_queue expected)
{
    cl_command_queue reported = NULL;
    if (device_version(rig.device) < OPENCL_VERSION(2, 1))
        return TRIAL_HELD;
    TRY(clGetCommandQueueInfo(rig.queue, CL_QUEUE_DEVICE_DEFAULT, sizeof(cl_command_queue), &reported, NULL));
    return reported == expected ? TRIAL_HELD
                                : TRIAL_WRONG("CL_QUEUE_DEVICE_DEFAULT names %s", reported ? "another" : "none");
}

static struct trial create_default(struct rig rig, cl_command_queue *queue)
{
    TRY(create_queue(rig, CL_QUEUE_ON_DEVICE_DEFAULT, 0, queue));
    return expect_default(rig, *queue);
}

/* queues[0] is the default one, which exists already. */
static struct trial create_others(struct rig rig, cl_command_queue *queues, size_t count)
{
    for (size_t i = 1; i < count; i++)
        TRY(create_queue(rig, 0, 0, &queues[i]));
    return TRIAL_HELD;
}

static struct trial replace_default(struct rig rig, cl_command_queue queue)
{
    TRY(clSetDefaultDeviceCommandQueue(rig.context, rig.device, queue));
    return expect_default(rig, queue);
}

static struct trial hold_events(struct rig rig, cl_kernel kernel, size_t count)
{
    enum { CREATED, CODE, RAN_OUT, SEEN_BY_CHILD, WORD_COUNT };
    cl_uint words[WORD_COUNT] = { (cl_uint)count };
    TRY_PART(run_on_words(rig, kernel, words, WORD_COUNT));
    if (words[CREATED] != count)
        return TRIAL_WRONG("create_user_event gave %u of %zu events", words[CREATED], count);
    /* A plain build need not say why an enqueue fails, and beside every event it may well lack resources. */
    if (words[CODE] != 0 && (words[RAN_OUT] || count > 1))
        return TRIAL_UNPROVEN("enqueue_kernel gave %d", (cl_int)words[CODE]);
    if (words[CODE] != 0)
        return TRIAL_WRONG("enqueue_kernel gave %d", (cl_int)words[CODE]);
    return words[SEEN_BY_CHILD] == count ? TRIAL_HELD : TRIAL_WRONG("the child kernel stored nothing");
}

static struct trial enqueue_child(struct rig rig, cl_kernel *kernel)
{
    TRY_PART(build_trial_kernel(rig, source, kernel));
    return hold_events(rig, *kernel, 1);
}

/* Some drivers end the process here. The cost only puts the test first, before a worker has a compiler to lose. */
TEST(device_queue_refusal, .needs = "CL_VERSION_3_0", .cost = 1000,
     .summary = "A device without on-device queues refuses to create one")
{
    struct rig rig = { device, context, queue };
    if (!lacks_device_queues(rig))
        return skip_test("the device has on-device queues");
    prove_refusal(rig, absent_capability_refused, "clCreateCommandQueueWithProperties",
                  "an on-device queue, which the device lacks", create_and_release(rig, 0),
                  CL_INVALID_QUEUE_PROPERTIES);
    return TEST_PASS;
}

TEST(device_queues, .needs = "CL_VERSION_2_0", .cost = 2,
     .summary = "On-device queues work at the limits of size, number and events")
{
    struct rig rig = { device, context, queue };
    if (lacks_device_queues(rig))
        return skip_test("the device has no on-device queues");
    /* The default queue stays with its context, so the test has one of its own. */
    test_error(create_rig(device, &rig), "creating a context and a queue");
    if (!prove(rig, capability_works, CAPABILITIES, "an on-device queue", trial_of(create_and_release(rig, 0))))
        return TEST_PASS;

    cl_ulong size = device_fact(device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
    if (size > 0)
        (void)prove_limit(rig, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, "the largest on-device queue",
                          create_largest(rig, size));
    if (size < CL_UINT_MAX)
        prove_refusal(rig, device_queue_size_enforced, "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE",
                      "a queue one byte too large", create_and_release(rig, size + 1), CL_INVALID_VALUE,
                      CL_INVALID_QUEUE_PROPERTIES);

    cl_command_queue queues[MOST_QUEUES];
    if (!prove(rig, capability_works, CAPABILITIES, "a default on-device queue", create_default(rig, &queues[0])))
        return TEST_PASS;
    cl_kernel kernel;
    if (device_newest_c_version(device) >= OPENCL_VERSION(2, 0) &&
        prove(rig, capability_works, CAPABILITIES, "a kernel that enqueues another", enqueue_child(rig, &kernel)))
        (void)prove_limit(rig, CL_DEVICE_MAX_ON_DEVICE_EVENTS, "a kernel that holds the most events",
                          hold_events(rig, kernel,
                                      limit_within(rig, CL_DEVICE_MAX_ON_DEVICE_EVENTS, MOST_EVENTS,
                                                   "more take too much private memory")));

    size_t count = limit_within(rig, CL_DEVICE_MAX_ON_DEVICE_QUEUES, MOST_QUEUES, "more take too much memory");
    bool has_others = count > 1 && prove_limit(rig, CL_DEVICE_MAX_ON_DEVICE_QUEUES, "the most on-device queues",
                                               create_others(rig, queues, count));
    cl_command_queue replacement = queues[has_others];
    cl_version version = device_version(device);
    if (version >= OPENCL_VERSION(3, 0) &&
        !(device_fact(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) & CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT))
        prove_refusal(rig, absent_capability_refused, "clSetDefaultDeviceCommandQueue",
                      "a call without CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT",
                      clSetDefaultDeviceCommandQueue(rig.context, device, replacement), CL_INVALID_OPERATION);
    else if (version >= OPENCL_VERSION(2, 1))
        (void)prove(rig, capability_works, CAPABILITIES, "replacing the default queue",
                    replace_default(rig, replacement));
    return TEST_PASS;
}
