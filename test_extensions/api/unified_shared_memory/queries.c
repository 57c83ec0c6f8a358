/* clGetMemAllocInfoINTEL, for each kind of pointer. */
#include "usm.h"

RULE(usm_info_value, .level = MUST, USM_SPEC,
     .text = "Any pointer into an allocation gives its type, base address, size, device and flags. Any other pointer "
             "gives CL_MEM_TYPE_UNKNOWN_INTEL, and zero for the rest.");
RULE(usm_info_unclear, .level = SHOULD, USM_SPEC,
     .text = "NULL, a pointer to memory that was freed, one just past an allocation, SVM and shared system memory "
             "should count as no part of one.");
RULE(usm_info_protocol, .level = MUST, USM_SPEC, .text = INFO_PROTOCOL_TEXT("an allocation"));

/* Not a multiple of any alignment, so that a size which was rounded up shows. */
enum { SIZE = 4099 };

/* The registry files these queries under other types. */
#define NAMED(token) .query = (token), .name = #token

static cl_int get_info(const struct info_source *source, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    return clGetMemAllocInfoINTEL(source->object, source->input, query, size, value, size_ret);
}

/* Zeroed, it is no allocation. */
struct allocation {
    cl_unified_shared_memory_type_intel type;
    unsigned char *base;
    size_t size;
    cl_device_id device;
    cl_mem_alloc_flags_intel flags;
};

static struct info_source source_of(struct test_env env, const void *pointer, const char *variant,
                                    const char *situation)
{
    static const struct info_rules rules = { .value = &rule_usm_info_value,
                                             .unclear = &rule_usm_info_unclear,
                                             .protocol = &rule_usm_info_protocol };
    return (struct info_source){
        "clGetMemAllocInfoINTEL", "cl_mem_info_intel", &rules, get_info, env.device, situation, variant,
        .object = env.context,    .input = pointer
    };
}

static void check_pointer(struct info_source source, struct allocation is)
{
    cl_unified_shared_memory_type_intel type = is.base ? is.type : CL_MEM_TYPE_UNKNOWN_INTEL;
    check_info(source, INFO_ROWS({ NAMED(CL_MEM_ALLOC_TYPE_INTEL), EXPECT(cl_unified_shared_memory_type_intel, type) },
                                 { NAMED(CL_MEM_ALLOC_BASE_PTR_INTEL), EXPECT(void *, is.base) },
                                 { NAMED(CL_MEM_ALLOC_SIZE_INTEL), EXPECT(size_t, is.size) },
                                 { NAMED(CL_MEM_ALLOC_DEVICE_INTEL), EXPECT(cl_device_id, is.device) },
                                 { NAMED(CL_MEM_ALLOC_FLAGS_INTEL), EXPECT(cl_mem_alloc_flags_intel, is.flags) }));
}

static struct test_outcome new_allocation(struct test_env env, enum usm_kind kind, cl_mem_alloc_flags_intel flags,
                                          struct allocation *made)
{
    cl_mem_properties_intel *properties = scratch(3 * sizeof *properties);
    properties[0] = CL_MEM_ALLOC_FLAGS_INTEL;
    properties[1] = flags;
    cl_int error = CL_SUCCESS;
    void *base = usm_allocate(env, kind, (struct usm_request){ SIZE, 0, flags ? properties : NULL }, &error);
    properties[1] = 0;
    *made = (struct allocation){ usm_traits[kind].type, base, SIZE, usm_traits[kind].has_device ? env.device : NULL,
                                 flags };
    return outcome_of(error);
}

/* Another allocation may lie there, so only this one's base is wrong. */
static struct test_outcome is_outside(struct test_env env, const void *pointer, const void *base)
{
    void *seen = NULL;
    TRY(clGetMemAllocInfoINTEL(env.context, pointer, CL_MEM_ALLOC_BASE_PTR_INTEL, sizeof seen, &seen, NULL));
    return seen == base ? WRONG("the base address of that allocation") : OUTCOME_OK;
}

static void check_kind(struct test_env env, enum usm_kind kind)
{
    const char *word = usm_traits[kind].word;
    const char *name = usm_traits[kind].name;
    struct allocation plain;
    struct allocation flagged;
    if (!succeeded(new_allocation(env, kind, 0, &plain), "allocating unified shared memory"))
        return;
    /* usm_allocation judges a refusal. */
    const cl_mem_alloc_flags_intel flags[] = { CL_MEM_ALLOC_WRITE_COMBINED_INTEL,
                                               CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL,
                                               CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL };
    for (size_t i = 0; i < (plain.type == CL_MEM_TYPE_SHARED_INTEL ? ARRAY_COUNT(flags) : 1); i++) {
        if (new_allocation(env, kind, flags[i], &flagged).kind == OUTCOME_SUCCEEDED)
            check_pointer(source_of(env, flagged.base, text("%s_with_flags", word),
                                    text("%s with %s", name, bits_text("cl_mem_alloc_flags_intel", flags[i]))),
                          flagged);
    }
    check_pointer(source_of(env, plain.base, word, text("the start of %s", name)), plain);
    check_pointer(source_of(env, plain.base + 1, text("inside_%s", word), text("the second byte of %s", name)), plain);
    check_pointer(source_of(env, plain.base + SIZE - 1, text("end_of_%s", word), text("the last byte of %s", name)),
                  plain);
    check_outcome(usm_info_unclear, text("CL_MEM_ALLOC_BASE_PTR_INTEL:past_%s", word),
                  text("a pointer just past %s is not part of it", name),
                  is_outside(env, plain.base + SIZE, plain.base));
    if (succeeded(clMemBlockingFreeINTEL(env.context, plain.base), "freeing unified shared memory"))
        check_outcome(usm_info_unclear, text("CL_MEM_ALLOC_BASE_PTR_INTEL:freed_%s", word),
                      text("%s is unknown once it is freed", name), is_outside(env, plain.base, plain.base));
}

TEST(usm_info, .needs = USM, .cost = 1, .summary = "Each pointer tells which USM allocation it points into, if any")
{
    for (enum usm_kind kind = 0; kind < USM_MALLOC; kind++) {
        if (can_access(device, kind))
            check_kind(test_env, kind);
    }
    const struct allocation none = { 0 };
    struct info_source from_library = source_of(test_env, scratch(SIZE), "malloc", "memory from the C library");
    /* Where the device can access it, the text calls it a kind of shared allocation. */
    static const struct info_rules only_warns = { .value = &rule_usm_info_unclear,
                                                  .protocol = &rule_usm_info_protocol };
    if (can_access(device, USM_MALLOC))
        from_library.rules = &only_warns;
    check_pointer(from_library, none);
    /* No text says whether SVM is a kind of USM. */
    struct memory svm;
    if (memory_kind_is_claimed(device, MEMORY_SVM_COARSE_COPIED) &&
        succeeded(memory_create(device, context, queue, MEMORY_SVM_COARSE_COPIED, SIZE, &svm), "allocating SVM")) {
        struct info_source from_svm = source_of(test_env, svm.address, "svm", "memory from clSVMAlloc");
        from_svm.rules = &only_warns;
        check_pointer(from_svm, none);
    }
    check_info(source_of(test_env, NULL, "null", "a NULL pointer"),
               INFO_ROWS({ NAMED(CL_MEM_ALLOC_TYPE_INTEL),
                           EXPECT(cl_unified_shared_memory_type_intel, CL_MEM_TYPE_UNKNOWN_INTEL), .unclear = true }));

    size_t size;
    EXPECT_NULL_REFUSED(usm_errors, clGetMemAllocInfoINTEL,
                        (NULL, &size, CL_MEM_ALLOC_SIZE_INTEL, sizeof size, &size, NULL), CL_INVALID_CONTEXT);
    return TEST_PASS;
}
