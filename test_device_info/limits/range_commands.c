#include "range_commands.h"

#include <string.h>

SHARED_RULE(large_range_works, .level = MUST, .spec = "api#CL_DEVICE_MAX_MEM_ALLOC_SIZE",
            .text =
                "Every command reaches any range of a memory object that is within the device's limit, also where a "
                "size, an offset or a pitch does not fit 31 or 32 bits.");

enum { FILL_BYTE = 0x5a };

static unsigned char *address_of(struct place place)
{
    return (unsigned char *)place.memory.address + place.offset;
}

/* From 2 GiB on the pattern is one byte, so that the number of repeats overflows too. */
static cl_int fill(const struct range_command *command, struct place to, MAYBE_UNUSED struct place from, size_t size)
{
    const void *pattern = memset(scratch(END_SIZE), FILL_BYTE, END_SIZE);
    size_t pattern_size = size >= 2 * GIBIBYTE ? 1 : END_SIZE;
    if (command->to == IN_SVM)
        return clEnqueueSVMMemFill(to.memory.queue, address_of(to), pattern, pattern_size, size, 0, NULL, NULL);
    return clEnqueueFillBuffer(to.memory.queue, to.memory.buffer, pattern, pattern_size, to.offset, size, 0, NULL,
                               NULL);
}

static cl_int move(const struct range_command *command, struct place to, struct place from, size_t size)
{
    cl_command_queue queue = to.memory.queue;
    if (command->to == IN_SVM)
        return clEnqueueSVMMemcpy(queue, CL_FALSE, address_of(to), address_of(from), size, 0, NULL, NULL);
    if (command->to == IN_HOST)
        return clEnqueueReadBuffer(queue, from.memory.buffer, CL_FALSE, from.offset, size, address_of(to), 0, NULL,
                                   NULL);
    if (command->from == IN_HOST)
        return clEnqueueWriteBuffer(queue, to.memory.buffer, CL_FALSE, to.offset, size, address_of(from), 0, NULL,
                                    NULL);
    return clEnqueueCopyBuffer(queue, from.memory.buffer, to.memory.buffer, from.offset, to.offset, size, 0, NULL,
                               NULL);
}

struct corner {
    size_t origin[3];
    size_t row_pitch;
    size_t slice_pitch;
};

static struct corner corner_at(const struct range_command *command, size_t offset, size_t size)
{
    enum { ROW = 1 << 12, SLICE = 1 << 20 };
    if (offset == 0 || command->form == BY_COLUMN)
        return (struct corner){ { offset, 0, 0 }, offset + size, 0 };
    if (command->form == BY_MANY_ROWS)
        return (struct corner){ { offset % ROW, offset / ROW, 0 }, ROW, 0 };
    if (command->form == BY_ROW_PITCH)
        return (struct corner){ { 0, 1, 0 }, offset, 0 };
    if (command->form == BY_MANY_SLICES)
        return (struct corner){ { offset % ROW, offset % SLICE / ROW, offset / SLICE }, ROW, SLICE };
    return (struct corner){ { 0, 0, 1 }, size, offset };
}

bool overhangs(const struct range_command *command, size_t offset, size_t size)
{
    struct corner corner = corner_at(command, offset, END_SIZE);
    size_t pitch = corner.slice_pitch ? corner.slice_pitch : corner.row_pitch;
    return size - offset / pitch * pitch < pitch;
}

static cl_int move_rectangle(const struct range_command *command, struct place to, struct place from, size_t size)
{
    cl_command_queue queue = to.memory.queue;
    const size_t region[3] = { size, 1, 1 };
    struct corner into = corner_at(command, to.offset, size);
    struct corner out = corner_at(command, from.offset, size);
    if (command->to == IN_HOST)
        return clEnqueueReadBufferRect(queue, from.memory.buffer, CL_FALSE, out.origin, into.origin, region,
                                       out.row_pitch, out.slice_pitch, into.row_pitch, into.slice_pitch,
                                       to.memory.address, 0, NULL, NULL);
    if (command->from == IN_HOST)
        return clEnqueueWriteBufferRect(queue, to.memory.buffer, CL_FALSE, into.origin, out.origin, region,
                                        into.row_pitch, into.slice_pitch, out.row_pitch, out.slice_pitch,
                                        from.memory.address, 0, NULL, NULL);
    return clEnqueueCopyBufferRect(queue, from.memory.buffer, to.memory.buffer, out.origin, into.origin, region,
                                   out.row_pitch, out.slice_pitch, into.row_pitch, into.slice_pitch, 0, NULL, NULL);
}

static cl_int map(const struct range_command *command, struct place to, struct place from, size_t size)
{
    bool reads = command->to == IN_HOST;
    struct place place = reads ? from : to;
    cl_command_queue queue = place.memory.queue;
    cl_mem buffer = place.memory.buffer;
    cl_map_flags flags = reads ? CL_MAP_READ : CL_MAP_WRITE;
    cl_int error;
    unsigned char *mapped =
        buffer ? clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, place.offset, size, 0, NULL, NULL, &error)
               : address_of(place);
    if (!buffer)
        error = clEnqueueSVMMap(queue, CL_TRUE, flags, mapped, size, 0, NULL, NULL);
    if (error != CL_SUCCESS)
        return error;
    const size_t ends[] = { 0, size - END_SIZE };
    for (size_t i = 0; mapped && i < ARRAY_COUNT(ends); i++)
        memcpy((reads ? address_of(to) : mapped) + ends[i], (reads ? mapped : address_of(from)) + ends[i], END_SIZE);
    return buffer ? clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL)
                  : clEnqueueSVMUnmap(queue, mapped, 0, NULL, NULL);
}

static cl_int write_to_sub_buffer(MAYBE_UNUSED const struct range_command *command, struct place to, struct place from,
                                  size_t size)
{
    /* Whether the least alignment is true is for memory_buffers to judge. */
    enum { PAGE = 4096 };
    size_t alignment = (size_t)device_fact(to.memory.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    size_t lead = to.offset % (PAGE % alignment ? alignment : PAGE);
    const cl_buffer_region region = { to.offset - lead, lead + size };
    cl_int error;
    to.memory.buffer =
        clCreateSubBuffer(to.memory.buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    if (error != CL_SUCCESS)
        return error;
    const size_t ends[] = { 0, size - END_SIZE };
    for (size_t i = 0; error == CL_SUCCESS && i < ARRAY_COUNT(ends); i++)
        error = memory_write(&to.memory, lead + ends[i], address_of(from) + ends[i], END_SIZE);
    clReleaseMemObject(to.memory.buffer);
    return error;
}

#define IN_EACH_FORM(...)                                                                     \
    { __VA_ARGS__, BY_COLUMN }, { __VA_ARGS__, BY_MANY_ROWS }, { __VA_ARGS__, BY_ROW_PITCH }, \
        { __VA_ARGS__, BY_MANY_SLICES },                                                      \
    {                                                                                         \
        __VA_ARGS__, BY_SLICE_PITCH                                                           \
    }

const struct range_command range_commands[] = {
    { "clEnqueueFillBuffer", "CL_VERSION_1_2", IN_BUFFER, IN_PATTERN, MOVES_ALL, fill, 0 },
    { "clEnqueueCopyBuffer", NULL, IN_BUFFER, IN_BUFFER, MOVES_ALL, move, 0 },
    { "clEnqueueWriteBuffer", NULL, IN_BUFFER, IN_HOST, MOVES_ALL, move, 0 },
    { "clEnqueueReadBuffer", NULL, IN_HOST, IN_BUFFER, MOVES_ALL, move, 0 },
    { "clEnqueueMapBuffer", NULL, IN_BUFFER, IN_HOST, MOVES_ENDS, map, 0 },
    { "clEnqueueMapBuffer", NULL, IN_HOST, IN_BUFFER, MOVES_ENDS, map, 0 },
    { "clCreateSubBuffer", "CL_VERSION_1_1", IN_BUFFER, IN_HOST, MOVES_ENDS, write_to_sub_buffer, 0 },
    IN_EACH_FORM("clEnqueueCopyBufferRect", "CL_VERSION_1_1", IN_BUFFER, IN_BUFFER, MOVES_ALL, move_rectangle),
    IN_EACH_FORM("clEnqueueWriteBufferRect", "CL_VERSION_1_1", IN_BUFFER, IN_HOST, MOVES_ALL, move_rectangle),
    IN_EACH_FORM("clEnqueueReadBufferRect", "CL_VERSION_1_1", IN_HOST, IN_BUFFER, MOVES_ALL, move_rectangle),
    { "clEnqueueSVMMemFill", "CL_VERSION_2_0", IN_SVM, IN_PATTERN, MOVES_ALL, fill, 0 },
    { "clEnqueueSVMMemcpy", "CL_VERSION_2_0", IN_SVM, IN_SVM, MOVES_ALL, move, 0 },
    { "clEnqueueSVMMap", "CL_VERSION_2_0", IN_SVM, IN_HOST, MOVES_ENDS, map, 0 },
    { "clEnqueueSVMMap", "CL_VERSION_2_0", IN_HOST, IN_SVM, MOVES_ENDS, map, 0 },
};
const size_t range_command_count = ARRAY_COUNT(range_commands);

bool has_large_svm(struct test_env env)
{
    return (device_type(env.device) & CL_DEVICE_TYPE_CPU) &&
           memory_kind_is_claimed(env.device, MEMORY_SVM_COARSE_COPIED);
}

bool has_range_command(struct test_env env, const struct range_command *command)
{
    if (command->needs && !record_meets(device_record(env.device), command->needs))
        return false;
    if (command->to == IN_SVM || command->from == IN_SVM)
        return has_large_svm(env);
    return command->enqueue != write_to_sub_buffer || memory_kind_is_claimed(env.device, MEMORY_SUB_BUFFER);
}

struct test_outcome new_storage(struct test_env env, enum storage storage, size_t size, void *pages,
                                struct memory *memory)
{
    if (storage == IN_SVM || (storage == IN_BUFFER && !pages))
        return outcome_of(memory_create(env.device, env.context, env.queue,
                                        storage == IN_SVM ? MEMORY_SVM_COARSE_COPIED : MEMORY_BUFFER, size, memory));
    /* That kind is any memory which the host reaches directly. */
    *memory = (struct memory){ MEMORY_SVM_FINE_SYSTEM, env.device, env.queue, NULL, pages };
    if (storage != IN_BUFFER)
        return OUTCOME_OK;
    cl_int error;
    memory->kind = MEMORY_BUFFER;
    memory->buffer = clCreateBuffer(env.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, pages, &error);
    return outcome_of(error);
}

void release_storage(struct test_env env, struct memory *memory)
{
    clFinish(env.queue);
    if (memory->buffer)
        clReleaseMemObject(memory->buffer);
    else if (memory->kind == MEMORY_SVM_COARSE_COPIED && memory->address)
        clSVMFree(env.context, memory->address);
    *memory = (struct memory){ 0 };
}

/* The first end of a range and then its last, which may be the same bytes. */
struct ends {
    unsigned char bytes[2][END_SIZE];
};

static struct test_outcome write_ends(struct place place, size_t size, struct ends *ends)
{
    static cl_uint seed; /* new each time, so that nothing left from before can pass */
    fill_pattern(ends, sizeof *ends, ++seed);
    TRY(memory_write(&place.memory, place.offset, ends->bytes[0], END_SIZE));
    return size > END_SIZE
               ? outcome_of(memory_write(&place.memory, place.offset + size - END_SIZE, ends->bytes[1], END_SIZE))
               : OUTCOME_OK;
}

static struct test_outcome has_ends(struct place place, size_t size, const struct ends *ends)
{
    for (size_t i = 0; i < (size > END_SIZE ? 2 : 1); i++) {
        unsigned char seen[END_SIZE] = { 0 };
        TRY(memory_read(&place.memory, place.offset + i * (size - END_SIZE), seen, END_SIZE));
        if (memcmp(seen, ends->bytes[i], END_SIZE) != 0)
            return WRONG_BYTES(seen, ends->bytes[i], END_SIZE, "other bytes at the %s of the range",
                               i ? "end" : "start");
    }
    return OUTCOME_OK;
}

struct test_outcome touch_ends(struct place place, size_t size)
{
    struct ends ends;
    TRY(write_ends(place, size, &ends));
    /* Reads and writes that drop the same high bits would agree with each other. */
    size_t last = place.offset + size - END_SIZE;
    struct place wrapped = { place.memory, (size_t)(last % (2 * GIBIBYTE)) };
    if (wrapped.offset != last && wrapped.offset != place.offset)
        TRY(write_ends(wrapped, END_SIZE, &(struct ends){ 0 }));
    return has_ends(place, size, &ends);
}

struct test_outcome run_range_command(const struct range_command *command, struct place to, struct place from,
                                      size_t size)
{
    struct ends ends;
    TRY(write_ends(to, size, &ends));
    if (command->from == IN_PATTERN)
        memset(&ends, FILL_BYTE, sizeof ends);
    else
        TRY(write_ends(from, size, &ends));
    cl_int error = command->enqueue(command, to, from, size);
    /* Only memory of the host can always be mapped. A mapping may need a copy of the whole object. */
    if (command->enqueue == map && (error == CL_MAP_FAILURE || is_out_of_resources(error)))
        return UNPROVEN("%s", outcome_of(error).seen);
    TRY(error);
    TRY(clFinish(to.memory.queue));
    return has_ends(to, size, &ends);
}
