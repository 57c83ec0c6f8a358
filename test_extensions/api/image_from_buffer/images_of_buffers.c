/* Images of every type that keep their pixels in a buffer. */
#include <string.h>

#include "testlib.h"

#define FROM_BUFFER "cl_ext_image_from_buffer"

RULE(image_of_buffer_works, .level = MUST, .spec = "api#" FROM_BUFFER, .binds = FROM_BUFFER,
     .text = "An image of any type is made from a buffer of the required size, with pitches of the required "
             "alignment. It reports them, and each of the two shows what is written to the other.");
RULE(image_of_buffer_errors, .level = MUST, .spec = "api#clCreateImage", .binds = FROM_BUFFER,
     .text = "No image is made from a buffer that is too small, or with a pitch that is not aligned as required.");

struct layout {
    struct image_shape shape;
    cl_image_desc description;
    size_t row_alignment;
    size_t size;
};

static cl_int ask(struct test_env env, const cl_image_desc *description, cl_uint query, size_t *value)
{
    return clGetImageRequirementsInfoEXT(env.context, NULL, CL_MEM_READ_ONLY, &PLAIN_FORMAT, description, query,
                                         sizeof *value, value, NULL);
}

/* Each row and slice is followed by padding. All of its alignments are powers of two. */
static struct test_outcome lay_out(struct test_env env, cl_mem_object_type type, struct layout *layout)
{
    enum { LARGEST_ALIGNMENT = 1 << 16 };
    *layout = (struct layout){ .shape = { type, .extent = { 1, 1, 1 } } };
    for (size_t axis = 0; axis < image_axes(type); axis++)
        layout->shape.extent[axis] = 5 - axis;
    cl_image_desc *description = &layout->description;
    *description = image_description(layout->shape);
    size_t slice_alignment = 1;
    TRY(ask(env, description, CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT, &layout->row_alignment));
    if (has_slice_pitch(type))
        TRY(ask(env, description, CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT, &slice_alignment));
    if (layout->row_alignment > LARGEST_ALIGNMENT || slice_alignment > LARGEST_ALIGNMENT)
        return SKIPPED("its alignments are too large");
    size_t row_pitch = layout->row_alignment > 32 ? layout->row_alignment : 32;
    description->image_row_pitch = type == CL_MEM_OBJECT_IMAGE1D ? 0 : row_pitch;
    if (has_slice_pitch(type))
        description->image_slice_pitch = 8 * row_pitch > slice_alignment ? 8 * row_pitch : slice_alignment;
    /* Pitches without a buffer make a descriptor invalid, so the driver may refuse this. */
    if (ask(env, description, CL_IMAGE_REQUIREMENTS_SIZE_EXT, &layout->size) != CL_SUCCESS)
        layout->size = 0;
    /* The core rule on sizes holds too. */
    size_t last_pitch = has_slice_pitch(type)  ? description->image_slice_pitch
                        : image_axes(type) > 1 ? row_pitch
                                               : PLAIN_PIXEL_SIZE;
    size_t least = last_pitch * layout->shape.extent[image_axes(type) - 1];
    layout->size = layout->size > least ? layout->size : least;
    return OUTCOME_OK;
}

static size_t offset_of(const struct layout *layout, size_t y, size_t z)
{
    const cl_image_desc *description = &layout->description;
    size_t y_pitch = description->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? description->image_slice_pitch
                                                                            : description->image_row_pitch;
    return y * y_pitch + z * description->image_slice_pitch;
}

static cl_mem create(struct test_env env, cl_image_desc description, cl_mem buffer, cl_int *error)
{
    description.buffer = buffer;
    return clCreateImage(env.context, CL_MEM_READ_ONLY, &PLAIN_FORMAT, &description, NULL, error);
}

static struct test_outcome reports_layout(cl_mem image, cl_mem buffer, const cl_image_desc *description)
{
    cl_mem parent = NULL;
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
    TRY(clGetMemObjectInfo(image, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL));
    TRY(clGetImageInfo(image, CL_IMAGE_ROW_PITCH, sizeof row_pitch, &row_pitch, NULL));
    TRY(clGetImageInfo(image, CL_IMAGE_SLICE_PITCH, sizeof slice_pitch, &slice_pitch, NULL));
    if (parent != buffer)
        return WRONG("its CL_MEM_ASSOCIATED_MEMOBJECT is not the buffer");
    if ((description->image_height && row_pitch != description->image_row_pitch) ||
        slice_pitch != description->image_slice_pitch)
        return WRONG("it reports pitches of %zu and %zu, not %zu and %zu", row_pitch, slice_pitch,
                     description->image_row_pitch, description->image_slice_pitch);
    return OUTCOME_OK;
}

static struct test_outcome shares_pixels(struct test_env env, cl_mem_object_type type, struct layout *layout)
{
    cl_int error;
    cl_mem buffer;
    TRY(lay_out(env, type, layout));
    const size_t *extent = layout->shape.extent;
    const size_t row_size = extent[0] * PLAIN_PIXEL_SIZE;
    unsigned char *expected = new_pattern(layout->size, 1);
    TRY(new_buffer(env, layout->size, NULL, &buffer));
    cl_mem image = create(env, layout->description, buffer, &error);
    TRY(error);
    TRY(clEnqueueWriteBuffer(env.queue, buffer, CL_TRUE, 0, layout->size, expected, 0, NULL, NULL));
    for (size_t row = 0; row < extent[1] * extent[2]; row++) {
        const size_t origin[] = { 0, row % extent[1], row / extent[1] };
        void *seen = scratch(row_size);
        TRY(read_pixels(env, image, origin, extent[0], seen));
        TRY(same_bytes(expected + offset_of(layout, origin[1], origin[2]), seen, row_size,
                       text("row %zu of the image", row)));
    }
    const size_t last[] = { 0, extent[1] - 1, extent[2] - 1 };
    const void *written = new_pattern(row_size, 2);
    TRY(write_pixels(env, image, last, extent[0], written));
    TRY(clFinish(env.queue));
    TRY(buffer_holds(env, buffer, offset_of(layout, last[1], last[2]), written, row_size));
    return reports_layout(image, buffer, &layout->description);
}

static struct test_outcome check_refusals(struct test_env env, struct layout layout)
{
    const char *name = image_type_name(layout.shape.type);
    cl_int error;
    cl_mem buffer;
    TRY(new_buffer(env, PLAIN_PIXEL_SIZE, NULL, &buffer));
    expect_error(image_of_buffer_errors, text("%s:small_buffer", name), "a buffer of one pixel",
                 CREATING(create(env, layout.description, buffer, &error), error), CL_INVALID_IMAGE_SIZE,
                 CL_INVALID_IMAGE_DESCRIPTOR);
    if (layout.shape.type != CL_MEM_OBJECT_IMAGE2D || layout.row_alignment <= PLAIN_PIXEL_SIZE)
        return OUTCOME_OK;
    layout.description.image_row_pitch += PLAIN_PIXEL_SIZE;
    TRY(new_buffer(env, 2 * layout.size, NULL, &buffer));
    expect_error(image_of_buffer_errors, text("%s:row_pitch", name), "a row pitch one pixel off",
                 CREATING(create(env, layout.description, buffer, &error), error), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                 CL_INVALID_IMAGE_DESCRIPTOR);
    return OUTCOME_OK;
}

TEST(images_of_buffers, .needs = FROM_BUFFER "+cl_ext_image_requirements_info+CL_VERSION_1_2", .setup = needs_images,
     .cost = 1, .summary = "An image of each type shares its pixels with a buffer")
{
    for (size_t i = 0; i < IMAGE_TYPE_COUNT; i++) {
        cl_mem_object_type type = every_image_type[i];
        struct layout layout = { 0 };
        if (type != CL_MEM_OBJECT_IMAGE1D_BUFFER && has_image_type(test_env, type) &&
            lists_format(test_env, CL_MEM_READ_ONLY, type, PLAIN_FORMAT) &&
            check_outcome(image_of_buffer_works, image_type_name(type), "an image with padded rows and slices",
                          shares_pixels(test_env, type, &layout)))
            succeeded(check_refusals(test_env, layout), "creating a buffer");
    }
    return TEST_PASS;
}
