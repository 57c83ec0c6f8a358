/* clEnqueueCommandBufferKHR. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "command_buffers.h"

static cl_int enqueue_kernel(cl_command_queue queue, const recorded_command *command, const cl_event *after,
                             cl_event *event)
{
    const struct kernel_state *state = &command->state;
    for (cl_uint d = 0; d < state->dimensions; d++) {
        if (state->global[d] == 0)
            return driver.clEnqueueMarkerWithWaitList(queue, 1, after, event);
    }
    return driver.clEnqueueNDRangeKernel(queue, does("replay_takes_current_arguments") ? command->kernel : state->own,
                                         state->dimensions, state->offset, state->global,
                                         state->local[0] ? state->local : NULL, 1, after, event);
}

static cl_mem_object_type type_of(cl_mem object)
{
    cl_mem_object_type type = 0;
    if (object)
        driver.clGetMemObjectInfo(object, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type;
}

/* PoCL fails in some commands on a sub-buffer or a 1D image buffer, so they use the buffer behind it. */
static recorded_command on_whole_objects(recorded_command command)
{
    bool had_pixels = false;
    for (size_t side = 0; side < 2; side++) {
        cl_mem object = command.objects[side];
        cl_mem parent = NULL;
        size_t offset = 0;
        if (object)
            driver.clGetMemObjectInfo(object, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
        if (!parent)
            continue;
        bool is_image = type_of(object) != CL_MEM_OBJECT_BUFFER;
        driver.clGetMemObjectInfo(object, CL_MEM_OFFSET, sizeof offset, &offset, NULL);
        command.origins[side][0] = is_image ? command.origins[side][0] * PIXEL_SIZE : command.origins[side][0] + offset;
        command.objects[side] = parent;
        had_pixels |= is_image;
    }
    if (!had_pixels)
        return command;

    bool from_buffer = type_of(command.objects[0]) == CL_MEM_OBJECT_BUFFER;
    bool to_buffer = type_of(command.objects[1]) == CL_MEM_OBJECT_BUFFER;
    if (command.objects[0] && from_buffer != to_buffer) {
        command.type = to_buffer ? CL_COMMAND_COPY_IMAGE_TO_BUFFER : CL_COMMAND_COPY_BUFFER_TO_IMAGE;
        return command;
    }
    cl_uint color[4];
    memcpy(color, command.pattern, sizeof color);
    for (size_t i = 0; i < PIXEL_SIZE; i++)
        command.pattern[i] = (unsigned char)color[i];
    command.pattern_size = PIXEL_SIZE;
    command.region[0] *= PIXEL_SIZE;
    command.type = from_buffer ? CL_COMMAND_COPY_BUFFER : CL_COMMAND_FILL_BUFFER;
    return command;
}

static cl_int enqueue_command(cl_command_queue queue, const recorded_command *command, const cl_event *after,
                              cl_event *event)
{
#define ENQUEUE(function, ...) driver.function(queue, __VA_ARGS__, 1, after, event)
    cl_mem from = command->objects[0];
    cl_mem to = command->objects[1];
    const size_t *from_origin = command->origins[0];
    const size_t *to_origin = command->origins[1];
    const size_t *region = command->region;
    switch (command->type) {
    case CL_COMMAND_COPY_BUFFER:
        return ENQUEUE(clEnqueueCopyBuffer, from, to, from_origin[0], to_origin[0], region[0]);
    case CL_COMMAND_COPY_BUFFER_RECT:
        return ENQUEUE(clEnqueueCopyBufferRect, from, to, from_origin, to_origin, region, command->row_pitches[0],
                       command->slice_pitches[0], command->row_pitches[1], command->slice_pitches[1]);
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
        return ENQUEUE(clEnqueueCopyBufferToImage, from, to, from_origin[0], to_origin, region);
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
        return ENQUEUE(clEnqueueCopyImageToBuffer, from, to, from_origin, region, to_origin[0]);
    case CL_COMMAND_COPY_IMAGE:
        return ENQUEUE(clEnqueueCopyImage, from, to, from_origin, to_origin, region);
    case CL_COMMAND_FILL_BUFFER:
        return ENQUEUE(clEnqueueFillBuffer, to,
                       does("recorded_fill_reads_pattern_late") ? command->callers_pattern : command->pattern,
                       command->pattern_size, to_origin[0], region[0]);
    case CL_COMMAND_FILL_IMAGE:
        return ENQUEUE(clEnqueueFillImage, to, command->pattern, to_origin, region);
    case CL_COMMAND_SVM_MEMCPY:
        return ENQUEUE(clEnqueueSVMMemcpy, CL_FALSE, command->addresses[1], command->addresses[0], region[0]);
    case CL_COMMAND_SVM_MEMFILL:
        return ENQUEUE(clEnqueueSVMMemFill, command->addresses[1], command->pattern, command->pattern_size, region[0]);
    case CL_COMMAND_NDRANGE_KERNEL:
        return enqueue_kernel(queue, command, after, event);
    default:
        return driver.clEnqueueMarkerWithWaitList(queue, 1, after, event);
    }
#undef ENQUEUE
}

/* The latest command that is not yet enqueued and waits for no such command. */
static cl_uint next_command(cl_command_buffer_khr buffer, const bool *is_enqueued)
{
    for (cl_uint next = buffer->command_count; next-- > 0;) {
        bool is_ready = !is_enqueued[next];
        for (cl_uint i = next; is_ready && i-- > 0;)
            is_ready = is_enqueued[i] || !buffer->commands[next]->follows[i];
        if (is_ready)
            return next;
    }
    return 0;
}

/* Replaces `last` with the event of the last command. */
static cl_int enqueue_commands(cl_command_buffer_khr buffer, const cl_command_queue *queues, cl_event *last)
{
    bool *is_enqueued = calloc(buffer->command_count + 1, sizeof *is_enqueued);
    cl_int error = is_enqueued ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (cl_uint count = 0; count < buffer->command_count && error == CL_SUCCESS; count++) {
        cl_uint next = next_command(buffer, is_enqueued);
        const recorded_command command = on_whole_objects(*buffer->commands[next]);
        cl_event before = *last;
        is_enqueued[next] = true;
        error = enqueue_command(queues[command.queue_index], &command, &before, last);
        if (error == CL_SUCCESS)
            driver.clReleaseEvent(before);
    }
    free(is_enqueued);
    return error;
}

static cl_int check_substitute(cl_command_buffer_khr buffer, cl_uint index, cl_command_queue queue)
{
    bool must_match = !buffer_has(buffer, BASE_EXTENSION, 7);
    if (!queue)
        return CL_INVALID_COMMAND_QUEUE;
    if (context_of_queue(queue) != buffer->context)
        return CL_INVALID_CONTEXT;
    if (device_of_queue(queue) != buffer->devices[index])
        return must_match ? CL_INCOMPATIBLE_COMMAND_QUEUE_KHR : CL_INVALID_DEVICE;
    if (must_match && properties_of_queue(queue) != properties_of_queue(buffer->queues[index]))
        return CL_INCOMPATIBLE_COMMAND_QUEUE_KHR;
    return check_queue_properties(queue);
}

static cl_int check_call(cl_command_buffer_khr buffer, cl_uint count, const cl_command_queue *queues)
{
    if (!buffer)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (!queues != !count || (count && count != buffer->queue_count))
        return CL_INVALID_VALUE;
    bool may_be_pending =
        (buffer->flags & CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR) && !buffer_has(buffer, BASE_EXTENSION, 8);
    cl_uint state = state_of_buffer(buffer);
    if (state != STATE_EXECUTABLE && !(state == STATE_PENDING && may_be_pending))
        return CL_INVALID_OPERATION;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < buffer->queue_count && error == CL_SUCCESS; i++)
        error = check_substitute(buffer, i, queues ? queues[i] : buffer->queues[i]);
    return error;
}

/* The events of runs on several queues. They are never released, so that no other event gets their address. */
static cl_event *queueless_events;
static size_t queueless_count;
static pthread_mutex_t queueless_lock = PTHREAD_MUTEX_INITIALIZER;

static void make_queueless(cl_event event)
{
    driver.clRetainEvent(event);
    pthread_mutex_lock(&queueless_lock);
    queueless_events = layer_reallocate(queueless_events, (queueless_count + 1) * sizeof(cl_event));
    queueless_events[queueless_count++] = event;
    pthread_mutex_unlock(&queueless_lock);
}

static cl_int CL_API_CALL event_info(cl_event event, cl_event_info query, size_t size, void *value, size_t *size_ret)
{
    bool is_queueless = false;
    pthread_mutex_lock(&queueless_lock);
    for (size_t i = 0; i < queueless_count; i++)
        is_queueless |= queueless_events[i] == event;
    pthread_mutex_unlock(&queueless_lock);
    if (is_queueless && query == CL_EVENT_COMMAND_QUEUE)
        return give_answer(&(cl_command_queue){ NULL }, sizeof(cl_command_queue), size, value, size_ret);
    return below.clGetEventInfo(event, query, size, value, size_ret);
}

static void *end_run_late(void *object)
{
    cl_command_buffer_khr buffer = object;
    thrd_sleep(&(struct timespec){ .tv_nsec = 200000000 }, NULL);
    buffer->runs--;
    drop_command_buffer(buffer);
    return NULL;
}

static void end_run(void *object)
{
    cl_command_buffer_khr buffer = object;
    pthread_t thread;
    if (!does("command_buffer_stays_pending_a_while")) {
        buffer->runs--;
        return;
    }
    buffer->holders++;
    if (pthread_create(&thread, NULL, end_run_late, buffer) != 0 || pthread_detach(thread) != 0)
        layer_fail("cannot start a thread", "for a command buffer");
}

static cl_int CL_API_CALL enqueue(cl_uint count, cl_command_queue *queues, cl_command_buffer_khr buffer,
                                  cl_uint event_count, const cl_event *events, cl_event *event)
{
    cl_int error = check_call(buffer, count, queues);
    if (error != CL_SUCCESS)
        return error;
    queues = queues && !does("replay_ignores_substitutes") ? queues : buffer->queues;
    struct enqueuing call = { CL_COMMAND_COMMAND_BUFFER_KHR, queues[0], event_count, events, .event = event };
    error = check_enqueuing(&call);
    if (error != CL_SUCCESS)
        return error;

    bool waits_late = event_count && does("replay_holds_back_only_its_event");
    cl_event last = NULL;
    driver.clEnqueueMarkerWithWaitList(queues[0], waits_late ? 0 : event_count, waits_late ? NULL : events, &last);
    error = enqueue_commands(buffer, queues, &last);
    if (waits_late)
        driver.clEnqueueBarrierWithWaitList(queues[0], event_count, events, NULL);
    if (error == CL_SUCCESS) {
        buffer->runs++;
        buffer->holders++;
        call.event_count = 1;
        call.events = &last;
        bool has_several = buffer->queue_count > 1;
        error = submit_command(call, 1, &buffer, end_run, drop_command_buffer);
        if (event && has_several)
            make_queueless(*event);
    }
    driver.clReleaseEvent(last);
    return error;
}

void install_replay(void)
{
    SUPPLY(clEnqueueCommandBufferKHR, enqueue);
    HOOK(clGetEventInfo, event_info);
}
