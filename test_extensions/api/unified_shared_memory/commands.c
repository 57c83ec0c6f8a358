/* Filling, copying and migrating unified shared memory. */
#include <string.h>

#include "usm.h"

RULE(usm_command_works, .level = MUST, USM_SPEC,
     .text = "A fill or a copy changes just its range, in any kind of allocation, and a hint changes nothing. A fill "
             "takes its pattern at the call, and a copy reads its source when it runs.");
RULE(usm_call_blocks, .level = MUST, USM_SPEC,
     .text = "A blocking copy returns when it is complete, and a blocking free when the commands that use the "
             "allocation are.");

#define FILL "clEnqueueMemFillINTEL"
#define COPY "clEnqueueMemcpyINTEL"
#define MIGRATE "clEnqueueMigrateMemINTEL"
#define ADVISE "clEnqueueMemAdviseINTEL"
#define NO_EVENTS 0, NULL, NULL

static struct test_outcome needs_device_allocations(struct test_env *env)
{
    return can_access(env->device, USM_DEVICE) ? OUTCOME_OK : SKIPPED("the device has no device allocations");
}

static struct test_outcome fills(struct test_env env, enum usm_kind kind)
{
    struct block block;
    TRY(new_block(env, kind, 1, &block));
    for (size_t size = largest_type_size(env); size > 0; size /= 2) {
        const unsigned char *pattern = new_pattern(size, (cl_uint)size + 1);
        for (size_t at = size; at < 4 * size; at += size)
            memcpy(block.expected + at, pattern, size);
        TRY(clEnqueueMemFillINTEL(env.queue, block.address + size, pattern, size, 3 * size, NO_EVENTS));
        struct test_outcome outcome = block_is_as_expected(env, block);
        if (outcome.seen)
            return FAILED_WITH(outcome.error, "with a pattern of %zu bytes, %s", size, outcome.seen);
    }
    return OUTCOME_OK;
}

static struct test_outcome copy_part(struct test_env env, struct block from, struct block to, cl_bool blocking)
{
    size_t from_offset = blocking ? 3 : 130;
    size_t to_offset = blocking ? 517 : BLOCK_SIZE - 301;
    memcpy(to.expected + to_offset, from.expected + from_offset, 301);
    TRY(clEnqueueMemcpyINTEL(env.queue, blocking, to.address + to_offset, from.address + from_offset, 301, NO_EVENTS));
    TRY(block_is_as_expected(env, to));
    return block_is_as_expected(env, from);
}

static struct test_outcome copies(struct test_env env, enum usm_kind from_kind, enum usm_kind to_kind)
{
    struct block from;
    struct block to;
    TRY(new_block(env, from_kind, 1, &from));
    TRY(new_block(env, to_kind, 2, &to));
    TRY(copy_part(env, from, to, CL_TRUE));
    return copy_part(env, from, to, CL_FALSE);
}

/* Ranges that touch do not overlap. */
static struct test_outcome copies_within(struct test_env env, enum usm_kind kind)
{
    enum { PART = 100 };
    struct block block;
    TRY(new_block(env, kind, 1, &block));
    for (size_t to = 0; to <= 2 * PART; to += 2 * PART) {
        memcpy(block.expected + to, block.expected + PART, PART);
        TRY(clEnqueueMemcpyINTEL(env.queue, CL_FALSE, block.address + to, block.address + PART, PART, NO_EVENTS));
    }
    return block_is_as_expected(env, block);
}

static struct test_outcome migrates(struct test_env env, cl_mem_migration_flags flags)
{
    struct block block;
    TRY(new_block(env, USM_SHARED, 1, &block));
    TRY(clEnqueueMigrateMemINTEL(env.queue, block.address, BLOCK_SIZE / 2, flags, NO_EVENTS));
    TRY(clEnqueueMigrateMemINTEL(env.queue, block.address, BLOCK_SIZE, flags, NO_EVENTS));
    return flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? outcome_of(clFinish(env.queue))
                                                           : block_is_as_expected(env, block);
}

TEST(usm_transfers, .needs = USM, .cost = 1, .summary = "Each kind of USM is filled, and copied to each other kind")
{
    for (enum usm_kind kind = 0; kind < USM_KIND_COUNT; kind++) {
        const struct usm_traits *from = &usm_traits[kind];
        if (can_access(device, kind)) {
            check_outcome(usm_command_works, text(FILL ":%s", from->word),
                          text("filling a part of %s with each size of pattern", from->name), fills(test_env, kind));
            check_outcome(usm_command_works, text(COPY ":within_%s", from->word),
                          text("copying between adjacent parts of %s", from->name), copies_within(test_env, kind));
        } else if (kind != USM_MALLOC) {
            continue;
        }
        for (enum usm_kind to = 0; to < USM_KIND_COUNT; to++) {
            bool has_no_usm = kind == to && !can_access(device, to);
            if (to == USM_MALLOC || can_access(device, to))
                check_outcome_by(has_no_usm ? &rule_usm_unclear : &rule_usm_command_works,
                                 text(COPY ":%s_to_%s", from->word, usm_traits[to].word),
                                 text("copying a part of %s to %s", from->name, usm_traits[to].name),
                                 copies(test_env, kind, to));
        }
    }
    if (!can_access(device, USM_SHARED))
        return TEST_PASS;
    check_outcome(usm_command_works, MIGRATE ":to_host", "migrating to the host",
                  migrates(test_env, CL_MIGRATE_MEM_OBJECT_HOST));
    check_outcome(usm_command_works, MIGRATE ":without_contents", "migrating without the contents",
                  migrates(test_env, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED));
    if (has_usm_revision(device, 2))
        check_outcome(usm_command_works, MIGRATE ":to_device", "migrating with no flags", migrates(test_env, 0));
    return TEST_PASS;
}

static struct test_outcome changes_nothing(struct test_env env, bool by_copy)
{
    const cl_uchar zero = 0;
    struct block block;
    TRY(new_block(env, USM_DEVICE, 1, &block));
    TRY(by_copy ? clEnqueueMemcpyINTEL(env.queue, CL_TRUE, block.address, &zero, 0, NO_EVENTS)
                : clEnqueueMemFillINTEL(env.queue, block.address, &zero, sizeof zero, 0, NO_EVENTS));
    return block_is_as_expected(env, block);
}

TEST(usm_empty_ranges, .needs = USM, .setup = needs_device_allocations, .cost = 1,
     .summary = "A fill or a copy of no bytes of USM does nothing")
{
    check_outcome(usm_unclear, FILL ":size_0", "a fill of 0 bytes", changes_nothing(test_env, false));
    check_outcome(usm_unclear, COPY ":size_0", "a copy of 0 bytes", changes_nothing(test_env, true));
    return TEST_PASS;
}

static struct test_outcome sets_bytes(struct test_env env)
{
    struct block block;
    TRY(new_block(env, USM_DEVICE, 1, &block));
    memset(block.expected + 4, 0x5A, 100);
    TRY(clEnqueueMemsetINTEL(env.queue, block.address + 4, 0x5A, 100, NO_EVENTS));
    return block_is_as_expected(env, block);
}

TEST(usm_memset, .needs = USM, .setup = needs_device_allocations, .cost = 1,
     .summary = "The former fill function of USM, where it is given out, sets bytes")
{
    check_outcome(usm_unclear, "clEnqueueMemsetINTEL", "setting a part of a device allocation", sets_bytes(test_env));
    return TEST_PASS;
}

enum { PATTERN_SIZE = 16 };

struct transfer {
    struct block from;
    struct block to;
    unsigned char pattern[PATTERN_SIZE];
    cl_bool blocking;
    cl_context context;
    cl_int error;
};

/* Fills the start of the source, and then spoils the pattern, which is the caller's again. */
static cl_int enqueue_fill(const struct work *work, cl_event *event)
{
    const struct transfer *transfer = work->data;
    unsigned char *pattern = scratch_copy(transfer->pattern, PATTERN_SIZE);
    cl_int error = clEnqueueMemFillINTEL(work->queue, transfer->from.address, pattern, PATTERN_SIZE, PATTERN_SIZE,
                                         work->wait_count, work->wait_list, event);
    memset(pattern, 0, PATTERN_SIZE);
    return error;
}

static cl_int enqueue_copy(const struct work *work, cl_event *event)
{
    const struct transfer *transfer = work->data;
    return clEnqueueMemcpyINTEL(work->queue, transfer->blocking, transfer->to.address, transfer->from.address,
                                BLOCK_SIZE, work->wait_count, work->wait_list, event);
}

static cl_int enqueue_migration(const struct work *work, cl_event *event)
{
    return clEnqueueMigrateMemINTEL(work->queue, work->data, BLOCK_SIZE, CL_MIGRATE_MEM_OBJECT_HOST, work->wait_count,
                                    work->wait_list, event);
}

static cl_int enqueue_no_advice(const struct work *work, cl_event *event)
{
    return clEnqueueMemAdviseINTEL(work->queue, work->data, BLOCK_SIZE, 0, work->wait_count, work->wait_list, event);
}

static struct test_outcome new_transfer(struct test_env env, enum usm_kind from, enum usm_kind to, struct work *work)
{
    struct transfer *transfer = scratch(sizeof *transfer);
    *work = (struct work){ env.queue, enqueue_copy, .data = transfer };
    transfer->context = env.context;
    fill_pattern(transfer->pattern, PATTERN_SIZE, 3);
    TRY(new_block(env, from, 1, &transfer->from));
    TRY(new_block(env, to, 2, &transfer->to));
    transfer->to.expected = transfer->from.expected;
    return OUTCOME_OK;
}

/* The extension defines no advice, so a driver may refuse every value. */
static struct test_outcome takes_no_advice(struct test_env env, struct block block)
{
    cl_int error = enqueue_no_advice(&(struct work){ env.queue, .data = block.address }, NULL);
    if (error == CL_INVALID_VALUE)
        return SKIPPED("the driver refuses an advice of 0");
    TRY(error);
    return block_is_as_expected(env, block);
}

TEST(usm_commands, .needs = USM, .setup = needs_device_allocations, .cost = 1,
     .summary = "The commands of USM have their events and heed their wait lists")
{
    struct work fill;
    struct work copy;
    struct block shared = { 0 };
    test_error(new_transfer(test_env, USM_DEVICE, USM_DEVICE, &fill), "allocating device memory");
    test_error(new_transfer(test_env, USM_DEVICE, USM_DEVICE, &copy), "allocating device memory");
    size_t count = 2;
    if (can_access(device, USM_SHARED) && succeeded(new_block(test_env, USM_SHARED, 1, &shared), "allocating"))
        count = check_outcome(usm_command_works, ADVISE, "an advice of 0, or CL_INVALID_VALUE",
                              takes_no_advice(test_env, shared))
                    ? 4
                    : 3;
    const struct command_case cases[] = {
        { FILL, CL_COMMAND_MEMFILL_INTEL, .work = { .enqueue = enqueue_fill, .data = fill.data } },
        { COPY, CL_COMMAND_MEMCPY_INTEL, .work = { .enqueue = enqueue_copy, .data = copy.data } },
        { MIGRATE, CL_COMMAND_MIGRATEMEM_INTEL, .work = { .enqueue = enqueue_migration, .data = shared.address } },
        { ADVISE, CL_COMMAND_MEMADVISE_INTEL, .work = { .enqueue = enqueue_no_advice, .data = shared.address } },
    };
    check_commands(test_env, cases, count);
    return TEST_PASS;
}

static struct test_outcome fill_and_copy_later(struct test_env env, enum usm_kind kind)
{
    struct background pair = { 0 };
    cl_event gate;
    TRY(new_transfer(env, kind, USM_MALLOC, &pair.next));
    const struct transfer *transfer = pair.next.data;
    pair.work = (struct work){ env.queue, enqueue_fill, .data = pair.next.data };
    TRY(hold_back(env, BY_EVENT_LIST, &pair.work, &gate));
    struct background *held = enqueue_in_background(pair);
    TRY(open_gate(gate));
    TRY(finish_background(held));
    memcpy(transfer->from.expected, transfer->pattern, PATTERN_SIZE);
    TRY(block_is_as_expected(env, transfer->from));
    return block_is_as_expected(env, transfer->to);
}

static struct test_outcome copy_blocks(struct test_env env, enum usm_kind from, enum usm_kind to)
{
    struct work work;
    cl_event gate;
    TRY(new_transfer(env, from, to, &work));
    struct transfer *transfer = work.data;
    transfer->blocking = CL_TRUE;
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    bool early = is_enqueued(held);
    TRY(open_gate(gate));
    TRY(finish_background(held));
    return early ? WRONG("it returned while an event in its wait list was incomplete")
                 : block_is_as_expected(env, transfer->to);
}

static void free_source(void *argument)
{
    struct transfer *transfer = argument;
    transfer->error = clMemBlockingFreeINTEL(transfer->context, transfer->from.address);
}

static struct test_outcome free_blocks(struct test_env env, cl_int (*enqueue)(const struct work *, cl_event *))
{
    struct work work;
    cl_event gate;
    TRY(new_transfer(env, USM_DEVICE, USM_MALLOC, &work));
    struct transfer *transfer = work.data;
    work.enqueue = enqueue;
    TRY(hold_back(env, BY_EVENT_LIST, &work, &gate));
    struct background *held = enqueue_in_background((struct background){ .work = work });
    struct task *freeing = is_enqueued(held) ? task_start(free_source, transfer) : NULL;
    bool early = freeing && task_ends_within(freeing, PATIENCE_MILLISECONDS);
    TRY(open_gate(gate));
    TRY(finish_background(held));
    if (!freeing)
        return SKIPPED("the command was not enqueued in time");
    task_join(freeing);
    TRY(transfer->error);
    if (early)
        return WRONG("it returned while a command that uses the allocation was held back");
    return enqueue == enqueue_copy ? block_is_as_expected(env, transfer->to) : OUTCOME_OK;
}

TEST(usm_ordering, .needs = USM "+CL_VERSION_1_2", .setup = needs_device_allocations, .cost = 1,
     .summary = "USM commands that are held back use the right data, and blocking calls wait for them")
{
    for (enum usm_kind kind = USM_HOST; kind <= USM_SHARED; kind++) {
        if (can_access(device, kind))
            check_outcome(usm_command_works, text(FILL ":held_%s", usm_traits[kind].word),
                          "a held fill whose pattern is reused, and a copy behind it",
                          fill_and_copy_later(test_env, kind));
    }
    check_outcome(usm_call_blocks, COPY ":to_device", "a blocking copy waits",
                  copy_blocks(test_env, USM_MALLOC, USM_DEVICE));
    check_outcome(usm_call_blocks, COPY ":from_device", "a blocking copy waits",
                  copy_blocks(test_env, USM_DEVICE, USM_MALLOC));
    return TEST_PASS;
}

/* Apart from the rest, since a driver that fails it goes on to use freed memory. */
TEST(usm_blocking_free, .needs = USM "+CL_VERSION_1_2", .setup = needs_device_allocations, .cost = 1,
     .summary = "A blocking free of USM waits for the commands that use it")
{
    if (check_outcome(usm_call_blocks, "clMemBlockingFreeINTEL:copy", "the free waits for a copy",
                      free_blocks(test_env, enqueue_copy)))
        check_outcome(usm_call_blocks, "clMemBlockingFreeINTEL:fill", "the free waits for a fill",
                      free_blocks(test_env, enqueue_fill));
    return TEST_PASS;
}

TEST(usm_command_errors, .needs = USM, .setup = needs_device_allocations, .cost = 1,
     .summary = "The commands of USM refuse invalid ranges, patterns and flags")
{
    struct block block;
    test_error(new_block(test_env, USM_DEVICE, 1, &block), "allocating device memory");
    unsigned char *start = block.address;
    unsigned char *host = scratch(BLOCK_SIZE);
    /* These suit the alignment of patterns that no data type has. */
    unsigned char *at_3 = start + (3 - (uintptr_t)start % 3);
    unsigned char *at_256 = start + (256 - (uintptr_t)start % 256);
    const struct {
        const char *subject;
        const char *situation;
        void *to;
        const void *pattern;
        size_t pattern_size;
        size_t size;
    } bad_fills[] = {
        { FILL ":null_destination", "a NULL destination", NULL, host, 4, 4 },
        { FILL ":misaligned", "a destination that is not aligned to the pattern", start + 2, host, 4, 4 },
        { FILL ":null_pattern", "a NULL pattern", start, NULL, 4, 4 },
        { FILL ":pattern_size_0", "a pattern of 0 bytes", start, host, 0, 4 },
        { FILL ":pattern_size_3", "a pattern of 3 bytes", at_3, host, 3, 12 },
        { FILL ":pattern_size_256", "a pattern of 256 bytes", at_256, host, 256, 256 },
        { FILL ":partial_pattern", "a size that is no multiple of the pattern's", start, host, 4, 6 },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad_fills); i++)
        expect_error(usm_errors, bad_fills[i].subject, bad_fills[i].situation,
                     clEnqueueMemFillINTEL(queue, bad_fills[i].to, bad_fills[i].pattern, bad_fills[i].pattern_size,
                                           bad_fills[i].size, NO_EVENTS),
                     CL_INVALID_VALUE);
    const struct {
        const char *subject;
        const char *situation;
        void *to;
        const void *from;
        cl_int code;
    } bad_copies[] = {
        { COPY ":null_destination", "a NULL destination", NULL, start, CL_INVALID_VALUE },
        { COPY ":null_source", "a NULL source", start, NULL, CL_INVALID_VALUE },
        { COPY ":onto_itself", "a copy onto itself", start, start, CL_MEM_COPY_OVERLAP },
        { COPY ":overlap_above", "a destination that starts at the source's last byte", start + 15, start,
          CL_MEM_COPY_OVERLAP },
        { COPY ":overlap_below", "a source that starts at the destination's last byte", start, start + 15,
          CL_MEM_COPY_OVERLAP },
    };
    for (size_t i = 0; i < ARRAY_COUNT(bad_copies); i++)
        expect_error(usm_errors, bad_copies[i].subject, bad_copies[i].situation,
                     clEnqueueMemcpyINTEL(queue, CL_TRUE, bad_copies[i].to, bad_copies[i].from, 16, NO_EVENTS),
                     bad_copies[i].code);
    if (can_access(device, USM_SHARED)) {
        test_error(new_block(test_env, USM_SHARED, 1, &block), "allocating shared memory");
        expect_error(usm_errors, MIGRATE ":unknown_flag", "an unknown flag",
                     clEnqueueMigrateMemINTEL(queue, block.address, BLOCK_SIZE, 1ULL << 62, NO_EVENTS),
                     CL_INVALID_VALUE);
    }
    return TEST_PASS;
}
