/* Allocating and freeing unified shared memory. */
#include "usm.h"

RULE(usm_allocation_works, .level = MUST, USM_SPEC,
     .text = "Each kind of allocation that a device can access is made with any valid alignment and properties, "
             "overlaps no other, and can be freed.");

#define FLAGS CL_MEM_ALLOC_FLAGS_INTEL
#define COMBINED CL_MEM_ALLOC_WRITE_COMBINED_INTEL
#define ON_DEVICE CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL
#define ON_HOST CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL
#define PROPERTIES(...) .properties = ((const cl_mem_properties_intel[]){ __VA_ARGS__, 0 })

enum { ODD_SIZE = 37 };

static struct test_outcome allocate(struct test_env env, enum usm_kind kind, struct usm_request request, void **address)
{
    cl_int error = CL_INVALID_VALUE;
    *address = usm_allocate(env, kind, request, &error);
    TRY(error);
    return *address ? OUTCOME_OK : WRONG("CL_SUCCESS and NULL");
}

/* Several of each, since one may be aligned by chance. */
static struct test_outcome are_aligned(struct test_env env, enum usm_kind kind, cl_uint least, cl_uint most)
{
    for (cl_uint alignment = least; alignment <= most; alignment += alignment ? alignment : 1) {
        uintptr_t starts[4];
        for (size_t i = 0; i < ARRAY_COUNT(starts); i++) {
            void *address;
            TRY(allocate(env, kind, (struct usm_request){ ODD_SIZE, .alignment = alignment }, &address));
            starts[i] = (uintptr_t)address;
            if (starts[i] % (alignment ? alignment : largest_type_size(env)) != 0)
                return WRONG("a misaligned address for an alignment of %u", alignment);
            for (size_t j = 0; j < i; j++) {
                if (starts[i] - starts[j] < ODD_SIZE || starts[j] - starts[i] < ODD_SIZE)
                    return WRONG("two allocations that overlap");
            }
        }
    }
    return OUTCOME_OK;
}

static struct test_outcome needs_no_errcode(struct test_env env, enum usm_kind kind)
{
    return usm_allocate(env, kind, (struct usm_request){ .size = 1 }, NULL) ? OUTCOME_OK : WRONG("NULL");
}

static struct test_outcome is_freed(struct test_env env, enum usm_kind kind, bool blocking)
{
    struct block freed;
    struct block neighbour;
    TRY(new_block(env, kind, 1, &freed));
    TRY(new_block(env, kind, 2, &neighbour));
    TRY(blocking ? clMemBlockingFreeINTEL(env.context, freed.address) : clMemFreeINTEL(env.context, freed.address));
    return block_is_as_expected(env, neighbour);
}

static void check_allocator(struct test_env env, enum usm_kind kind)
{
    const struct usm_traits *traits = &usm_traits[kind];
    void *address;
    if (!check_outcome(usm_allocation_works, allocator_subject(kind, "default_alignment"),
                       "an address that suits the largest data type", are_aligned(env, kind, 0, 0)))
        return;
    check_outcome(usm_allocation_works, allocator_subject(kind, "alignment"), "an address of each valid alignment",
                  are_aligned(env, kind, 1, (cl_uint)largest_type_size(env)));
    check_outcome(usm_allocation_works, allocator_subject(kind, "no_errcode"), "an allocation without errcode_ret",
                  needs_no_errcode(env, kind));

    bool is_shared = traits->type == CL_MEM_TYPE_SHARED_INTEL;
    const struct {
        const char *part;
        struct usm_request request;
        bool is_valid;
    } cases[] = {
        { "empty_properties", { ODD_SIZE, PROPERTIES(0) }, true },
        { "write_combined", { ODD_SIZE, PROPERTIES(FLAGS, COMBINED) }, true },
        { "placed_on_device", { ODD_SIZE, PROPERTIES(FLAGS, ON_DEVICE) }, is_shared },
        { "placed_on_host", { ODD_SIZE, PROPERTIES(FLAGS, ON_HOST) }, is_shared },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        if (cases[i].is_valid)
            check_outcome(usm_allocation_works, allocator_subject(kind, cases[i].part),
                          "an allocation with valid properties", allocate(env, kind, cases[i].request, &address));
    }
    check_outcome(usm_unclear, allocator_subject(kind, "no_flags"), "an allocation with flags of 0",
                  allocate(env, kind, (struct usm_request){ ODD_SIZE, PROPERTIES(FLAGS, 0) }, &address));
    check_outcome(usm_allocation_works, text("clMemFreeINTEL:%s", traits->word), text("freeing %s", traits->name),
                  is_freed(env, kind, false));
    check_outcome(usm_allocation_works, text("clMemBlockingFreeINTEL:%s", traits->word),
                  text("freeing %s", traits->name), is_freed(env, kind, true));
}

TEST(usm_allocation, .needs = USM, .cost = 1, .summary = "USM is allocated with each alignment and property, and freed")
{
    for (enum usm_kind kind = 0; kind < USM_MALLOC; kind++) {
        if (can_access(device, kind))
            check_allocator(test_env, kind);
    }
    check_outcome(usm_allocation_works, "clMemFreeINTEL:null", "freeing NULL", clMemFreeINTEL(context, NULL));
    check_outcome(usm_allocation_works, "clMemBlockingFreeINTEL:null", "freeing NULL",
                  clMemBlockingFreeINTEL(context, NULL));
    return TEST_PASS;
}

static void expect_refusal(struct test_env env, enum usm_kind kind, const char *part, const char *situation,
                           struct usm_request request, cl_int code)
{
    cl_int error;
    expect_error(usm_errors, allocator_subject(kind, part), situation,
                 CREATING(usm_allocate(env, kind, request, &error), error), code);
}

static void check_requests(struct test_env env, enum usm_kind kind)
{
    bool is_shared = usm_traits[kind].type == CL_MEM_TYPE_SHARED_INTEL;
    const struct {
        const char *part;
        const char *situation;
        struct usm_request request;
        cl_int code;
        bool left_out;
    } cases[] = {
        { "size_0", "a size of 0", { 0 }, .code = CL_INVALID_BUFFER_SIZE },
        { "odd_alignment", "an alignment of 24", { ODD_SIZE, .alignment = 24 }, .code = CL_INVALID_VALUE },
        { "unknown_property", "an unknown property", { ODD_SIZE, PROPERTIES(0x7FFF, 1) }, .code = CL_INVALID_PROPERTY },
        { "repeated_property",
          "the flags twice",
          { ODD_SIZE, PROPERTIES(FLAGS, COMBINED, FLAGS, COMBINED) },
          .code = CL_INVALID_PROPERTY },
        { "unknown_flag", "an unknown flag", { ODD_SIZE, PROPERTIES(FLAGS, 1ULL << 62) }, .code = CL_INVALID_PROPERTY },
        { "placed_on_device",
          "an initial placement",
          { ODD_SIZE, PROPERTIES(FLAGS, ON_DEVICE) },
          CL_INVALID_PROPERTY,
          is_shared },
        { "placed_on_host",
          "an initial placement",
          { ODD_SIZE, PROPERTIES(FLAGS, ON_HOST) },
          CL_INVALID_PROPERTY,
          is_shared },
        { "placed_twice",
          "both initial placements",
          { ODD_SIZE, PROPERTIES(FLAGS, ON_DEVICE | ON_HOST) },
          CL_INVALID_PROPERTY,
          !is_shared },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        if (!cases[i].left_out)
            expect_refusal(env, kind, cases[i].part, cases[i].situation, cases[i].request, cases[i].code);
    }

    cl_int error;
    const struct usm_request overaligned = { ODD_SIZE, .alignment = 1 << 16 };
    expect_error(usm_unclear, allocator_subject(kind, "large_alignment"), "an alignment of 64 KiB",
                 CREATING(usm_allocate(env, kind, overaligned, &error), error), CL_INVALID_VALUE);
    cl_ulong most = device_fact(env.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    const struct usm_request oversized = { .size = (size_t)most + 1 };
    /* Elsewhere, a driver that wrongly takes so much paged memory may hang the device for all its users. */
    if (most < SIZE_MAX && device_type(env.device) & CL_DEVICE_TYPE_CPU)
        expect_error(usm_errors, allocator_subject(kind, "too_large"), "a byte more than CL_DEVICE_MAX_MEM_ALLOC_SIZE",
                     TOO_LARGE(CREATING(usm_allocate(env, kind, oversized, &error), error)), CL_INVALID_BUFFER_SIZE);
}

static void check_handles(struct test_env env, enum usm_kind kind)
{
    const struct usm_request valid = { .size = ODD_SIZE };
    cl_int error;
    expect_error(usm_errors, allocator_subject(kind, "null_context"), "a NULL context",
                 CREATING(usm_allocate((struct test_env){ .device = env.device }, kind, valid, &error), error),
                 CL_INVALID_CONTEXT, usm_traits[kind].has_device ? CL_INVALID_DEVICE : CL_INVALID_CONTEXT);
    env.device = other_device(env.device);
    if (usm_traits[kind].has_device && env.device && device_has_extension(env.device, USM) &&
        can_access(env.device, kind))
        expect_refusal(env, kind, "foreign_device", "a device outside the context", valid, CL_INVALID_DEVICE);
    env.device = NULL;
    if (kind == USM_DEVICE)
        expect_refusal(env, kind, "null_device", "a NULL device", valid, CL_INVALID_DEVICE);
}

static bool has_no_capability(cl_device_id device, enum usm_kind kind)
{
    if (usm_traits[kind].type != CL_MEM_TYPE_SHARED_INTEL)
        return device_fact(device, usm_traits[kind].capabilities) == 0;
    return device_fact(device, usm_traits[USM_SHARED].capabilities) == 0 &&
           device_fact(device, usm_traits[USM_SHARED_BY_ALL].capabilities) == 0;
}

TEST(usm_allocation_errors, .needs = USM, .cost = 1, .summary = "USM is not allocated for invalid arguments")
{
    for (enum usm_kind kind = 0; kind < USM_MALLOC; kind++) {
        if (can_access(device, kind)) {
            check_requests(test_env, kind);
            check_handles(test_env, kind);
        } else if (has_no_capability(device, kind)) {
            expect_refusal(test_env, kind, "unsupported", "a kind that the device has no capability for",
                           (struct usm_request){ .size = ODD_SIZE }, CL_INVALID_OPERATION);
        }
    }
    return TEST_PASS;
}

TEST(usm_free_errors, .needs = USM, .cost = 1, .summary = "Only the start of a USM allocation can be freed")
{
    static const struct {
        const char *name;
        cl_int(CL_API_CALL *call)(cl_context context, void *address);
    } functions[] = { { "clMemFreeINTEL", clMemFreeINTEL }, { "clMemBlockingFreeINTEL", clMemBlockingFreeINTEL } };
    if (!can_access(device, USM_DEVICE))
        return skip_test("the device has no device allocations");
    for (size_t i = 0; i < ARRAY_COUNT(functions); i++) {
        struct block block;
        test_error(new_block(test_env, USM_DEVICE, 1, &block), "allocating device memory");
        const char *name = functions[i].name;
        expect_error(usm_errors, text("%s:null_context", name), "a NULL context",
                     functions[i].call(NULL, block.address), CL_INVALID_CONTEXT);
        /* A driver that takes the next pointer frees the block, so the harness must not. */
        keep_object(block.address);
        cl_int code = CL_SUCCESS;
        expect_error(usm_errors, text("%s:inside", name), "a pointer into an allocation",
                     code = functions[i].call(context, block.address + BLOCK_SIZE / 2), CL_INVALID_VALUE);
        if (code != CL_SUCCESS)
            functions[i].call(context, block.address);
        expect_error(usm_errors, text("%s:foreign", name), "memory from the C library",
                     functions[i].call(context, aligned_scratch(BLOCK_SIZE, BLOCK_SIZE)), CL_INVALID_VALUE);
    }
    return TEST_PASS;
}
