/* The image formats that a device must list, those that it must not, and that the listed ones work. */
#include <string.h>

#include "support/claims.h"

RULE(image_format_required, .level = MUST, .spec = "api#minimum-list-of-supported-image-formats",
     .text = "A device with images lists the formats that its version, profile and extensions require, for each image "
             "type and each kind of access.");

RULE(image_format_works, .level = MUST, .spec = "api#clGetSupportedImageFormats",
     .text = "An image of a listed format keeps its pixels, and a kernel reads and writes them in the right channels.");

RULE(image_format_created, .level = MUST, .spec = "api#clGetSupportedImageFormats",
     .text = "A format that is listed for an image type and a kind of access gives such an image.");

enum reading { AS_FLOAT, AS_INT, AS_UINT };

/* The tables of the specification that name a data type. */
enum { EVERY_VERSION = 1, VERSION_2X = 2, READ_AND_WRITE = 4, FOR_BGRA = 8, FOR_DEPTH = 16 };

static const struct data_type {
    cl_channel_type type;
    unsigned tables;
    size_t size;
    enum reading reading;
    cl_uint one; /* the bits that read as 1 */
} data_types[] = {
    { CL_UNORM_INT8, EVERY_VERSION | VERSION_2X | READ_AND_WRITE | FOR_BGRA, 1, AS_FLOAT, 0xff },
    { CL_UNORM_INT16, EVERY_VERSION | VERSION_2X | FOR_DEPTH, 2, AS_FLOAT, 0xffff },
    { CL_SNORM_INT8, VERSION_2X, 1, AS_FLOAT, 0x7f },
    { CL_SNORM_INT16, VERSION_2X, 2, AS_FLOAT, 0x7fff },
    { CL_SIGNED_INT8, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 1, AS_INT, 1 },
    { CL_SIGNED_INT16, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 2, AS_INT, 1 },
    { CL_SIGNED_INT32, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 4, AS_INT, 1 },
    { CL_UNSIGNED_INT8, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 1, AS_UINT, 1 },
    { CL_UNSIGNED_INT16, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 2, AS_UINT, 1 },
    { CL_UNSIGNED_INT32, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 4, AS_UINT, 1 },
    { CL_HALF_FLOAT, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 2, AS_FLOAT, 0x3c00 },
    { CL_FLOAT, EVERY_VERSION | VERSION_2X | READ_AND_WRITE | FOR_DEPTH, 4, AS_FLOAT, 0x3f800000 },
};

static const struct channel_order {
    cl_channel_order order;
    size_t count;
    size_t components[4]; /* where a kernel finds each stored channel */
} orders[] = {
    { CL_R, 1, { 0 } },
    { CL_RG, 2, { 0, 1 } },
    { CL_RGBA, 4, { 0, 1, 2, 3 } },
    { CL_BGRA, 4, { 2, 1, 0, 3 } },
    { CL_sRGBA, 4, { 0, 1, 2, 3 } },
    { CL_DEPTH, 1, { 0 } },
};

static const cl_mem_object_type image_types[] = { CL_MEM_OBJECT_IMAGE2D,       CL_MEM_OBJECT_IMAGE3D,
                                                  CL_MEM_OBJECT_IMAGE1D,       CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                                  CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY };
static const cl_mem_flags accesses[] = { CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE,
                                         CL_MEM_KERNEL_READ_AND_WRITE };

/* What decides the requirements, read once. */
struct image_support {
    cl_version version;
    bool embedded;
    bool full_2x;
    bool depth;
    bool read_and_write;
    bool writes_3d;
    bool writes_2d_array;
};

static struct image_support image_support(cl_device_id device)
{
    struct image_support support = { .version = device_version(device), .embedded = device_is_embedded(device) };
    bool is_2x = CL_VERSION_MAJOR(support.version) == 2;
    support.full_2x = is_2x && !support.embedded;
    support.depth = is_2x || device_has_extension(device, "cl_khr_depth_images");
    support.read_and_write = device_fact(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) > 0;
    support.writes_3d = support.full_2x || device_has_extension(device, "cl_khr_3d_image_writes");
    /* The texts of 2.x still leave these optional, though the unified one does not. */
    support.writes_2d_array = !support.embedded || support.version >= OPENCL_VERSION(3, 0) ||
                              device_has_extension(device, "cles_khr_2d_image_array_writes");
    return support;
}

/* Which data types this use of a channel order requires. */
static unsigned required_tables(const struct image_support *support, cl_mem_object_type type, cl_mem_flags access,
                                cl_channel_order order)
{
    bool writes = access != CL_MEM_READ_ONLY;
    if ((writes && type == CL_MEM_OBJECT_IMAGE3D && !support->writes_3d) ||
        (writes && type == CL_MEM_OBJECT_IMAGE2D_ARRAY && !support->writes_2d_array) ||
        (type == CL_MEM_OBJECT_IMAGE1D_BUFFER && support->version < OPENCL_VERSION(2, 0)))
        return 0;
    if (access == CL_MEM_KERNEL_READ_AND_WRITE)
        return support->read_and_write && !support->embedded && (order == CL_R || order == CL_RGBA) ? READ_AND_WRITE
                                                                                                    : 0;
    if (support->embedded)
        return order == CL_RGBA ? EVERY_VERSION : 0;
    switch (order) {
    case CL_RGBA:
        return support->full_2x ? VERSION_2X : EVERY_VERSION;
    case CL_BGRA:
        return FOR_BGRA;
    case CL_sRGBA:
        return support->full_2x && !writes && type != CL_MEM_OBJECT_IMAGE1D_BUFFER ? FOR_BGRA : 0;
    case CL_DEPTH:
        return support->depth && (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) ? FOR_DEPTH : 0;
    default:
        return support->full_2x ? VERSION_2X : 0;
    }
}

static const char *use_text(cl_mem_object_type type, cl_mem_flags access)
{
    return text("%s with %s", token_text("cl_mem_object_type", type), bits_text("cl_mem_flags", access));
}

/* The claim that brings the requirement. */
static const char *requiring_claim(cl_mem_object_type type, cl_mem_flags access, cl_channel_order order)
{
    if (order == CL_DEPTH)
        return "cl_khr_depth_images";
    if (access == CL_MEM_KERNEL_READ_AND_WRITE)
        return "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS";
    return type == CL_MEM_OBJECT_IMAGE3D && access != CL_MEM_READ_ONLY ? "cl_khr_3d_image_writes"
                                                                       : "CL_DEVICE_IMAGE_SUPPORT";
}

static void check_required(const struct image_support *support, cl_mem_object_type type, cl_mem_flags access,
                           struct format_list listed)
{
    for (size_t i = 0; i < ARRAY_COUNT(orders); i++) {
        unsigned tables = required_tables(support, type, access, orders[i].order);
        const char *missing = NULL;
        for (size_t j = 0; j < ARRAY_COUNT(data_types); j++) {
            cl_image_format format = { orders[i].order, data_types[j].type };
            if ((data_types[j].tables & tables) && !format_list_has(listed, format))
                missing = missing ? text("%s, %s", missing, format_text(format)) : format_text(format);
        }
        if (tables)
            check_that(image_format_required, requiring_claim(type, access, orders[i].order), !missing,
                       text("every required format for %s", use_text(type, access)), text("no %s", missing));
    }
}

static void check_absent(const struct image_support *support, cl_mem_object_type type, cl_mem_flags access,
                         struct format_list listed)
{
    bool no_read_and_write = access == CL_MEM_KERNEL_READ_AND_WRITE && !support->read_and_write;
    if (no_read_and_write || (type == CL_MEM_OBJECT_IMAGE3D && access != CL_MEM_READ_ONLY && !support->writes_3d))
        check_that(absent_capability_refused,
                   no_read_and_write ? "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS" : "cl_khr_3d_image_writes",
                   listed.count == 0, text("no format for %s", use_text(type, access)),
                   text("%zu formats", listed.count));
    if (support->depth)
        return;
    size_t at = 0;
    while (at < listed.count && listed.items[at].image_channel_order != CL_DEPTH)
        at++;
    check_that(absent_capability_refused, "cl_khr_depth_images", at == listed.count,
               text("no CL_DEPTH format for %s", use_text(type, access)), format_text(listed.items[at]));
}

TEST(image_format_lists, .summary = "The required image formats are listed, and none for an absent capability")
{
    if (!has_images(test_env))
        return skip_test(NO_IMAGES);
    if (device_type(device) & CL_DEVICE_TYPE_CUSTOM)
        return skip_test("no minimum binds a custom device");

    struct image_support support = image_support(device);
    for (size_t i = 0; i < ARRAY_COUNT(image_types); i++) {
        for (size_t j = 0; j < ARRAY_COUNT(accesses) && has_image_type(test_env, image_types[i]); j++) {
            if (accesses[j] == CL_MEM_KERNEL_READ_AND_WRITE && support.version < OPENCL_VERSION(2, 0))
                continue;
            struct format_list listed;
            test_error(list_formats(test_env, accesses[j], image_types[i], &listed), "listing image formats");
            check_required(&support, image_types[i], accesses[j], listed);
            if (support.version >= OPENCL_VERSION(3, 0))
                check_absent(&support, image_types[i], accesses[j], listed);
        }
    }
    return TEST_PASS;
}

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
static bool create_listed(struct test_env env, cl_mem_flags access, struct image_shape shape)
{
    struct format_list listed;
    bool tried = false;
    if (!succeeded(list_formats(env, access, shape.type, &listed), "listing image formats"))
        return true;
    const char *step = text("a small %s", use_text(shape.type, access));
    for (size_t i = 0; i < listed.count; i++) {
        if (!is_core_format(listed.items[i]))
            continue;
        tried = true;
        check_outcome(image_format_created, format_subject(listed.items[i]), step,
                      create_and_release(env, access, listed.items[i], shape));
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

TEST(image_formats_created, .cost = 1, .summary = "Each listed format gives an image, for each type and access")
{
    /* Far more than the pixels need, since a driver may pad them. */
    enum { BUFFER_SIZE = 1 << 16 };
    if (!has_images(test_env))
        return skip_test(NO_IMAGES);
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BUFFER_SIZE, NULL, &error);
    test_error(error, "creating a small buffer");

    bool has_read_and_write = device_fact(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) > 0;
    bool tried = false;
    for (size_t i = 0; i < ARRAY_COUNT(image_types); i++) {
        for (size_t j = 0; j < ARRAY_COUNT(accesses) && has_image_type(test_env, image_types[i]); j++) {
            if (accesses[j] != CL_MEM_KERNEL_READ_AND_WRITE || has_read_and_write)
                tried |= create_listed(test_env, accesses[j], small_shape(image_types[i], buffer));
        }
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
                return WRONG("a kernel reads component %zu of pixel %zu as %u, not %u", component, pixel,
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

TEST(image_formats_work, .cost = 2, .shares_builds = true,
     .summary = "A kernel reads and writes the required image formats")
{
    if (!has_images(test_env))
        return skip_test(NO_IMAGES);
    struct format_list readable;
    struct format_list writable;
    test_error(list_formats(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &readable), "listing image formats");
    test_error(list_formats(test_env, CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D, &writable), "listing image formats");
    cl_kernel kernel = NULL;
    if (has_compiler(test_env) && !image_kernel(test_env, "copy_row", &kernel))
        return TEST_PASS;

    /* Whatever any version requires is tried, if it is listed. */
    const struct image_support fullest = { .version = OPENCL_VERSION(2, 0), .full_2x = true, .depth = true };
    bool tried = false;
    for (size_t i = 0; i < ARRAY_COUNT(orders); i++) {
        cl_channel_order order = orders[i].order;
        unsigned tables = required_tables(&fullest, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, order);
        for (size_t j = 0; j < ARRAY_COUNT(data_types); j++) {
            cl_image_format format = { order, data_types[j].type };
            if (!(data_types[j].tables & tables) || !format_list_has(readable, format) ||
                !format_list_has(writable, written_format(format)))
                continue;
            tried = true;
            check_outcome(image_format_works, format_subject(format), text("an image of %s", format_text(format)),
                          use_format(test_env, kernel, &orders[i], &data_types[j]));
        }
    }
    return tried ? TEST_PASS : skip_test("the device lists none of the required formats");
}
