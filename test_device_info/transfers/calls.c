/* The commands, their rules, and the call that each makes of a transfer. */
#include "transfers.h"

#define COMMAND_RULES(name, anchor, version, effect, what)                                            \
    SHARED_RULE(name##_works, .level = MUST, .spec = (anchor), .binds = (version), .text = (effect)); \
    SHARED_RULE(name##_errors, .level = MUST, .spec = (anchor), .binds = (version),                   \
                .text = what " refuses bad arguments, and access that is ruled out, with the specified error.")

COMMAND_RULES(buffer_transfer, "api#_reading_writing_and_copying_buffer_objects", NULL,
              "Reading, writing or copying a buffer moves the bytes that the offsets, pitches and size give, and no "
              "others. A blocking call is done with the host memory when it returns.",
              "Reading, writing or copying a buffer");
COMMAND_RULES(buffer_fill, "api#clEnqueueFillBuffer", "OpenCL 1.2 and later",
              "Filling a buffer repeats the pattern, as it was during the call, over the range and nothing else.",
              "Filling a buffer");
COMMAND_RULES(buffer_map, "api#clEnqueueMapBuffer", NULL,
              "A mapping shows the latest bytes of its range, in the buffer's own host memory if it has that. What the "
              "host writes there reaches the buffer when it is unmapped.",
              "Mapping a buffer");
COMMAND_RULES(image_transfer, "api#_reading_writing_and_copying_image_objects", NULL,
              "Reading, writing or copying an image moves the pixels that the origins, pitches and region give, and no "
              "others. A blocking call is done with the host memory when it returns.",
              "Reading, writing or copying an image");
COMMAND_RULES(image_buffer_copy, "api#_copying_between_image_and_buffer_objects", NULL,
              "A copy between an image and a buffer moves the pixels of the region, which lie without gaps from the "
              "offset in the buffer, and no others.",
              "A copy between an image and a buffer");
COMMAND_RULES(image_fill, "api#clEnqueueFillImage", "OpenCL 1.2 and later",
              "Filling an image stores the color, converted to the image's format, in the region and nowhere else.",
              "Filling an image");
COMMAND_RULES(image_map, "api#clEnqueueMapImage", NULL,
              "A mapping shows the latest pixels of its region at the pitches that it returns, in the image's own host "
              "memory if it has that. What the host writes there reaches the image when it is unmapped.",
              "Mapping an image");
COMMAND_RULES(svm_copy, "api#clEnqueueSVMMemcpy", "OpenCL 2.0 and later",
              "A copy between SVM or host memory moves the given bytes and no others. A blocking call has done so when "
              "it returns.",
              "Copying SVM");
COMMAND_RULES(svm_fill, "api#clEnqueueSVMMemFill", "OpenCL 2.0 and later",
              "Filling SVM repeats the pattern, as it was during the call, over the range and nothing else.",
              "Filling SVM");
COMMAND_RULES(svm_map, "api#clEnqueueSVMMap", "OpenCL 2.0 and later",
              "Mapped SVM shows its latest bytes, and keeps what the host writes there when it is unmapped.",
              "Mapping SVM");

#define COMMAND(function, type, major, minor, from, to, rules, is_rect)          \
    {                                                                            \
#function, CL_COMMAND_##type, OPENCL_VERSION(major, minor),              \
            { from, to }, &rule_##rules##_works, &rule_##rules##_errors, is_rect \
    }

static const struct transfer_command commands[] = {
    COMMAND(clEnqueueReadBuffer, READ_BUFFER, 1, 0, BUFFER, HOST_MEMORY, buffer_transfer, false),
    COMMAND(clEnqueueWriteBuffer, WRITE_BUFFER, 1, 0, HOST_MEMORY, BUFFER, buffer_transfer, false),
    COMMAND(clEnqueueCopyBuffer, COPY_BUFFER, 1, 0, BUFFER, BUFFER, buffer_transfer, false),
    COMMAND(clEnqueueReadBufferRect, READ_BUFFER_RECT, 1, 1, BUFFER, HOST_MEMORY, buffer_transfer, true),
    COMMAND(clEnqueueWriteBufferRect, WRITE_BUFFER_RECT, 1, 1, HOST_MEMORY, BUFFER, buffer_transfer, true),
    COMMAND(clEnqueueCopyBufferRect, COPY_BUFFER_RECT, 1, 1, BUFFER, BUFFER, buffer_transfer, true),
    COMMAND(clEnqueueFillBuffer, FILL_BUFFER, 1, 2, NO_STORE, BUFFER, buffer_fill, false),
    COMMAND(clEnqueueMapBuffer, MAP_BUFFER, 1, 0, BUFFER, NO_STORE, buffer_map, false),
    COMMAND(clEnqueueReadImage, READ_IMAGE, 1, 0, IMAGE, HOST_MEMORY, image_transfer, false),
    COMMAND(clEnqueueWriteImage, WRITE_IMAGE, 1, 0, HOST_MEMORY, IMAGE, image_transfer, false),
    COMMAND(clEnqueueCopyImage, COPY_IMAGE, 1, 0, IMAGE, IMAGE, image_transfer, false),
    COMMAND(clEnqueueCopyImageToBuffer, COPY_IMAGE_TO_BUFFER, 1, 0, IMAGE, BUFFER, image_buffer_copy, false),
    COMMAND(clEnqueueCopyBufferToImage, COPY_BUFFER_TO_IMAGE, 1, 0, BUFFER, IMAGE, image_buffer_copy, false),
    COMMAND(clEnqueueFillImage, FILL_IMAGE, 1, 2, NO_STORE, IMAGE, image_fill, false),
    COMMAND(clEnqueueMapImage, MAP_IMAGE, 1, 0, IMAGE, NO_STORE, image_map, false),
    COMMAND(clEnqueueSVMMemcpy, SVM_MEMCPY, 2, 0, SVM, SVM, svm_copy, false),
    COMMAND(clEnqueueSVMMemFill, SVM_MEMFILL, 2, 0, NO_STORE, SVM, svm_fill, false),
    COMMAND(clEnqueueSVMMap, SVM_MAP, 2, 0, SVM, NO_STORE, svm_map, false),
};

struct command_list commands_of_family(struct test_env env, enum store_class family)
{
    struct command_list list = { scratch(ARRAY_COUNT(commands) * sizeof(const struct transfer_command *)), 0 };
    for (const struct transfer_command *command = commands; command < commands + ARRAY_COUNT(commands); command++) {
        const enum store_class *classes = command->classes;
        if ((classes[FROM] > classes[TO] ? classes[FROM] : classes[TO]) == family &&
            device_version(env.device) >= command->since)
            list.items[list.count++] = command;
    }
    return list;
}

const struct transfer_command *command_of_type(cl_command_type type)
{
    const struct transfer_command *command = commands;
    while (command->type != type)
        command++;
    return command;
}

bool is_fill(const struct transfer_command *command)
{
    return command->classes[FROM] == NO_STORE;
}

bool is_mapping(const struct transfer_command *command)
{
    return command->classes[TO] == NO_STORE;
}

bool can_block(const struct transfer_command *command)
{
    return command->classes[FROM] == HOST_MEMORY || command->classes[TO] == HOST_MEMORY || is_mapping(command) ||
           command->type == CL_COMMAND_SVM_MEMCPY;
}

bool has_origin(const struct transfer_command *command, size_t end)
{
    return command->is_rect || command->classes[end] == IMAGE;
}

bool has_pitches(const struct transfer_command *command, size_t end)
{
    return command->is_rect || (command->classes[end] == HOST_MEMORY && command->classes[!end] == IMAGE);
}

/* One end, in each of the forms that a function may take. */
struct arguments {
    cl_mem object;
    void *start;   /* of host memory, for a call that takes an origin in it */
    void *pointer; /* the same with the offset added */
    const size_t *origin;
    size_t offset;
    size_t row;
    size_t slice;
};

static struct arguments arguments_of(const struct transfer_end *end)
{
    struct arguments given = { .origin = end->null_origin ? NULL : end->origin,
                               .offset = end->origin[0],
                               .row = end->row_pitch,
                               .slice = end->slice_pitch };
    if (end->store && !end->null_store) {
        given.object = end->store->object;
        given.start = end->store->address;
        given.pointer = given.object ? NULL : end->store->address + given.offset;
    }
    return given;
}

#define WAITING work->wait_count, work->wait_list, event

static cl_int enqueue_mapping(const struct work *work, cl_event *event)
{

    struct transfer *transfer = work->data;
    struct mapping *mapping = &transfer->mapping;
    struct arguments from = arguments_of(&transfer->ends[FROM]);
    cl_bool blocking = transfer->blocking;
    cl_map_flags flags = transfer->map_flags;
    cl_int error = transfer->null_error_code ? CL_SUCCESS : NO_CODE_STORED;
    cl_int *code = transfer->null_error_code ? NULL : &error;
    *mapping = (struct mapping){ NULL, UNSTORED_PITCH, UNSTORED_PITCH };
    if (transfer->command->type == CL_COMMAND_MAP_BUFFER) {
        mapping->address = clEnqueueMapBuffer(work->queue, from.object, blocking, flags, from.offset,
                                              transfer->region[0], WAITING, code);
    } else if (transfer->command->type == CL_COMMAND_MAP_IMAGE) {
        mapping->address = clEnqueueMapImage(work->queue, from.object, blocking, flags, from.origin,
                                             transfer->null_region ? NULL : transfer->region,
                                             transfer->null_row_pitch ? NULL : &mapping->row_pitch,
                                             transfer->null_slice_pitch ? NULL : &mapping->slice_pitch, WAITING, code);
    } else {
        error = clEnqueueSVMMap(work->queue, blocking, flags, from.pointer, transfer->region[0], WAITING);
        mapping->address = error == CL_SUCCESS ? from.pointer : NULL;
    }
    return error;
}

cl_int enqueue_unmap(const struct work *work, cl_event *event)
{
    const struct transfer *transfer = work->data;
    cl_mem object = transfer->ends[FROM].store->object;
    return object ? clEnqueueUnmapMemObject(work->queue, object, transfer->mapping.address, WAITING)
                  : clEnqueueSVMUnmap(work->queue, transfer->mapping.address, WAITING);
}

cl_int enqueue_transfer(const struct work *work, cl_event *event)
{
    const struct transfer *transfer = work->data;
    struct arguments from = arguments_of(&transfer->ends[FROM]);
    struct arguments to = arguments_of(&transfer->ends[TO]);
    cl_command_queue queue = work->queue;
    cl_bool blocking = transfer->blocking;
    const size_t *region = transfer->null_region ? NULL : transfer->region;
    size_t size = transfer->region[0];
    switch (transfer->command->type) {
    case CL_COMMAND_READ_BUFFER:
        return clEnqueueReadBuffer(queue, from.object, blocking, from.offset, size, to.pointer, WAITING);
    case CL_COMMAND_WRITE_BUFFER:
        return clEnqueueWriteBuffer(queue, to.object, blocking, to.offset, size, from.pointer, WAITING);
    case CL_COMMAND_COPY_BUFFER:
        return clEnqueueCopyBuffer(queue, from.object, to.object, from.offset, to.offset, size, WAITING);
    case CL_COMMAND_READ_BUFFER_RECT:
        return clEnqueueReadBufferRect(queue, from.object, blocking, from.origin, to.origin, region, from.row,
                                       from.slice, to.row, to.slice, to.start, WAITING);
    case CL_COMMAND_WRITE_BUFFER_RECT:
        return clEnqueueWriteBufferRect(queue, to.object, blocking, to.origin, from.origin, region, to.row, to.slice,
                                        from.row, from.slice, from.start, WAITING);
    case CL_COMMAND_COPY_BUFFER_RECT:
        return clEnqueueCopyBufferRect(queue, from.object, to.object, from.origin, to.origin, region, from.row,
                                       from.slice, to.row, to.slice, WAITING);
    case CL_COMMAND_FILL_BUFFER:
        return clEnqueueFillBuffer(queue, to.object, transfer->pattern, transfer->pattern_size, to.offset, size,
                                   WAITING);
    case CL_COMMAND_READ_IMAGE:
        return clEnqueueReadImage(queue, from.object, blocking, from.origin, region, to.row, to.slice, to.pointer,
                                  WAITING);
    case CL_COMMAND_WRITE_IMAGE:
        return clEnqueueWriteImage(queue, to.object, blocking, to.origin, region, from.row, from.slice, from.pointer,
                                   WAITING);
    case CL_COMMAND_COPY_IMAGE:
        return clEnqueueCopyImage(queue, from.object, to.object, from.origin, to.origin, region, WAITING);
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
        return clEnqueueCopyImageToBuffer(queue, from.object, to.object, from.origin, region, to.offset, WAITING);
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
        return clEnqueueCopyBufferToImage(queue, from.object, to.object, from.offset, to.origin, region, WAITING);
    case CL_COMMAND_FILL_IMAGE:
        return clEnqueueFillImage(queue, to.object, transfer->pattern, to.origin, region, WAITING);
    case CL_COMMAND_SVM_MEMCPY:
        return clEnqueueSVMMemcpy(queue, blocking, to.pointer, from.pointer, size, WAITING);
    case CL_COMMAND_SVM_MEMFILL:
        return clEnqueueSVMMemFill(queue, to.pointer, transfer->pattern, transfer->pattern_size, size, WAITING);
    default:
        return enqueue_mapping(work, event);
    }
}

struct work work_of(struct test_env env, struct transfer *transfer)
{
    return (struct work){ .queue = env.queue, .enqueue = enqueue_transfer, .data = transfer };
}
