/* What buffers and sub-buffers report, for each way to create them. */
#include "memory_objects.h"

enum { SIZE = 1003, PART_SIZE = 301 };

static const cl_mem_flags kernel_accesses[] = { 0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY };
static const cl_mem_flags host_accesses[] = { 0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS };
static const cl_mem_flags sources[] = { 0, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR,
                                        CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR };

enum creation { WITHOUT_PROPERTIES, WITH_NULL_PROPERTIES, WITH_EMPTY_PROPERTIES };

static struct test_outcome create_buffer(struct test_env env, enum creation creation, struct mem_facts facts,
                                         cl_mem *buffer)
{
    cl_int error;
    if (creation == WITHOUT_PROPERTIES)
        return CREATED(*buffer, clCreateBuffer(env.context, facts.flags, facts.size, facts.host, &error), error);
    cl_mem_properties *properties = creation == WITH_EMPTY_PROPERTIES ? scratch(3 * sizeof *properties) : NULL;
    TRY(CREATED(*buffer,
                clCreateBufferWithProperties(env.context, properties, facts.flags, facts.size, facts.host, &error),
                error));
    if (properties)
        properties[0] = UNKNOWN_TOKEN; /* the driver must have a copy */
    return OUTCOME_OK;
}

static void check_buffer(struct test_env env, enum creation creation, cl_mem_flags flags, size_t size)
{
    static const char *const lists[] = { "", " and NULL properties", " and an empty list of properties" };
    const char *function = creation == WITHOUT_PROPERTIES ? "clCreateBuffer" : "clCreateBufferWithProperties";
    struct mem_facts facts = {
        .kind = creation == WITHOUT_PROPERTIES ? "buffer" : "buffer_with_properties",
        .situation = text("a buffer from %s with %s%s", function, flags_text(flags), lists[creation]),
        .type = CL_MEM_OBJECT_BUFFER,
        .flags = flags,
        .size = size,
        .has_empty_properties = creation == WITH_EMPTY_PROPERTIES,
    };
    /* At an address that a driver cannot use as it is, and must report all the same. */
    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        facts.host = new_host_memory(size + sizeof(cl_uint), 1) + (flags & CL_MEM_READ_ONLY ? sizeof(cl_uint) : 0);
    cl_mem buffer = NULL;
    if (knows_flags(env, flags) &&
        check_outcome(buffer_created, function, facts.situation, create_buffer(env, creation, facts, &buffer)))
        check_mem_info(env, buffer, facts);
}

TEST(buffer_info, .cost = 1, .summary = "A buffer reports what it was created with")
{
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        for (size_t j = 0; j < ARRAY_COUNT(kernel_accesses); j++)
            check_buffer(test_env, WITHOUT_PROPERTIES, sources[i] | kernel_accesses[j], j == 1 ? 1 : SIZE);
        for (size_t j = 1; j < ARRAY_COUNT(host_accesses); j++)
            check_buffer(test_env, WITHOUT_PROPERTIES, sources[i] | kernel_accesses[(i + j) % 4] | host_accesses[j],
                         SIZE);
        if (HAS_VERSION(test_env, 3, 0)) {
            cl_mem_flags flags = sources[i] | kernel_accesses[i % 4] | host_accesses[i % 4];
            check_buffer(test_env, WITH_NULL_PROPERTIES, flags, SIZE);
            check_buffer(test_env, WITH_EMPTY_PROPERTIES, flags, SIZE);
        }
    }
    check_outcome(buffer_created, "clCreateBuffer:no_error_code", "a buffer, with NULL for errcode_ret",
                  is_an_object(clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, NULL)));
    if (HAS_VERSION(test_env, 3, 0))
        check_outcome(buffer_created, "clCreateBufferWithProperties:no_error_code",
                      "a buffer, with NULL for errcode_ret",
                      is_an_object(clCreateBufferWithProperties(context, NULL, CL_MEM_READ_WRITE, SIZE, NULL, NULL)));
    return TEST_PASS;
}

struct parent {
    cl_mem buffer;
    cl_mem_flags flags;
    void *host;
    size_t size;
};

static bool create_parent(struct test_env env, cl_mem_flags flags, struct parent *parent)
{
    *parent = (struct parent){ .flags = flags, .size = 2 * sub_buffer_alignment(env) + PART_SIZE };
    return succeeded(new_buffer_with(env, flags, parent->size, &parent->buffer, &parent->host), "creating a buffer");
}

/* Gives NULL after a finding. */
static cl_mem create_part(struct test_env env, struct parent parent, cl_mem_flags flags, cl_buffer_region region,
                          struct mem_facts *facts)
{
    /* The text of OpenCL 1.1 does not say what is inherited. */
    cl_mem_flags inherited = inherited_flags(parent.flags, flags);
    *facts = (struct mem_facts){
        .kind = "sub_buffer",
        .situation = text("a sub-buffer with %s, at %s of a buffer with %s", flags_text(flags),
                          region.origin ? "an offset" : "the start", flags_text(parent.flags)),
        .type = CL_MEM_OBJECT_BUFFER,
        .flags = flags | (HAS_VERSION(env, 1, 2) ? inherited : 0),
        .optional_flags = HAS_VERSION(env, 1, 2) ? 0 : inherited,
        .size = region.size,
        .host = parent.host ? (unsigned char *)parent.host + region.origin : NULL,
        .parent = parent.buffer,
        .offset = region.origin,
    };
    cl_mem part = NULL;
    return check_outcome(buffer_created, "clCreateSubBuffer", facts->situation,
                         new_sub_buffer(parent.buffer, flags, region, &part))
               ? part
               : NULL;
}

static void check_parts(struct test_env env, struct parent parent)
{
    size_t alignment = sub_buffer_alignment(env);
    const cl_buffer_region regions[] = { { alignment, 1 }, { 2 * alignment, PART_SIZE }, { 0, parent.size } };
    for (size_t i = 0; i < ARRAY_COUNT(regions); i++) {
        struct mem_facts facts;
        cl_mem part = create_part(env, parent, CL_MEM_READ_ONLY, regions[i], &facts);
        if (part)
            check_mem_info(env, part, facts);
    }
    check_info(mem_info_source(env.device, parent.buffer, "parent", "a buffer that has sub-buffers"),
               INFO_ROWS({ CL_MEM_ASSOCIATED_MEMOBJECT, EXPECT(cl_mem, NULL) }, { CL_MEM_OFFSET, EXPECT(size_t, 0) },
                         { CL_MEM_SIZE, EXPECT(size_t, parent.size) },
                         { CL_MEM_FLAGS, EXPECT(cl_mem_flags, parent.flags) }));
}

static bool may_narrow(cl_mem_flags parent, cl_mem_flags child)
{
    for (size_t i = 0; i < BAD_CHILD_FLAGS_COUNT; i++) {
        if ((parent & bad_child_flags[i].parent) && (child & bad_child_flags[i].child))
            return false;
    }
    return true;
}

enum { ACCESS_PAIRS = ARRAY_COUNT(kernel_accesses) * ARRAY_COUNT(host_accesses) };

static cl_mem_flags access_pair(size_t index)
{
    return kernel_accesses[index % ARRAY_COUNT(kernel_accesses)] | host_accesses[index / ARRAY_COUNT(kernel_accesses)];
}

static void check_inheritance(struct test_env env, struct parent parent)
{
    for (size_t i = 0; i < ACCESS_PAIRS; i++) {
        if (!may_narrow(parent.flags, access_pair(i)))
            continue;
        struct mem_facts facts;
        cl_mem part = create_part(env, parent, access_pair(i), (cl_buffer_region){ 0, PART_SIZE }, &facts);
        if (part)
            check_mem_flags(env, part, facts);
    }
}

TEST(sub_buffer_info, .needs = "CL_VERSION_1_1", .cost = 1,
     .summary = "A sub-buffer reports its parent, its place, and the flags that it inherits")
{
    struct parent parent;
    for (size_t i = 0; i < ACCESS_PAIRS && HAS_VERSION(test_env, 1, 2); i++) {
        if (create_parent(test_env, access_pair(i) | sources[i % ARRAY_COUNT(sources)], &parent))
            check_inheritance(test_env, parent);
    }
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        if (!create_parent(test_env, CL_MEM_READ_WRITE | sources[i], &parent))
            return TEST_FAIL;
        check_parts(test_env, parent);
    }
    const cl_buffer_region region = { 0, PART_SIZE };
    check_outcome(
        buffer_created, "clCreateSubBuffer:no_error_code", "a sub-buffer, with NULL for errcode_ret",
        is_an_object(clCreateSubBuffer(parent.buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL)));

    if (HAS_VERSION(test_env, 3, 0)) {
        const struct mem_facts whole = { .flags = CL_MEM_READ_WRITE, .size = parent.size };
        parent = (struct parent){ .flags = whole.flags, .size = whole.size };
        test_error(create_buffer(test_env, WITH_EMPTY_PROPERTIES, whole, &parent.buffer), "creating a buffer");
        struct mem_facts facts;
        cl_mem part = create_part(test_env, parent, 0, region, &facts);
        facts.kind = "sub_buffer_of_properties";
        facts.situation = "a sub-buffer of a buffer with an empty list of properties";
        if (part)
            check_mem_info(test_env, part, facts);
    }
    return TEST_PASS;
}
