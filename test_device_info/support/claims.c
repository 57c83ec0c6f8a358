#include "claims.h"

#include "optional_features.h"

SHARED_RULE(limit_holds, .level = MUST, .spec = "api#device-queries-table",
            .text = "A use that stays within a limit that the device reports works, up to the limit itself.");
SHARED_RULE(absent_capability_refused, .level = MUST, .spec = "api#opencl-3.0-backwards-compatibility",
            .text = "Where a device reports that it lacks an optional capability, the functions of that capability "
                    "give the specified error or empty answer.");

const char *claim_name(struct test_env env, cl_uint query)
{
    return query_name(device_record(env.device), query);
}

const char *shape_name(struct test_env env, cl_uint query, const char *shape)
{
    return shape ? text("%s:%s", claim_name(env, query), shape) : claim_name(env, query);
}

struct test_outcome with_reported_value_(struct test_env env, cl_uint query, struct test_outcome outcome)
{
    if (outcome.seen)
        outcome.seen = text("%s (the device reports %s)", outcome.seen, answer_text(device_record(env.device), query));
    return outcome;
}

size_t large_size(struct test_env env)
{
    enum { ALWAYS_LARGE = 16 << 20 };
    cl_ulong share = device_fact(env.device, CL_DEVICE_GLOBAL_MEM_SIZE) / 16;
    return share < ALWAYS_LARGE ? (size_t)share : ALWAYS_LARGE;
}

size_t limit_within(struct test_env env, cl_uint query, cl_ulong room, const char *why)
{
    cl_ulong limit = device_fact(env.device, query);
    if (room > SIZE_MAX)
        room = SIZE_MAX;
    if (limit <= room)
        return (size_t)limit;
    log_info("%s is tried only up to %llu of %llu: %s", claim_name(env, query), (unsigned long long)room,
             (unsigned long long)limit, why);
    return (size_t)room;
}

struct test_outcome pass_through_queue(struct test_env env, cl_event *read_event)
{
    enum { SIZE = 64 };
    const void *sent = new_pattern(SIZE, 1);
    void *received = scratch(SIZE);
    cl_mem buffer;
    TRY(new_buffer(env, SIZE, NULL, &buffer));
    cl_event written;
    TRY(clEnqueueWriteBuffer(env.queue, buffer, CL_FALSE, 0, SIZE, sent, 0, NULL, &written));
    TRY(clEnqueueReadBuffer(env.queue, buffer, CL_FALSE, 0, SIZE, received, 1, &written, read_event));
    TRY(clFinish(env.queue));
    return same_bytes(sent, received, SIZE, "data read back through the queue");
}

struct test_outcome needs_timers(struct test_env *env)
{
    cl_ulong resolution;
    TRY(record_number(platform_record(device_platform(env->device)), CL_PLATFORM_HOST_TIMER_RESOLUTION, &resolution));
    return resolution ? OUTCOME_OK : SKIPPED("the platform has no synchronized timers");
}

bool answer_has(struct answer numbers, cl_ulong number)
{
    for (size_t i = 0; i < numbers.count; i++) {
        if (answer_element(numbers, i) == number)
            return true;
    }
    return false;
}

bool lacks_device_queues(struct test_env env)
{
    const struct record *record = device_record(env.device);
    if (record_version(record) >= OPENCL_VERSION(3, 0) &&
        !record_has_answer(record, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES))
        return device_fact(env.device, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES) == 0;
    return feature_support(record, DEVICE_QUEUES) == SUPPORT_ABSENT;
}

struct test_outcome largest_group(struct test_env env, cl_kernel kernel, size_t axis, size_t group[3])
{
    size_t items = 0;
    struct answer widest;
    TRY(clGetKernelWorkGroupInfo(kernel, env.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, NULL));
    TRY(record_answer(device_record(env.device), CL_DEVICE_MAX_WORK_ITEM_SIZES, &widest));
    if (items == 0)
        return WRONG("its CL_KERNEL_WORK_GROUP_SIZE is 0");
    /* A kernel that claims more than its device is the matter of work_group_limits. */
    const cl_ulong bounds[] = { MOST_GROUP_ITEMS, device_fact(env.device, CL_DEVICE_MAX_WORK_GROUP_SIZE) };
    for (size_t i = 0; i < ARRAY_COUNT(bounds); i++)
        items = bounds[i] && bounds[i] < items ? (size_t)bounds[i] : items;
    for (size_t turn = 0; turn < 3; turn++, axis = (axis + 1) % 3) {
        cl_ulong most = axis < widest.count ? answer_element(widest, axis) : 0;
        group[axis] = most == 0 ? 1 : (size_t)(most < items ? most : items);
        items /= group[axis];
    }
    return OUTCOME_OK;
}

size_t most_arguments(struct test_env env)
{
    return device_fact(env.device, CL_DEVICE_MAX_PARAMETER_SIZE) == 1024 ? 128 : 255;
}

size_t argument_room(struct test_env env)
{
    /* No text says whether an object counts with the host's size or the device's, so take the larger. */
    size_t size = device_fact(env.device, CL_DEVICE_ADDRESS_BITS) == 64 ? 8 : sizeof(cl_mem);
    cl_ulong fitting = device_fact(env.device, CL_DEVICE_MAX_PARAMETER_SIZE) / size;
    return fitting < most_arguments(env) ? (size_t)fitting : most_arguments(env);
}

size_t arguments_within(struct test_env env, cl_uint query, size_t others)
{
    size_t room = argument_room(env);
    return limit_within(env, query, room > others ? room - others : 0, "CL_DEVICE_MAX_PARAMETER_SIZE allows no more");
}

cl_int ask_requirement(struct test_env env, cl_image_format format, struct image_shape shape, cl_uint query,
                       size_t *value)
{
    cl_image_desc description = image_description(shape);
    return clGetImageRequirementsInfoEXT(env.context, NULL, CL_MEM_READ_ONLY, &format, &description, query,
                                         sizeof *value, value, NULL);
}
