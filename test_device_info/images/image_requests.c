#include "image_requests.h"

/* In pixels. It keeps a wild answer from costing much memory. */
enum { LARGEST_ALIGNMENT = 1 << 14 };

struct image_shape small_image_shape(cl_mem_object_type type)
{
    size_t axes = image_axes(type);
    return (struct image_shape){ .type = type, .extent = { 7, axes > 1 ? 5 : 1, axes > 2 ? 4 : 1 } };
}

struct image_request small_image_request(struct test_env env, cl_mem_object_type type)
{
    return (struct image_request){ .function = HAS_VERSION(env, 1, 2) ? CREATE_IMAGE : CREATE_IMAGE_2D_OR_3D,
                                   .context = env.context,
                                   .flags = CL_MEM_READ_ONLY,
                                   .format = PLAIN_FORMAT,
                                   .description = image_description(small_image_shape(type)) };
}

bool has_small_image(struct test_env env, cl_mem_object_type type)
{
    return has_images(env) && has_image_type(env, type) && lists_format(env, CL_MEM_READ_ONLY, type, PLAIN_FORMAT);
}

struct test_outcome needs_plain_images(struct test_env *env)
{
    TRY(needs_images(env));
    return has_small_image(*env, CL_MEM_OBJECT_IMAGE2D) ? OUTCOME_OK : SKIPPED(NO_PLAIN_FORMAT);
}

bool has_image_function(struct test_env env, enum image_function function, cl_mem_object_type type)
{
    if (function == CREATE_IMAGE_2D_OR_3D)
        return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE3D;
    return function == CREATE_IMAGE ? HAS_VERSION(env, 1, 2) : HAS_VERSION(env, 3, 0);
}

static size_t rows_in_slice(const cl_image_desc *description)
{
    return description->image_height && image_axes(description->image_type) == 3 ? description->image_height : 1;
}

struct strides strides_of_request(const struct image_request *request)
{
    const cl_image_desc *description = &request->description;
    size_t row = description->image_row_pitch;
    if (!row)
        row = description->image_width * format_pixel_size(request->format);
    size_t slice = description->image_slice_pitch ? description->image_slice_pitch : row * rows_in_slice(description);
    return (struct strides){ description->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? slice : row, slice };
}

size_t give_host_memory(struct image_request *request, bool padded)
{
    cl_image_desc *description = &request->description;
    if (padded) {
        description->image_row_pitch = (description->image_width + 3) * format_pixel_size(request->format);
        if (has_slice_pitch(description->image_type))
            description->image_slice_pitch = description->image_row_pitch * (rows_in_slice(description) + 2);
    }
    struct strides strides = strides_of_request(request);
    struct image_shape shape = small_image_shape(description->image_type);
    size_t size = image_axes(shape.type) == 3 ? strides.slice * shape.extent[2] : strides.row * shape.extent[1];
    /* With room on both sides, where a driver that accepts a bad region does no harm. */
    size_t margin = 16 * sizeof(cl_long16);
    request->host = (unsigned char *)aligned_scratch(2 * (margin + size), sizeof(cl_long16)) + margin;
    fill_pattern(request->host, size, (cl_uint)size + shape.type);
    return size;
}

size_t image_buffer_alignment(struct test_env env)
{
    cl_ulong pixels = device_fact(env.device, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT);
    size_t bytes = pixels <= LARGEST_ALIGNMENT ? (size_t)pixels * LARGEST_PIXEL_SIZE : 0;
    return bytes > sub_buffer_alignment(env) ? bytes : sub_buffer_alignment(env);
}

size_t pitch_in_buffer(struct test_env env, size_t row_size)
{
    cl_ulong pixels = device_fact(env.device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
    if (pixels == 0 || pixels > LARGEST_ALIGNMENT)
        return 0;
    /* Counted in the largest pixels, it also suits a device where each format has an alignment of its own. */
    size_t unit = (size_t)pixels * LARGEST_PIXEL_SIZE;
    return (row_size / unit + 1) * unit;
}

const char *image_function_name(const struct image_request *request)
{
    if (request->function == CREATE_IMAGE_2D_OR_3D)
        return request->description.image_type == CL_MEM_OBJECT_IMAGE3D ? "clCreateImage3D" : "clCreateImage2D";
    return request->function == CREATE_IMAGE ? "clCreateImage" : "clCreateImageWithProperties";
}

static cl_mem call_function(const struct image_request *request, cl_int *error)
{
    const cl_image_format *format = request->null_format ? NULL : &request->format;
    const cl_image_desc *given = &request->description;
    const cl_image_desc *description = request->null_description ? NULL : given;
    if (request->function == CREATE_IMAGE)
        return clCreateImage(request->context, request->flags, format, description, request->host, error);
    if (request->function == CREATE_IMAGE_WITH_PROPERTIES)
        return clCreateImageWithProperties(request->context, request->properties, request->flags, format, description,
                                           request->host, error);
    if (given->image_type == CL_MEM_OBJECT_IMAGE3D)
        return clCreateImage3D(request->context, request->flags, format, given->image_width, given->image_height,
                               given->image_depth, given->image_row_pitch, given->image_slice_pitch, request->host,
                               error);
    return clCreateImage2D(request->context, request->flags, format, given->image_width, given->image_height,
                           given->image_row_pitch, request->host, error);
}

cl_mem request_image(const struct image_request *request, cl_int *error)
{
    /* The driver must keep no pointer to the format or the description. */
    struct image_request *given = scratch_copy(request, sizeof *request);
    cl_mem image = call_function(given, error);
    *given = (struct image_request){ 0 };
    return image;
}

struct test_outcome new_image(const struct image_request *request, cl_mem *image)
{
    cl_int error;
    return CREATED(*image, request_image(request, &error), error);
}
