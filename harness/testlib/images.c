#include "testlib.h"

#include "state.h"
#include "values.h"

static const size_t first_pixel[3] = { 0, 0, 0 };

const cl_mem_object_type every_image_type[IMAGE_TYPE_COUNT] = {
    CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D,       CL_MEM_OBJECT_IMAGE2D_ARRAY,
    CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_BUFFER,
};

const char *image_type_name(cl_mem_object_type type)
{
    static const char *const names[] = { "image2d", "image3d",       "image2d_array",
                                         "image1d", "image1d_array", "image1d_buffer" };
    return names[type - CL_MEM_OBJECT_IMAGE2D];
}

size_t image_axes(cl_mem_object_type type)
{
    if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        return 3;
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1;
}

bool has_slice_pitch(cl_mem_object_type type)
{
    return image_axes(type) == 3 || type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

bool has_images(struct test_env env)
{
    return device_fact(env.device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE;
}

bool has_image_type(struct test_env env, cl_mem_object_type type)
{
    bool has_minimums = !device_is_embedded(env.device) && !(device_type(env.device) & CL_DEVICE_TYPE_CUSTOM);
    if (type == CL_MEM_OBJECT_IMAGE3D)
        return has_minimums || device_fact(env.device, CL_DEVICE_IMAGE3D_MAX_WIDTH) > 0;
    return type == CL_MEM_OBJECT_IMAGE2D || device_version(env.device) >= OPENCL_VERSION(1, 2);
}

cl_image_desc image_description(struct image_shape shape)
{
    const size_t *extent = shape.extent;
    cl_image_desc description = { .image_type = shape.type, .image_width = extent[0] };
    description.image_row_pitch = shape.row_pitch;
    description.buffer = shape.buffer;
    if (shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        description.image_array_size = extent[1];
    else if (shape.type != CL_MEM_OBJECT_IMAGE1D && shape.type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        description.image_height = extent[1];
    if (shape.type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        description.image_array_size = extent[2];
    else if (shape.type == CL_MEM_OBJECT_IMAGE3D)
        description.image_depth = extent[2];
    return description;
}

cl_int create_image(struct test_env env, cl_mem_flags flags, cl_image_format format, struct image_shape shape,
                    cl_mem *image)
{
    const size_t *extent = shape.extent;
    cl_int error;
    cl_mem created;
    if (device_version(env.device) >= OPENCL_VERSION(1, 2)) {
        cl_image_desc description = image_description(shape);
        created = clCreateImage(env.context, flags, &format, &description, NULL, &error);
    } else if (shape.type == CL_MEM_OBJECT_IMAGE3D) {
        created = clCreateImage3D(env.context, flags, &format, extent[0], extent[1], extent[2], 0, 0, NULL, &error);
    } else {
        created = clCreateImage2D(env.context, flags, &format, extent[0], extent[1], 0, NULL, &error);
    }
    if (image)
        *image = created;
    return error;
}

cl_int create_plain_row(struct test_env env, cl_mem_flags flags, size_t width, cl_mem *image)
{
    struct image_shape shape = { .type = CL_MEM_OBJECT_IMAGE2D, .extent = { width, 1, 1 } };
    return create_image(env, flags, PLAIN_FORMAT, shape, image);
}

cl_int write_pixels(struct test_env env, cl_mem image, const size_t *origin, size_t count, const void *pixels)
{
    const size_t region[3] = { count, 1, 1 };
    return clEnqueueWriteImage(env.queue, image, CL_TRUE, origin ? origin : first_pixel, region, 0, 0, pixels, 0, NULL,
                               NULL);
}

cl_int read_pixels(struct test_env env, cl_mem image, const size_t *origin, size_t count, void *pixels)
{
    const size_t region[3] = { count, 1, 1 };
    return clEnqueueReadImage(env.queue, image, CL_TRUE, origin ? origin : first_pixel, region, 0, 0, pixels, 0, NULL,
                              NULL);
}

/* The result keeps them, so that `diff` can show a format that was lost. */
static void record_formats(cl_mem_flags flags, cl_mem_object_type type, struct format_list list)
{
    enum { LONGEST_FORMAT = 128 };
    if (flags != CL_MEM_READ_ONLY && flags != CL_MEM_WRITE_ONLY && flags != CL_MEM_READ_WRITE &&
        flags != CL_MEM_KERNEL_READ_AND_WRITE)
        return;
    const char *use = text("%s with %s", token_text("cl_mem_object_type", type), bits_text("cl_mem_flags", flags));
    struct buffer formats = { 0 };
    const struct token_group *orders = registry_tokens("cl_channel_order");
    const struct token_group *types = registry_tokens("cl_channel_type");
    for (size_t i = 0; i < list.count && formats.size < LONGEST_MESSAGE_STRING - LONGEST_FORMAT; i++) {
        buffer_add_string(&formats, i ? " " : "");
        describe_token(&formats, orders, list.items[i].image_channel_order);
        buffer_add_char(&formats, ':');
        describe_token(&formats, types, list.items[i].image_channel_data_type);
    }
    event_queue(&(struct message){ .kind = EVENT_IMAGE_FORMATS, .name = use, .text = buffer_string(&formats) });
    buffer_free(&formats);
}

static cl_int read_formats(struct test_env env, cl_mem_flags flags, cl_mem_object_type type, struct format_list *list)
{
    enum { MOST_FORMATS = 1 << 16 };
    *list = (struct format_list){ NULL, 0 };
    cl_uint count = 0;
    cl_int error = clGetSupportedImageFormats(env.context, flags, type, 0, NULL, &count);
    if (error == CL_SUCCESS && count) {
        count = count < MOST_FORMATS ? count : MOST_FORMATS;
        cl_image_format *items = scratch(count * sizeof *items);
        *list = (struct format_list){ items, count };
        error = clGetSupportedImageFormats(env.context, flags, type, count, items, NULL);
    }
    return error;
}

cl_int list_formats(struct test_env env, cl_mem_flags flags, cl_mem_object_type type, struct format_list *list)
{
    cl_int error = read_formats(env, flags, type, list);
    if (error == CL_SUCCESS)
        record_formats(flags, type, *list);
    return error;
}

bool format_list_has(struct format_list list, cl_image_format format)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].image_channel_order == format.image_channel_order &&
            list.items[i].image_channel_data_type == format.image_channel_data_type)
            return true;
    }
    return false;
}

bool lists_format(struct test_env env, cl_mem_flags flags, cl_mem_object_type type, cl_image_format format)
{
    struct format_list list;
    return read_formats(env, flags, type, &list) == CL_SUCCESS && format_list_has(list, format);
}

const char *format_text(cl_image_format format)
{
    return text("%s %s", token_text("cl_channel_order", format.image_channel_order),
                token_text("cl_channel_type", format.image_channel_data_type));
}

static size_t channel_count(cl_channel_order order)
{
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_DEPTH:
    case CL_LUMINANCE:
    case CL_INTENSITY:
        return 1;
    case CL_RG:
    case CL_RA:
        return 2;
    case CL_RGB:
    case CL_sRGB:
        return 3;
    case CL_RGBA:
    case CL_ARGB:
    case CL_BGRA:
    case CL_ABGR:
    case CL_sRGBA:
    case CL_sBGRA:
    case CL_sRGBx:
        return 4;
    default:
        return 0;
    }
}

size_t format_pixel_size(cl_image_format format)
{
    size_t channels = channel_count(format.image_channel_order);
    switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
        return 2;
    case CL_UNORM_INT_101010:
    case CL_UNORM_INT_101010_2:
        return 4;
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
        return channels;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
        return 2 * channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
        return 4 * channels;
    default:
        return 0;
    }
}
