/* The life of a command buffer: creation, remapping, queries and release. */
#include <stdlib.h>
#include <string.h>

#include "command_buffers.h"

cl_ulong answer_of(cl_platform_id platform, cl_device_id device, cl_uint query)
{
    struct reply reply = read_reply(platform, device, query);
    cl_ulong number = 0;
    if (reply.error == CL_SUCCESS)
        memcpy(&number, reply.bytes, reply.size < sizeof number ? reply.size : sizeof number);
    free(reply.bytes);
    return number;
}

static cl_ulong platform_capabilities(cl_device_id device)
{
    return answer_of((cl_platform_id)(uintptr_t)answer_of(NULL, device, CL_DEVICE_PLATFORM), NULL,
                     PLATFORM_CAPABILITIES);
}

bool buffer_has(cl_command_buffer_khr buffer, const char *extension, cl_uint patch)
{
    return has_revision(buffer->devices[0], extension, CL_MAKE_VERSION(0U, 9U, patch));
}

cl_command_queue_properties properties_of_queue(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    return properties;
}

cl_device_id device_of_queue(cl_command_queue queue)
{
    cl_device_id device = NULL;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return device;
}

cl_context context_of_queue(cl_command_queue queue)
{
    cl_context context = NULL;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

cl_int read_properties(const cl_properties *list, const cl_properties names[2], cl_bitfield values[2],
                       struct property_list *copy)
{
    bool seen[2] = { false, false };
    size_t length = 0;
    for (; list && list[length]; length += 2) {
        size_t which = list[length] == names[1];
        if (list[length] != names[which] || seen[which])
            return CL_INVALID_VALUE;
        seen[which] = true;
        values[which] = list[length + 1];
    }
    copy->count = list ? length + 1 : 0;
    if (list)
        memcpy(copy->items, list, copy->count * sizeof *list);
    return CL_SUCCESS;
}

cl_int check_queue_properties(cl_command_queue queue)
{
    cl_device_id device = device_of_queue(queue);
    cl_bitfield has = properties_of_queue(queue);
    bool suits = !(answer_of(NULL, device, CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR) & ~has) &&
                 !(has & ~answer_of(NULL, device, SUPPORTED_QUEUE_PROPERTIES));
    return suits ? CL_SUCCESS : CL_INCOMPATIBLE_COMMAND_QUEUE_KHR;
}

static bool syncs_natively(cl_device_id device, cl_device_id other)
{
    struct reply reply = read_reply(NULL, device, SYNC_DEVICES);
    struct devices devices = { .count = reply.size / sizeof(cl_device_id) };
    memcpy(devices.items, reply.bytes, reply.size);
    free(reply.bytes);
    return has_device(devices, other);
}

static cl_int check_devices(cl_command_buffer_khr buffer)
{
    bool may_use_host =
        !(buffer->flags & FLAG_DEVICE_SIDE_SYNC) && (platform_capabilities(buffer->devices[0]) & UNIVERSAL_SYNC);
    for (cl_uint i = 0; i < buffer->queue_count; i++) {
        cl_device_id device = buffer->devices[i];
        cl_bitfield capabilities = answer_of(NULL, device, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR);
        if ((buffer->flags & CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR) &&
            !(capabilities & CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR))
            return CL_INVALID_PROPERTY;
        if (!buffer_has(buffer, BASE_EXTENSION, 7) && check_queue_properties(buffer->queues[i]) != CL_SUCCESS)
            return CL_INCOMPATIBLE_COMMAND_QUEUE_KHR;
        for (cl_uint k = 0; k < i; k++) {
            cl_device_id other = buffer->devices[k];
            if (other == device ? !(capabilities & CAPABILITY_MULTIPLE_QUEUE)
                                : !may_use_host && !syncs_natively(device, other))
                return CL_INCOMPATIBLE_COMMAND_QUEUE_KHR;
        }
    }
    return CL_SUCCESS;
}

static cl_int describe(cl_command_buffer_khr buffer, const cl_command_queue *queues, const cl_properties *properties)
{
    if (!queues || buffer->queue_count == 0 || buffer->queue_count > MOST_QUEUES)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < buffer->queue_count; i++) {
        if (!queues[i])
            return CL_INVALID_COMMAND_QUEUE;
        buffer->context = context_of_queue(queues[0]);
        if (context_of_queue(queues[i]) != buffer->context)
            return CL_INVALID_CONTEXT;
        buffer->queues[i] = queues[i];
        buffer->devices[i] = device_of_queue(queues[i]);
    }
    bool is_mutable = buffer_has(buffer, MUTABLE_EXTENSION, 0);
    bool is_multiple = buffer_has(buffer, MULTI_DEVICE_EXTENSION, 0);
    cl_bitfield known =
        (is_mutable || !buffer_has(buffer, BASE_EXTENSION, 8) ? CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR : 0) |
        (is_mutable ? CL_COMMAND_BUFFER_MUTABLE_KHR : 0) | (is_multiple ? FLAG_DEVICE_SIDE_SYNC : 0);
    cl_bitfield values[2] = { 0, 0 };
    cl_int error =
        read_properties(properties, (cl_properties[]){ CL_COMMAND_BUFFER_FLAGS_KHR, is_mutable ? BUFFER_ASSERTS : 0 },
                        values, &buffer->properties);
    buffer->flags = values[0];
    buffer->asserts = values[1];
    if (error != CL_SUCCESS || (buffer->flags & ~known) || buffer->asserts > 1 ||
        (buffer->queue_count > 1 && !is_multiple))
        return CL_INVALID_VALUE;
    return check_devices(buffer);
}

cl_command_buffer_khr CL_API_CALL create_command_buffer(cl_uint count, const cl_command_queue *queues,
                                                        const cl_properties *properties, cl_int *error)
{
    struct _cl_command_buffer_khr buffer = { .references = 1, .holders = 1, .queue_count = count };
    cl_int code = describe(&buffer, queues, properties);
    if (error)
        *error = code;
    if (code != CL_SUCCESS)
        return NULL;
    for (cl_uint i = 0; i < count; i++)
        driver.clRetainCommandQueue(queues[i]);
    return copy_of(&buffer, sizeof buffer);
}

void drop_command_buffer(void *object)
{
    cl_command_buffer_khr buffer = object;
    if (--buffer->holders > 0)
        return;
    for (cl_uint i = 0; i < buffer->command_count; i++) {
        recorded_command *command = buffer->commands[i];
        for (size_t k = 0; k < 2; k++) {
            if (command->objects[k] && !does("command_buffer_leaks_memory_objects"))
                driver.clReleaseMemObject(command->objects[k]);
        }
        if (command->kernel) {
            driver.clReleaseKernel(command->state.own);
            driver.clReleaseKernel(command->kernel);
        }
        free(command->follows);
        free(command);
    }
    for (cl_uint i = 0; i < buffer->queue_count; i++)
        driver.clReleaseCommandQueue(buffer->queues[i]);
    free(buffer->commands);
    free(buffer);
}

static cl_int CL_API_CALL retain(cl_command_buffer_khr buffer)
{
    if (!buffer)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    buffer->references++;
    buffer->holders++;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release(cl_command_buffer_khr buffer)
{
    if (!buffer)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    buffer->references--;
    drop_command_buffer(buffer);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL finalize(cl_command_buffer_khr buffer)
{
    if (!buffer)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (buffer->is_finalized)
        return CL_INVALID_OPERATION;
    buffer->is_finalized = true;
    return CL_SUCCESS;
}

cl_uint state_of_buffer(cl_command_buffer_khr buffer)
{
    if (!buffer->is_finalized)
        return STATE_RECORDING;
    for (cl_uint i = 0; i < buffer->command_count; i++) {
        if (lacks_arguments(buffer->commands[i]))
            return STATE_FINALIZED;
    }
    return buffer->runs && !buffer_has(buffer, BASE_EXTENSION, 8) ? STATE_PENDING : STATE_EXECUTABLE;
}

static cl_int CL_API_CALL buffer_info(cl_command_buffer_khr buffer, cl_uint query, size_t size, void *value,
                                      size_t *size_ret)
{
    if (!buffer)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    switch (query) {
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
        return give_answer(&buffer->queue_count, sizeof(cl_uint), size, value, size_ret);
    case CL_COMMAND_BUFFER_QUEUES_KHR:
        return give_answer(buffer->queues, buffer->queue_count * sizeof(cl_command_queue), size, value, size_ret);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
        return give_answer(&(cl_uint){ buffer->references }, sizeof(cl_uint), size, value, size_ret);
    case CL_COMMAND_BUFFER_STATE_KHR:
        return give_answer(&(cl_uint){ state_of_buffer(buffer) }, sizeof(cl_uint), size, value, size_ret);
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return give_answer(buffer->properties.items, buffer->properties.count * sizeof(cl_properties), size, value,
                           size_ret);
    case BUFFER_CONTEXT:
        return give_answer(&buffer->context, sizeof(cl_context), size, value, size_ret);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_uint position_of(cl_command_buffer_khr buffer, cl_mutable_command_khr command)
{
    cl_uint position = 0;
    while (position < buffer->command_count && buffer->commands[position] != command)
        position++;
    return position;
}

static cl_int check_remapping(cl_command_buffer_khr buffer, cl_bool automatic, cl_uint count,
                              const cl_command_queue *queues, cl_uint handle_count,
                              const cl_mutable_command_khr *handles, const void *handles_ret)
{
    if (!buffer)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (!(platform_capabilities(buffer->devices[0]) & (automatic ? AUTOMATIC_REMAP : REMAP_QUEUES)))
        return CL_INVALID_OPERATION;
    if (!queues || count == 0 || (!automatic && count != buffer->queue_count) || !handles != !handle_count ||
        !handles_ret != !handle_count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < handle_count; i++) {
        if (position_of(buffer, handles[i]) == buffer->command_count)
            return CL_INVALID_VALUE;
    }
    return queues[0] && context_of_queue(queues[0]) != buffer->context ? CL_INVALID_CONTEXT : CL_SUCCESS;
}

static cl_command_buffer_khr CL_API_CALL remap(cl_command_buffer_khr buffer, cl_bool automatic, cl_uint count,
                                               const cl_command_queue *queues, cl_uint handle_count,
                                               const cl_mutable_command_khr *handles,
                                               cl_mutable_command_khr *handles_ret, cl_int *error)
{
    cl_int code = check_remapping(buffer, automatic, count, queues, handle_count, handles, handles_ret);
    if (error)
        *error = code;
    if (code != CL_SUCCESS)
        return NULL;
    cl_command_buffer_khr copy =
        create_command_buffer(count, queues, buffer->properties.count ? buffer->properties.items : NULL, error);
    if (!copy)
        return NULL;
    for (cl_uint i = 0; i < buffer->command_count && !does("remap_drops_commands"); i++) {
        recorded_command *command = add_copy_of_command(copy, buffer->commands[i]);
        command->queue_index %= count;
        if (does("remap_drops_dependencies"))
            memset(command->follows, 0, i);
    }
    for (cl_uint i = 0; i < handle_count && copy->command_count; i++)
        handles_ret[i] = copy->commands[position_of(buffer, handles[i])];
    copy->is_finalized = buffer->is_finalized;
    return copy;
}

FIXTURE(without_command_buffers)
{
    remove_extension(PLATFORM | DEVICES, BASE_EXTENSION);
}

LEGAL(command_buffers, .control = "without_command_buffers",
      .tests = "extensions.command_buffer_* extensions.mutable_*")
{
    add_extension(PLATFORM | DEVICES, BASE_EXTENSION, VERSION(0, 9, 8));
    add_extension(PLATFORM | DEVICES, MUTABLE_EXTENSION, VERSION(0, 9, 5));
    add_extension(PLATFORM | DEVICES, MULTI_DEVICE_EXTENSION, VERSION(0, 9, 2));
    set_ulong(PLATFORM, PLATFORM_CAPABILITIES, UNIVERSAL_SYNC | REMAP_QUEUES | AUTOMATIC_REMAP);
    set_ulong(DEVICES, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR,
              CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR | CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR |
                  CAPABILITY_MULTIPLE_QUEUE);
    set_ulong(DEVICES, SUPPORTED_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    set_ulong(DEVICES, CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, 0x1F);
    set_uint(DEVICES, NUM_SYNC_DEVICES, 0);
    set_empty(DEVICES, SYNC_DEVICES);
    SUPPLY(clCreateCommandBufferKHR, create_command_buffer);
    SUPPLY(clRetainCommandBufferKHR, retain);
    SUPPLY(clReleaseCommandBufferKHR, release);
    SUPPLY(clFinalizeCommandBufferKHR, finalize);
    SUPPLY(clGetCommandBufferInfoKHR, buffer_info);
    SUPPLY(clRemapCommandBufferKHR, remap);
    install_commands();
    install_recording();
    install_recorded_kernels();
    install_replay();
}
