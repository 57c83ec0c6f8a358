/* The conversion of a fill color to each listed format. */
#include <string.h>

#include "transfers/transfers.h"

DECLARE_RULE(image_fill_works);

enum { RED, GREEN, BLUE, ALPHA, COMPONENTS };
enum { WIDTH = 3 };

static const struct order {
    cl_channel_order order;
    bool is_srgb;
    size_t count;
    size_t components[COMPONENTS]; /* that each stored channel holds */
} orders[] = {
    { CL_R, false, 1, { RED } },
    { CL_A, false, 1, { ALPHA } },
    { CL_DEPTH, false, 1, { RED } },
    { CL_LUMINANCE, false, 1, { RED } },
    { CL_INTENSITY, false, 1, { RED } },
    { CL_RG, false, 2, { RED, GREEN } },
    { CL_RA, false, 2, { RED, ALPHA } },
    { CL_RGB, false, 3, { RED, GREEN, BLUE } },
    { CL_RGBx, false, 3, { RED, GREEN, BLUE } },
    { CL_RGBA, false, 4, { RED, GREEN, BLUE, ALPHA } },
    { CL_BGRA, false, 4, { BLUE, GREEN, RED, ALPHA } },
    { CL_ARGB, false, 4, { ALPHA, RED, GREEN, BLUE } },
    { CL_ABGR, false, 4, { ALPHA, BLUE, GREEN, RED } },
    { CL_sRGBA, true, 4, { RED, GREEN, BLUE, ALPHA } },
    { CL_sBGRA, true, 4, { BLUE, GREEN, RED, ALPHA } },
};

enum encoding { UNORM, SNORM, UNSIGNED, SIGNED, HALF, FLOAT };

static const struct data_type {
    cl_channel_type type;
    enum encoding encoding;
    unsigned bits[COMPONENTS]; /* of each channel of a packed type, from the highest; else only the first is set */
} data_types[] = {
    { CL_UNORM_INT8, UNORM, { 8 } },
    { CL_UNORM_INT16, UNORM, { 16 } },
    { CL_SNORM_INT8, SNORM, { 8 } },
    { CL_SNORM_INT16, SNORM, { 16 } },
    { CL_UNSIGNED_INT8, UNSIGNED, { 8 } },
    { CL_UNSIGNED_INT16, UNSIGNED, { 16 } },
    { CL_UNSIGNED_INT32, UNSIGNED, { 32 } },
    { CL_SIGNED_INT8, SIGNED, { 8 } },
    { CL_SIGNED_INT16, SIGNED, { 16 } },
    { CL_SIGNED_INT32, SIGNED, { 32 } },
    { CL_HALF_FLOAT, HALF, { 16 } },
    { CL_FLOAT, FLOAT, { 32 } },
    { CL_UNORM_SHORT_565, UNORM, { 5, 6, 5 } },
    { CL_UNORM_SHORT_555, UNORM, { 5, 5, 5 } },
    { CL_UNORM_INT_101010, UNORM, { 10, 10, 10 } },
    { CL_UNORM_INT_101010_2, UNORM, { 10, 10, 10, 2 } },
};

/* A color in quarters of the format's range. Green is negative where the format has a sign. */
static const int quarters[COMPONENTS] = { 3, 1, 4, 2 };

/* The bits of 0 to 4 quarters. */
static const cl_uint srgb_quarters[] = { 0, 137, 188, 225, 255 };
static const cl_uint half_quarters[] = { 0, 0x3400, 0x3800, 0x3a00, 0x3c00 };
static const cl_uint float_quarters[] = { 0, 0x3e800000, 0x3f000000, 0x3f400000, 0x3f800000 };

struct format {
    const struct order *order;
    const struct data_type *type;
};

static bool is_negative(struct format format, size_t component)
{
    return component == GREEN && format.type->encoding != UNORM && format.type->encoding != UNSIGNED;
}

static cl_uint mask_of(unsigned bits)
{
    return (cl_uint)(((cl_ulong)1 << bits) - 1);
}

/* As a 32-bit number, in two's complement where it is a negative integer. */
static cl_uint stored_value(struct format format, size_t component, unsigned bits)
{
    enum encoding encoding = format.type->encoding;
    int share = quarters[component];
    cl_uint sign = is_negative(format, component) ? 1U << (bits - 1) : 0;
    if (encoding == HALF || encoding == FLOAT)
        return sign | (encoding == HALF ? half_quarters : float_quarters)[share];
    if (format.order->is_srgb && component != ALPHA)
        return srgb_quarters[share];
    cl_ulong largest = mask_of(encoding == SNORM || encoding == SIGNED ? bits - 1 : bits);
    cl_uint size = (cl_uint)((largest * (cl_ulong)share + 2) / 4);
    return sign ? 0 - size : size;
}

static void make_color(struct format format, cl_uint color[COMPONENTS])
{
    enum encoding encoding = format.type->encoding;
    for (size_t i = 0; i < COMPONENTS; i++) {
        cl_float value = (cl_float)(is_negative(format, i) ? -quarters[i] : quarters[i]) / 4;
        if (encoding == SIGNED || encoding == UNSIGNED)
            color[i] = stored_value(format, i, format.type->bits[0]);
        else
            memcpy(&color[i], &value, sizeof value);
    }
}

static cl_uint number_at(struct test_env env, const unsigned char *bytes, size_t size)
{
    bool is_little = device_fact(env.device, CL_DEVICE_ENDIAN_LITTLE);
    cl_uint number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[is_little ? size - 1 - i : i];
    return number;
}

static struct test_outcome holds_color(struct test_env env, struct format format, const unsigned char *pixel,
                                       size_t size)
{
    const unsigned *widths = format.type->bits;
    bool is_packed = widths[1] != 0;
    unsigned shift = widths[0] + widths[1] + widths[2] + widths[3];
    /* An embedded device may round toward zero. */
    cl_uint tolerance = format.type->encoding == UNORM || format.type->encoding == SNORM;
    for (size_t channel = 0; channel < format.order->count; channel++) {
        unsigned bits = widths[is_packed ? channel : 0];
        cl_uint seen = is_packed ? number_at(env, pixel, size) >> (shift -= bits) & mask_of(bits)
                                 : number_at(env, pixel + channel * bits / 8, bits / 8);
        cl_uint expected = stored_value(format, format.order->components[channel], bits) & mask_of(bits);
        if ((seen > expected ? seen - expected : expected - seen) > tolerance)
            return WRONG("stored channel %zu is 0x%x, not 0x%x", channel, seen, expected);
    }
    return OUTCOME_OK;
}

static struct test_outcome fill_middle_pixel(struct test_env env, struct format format, cl_image_format plain)
{
    const struct image_shape shape = { .type = CL_MEM_OBJECT_IMAGE2D, .extent = { WIDTH, 1, 1 } };
    const size_t origin[3] = { 1, 0, 0 };
    const size_t region[3] = { 1, 1, 1 };
    size_t size = format_pixel_size(plain);
    unsigned char *zeros = aligned_scratch(WIDTH * LARGEST_PIXEL_SIZE, LARGEST_PIXEL_SIZE);
    unsigned char *seen = new_host_memory(WIDTH * LARGEST_PIXEL_SIZE, 1);
    cl_uint *color = aligned_scratch(sizeof(cl_uint4), sizeof(cl_uint4));
    make_color(format, color);
    cl_mem image;
    TRY(create_image(env, CL_MEM_READ_ONLY, plain, shape, &image));
    TRY(write_pixels(env, image, NULL, WIDTH, zeros));
    TRY(clEnqueueFillImage(env.queue, image, color, origin, region, 0, NULL, NULL));
    TRY(read_pixels(env, image, NULL, WIDTH, seen));
    TRY(holds_color(env, format, seen + size, size));
    /* Some bits of these are undefined. */
    if (plain.image_channel_data_type == CL_UNORM_SHORT_555 || plain.image_channel_data_type == CL_UNORM_INT_101010)
        return OUTCOME_OK;
    memset(seen + size, 0, size);
    return same_bytes(zeros, seen, WIDTH * size, "the pixels beside the filled one");
}

TEST(image_fill_formats, .needs = "CL_VERSION_1_2", .setup = needs_images, .cost = 1,
     .summary = "A fill color is converted to each listed format")
{
    struct format_list listed;
    test_error(list_formats(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &listed), "listing image formats");
    bool tried = false;
    for (size_t i = 0; i < ARRAY_COUNT(orders) * ARRAY_COUNT(data_types); i++) {
        struct format format = { &orders[i / ARRAY_COUNT(data_types)], &data_types[i % ARRAY_COUNT(data_types)] };
        cl_image_format plain = { format.order->order, format.type->type };
        const unsigned *bits = format.type->bits;
        size_t packed_channels = (size_t)(bits[1] != 0) * (bits[3] ? 4 : 3);
        if (!format_list_has(listed, plain) || !format_pixel_size(plain) ||
            (packed_channels && packed_channels != format.order->count) ||
            (format.order->is_srgb && plain.image_channel_data_type != CL_UNORM_INT8))
            continue;
        tried = true;
        check_outcome(image_fill_works,
                      text("clEnqueueFillImage:%s:%s", token_text("cl_channel_order", plain.image_channel_order),
                           token_text("cl_channel_type", plain.image_channel_data_type)),
                      text("a pixel of %s with the color 0.75, 0.25 (negative if it can be), 1 and 0.5 of its range",
                           format_text(plain)),
                      fill_middle_pixel(test_env, format, plain));
    }
    return tried ? TEST_PASS : skip_test("the device lists no core format");
}
