/* Every transfer at offsets, and of sizes, that do not fit 31 or 32 bits. Each test has a context of its own, which a
   command that fails may leave unusable. */
#include "range_commands.h"

/* Sizes just past what 32 and 31 bits hold. */
#define PAST_32_BITS (4 * GIBIBYTE + (2 << 20))
#define PAST_31_BITS (2 * GIBIBYTE + (2 << 20))

static const char *const allocators[] = { [IN_BUFFER] = "clCreateBuffer", [IN_SVM] = "clSVMAlloc" };

static bool is_cpu(struct test_env env)
{
    return device_type(env.device) & CL_DEVICE_TYPE_CPU;
}

static size_t size_within_limit(struct test_env env, cl_ulong size)
{
    cl_ulong limit = device_fact(env.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    size = size < limit ? size : limit;
    return (size_t)(size < SIZE_MAX ? size : SIZE_MAX) / END_SIZE * END_SIZE;
}

/* Running out of resources is legal until an object has been used, since a driver may allocate only then. */
static struct test_outcome new_used_storage(struct test_env env, enum storage storage, size_t size, void *pages,
                                            struct memory *memory)
{
    TRY(if_large(env, size, new_storage(env, storage, size, pages, memory)));
    return storage == IN_PATTERN ? OUTCOME_OK : if_large(env, size, touch_ends((struct place){ *memory, 0 }, size));
}

/* Offsets */

/* Gives way to smaller sizes where the machine has no room. Pages that a CPU never touches take none. */
static struct test_outcome new_largest(struct test_env env, enum storage storage, struct memory *memory, size_t *size)
{
    static const cl_ulong sizes[] = { CL_ULONG_MAX, PAST_32_BITS, PAST_31_BITS };
    struct test_outcome outcome = OUTCOME_OK;
    for (size_t i = 0; i < ARRAY_COUNT(sizes); i++) {
        *size = size_within_limit(env, sizes[i]);
        outcome = needs_room(env.device, is_cpu(env) ? 0 : *size, 0);
        if (!outcome.seen)
            outcome = new_used_storage(env, storage, *size, NULL, memory);
        if (outcome.kind == OUTCOME_SUCCEEDED || outcome.kind == OUTCOME_FAILED)
            break;
        log_info("no offset is tried in %zu MiB from %s: %s", *size >> 20, allocators[storage], outcome.seen);
        release_storage(env, memory);
    }
    return outcome;
}

/* The other side of the transfer is a small object. */
static struct test_outcome transfer_at(struct test_env env, const struct range_command *command, struct place distant,
                                       bool writes)
{
    struct place partner = { 0 };
    TRY(new_storage(env, writes ? command->from : command->to, END_SIZE, aligned_scratch(END_SIZE, sizeof(cl_long16)),
                    &partner.memory));
    return run_range_command(command, writes ? distant : partner, writes ? partner : distant, END_SIZE);
}

static struct test_outcome transfer_far_out(struct test_env env, const struct range_command *command,
                                            struct memory memory, size_t size, bool writes)
{
    const struct {
        cl_ulong offset;
        const char *name;
    } places[] = {
        { 2 * GIBIBYTE + (1 << 20), "past 2 GiB" },
        { 4 * GIBIBYTE + (1 << 19), "past 4 GiB" },
        { size - END_SIZE, "where the allocation ends" },
    };
    for (size_t i = 0; i < ARRAY_COUNT(places); i++) {
        if (places[i].offset >= size)
            continue;
        struct test_outcome outcome =
            transfer_at(env, command, (struct place){ memory, (size_t)places[i].offset }, writes);
        /* No text says whether the unused rest of a row or a slice counts as out of bounds. */
        if (outcome.error == CL_INVALID_VALUE && overhangs(command, (size_t)places[i].offset, size))
            continue;
        if (outcome.seen) {
            outcome.seen = text("%s, %s", outcome.seen, places[i].name);
            return outcome;
        }
    }
    return OUTCOME_OK;
}

static void check_offsets(struct test_env env, enum storage storage)
{
    static const char *const forms[] = {
        [BY_COLUMN] = "offset",           [BY_MANY_ROWS] = "row_number",
        [BY_ROW_PITCH] = "row_pitch",     [BY_MANY_SLICES] = "slice_number",
        [BY_SLICE_PITCH] = "slice_pitch",
    };
    struct memory memory = { 0 };
    size_t size = 0;
    bool is_usable =
        check_outcome(large_range_works, allocators[storage], "the ends of a large allocation, written and read",
                      new_largest(env, storage, &memory, &size));
    for (const struct range_command *command = range_commands;
         is_usable && command < range_commands + range_command_count; command++) {
        for (int writes = 0; writes < 2 && has_range_command(env, command); writes++) {
            if ((writes ? command->to : command->from) == storage)
                check_outcome(large_range_works, text("%s:%s", command->function, forms[command->form]),
                              writes ? "a few bytes stored far into the allocation"
                                     : "a few bytes taken from far into the allocation",
                              transfer_far_out(env, command, memory, size, writes));
        }
    }
    release_storage(env, &memory);
}

TEST(large_offsets, .setup = risks_context, .cost = 1, .alone = true,
     .summary =
         "Each command on buffers and SVM reaches past 2 GiB, past 4 GiB and to the end of the largest allocation")
{
    if (size_within_limit(test_env, CL_ULONG_MAX) < 2 * END_SIZE)
        return skip_test("the device has no large allocation");
    check_offsets(test_env, IN_BUFFER);
    if (has_large_svm(test_env))
        check_offsets(test_env, IN_SVM);
    else if (memory_kind_is_claimed(device, MEMORY_SVM_COARSE_COPIED))
        log_info("large SVM is tried only on a CPU: too much of it can hang another device");
    return TEST_PASS;
}

/* Sizes */

/* The two sides of each transfer in turn. */
struct sides {
    struct memory memory[2];
    void *pages[2]; /* made when first needed */
};

static struct test_outcome transfer_whole(struct test_env env, const struct range_command *command, struct sides *sides,
                                          size_t size)
{
    const enum storage storages[] = { command->to, command->from };
    for (size_t i = 0; i < ARRAY_COUNT(storages); i++) {
        bool on_pages = storages[i] == IN_HOST || (storages[i] == IN_BUFFER && is_cpu(env));
        if (on_pages && !sides->pages[i])
            TRY(new_host_pages(size, is_cpu(env), &sides->pages[i]));
        TRY(new_used_storage(env, storages[i], size, on_pages ? sides->pages[i] : NULL, &sides->memory[i]));
    }
    return run_range_command(command, (struct place){ sides->memory[0], 0 }, (struct place){ sides->memory[1], 0 },
                             size);
}

static struct test_outcome has_room_for(struct test_env env, const struct range_command *command, cl_ulong size)
{
    unsigned on_host = command->to == IN_HOST || command->from == IN_HOST;
    unsigned on_device = 2 - on_host - (command->from == IN_PATTERN);
    return needs_room(env.device, on_device * size, on_host * size);
}

/* The larger size, if every transfer has room for it. */
static size_t size_to_try(struct test_env env, bool is_thorough)
{
    size_t size = size_within_limit(env, PAST_32_BITS);
    bool fits = is_thorough && !needs_room(env.device, 2 * (cl_ulong)size, size).seen;
    return fits ? size : size_within_limit(env, PAST_31_BITS);
}

TEST(large_sizes, .setup = risks_context, .cost = 5,
     .summary = "One command fills, copies, reads, writes or maps more than 2 GiB or 4 GiB")
{
    bool is_thorough = !shares_host_memory(device) || num_elements >= THOROUGH_ELEMENTS;
    size_t size = size_to_try(test_env, is_thorough);
    if (size < 2 * END_SIZE)
        return skip_test("the device has no large allocation");
    log_detail("each command spans %zu MiB", size >> 20);
    if (!is_thorough)
        log_info("in the host's memory only fills, mappings and sub-buffers span %zu MiB: a NUM_ELEMENTS of %d tries "
                 "every command",
                 size >> 20, THOROUGH_ELEMENTS);

    struct sides sides = { 0 };
    for (const struct range_command *command = range_commands; command < range_commands + range_command_count;
         command++) {
        bool is_cheap = command->work == MOVES_ENDS || (command->from == IN_PATTERN && command->to == IN_BUFFER);
        if (command->form != BY_COLUMN || !has_range_command(test_env, command) || !(is_thorough || is_cheap))
            continue;
        struct test_outcome outcome = has_room_for(test_env, command, size);
        if (outcome.seen)
            log_info("%s is not tried: %s", command->function, outcome.seen);
        check_outcome(large_range_works, text("%s:size", command->function),
                      "one command for the whole of a large allocation",
                      outcome.seen ? outcome : (outcome = transfer_whole(test_env, command, &sides, size)));
        release_storage(test_env, &sides.memory[0]);
        release_storage(test_env, &sides.memory[1]);
        if (outcome.error != CL_SUCCESS && outcome.kind == OUTCOME_FAILED)
            test_error(needs_own_context(&test_env), "replacing the context in which a command failed");
    }
    return TEST_PASS;
}
