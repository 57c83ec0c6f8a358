/* The limits that may take most of a device's memory. Only the ends of each object are touched. */
#include <limits.h>

#include "images/image_commands.h"

RULE(buffer_size_enforced, .level = MUST, .spec = "api#clCreateBuffer", .binds = "OpenCL 1.0, and 3.0 and later",
     .text = "A buffer larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE is refused with CL_INVALID_BUFFER_SIZE. Khronos "
             "disputes whether it must be (OpenCL-Docs#584), but the text stands.");
RULE(early_buffer_size_enforced, .level = SHOULD, .spec = "api#clCreateBuffer", .binds = "OpenCL 1.1 to 2.2",
     .text = "A buffer larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE is refused with CL_INVALID_BUFFER_SIZE. The unified "
             "specification asks this of every version, but the texts of these versions only allowed it.");
DECLARE_RULE(image_size_enforced);

/* A buffer that a kernel reaches in one way. The kernel copies the first and the last word that the host wrote. */
struct large_object {
    cl_uint query;
    const char *step;
    size_t size;            /* in bytes; 0 where the device has no such object */
    cl_image_format format; /* of the image that stands for the buffer, or zeros */
    size_t pixel_size;
};

enum { GLOBAL_BUFFER, CONSTANT_BUFFER, IMAGE_BUFFER, OBJECT_COUNT };
enum { WORD = sizeof(cl_uint) };

static const char *const kernel_names[OBJECT_COUNT] = { "global_ends", "constant_ends", "image_ends" };

static struct image_shape shape_over(const struct large_object *object, cl_mem buffer, size_t size)
{
    return (struct image_shape){ CL_MEM_OBJECT_IMAGE1D_BUFFER, { size / object->pixel_size, 1, 1 }, buffer, 0 };
}

static cl_int create_image_over(struct test_env env, const struct large_object *object, cl_mem buffer, size_t size,
                                cl_mem *image)
{
    return create_image(env, CL_MEM_READ_ONLY, object->format, shape_over(object, buffer, size), image);
}

static struct test_outcome read_words(struct test_env env, cl_kernel kernel, const struct large_object *object,
                                      cl_mem buffer, const unsigned char *expected)
{
    cl_ulong last = object->size / WORD - 1;
    cl_uint words[2] = { (cl_uint)last, (cl_uint)(last >> 32) };
    exchange_byte_order(env.device, words, WORD, 2);
    TRY(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer));
    TRY(run_once(env, kernel, words, sizeof words));
    return same_bytes(expected, words, sizeof words, "the two ends, as a kernel sees them");
}

static struct test_outcome read_pixels_of(struct test_env env, cl_kernel kernel, const struct large_object *object,
                                          cl_mem image, const unsigned char *first, const unsigned char *last)
{
    cl_uint words[8] = { (cl_uint)(object->size / object->pixel_size - 1) };
    TRY(clSetKernelArg(kernel, 1, sizeof(cl_mem), &image));
    TRY(run_on_words(env, kernel, words, ARRAY_COUNT(words)));
    for (size_t channel = 0; channel < object->pixel_size; channel++) {
        if (words[channel] != first[channel] || words[4 + channel] != last[channel])
            return WRONG("a kernel sees %u and %u at the two ends, not %u and %u", words[channel], words[4 + channel],
                         first[channel], last[channel]);
    }
    return OUTCOME_OK;
}

/* `kernel` is NULL without a compiler. */
static struct test_outcome use_ends(struct test_env env, cl_kernel kernel, const struct large_object *object,
                                    const struct memory *memory)
{
    /* The tail is the last whole word, and the bytes after it. */
    size_t tail_size = WORD + object->size % WORD;
    unsigned char sent[3 * WORD];
    unsigned char received[sizeof sent] = { 0 };
    fill_pattern(sent, sizeof sent, object->query);
    TRY(memory_write(memory, 0, sent, WORD));
    TRY(memory_write(memory, object->size - tail_size, sent + WORD, tail_size));
    TRY(memory_read(memory, 0, received, WORD));
    TRY(memory_read(memory, object->size - tail_size, received + WORD, tail_size));
    TRY(same_bytes(sent, received, WORD + tail_size, "the two ends, read back"));

    if (!object->pixel_size)
        return kernel ? read_words(env, kernel, object, memory->buffer, sent) : OUTCOME_OK;
    cl_mem image;
    TRY(create_image_over(env, object, memory->buffer, object->size, &image));
    const unsigned char *last_pixel = sent + WORD + tail_size - object->pixel_size;
    struct test_outcome outcome = kernel ? read_pixels_of(env, kernel, object, image, sent, last_pixel) : OUTCOME_OK;
    clReleaseMemObject(image);
    return outcome;
}

static struct test_outcome use_object(struct test_env env, cl_kernel kernel, const struct large_object *object)
{
    struct memory memory;
    TRY(memory_create(env.device, env.context, env.queue, MEMORY_BUFFER, object->size, &memory));
    struct test_outcome outcome = use_ends(env, kernel, object, &memory);
    clReleaseMemObject(memory.buffer); /* the next object needs the room */
    return outcome;
}

static struct test_outcome use_largest(struct test_env env, cl_kernel kernel, struct large_object object)
{
    struct test_outcome outcome = if_large(env, object.size, use_object(env, kernel, &object));
    if (outcome.kind == OUTCOME_UNPROVEN && large_size(env) > 4 * WORD) {
        object.size = large_size(env) / 2 / WORD * WORD;
        struct test_outcome smaller = use_object(env, kernel, &object);
        if (smaller.seen)
            outcome = FAILED_WITH(smaller.error, "%s, even with %zu bytes", smaller.seen, object.size);
    }
    if (kernel)
        clReleaseKernel(kernel); /* it may hold on to its arguments */
    return outcome;
}

static size_t largest_buffer_size(struct test_env env)
{
    return limit_within(env, CL_DEVICE_MAX_MEM_ALLOC_SIZE, SIZE_MAX, "the host's size_t holds no more");
}

static struct large_object largest_image_buffer(struct test_env env, size_t largest_buffer)
{
    struct large_object image = { CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, "the widest image of a buffer", 0, PLAIN_FORMAT,
                                  PLAIN_PIXEL_SIZE };
    if (!has_images(env) || !has_image_type(env, CL_MEM_OBJECT_IMAGE1D_BUFFER))
        return image;
    const cl_image_format narrow = { CL_R, CL_UNSIGNED_INT8 };
    /* OpenCL 1.2 requires no format of this type. */
    bool has_plain = lists_format(env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE1D_BUFFER, PLAIN_FORMAT);
    if ((!has_plain || device_fact(env.device, image.query) >= largest_buffer / PLAIN_PIXEL_SIZE) &&
        lists_format(env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE1D_BUFFER, narrow)) {
        image.format = narrow;
        image.pixel_size = 1;
    } else if (!has_plain) {
        check_limit(env, image.query, image.step, UNPROVEN(NO_PLAIN_FORMAT));
        return image;
    }
    size_t room = largest_buffer / image.pixel_size;
    image.size = image.pixel_size * limit_within(env, image.query, room < INT_MAX ? room : INT_MAX,
                                                 "no buffer or no coordinate is larger");
    return image;
}

static cl_int create_and_release(struct test_env env, size_t size, const struct large_object *image_kind)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(env.context, CL_MEM_READ_WRITE, size, NULL, &error);
    if (error != CL_SUCCESS)
        return error;
    cl_mem image;
    if (image_kind && (error = create_image_over(env, image_kind, buffer, size, &image)) == CL_SUCCESS)
        clReleaseMemObject(image);
    clReleaseMemObject(buffer);
    return error;
}

TEST(allocation_limits, .cost = 2, .alone = true,
     .summary = "The largest buffer, constant buffer and image of a buffer work, and larger ones are refused")
{
    size_t largest = largest_buffer_size(test_env);
    struct large_object objects[OBJECT_COUNT] = {
        [GLOBAL_BUFFER] = { .query = CL_DEVICE_MAX_MEM_ALLOC_SIZE, .step = "the largest buffer", .size = largest },
        [CONSTANT_BUFFER] = { .query = CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, .step = "the largest constant buffer" },
        [IMAGE_BUFFER] = largest_image_buffer(test_env, largest),
    };
    if (has_compiler(test_env))
        objects[CONSTANT_BUFFER].size =
            limit_within(test_env, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, largest, "no buffer is larger");

    bool held[OBJECT_COUNT] = { false };
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        const struct large_object *object = &objects[i];
        /* Where the largest buffer fails, another of that size would only repeat the finding. */
        if (object->size < 2 * WORD || (i != GLOBAL_BUFFER && !held[GLOBAL_BUFFER] && object->size == largest))
            continue;
        cl_kernel kernel = NULL;
        if (!has_compiler(test_env) ||
            (i == IMAGE_BUFFER ? image_kernel : plain_kernel)(test_env, kernel_names[i], &kernel))
            held[i] = check_limit(test_env, object->query, object->step, use_largest(test_env, kernel, *object));
    }

    bool is_early = device_version(device) >= OPENCL_VERSION(1, 1) && device_version(device) < OPENCL_VERSION(3, 0);
    if (largest < SIZE_MAX)
        expect_error_by(is_early ? &rule_early_buffer_size_enforced : &rule_buffer_size_enforced,
                        "CL_DEVICE_MAX_MEM_ALLOC_SIZE", "a buffer one byte too large (disputed in OpenCL-Docs#584)",
                        TOO_LARGE(create_and_release(test_env, largest + 1, NULL)), CL_INVALID_BUFFER_SIZE);
    const struct large_object *image = &objects[IMAGE_BUFFER];
    if (held[IMAGE_BUFFER] && image->size / image->pixel_size == device_fact(device, image->query) &&
        image->size <= largest - image->pixel_size)
        expect_error(image_size_enforced, "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", "an image one pixel too wide",
                     TOO_LARGE(create_and_release(test_env, image->size + image->pixel_size, image)),
                     CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR);
    return TEST_PASS;
}

TEST(image_buffer_commands, .needs = "CL_VERSION_1_2", .setup = needs_images, .cost = 1,
     .summary = "Each command reaches the last pixel of the widest image of a buffer")
{
    struct large_object object = largest_image_buffer(test_env, largest_buffer_size(test_env));
    if (object.size < 2 * WORD)
        return skip_test("the device has no such image");
    test_error(needs_room(device, object.size, 0), "finding room");
    struct memory memory;
    struct large_image large = { .format = object.format, .pixel_size = object.pixel_size };
    if (memory_create(device, context, queue, MEMORY_BUFFER, object.size, &memory) != CL_SUCCESS ||
        use_ends(test_env, NULL, &object, &memory).seen ||
        create_image_over(test_env, &object, memory.buffer, object.size, &large.image) != CL_SUCCESS)
        return skip_test("the image cannot be made, which allocation_limits judges");
    large.shape = shape_over(&object, memory.buffer, object.size);
    check_image_commands(test_env, &rule_limit_holds, claim_name(test_env, object.query), object.step, large);
    return TEST_PASS;
}
