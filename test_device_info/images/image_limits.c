/* Each dimension of each image type at its limit, and the alignments of a 2D image of a buffer. */
#include <string.h>

#include "image_commands.h"

SHARED_RULE(image_size_enforced, .level = MUST, .spec = "api#clCreateImage",
            .text = "An image that exceeds a limit of the device, or breaks its pitch alignment, is refused with the "
                    "specified error.");

DECLARE_RULE(large_range_works);

enum { AXES = 3, LONGEST = 1 << 20 };

/* In the order of the parameters of the kernel read_pixel. */
static const struct image_type {
    cl_mem_object_type type;
    const char *c_type;
    cl_uint limits[AXES]; /* 0 past its last axis */
} types[] = {
    { CL_MEM_OBJECT_IMAGE2D, "image2d_t", { CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT } },
    { CL_MEM_OBJECT_IMAGE3D,
      "image3d_t",
      { CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH } },
    { CL_MEM_OBJECT_IMAGE1D, "image1d_t", { CL_DEVICE_IMAGE2D_MAX_WIDTH } },
    { CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", { CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE } },
    { CL_MEM_OBJECT_IMAGE2D_ARRAY,
      "image2d_array_t",
      { CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE } },
};

/* One kernel reads a pixel of any type. The types that are not being checked get a small image. */
struct reader {
    struct test_env env;
    cl_kernel kernel; /* NULL without a compiler */
    cl_uint arguments[ARRAY_COUNT(types)];
    cl_mem small_images[ARRAY_COUNT(types)];
};

/* `length` along one axis, and 2 along the type's others. */
static struct image_shape stretched(const struct image_type *type, size_t axis, size_t length)
{
    struct image_shape shape = { .type = type->type };
    for (size_t i = 0; i < AXES; i++)
        shape.extent[i] = type->limits[i] ? 2 : 1;
    shape.extent[axis] = length;
    return shape;
}

static struct test_outcome create_small_images(struct reader *reader)
{
    cl_uint argument = 1;
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        if (!has_image_type(reader->env, types[i].type))
            continue;
        TRY(create_image(reader->env, CL_MEM_READ_ONLY, PLAIN_FORMAT, stretched(&types[i], 0, 2),
                         &reader->small_images[i]));
        reader->arguments[i] = argument++;
    }
    return OUTCOME_OK;
}

static struct test_outcome read_in_kernel(const struct reader *reader, size_t type_index, cl_mem image,
                                          const size_t *at, const unsigned char *expected)
{
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        if (reader->small_images[i])
            TRY(clSetKernelArg(reader->kernel, reader->arguments[i], sizeof(cl_mem),
                               i == type_index ? &image : &reader->small_images[i]));
    }
    cl_uint words[8] = { (cl_uint)at[0], (cl_uint)at[1], (cl_uint)at[2], (cl_uint)type_index };
    TRY(run_on_words(reader->env, reader->kernel, words, ARRAY_COUNT(words)));
    unsigned char seen[PLAIN_PIXEL_SIZE];
    for (size_t channel = 0; channel < PLAIN_PIXEL_SIZE; channel++)
        seen[channel] = (unsigned char)words[4 + channel];
    return same_bytes(expected, seen, PLAIN_PIXEL_SIZE, "the last pixel, as a kernel sees it");
}

/* A pixel of either size whose channels have the values of a plain one. */
static void widen(struct test_env env, const unsigned char *plain, size_t pixel_size, void *pixel)
{
    cl_uint wide[PLAIN_PIXEL_SIZE] = { plain[0], plain[1], plain[2], plain[3] };
    exchange_byte_order(env.device, wide, sizeof *wide, ARRAY_COUNT(wide));
    memcpy(pixel, pixel_size == sizeof wide ? (const void *)wide : plain, pixel_size);
}

/* It makes the image. */
static struct test_outcome use_corners(const struct reader *reader, size_t type_index, struct large_image *large)
{
    struct test_env env = reader->env;
    const size_t *extent = large->shape.extent;
    const size_t last[AXES] = { extent[0] - 1, extent[1] - 1, extent[2] - 1 };
    unsigned char plain[2][PLAIN_PIXEL_SIZE];
    unsigned char sent[2][LARGEST_PIXEL_SIZE] = { { 0 } };
    unsigned char received[2][LARGEST_PIXEL_SIZE] = { { 0 } };
    fill_pattern(plain, sizeof plain, (cl_uint)(large->shape.type + last[0] + 2 * last[1] + 3 * last[2]));
    for (size_t i = 0; i < 2; i++)
        widen(env, plain[i], large->pixel_size, sent[i]);
    TRY(create_image(env, CL_MEM_READ_ONLY, large->format, large->shape, &large->image));
    TRY(write_pixels(env, large->image, last, 1, sent[1]));
    TRY(write_pixels(env, large->image, NULL, 1, sent[0]));
    TRY(read_pixels(env, large->image, NULL, 1, received[0]));
    TRY(read_pixels(env, large->image, last, 1, received[1]));
    TRY(same_bytes(sent, received, sizeof sent, "the first and the last pixel, read back"));
    return reader->kernel ? read_in_kernel(reader, type_index, large->image, last, plain[1]) : OUTCOME_OK;
}

/* So that no limit is blamed for what goes wrong at any size. */
static bool reads_small_image(const struct reader *reader, size_t type_index)
{
    const struct image_type *type = &types[type_index];
    struct large_image small = { NULL, PLAIN_FORMAT, PLAIN_PIXEL_SIZE, stretched(type, 0, 2), true };
    return check_outcome(capability_works, text("CL_DEVICE_IMAGE_SUPPORT:%s", type->c_type),
                         text("a small %s", type->c_type), use_corners(reader, type_index, &small));
}

static void check_axis(const struct reader *reader, size_t type_index, size_t axis)
{
    struct test_env env = reader->env;
    const struct image_type *type = &types[type_index];
    cl_uint query = type->limits[axis];
    /* The other axes make it up to four pixels thick, and no image may exceed the largest allocation. */
    cl_ulong room = device_fact(env.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) / (4 * PLAIN_PIXEL_SIZE);
    size_t length = limit_within(env, query, room < LONGEST ? room : LONGEST, "a longer image takes too much memory");
    if (length < 2)
        return;
    struct large_image large = { NULL, PLAIN_FORMAT, PLAIN_PIXEL_SIZE, stretched(type, axis, length), true };
    const char *name = text("the largest %s", type->c_type);
    if (check_limit(env, query, name,
                    if_large(env, tiled_size(large.shape, PLAIN_PIXEL_SIZE), use_corners(reader, type_index, &large))))
        check_image_commands(env, &rule_limit_holds, claim_name(env, query), name, large);
    if (large.image)
        clReleaseMemObject(large.image);
    if (length == device_fact(env.device, query))
        expect_error(
            image_size_enforced, claim_name(env, query), text("an %s one past the limit", type->c_type),
            TOO_LARGE(create_image(env, CL_MEM_READ_ONLY, PLAIN_FORMAT, stretched(type, axis, length + 1), NULL)),
            CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR);
}

/* A driver with REQUIREMENTS may need more than the rows' own bytes. */
static size_t buffer_size_for(struct test_env env, struct image_shape shape)
{
    size_t size = shape.row_pitch * shape.extent[1];
    size_t needed = 0;
    if (!device_has_extension(env.device, REQUIREMENTS) ||
        ask_requirement(env, PLAIN_FORMAT, shape, CL_IMAGE_REQUIREMENTS_SIZE_EXT, &needed) != CL_SUCCESS)
        return size;
    return needed > size && needed <= LONGEST * LARGEST_PIXEL_SIZE ? needed : size;
}

/* Two rows in a buffer over host memory. That starts at an odd multiple of `base` pixels, so it is no better aligned
   than it has to be. */
static cl_int create_over_buffer(struct test_env env, size_t base, size_t pitch, unsigned char **pixels, cl_mem *image)
{
    size_t offset = base * PLAIN_PIXEL_SIZE;
    struct image_shape shape = {
        CL_MEM_OBJECT_IMAGE2D, { pitch > 1 ? pitch - 1 : 1, 2, 1 }, NULL, pitch * PLAIN_PIXEL_SIZE
    };
    size_t size = buffer_size_for(env, shape);
    *pixels = (unsigned char *)aligned_scratch(offset + size, 2 * offset) + offset;
    fill_pattern(*pixels, size, 2);
    cl_int error;
    shape.buffer = clCreateBuffer(env.context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size, *pixels, &error);
    return error != CL_SUCCESS ? error : create_image(env, CL_MEM_READ_ONLY, PLAIN_FORMAT, shape, image);
}

static struct test_outcome use_image_of_buffer(const struct reader *reader, size_t base, size_t pitch)
{
    const size_t second_row[AXES] = { 0, 1, 0 };
    unsigned char *pixels;
    unsigned char seen[PLAIN_PIXEL_SIZE] = { 0 };
    cl_mem image = NULL;
    TRY(create_over_buffer(reader->env, base, pitch, &pixels, &image));
    TRY(read_pixels(reader->env, image, second_row, 1, seen));
    const unsigned char *expected = pixels + pitch * PLAIN_PIXEL_SIZE;
    TRY(same_bytes(expected, seen, sizeof seen, "a pixel of the second row"));
    return reader->kernel ? read_in_kernel(reader, 0, image, second_row, expected) : OUTCOME_OK;
}

static void check_image_of_buffer(const struct reader *reader)
{
    struct test_env env = reader->env;
    /* With REQUIREMENTS each format has alignments of its own, and the device's bound them in the largest pixels. */
    bool by_format = device_has_extension(env.device, REQUIREMENTS);
    size_t scale = by_format ? LARGEST_PIXEL_SIZE / PLAIN_PIXEL_SIZE : 1;
    size_t pitch = scale * (size_t)device_fact(env.device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
    size_t base = scale * (size_t)device_fact(env.device, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT);
    if (pitch == 0 || base == 0)
        return;
    if (pitch > device_fact(env.device, CL_DEVICE_IMAGE2D_MAX_WIDTH) || pitch > LONGEST || base > LONGEST) {
        log_info("no 2D image of a buffer is tried: its alignments are too large");
        return;
    }
    note_exercised("cl_khr_image2d_from_buffer");
    if (!check_limit(env, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "an image of a buffer at the least pitch and base alignment",
                     use_image_of_buffer(reader, base, pitch)))
        return;
    unsigned char *pixels;
    if (pitch > 1 && !by_format)
        expect_error(image_size_enforced, "CL_DEVICE_IMAGE_PITCH_ALIGNMENT", "a row pitch one pixel off",
                     create_over_buffer(env, base, pitch + 1, &pixels, NULL), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                     CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE);
}

/* Where it fails, that has its finding. */
static bool prepare_reader(struct test_env env, struct reader *reader)
{
    *reader = (struct reader){ .env = env };
    return check_outcome(capability_works, "CL_DEVICE_IMAGE_SUPPORT", "a small image of each type",
                         create_small_images(reader)) &&
           (!has_compiler(env) || image_kernel(env, "read_pixel", &reader->kernel));
}

static void add_image_extensions(struct name_set *extensions)
{
    name_set_split(extensions, "cl_khr_image2d_from_buffer", " ");
}

TEST(image_limits, .setup = needs_images, .exercises = add_image_extensions, .cost = 2, .shares_builds = true,
     .summary = "Each image type works at the limit of each dimension, and not past it")
{
    struct reader reader;
    if (!prepare_reader(test_env, &reader))
        return TEST_PASS;
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        if (!has_image_type(test_env, types[i].type))
            continue;
        struct reader of_type = reader;
        if (reader.kernel && !reads_small_image(&reader, i))
            of_type.kernel = NULL;
        for (size_t axis = 0; axis < AXES && types[i].limits[axis]; axis++)
            check_axis(&of_type, i, axis);
    }
    check_image_of_buffer(&reader);
    return TEST_PASS;
}

/* As wide and high as the limits and `size` allow. A type of three dimensions has many smaller slices. */
static struct image_shape shape_of_size(struct test_env env, const struct image_type *type, cl_ulong size)
{
    enum { SLICE_SIDE = 2048 };
    struct image_shape shape = { .type = type->type, .extent = { 1, 1, 1 } };
    cl_ulong pixels = size / LARGEST_PIXEL_SIZE;
    for (size_t axis = 0; axis < AXES && type->limits[axis]; axis++) {
        cl_ulong length = device_fact(env.device, type->limits[axis]);
        cl_ulong most = type->limits[2] && axis < 2 && pixels > SLICE_SIDE ? SLICE_SIDE : pixels;
        shape.extent[axis] = length == 0 ? 1 : (size_t)(length < most ? length : most);
        pixels /= shape.extent[axis];
    }
    return shape;
}

static void check_large_image(const struct reader *reader, size_t type_index, struct large_image large)
{
    struct test_env env = reader->env;
    const char *subject = types[type_index].c_type;
    const char *name = "an image of more than 2 GiB";
    if (check_outcome(large_range_works, subject, name, if_it_fits(use_corners(reader, type_index, &large))))
        check_image_commands(env, &rule_large_range_works, subject, name, large);
    /* The next image needs the room, and the kernel may hold on to its arguments. */
    if (reader->kernel)
        clSetKernelArg(reader->kernel, reader->arguments[type_index], sizeof(cl_mem),
                       &reader->small_images[type_index]);
    if (large.image)
        clReleaseMemObject(large.image);
}

TEST(large_images, .setup = needs_images, .cost = 1, .shares_builds = true,
     .summary = "Commands and kernels reach the last pixel of images of more than 2 GiB or 4 GiB")
{
    /* A quarter of the largest allocation is left for padding. */
    const cl_ulong past_32_bits = 4 * GIBIBYTE + GIBIBYTE / 8;
    cl_ulong size = device_fact(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 4 * 3;
    size = size < past_32_bits ? size : past_32_bits;
    if (size <= 2 * GIBIBYTE)
        return skip_test("the largest allocation leaves no room for an image of more than 2 GiB");
    test_error(needs_room(device, size, 0), "finding room");
    struct reader reader;
    if (!prepare_reader(test_env, &reader))
        return TEST_PASS;

    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        struct large_image large = {
            NULL, { CL_RGBA, CL_UNSIGNED_INT32 }, LARGEST_PIXEL_SIZE, shape_of_size(test_env, &types[i], size), false
        };
        const size_t *extent = large.shape.extent;
        if (has_image_type(test_env, types[i].type) &&
            (cl_ulong)extent[0] * extent[1] * extent[2] * LARGEST_PIXEL_SIZE > 2 * GIBIBYTE &&
            lists_format(test_env, CL_MEM_READ_ONLY, types[i].type, large.format))
            check_large_image(&reader, i, large);
    }
    return TEST_PASS;
}
