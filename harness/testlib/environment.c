#include "state.h"
#include "testlib.h"

struct test_outcome needs_images(struct test_env *env)
{
    return has_images(*env) ? OUTCOME_OK : SKIPPED(NO_IMAGES);
}

struct test_outcome needs_compiler(struct test_env *env)
{
    return has_compiler(*env) ? OUTCOME_OK : SKIPPED(NO_COMPILER);
}

static cl_int create_context_of(const cl_device_id *devices, cl_uint count, cl_context *context)
{
    const cl_context_properties platform[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)device_platform(devices[0]),
                                               0 };
    cl_int error = CL_SUCCESS;
    *context = clCreateContext(platform, count, devices, NULL, NULL, &error);
    return error;
}

struct test_outcome needs_own_context(struct test_env *env)
{
    TRY(create_context_of(&env->device, 1, &env->context));
    return use_new_queue(env, 0);
}

struct test_outcome risks_context(MAYBE_UNUSED struct test_env *env)
{
    worker.job.risks_context = true;
    return OUTCOME_OK;
}

struct test_outcome use_new_queue(struct test_env *env, cl_command_queue_properties properties)
{
    cl_int error = CL_SUCCESS;
    env->queue = clCreateCommandQueue(env->context, env->device, properties, &error);
    return outcome_of(error);
}

struct test_outcome use_spare_context(struct test_env *env)
{
    TRY(spare_context(env->device, &env->context));
    return use_new_queue(env, 0);
}

static struct test_outcome in_context_of_both(const cl_device_id both[2], struct test_env pair[2])
{
    cl_context context;
    cl_int error = create_context_of(both, 2, &context);
    if (error != CL_SUCCESS && error != CL_BLOCKED)
        return SKIPPED("the two devices share no context: %s", error_text(error));
    TRY(error);
    for (size_t i = 0; i < 2; i++) {
        pair[i] = (struct test_env){ both[i], context, NULL };
        TRY(use_new_queue(&pair[i], 0));
    }
    return OUTCOME_OK;
}

struct test_outcome in_two_device_context(cl_device_id device, const char *extension, struct test_env pair[2])
{
    struct device_list devices;
    TRY(platform_devices(device_platform(device), &devices));
    for (size_t i = 0; i < devices.count; i++) {
        const cl_device_id both[] = { device, devices.items[i] };
        if (both[1] != device && device_is_available(both[1]) &&
            (!extension || device_has_extension(both[1], extension)))
            return in_context_of_both(both, pair);
    }
    return SKIPPED("needs a second device%s on the platform", extension ? text(" with %s", extension) : "");
}

cl_device_id other_device(cl_device_id device)
{
    struct device_list devices;
    platform_devices(device_platform(device), &devices);
    for (size_t i = 0; i < devices.count; i++) {
        if (devices.items[i] != device)
            return devices.items[i];
    }
    return NULL;
}
