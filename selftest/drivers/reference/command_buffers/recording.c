/* Recording barriers, copies and fills. */
#include <string.h>

#include "command_buffers.h"

cl_int check_record_call(struct record_call call, recorded_command *command)
{
    cl_command_buffer_khr buffer = command->buffer = call.buffer;
    if (!buffer)
        return CL_INVALID_COMMAND_BUFFER_KHR;
    while (call.queue && command->queue_index < buffer->queue_count &&
           buffer->queues[command->queue_index] != call.queue)
        command->queue_index++;
    if (call.queue ? command->queue_index == buffer->queue_count || !buffer_has(buffer, MULTI_DEVICE_EXTENSION, 0)
                   : buffer->queue_count > 1)
        return CL_INVALID_COMMAND_QUEUE;
    if (buffer->is_finalized)
        return CL_INVALID_OPERATION;
    bool is_mutable = command->type == CL_COMMAND_NDRANGE_KERNEL && buffer_has(buffer, MUTABLE_EXTENSION, 0);
    if (!is_mutable && (call.handle || (call.properties && call.properties[0])))
        return CL_INVALID_VALUE;
    if (!call.wait_list != !call.wait_count)
        return CL_INVALID_SYNC_POINT_WAIT_LIST_KHR;
    for (cl_uint i = 0; i < call.wait_count; i++) {
        if (call.wait_list[i] >= buffer->command_count)
            return CL_INVALID_SYNC_POINT_WAIT_LIST_KHR;
    }
    return CL_SUCCESS;
}

recorded_command *add_copy_of_command(cl_command_buffer_khr buffer, const recorded_command *command)
{
    recorded_command *copy = copy_of(command, sizeof *command);
    copy->buffer = buffer;
    copy->follows = layer_reallocate(NULL, buffer->command_count + 1);
    for (cl_uint i = 0; i < buffer->command_count; i++)
        copy->follows[i] = command->follows && command->follows[i];
    for (size_t i = 0; i < 2; i++) {
        if (copy->objects[i])
            driver.clRetainMemObject(copy->objects[i]);
    }
    if (copy->kernel) {
        driver.clRetainKernel(copy->kernel);
        copy->state.own = clone_of(&command->state);
    }
    buffer->commands = layer_reallocate(buffer->commands, (buffer->command_count + 1) * sizeof(recorded_command *));
    return buffer->commands[buffer->command_count++] = copy;
}

cl_int append_command(struct record_call call, const recorded_command *command)
{
    cl_command_buffer_khr buffer = call.buffer;
    cl_uint position = buffer->command_count;
    recorded_command *added = add_copy_of_command(buffer, command);
    bool in_order =
        !(properties_of_queue(buffer->queues[added->queue_index]) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) &&
        !does("recording_ignores_in_order_queue");
    bool waits_for_all = added->type == CL_COMMAND_BARRIER && !call.wait_count;
    for (cl_uint i = 0; i < position; i++) {
        const recorded_command *earlier = buffer->commands[i];
        bool is_barrier = earlier->type == CL_COMMAND_BARRIER && !does("recorded_barrier_holds_nothing_back");
        added->follows[i] = earlier->queue_index == added->queue_index && (in_order || waits_for_all || is_barrier);
    }
    for (cl_uint i = 0; i < call.wait_count; i++)
        added->follows[call.wait_list[i]] = true;
    if (call.sync_point)
        *call.sync_point = position;
    if (call.handle)
        *call.handle = added;
    return CL_SUCCESS;
}

static size_t image_number(cl_mem image, cl_image_info query)
{
    size_t number = 0;
    driver.clGetImageInfo(image, query, sizeof number, &number, NULL);
    return number;
}

static cl_int check_image_region(cl_mem image, const size_t *origin, const size_t *region)
{
    size_t extent[4] = { 1, 1, 1, 1 };
    size_t count = 0;
    static const cl_image_info queries[] = { CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE };
    for (size_t i = 0; i < COUNT(queries); i++) {
        if (image_number(image, queries[i]) > 0)
            extent[count++] = image_number(image, queries[i]);
    }
    for (size_t d = 0; d < 3; d++) {
        if (origin[d] + region[d] > extent[d])
            return CL_INVALID_VALUE;
    }
    return CL_SUCCESS;
}

static cl_int check_buffer_region(const recorded_command *command, size_t side, size_t pixel_size)
{
    const size_t *region = command->region;
    const size_t *origin = command->origins[side];
    size_t width = region[0] * pixel_size;
    size_t row = command->row_pitches[side] ? command->row_pitches[side] : width;
    size_t slice = command->slice_pitches[side] ? command->slice_pitches[side] : row * region[1];
    size_t size = 0;
    driver.clGetMemObjectInfo(command->objects[side], CL_MEM_SIZE, sizeof size, &size, NULL);
    size_t end = (origin[2] + region[2] - 1) * slice + (origin[1] + region[1] - 1) * row + origin[0] + width;
    return row < width || slice < row * region[1] || slice % row != 0 || end > size ? CL_INVALID_VALUE : CL_SUCCESS;
}

enum use { UNUSED, AS_BUFFER, AS_IMAGE };

static cl_int check_object(const recorded_command *command, size_t side, enum use use, size_t pixel_size)
{
    cl_mem object = command->objects[side];
    cl_mem_object_type type = 0;
    cl_context context = NULL;
    if (!object)
        return CL_INVALID_MEM_OBJECT;
    driver.clGetMemObjectInfo(object, CL_MEM_TYPE, sizeof type, &type, NULL);
    driver.clGetMemObjectInfo(object, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    if ((type == CL_MEM_OBJECT_BUFFER) != (use == AS_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    if (context != command->buffer->context)
        return CL_INVALID_CONTEXT;
    if (!command->region[0] || !command->region[1] || !command->region[2])
        return CL_INVALID_VALUE;
    return use == AS_IMAGE ? check_image_region(object, command->origins[side], command->region)
                           : check_buffer_region(command, side, pixel_size);
}

/* It takes the pitches of both sides to be equal. */
static bool overlaps(const recorded_command *command)
{
    if (command->addresses[0]) {
        uintptr_t from = (uintptr_t)command->addresses[0];
        uintptr_t to = (uintptr_t)command->addresses[1];
        return from < to + command->region[0] && to < from + command->region[0];
    }
    bool meets = command->objects[0] && command->objects[0] == command->objects[1];
    for (size_t d = 0; d < 3; d++)
        meets &= command->origins[0][d] < command->origins[1][d] + command->region[d] &&
                 command->origins[1][d] < command->origins[0][d] + command->region[d];
    return meets;
}

static bool formats_differ(const cl_mem images[2])
{
    cl_image_format formats[2] = { 0 };
    for (size_t i = 0; i < 2; i++)
        driver.clGetImageInfo(images[i], CL_IMAGE_FORMAT, sizeof *formats, &formats[i], NULL);
    return memcmp(&formats[0], &formats[1], sizeof *formats) != 0;
}

static cl_int record_transfer(struct record_call call, recorded_command command, enum use source, enum use destination)
{
    size_t pixel_size = source == AS_IMAGE || destination == AS_IMAGE ? PIXEL_SIZE : 1;
    cl_int error = check_record_call(call, &command);
    if (error == CL_SUCCESS && source != UNUSED)
        error = check_object(&command, 0, source, pixel_size);
    if (error == CL_SUCCESS && destination != UNUSED)
        error = check_object(&command, 1, destination, pixel_size);
    if (error != CL_SUCCESS)
        return error;
    if (source == AS_IMAGE && destination == AS_IMAGE && formats_differ(command.objects))
        return CL_IMAGE_FORMAT_MISMATCH;
    return overlaps(&command) ? CL_MEM_COPY_OVERLAP : append_command(call, &command);
}

static cl_int record_region(struct record_call call, recorded_command command, const size_t *from, const size_t *to,
                            const size_t *region, enum use source, enum use destination)
{
    if (!from || !to || !region)
        return CL_INVALID_VALUE;
    memcpy(command.origins[0], from, sizeof command.origins[0]);
    memcpy(command.origins[1], to, sizeof command.origins[1]);
    memcpy(command.region, region, sizeof command.region);
    return record_transfer(call, command, source, destination);
}

static cl_int record_fill(struct record_call call, recorded_command command, const void *pattern, size_t pattern_size,
                          uintptr_t start)
{
    if (!pattern || !pattern_size || pattern_size > sizeof command.pattern || (pattern_size & (pattern_size - 1)) ||
        start % pattern_size || command.region[0] % pattern_size)
        return CL_INVALID_VALUE;
    memcpy(command.pattern, pattern, pattern_size);
    command.pattern_size = pattern_size;
    command.callers_pattern = pattern;
    return record_transfer(call, command, UNUSED, command.type == CL_COMMAND_FILL_BUFFER ? AS_BUFFER : UNUSED);
}

static cl_int CL_API_CALL barrier(cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *properties,
                                  cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,
                                  cl_mutable_command_khr *handle)
{
    return record_transfer(RECORD_CALL, (recorded_command){ .type = CL_COMMAND_BARRIER }, UNUSED, UNUSED);
}

#define ROW(x) ((size_t[3]){ x, 0, 0 })

static cl_int CL_API_CALL copy_buffer(RECORD_PARAMETERS(cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                                                        size_t size))
{
    return record_region(RECORD_CALL, (recorded_command){ CL_COMMAND_COPY_BUFFER, .objects = { from, to } },
                         ROW(from_offset), ROW(to_offset), (size_t[]){ size, 1, 1 }, AS_BUFFER, AS_BUFFER);
}

static cl_int CL_API_CALL copy_rect(RECORD_PARAMETERS(cl_mem from, cl_mem to, const size_t *from_origin,
                                                      const size_t *to_origin, const size_t *region, size_t from_row,
                                                      size_t from_slice, size_t to_row, size_t to_slice))
{
    const recorded_command command = { CL_COMMAND_COPY_BUFFER_RECT, .objects = { from, to },
                                       .row_pitches = { from_row, to_row }, .slice_pitches = { from_slice, to_slice } };
    return record_region(RECORD_CALL, command, from_origin, to_origin, region, AS_BUFFER, AS_BUFFER);
}

static cl_int CL_API_CALL buffer_to_image(RECORD_PARAMETERS(cl_mem from, cl_mem to, size_t offset, const size_t *origin,
                                                            const size_t *region))
{
    return record_region(RECORD_CALL, (recorded_command){ CL_COMMAND_COPY_BUFFER_TO_IMAGE, .objects = { from, to } },
                         ROW(offset), origin, region, AS_BUFFER, AS_IMAGE);
}

static cl_int CL_API_CALL image_to_buffer(RECORD_PARAMETERS(cl_mem from, cl_mem to, const size_t *origin,
                                                            const size_t *region, size_t offset))
{
    return record_region(RECORD_CALL, (recorded_command){ CL_COMMAND_COPY_IMAGE_TO_BUFFER, .objects = { from, to } },
                         origin, ROW(offset), region, AS_IMAGE, AS_BUFFER);
}

static cl_int CL_API_CALL copy_image(RECORD_PARAMETERS(cl_mem from, cl_mem to, const size_t *from_origin,
                                                       const size_t *to_origin, const size_t *region))
{
    return record_region(RECORD_CALL, (recorded_command){ CL_COMMAND_COPY_IMAGE, .objects = { from, to } }, from_origin,
                         to_origin, region, AS_IMAGE, AS_IMAGE);
}

static cl_int CL_API_CALL fill_image(RECORD_PARAMETERS(cl_mem image, const void *color, const size_t *origin,
                                                       const size_t *region))
{
    recorded_command command = { CL_COMMAND_FILL_IMAGE, .objects = { NULL, image } };
    if (!color)
        return CL_INVALID_VALUE;
    memcpy(command.pattern, color, 4 * sizeof(cl_uint));
    return record_region(RECORD_CALL, command, ROW(0), origin, region, UNUSED, AS_IMAGE);
}

static cl_int CL_API_CALL fill_buffer(RECORD_PARAMETERS(cl_mem to, const void *pattern, size_t pattern_size,
                                                        size_t offset, size_t size))
{
    const recorded_command command = { CL_COMMAND_FILL_BUFFER, .objects = { NULL, to }, .origins = { [1] = { offset } },
                                       .region = { size, 1, 1 } };
    return record_fill(RECORD_CALL, command, pattern, pattern_size, offset);
}

static cl_int CL_API_CALL copy_svm(RECORD_PARAMETERS(void *to, const void *from, size_t size))
{
    const recorded_command command = { CL_COMMAND_SVM_MEMCPY, .addresses = { (void *)from, to }, .region = { size } };
    return from && to ? record_transfer(RECORD_CALL, command, UNUSED, UNUSED) : CL_INVALID_VALUE;
}

static cl_int CL_API_CALL fill_svm(RECORD_PARAMETERS(void *to, const void *pattern, size_t pattern_size, size_t size))
{
    const recorded_command command = { CL_COMMAND_SVM_MEMFILL, .addresses = { NULL, to }, .region = { size } };
    return to ? record_fill(RECORD_CALL, command, pattern, pattern_size, (uintptr_t)to) : CL_INVALID_VALUE;
}

void install_recording(void)
{
    SUPPLY(clCommandBarrierWithWaitListKHR, barrier);
    SUPPLY(clCommandCopyBufferKHR, copy_buffer);
    SUPPLY(clCommandCopyBufferRectKHR, copy_rect);
    SUPPLY(clCommandCopyBufferToImageKHR, buffer_to_image);
    SUPPLY(clCommandCopyImageToBufferKHR, image_to_buffer);
    SUPPLY(clCommandCopyImageKHR, copy_image);
    SUPPLY(clCommandFillImageKHR, fill_image);
    SUPPLY(clCommandFillBufferKHR, fill_buffer);
    SUPPLY(clCommandSVMMemcpyKHR, copy_svm);
    SUPPLY(clCommandSVMMemFillKHR, fill_svm);
}
