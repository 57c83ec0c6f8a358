/* cl_ext_image_requirements_info and cl_ext_image_from_buffer. An image of a buffer uses its storage as host memory. */
#include "extensions.h"

enum { ROW_ALIGNMENT = 64, SLICE_ALIGNMENT = 1024, BASE_ALIGNMENT = 128, LARGEST_EXTENT = 2048, LARGEST_PIXEL = 16 };
enum { ROW_PITCH = 0x1290, SLICE_PITCH, BASE_ADDRESS, SIZE = 0x12B2, WIDTH, HEIGHT, DEPTH, LAYERS };

static struct marks images;

static size_t size_of(const cl_image_desc *image)
{
    size_t row = image->image_row_pitch ? image->image_row_pitch : image->image_width * LARGEST_PIXEL;
    size_t slice =
        image->image_slice_pitch ? image->image_slice_pitch : row * (image->image_height ? image->image_height : 1);
    return image->image_depth || image->image_array_size ? slice * (image->image_depth + image->image_array_size)
                                                         : slice;
}

static bool fits_type(cl_uint query, cl_mem_object_type type)
{
    if (type == 0 || query == WIDTH)
        return true;
    if (query == HEIGHT)
        return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
    return query == DEPTH ? type == CL_MEM_OBJECT_IMAGE3D
                          : type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static cl_int CL_API_CALL requirements(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                       const cl_image_format *format, const cl_image_desc *image, cl_uint query,
                                       size_t size, void *value, size_t *size_ret)
{
    if (!context)
        return CL_INVALID_CONTEXT;
    if (properties && *properties)
        return CL_INVALID_PROPERTY;
    if (flags & CL_MEM_READ_ONLY && flags & CL_MEM_WRITE_ONLY)
        return CL_INVALID_VALUE;
    if (format && format->image_channel_order > CL_ABGR)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    bool is_extent = query >= WIDTH && query <= LAYERS;
    if (image && (image->image_type == CL_MEM_OBJECT_BUFFER || (is_extent && !fits_type(query, image->image_type))))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (is_extent)
        return give_answer(&(cl_uint){ LARGEST_EXTENT }, sizeof(cl_uint), size, value, size_ret);
    static const size_t alignments[] = { ROW_ALIGNMENT, SLICE_ALIGNMENT, BASE_ALIGNMENT };
    if (query >= ROW_PITCH && query <= BASE_ADDRESS)
        return give_answer(&alignments[query - ROW_PITCH], sizeof(size_t), size, value, size_ret);
    return query == SIZE && format && image
               ? give_answer(&(size_t){ size_of(image) }, sizeof(size_t), size, value, size_ret)
               : CL_INVALID_VALUE;
}

static void create_image(struct api_call *call)
{
    const cl_image_desc *given = ARGUMENT(call, const cl_image_desc *, "image_desc");
    if (!given || !given->buffer || given->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        call_below(call);
        return;
    }
    size_t size = 0;
    driver.clGetMemObjectInfo(given->buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (given->image_row_pitch % ROW_ALIGNMENT || given->image_slice_pitch % SLICE_ALIGNMENT || size < size_of(given)) {
        call->error = size < size_of(given) ? CL_INVALID_IMAGE_SIZE : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
        return;
    }
    /* PoCL spaces the rows of a 1D array by its row pitch. */
    cl_image_desc own = *given;
    own.buffer = NULL;
    if (own.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        own.image_row_pitch = own.image_slice_pitch;
    *argument(call, "image_desc") = (uintptr_t)&own;
    *argument(call, "flags") |= CL_MEM_USE_HOST_PTR;
    *argument(call, "host_ptr") = (uintptr_t)storage_of(given->buffer);
    call_below(call);
    if (call->result && driver.clRetainMemObject(given->buffer) == CL_SUCCESS)
        mark_memory(&images, call->result, given->buffer);
}

static void name_buffer(struct reply *reply)
{
    cl_mem buffer = mark_of(&images, ARGUMENT(reply->call, cl_mem, "memobj"));
    if (buffer)
        reply_set(reply, &buffer, sizeof(cl_mem));
}

static void drop_slice_pitch(struct reply *reply)
{
    cl_mem_object_type type = 0;
    driver.clGetMemObjectInfo(ARGUMENT(reply->call, cl_mem, "image"), CL_MEM_TYPE, sizeof type, &type, NULL);
    if (type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE2D)
        *(size_t *)reply->bytes = 0;
}

LEGAL(reference_images_of_buffers, .tests = "image_requirement_* images_of_buffers")
{
    add_extension(DEVICES, "cl_ext_image_requirements_info", VERSION(0, 5, 0));
    add_extension(DEVICES, "cl_ext_image_from_buffer", VERSION(1, 0, 0));
    SUPPLY(clGetImageRequirementsInfoEXT, requirements);
    intercept_calls("clCreateImage", create_image);
    edit_reply(OBJECTS, CL_MEM_ASSOCIATED_MEMOBJECT, name_buffer);
    edit_reply(OBJECTS, CL_IMAGE_SLICE_PITCH, drop_slice_pitch);
}
