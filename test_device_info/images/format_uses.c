/* Each listed image format gives an image, and a kernel reads and writes those that a version requires. */
#include <string.h>

#include "formats.h"

RULE(image_format_works, .level = MUST, .spec = "api#clGetSupportedImageFormats",
     .text = "An image of a listed format keeps its pixels, and a kernel reads and writes them in the right channels.");

RULE(image_format_created, .level = MUST, .spec = "api#clGetSupportedImageFormats",
     .text = "A format that is listed for an image type and a kind of access gives such an image.");

static const char *format_subject(cl_image_format format)
{
    return text("%s:%s", token_text("cl_channel_order", format.image_channel_order),
                token_text("cl_channel_type", format.image_channel_data_type));
}

/* An extension's format may ask more of an image, and one with a stencil comes only from OpenGL. */
static bool is_core_format(cl_image_format format)
{
    return format.image_channel_order >= CL_R && format.image_channel_order <= CL_ABGR &&
           format.image_channel_order != CL_DEPTH_STENCIL && format.image_channel_data_type >= CL_SNORM_INT8 &&
           format.image_channel_data_type <= CL_UNORM_INT_101010_2 && format.image_channel_data_type != CL_UNORM_INT24;
}

static struct test_outcome create_and_release(struct test_env env, cl_mem_flags access, cl_image_format format,
                                              struct image_shape shape)
{
    cl_mem image;
    TRY(create_image(env, access == CL_MEM_KERNEL_READ_AND_WRITE ? CL_MEM_READ_WRITE : access, format, shape, &image));
    return outcome_of(clReleaseMemObject(image));
}

/* Gives whether any format was tried. */
static bool create_listed(struct test_env env, struct image_use use, struct image_shape shape)
{
    struct format_list listed;
    bool tried = false;
    if (!succeeded(list_formats(env, use.access, use.type, &listed), "listing image formats"))
        return true;
    const char *step = text("a small %s", use.name);
    for (size_t i = 0; i < listed.count; i++) {
        if (!is_core_format(listed.items[i]))
            continue;
        tried = true;
        check_outcome(image_format_created, format_subject(listed.items[i]), step,
                      create_and_release(env, use.access, listed.items[i], shape));
    }
    return tried;
}

static struct image_shape small_shape(cl_mem_object_type type, cl_mem buffer)
{
    bool solid = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool line = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    return (struct image_shape){ .type = type,
                                 .extent = { 4, line ? 1 : 2, solid ? 2 : 1 },
                                 .buffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? buffer : NULL };
}

TEST(image_formats_created, .setup = needs_images, .cost = 1,
     .summary = "Each listed format gives an image, for each type and access")
{
    /* Far more than the pixels need, since a driver may pad them. */
    enum { BUFFER_SIZE = 1 << 16 };
    cl_mem buffer;
    test_error(new_buffer(test_env, BUFFER_SIZE, NULL, &buffer), "creating a small buffer");

    bool has_read_and_write = device_fact(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) > 0;
    bool tried = false;
    struct image_use uses[MOST_IMAGE_USES];
    for (size_t i = 0, count = image_uses(test_env, uses); i < count; i++) {
        if (uses[i].access != CL_MEM_KERNEL_READ_AND_WRITE || has_read_and_write)
            tried |= create_listed(test_env, uses[i], small_shape(uses[i].type, buffer));
    }
    return tried ? TEST_PASS : skip_test("the device lists no core format");
}

/* In a row of four pixels, pixel n has channel n at 1 and the others at 0: values that every format holds exactly. */
enum { PIXELS = 4, LARGEST_ROW = PIXELS * sizeof(cl_uint4) };

static size_t fill_row(struct test_env env, const struct channel_order *order, const struct data_type *type,
                       unsigned char *row)
{
    const cl_uchar byte = (cl_uchar)type->one;
    const cl_ushort half = (cl_ushort)type->one;
    const void *one = type->size == 1 ? &byte : type->size == 2 ? (const void *)&half : &type->one;
    for (size_t channel = 0; channel < order->count; channel++)
        memcpy(row + (channel * order->count + channel) * type->size, one, type->size);
    exchange_byte_order(env.device, row, type->size, PIXELS * order->count);
    return PIXELS * order->count * type->size;
}

static struct test_outcome copy_in_kernel(struct test_env env, cl_kernel kernel, const struct channel_order *order,
                                          enum reading reading, cl_mem from, cl_mem to)
{
    cl_uint words[4 * PIXELS + 2] = { [4 * PIXELS] = reading, PIXELS };
    TRY(clSetKernelArg(kernel, 1, sizeof(cl_mem), &from));
    TRY(clSetKernelArg(kernel, 2, sizeof(cl_mem), &to));
    TRY(run_on_words(env, kernel, words, ARRAY_COUNT(words)));
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        for (size_t component = 0; component < 4; component++) {
            /* An alpha that is not stored reads as 1. */
            cl_uint expected =
                (pixel < order->count && order->components[pixel] == component) || (component == 3 && order->count < 4);
            if (words[4 * pixel + component] != expected)
                return WRONG_BYTES(&words[4 * pixel + component], &expected, sizeof expected,
                                   "a kernel reads component %zu of pixel %zu as %u, not %u", component, pixel,
                                   words[4 * pixel + component], expected);
        }
    }
    return OUTCOME_OK;
}

/* Writing sRGB is optional. */
static cl_image_format written_format(cl_image_format format)
{
    if (format.image_channel_order == CL_sRGBA)
        format.image_channel_order = CL_RGBA;
    return format;
}

static struct test_outcome use_format(struct test_env env, cl_kernel kernel, const struct channel_order *order,
                                      const struct data_type *type)
{
    const struct image_shape shape = { .type = CL_MEM_OBJECT_IMAGE2D, .extent = { PIXELS, 1, 1 } };
    cl_image_format format = { order->order, type->type };
    unsigned char sent[LARGEST_ROW] = { 0 };
    unsigned char received[LARGEST_ROW] = { 0 };
    size_t size = fill_row(env, order, type, sent);
    cl_mem image;
    TRY(create_image(env, CL_MEM_READ_ONLY, format, shape, &image));
    TRY(write_pixels(env, image, NULL, PIXELS, sent));
    /* A depth image is another type in a kernel. */
    if (kernel && order->order != CL_DEPTH) {
        cl_mem copy;
        TRY(create_image(env, CL_MEM_WRITE_ONLY, written_format(format), shape, &copy));
        TRY(copy_in_kernel(env, kernel, order, type->reading, image, copy));
        /* The conversion from sRGB is not exact. */
        if (order->order != CL_sRGBA)
            image = copy;
    }
    TRY(read_pixels(env, image, NULL, PIXELS, received));
    return same_bytes(sent, received, size, "the pixels read back");
}

TEST(image_formats_work, .setup = needs_images, .cost = 2, .shares_builds = true,
     .summary = "A kernel reads and writes the required image formats")
{
    struct format_list readable;
    struct format_list writable;
    test_error(list_formats(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &readable), "listing image formats");
    test_error(list_formats(test_env, CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D, &writable), "listing image formats");
    cl_kernel kernel = NULL;
    if (has_compiler(test_env) && !image_kernel(test_env, "copy_row", &kernel))
        return TEST_PASS;

    bool tried = false;
    for (size_t i = 0; i < ARRAY_COUNT(orders); i++) {
        for (size_t j = 0; j < ARRAY_COUNT(data_types); j++) {
            cl_image_format format = { orders[i].order, data_types[j].type };
            if (!is_ever_required(orders[i].order, &data_types[j]) || !format_list_has(readable, format) ||
                !format_list_has(writable, written_format(format)))
                continue;
            tried = true;
            check_outcome(image_format_works, format_subject(format), text("an image of %s", format_text(format)),
                          use_format(test_env, kernel, &orders[i], &data_types[j]));
        }
    }
    return tried ? TEST_PASS : skip_test("the device lists none of the required formats");
}
