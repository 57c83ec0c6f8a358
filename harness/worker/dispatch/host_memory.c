#include "host_memory.h"

#include "allocate.h"
#include "clconform/registry.h"
#include "matching.h"
#include "notes.h"
#include "os_threads.h"
#include "scratch.h"
#include "string_map.h"

#include <stdio.h>
#include <string.h>

/* Of memory whose end is not known, a test of an error may pass less than it states. */
enum { LARGEST_UNKNOWN_BLOCK = 4096, FILL_COLOUR_SIZE = 16, MOST_WATCHED_ITEMS = 16 };

enum sharing {
    FOR_ONE_COMMAND,
    SHARED,      /* the test and the driver may both store there */
    DEVICE_ONLY, /* an allocation that the host must not read */
};

struct region {
    unsigned char *start;
    size_t size;
    enum sharing sharing;
    uint64_t owner;      /* the mapped object */
    unsigned char *last; /* what it held when last looked at; NULL if it is not watched */
    bool is_new;         /* the test has not seen it yet */
};

static ARRAY_OF(struct region) regions;
static struct string_map pixel_sizes;
static bool commands_may_run;

static bool is_named(const struct call_copy *call, const char *glob)
{
    return glob_matches(glob, function_table[call->function].name);
}

static struct region *add_region(uint64_t start, size_t size, size_t readable, enum sharing sharing)
{
    struct region region = { (unsigned char *)(uintptr_t)start, size, sharing, 0, NULL, false };
    if (readable == size && size <= LARGEST_NOTE && sharing != DEVICE_ONLY) {
        region.last = allocate(size + 1);
        copy_unchecked(region.last, region.start, size);
    }
    array_push(regions, region);
    return &regions.items[regions.count - 1];
}

static void drop_region(size_t index)
{
    free(regions.items[index].last);
    memmove(regions.items + index, regions.items + index + 1, (--regions.count - index) * sizeof *regions.items);
}

void host_memory_forget(void)
{
    while (regions.count)
        drop_region(regions.count - 1);
    commands_may_run = false;
}

static void note_changes(struct region *region, enum note_kind kind)
{
    if (!region->last)
        return;
    unsigned char *now = allocate(region->size + 1);
    copy_unchecked(now, region->start, region->size);
    size_t from = 0;
    size_t to = region->size;
    bool whole = kind == NOTE_HOST_SAW && region->is_new;
    while (!whole && from < to && now[from] == region->last[from])
        from++;
    while (!whole && from < to && now[to - 1] == region->last[to - 1])
        to--;
    /* Whole words, since a byte of one may have held the new value by chance. */
    bool has_changed = from < to;
    from -= from % sizeof(cl_uint);
    while (to % sizeof(cl_uint) && to < region->size)
        to++;
    if (has_changed)
        NOTE(kind, .address = region->start + from, .bytes = now + from, .byte_count = to - from);
    free(region->last);
    region->last = now;
    region->is_new &= !whole;
}

static size_t pixel_size(cl_image_format format)
{
    const struct token *order = token_find(registry_tokens("cl_channel_order"), format.image_channel_order);
    const struct token *type = token_find(registry_tokens("cl_channel_type"), format.image_channel_data_type);
    if (!order || !type || strstr(type->name, "101010"))
        return sizeof(cl_uint);
    if (strstr(type->name, "SHORT"))
        return sizeof(cl_ushort);
    const char *letters = order->name + strlen("CL_") + starts_with(order->name, "CL_s");
    size_t channels = letters[strspn(letters, "RGBAx")] ? 1 : strlen(letters);
    return channels * (strstr(type->name, "8") ? 1 : strstr(type->name, "32") || type->value == CL_FLOAT ? 4 : 2);
}

static struct string_map_entry *pixel_size_entry(uint64_t image)
{
    char key[24];
    snprintf(key, sizeof key, "%llx", (unsigned long long)image);
    return string_map_add(&pixel_sizes, key, sizeof(cl_uint));
}

static size_t span(const size_t *origin, const size_t *extent, size_t width, size_t row_pitch, size_t slice_pitch)
{
    row_pitch = row_pitch ? row_pitch : width;
    slice_pitch = slice_pitch ? slice_pitch : row_pitch * extent[1];
    size_t rows = origin[1] + (extent[1] ? extent[1] - 1 : 0);
    size_t slices = origin[2] + (extent[2] ? extent[2] - 1 : 0);
    return slices * slice_pitch + rows * row_pitch + origin[0] + width;
}

/* How much host memory the call reads, writes or maps; 0 if it does not say. */
static size_t size_for(const struct call_copy *call, struct call_data data)
{
    size_t origin[3] = { 0 };
    size_t extent[3] = { 0 };
    cl_image_format format;
    cl_image_desc image;
    if (copied_data(call, data, "image_format", &format, sizeof format) &&
        copied_data(call, data, "image_desc", &image, sizeof image)) {
        const size_t whole[] = { 0, image.image_height ? image.image_height : 1,
                                 image.image_depth + image.image_array_size };
        return span(origin, whole, image.image_width * pixel_size(format), image.image_row_pitch,
                    image.image_slice_pitch);
    }
    if (!copied_data(call, data, "region", extent, sizeof extent))
        return (size_t)copied_value(call, "size");
    if (copied_data(call, data, "host_origin", origin, sizeof origin))
        return span(origin, extent, extent[0], (size_t)copied_value(call, "host_row_pitch"),
                    (size_t)copied_value(call, "host_slice_pitch"));
    size_t row_pitch = (size_t)copied_value(call, "*row_pitch");
    size_t slice_pitch = (size_t)copied_value(call, "*slice_pitch");
    if (is_named(call, "clEnqueueMapImage")) {
        row_pitch = slice_pitch = 0;
        copied_data(call, data, "image_row_pitch", &row_pitch, sizeof row_pitch);
        copied_data(call, data, "image_slice_pitch", &slice_pitch, sizeof slice_pitch);
    }
    return span(origin, extent, extent[0] * pixel_size_entry(copied_value(call, "image"))->value, row_pitch,
                slice_pitch);
}

static bool is_in_lasting_region(uint64_t address)
{
    FOR_EACH (const struct region, region, regions)
        if (region->sharing != FOR_ONE_COMMAND && address - (uintptr_t)region->start < region->size)
            return true;
    return false;
}

static void note_block(const struct call_copy *call, struct call_data data, const char *name, uint64_t address)
{
    size_t in_scratch = scratch_from((const void *)(uintptr_t)address);
    size_t size = strings_equal(name, "fill_color") ? FILL_COLOUR_SIZE : size_for(call, data);
    size = size ? size : in_scratch;
    size_t readable = size <= (in_scratch ? in_scratch : LARGEST_UNKNOWN_BLOCK) ? size : 0;
    bool lasts = is_named(call, "clSetKernelArg*") ||
                 (strings_equal(name, "host_ptr") && copied_value(call, "flags") & CL_MEM_USE_HOST_PTR);
    struct region *region = add_region(address, size, readable, lasts && in_scratch ? SHARED : FOR_ONE_COMMAND);
    NOTE(NOTE_BLOCK, .address = region->start, .size = size, .bytes = region->last,
         .byte_count = region->last ? size : 0);
    /* An input may lie on a stack that has changed by the next look. */
    region->is_new = is_named(call, "clEnqueueRead*") || strings_equal(name, "dst_ptr");
    if (region->sharing == FOR_ONE_COMMAND && !region->is_new)
        drop_region(regions.count - 1);
}

/* The word behind a list that the call fills; NULL if there is none, or if another output lies there. */
static const unsigned char *behind_list(const struct call_copy *call)
{
    const struct function *function = &function_table[call->function];
    uint64_t behind = 0;
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *list = &function->parameters[i];
        if (list->is_output && list->extent == COUNTED && list->kind != KIND_BYTE && call->arguments[i].value)
            behind = call->arguments[list->count].value > MOST_WATCHED_ITEMS
                         ? 0
                         : call->arguments[i].value + call->arguments[list->count].value * list->element_size;
        else if (call->arguments[i].value == behind)
            behind = 0;
    }
    return (const unsigned char *)(uintptr_t)behind;
}

static bool has_changed_behind_list(const struct call_copy *call)
{
    static THREAD_LOCAL unsigned char last[sizeof(cl_uint)];
    unsigned char now[sizeof last] = { 0 };
    copy_unchecked(now, behind_list(call), behind_list(call) ? sizeof now : 0);
    bool has_changed = memcmp(now, last, sizeof now) != 0;
    memcpy(last, now, sizeof now);
    return has_changed && behind_list(call);
}

void host_memory_before(const struct call_copy *call, struct call_data data)
{
    has_changed_behind_list(call);
    const struct function *function = &function_table[call->function];
    bool unmaps = is_named(call, "*Unmap*");
    bool frees = is_named(call, "*Free*");
    FOR_EACH (struct region, region, regions)
        if (region->sharing == SHARED && (!commands_may_run || unmaps))
            note_changes(region, NOTE_HOST_WROTE);

    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        bool is_memory = parameter->extent == BY_VALUE && glob_matches("*void[*]", parameter->type) &&
                         !strings_equal(parameter->name, "user_data");
        if (is_memory && call->arguments[i].value && !is_in_lasting_region(call->arguments[i].value))
            note_block(call, data, parameter->name, call->arguments[i].value);
    }

    /* A free may be enqueued, with a list, so it ends the watch on all allocations. */
    uint64_t released = is_named(call, "clReleaseMemObject") ? call->arguments[0].value : 0;
    for (size_t i = regions.count; i-- > 0;) {
        struct region *region = &regions.items[i];
        bool is_unmapped = unmaps && region->owner && (uintptr_t)region->start == copied_value(call, "*_ptr");
        bool frees_later = frees && is_named(call, "clEnqueue*");
        if (frees && !frees_later && (uintptr_t)region->start == call->arguments[function->parameter_count - 1].value) {
            drop_region(i); /* the C library may give its address to the test */
        } else if (is_unmapped || frees_later || (released && region->owner == released)) {
            free(region->last);
            region->last = NULL;
            unmaps = false;
        }
    }
}

size_t host_memory_given(const struct call_copy *call, struct call_data data)
{
    cl_image_format format;
    if (function_table[call->function].result.kind == KIND_HANDLE &&
        copied_data(call, data, "image_format", &format, sizeof format))
        pixel_size_entry(call->result)->value = pixel_size(format);

    size_t size = size_for(call, data);
    if (is_named(call, "clEnqueue*Map*")) {
        bool is_svm = is_named(call, "*SVM*");
        struct region *region = add_region(is_svm ? copied_value(call, "svm_ptr") : call->result, size, size, SHARED);
        region->owner = call->arguments[is_svm ? 0 : 1].value;
        region->is_new = (copied_value(call, "*flags") & CL_MAP_READ) != 0;
        return is_svm ? 0 : size;
    }
    if (!is_named(call, "*Alloc*") || is_named(call, "clGet*"))
        return 0;
    bool host_can_reach = is_named(call, "clHost*") || is_named(call, "clShared*") ||
                          copied_value(call, "flags") & CL_MEM_SVM_FINE_GRAIN_BUFFER;
    add_region(call->result, size, size, host_can_reach ? SHARED : DEVICE_ONLY);
    return size;
}

void host_memory_after(const struct call_copy *call, bool succeeded)
{
    bool has_waited = succeeded && (is_named(call, "clFinish") || is_named(call, "clWaitForEvents") ||
                                    copied_value(call, "blocking*"));
    if (has_changed_behind_list(call))
        NOTE(NOTE_GUARDED, .number = 1, .size = 1);
    bool enqueues = is_named(call, "clEnqueue*");
    commands_may_run = (commands_may_run || (enqueues && succeeded)) && !has_waited;
    for (size_t i = regions.count; i-- > 0;) {
        if (has_waited)
            note_changes(&regions.items[i], NOTE_HOST_SAW);
        bool is_over = regions.items[i].sharing == FOR_ONE_COMMAND ? !commands_may_run
                                                                   : regions.items[i].owner && !regions.items[i].last;
        if (is_over)
            drop_region(i);
    }
}
