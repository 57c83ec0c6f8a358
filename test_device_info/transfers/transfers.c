/* Setting up a transfer, the model of its effect, and judging a call by that model. */
#include "transfers.h"

#include <string.h>

struct store_kind kind_for_end(const struct transfer_command *command, size_t end, struct store_kind kind)
{
    enum store_class class = command->classes[end];
    if (class == kind.class)
        return kind;
    return class == IMAGE ? image_kind(CL_MEM_OBJECT_IMAGE2D) : (struct store_kind){ .class = class };
}

const struct store *image_of(const struct transfer *transfer)
{
    for (size_t end = 0; end < ENDS; end++) {
        if (transfer->command->classes[end] == IMAGE)
            return transfer->ends[end].store;
    }
    return NULL;
}

size_t box_row_size(const struct transfer *transfer)
{
    const struct store *image = image_of(transfer);
    return transfer->region[0] * (image ? image->pixel_size : 1);
}

static struct strides strides_of(const struct transfer *transfer, size_t end)
{
    const struct transfer_end *at = &transfer->ends[end];
    if (transfer->command->classes[end] == IMAGE)
        return at->store->strides;
    size_t row = at->row_pitch ? at->row_pitch : box_row_size(transfer);
    size_t slice = at->slice_pitch ? at->slice_pitch : row * transfer->region[1];
    return (struct strides){ row, slice };
}

static size_t start_of_box(const struct transfer *transfer, size_t end)
{
    const struct transfer_end *at = &transfer->ends[end];
    struct strides strides = strides_of(transfer, end);
    return at->origin[0] * at->store->pixel_size + at->origin[1] * strides.row + at->origin[2] * strides.slice;
}

size_t end_of_box(const struct transfer *transfer, size_t end)
{
    struct strides strides = strides_of(transfer, end);
    return start_of_box(transfer, end) + (transfer->region[2] - 1) * strides.slice +
           (transfer->region[1] - 1) * strides.row + box_row_size(transfer);
}

/* No two numbers that a driver might mix up are equal. */
static void place_in_images(struct transfer *transfer)
{
    static const size_t region[3] = { 4, 3, 2 };
    static const size_t origins[ENDS][3] = { { 2, 1, 1 }, { 1, 2, 1 } };
    memcpy(transfer->region, region, sizeof region);
    for (size_t end = 0; end < ENDS; end++) {
        struct transfer_end *at = &transfer->ends[end];
        if (transfer->command->classes[end] != IMAGE) {
            at->origin[0] = 2 * LARGEST_PIXEL_SIZE;
            continue;
        }
        for (size_t axis = 0; axis < 3; axis++) {
            if (at->store->extent[axis] == 1)
                transfer->region[axis] = 1;
            else
                at->origin[axis] = origins[end][axis];
        }
    }
}

static void place_in_bytes(struct transfer *transfer)
{
    static const struct transfer_end rects[ENDS] = { { NULL, { 3, 2, 1 }, .row_pitch = 17, .slice_pitch = 7 * 17 },
                                                     { NULL, { 6, 1, 2 }, .row_pitch = 13, .slice_pitch = 6 * 13 } };
    static const size_t offsets[ENDS] = { 37, 70 };
    bool is_rect = transfer->command->is_rect;
    memcpy(transfer->region, is_rect ? (const size_t[3]){ 5, 4, 3 } : (const size_t[3]){ 301, 1, 1 },
           sizeof transfer->region);
    for (size_t end = 0; end < ENDS; end++) {
        struct store *store = transfer->ends[end].store;
        transfer->ends[end] = is_rect ? rects[end] : (struct transfer_end){ .origin = { offsets[end] } };
        transfer->ends[end].store = store;
    }
    if (is_fill(transfer->command)) {
        transfer->pattern_size = sizeof(cl_uint);
        transfer->ends[TO].origin[0] = 9 * transfer->pattern_size;
        transfer->region[0] = 75 * transfer->pattern_size;
    }
}

static struct transfer *usual_transfer(const struct transfer_command *command, struct store *from, struct store *to)
{
    if ((!from && !is_fill(command)) || (!to && !is_mapping(command)))
        return NULL;
    struct transfer *transfer = scratch(sizeof *transfer);
    *transfer = (struct transfer){ command,
                                   { { .store = from }, { .store = to } },
                                   .blocking = can_block(command),
                                   .map_flags = CL_MAP_READ | CL_MAP_WRITE };
    if (image_of(transfer))
        place_in_images(transfer);
    else
        place_in_bytes(transfer);
    if (!is_fill(command))
        return transfer;
    transfer->pattern = new_host_memory(2 * sizeof(cl_long16), command->type);
    if (command->type == CL_COMMAND_FILL_IMAGE)
        memcpy(transfer->pattern, (const cl_uint[4]){ 17, 34, 51, 68 }, sizeof(cl_uint4));
    return transfer;
}

static struct transfer *usual_transfer_on(struct test_env env, const struct transfer_command *command,
                                          struct store_kind kind)
{
    struct store *stores[ENDS] = { NULL, NULL };
    for (size_t end = 0; end < ENDS; end++) {
        if (command->classes[end] != NO_STORE && !(stores[end] = new_store(env, kind_for_end(command, end, kind))))
            return NULL;
    }
    return usual_transfer(command, stores[FROM], stores[TO]);
}

void move_to_far_end(struct transfer *transfer)
{
    const struct store *image = image_of(transfer);
    size_t unit = image ? image->pixel_size : transfer->pattern_size ? transfer->pattern_size : 1;
    for (size_t end = 0; end < ENDS; end++) {
        struct transfer_end *at = &transfer->ends[end];
        if (!at->store)
            continue;
        for (size_t axis = 0; axis < 3 && transfer->command->classes[end] == IMAGE; axis++)
            at->origin[axis] = at->store->extent[axis] - transfer->region[axis];
        if (transfer->command->classes[end] != IMAGE)
            at->origin[0] += (at->store->size - end_of_box(transfer, end)) / unit * unit;
    }
}

void cover_store(struct transfer *transfer)
{
    const struct store *image = image_of(transfer);
    memcpy(transfer->region, image ? image->extent : (const size_t[3]){ STORE_SIZE, 1, 1 }, sizeof transfer->region);
    if (transfer->pattern_size)
        transfer->pattern_size = 1;
    for (size_t end = 0; end < ENDS; end++)
        transfer->ends[end] = (struct transfer_end){ .store = transfer->ends[end].store };
}

/* One row of a fill. The images of a transfer have unsigned integer channels. */
static const unsigned char *filled_row(struct test_env env, const struct transfer *transfer)
{
    size_t size = box_row_size(transfer);
    unsigned char *row = scratch(size);
    const struct store *image = image_of(transfer);
    if (!image) {
        for (size_t i = 0; i < size; i++)
            row[i] = transfer->pattern[i % transfer->pattern_size];
        return row;
    }
    cl_uint color[4];
    memcpy(color, transfer->pattern, sizeof color);
    size_t channels = image->pixel_size < 4 ? image->pixel_size : 4;
    size_t channel_size = image->pixel_size / channels;
    size_t low_byte = device_fact(env.device, CL_DEVICE_ENDIAN_LITTLE) ? 0 : channel_size - 1;
    for (size_t i = 0; i < size / channel_size; i++)
        row[i * channel_size + low_byte] = (unsigned char)color[i % channels];
    return row;
}

struct test_outcome prepare_transfer(struct test_env env, struct transfer *transfer)
{
    struct store *from = transfer->ends[FROM].store;
    if (is_mapping(transfer->command))
        return rewrite_store(env, from);
    const size_t box[3] = { box_row_size(transfer), transfer->region[1], transfer->region[2] };
    unsigned char *to = transfer->ends[TO].store->expected + start_of_box(transfer, TO);
    if (from)
        copy_box(to, strides_of(transfer, TO), from->expected + start_of_box(transfer, FROM),
                 strides_of(transfer, FROM), box);
    else
        copy_box(to, strides_of(transfer, TO), filled_row(env, transfer), (struct strides){ 0, 0 }, box);
    return OUTCOME_OK;
}

static struct test_outcome mapped_strides(const struct transfer *transfer, struct strides *strides)
{
    const struct store *image = image_of(transfer);
    const struct mapping *mapping = &transfer->mapping;
    *strides = (struct strides){ 0, 0 };
    if (!image)
        return OUTCOME_OK;
    cl_mem_object_type type = image->kind.type;
    if (transfer->checks_unused_pitches && (type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE2D) &&
        mapping->slice_pitch != 0)
        return WRONG("a slice pitch other than 0");
    *strides = (struct strides){ type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? mapping->slice_pitch : mapping->row_pitch,
                                 mapping->slice_pitch };
    bool uses_row_pitch = type == CL_MEM_OBJECT_IMAGE2D || image_axes(type) == 3;
    if ((uses_row_pitch || transfer->checks_unused_pitches) && mapping->row_pitch < box_row_size(transfer))
        return mapping->row_pitch == UNSTORED_PITCH
                   ? WRONG("no row pitch was stored")
                   : WRONG("a row pitch of %zu, less than a row of the region", mapping->row_pitch);
    if ((type == CL_MEM_OBJECT_IMAGE1D_ARRAY && strides->row < box_row_size(transfer)) ||
        (image_axes(type) == 3 && strides->slice < strides->row * (transfer->region[1] - 1) + box_row_size(transfer)))
        return WRONG("a slice pitch of %zu, less than a slice of the region", mapping->slice_pitch);
    return OUTCOME_OK;
}

struct test_outcome use_mapping(struct transfer *transfer)
{
    struct store *store = transfer->ends[FROM].store;
    unsigned char *mapped = transfer->mapping.address;
    const size_t box[3] = { box_row_size(transfer), transfer->region[1], transfer->region[2] };
    size_t start = start_of_box(transfer, FROM);
    struct strides strides;
    TRY(mapped_strides(transfer, &strides));
    /* An image of a buffer was given no host memory itself. */
    bool lies_on_host = store->address && !(store->kind.class == IMAGE && store->parent);
    if (lies_on_host && mapped != store->address + start)
        return WRONG("a pointer that is not the place of the region in the object's host memory");
    if (lies_on_host &&
        ((box[1] > 1 && strides.row != store->strides.row) || (box[2] > 1 && strides.slice != store->strides.slice)))
        return WRONG("other pitches than those of the image's host memory");
    if (transfer->map_flags != CL_MAP_WRITE_INVALIDATE_REGION && !transfer->host_cannot_read)
        TRY(same_box(store->expected + start, store->strides, mapped, strides, box, "the mapped region"));
    if (transfer->map_flags == CL_MAP_READ)
        return OUTCOME_OK;

    /* With CL_MAP_WRITE, what the host leaves alone must stay. */
    const size_t written[3] = { transfer->map_flags == CL_MAP_WRITE ? box[0] / 2 : box[0], box[1], box[2] };
    const struct strides tight = { box[0], box[0] * box[1] };
    const unsigned char *bytes = new_pattern(tight.slice * box[2], 0);
    copy_box(mapped, strides, bytes, tight, written);
    copy_box(store->expected + start, store->strides, bytes, tight, written);
    return OUTCOME_OK;
}

static struct test_outcome unmap(struct test_env env, struct transfer *transfer)
{
    struct work work = work_of(env, transfer);
    TRY(enqueue_unmap(&work, NULL));
    return outcome_of(clFinish(env.queue));
}

struct test_outcome verify_transfer(struct test_env env, struct transfer *transfer)
{
    if (is_mapping(transfer->command)) {
        if (!transfer->mapping.address)
            return WRONG("NULL for the mapping");
        struct test_outcome used = use_mapping(transfer);
        TRY(unmap(env, transfer));
        TRY(used);
        return store_is_right(env, transfer->ends[FROM].store, "the memory after it was unmapped");
    }
    TRY(store_is_right(env, transfer->ends[TO].store, "the destination"));
    return transfer->ends[FROM].store ? store_is_right(env, transfer->ends[FROM].store, "the source") : OUTCOME_OK;
}

struct test_outcome excuse_map_failure(const struct transfer *transfer, struct test_outcome outcome)
{
    const struct store *store = transfer->ends[FROM].store;
    bool may_fail =
        is_mapping(transfer->command) && !(store->kind.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR));
    return may_fail && outcome.error == CL_MAP_FAILURE ? UNPROVEN("%s", outcome.seen) : outcome;
}

static struct test_outcome run_transfer(struct test_env env, struct transfer *transfer)
{
    struct work work = work_of(env, transfer);
    TRY(prepare_transfer(env, transfer));
    cl_int error = enqueue_transfer(&work, NULL);
    if (error == NO_CODE_STORED)
        return WRONG("no code was stored in errcode_ret");
    TRY(error);
    if (!transfer->blocking)
        TRY(clFinish(env.queue));
    return verify_transfer(env, transfer);
}

const char *transfer_subject(const struct transfer *transfer, const char *part)
{
    const char *subject = transfer->command->function;
    const char *named = "";
    for (size_t end = 0; end < ENDS; end++) {
        const char *name = transfer->ends[end].store ? transfer->ends[end].store->kind.name : NULL;
        if (name && strcmp(name, named) != 0)
            subject = text("%s:%s", subject, named = name);
    }
    return part ? text("%s:%s", subject, part) : subject;
}

const char *transfer_text(const struct transfer *transfer)
{
    const struct store *from = transfer->ends[FROM].store;
    const struct store *to = transfer->ends[TO].store;
    if (!to)
        return text("a mapping with %s of %s", bits_text("cl_map_flags", transfer->map_flags), store_text(from->kind));
    if (!from)
        return text("a fill of %s", store_text(to->kind));
    return from == to ? text("a copy within %s", store_text(to->kind))
                      : text("a transfer from %s to %s", store_text(from->kind), store_text(to->kind));
}

bool check_transfer(struct test_env env, struct transfer *transfer, const char *part, const char *detail)
{
    return transfer &&
           check_outcome_by(transfer->command->works, transfer_subject(transfer, part),
                            detail ? text("%s: %s", detail, transfer_text(transfer)) : transfer_text(transfer),
                            excuse_map_failure(transfer, run_transfer(env, transfer)));
}

/* Drivers often lack a command for every object that is made from a buffer. That is one finding, and costs one worker
   however many tests would have met it. */
static bool works_at_all(struct test_env env, const struct transfer_command *command, const struct store *store)
{
    if (!store || !store->kind.in_buffer || store->kind.type == CL_MEM_OBJECT_IMAGE2D)
        return true;
    struct store_kind plain = store->kind.class == IMAGE ? image_kind(store->kind.type) : SUB_BUFFER_KIND;
    struct transfer *transfer = usual_transfer_on(env, command, plain);
    if (!transfer)
        return false;
    const char *subject = transfer_subject(transfer, NULL);
    const char *step = transfer_text(transfer);
    if (!step_begin_shared(subject, step))
        return false;
    struct test_outcome outcome = excuse_map_failure(transfer, run_transfer(env, transfer));
    step_end();
    return check_outcome_by(command->works, subject, step, outcome);
}

static struct transfer *if_it_can_work(struct test_env env, struct transfer *transfer)
{
    if (!transfer)
        return NULL;
    const struct store *from = transfer->ends[FROM].store;
    const struct store *first = from && from->kind.in_buffer ? from : transfer->ends[TO].store;
    return works_at_all(env, transfer->command, first) ? transfer : NULL;
}

struct transfer *transfer_between(struct test_env env, const struct transfer_command *command, struct store *from,
                                  struct store *to)
{
    return if_it_can_work(env, usual_transfer(command, from, to));
}

struct transfer *new_transfer(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    return if_it_can_work(env, usual_transfer_on(env, command, kind));
}

/* What a driver accepts runs inside the step, since that may crash it. Gives a mapping, as a creating function would.
 */
static void *try_transfer(struct test_env env, struct transfer *transfer, cl_int *error)
{
    /* Some drivers fail every command of a queue after one has failed. */
    if (!succeeded(use_new_queue(&env, 0), "creating a queue")) {
        *error = CL_BLOCKED;
        return NULL;
    }
    struct work work = work_of(env, transfer);
    /* A driver must leave alone the event that it does not make. */
    *error = enqueue_transfer(&work, &(cl_event){ NULL });
    if (*error == CL_SUCCESS && transfer->mapping.address)
        enqueue_unmap(&work, NULL);
    if (*error == CL_SUCCESS)
        clFinish(env.queue);
    clReleaseCommandQueue(env.queue);
    return transfer->mapping.address;
}

void refuse_transfer(struct test_env env, const struct rule *rule, struct transfer transfer, const char *part,
                     const char *situation, const cl_int codes[2])
{
    struct transfer *given = scratch_copy(&transfer, sizeof transfer);
    cl_int error;
    expect_error_by(rule, text("%s:%s", transfer.command->function, part), situation,
                    CREATING(try_transfer(env, given, &error), error), codes[0], codes[1]);
}
