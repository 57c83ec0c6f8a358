/* Mipmapped images, as the host makes, fills, copies and maps them, and their samplers. */
#include <string.h>

#include "testlib.h"

#define MIPMAPS "cl_khr_mipmap_image"

RULE(mipmap_works, .level = MUST, .spec = "api#image-mipmap-access", .binds = MIPMAPS,
     .text = "A mipmapped image reports its levels, each half the size of the one before. A command reaches the level "
             "that follows the coordinates of its origin, and no other.");
RULE(mipmap_errors, .level = MUST, .spec = "api#image-mipmap-access", .binds = MIPMAPS,
     .text = "A command refuses a level that the image lacks, and a region beyond its level.");
RULE(mipmap_unclear, .level = SHOULD, .spec = "api#clCreateImage", .binds = MIPMAPS,
     .text =
         "No mipmapped image should be made from host memory. The text forbids the call, and lists no error for it.");
RULE(mipmap_sampler_works, .level = MUST, .spec = "api#clCreateSamplerWithProperties", .binds = MIPMAPS,
     .text = "A sampler is made with each mipmap filter.");

#define NO_EVENTS 0, NULL, NULL

enum { LEVELS = 3, MOST_BYTES = 13 * 10 * 9 * PLAIN_PIXEL_SIZE };

struct mip_level {
    size_t origin[4];
    size_t region[3];
    size_t size;
    unsigned char *expected;
};

struct mipmap {
    cl_mem image;
    /* One more, which the image lacks. */
    struct mip_level levels[LEVELS + 1];
};

static cl_image_desc describe(cl_mem_object_type type, struct mipmap *mipmap)
{
    static const size_t extent[] = { 13, 10, 9 };
    bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    size_t axes = image_axes(type);
    for (size_t number = 0; number <= LEVELS; number++) {
        struct mip_level *level = &mipmap->levels[number];
        *level = (struct mip_level){ .size = PLAIN_PIXEL_SIZE, .expected = new_pattern(MOST_BYTES, (cl_uint)number) };
        level->origin[axes] = number;
        for (size_t axis = 0; axis < 3; axis++) {
            level->region[axis] = axis >= axes ? 1 : is_array && axis == axes - 1 ? 2 : extent[axis] >> number;
            level->size *= level->region[axis];
        }
    }
    const size_t *base = mipmap->levels[0].region;
    cl_image_desc description =
        image_description((struct image_shape){ type, .extent = { base[0], base[1], base[2] } });
    description.num_mip_levels = LEVELS;
    return description;
}

static struct test_outcome holds_expected(struct test_env env, const struct mipmap *mipmap)
{
    for (size_t number = 0; number < LEVELS; number++) {
        const struct mip_level *level = &mipmap->levels[number];
        void *seen = scratch(level->size);
        TRY(clEnqueueReadImage(env.queue, mipmap->image, CL_TRUE, level->origin, level->region, 0, 0, seen, NO_EVENTS));
        TRY(same_bytes(level->expected, seen, level->size, text("level %zu", number)));
    }
    return OUTCOME_OK;
}

static struct test_outcome new_mipmap(struct test_env env, cl_mem_object_type type, struct mipmap *mipmap)
{
    cl_int error;
    cl_uint count = 0;
    const cl_image_desc description = describe(type, mipmap);
    mipmap->image = clCreateImage(env.context, CL_MEM_READ_ONLY, &PLAIN_FORMAT, &description, NULL, &error);
    TRY(error);
    TRY(clGetImageInfo(mipmap->image, CL_IMAGE_NUM_MIP_LEVELS, sizeof count, &count, NULL));
    if (count != LEVELS)
        return WRONG("its CL_IMAGE_NUM_MIP_LEVELS is %u, not %d", count, LEVELS);
    for (const struct mip_level *level = mipmap->levels; level < mipmap->levels + LEVELS; level++)
        TRY(clEnqueueWriteImage(env.queue, mipmap->image, CL_TRUE, level->origin, level->region, 0, 0, level->expected,
                                NO_EVENTS));
    return holds_expected(env, mipmap);
}

enum command { READ, WRITE, FILL, COPY_FROM, COPY_TO, TO_BUFFER, FROM_BUFFER, MAP, COMMAND_COUNT };
static const char *const command_names[] = { "clEnqueueReadImage",
                                             "clEnqueueWriteImage",
                                             "clEnqueueFillImage",
                                             "clEnqueueCopyImage:source",
                                             "clEnqueueCopyImage:destination",
                                             "clEnqueueCopyImageToBuffer",
                                             "clEnqueueCopyBufferToImage",
                                             "clEnqueueMapImage" };

static const cl_uchar new_pixel[PLAIN_PIXEL_SIZE] = { 1, 2, 3, 4 };

/* Stores new_pixel in the first pixel of a level, or fetches that into `pixel`. A copy's other end is the second pixel
   of level 0, so that the regions differ in more than their level. The buffer holds new_pixel. */
static cl_int use_pixel(struct test_env env, const struct mipmap *mipmap, enum command command, size_t number,
                        cl_mem buffer, void *pixel)
{
    static const size_t one[] = { 1, 1, 1 };
    static const cl_uint color[] = { 1, 2, 3, 4 };
    const size_t *at = mipmap->levels[number].origin;
    static const size_t base[4] = { 1 };
    cl_mem image = mipmap->image;
    size_t pitches[2];
    cl_int error;
    switch (command) {
    case READ:
        return clEnqueueReadImage(env.queue, image, CL_TRUE, at, one, 0, 0, pixel, NO_EVENTS);
    case WRITE:
        return clEnqueueWriteImage(env.queue, image, CL_TRUE, at, one, 0, 0, new_pixel, NO_EVENTS);
    case FILL:
        return clEnqueueFillImage(env.queue, image, color, at, one, NO_EVENTS);
    case COPY_FROM:
        return clEnqueueCopyImage(env.queue, image, image, at, base, one, NO_EVENTS);
    case COPY_TO:
        return clEnqueueCopyImage(env.queue, image, image, base, at, one, NO_EVENTS);
    case TO_BUFFER:
        error = clEnqueueCopyImageToBuffer(env.queue, image, buffer, at, one, 0, NO_EVENTS);
        return error != CL_SUCCESS
                   ? error
                   : clEnqueueReadBuffer(env.queue, buffer, CL_TRUE, 0, PLAIN_PIXEL_SIZE, pixel, NO_EVENTS);
    case FROM_BUFFER:
        return clEnqueueCopyBufferToImage(env.queue, buffer, image, 0, at, one, NO_EVENTS);
    default: {
        void *mapped = clEnqueueMapImage(env.queue, image, CL_TRUE, CL_MAP_READ, at, one, &pitches[0], &pitches[1],
                                         NO_EVENTS, &error);
        if (error != CL_SUCCESS)
            return error;
        memcpy(pixel, mapped, PLAIN_PIXEL_SIZE);
        return clEnqueueUnmapMemObject(env.queue, image, mapped, NO_EVENTS);
    }
    }
}

static struct test_outcome reaches_level(struct test_env env, cl_mem_object_type type, enum command command)
{
    struct mipmap mipmap;
    cl_mem buffer;
    cl_uchar pixel[PLAIN_PIXEL_SIZE] = { 0 };
    TRY(new_mipmap(env, type, &mipmap));
    TRY(new_buffer(env, sizeof new_pixel, new_pixel, &buffer));
    TRY(use_pixel(env, &mipmap, command, LEVELS - 1, buffer, pixel));
    unsigned char *base = mipmap.levels[0].expected + PLAIN_PIXEL_SIZE;
    unsigned char *last = mipmap.levels[LEVELS - 1].expected;
    if (command == READ || command == TO_BUFFER || command == MAP)
        TRY(same_bytes(last, pixel, sizeof pixel, "the first pixel of the last level"));
    else
        memcpy(command == COPY_FROM ? base : last,
               command == COPY_FROM ? last
               : command == COPY_TO ? base
                                    : new_pixel,
               sizeof pixel);
    return holds_expected(env, &mipmap);
}

/* A level that the image lacks is outside its bounds too, so either code passes. */
static struct test_outcome check_refusals(struct test_env env, cl_mem_object_type type, struct mipmap *mipmap)
{
    const char *name = image_type_name(type);
    void *pixels = scratch(MOST_BYTES);
    cl_mem buffer;
    TRY(new_buffer(env, sizeof new_pixel, new_pixel, &buffer));
    for (enum command command = 0; command < COMMAND_COUNT; command++)
        expect_error(mipmap_errors, text("%s:%s", command_names[command], name), "the level after the last",
                     use_pixel(env, mipmap, command, LEVELS, buffer, pixels), CL_INVALID_MIP_LEVEL, CL_INVALID_VALUE);
    struct mip_level wide = mipmap->levels[1];
    wide.region[0]++;
    expect_error(
        mipmap_errors, text("clEnqueueReadImage:%s:region", name), "a region that is a pixel wider than its level",
        clEnqueueReadImage(env.queue, mipmap->image, CL_TRUE, wide.origin, wide.region, 0, 0, pixels, NO_EVENTS),
        CL_INVALID_VALUE);
    cl_int error;
    const cl_image_desc description = describe(type, mipmap);
    expect_error(mipmap_unclear, text("clCreateImage:%s", name), "a mipmapped image with CL_MEM_COPY_HOST_PTR",
                 CREATING(clCreateImage(env.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &PLAIN_FORMAT,
                                        &description, scratch(2 * MOST_BYTES), &error),
                          error),
                 CL_INVALID_VALUE, CL_INVALID_HOST_PTR, CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_OPERATION,
                 CL_INVALID_MIP_LEVEL);
    return OUTCOME_OK;
}

static cl_int create_sampler(struct test_env env, cl_filter_mode filter)
{
    const cl_sampler_properties properties[] = { CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, CL_SAMPLER_MIP_FILTER_MODE_KHR,
                                                 filter, 0 };
    cl_int error;
    clCreateSamplerWithProperties(env.context, properties, &error);
    return error;
}

TEST(mipmaps, .needs = MIPMAPS "+CL_VERSION_1_2", .setup = needs_images, .cost = 1,
     .summary = "Each image command reaches one level of a mipmapped image of each type")
{
    for (size_t i = 0; i < IMAGE_TYPE_COUNT; i++) {
        cl_mem_object_type type = every_image_type[i];
        struct mipmap mipmap = { 0 };
        if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER || !has_image_type(test_env, type) ||
            !lists_format(test_env, CL_MEM_READ_ONLY, type, PLAIN_FORMAT) ||
            !check_outcome(mipmap_works, image_type_name(type), "three levels, each written and read",
                           new_mipmap(test_env, type, &mipmap)))
            continue;
        for (enum command command = 0; command < COMMAND_COUNT; command++)
            check_outcome(mipmap_works, text("%s:%s", command_names[command], image_type_name(type)),
                          "a pixel of the last level", reaches_level(test_env, type, command));
        succeeded(check_refusals(test_env, type, &mipmap), "creating a buffer");
    }
    for (cl_filter_mode filter = CL_FILTER_NEAREST;
         filter <= CL_FILTER_LINEAR && device_version(device) >= OPENCL_VERSION(2, 0); filter++)
        check_outcome(mipmap_sampler_works, "CL_SAMPLER_MIP_FILTER_MODE_KHR",
                      text("a sampler with %s", token_text("cl_filter_mode", filter)),
                      create_sampler(test_env, filter));
    return TEST_PASS;
}
