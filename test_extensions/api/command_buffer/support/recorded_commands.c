#include "recorded_commands.h"

#include <string.h>

static const struct {
    const char *function;
    struct command plain;
} kinds[] = {
    { "clCommandCopyBufferKHR",
      { COPY_BUFFER, .from = { BUFFER, .origin = { 24 } }, .to = { BUFFER, .origin = { 136 } },
        .region = { 200, 1, 1 } } },
    { "clCommandCopyBufferRectKHR",
      { COPY_RECT, .from = { BUFFER, .origin = { 3, 2, 1 }, 16, 128 }, .to = { BUFFER, .origin = { 5, 1, 2 }, 20, 140 },
        .region = { 7, 4, 3 } } },
    { "clCommandFillBufferKHR",
      { FILL_BUFFER, .to = { BUFFER, .origin = { 48 } }, .region = { 208, 1, 1 }, .pattern_size = 8 } },
    { "clCommandCopyBufferToImageKHR",
      { BUFFER_TO_IMAGE, .from = { BUFFER, .origin = { 32 } }, .to = { IMAGE_2D, .origin = { 2, 3 } },
        .region = { 7, 5, 1 } } },
    { "clCommandCopyImageToBufferKHR",
      { IMAGE_TO_BUFFER, .from = { IMAGE_2D, .origin = { 2, 3 } }, .to = { BUFFER, .origin = { 32 } },
        .region = { 7, 5, 1 } } },
    { "clCommandCopyImageKHR",
      { COPY_IMAGE, .from = { IMAGE_2D, .origin = { 1, 4 } }, .to = { IMAGE_2D, .origin = { 2, 3 } },
        .region = { 7, 5, 1 } } },
    { "clCommandFillImageKHR", { FILL_IMAGE, .to = { IMAGE_2D, .origin = { 2, 3 } }, .region = { 7, 5, 1 } } },
    { "clCommandSVMMemcpyKHR",
      { SVM_COPY, .from = { SVM, .origin = { 24 } }, .to = { SVM, .origin = { 136 } }, .region = { 200, 1, 1 } } },
    { "clCommandSVMMemFillKHR",
      { SVM_FILL, .to = { SVM, .origin = { 48 } }, .region = { 208, 1, 1 }, .pattern_size = 8 } },
    { "clCommandNDRangeKernelKHR", { INVERT_KERNEL, .to = { .storage = BUFFER }, .region = { 1, 1, 1 } } },
    { "clCommandBarrierWithWaitListKHR", { .kind = BARRIER } },
};

static const struct image_shape shapes[] = {
    [IMAGE_1D] = { CL_MEM_OBJECT_IMAGE1D, .extent = { 256, 1, 1 } },
    [IMAGE_1D_BUFFER] = { CL_MEM_OBJECT_IMAGE1D_BUFFER, .extent = { 256, 1, 1 } },
    [IMAGE_1D_ARRAY] = { CL_MEM_OBJECT_IMAGE1D_ARRAY, .extent = { 32, 8, 1 } },
    [IMAGE_2D] = { CL_MEM_OBJECT_IMAGE2D, .extent = { 16, 16, 1 } },
    [IMAGE_2D_ARRAY] = { CL_MEM_OBJECT_IMAGE2D_ARRAY, .extent = { 8, 8, 4 } },
    [IMAGE_3D] = { CL_MEM_OBJECT_IMAGE3D, .extent = { 8, 8, 4 } },
};

static const enum memory_kind memory_kinds[] = {
    [BUFFER] = MEMORY_BUFFER,
    [SUB_BUFFER] = MEMORY_SUB_BUFFER,
    [SVM] = MEMORY_SVM_COARSE_MAPPED,
    [SYSTEM_SVM] = MEMORY_SVM_FINE_SYSTEM,
};

static const size_t first_pixel[3];

const char *function_of(enum command_kind kind)
{
    return kinds[kind].function;
}

struct command plain_command(enum command_kind kind)
{
    return kinds[kind].plain;
}

bool is_image(enum storage storage)
{
    return storage >= IMAGE_1D;
}

static struct test_outcome has_storage(struct test_env env, enum storage storage)
{
    if ((storage == SVM || storage == SYSTEM_SVM) &&
        !(revision_from(env, HAS_SVM_COMMANDS) && memory_kind_is_claimed(env.device, memory_kinds[storage])))
        return SKIPPED("needs SVM and " COMMAND_BUFFER " 0.9.4");
    if (!is_image(storage))
        return OUTCOME_OK;
    TRY(needs_images(&env));
    cl_mem_object_type type = shapes[storage].type;
    return has_image_type(env, type) && lists_format(env, CL_MEM_READ_WRITE, type, PLAIN_FORMAT)
               ? OUTCOME_OK
               : SKIPPED(NO_PLAIN_FORMAT);
}

struct test_outcome can_record(struct test_env env, const struct command *command)
{
    TRY(has_storage(env, command->from.storage));
    TRY(has_storage(env, command->to.storage));
    return command->kind == INVERT_KERNEL ? needs_compiler(&env) : OUTCOME_OK;
}

/* Each object of a test gets other contents, whichever tests the worker ran before. */
static cl_uint seeds_used;

static void reset_seeds(MAYBE_UNUSED void *nothing)
{
    seeds_used = 0;
}

static void fill_afresh(void *bytes, size_t size)
{
    if (seeds_used == 0)
        on_test_end(reset_seeds, NULL);
    fill_pattern(bytes, size, ++seeds_used);
}

struct test_outcome refill_operand(struct test_env env, const struct operand *operand)
{
    if (operand->storage == NOTHING)
        return OUTCOME_OK;
    fill_afresh(operand->expected, STORAGE_SIZE);
    if (is_image(operand->storage))
        TRY(clEnqueueWriteImage(env.queue, operand->memory.buffer, CL_TRUE, first_pixel,
                                shapes[operand->storage].extent, 0, 0, operand->expected, 0, NULL, NULL));
    else
        TRY(memory_write(&operand->memory, 0, operand->expected, STORAGE_SIZE));
    return outcome_of(clFinish(env.queue));
}

static struct test_outcome new_image(struct test_env env, struct image_shape shape, cl_mem *image)
{
    if (shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        TRY(new_buffer(env, STORAGE_SIZE, NULL, &shape.buffer));
    return outcome_of(create_image(env, CL_MEM_READ_WRITE, PLAIN_FORMAT, shape, image));
}

struct test_outcome prepare_operand(struct test_env env, struct operand *operand)
{

    if (operand->storage == NOTHING || operand->expected)
        return OUTCOME_OK;
    operand->expected = scratch(STORAGE_SIZE);
    TRY(use_transfer_queue(&env));
    if (is_image(operand->storage))
        TRY(new_image(env, shapes[operand->storage], &operand->memory.buffer));
    else
        TRY(memory_create(env.device, env.context, env.queue, memory_kinds[operand->storage], STORAGE_SIZE,
                          &operand->memory));
    return refill_operand(env, operand);
}

static struct test_outcome prepare_kernel(struct test_env env, struct command *command)
{
    cl_mem address;
    if (!plain_kernel(env, "invert", &command->kernel))
        return outcome_of(CL_BLOCKED);
    TRY(new_buffer(env, 2 * sizeof(cl_uint), NULL, &address));
    TRY(clSetKernelArg(command->kernel, 0, sizeof(cl_mem), &address));
    return outcome_of(memory_set_argument(&command->to.memory, command->kernel, 1));
}

struct test_outcome prepare_command(struct test_env env, struct command *command)
{
    TRY(can_record(env, command));
    TRY(prepare_operand(env, &command->from));
    TRY(prepare_operand(env, &command->to));
    fill_afresh(command->pattern, sizeof command->pattern);
    for (size_t i = 0; i < ARRAY_COUNT(command->color); i++)
        command->color[i] = command->pattern[i];
    return command->kind == INVERT_KERNEL ? prepare_kernel(env, command) : OUTCOME_OK;
}

static void *address_in(const struct operand *operand)
{
    return operand->memory.address ? (char *)operand->memory.address + operand->origin[0] : NULL;
}

cl_int record_command(struct recording to, const struct command *command)
{
#define RECORD(function, ...) \
    function(to.buffer, to.queue, to.properties, __VA_ARGS__, to.wait_count, to.wait_list, to.sync_point, to.handle)
    const struct operand *in = &command->from;
    const struct operand *out = &command->to;
    cl_mem source = in->memory.buffer;
    cl_mem target = out->memory.buffer;
    const size_t *region = command->null_region ? NULL : command->region;
    const void *pattern = command->null_pattern ? NULL : command->pattern;
    size_t size = command->region[0];
    switch (command->kind) {
    case COPY_BUFFER:
        return RECORD(clCommandCopyBufferKHR, source, target, in->origin[0], out->origin[0], size);
    case COPY_RECT:
        return RECORD(clCommandCopyBufferRectKHR, source, target, in->origin, out->origin, region, in->row_pitch,
                      in->slice_pitch, out->row_pitch, out->slice_pitch);
    case FILL_BUFFER:
        return RECORD(clCommandFillBufferKHR, target, pattern, command->pattern_size, out->origin[0], size);
    case BUFFER_TO_IMAGE:
        return RECORD(clCommandCopyBufferToImageKHR, source, target, in->origin[0], out->origin, region);
    case IMAGE_TO_BUFFER:
        return RECORD(clCommandCopyImageToBufferKHR, source, target, in->origin, region, out->origin[0]);
    case COPY_IMAGE:
        return RECORD(clCommandCopyImageKHR, source, target, in->origin, out->origin, region);
    case FILL_IMAGE:
        return RECORD(clCommandFillImageKHR, target, pattern ? command->color : NULL, out->origin, region);
    case SVM_COPY:
        return RECORD(clCommandSVMMemcpyKHR, address_in(out), address_in(in), size);
    case SVM_FILL:
        return RECORD(clCommandSVMMemFillKHR, address_in(out), pattern, command->pattern_size, size);
    case INVERT_KERNEL:
        return RECORD(clCommandNDRangeKernelKHR, command->kernel, 1, NULL, region, NULL);
    default:
        return record_barrier(to);
    }
#undef RECORD
}

/* Where a row of the command's region starts, if each is `width` bytes long. */
static unsigned char *row_in(const struct operand *operand, const size_t region[3], size_t width, size_t y, size_t z)
{
    size_t x = operand->origin[0];
    size_t row = operand->row_pitch ? operand->row_pitch : width;
    size_t slice = operand->slice_pitch ? operand->slice_pitch : row * region[1];
    if (is_image(operand->storage)) {
        x *= PLAIN_PIXEL_SIZE;
        row = shapes[operand->storage].extent[0] * PLAIN_PIXEL_SIZE;
        slice = shapes[operand->storage].extent[1] * row;
    }
    return operand->expected + (operand->origin[2] + z) * slice + (operand->origin[1] + y) * row + x;
}

void expect_run_of(const struct command *command)
{
    const size_t *region = command->region;
    bool counts_pixels = is_image(command->from.storage) || is_image(command->to.storage);
    size_t unit = command->kind == INVERT_KERNEL ? sizeof(cl_uint) : 1;
    size_t width = region[0] * (counts_pixels ? PLAIN_PIXEL_SIZE : unit);
    size_t period = command->kind == FILL_IMAGE ? PLAIN_PIXEL_SIZE : command->pattern_size;
    for (size_t z = 0; z < region[2]; z++) {
        for (size_t y = 0; y < region[1]; y++) {
            unsigned char *row = row_in(&command->to, region, width, y, z);
            if (command->from.storage != NOTHING)
                memcpy(row, row_in(&command->from, region, width, y, z), width);
            for (size_t x = 0; command->from.storage == NOTHING && x < width; x++)
                row[x] = period ? command->pattern[x % period] : (unsigned char)~row[x];
        }
    }
}

struct test_outcome operand_is_as_expected(struct test_env env, const struct operand *operand, const char *what)
{
    unsigned char seen[STORAGE_SIZE] = { 0 };
    if (operand->storage == NOTHING)
        return OUTCOME_OK;
    if (is_image(operand->storage))
        TRY(clEnqueueReadImage(env.queue, operand->memory.buffer, CL_TRUE, first_pixel, shapes[operand->storage].extent,
                               0, 0, seen, 0, NULL, NULL));
    else
        TRY(memory_read(&operand->memory, 0, seen, sizeof seen));
    return same_bytes(operand->expected, seen, sizeof seen, what);
}

struct test_outcome command_has_run(struct test_env env, const struct command *command)
{
    expect_run_of(command);
    TRY(operand_is_as_expected(env, &command->to, "the destination"));
    return operand_is_as_expected(env, &command->from, "the source");
}

struct test_outcome record_alone(struct test_env env, cl_command_buffer_flags_khr flags, enum command_kind kind,
                                 struct command *command, cl_command_buffer_khr *buffer)
{
    struct recording to;
    *command = plain_command(kind);
    TRY(prepare_command(env, command));
    TRY(start_recording(env, flags, &to));
    TRY(record_command(to, command));
    *buffer = to.buffer;
    return outcome_of(clFinalizeCommandBufferKHR(to.buffer));
}

struct test_outcome record_slow_command(struct test_env env, struct recording to, cl_mem *buffer)
{
    /* The least that an embedded device allocates. */
    enum { SIZE = 1 << 20, PASSES = 4 };
    const cl_uchar byte = 1;
    if (!*buffer)
        TRY(new_buffer(env, SIZE, NULL, buffer));
    cl_sync_point_khr last = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        const cl_sync_point_khr before = last;
        TRY(clCommandFillBufferKHR(to.buffer, to.queue, NULL, *buffer, &byte, 1, 0, SIZE, pass ? 1 : 0,
                                   pass ? &before : NULL, &last, NULL));
    }
    if (to.sync_point)
        *to.sync_point = last;
    return OUTCOME_OK;
}
