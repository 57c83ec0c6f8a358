/* Memory objects that no command may change. */
#include "testlib.h"

#define IMMUTABLES "cl_ext_immutable_memory_objects"
#define CITATION .spec = "api#CL_MEM_IMMUTABLE_EXT", .binds = IMMUTABLES

RULE(immutable_memory_works, .level = MUST, CITATION,
     .text = "An immutable buffer or image is made from host memory, reports its flag, can be read, copied and mapped "
             "for reading, and keeps its contents.");
RULE(immutable_memory_kept, .level = MUST, CITATION,
     .text = "Whatever would write an immutable object, or a sub-buffer or an image of one, is refused.");
RULE(immutable_flags_checked, .level = MUST, CITATION,
     .text =
         "No immutable object is made without contents or with a flag for writing, and no pipe or SVM is immutable.");

#define IMMUTABLE CL_MEM_IMMUTABLE_EXT
#define COPIED (IMMUTABLE | CL_MEM_COPY_HOST_PTR)
#define NO_EVENTS 0, NULL, NULL

enum { WIDTH = 16, SIZE = WIDTH * PLAIN_PIXEL_SIZE };

static const size_t origin[3] = { 0, 0, 0 };
static const size_t bytes[3] = { SIZE, 1, 1 };
static const size_t pixels[3] = { WIDTH, 1, 1 };

static const struct flag {
    const char *word;
    cl_mem_flags flag;
} writing_flags[] = { { "read_write", CL_MEM_READ_WRITE },
                      { "write_only", CL_MEM_WRITE_ONLY },
                      { "host_write_only", CL_MEM_HOST_WRITE_ONLY } };

/* Each SIZE bytes of it hold the same. */
static void *new_contents(size_t size)
{
    unsigned char *contents = aligned_scratch(size, 4096);
    for (size_t at = 0; at < size; at += SIZE)
        fill_pattern(contents + at, SIZE, 1);
    return contents;
}

static cl_mem create(struct test_env env, bool is_image, cl_mem_flags flags, size_t size, cl_int *error)
{
    void *host = flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) ? new_contents(size) : NULL;
    const cl_image_desc row =
        image_description((struct image_shape){ .type = CL_MEM_OBJECT_IMAGE2D, .extent = { WIDTH, 1, 1 } });
    return is_image ? clCreateImage(env.context, flags, &PLAIN_FORMAT, &row, host, error)
                    : clCreateBuffer(env.context, flags, size, host, error);
}

static struct test_outcome is_intact(struct test_env env, bool is_image, cl_mem object)
{
    const void *expected = new_contents(SIZE);
    cl_mem_flags flags = 0;
    TRY(clGetMemObjectInfo(object, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    if (!(flags & IMMUTABLE))
        return WRONG("its CL_MEM_FLAGS is %s", bits_text("cl_mem_flags", flags));
    void *seen = scratch(SIZE);
    TRY(is_image ? read_pixels(env, object, NULL, WIDTH, seen)
                 : clEnqueueReadBuffer(env.queue, object, CL_TRUE, 0, SIZE, seen, NO_EVENTS));
    return same_bytes(expected, seen, SIZE, "what was read");
}

static struct test_outcome can_be_read(struct test_env env, bool is_image, cl_mem object)
{
    const void *expected = new_contents(SIZE);
    TRY(is_intact(env, is_image, object));
    cl_mem copy;
    TRY(new_buffer(env, SIZE, scratch(SIZE), &copy));
    TRY(is_image ? clEnqueueCopyImageToBuffer(env.queue, object, copy, origin, pixels, 0, NO_EVENTS)
                 : clEnqueueCopyBuffer(env.queue, object, copy, 0, 0, SIZE, NO_EVENTS));
    TRY(buffer_holds(env, copy, 0, expected, SIZE));

    cl_int error;
    size_t pitch;
    void *seen = is_image ? clEnqueueMapImage(env.queue, object, CL_TRUE, CL_MAP_READ, origin, pixels, &pitch, NULL,
                                              NO_EVENTS, &error)
                          : clEnqueueMapBuffer(env.queue, object, CL_TRUE, CL_MAP_READ, 0, SIZE, NO_EVENTS, &error);
    TRY(error);
    struct test_outcome outcome = same_bytes(expected, seen, SIZE, "what was mapped");
    TRY(clEnqueueUnmapMemObject(env.queue, object, seen, NO_EVENTS));
    return outcome;
}

static struct test_outcome new_immutable(struct test_env env, bool is_image, cl_mem_flags flags, size_t size,
                                         cl_mem *made)
{
    cl_int error;
    *made = create(env, is_image, flags, size, &error);
    TRY(error);
    return can_be_read(env, is_image, *made);
}

/* Gives whether there is an object. */
static bool check_creation(struct test_env env, bool is_image, size_t size, cl_mem *object)
{
    const char *function = is_image ? "clCreateImage" : "clCreateBuffer";
    cl_int error;
    for (const struct flag *each = writing_flags; each < writing_flags + ARRAY_COUNT(writing_flags); each++)
        expect_error(immutable_flags_checked, text("%s:%s", function, each->word),
                     bits_text("cl_mem_flags", COPIED | each->flag),
                     CREATING(create(env, is_image, COPIED | each->flag, size, &error), error), CL_INVALID_VALUE);
    expect_error(immutable_flags_checked, text("%s:no_contents", function), "an immutable object without host memory",
                 CREATING(create(env, is_image, IMMUTABLE, size, &error), error), CL_INVALID_VALUE);
    check_outcome(immutable_memory_works, text("%s:use_host_ptr", function), "a read-only one over host memory",
                  new_immutable(env, is_image, IMMUTABLE | CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size, object));
    return check_outcome(immutable_memory_works, text("%s:copy_host_ptr", function), "a copy of host memory",
                         new_immutable(env, is_image, COPIED, size, object));
}

/* A mapping that was wrongly made is given up again. */
static cl_int map_for_writing(struct test_env env, bool is_image, cl_mem object, cl_map_flags flags)
{
    cl_int error;
    size_t pitch;
    void *mapped =
        is_image ? clEnqueueMapImage(env.queue, object, CL_TRUE, flags, origin, pixels, &pitch, NULL, NO_EVENTS, &error)
                 : clEnqueueMapBuffer(env.queue, object, CL_TRUE, flags, 0, SIZE, NO_EVENTS, &error);
    if (error == CL_SUCCESS)
        clEnqueueUnmapMemObject(env.queue, object, mapped, NO_EVENTS);
    return error;
}

/* It takes `word`, the kind of object, from the function that it is used in. */
#define REFUSED(subject, call)                                                                          \
    expect_error(immutable_memory_kept, text("%s:%s", subject, word), "an immutable destination", call, \
                 CL_INVALID_OPERATION)

static void check_mappings(struct test_env env, bool is_image, cl_mem object, const char *word)
{
    const char *function = is_image ? "clEnqueueMapImage" : "clEnqueueMapBuffer";
    REFUSED(function, map_for_writing(env, is_image, object, CL_MAP_READ | CL_MAP_WRITE));
    REFUSED(text("%s:invalidate", function), map_for_writing(env, is_image, object, CL_MAP_WRITE_INVALIDATE_REGION));
}

static struct test_outcome check_buffer_writes(struct test_env env, cl_mem buffer, const char *word)
{
    const void *zeros = scratch(SIZE);
    cl_command_queue queue = env.queue;
    cl_mem source;
    TRY(new_buffer(env, SIZE, zeros, &source));
    REFUSED("clEnqueueWriteBuffer", clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, SIZE, zeros, NO_EVENTS));
    REFUSED("clEnqueueWriteBufferRect",
            clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, origin, origin, bytes, 0, 0, 0, 0, zeros, NO_EVENTS));
    REFUSED("clEnqueueCopyBuffer", clEnqueueCopyBuffer(queue, source, buffer, 0, 0, SIZE, NO_EVENTS));
    REFUSED("clEnqueueCopyBufferRect",
            clEnqueueCopyBufferRect(queue, source, buffer, origin, origin, bytes, 0, 0, 0, 0, NO_EVENTS));
    REFUSED("clEnqueueFillBuffer", clEnqueueFillBuffer(queue, buffer, zeros, 1, 0, SIZE, NO_EVENTS));
    check_mappings(env, false, buffer, word);
    if (has_images(env) && lists_format(env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, PLAIN_FORMAT)) {
        TRY(create_plain_row(env, CL_MEM_READ_ONLY, WIDTH, &source));
        REFUSED("clEnqueueCopyImageToBuffer",
                clEnqueueCopyImageToBuffer(queue, source, buffer, origin, pixels, 0, NO_EVENTS));
    }
    return is_intact(env, false, buffer);
}

static struct test_outcome check_image_writes(struct test_env env, cl_mem image, const char *word)
{
    const void *zeros = scratch(SIZE);
    cl_mem buffer;
    cl_mem source;
    TRY(new_buffer(env, SIZE, zeros, &buffer));
    TRY(create_plain_row(env, CL_MEM_READ_ONLY, WIDTH, &source));
    REFUSED("clEnqueueWriteImage", write_pixels(env, image, NULL, WIDTH, zeros));
    REFUSED("clEnqueueFillImage", clEnqueueFillImage(env.queue, image, zeros, origin, pixels, NO_EVENTS));
    REFUSED("clEnqueueCopyImage", clEnqueueCopyImage(env.queue, source, image, origin, origin, pixels, NO_EVENTS));
    REFUSED("clEnqueueCopyBufferToImage",
            clEnqueueCopyBufferToImage(env.queue, buffer, image, 0, origin, pixels, NO_EVENTS));
    check_mappings(env, true, image, word);
    return is_intact(env, true, image);
}

static cl_mem create_part(cl_mem buffer, cl_mem_flags flags, size_t start, cl_int *error)
{
    return clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ start, SIZE }, error);
}

static struct test_outcome check_part_writes(struct test_env env, cl_mem buffer, size_t start)
{
    cl_int error;
    cl_mem part = create_part(buffer, 0, start, &error);
    TRY(error);
    return check_buffer_writes(env, part, "sub_buffer");
}

static struct test_outcome svm_is_refused(struct test_env env)
{
    return clSVMAlloc(env.context, IMMUTABLE, SIZE, 0) ? WRONG("an allocation") : OUTCOME_OK;
}

TEST(immutable_buffers, .needs = IMMUTABLES "+CL_VERSION_1_2", .cost = 1,
     .summary = "An immutable buffer and its sub-buffers can be read, and not written")
{
    size_t start = (size_t)device_fact(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8 * SIZE;
    cl_int error;
    cl_mem buffer = NULL;
    if (memory_kind_is_claimed(device, MEMORY_SVM_COARSE_MAPPED))
        check_outcome(immutable_flags_checked, "clSVMAlloc", "NULL for immutable SVM", svm_is_refused(test_env));
    if (device_version(device) >= OPENCL_VERSION(2, 0) && device_fact(device, CL_DEVICE_MAX_PIPE_ARGS) > 0)
        expect_error(immutable_flags_checked, "clCreatePipe", "an immutable pipe",
                     CREATING(clCreatePipe(context, IMMUTABLE, 4, 4, NULL, &error), error), CL_INVALID_VALUE);
    if (!check_creation(test_env, false, start + SIZE, &buffer))
        return TEST_PASS;
    for (const struct flag *each = writing_flags; each < writing_flags + ARRAY_COUNT(writing_flags); each++)
        expect_error(immutable_flags_checked, text("clCreateSubBuffer:%s", each->word),
                     text("a sub-buffer with %s", bits_text("cl_mem_flags", each->flag)),
                     CREATING(create_part(buffer, each->flag, start, &error), error), CL_INVALID_VALUE);
    check_outcome(immutable_memory_works, "buffer", "a buffer that is unchanged by refused writes",
                  check_buffer_writes(test_env, buffer, "buffer"));
    check_outcome(immutable_memory_works, "sub_buffer", "a sub-buffer that inherits the flag, and is unchanged",
                  check_part_writes(test_env, buffer, start));
    return TEST_PASS;
}

static cl_mem create_over(struct test_env env, cl_mem buffer, cl_mem_flags flags, cl_int *error)
{
    const cl_image_desc row =
        image_description((struct image_shape){ CL_MEM_OBJECT_IMAGE1D_BUFFER, { WIDTH, 1, 1 }, .buffer = buffer });
    return clCreateImage(env.context, flags, &PLAIN_FORMAT, &row, NULL, error);
}

static struct test_outcome check_image_of_buffer(struct test_env env)
{
    cl_int error;
    cl_mem buffer = create(env, false, COPIED, SIZE, &error);
    TRY(error);
    expect_error(immutable_flags_checked, "clCreateImage:mutable_over_immutable",
                 "an image of an immutable buffer without the flag",
                 CREATING(create_over(env, buffer, CL_MEM_READ_ONLY, &error), error), CL_INVALID_VALUE);
    cl_mem image = create_over(env, buffer, IMMUTABLE, &error);
    TRY(error);
    return check_image_writes(env, image, "image_of_buffer");
}

static struct test_outcome needs_immutable_images(struct test_env *env)
{
    struct format_list formats;
    TRY(needs_images(env));
    TRY(list_formats(*env, IMMUTABLE, CL_MEM_OBJECT_IMAGE2D, &formats));
    return format_list_has(formats, PLAIN_FORMAT) ? OUTCOME_OK : SKIPPED(NO_PLAIN_FORMAT);
}

TEST(immutable_images, .needs = IMMUTABLES "+CL_VERSION_1_2", .setup = needs_immutable_images, .cost = 1,
     .summary = "An immutable image can be read, and not written")
{
    cl_mem image = NULL;
    if (check_creation(test_env, true, SIZE, &image))
        check_outcome(immutable_memory_works, "image", "an image that is unchanged by refused writes",
                      check_image_writes(test_env, image, "image"));
    if (lists_format(test_env, IMMUTABLE, CL_MEM_OBJECT_IMAGE1D_BUFFER, PLAIN_FORMAT))
        check_outcome(immutable_memory_works, "image_of_buffer", "an immutable image of an immutable buffer",
                      check_image_of_buffer(test_env));
    return TEST_PASS;
}

TEST(immutable_image_arguments, .needs = IMMUTABLES "+CL_VERSION_1_2", .setup = needs_immutable_images, .cost = 2,
     .shares_builds = true, .summary = "A kernel takes an immutable image only for reading")
{
    cl_int error;
    cl_kernel kernel;
    test_error(needs_compiler(&test_env), "looking for a compiler");
    cl_mem image = create(test_env, true, COPIED, SIZE, &error);
    test_error(error, "creating an immutable image");
    if (!image_kernel(test_env, "copy_row", &kernel))
        return TEST_PASS;
    check_outcome(immutable_memory_works, "clSetKernelArg", "an immutable image for a read_only argument",
                  clSetKernelArg(kernel, 1, sizeof(cl_mem), &image));
    expect_error(immutable_memory_kept, "clSetKernelArg", "an immutable image for a write_only argument",
                 clSetKernelArg(kernel, 2, sizeof(cl_mem), &image), CL_INVALID_ARG_VALUE);
    return TEST_PASS;
}
