/* The limits that may take most of a device's memory. Only the ends of each object are touched. */
#include <limits.h>

#include "trial_images.h"
#include "trial_kernels.h"

RULE(buffer_size_enforced, .level = MUST, .spec = "api#clCreateBuffer",
     .text = "A buffer larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE is refused with CL_INVALID_BUFFER_SIZE.");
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

static const char *kernel_source(size_t index, const struct large_object *object)
{
    if (index == IMAGE_BUFFER) {
        /* A word is one pixel of four channels, or four pixels of one. */
        const char *word = object->pixel_size == 1
                               ? "(uint4)(read_imageui(image, at).x, read_imageui(image, at + 1).x, "
                                 "read_imageui(image, at + 2).x, read_imageui(image, at + 3).x)"
                               : "read_imageui(image, at)";
        return text("uint word_at(read_only image1d_buffer_t image, int at) { return as_uint(convert_uchar4(%s)); }\n"
                    "kernel void image_ends(global uint *out, read_only image1d_buffer_t image)\n"
                    "{ out[0] = word_at(image, 0); out[1] = word_at(image, %zu); }\n",
                    word, (object->size / WORD - 1) * WORD / object->pixel_size);
    }
    return text("kernel void %s(global uint *out, %s uint *in) { out[0] = in[0]; out[1] = in[%zu]; }\n",
                kernel_names[index], index == CONSTANT_BUFFER ? "constant" : "global", object->size / WORD - 1);
}

static cl_int create_image_over(struct rig rig, const struct large_object *object, cl_mem buffer, size_t size,
                                cl_mem *image)
{
    struct image_shape shape = { CL_MEM_OBJECT_IMAGE1D_BUFFER, { size / object->pixel_size, 1, 1 }, buffer, 0 };
    return create_image(rig, CL_MEM_READ_ONLY, object->format, shape, image);
}

static struct trial use_ends(struct rig rig, const struct large_object *object, const struct memory *memory,
                             const struct probe *probe, const char *kernel_name)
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
    TRY_PART(same_bytes(sent, received, WORD + tail_size, "the two ends, read back"));

    cl_mem argument = memory->buffer;
    if (object->pixel_size)
        TRY(create_image_over(rig, object, memory->buffer, object->size, &argument));
    cl_uint seen[2] = { 0, 0 };
    if (probe->declarations) {
        cl_kernel kernel;
        TRY_PART(kernel_of(probe, kernel_name, &kernel));
        TRY(clSetKernelArg(kernel, 1, sizeof(cl_mem), &argument));
        TRY_PART(run_once(rig, kernel, seen, sizeof seen));
        TRY_PART(same_bytes(sent, seen, sizeof seen, "the two ends, as a kernel sees them"));
        TRY(clReleaseKernel(kernel));
    }
    return trial_of(object->pixel_size ? clReleaseMemObject(argument) : CL_SUCCESS);
}

static struct trial use_object(struct rig rig, const struct large_object *object, const struct probe *probe,
                               const char *kernel_name)
{
    struct memory memory;
    TRY(memory_create(rig.device, rig.context, rig.queue, MEMORY_BUFFER, object->size, &memory));
    struct trial trial = use_ends(rig, object, &memory, probe, kernel_name);
    clReleaseMemObject(memory.buffer); /* the next object needs the room */
    return trial;
}

static struct large_object largest_image_buffer(struct rig rig, size_t largest_buffer)
{
    struct large_object image = { CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, "the widest image of a buffer", 0, PLAIN_FORMAT,
                                  PLAIN_PIXEL_SIZE };
    if (!has_images(rig) || !has_image_type(rig, CL_MEM_OBJECT_IMAGE1D_BUFFER))
        return image;
    const cl_image_format narrow = { CL_R, CL_UNSIGNED_INT8 };
    struct format_list formats;
    if (device_fact(rig.device, image.query) >= largest_buffer / PLAIN_PIXEL_SIZE &&
        list_formats(rig, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE1D_BUFFER, &formats) == CL_SUCCESS &&
        format_list_has(formats, narrow)) {
        image.format = narrow;
        image.pixel_size = 1;
    }
    size_t room = largest_buffer / image.pixel_size;
    image.size = image.pixel_size * limit_within(rig, image.query, room < INT_MAX ? room : INT_MAX,
                                                 "no buffer or no coordinate is larger");
    return image;
}

static cl_int create_and_release(struct rig rig, size_t size, const struct large_object *image_kind)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, size, NULL, &error);
    if (error != CL_SUCCESS)
        return error;
    cl_mem image;
    if (image_kind && (error = create_image_over(rig, image_kind, buffer, size, &image)) == CL_SUCCESS)
        clReleaseMemObject(image);
    clReleaseMemObject(buffer);
    return error;
}

TEST(allocation_limits, .cost = 2, .alone = true,
     .summary = "The largest buffer, constant buffer and image of a buffer work, and larger ones are refused")
{
    struct rig rig = { device, context, queue };
    size_t largest = limit_within(rig, CL_DEVICE_MAX_MEM_ALLOC_SIZE, SIZE_MAX, "the host's size_t holds no more");
    struct large_object objects[OBJECT_COUNT] = {
        [GLOBAL_BUFFER] = { .query = CL_DEVICE_MAX_MEM_ALLOC_SIZE, .step = "the largest buffer", .size = largest },
        [CONSTANT_BUFFER] = { .query = CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, .step = "the largest constant buffer" },
        [IMAGE_BUFFER] = largest_image_buffer(rig, largest),
    };
    if (has_compiler(rig))
        objects[CONSTANT_BUFFER].size =
            limit_within(rig, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, largest, "no buffer is larger");

    struct probe probes[OBJECT_COUNT] = { { 0 } };
    for (size_t i = 0; i < OBJECT_COUNT && has_compiler(rig); i++) {
        probes[i].subject = claim_name(rig, objects[i].query);
        probes[i].declarations = objects[i].size >= 2 * WORD ? kernel_source(i, &objects[i]) : NULL;
    }
    build_together(rig, probes[GLOBAL_BUFFER].subject, NULL, probes, OBJECT_COUNT);

    bool held[OBJECT_COUNT] = { false };
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        const struct large_object *object = &objects[i];
        /* Where the largest buffer fails, another of that size would only repeat the finding. */
        if (object->size >= 2 * WORD && (i == GLOBAL_BUFFER || held[GLOBAL_BUFFER] || object->size < largest))
            held[i] =
                prove_limit(rig, object->query, object->step, use_object(rig, object, &probes[i], kernel_names[i]));
    }

    if (largest < SIZE_MAX)
        prove_refusal(rig, buffer_size_enforced, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", "a buffer one byte too large",
                      create_and_release(rig, largest + 1, NULL), CL_INVALID_BUFFER_SIZE);
    const struct large_object *image = &objects[IMAGE_BUFFER];
    if (held[IMAGE_BUFFER] && image->size / image->pixel_size == device_fact(device, image->query) &&
        image->size <= largest - image->pixel_size)
        prove_refusal(rig, image_size_enforced, "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", "an image one pixel too wide",
                      create_and_release(rig, image->size + image->pixel_size, image), CL_INVALID_IMAGE_SIZE,
                      CL_INVALID_IMAGE_DESCRIPTOR);
    return TEST_PASS;
}
