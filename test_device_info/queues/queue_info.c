/* What a queue says about itself, and how its functions refuse bad arguments. */
#include "testlib.h"

#include <string.h>

RULE(queue_info_value, .level = MUST, .spec = "api#command-queue-info-table",
     .text = "A command queue reports the context, the device and the properties that it was created with.");
RULE(queue_info_unclear, .level = SHOULD, .spec = "api#command-queue-info-table",
     .text =
         "A queue's reference count, which may be stale, should follow its retains and releases. Before OpenCL 3.0, "
         "a host queue should have no CL_QUEUE_SIZE. Until there is a default on-device queue, its query should give "
         "NULL.");
RULE(queue_info_protocol, .level = MUST, .spec = "api#clGetCommandQueueInfo", .text = INFO_PROTOCOL_TEXT("a queue"));
RULE(queue_errors, .level = MUST, .spec = "api#clCreateCommandQueueWithProperties",
     .text = "The functions of queues refuse a NULL object, a device of another context, and properties that are not "
             "valid.");
RULE(queue_property_set, .level = MUST, .spec = "api#clSetCommandQueueProperty",
     .text = "clSetCommandQueueProperty changes a queue's properties and gives the old ones. After OpenCL 1.0 it may "
             "fail instead.");

INFO_SOURCE(queue_info_source, clGetCommandQueueInfo, cl_command_queue, cl_command_queue_info,
            .value = &rule_queue_info_value, .unclear = &rule_queue_info_unclear, .protocol = &rule_queue_info_protocol)

#define PROFILING CL_QUEUE_PROFILING_ENABLE
#define OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
#define UNKNOWN_BIT ((cl_command_queue_properties)1 << 20)
#define WITH_PROPERTIES "clCreateCommandQueueWithProperties"

struct creation {
    const char *situation;
    cl_command_queue_properties bits;
    size_t count; /* of the list, with its terminator; 0 for NULL */
    cl_queue_properties list[5];
    const char *needs;
};

static void check_queue(struct test_env env, const struct creation *creation, const char *function)
{
    bool is_3 = device_version(env.device) >= OPENCL_VERSION(3, 0);
    check_info(
        queue_info_source(env.device, env.queue, text("a queue from %s with %s", function, creation->situation)),
        INFO_ROWS(
            { CL_QUEUE_CONTEXT, EXPECT(cl_context, env.context) },
            { CL_QUEUE_DEVICE, EXPECT(cl_device_id, env.device) },
            { CL_QUEUE_PROPERTIES, EXPECT(cl_command_queue_properties, creation->bits) },
            { CL_QUEUE_PROPERTIES_ARRAY, EXPECT_ARRAY(cl_queue_properties, creation->list, creation->count),
              .since = "CL_VERSION_3_0" },
            { CL_QUEUE_SIZE, EXPECT_REFUSAL(CL_INVALID_COMMAND_QUEUE), .since = "CL_VERSION_2_0", .unclear = !is_3 },
            { CL_QUEUE_DEVICE_DEFAULT, EXPECT(cl_command_queue, NULL), .since = "CL_VERSION_2_1",
              .unclear = device_fact(env.device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE) != 0 }));
}

static void check_creation(struct test_env env, const struct creation *creation, const char *function)
{
    if (creation->needs && !record_meets(device_record(env.device), creation->needs))
        return;
    cl_queue_properties list[ARRAY_COUNT(creation->list)];
    memcpy(list, creation->list, sizeof list);
    cl_int error;
    env.queue = (strcmp(function, WITH_PROPERTIES) == 0 ? clCreateCommandQueueWithProperties
                                                        : clCreateCommandQueueWithPropertiesKHR)(
        env.context, env.device, creation->count ? list : NULL, &error);
    memset(list, 0xFF, sizeof list);
    if (succeeded(error, text("creating a queue with %s", creation->situation)))
        check_queue(env, creation, function);
}

TEST(queue_info, .cost = 1, .summary = "Each query of a queue, for each way to create one")
{
    static const struct creation with_lists[] = {
        { "NULL properties", .count = 0 },
        { "an empty list", .count = 1 },
        { "CL_QUEUE_PROPERTIES of 0", 0, 3, .list = { CL_QUEUE_PROPERTIES, 0 } },
        { "profiling", PROFILING, 3, .list = { CL_QUEUE_PROPERTIES, PROFILING } },
        { "out-of-order execution", OUT_OF_ORDER, 3, .list = { CL_QUEUE_PROPERTIES, OUT_OF_ORDER } },
        { "both bits", PROFILING | OUT_OF_ORDER, 3, .list = { CL_QUEUE_PROPERTIES, PROFILING | OUT_OF_ORDER } },
        { "a priority before its bits",
          PROFILING,
          5,
          { CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PROPERTIES, PROFILING },
          "cl_khr_priority_hints" },
        { "a throttle after its bits",
          PROFILING,
          5,
          { CL_QUEUE_PROPERTIES, PROFILING, CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR },
          "cl_khr_throttle_hints" },
    };
    cl_command_queue_properties claimed = device_fact(device, CL_DEVICE_QUEUE_PROPERTIES);
    for (const struct creation *creation = with_lists; creation < with_lists + ARRAY_COUNT(with_lists); creation++) {
        if (creation->bits & ~claimed)
            continue;
        struct test_env legacy = test_env;
        if (creation->count == 3 && succeeded(use_new_queue(&legacy, creation->bits), "creating a queue"))
            check_queue(legacy, &(struct creation){ creation->situation, .bits = creation->bits },
                        "clCreateCommandQueue");
        if (device_version(device) >= OPENCL_VERSION(2, 0))
            check_creation(test_env, creation, WITH_PROPERTIES);
        if (device_has_extension(device, "cl_khr_create_command_queue") && can_call(WITH_PROPERTIES "KHR"))
            check_creation(test_env, creation, WITH_PROPERTIES "KHR");
    }

    cl_command_queue plain = clCreateCommandQueue(context, device, 0, NULL);
    if (check_that(queue_info_value, "clCreateCommandQueue:no_errcode", plain, "a queue, with NULL for errcode_ret",
                   "NULL"))
        check_reference_count(queue_info_source(device, plain, "an idle queue"), CL_QUEUE_REFERENCE_COUNT,
                              clRetainCommandQueue(plain), clReleaseCommandQueue(plain));
    return TEST_PASS;
}

static struct test_outcome create_on_device(struct test_env *env, const cl_queue_properties *list)
{
    cl_int error;
    env->queue = clCreateCommandQueueWithProperties(env->context, env->device, list, &error);
    return outcome_of(error);
}

static struct test_outcome needs_device_queues(struct test_env *env)
{
    if (device_fact(env->device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE) == 0)
        return SKIPPED("the device has no on-device queues");
    /* The default queue lasts as long as its context on some drivers. */
    return needs_own_context(env);
}

TEST(device_queue_info, .needs = "CL_VERSION_2_0", .setup = needs_device_queues, .cost = 1,
     .summary = "Each query of an on-device queue, which the functions of host queues refuse")
{
    const cl_command_queue_properties bits = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | OUT_OF_ORDER;
    const cl_queue_properties list[] = { CL_QUEUE_PROPERTIES, bits, 0 };
    struct test_env on_device = test_env;
    test_error(create_on_device(&on_device, list), "creating the default on-device queue");
    cl_uint preferred = (cl_uint)device_fact(device, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE);
    check_info(
        queue_info_source(device, on_device.queue, "the default on-device queue"),
        INFO_ROWS({ CL_QUEUE_CONTEXT, EXPECT(cl_context, context) }, { CL_QUEUE_DEVICE, EXPECT(cl_device_id, device) },
                  { CL_QUEUE_PROPERTIES, EXPECT(cl_command_queue_properties, bits) },
                  { CL_QUEUE_PROPERTIES_ARRAY, EXPECT_ARRAY(cl_queue_properties, list, 3), .since = "CL_VERSION_3_0" },
                  { CL_QUEUE_SIZE, EXPECT(cl_uint, preferred) },
                  { CL_QUEUE_DEVICE_DEFAULT, EXPECT(cl_command_queue, on_device.queue), .since = "CL_VERSION_2_1" }));
    expect_error(queue_errors, "clFlush:device_queue", "an on-device queue", clFlush(on_device.queue),
                 CL_INVALID_COMMAND_QUEUE);
    expect_error(queue_errors, "clFinish:device_queue", "an on-device queue", clFinish(on_device.queue),
                 CL_INVALID_COMMAND_QUEUE);
    test_error(clReleaseCommandQueue(on_device.queue), "releasing the on-device queue");
    return TEST_PASS;
}

static void check_list_errors(struct test_env env, const char *function,
                              cl_command_queue(CL_API_CALL *create)(cl_context, cl_device_id,
                                                                    const cl_queue_properties *, cl_int *))
{
    const cl_queue_properties on_device = CL_QUEUE_ON_DEVICE;
    /* Where a list also asks for what the device may lack, that error applies too. */
    const struct {
        const char *part, *situation;
        cl_queue_properties list[3];
        cl_int or_error;
    } bad[] = {
        { "unknown_name", "an unknown property", { 0x0BAD, 1 }, CL_INVALID_VALUE },
        { "unknown_bit", "an unknown bit", { CL_QUEUE_PROPERTIES, UNKNOWN_BIT }, CL_INVALID_VALUE },
        { "in_order_on_device",
          "CL_QUEUE_ON_DEVICE without out-of-order execution",
          { CL_QUEUE_PROPERTIES, on_device },
          CL_INVALID_QUEUE_PROPERTIES },
        { "default_on_host",
          "CL_QUEUE_ON_DEVICE_DEFAULT without CL_QUEUE_ON_DEVICE",
          { CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT },
          CL_INVALID_QUEUE_PROPERTIES },
        { "size_on_host",
          "CL_QUEUE_SIZE without CL_QUEUE_ON_DEVICE",
          { CL_QUEUE_SIZE, 1024 },
          CL_INVALID_QUEUE_PROPERTIES },
    };
    cl_int error;
    for (size_t i = 0; i < ARRAY_COUNT(bad); i++)
        expect_error(queue_errors, text("%s:%s", function, bad[i].part), bad[i].situation,
                     CREATING(create(env.context, env.device, bad[i].list, &error), error), CL_INVALID_VALUE,
                     bad[i].or_error);
    expect_error(queue_errors, text("%s:null_context", function), "a NULL context",
                 CREATING(create(NULL, env.device, NULL, &error), error), CL_INVALID_CONTEXT, CL_INVALID_DEVICE);
    expect_error(queue_errors, text("%s:null_device", function), "a NULL device",
                 CREATING(create(env.context, NULL, NULL, &error), error), CL_INVALID_DEVICE);
    cl_device_id other = other_device(env.device);
    if (other)
        expect_error(queue_errors, text("%s:other_device", function), "a device that is not in the context",
                     CREATING(create(env.context, other, NULL, &error), error), CL_INVALID_DEVICE);
}

TEST(queue_errors, .cost = 1, .summary = "The functions of queues refuse bad objects and properties")
{
    cl_int error;
    expect_error(queue_errors, "clCreateCommandQueue:null_context", "a NULL context",
                 CREATING(clCreateCommandQueue(NULL, device, 0, &error), error), CL_INVALID_CONTEXT, CL_INVALID_DEVICE);
    expect_error(queue_errors, "clCreateCommandQueue:null_device", "a NULL device",
                 CREATING(clCreateCommandQueue(context, NULL, 0, &error), error), CL_INVALID_DEVICE);
    expect_error(queue_errors, "clCreateCommandQueue:unknown_bit", "an unknown bit",
                 CREATING(clCreateCommandQueue(context, device, UNKNOWN_BIT, &error), error), CL_INVALID_VALUE);
    if (other_device(device))
        expect_error(queue_errors, "clCreateCommandQueue:other_device", "a device that is not in the context",
                     CREATING(clCreateCommandQueue(context, other_device(device), 0, &error), error),
                     CL_INVALID_DEVICE);
    if (device_version(device) >= OPENCL_VERSION(2, 0))
        check_list_errors(test_env, WITH_PROPERTIES, clCreateCommandQueueWithProperties);
    if (device_has_extension(device, "cl_khr_create_command_queue") && can_call(WITH_PROPERTIES "KHR"))
        check_list_errors(test_env, WITH_PROPERTIES "KHR", clCreateCommandQueueWithPropertiesKHR);

    size_t size;
    EXPECT_NULL_REFUSED(queue_errors, clRetainCommandQueue, (NULL), CL_INVALID_COMMAND_QUEUE);
    EXPECT_NULL_REFUSED(queue_errors, clReleaseCommandQueue, (NULL), CL_INVALID_COMMAND_QUEUE);
    EXPECT_NULL_REFUSED(queue_errors, clFlush, (NULL), CL_INVALID_COMMAND_QUEUE);
    EXPECT_NULL_REFUSED(queue_errors, clFinish, (NULL), CL_INVALID_COMMAND_QUEUE);
    EXPECT_NULL_REFUSED(queue_errors, clGetCommandQueueInfo, (NULL, CL_QUEUE_CONTEXT, 0, NULL, &size),
                        CL_INVALID_COMMAND_QUEUE);
    return TEST_PASS;
}

static struct test_outcome enable_profiling(struct test_env env)
{
    cl_command_queue_properties old = UNKNOWN_BIT;
    cl_command_queue_properties now = 0;
    TRY(use_new_queue(&env, 0));
    cl_int error = clSetCommandQueueProperty(env.queue, PROFILING, CL_TRUE, &old);
    bool refused = error != CL_SUCCESS && error != CL_BLOCKED && device_version(env.device) > OPENCL_VERSION(1, 0);
    if (!refused)
        TRY(error);
    TRY(clGetCommandQueueInfo(env.queue, CL_QUEUE_PROPERTIES, sizeof now, &now, NULL));
    if (now != (refused ? 0 : PROFILING))
        return WRONG("%s, and then CL_QUEUE_PROPERTIES is %s", error_text(error),
                     bits_text("cl_command_queue_properties", now));
    return refused || old == 0 ? OUTCOME_OK : WRONG("the old properties were not stored, or are not 0");
}

TEST(queue_property_change, .cost = 1, .summary = "clSetCommandQueueProperty works, or fails and changes nothing")
{
    if (!(device_fact(device, CL_DEVICE_QUEUE_PROPERTIES) & PROFILING))
        return skip_test("the device has no profiling");
    check_outcome(queue_property_set, "clSetCommandQueueProperty", "profiling is enabled, or the call fails",
                  enable_profiling(test_env));
    return TEST_PASS;
}
