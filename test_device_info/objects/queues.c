/* Host queues: their properties, the extensions that add some, and native kernels. */
#include <string.h>

#include "support/claims.h"

#define OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE

/* The functions that create a queue. */
enum creator { LEGACY, CORE, EXTENSION };

struct request {
    enum creator creator;
    cl_command_queue_properties bits;
    cl_queue_properties hint; /* a further property, or 0 */
    cl_queue_properties hint_value;
};

#define EXTENSION_CREATOR "clCreateCommandQueueWithPropertiesKHR"

static const char *const creator_names[] = { "clCreateCommandQueue", "clCreateCommandQueueWithProperties",
                                             EXTENSION_CREATOR };

static bool has_creator(cl_device_id device, enum creator creator)
{
    if (creator != EXTENSION)
        return creator == LEGACY || device_version(device) >= OPENCL_VERSION(2, 0);
    return device_has_extension(device, "cl_khr_create_command_queue") && can_call(EXTENSION_CREATOR);
}

/* Replaces the env's queue. */
static cl_int create_queue(struct test_env *env, struct request request)
{
    const cl_queue_properties list[] = { CL_QUEUE_PROPERTIES, request.bits, request.hint, request.hint_value, 0 };
    cl_int error;
    if (request.creator == LEGACY)
        env->queue = clCreateCommandQueue(env->context, env->device, request.bits, &error);
    else if (request.creator == CORE)
        env->queue = clCreateCommandQueueWithProperties(env->context, env->device, list, &error);
    else
        env->queue = clCreateCommandQueueWithPropertiesKHR(env->context, env->device, list, &error);
    return error;
}

static struct test_outcome use_queue(struct test_env env, struct request request)
{
    cl_command_queue_properties reported = 0;
    TRY(create_queue(&env, request));
    TRY(clGetCommandQueueInfo(env.queue, CL_QUEUE_PROPERTIES, sizeof reported, &reported, NULL));
    if (reported != request.bits)
        return WRONG("its CL_QUEUE_PROPERTIES is %s", bits_text("cl_command_queue_properties", reported));
    return pass_through_queue(env, NULL);
}

static void check_property_bits(struct test_env env, enum creator creator)
{
    static const cl_command_queue_properties combinations[] = { 0, CL_QUEUE_PROFILING_ENABLE, OUT_OF_ORDER,
                                                                CL_QUEUE_PROFILING_ENABLE | OUT_OF_ORDER };
    cl_command_queue_properties claimed = device_fact(env.device, CL_DEVICE_QUEUE_PROPERTIES);
    const char *subject =
        creator == EXTENSION ? "cl_khr_create_command_queue" : claim_name(env, CL_DEVICE_QUEUE_PROPERTIES);
    for (size_t i = 0; i < ARRAY_COUNT(combinations); i++) {
        struct request request = { .creator = creator, .bits = combinations[i] };
        const char *step = text("a queue from %s with properties %s", creator_names[creator],
                                bits_text("cl_command_queue_properties", request.bits));
        struct test_env refused = env;
        if ((request.bits & ~claimed) == 0)
            check_outcome(capability_works, subject, step, use_queue(env, request));
        else if (request.bits == OUT_OF_ORDER)
            expect_error(absent_capability_refused, subject, step, create_queue(&refused, request),
                         CL_INVALID_QUEUE_PROPERTIES);
    }
}

static void check_hints(struct test_env env, enum creator creator)
{
    static const struct hint {
        const char *extension;
        const char *type;
        cl_queue_properties name;
        cl_queue_properties values[3];
    } hints[] = {
        { "cl_khr_priority_hints",
          "cl_queue_priority_khr",
          CL_QUEUE_PRIORITY_KHR,
          { CL_QUEUE_PRIORITY_HIGH_KHR, CL_QUEUE_PRIORITY_MED_KHR, CL_QUEUE_PRIORITY_LOW_KHR } },
        { "cl_khr_throttle_hints",
          "cl_queue_throttle_khr",
          CL_QUEUE_THROTTLE_KHR,
          { CL_QUEUE_THROTTLE_HIGH_KHR, CL_QUEUE_THROTTLE_MED_KHR, CL_QUEUE_THROTTLE_LOW_KHR } },
    };
    for (const struct hint *hint = hints; hint < hints + ARRAY_COUNT(hints); hint++) {
        if (!device_has_extension(env.device, hint->extension))
            continue;
        note_exercised(hint->extension);
        for (size_t i = 0; i < ARRAY_COUNT(hint->values); i++)
            check_outcome(capability_works, hint->extension,
                          text("a queue with %s", bits_text(hint->type, hint->values[i])),
                          use_queue(env, (struct request){ creator, 0, hint->name, hint->values[i] }));
    }
}

static void add_queue_extensions(struct name_set *extensions)
{
    name_set_split(extensions, "cl_khr_create_command_queue cl_khr_priority_hints cl_khr_throttle_hints", " ");
}

TEST(queue_properties, .exercises = add_queue_extensions, .cost = 1,
     .summary = "Queues work with each property claimed, and others are refused")
{
    for (enum creator creator = LEGACY; creator <= EXTENSION; creator++) {
        if (has_creator(device, creator))
            check_property_bits(test_env, creator);
    }
    if (has_creator(device, EXTENSION))
        note_exercised("cl_khr_create_command_queue");
    if (has_creator(device, CORE) || has_creator(device, EXTENSION))
        check_hints(test_env, has_creator(device, CORE) ? CORE : EXTENSION);
    return TEST_PASS;
}

enum { NATIVE_SIZE = 16 };

struct native_arguments {
    void *memory; /* a cl_mem, which the driver replaces with its address */
    unsigned char bytes[NATIVE_SIZE];
};

static void CL_CALLBACK store_bytes(void *argument)
{
    const struct native_arguments *arguments = argument;
    memcpy(arguments->memory, arguments->bytes, NATIVE_SIZE);
}

static void CL_CALLBACK do_nothing(MAYBE_UNUSED void *argument)
{
}

static struct test_outcome run_native_kernel(struct test_env env)
{
    cl_mem buffer;
    TRY(new_buffer(env, NATIVE_SIZE, scratch(NATIVE_SIZE), &buffer));
    struct native_arguments *arguments = scratch(sizeof *arguments);
    arguments->memory = buffer;
    fill_pattern(arguments->bytes, NATIVE_SIZE, 4);
    const void *place = &arguments->memory;
    TRY(clEnqueueNativeKernel(env.queue, store_bytes, arguments, sizeof *arguments, 1, &buffer, &place, 0, NULL, NULL));
    return buffer_holds(env, buffer, 0, arguments->bytes, NATIVE_SIZE);
}

TEST(native_kernels, .cost = 1, .summary = "A native kernel runs if the device claims them, and is refused if not")
{
    const char *subject = "CL_DEVICE_EXECUTION_CAPABILITIES";
    if (device_fact(device, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL)
        check_outcome(capability_works, subject, "a native kernel that writes a buffer", run_native_kernel(test_env));
    else
        expect_error(absent_capability_refused, subject, "a native kernel, without CL_EXEC_NATIVE_KERNEL",
                     clEnqueueNativeKernel(queue, do_nothing, NULL, 0, 0, NULL, NULL, 0, NULL, NULL),
                     CL_INVALID_OPERATION);
    return TEST_PASS;
}
