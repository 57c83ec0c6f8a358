/* Priority and throttle hints. Their first texts made them extensions of the platform, so either list counts. */
#include "testlib.h"

#define PRIORITY "cl_khr_priority_hints"
#define THROTTLE "cl_khr_throttle_hints"
#define CITATION .spec = "api#clCreateCommandQueueWithProperties", .binds = PRIORITY " and " THROTTLE

RULE(queue_hint_works, .level = MUST, CITATION,
     .text = "A host queue takes each value of a hint, beside its other properties, reports it, and runs commands.");
RULE(queue_hint_of_platform, .level = SHOULD, CITATION,
     .text = "A hint that only the platform lists should work on each of its devices.");
RULE(queue_hint_errors, .level = MUST, CITATION,
     .text = "A hint with an unknown value is refused, and so is a hint for a queue on the device.");

static const struct hint {
    const char *extension;
    const char *name;
    cl_queue_properties property;
    cl_queue_properties values[3];
} hints[] = {
    { PRIORITY,
      "CL_QUEUE_PRIORITY_KHR",
      CL_QUEUE_PRIORITY_KHR,
      { CL_QUEUE_PRIORITY_HIGH_KHR, CL_QUEUE_PRIORITY_MED_KHR, CL_QUEUE_PRIORITY_LOW_KHR } },
    { THROTTLE,
      "CL_QUEUE_THROTTLE_KHR",
      CL_QUEUE_THROTTLE_KHR,
      { CL_QUEUE_THROTTLE_HIGH_KHR, CL_QUEUE_THROTTLE_MED_KHR, CL_QUEUE_THROTTLE_LOW_KHR } },
};

enum { LIST_LENGTH = 5 };

static cl_command_queue create(struct test_env env, const cl_queue_properties *list, cl_int *error)
{
    return device_version(env.device) >= OPENCL_VERSION(2, 0)
               ? clCreateCommandQueueWithProperties(env.context, env.device, list, error)
               : clCreateCommandQueueWithPropertiesKHR(env.context, env.device, list, error);
}

static struct test_outcome queue_works(struct test_env env, const cl_queue_properties list[LIST_LENGTH])
{
    cl_int error;
    env.queue = create(env, list, &error);
    TRY(error);
    if (device_version(env.device) >= OPENCL_VERSION(3, 0)) {
        cl_queue_properties reported[LIST_LENGTH] = { 0 };
        TRY(clGetCommandQueueInfo(env.queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof reported, reported, NULL));
        TRY(same_bytes(list, reported, sizeof reported, "CL_QUEUE_PROPERTIES_ARRAY"));
    }
    const cl_uint word = 0x01020304;
    cl_mem buffer;
    TRY(new_buffer(env, sizeof word, &word, &buffer));
    return buffer_holds(env, buffer, 0, &word, sizeof word);
}

static struct test_outcome takes_each_value(struct test_env env, const struct hint *hint)
{
    cl_queue_properties bits = device_fact(env.device, CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE;
    TRY(queue_works(env, (const cl_queue_properties[LIST_LENGTH]){ hint->property, hint->values[0] }));
    TRY(queue_works(env,
                    (const cl_queue_properties[]){ hint->property, hint->values[1], CL_QUEUE_PROPERTIES, bits, 0 }));
    return queue_works(env,
                       (const cl_queue_properties[]){ CL_QUEUE_PROPERTIES, bits, hint->property, hint->values[2], 0 });
}

static void check_refusals(struct test_env env, const struct hint *hint)
{
    const cl_queue_properties unknown[] = { hint->property, 0x4000, 0 };
    const cl_queue_properties on_device[] = { CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE,
                                              hint->property, hint->values[0], 0 };
    cl_int error;
    expect_error(queue_hint_errors, text("%s:value", hint->name), "an unknown value",
                 CREATING(create(env, unknown, &error), error), CL_INVALID_VALUE, CL_INVALID_PROPERTY,
                 CL_INVALID_QUEUE_PROPERTIES);
    if (device_version(env.device) >= OPENCL_VERSION(2, 0) &&
        device_fact(env.device, CL_DEVICE_MAX_ON_DEVICE_QUEUES) > 0)
        expect_error(queue_hint_errors, text("%s:on_device", hint->name), "a hint for a queue on the device",
                     CREATING(create(env, on_device, &error), error), CL_INVALID_QUEUE_PROPERTIES);
}

static void add_hints(struct name_set *extensions)
{
    name_set_split(extensions, PRIORITY " " THROTTLE, " ");
}

TEST(queue_hints, .needs = "CL_VERSION_2_0,cl_khr_create_command_queue", .cost = 1, .exercises = add_hints,
     .summary = "Queues take the hints that the device or its platform lists")
{
    size_t listed = 0;
    size_t working = 0;
    for (const struct hint *hint = hints; hint < hints + ARRAY_COUNT(hints); hint++) {
        if (!device_has_extension(device, hint->extension) &&
            !record_has_extension(platform_record(device_platform(device)), hint->extension))
            continue;
        listed++;
        note_exercised(hint->extension);
        const struct rule *rule =
            device_has_extension(device, hint->extension) ? &rule_queue_hint_works : &rule_queue_hint_of_platform;
        bool works = check_outcome_by(rule, hint->name, "a queue with each value", takes_each_value(test_env, hint));
        working += works;
        /* A device that does not know the hint may refuse it for that reason. */
        if (works || rule == &rule_queue_hint_works)
            check_refusals(test_env, hint);
    }
    const cl_queue_properties both[] = { CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR, CL_QUEUE_PRIORITY_KHR,
                                         CL_QUEUE_PRIORITY_HIGH_KHR, 0 };
    if (working == ARRAY_COUNT(hints))
        check_outcome_by(device_has_extension(device, PRIORITY) && device_has_extension(device, THROTTLE)
                             ? &rule_queue_hint_works
                             : &rule_queue_hint_of_platform,
                         "both", "a queue with a priority and a throttle", queue_works(test_env, both));
    return listed ? TEST_PASS : skip_test("needs " PRIORITY " or " THROTTLE);
}
