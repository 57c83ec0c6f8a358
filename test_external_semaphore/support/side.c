#include "side.h"

bool revision_reaches(cl_device_id device, const char *extension, cl_version revision)
{
    return record_extension_revision(device_record(device), extension) >= revision;
}

bool lists_type(cl_device_id device, cl_uint list, cl_uint type)
{
    /* A driver that announces an empty list and then refuses to hand it over has its finding, and has said enough. */
    const struct record *record = device_record(device);
    if (!record_has_answer(record, list)) {
        struct observation seen = observe_query(record, list, (struct query_call){ "for its size", .no_value = true });
        if (seen.error == CL_SUCCESS && seen.size_written && seen.size == 0)
            return false;
    }
    struct u32_list types;
    return device_u32_list(device, list, &types) == CL_SUCCESS && u32_list_has(types, type);
}

int with_new_queue(struct side side, cl_command_queue_properties properties, struct side *result)
{
    cl_int error = CL_SUCCESS;
    *result = side;
    result->queue = clCreateCommandQueue(side.context, side.device, properties, &error);
    test_error(error, "creating a queue");
    return TEST_PASS;
}

int in_spare_context(struct side side, struct side *result)
{
    test_error(spare_context(side.device, &side.context), "creating a second context");
    return with_new_queue(side, 0, result);
}

static int in_context_of(const cl_device_id *devices, cl_uint count, struct side *sides)
{
    cl_int error = CL_SUCCESS;
    cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)device_platform(devices[0]), 0 };
    cl_context context = clCreateContext(properties, count, devices, NULL, NULL, &error);
    if (count > 1 && error != CL_SUCCESS && error != CL_BLOCKED)
        return skip_test("the two devices share no context: %s", error_text(error));
    test_error(error, "creating a context");
    for (cl_uint i = 0; i < count; i++)
        test_step(with_new_queue((struct side){ devices[i], context, NULL }, 0, &sides[i]));
    return TEST_PASS;
}

int in_new_context(cl_device_id device, struct side *result)
{
    return in_context_of(&device, 1, result);
}

int side_in_two_device_context(cl_device_id device, const char *extension, struct side pair[2])
{
    struct device_list devices;
    test_error(platform_devices(device_platform(device), &devices), "listing the platform's devices");
    for (size_t i = 0; i < devices.count; i++) {
        cl_device_id both[] = { device, devices.items[i] };
        if (both[1] != device && device_is_available(both[1]) && device_has_extension(both[1], extension))
            return in_context_of(both, 2, pair);
    }
    return skip_test("needs a second device with %s on the platform", extension);
}

bool submit(struct command command)
{
    return succeeded(enqueue(command, NULL), "enqueueing a valid command") &&
           succeeded(clFlush(command.queue), "flushing its queue");
}

bool execute(struct command command)
{
    /* The specification ties the state of a semaphore to the command's event. */
    cl_event event = NULL;
    return succeeded(enqueue(command, &event), "enqueueing a valid command") &&
           succeeded(clFinish(command.queue), "finishing its queue") &&
           (!event || succeeded(clWaitForEvents(1, &event), "waiting for a valid command"));
}

void fill_words(cl_uint *words, size_t size, cl_uint seed)
{
    for (size_t i = 0; i < size / sizeof *words; i++)
        words[i] = (seed + 1) * 0x9E3779B1U + (cl_uint)i * 0x01000193U;
}

cl_uint *side_new_pattern(size_t size, cl_uint seed)
{
    cl_uint *words = scratch(size);
    fill_words(words, size, seed);
    return words;
}

bool check_words(const struct rule *rule, const char *subject, const char *situation, const cl_uint *expected,
                 const cl_uint *actual, size_t size)
{
    size_t count = size / sizeof *expected;
    size_t at = 0;
    while (at < count && expected[at] == actual[at])
        at++;
    return check_rule(rule, subject, at == count, text("0x%08X in word %zu, %s", expected[at], at, situation),
                      text("0x%08X", actual[at]));
}
