#include "testlib.h"

#include "state.h"

static const size_t first_pixel[3] = { 0, 0, 0 };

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
    for (size_t i = 0; i < list.count && formats.size < LONGEST_MESSAGE_STRING - LONGEST_FORMAT; i++)
        buffer_printf(&formats, "%s%s:%s", i ? " " : "",
                      token_text("cl_channel_order", list.items[i].image_channel_order),
                      token_text("cl_channel_type", list.items[i].image_channel_data_type));
    event_queue(&(struct message){ .kind = EVENT_IMAGE_FORMATS, .name = use, .text = buffer_string(&formats) });
    buffer_free(&formats);
}

cl_int list_formats(struct test_env env, cl_mem_flags flags, cl_mem_object_type type, struct format_list *list)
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
    return list_formats(env, flags, type, &list) == CL_SUCCESS && format_list_has(list, format);
}

const char *format_text(cl_image_format format)
{
    return text("%s %s", token_text("cl_channel_order", format.image_channel_order),
                token_text("cl_channel_type", format.image_channel_data_type));
}
