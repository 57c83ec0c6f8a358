/* The effect of each command on each kind of buffer. */
#include <string.h>

#include "transfers/shapes.h"

static const struct store_kind kinds[] = {
    { .class = BUFFER },
    { BUFFER, "on_host", .flags = CL_MEM_ALLOC_HOST_PTR },
    { BUFFER, "over_host", .flags = CL_MEM_USE_HOST_PTR },
    { BUFFER, "over_host", CL_MEM_USE_HOST_PTR, .unaligned = true },
    { BUFFER, "sub_buffer", .in_buffer = true },
    { BUFFER, "sub_buffer_over_host", CL_MEM_USE_HOST_PTR, .in_buffer = true },
    /* These restrict only kernels. */
    { BUFFER, "kernel_access", .flags = CL_MEM_READ_ONLY },
    { BUFFER, "kernel_access", .flags = CL_MEM_WRITE_ONLY },
};

static void check_pitches(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    /* For each end, whether the row pitch and the slice pitch are 0. */
    static const struct {
        const char *part;
        const char *detail;
        bool zero[ENDS][2];
    } cases[] = {
        { "pitches_0", "every pitch 0", { { true, true }, { true, true } } },
        { "pitches_0", "the source's pitches 0", { { true, true }, { false, false } } },
        { "pitches_0", "the destination's pitches 0", { { false, false }, { true, true } } },
        { "slice_pitch_0", "slice pitches of 0", { { false, true }, { false, true } } },
        { "row_pitch_0", "row pitches of 0", { { true, false }, { true, false } } },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        struct transfer *transfer = new_transfer(env, command, kind);
        for (size_t end = 0; transfer && end < ENDS; end++) {
            struct transfer_end *at = &transfer->ends[end];
            if (cases[i].zero[end][0]) {
                at->row_pitch = 0;
                at->slice_pitch = transfer->region[0] * (transfer->region[1] + 1 + end);
            }
            if (cases[i].zero[end][1])
                at->slice_pitch = 0;
        }
        check_transfer(env, transfer, cases[i].part, cases[i].detail);
    }
    static const size_t regions[][3] = { { 5, 4, 1 }, { 5, 1, 1 }, { 5, 1, 3 }, { 1, 4, 3 }, { 13, 6, 2 } };
    for (size_t i = 0; i < ARRAY_COUNT(regions); i++) {
        struct transfer *transfer = new_transfer(env, command, kind);
        if (transfer)
            memcpy(transfer->region, regions[i], sizeof regions[i]);
        check_transfer(env, transfer, "shapes",
                       text("%zu x %zu x %zu bytes", regions[i][0], regions[i][1], regions[i][2]));
    }
}

/* The pitches of one end say nothing about the memory at the other. */
static void check_uneven_ends(struct test_env env, const struct transfer_command *command)
{
    for (size_t tight = 0; tight < ENDS; tight++) {
        struct transfer *transfer = command->classes[tight] == BUFFER ? new_transfer(env, command, kinds[0]) : NULL;
        if (!transfer)
            continue;
        const size_t *region = transfer->region;
        size_t size = region[0] * region[1] * region[2];
        struct store *store = new_store(env, (struct store_kind){ BUFFER, .size = size });
        transfer->ends[tight] = (struct transfer_end){ .store = store };
        transfer->ends[!tight].row_pitch = size + 1;
        transfer->ends[!tight].slice_pitch = (size + 1) * (region[1] + 2);
        check_transfer(env, store ? transfer : NULL, "wide_pitches",
                       text("pitches that are larger than all of the %s", tight == FROM ? "source" : "destination"));
    }
}

static void check_commands_on_kinds(struct test_env env, bool rects)
{
    struct command_list commands = commands_of_family(env, BUFFER);
    for (size_t i = 0; i < commands.count; i++) {
        const struct transfer_command *command = commands.items[i];
        for (size_t j = 0; j < ARRAY_COUNT(kinds) && command->is_rect == rects; j++) {
            /* A pattern is a value of a type, and so asks for that type's alignment. */
            if (is_fill(command) && kinds[j].unaligned)
                continue;
            if (check_usual_shapes(env, command, kinds[j]) && rects && !(kinds[j].flags))
                check_pitches(env, command, kinds[j]);
        }
        if (rects && command->is_rect)
            check_uneven_ends(env, command);
    }
}

TEST(buffer_transfers, .cost = 1, .summary = "Reads, writes, copies, fills and mappings reach their range of a buffer")
{
    check_commands_on_kinds(test_env, false);
    return TEST_PASS;
}

TEST(buffer_rects, .needs = "CL_VERSION_1_1", .cost = 1,
     .summary = "Rectangular reads, writes and copies follow their origins and pitches")
{
    check_commands_on_kinds(test_env, true);
    return TEST_PASS;
}

/* Both ends get the source's pitches, as a copy within one buffer must have. */
static struct transfer *copy_within(struct test_env env, const struct transfer_command *command, struct store *from,
                                    struct store *to)
{
    struct transfer *transfer = transfer_between(env, command, from, to);
    if (transfer) {
        transfer->ends[TO] = transfer->ends[FROM];
        transfer->ends[TO].store = to;
    }
    return transfer;
}

static void check_neighbours(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    const cl_int overlap[2] = { CL_MEM_COPY_OVERLAP };
    for (size_t i = 0; i < (command->is_rect ? 3U : 1U) * ENDS; i++) {
        size_t axis = i / ENDS;
        struct store *store = new_store(env, kind);
        struct transfer *transfer = copy_within(env, command, store, store);
        if (!transfer)
            return;
        const char *place = text("%s the source on axis %zu", i % ENDS == TO ? "after" : "before", axis);
        size_t *moved = &transfer->ends[i % ENDS].origin[axis];
        /* The next rows must not reach into the next slice. */
        transfer->ends[FROM].slice_pitch = transfer->ends[TO].slice_pitch = 11 * transfer->ends[FROM].row_pitch;
        *moved += transfer->region[axis];
        check_transfer(env, transfer, "adjacent", text("a destination right %s", place));
        --*moved;
        refuse_transfer(env, command->errors, *transfer, "overlap",
                        text("a destination that overlaps by one, %s, in %s", place, store_text(kind)), overlap);
    }
}

static void check_siblings(struct test_env env, const struct transfer_command *command)
{
    size_t alignment = sub_buffer_alignment(env);
    struct store *first = new_store(env, SUB_BUFFER_KIND);
    struct store *second;
    if (!first || !succeeded(new_sibling(first, (STORE_SIZE / alignment + 1) * alignment, STORE_SIZE / 2, &second),
                             "creating a sub-buffer"))
        return;
    if (!check_transfer(env, copy_within(env, command, first, second), "siblings",
                        "equal offsets in two parts of one buffer"))
        return;
    if (!HAS_VERSION(env, 1, 2) || !succeeded(new_sibling(first, 0, STORE_SIZE / 2, &second), "creating a sub-buffer"))
        return;
    const struct transfer *overlapping = copy_within(env, command, first, second);
    if (overlapping)
        refuse_transfer(env, command->errors, *overlapping, "overlapping_siblings",
                        "the same bytes of two sub-buffers of one buffer", (const cl_int[2]){ CL_MEM_COPY_OVERLAP });
}

TEST(buffer_copies_within, .cost = 1, .summary = "A copy within one buffer works unless its two regions overlap")
{
    struct command_list commands = commands_of_family(test_env, BUFFER);
    for (size_t i = 0; i < commands.count; i++) {
        const struct transfer_command *command = commands.items[i];
        if (command->classes[FROM] != BUFFER || command->classes[TO] != BUFFER)
            continue;
        check_neighbours(test_env, command, kinds[0]);
        check_neighbours(test_env, command, SUB_BUFFER_KIND);
        check_siblings(test_env, command);

        struct store *store = command->is_rect ? new_store(test_env, kinds[0]) : NULL;
        struct transfer *transfer = transfer_between(test_env, command, store, store);
        if (transfer) {
            transfer->ends[TO].origin[2] = 12;
            refuse_transfer(test_env, command->errors, *transfer, "other_pitches",
                            "other pitches at each end, within one buffer", (const cl_int[2]){ CL_INVALID_VALUE });
        }
    }
    return TEST_PASS;
}

/* A buffer over host memory is brought up to date by a read into that memory, or a write from it. */
TEST(buffer_own_host_memory, .cost = 1, .summary = "A buffer can be read into, and written from, its own host memory")
{
    static const cl_command_type types[] = { CL_COMMAND_READ_BUFFER, CL_COMMAND_WRITE_BUFFER };
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        struct store *buffer = new_store(test_env, kinds[2]);
        if (!buffer)
            return TEST_PASS;
        test_error(rewrite_store(test_env, buffer), "writing a buffer");
        struct store host = *buffer;
        host.kind = (struct store_kind){ .class = HOST_MEMORY };
        host.object = NULL;
        bool writes = types[i] == CL_COMMAND_WRITE_BUFFER;
        host.expected = new_pattern(host.size, 0);
        if (writes)
            memcpy(host.address, host.expected, host.size);
        struct transfer *transfer =
            transfer_between(test_env, command_of_type(types[i]), writes ? &host : buffer, writes ? buffer : &host);
        cover_store(transfer);
        check_transfer(test_env, transfer, "own_host_memory", "the buffer's own host memory as the pointer");
    }
    return TEST_PASS;
}
