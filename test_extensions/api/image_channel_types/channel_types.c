/* The channel types that extensions add, by the bits that a fill leaves in a pixel. */
#include <string.h>

#include "testlib.h"

#define PACKED "cl_ext_image_unorm_int_2_101010"
#define PADDED "cl_ext_image_unsigned_10x6_12x4_14x2"

RULE(channel_type_layout, .level = MUST, .spec = "api#image-channel-data-types-table", .binds = PACKED " and " PADDED,
     .text = "A pixel of a listed format has the size and the bit positions of its channel type.");

static const struct channel_type {
    const char *extension;
    cl_channel_type type;
    unsigned bits; /* at the top of 16; 0 for the packed type */
    bool is_normalized;
} channel_types[] = {
    { PACKED, CL_UNORM_INT_2_101010_EXT, 0, true }, { PADDED, CL_UNSIGNED_INT10X6_EXT, 10, false },
    { PADDED, CL_UNSIGNED_INT12X4_EXT, 12, false }, { PADDED, CL_UNSIGNED_INT14X2_EXT, 14, false },
    { PADDED, CL_UNORM_INT10X6_EXT, 10, true },     { PADDED, CL_UNORM_INT12X4_EXT, 12, true },
    { PADDED, CL_UNORM_INT14X2_EXT, 14, true },
};

/* Lights one channel, the most that it can hold or, for integers, 0x155. No rounding can change those. */
static struct test_outcome channel_is_placed(struct test_env env, const struct channel_type *type, cl_mem image,
                                             size_t channels, size_t lit)
{
    static const cl_uint packed_masks[] = { 0x3FFU, 0x3FFU << 10, 0x3FFU << 20, 3U << 30 };
    const size_t origin[] = { 0, 0, 0 };
    const size_t one[] = { 1, 1, 1 };
    cl_float floats[4] = { 0 };
    cl_uint integers[4] = { 0 };
    floats[lit] = 1;
    integers[lit] = 0x155;
    union {
        cl_uint packed;
        cl_ushort padded[4];
    } pixel = { .padded = { 0 } };
    TRY(clEnqueueFillImage(env.queue, image, type->is_normalized ? (void *)floats : (void *)integers, origin, one, 0,
                           NULL, NULL));
    TRY(read_pixels(env, image, NULL, 1, &pixel));
    if (type->bits == 0) {
        exchange_byte_order(env.device, &pixel, sizeof pixel.packed, 1);
        return pixel.packed == packed_masks[lit]
                   ? OUTCOME_OK
                   : WRONG("0x%08X for %c alone, not 0x%08X", pixel.packed, "RGBA"[lit], packed_masks[lit]);
    }
    exchange_byte_order(env.device, &pixel, sizeof *pixel.padded, channels);
    for (size_t i = 0; i < channels; i++) {
        unsigned expected = i != lit ? 0 : type->is_normalized ? (1U << type->bits) - 1 : integers[lit];
        unsigned seen = (unsigned)pixel.padded[i] >> (16 - type->bits);
        if (seen != expected)
            return WRONG("0x%X in the top %u bits of channel %zu, not 0x%X", seen, type->bits, i, expected);
    }
    return OUTCOME_OK;
}

static struct test_outcome has_layout(struct test_env env, const struct channel_type *type, cl_image_format format)
{
    size_t channels = format.image_channel_order == CL_R ? 1 : format.image_channel_order == CL_RG ? 2 : 4;
    size_t size = 0;
    cl_mem image;
    TRY(create_image(env, CL_MEM_READ_ONLY, format,
                     (struct image_shape){ CL_MEM_OBJECT_IMAGE2D, .extent = { 4, 1, 1 } }, &image));
    TRY(clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof size, &size, NULL));
    if (size != (type->bits ? channels * sizeof(cl_ushort) : sizeof(cl_uint)))
        return WRONG("its CL_IMAGE_ELEMENT_SIZE is %zu", size);
    for (size_t lit = 0; lit < channels; lit++)
        TRY(channel_is_placed(env, type, image, channels, lit));
    return OUTCOME_OK;
}

static void add_channel_types(struct name_set *extensions)
{
    name_set_split(extensions, PACKED " " PADDED, " ");
}

TEST(image_channel_types, .needs = "CL_VERSION_1_2+(" PACKED "," PADDED ")", .setup = needs_images, .cost = 1,
     .exercises = add_channel_types, .summary = "The channel types of extensions put each channel in its bits")
{
    static const cl_channel_order orders[] = { CL_ABGR, CL_R, CL_RG, CL_RGBA };
    size_t tried = 0;
    for (const struct channel_type *type = channel_types; type < channel_types + ARRAY_COUNT(channel_types); type++) {
        for (size_t i = 0; i < ARRAY_COUNT(orders); i++) {
            const cl_image_format format = { orders[i], type->type };
            if ((orders[i] == CL_ABGR) != (type->bits == 0) || !device_has_extension(device, type->extension) ||
                !lists_format(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, format))
                continue;
            tried++;
            note_exercised(type->extension);
            check_outcome(channel_type_layout, token_text("cl_channel_type", type->type),
                          text("a fill of each channel of %s", format_text(format)),
                          has_layout(test_env, type, format));
        }
    }
    return tried ? TEST_PASS : skip_test("the device lists no format of these channel types");
}
