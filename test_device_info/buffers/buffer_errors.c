/* What the functions that create buffers and sub-buffers must refuse. */
#include "memory_objects.h"

RULE(buffer_creation_errors, .level = MUST, .spec = "api#clCreateBuffer",
     .text = "Creating a buffer with a bad context, flags, size, host pointer or property gives NULL and the specified "
             "error.");
RULE(sub_buffer_creation_errors, .level = MUST, .spec = "api#clCreateSubBuffer", .binds = "OpenCL 1.1 and later",
     .text = "Creating a sub-buffer with a bad parent or region, or with flags that its parent rules out, gives NULL "
             "and the specified error.");

enum { SIZE = 256 };

struct bad_buffer {
    struct bad_flags bad;
    cl_context context;
    size_t size;
    const cl_mem_properties *properties;
};

static void refuse_buffer(struct test_env env, struct bad_buffer call)
{
    void *host = call.bad.with_host_pointer ? new_host_memory(SIZE, 1) : NULL;
    const char *situation = text("%s with %s", call.bad.situation, flags_text(call.bad.flags));
    cl_int error;
    if (!call.properties)
        expect_error(buffer_creation_errors, text("clCreateBuffer:%s", call.bad.part), situation,
                     CREATING(clCreateBuffer(call.context, call.bad.flags, call.size, host, &error), error),
                     call.bad.error);
    if (HAS_VERSION(env, 3, 0))
        expect_error(buffer_creation_errors, text("clCreateBufferWithProperties:%s", call.bad.part), situation,
                     CREATING(clCreateBufferWithProperties(call.context, call.properties, call.bad.flags, call.size,
                                                           host, &error),
                              error),
                     call.bad.error);
}

TEST(buffer_errors, .cost = 1, .summary = "Creating a buffer refuses bad arguments")
{
    for (size_t i = 0; i < BAD_FLAGS_COUNT; i++) {
        if (knows_flags(test_env, bad_memory_flags[i].flags))
            refuse_buffer(test_env, (struct bad_buffer){ bad_memory_flags[i], context, SIZE, NULL });
    }
    const cl_mem_properties unknown[] = { UNKNOWN_TOKEN, 1, 0 };
    const struct bad_buffer calls[] = {
        { { "null_context", "a NULL context", 0, false, CL_INVALID_CONTEXT }, NULL, SIZE, NULL },
        { { "size_0", "a size of 0", 0, false, CL_INVALID_BUFFER_SIZE }, context, 0, NULL },
        { { "unknown_property", "an unknown property", 0, false, CL_INVALID_PROPERTY }, context, SIZE, unknown },
    };
    for (size_t i = 0; i < ARRAY_COUNT(calls); i++)
        refuse_buffer(test_env, calls[i]);
    check_outcome(buffer_creation_errors, "clCreateBuffer:no_error_code", "NULL for a size of 0, without errcode_ret",
                  clCreateBuffer(context, 0, 0, NULL, NULL) ? WRONG("a buffer") : OUTCOME_OK);
    return TEST_PASS;
}

struct bad_part {
    const char *part;
    const char *situation;
    cl_mem parent;
    const cl_buffer_region *region;
    cl_int error;
    cl_mem_flags flags;
    bool unknown_type;
};

static void refuse_part(const struct rule *rule, struct bad_part call)
{
    cl_buffer_create_type type = call.unknown_type ? UNKNOWN_TOKEN : CL_BUFFER_CREATE_TYPE_REGION;
    cl_int error;
    expect_error_by(rule, text("clCreateSubBuffer:%s", call.part), call.situation,
                    CREATING(clCreateSubBuffer(call.parent, call.flags, type, call.region, &error), error), call.error);
}

static void refuse_wider_flags(struct test_env env, const cl_buffer_region *region)
{
    for (const struct bad_child_flags *bad = bad_child_flags; bad < bad_child_flags + BAD_CHILD_FLAGS_COUNT; bad++) {
        cl_mem parent;
        if (knows_flags(env, bad->parent) &&
            succeeded(new_buffer_with(env, bad->parent, SIZE, &parent, NULL), "creating a buffer"))
            refuse_part(listed_since(env, OPENCL_VERSION(1, 2), &rule_sub_buffer_creation_errors),
                        (struct bad_part){
                            bad->part, text("%s in a buffer with %s", flags_text(bad->child), flags_text(bad->parent)),
                            parent, region, CL_INVALID_VALUE, .flags = bad->child });
    }
}

TEST(sub_buffer_errors, .needs = "CL_VERSION_1_1", .cost = 1, .summary = "Creating a sub-buffer refuses bad arguments")
{
    size_t alignment = sub_buffer_alignment(test_env);
    const cl_buffer_region start = { 0, SIZE / 2 };
    cl_mem buffer;
    cl_mem part;
    test_error(new_buffer(test_env, alignment + SIZE, NULL, &buffer), "creating a buffer");
    test_error(new_sub_buffer(buffer, CL_MEM_READ_WRITE, start, &part), "creating a sub-buffer");
    const struct bad_part calls[] = {
        { "null_buffer", "a NULL buffer", NULL, &start, .error = CL_INVALID_MEM_OBJECT },
        { "of_sub_buffer", "a sub-buffer as the parent", part, &start, .error = CL_INVALID_MEM_OBJECT },
        { "null_region", "a NULL region", buffer, NULL, .error = CL_INVALID_VALUE },
        { "unknown_type", "an unknown type of creation", buffer, &start, CL_INVALID_VALUE, .unknown_type = true },
        { "size_0", "a size of 0", buffer, &(cl_buffer_region){ 0, 0 }, .error = CL_INVALID_BUFFER_SIZE },
        { "out_of_bounds", "a region that ends one byte too late", buffer, &(cl_buffer_region){ alignment, SIZE + 1 },
          .error = CL_INVALID_VALUE },
        { "overflow", "an origin and a size whose sum overflows", buffer,
          &(cl_buffer_region){ 0 - alignment, alignment + 1 }, .error = CL_INVALID_VALUE },
    };
    for (size_t i = 0; i < ARRAY_COUNT(calls); i++)
        refuse_part(&rule_sub_buffer_creation_errors, calls[i]);
    refuse_wider_flags(test_env, &start);

    cl_mem image;
    if (has_images(test_env) && lists_format(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, PLAIN_FORMAT) &&
        succeeded(create_plain_row(test_env, CL_MEM_READ_ONLY, SIZE, &image), "creating an image"))
        refuse_part(&rule_sub_buffer_creation_errors, (struct bad_part){ "of_image", "an image as the parent", image,
                                                                         &start, .error = CL_INVALID_MEM_OBJECT });
    return TEST_PASS;
}
