#include "memory_objects.h"

#include "support/optional_features.h"

SHARED_RULE(buffer_created, .level = MUST, .spec = "api#_creating_buffer_objects",
            .text = "Valid arguments give a buffer or a sub-buffer, which starts with the data that it was given.");
SHARED_RULE(image_created, .level = MUST, .spec = "api#_creating_image_objects",
            .text = "Valid arguments give an image, which starts with the pixels of the host memory, buffer or image "
                    "that it was given.");
SHARED_RULE(memory_errors_unclear, .level = SHOULD, .spec = "api#_memory_objects",
            .text = "A call that breaks a rule for the arguments of a memory function should be refused, also where "
                    "the text of the device's version lists no error for it.");

SHARED_RULE(mem_info_value, .level = MUST, .spec = "api#mem-info-table",
            .text = "A memory object reports what it was created with and from, and no more mappings than it has had.");
SHARED_RULE(mem_info_unclear, .level = SHOULD, .spec = "api#mem-info-table",
            .text = "A memory object's reference count and map count, which may be stale, should follow its calls. An "
                    "older device should answer as the unified text says.");
SHARED_RULE(mem_info_protocol, .level = MUST, .spec = "api#clGetMemObjectInfo",
            .text = INFO_PROTOCOL_TEXT("a memory object"));

INFO_SOURCE(mem_source, clGetMemObjectInfo, cl_mem, cl_mem_info, .value = &rule_mem_info_value,
            .unclear = &rule_mem_info_unclear, .protocol = &rule_mem_info_protocol)

const struct bad_flags bad_memory_flags[BAD_FLAGS_COUNT] = {
    { "kernel_access", "two kinds of access", CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, false, CL_INVALID_VALUE },
    { "kernel_access", "two kinds of access", CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY, false, CL_INVALID_VALUE },
    { "kernel_access", "two kinds of access", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, false, CL_INVALID_VALUE },
    { "host_access", "two kinds of access", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, false, CL_INVALID_VALUE },
    { "host_access", "two kinds of access", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, false, CL_INVALID_VALUE },
    { "host_access", "two kinds of access", CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, false, CL_INVALID_VALUE },
    { "use_and_alloc", "two sources", CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, true, CL_INVALID_VALUE },
    { "use_and_copy", "two sources", CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, true, CL_INVALID_VALUE },
    { "unknown_flag", "an unknown flag", UNKNOWN_FLAG, false, CL_INVALID_VALUE },
    { "no_host_pointer", "a NULL host pointer", CL_MEM_USE_HOST_PTR, false, CL_INVALID_HOST_PTR },
    { "no_host_pointer", "a NULL host pointer", CL_MEM_COPY_HOST_PTR, false, CL_INVALID_HOST_PTR },
    { "stray_host_pointer", "a host pointer", CL_MEM_READ_ONLY, true, CL_INVALID_HOST_PTR },
};

const struct bad_child_flags bad_child_flags[BAD_CHILD_FLAGS_COUNT] = {
    { "wider_kernel_access", CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE },
    { "wider_kernel_access", CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY },
    { "wider_kernel_access", CL_MEM_READ_ONLY, CL_MEM_READ_WRITE },
    { "wider_kernel_access", CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY },
    { "wider_host_access", CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY },
    { "wider_host_access", CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY },
    { "wider_host_access", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY },
    { "wider_host_access", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY },
    { "own_host_memory", CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR },
    { "own_host_memory", CL_MEM_READ_WRITE, CL_MEM_ALLOC_HOST_PTR },
    { "own_host_memory", CL_MEM_READ_WRITE, CL_MEM_COPY_HOST_PTR },
};

const struct rule *listed_since(struct test_env env, cl_version version, const struct rule *rule)
{
    return device_version(env.device) >= version ? rule : &rule_memory_errors_unclear;
}

struct test_outcome creation_outcome(const void *object, cl_int error)
{
    if (error == NO_CODE_STORED)
        return WRONG("no code was stored in errcode_ret");
    TRY(error);
    return is_an_object(object);
}

struct test_outcome is_an_object(const void *object)
{
    return object ? OUTCOME_OK : WRONG("NULL");
}

size_t sub_buffer_alignment(struct test_env env)
{
    /* A multiple of it serves as well, and suits every pattern and pixel. */
    size_t bytes = (size_t)device_fact(env.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    return bytes < sizeof(cl_long16) ? (bytes ? bytes : 1) * sizeof(cl_long16) : bytes;
}

unsigned char *new_host_memory(size_t size, cl_uint seed)
{
    unsigned char *memory = aligned_scratch(size, sizeof(cl_long16));
    fill_pattern(memory, size, seed);
    return memory;
}

struct test_outcome new_buffer_with(struct test_env env, cl_mem_flags flags, size_t size, cl_mem *buffer, void **host)
{
    void *memory = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) ? new_host_memory(size, 1) : NULL;
    if (host)
        *host = memory;
    cl_int error;
    return CREATED(*buffer, clCreateBuffer(env.context, flags, size, memory, &error), error);
}

struct test_outcome new_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_region region, cl_mem *part)
{
    /* The driver must not keep the pointer. */
    cl_buffer_region *given = scratch_copy(&region, sizeof region);
    cl_int error;
    struct test_outcome outcome =
        CREATED(*part, clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, given, &error), error);
    *given = (cl_buffer_region){ 0, 1 };
    return outcome;
}

cl_mem_flags inherited_flags(cl_mem_flags parent, cl_mem_flags own)
{
    return parent & (HOST_POINTER_FLAGS | (own & KERNEL_ACCESS_FLAGS ? 0 : KERNEL_ACCESS_FLAGS) |
                     (own & HOST_ACCESS_FLAGS ? 0 : HOST_ACCESS_FLAGS));
}

struct test_outcome needs_svm(struct test_env *env)
{
    return HAS_VERSION(*env, 2, 0) && memory_kind_is_claimed(env->device, MEMORY_SVM_COARSE_MAPPED)
               ? OUTCOME_OK
               : SKIPPED("the device has no SVM");
}

struct test_outcome needs_pipes(struct test_env *env)
{
    return feature_support(device_record(env->device), PIPES) == SUPPORT_PRESENT ? OUTCOME_OK
                                                                                 : SKIPPED("the device has no pipes");
}

bool knows_flags(struct test_env env, cl_mem_flags flags)
{
    return !(flags & HOST_ACCESS_FLAGS) || HAS_VERSION(env, 1, 2);
}

const char *flags_text(cl_mem_flags flags)
{
    return flags ? bits_text("cl_mem_flags", flags) : "flags of 0";
}

struct info_source mem_info_source(cl_device_id device, cl_mem object, const char *kind, const char *situation)
{
    struct info_source source = mem_source(device, object, situation);
    source.variant = kind;
    return source;
}

void check_mem_flags(struct test_env env, cl_mem object, struct mem_facts facts)
{
    struct answer answer;
    if (!check_info(mem_info_source(env.device, object, facts.kind, facts.situation),
                    INFO_ROWS({ CL_MEM_FLAGS, EXPECT_ANY(cl_mem_flags), .into = &answer })))
        return;
    cl_mem_flags optional = facts.optional_flags;
    if (!((facts.flags | optional) & KERNEL_ACCESS_FLAGS))
        optional |= CL_MEM_READ_WRITE;
    cl_mem_flags seen = answer_element(answer, 0);
    check_that(mem_info_value, text("CL_MEM_FLAGS:%s", facts.kind), (seen & ~(optional & ~facts.flags)) == facts.flags,
               text("%s for %s", bits_text("cl_mem_flags", facts.flags), facts.situation),
               bits_text("cl_mem_flags", seen));
}

void check_mem_info(struct test_env env, cl_mem object, struct mem_facts facts)
{
    const cl_mem_properties terminator = 0;
    bool is_buffer = facts.type == CL_MEM_OBJECT_BUFFER;
    bool uses_host = facts.flags & CL_MEM_USE_HOST_PTR;
    /* An image inherits the flag from its buffer, and was given no pointer itself. */
    bool may_show_host = facts.optional_flags & CL_MEM_USE_HOST_PTR;
    /* With system SVM, every pointer is an SVM pointer. */
    bool may_use_svm = (uses_host || may_show_host) && !facts.uses_svm && HAS_VERSION(env, 2, 0) &&
                       memory_kind_is_claimed(env.device, MEMORY_SVM_FINE_SYSTEM);
    check_mem_flags(env, object, facts);
    check_info(mem_info_source(env.device, object, facts.kind, facts.situation),
               INFO_ROWS({ CL_MEM_TYPE, EXPECT(cl_mem_object_type, facts.type) },
                         { CL_MEM_SIZE, EXPECT(size_t, facts.size), .left_out = !is_buffer },
                         { CL_MEM_SIZE, EXPECT_AT_LEAST(size_t, facts.size), .left_out = is_buffer },
                         { CL_MEM_HOST_PTR, EXPECT(void *, uses_host ? facts.host : NULL), .left_out = may_show_host,
                           .unclear = facts.host && !uses_host && !HAS_VERSION(env, 1, 2) },
                         { CL_MEM_HOST_PTR, EXPECT_ANY(void *), .left_out = !may_show_host },
                         { CL_MEM_MAP_COUNT, EXPECT(cl_uint, 0) },
                         { CL_MEM_REFERENCE_COUNT, EXPECT(cl_uint, 1), .varies = true, .unclear = true },
                         { CL_MEM_CONTEXT, EXPECT(cl_context, env.context) },
                         { CL_MEM_ASSOCIATED_MEMOBJECT, EXPECT(cl_mem, facts.parent), .since = "CL_VERSION_1_1",
                           .unclear = facts.parent && !is_buffer && !HAS_VERSION(env, 2, 0) },
                         { CL_MEM_OFFSET, EXPECT(size_t, facts.offset), .since = "CL_VERSION_1_1" },
                         { CL_MEM_USES_SVM_POINTER, EXPECT(cl_bool, facts.uses_svm), .since = "CL_VERSION_2_0",
                           .left_out = may_use_svm },
                         { CL_MEM_PROPERTIES, EXPECT_ARRAY(cl_mem_properties, &terminator, facts.has_empty_properties),
                           .since = "CL_VERSION_3_0" }));
}
