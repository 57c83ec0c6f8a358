/* Data goes from the host through a kernel and back, in each kind of memory that a device claims. */
#include <string.h>

#include "support/claims.h"

RULE(memory_round_trip, .level = MUST, .spec = "api#_memory_model",
     .text = "In each kind of memory that a device claims, the host and a kernel see each other's writes, and nothing "
             "else changes. Shared memory has one address on both sides.");
RULE(sub_buffer_alignment_enforced, .level = MUST, .spec = "api#clCreateSubBuffer",
     .text = "A sub-buffer whose origin is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN is refused with "
             "CL_MISALIGNED_SUB_BUFFER_OFFSET.",
     .binds = "OpenCL 1.1 and later");

#define USM "cl_intel_unified_shared_memory"

enum { WORD = sizeof(cl_uint) };
/* Some drivers back shared memory with pinned or managed pages, which are scarce. */
enum { MOST_SHARED_WORDS = 1 << 20, MOST_BUFFER_WORDS = 1 << 22 };

struct kind {
    enum memory_kind kind;
    const char *subject;
    const char *name;
};

/* Groups of one work-item fit every count, and spare a driver that compiles for each group size. */
static struct test_outcome invert(struct test_env env, cl_kernel kernel, const struct memory *memory, size_t words)
{
    cl_uint address[2] = { 0, 0 };
    struct launch launch = { &DATA_ARGUMENT(address, sizeof address), 1, 1, { words }, { 1 } };
    TRY(memory_set_argument(memory, kernel, 1));
    TRY(run_launch(env, kernel, launch));
    exchange_byte_order(env.device, address, WORD, 2);
    cl_ulong seen = (cl_ulong)address[1] << 32 | address[0];
    /* The top byte of an address may be a tag. */
    if (memory->address && ((seen ^ (uintptr_t)memory->address) << 8) != 0)
        return WRONG("the kernel has another address than the host");
    return OUTCOME_OK;
}

/* A read must leave the bytes around its destination alone. */
static struct test_outcome read_and_compare(const struct memory *memory, size_t offset, const void *expected,
                                            size_t size, const char *what)
{
    enum { MARGIN = 16 };
    unsigned char margin[MARGIN];
    unsigned char *seen = (unsigned char *)scratch(size + 2 * MARGIN) + MARGIN;
    fill_pattern(margin, MARGIN, (cl_uint)size);
    memcpy(seen - MARGIN, margin, MARGIN);
    memcpy(seen + size, margin, MARGIN);
    TRY(memory_read(memory, offset, seen, size));
    TRY(same_bytes(expected, seen, size, what));
    TRY(same_bytes(margin, seen - MARGIN, MARGIN, text("the host memory before a read of %zu bytes", size)));
    return same_bytes(margin, seen + size, MARGIN, text("the host memory after a read of %zu bytes", size));
}

/* Every other access goes through the sub-buffer, so only its parent shows where it lies. */
static struct test_outcome read_through_parent(struct memory part, const void *expected, size_t size)
{
    size_t origin = (size_t)device_fact(part.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    struct memory whole = part;
    TRY(clGetMemObjectInfo(part.buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole.buffer, NULL));
    if (!whole.buffer)
        return WRONG("the sub-buffer's CL_MEM_ASSOCIATED_MEMOBJECT is NULL");
    return read_and_compare(&whole, origin, expected, size, "the sub-buffer, as its parent has it");
}

/* The whole of it makes the trip. Then a part, at an odd offset and of an odd size, is written and read. */
static struct test_outcome round_trip(struct test_env env, cl_kernel kernel, enum memory_kind kind, size_t size)
{
    unsigned char *expected = new_pattern(size, kind);
    struct memory memory;
    TRY(memory_create(env.device, env.context, env.queue, kind, size, &memory));
    TRY(memory_write(&memory, 0, expected, size));
    if (kernel) {
        TRY(invert(env, kernel, &memory, size / WORD));
        for (size_t i = 0; i < size / WORD * WORD; i++)
            expected[i] ^= 0xff;
    }

    size_t offset = size / 4 | 1;
    size_t part = (size / 2 - 1) | 1;
    TRY(read_and_compare(&memory, offset, expected + offset, part,
                         text("a part of %zu bytes, read from offset %zu", size, offset)));
    fill_pattern(expected + offset, part, kind + 100);
    TRY(memory_write(&memory, offset, expected + offset, part));
    TRY(read_and_compare(&memory, 0, expected, size, text("after %zu bytes were written at offset %zu", part, offset)));
    return kind == MEMORY_SUB_BUFFER ? read_through_parent(memory, expected, size) : OUTCOME_OK;
}

static struct test_outcome round_trips(struct test_env env, cl_kernel kernel, enum memory_kind kind, size_t words)
{
    const size_t sizes[] = { WORD + 1, (words / 3 | 1) * WORD + 3, words * WORD };
    struct test_outcome outcome = OUTCOME_OK;
    for (size_t i = 0; i < ARRAY_COUNT(sizes) && !outcome.seen; i++)
        outcome = if_large(env, sizes[i], round_trip(env, kernel, kind, sizes[i]));
    /* Only a buffer in host memory can always be mapped. */
    return outcome.error == CL_MAP_FAILURE && kind == MEMORY_BUFFER_MAPPED ? UNPROVEN("%s", outcome.seen) : outcome;
}

/* Gives whether the device claims any of the kinds. */
static bool check_kinds(struct test_env env, const struct kind *kinds, size_t count, int num_elements,
                        size_t most_words)
{
    cl_ulong room = device_fact(env.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2 / WORD;
    size_t words = num_elements > 0 ? (size_t)num_elements : 1;
    if (room < most_words)
        most_words = room > 0 ? (size_t)room : 1;
    if (words > most_words) {
        log_info("%zu elements are used, of the %d asked for", most_words, num_elements);
        words = most_words;
    }
    cl_kernel kernel = NULL;
    bool claimed = false;
    for (const struct kind *kind = kinds; kind < kinds + count; kind++) {
        if (!memory_kind_is_claimed(env.device, kind->kind))
            continue;
        if (!claimed && has_compiler(env) && !plain_kernel(env, "invert", &kernel))
            return true;
        claimed = true;
        check_outcome(memory_round_trip, kind->subject, text("a round trip through %s", kind->name),
                      round_trips(env, kernel, kind->kind, words));
    }
    if (claimed && !kernel)
        log_info("no kernel saw the data: " NO_COMPILER);
    return claimed;
}

static struct test_outcome start_with_data(struct test_env env, cl_mem_flags flags)
{
    enum { ODD_SIZE = 4099 };
    const void *expected = new_pattern(ODD_SIZE, (cl_uint)flags);
    unsigned char *given = aligned_scratch(ODD_SIZE, sizeof(cl_long16));
    memcpy(given, expected, ODD_SIZE);
    cl_int error;
    struct memory memory = { .kind = MEMORY_BUFFER, .device = env.device, .queue = env.queue };
    memory.buffer = clCreateBuffer(env.context, flags, ODD_SIZE, given, &error);
    TRY(error);
    /* The memory that was copied is the application's again. */
    if (flags & CL_MEM_COPY_HOST_PTR)
        memset(given, 0, ODD_SIZE);
    return read_and_compare(&memory, 0, expected, ODD_SIZE, "its first contents");
}

static void check_first_contents(struct test_env env)
{
    static const cl_mem_flags sources[] = { CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR,
                                            CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR };
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++)
        check_outcome(memory_round_trip, "clCreateBuffer",
                      text("a buffer that gets its data by %s", bits_text("cl_mem_flags", sources[i])),
                      start_with_data(env, sources[i]));
}

static cl_int create_sub_buffer(struct test_env env, size_t origin)
{
    cl_int error;
    cl_mem buffer;
    if (!succeeded(new_buffer(env, origin + WORD, NULL, &buffer), "creating a small buffer"))
        return CL_BLOCKED;
    clCreateSubBuffer(buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ origin, WORD },
                      &error);
    return error;
}

TEST(memory_buffers, .cost = 2, .shares_builds = true,
     .summary = "Data makes the round trip through buffers, mappings and sub-buffers")
{
    static const struct kind kinds[] = {
        { MEMORY_BUFFER, "clCreateBuffer", "a buffer that is written and read" },
        { MEMORY_BUFFER_MAPPED, "clEnqueueMapBuffer", "a mapped buffer" },
        { MEMORY_BUFFER_ON_HOST, "clEnqueueMapBuffer", "a mapped buffer with CL_MEM_ALLOC_HOST_PTR" },
        { MEMORY_BUFFER_OVER_HOST, "clEnqueueMapBuffer", "a mapped buffer with CL_MEM_USE_HOST_PTR" },
        { MEMORY_SUB_BUFFER, "CL_DEVICE_MEM_BASE_ADDR_ALIGN", "a sub-buffer at the least alignment" },
    };
    check_kinds(test_env, kinds, ARRAY_COUNT(kinds), num_elements, MOST_BUFFER_WORDS);
    check_first_contents(test_env);

    size_t alignment = (size_t)device_fact(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    if (memory_kind_is_claimed(device, MEMORY_SUB_BUFFER) && alignment > 1) {
        const char *subject = "CL_DEVICE_MEM_BASE_ADDR_ALIGN";
        expect_error(sub_buffer_alignment_enforced, subject, "an origin at half the alignment",
                     create_sub_buffer(test_env, alignment / 2), CL_MISALIGNED_SUB_BUFFER_OFFSET);
        expect_error(sub_buffer_alignment_enforced, subject, "an origin one byte past the alignment",
                     create_sub_buffer(test_env, alignment + 1), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    }
    return TEST_PASS;
}

static struct test_outcome create_nothing(struct test_env env, enum memory_kind kind)
{
    struct memory memory;
    cl_int error = memory_create(env.device, env.context, env.queue, kind, WORD, &memory);
    return error == CL_SUCCESS ? WRONG("an allocation") : OUTCOME_OK;
}

TEST(memory_svm, .needs = "CL_VERSION_2_0", .cost = 2, .shares_builds = true,
     .summary = "Data makes the round trip through each SVM level claimed, and other levels are refused")
{
    static const struct kind kinds[] = {
        { MEMORY_SVM_COARSE_MAPPED, "CL_DEVICE_SVM_CAPABILITIES", "a coarse-grained buffer that is mapped" },
        { MEMORY_SVM_COARSE_COPIED, "CL_DEVICE_SVM_CAPABILITIES", "a coarse-grained buffer that is copied" },
        { MEMORY_SVM_FINE_BUFFER, "CL_DEVICE_SVM_CAPABILITIES", "a fine-grained buffer" },
        { MEMORY_SVM_ATOMICS, "CL_DEVICE_SVM_CAPABILITIES", "a fine-grained buffer with CL_MEM_SVM_ATOMICS" },
        { MEMORY_SVM_FINE_SYSTEM, "CL_DEVICE_SVM_CAPABILITIES", "memory from the C library" },
    };
    if (!check_kinds(test_env, kinds, ARRAY_COUNT(kinds), num_elements, MOST_SHARED_WORDS))
        return skip_test("the device has no SVM");
    for (const struct kind *kind = kinds; kind < kinds + ARRAY_COUNT(kinds); kind++) {
        if ((kind->kind == MEMORY_SVM_FINE_BUFFER || kind->kind == MEMORY_SVM_ATOMICS) &&
            !memory_kind_is_claimed(device, kind->kind))
            check_outcome(absent_capability_refused, "clSVMAlloc",
                          text("NULL for %s, which is not claimed", kind->name), create_nothing(test_env, kind->kind));
    }
    return TEST_PASS;
}

TEST(memory_usm, .needs = USM, .cost = 2, .shares_builds = true,
     .summary = "Data makes the round trip through each kind of USM claimed")
{
    static const struct kind kinds[] = {
        { MEMORY_USM_DEVICE, "CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL", "a device allocation" },
        { MEMORY_USM_HOST, "CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL", "a host allocation" },
        { MEMORY_USM_SHARED, "CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", "a shared allocation" },
        { MEMORY_USM_SHARED_SYSTEM, "CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL", "memory from the C library" },
    };
    for (const char *const *name = usm_functions; *name; name++) {
        if (!can_call(*name))
            return skip_test("the platform does not give out %s", *name);
    }
    check_that(capability_works, USM, memory_kind_is_claimed(device, MEMORY_USM_DEVICE),
               "access to device allocations, which the extension requires",
               answer_text(device_record(device), CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL));
    check_kinds(test_env, kinds, ARRAY_COUNT(kinds), num_elements, MOST_SHARED_WORDS);
    return TEST_PASS;
}
