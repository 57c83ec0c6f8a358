/* What an imported buffer or image says about itself. */
#include "memory.h"

SHARED_RULE(external_memory_info, .level = MUST, .spec = "api#mem-info-table",
            .text = "An imported buffer or image answers each query as any other does, with what it was created with.");

INFO_SOURCE(memory_source, clGetMemObjectInfo, cl_mem, cl_mem_info, .value = &rule_external_memory_info,
            .protocol = &rule_external_memory_info)
INFO_SOURCE(image_source, clGetImageInfo, cl_mem, cl_image_info, .value = &rule_external_memory_info,
            .protocol = &rule_external_memory_info)

static void check_image_info(cl_device_id device, cl_mem image, const cl_image_desc *shape)
{
    const cl_image_format format = PLAIN_FORMAT;
    /* The driver chooses a pitch that was not given. */
    const bool has_pitch = shape->image_row_pitch != 0;
    check_info(
        image_source(device, image, "an imported image"),
        INFO_ROWS({ CL_IMAGE_FORMAT, EXPECT(cl_image_format, format) },
                  { CL_IMAGE_ELEMENT_SIZE, EXPECT(size_t, PLAIN_PIXEL_SIZE) },
                  { CL_IMAGE_ROW_PITCH, EXPECT(size_t, shape->image_row_pitch), .left_out = !has_pitch },
                  { CL_IMAGE_ROW_PITCH, EXPECT_ANY(size_t), .left_out = has_pitch },
                  { CL_IMAGE_SLICE_PITCH, EXPECT(size_t, 0) }, { CL_IMAGE_WIDTH, EXPECT(size_t, shape->image_width) },
                  { CL_IMAGE_HEIGHT, EXPECT(size_t, shape->image_height) }, { CL_IMAGE_DEPTH, EXPECT(size_t, 0) },
                  { CL_IMAGE_ARRAY_SIZE, EXPECT(size_t, 0) }, { CL_IMAGE_BUFFER, EXPECT(cl_mem, NULL) },
                  { CL_IMAGE_NUM_MIP_LEVELS, EXPECT(cl_uint, 0) }, { CL_IMAGE_NUM_SAMPLES, EXPECT(cl_uint, 0) }));
}

void check_imported_info(cl_device_id device, cl_mem memory, struct import import)
{
    const bool is_image = import.image != NULL;
    check_info(
        memory_source(device, memory, is_image ? "an imported image" : "an imported buffer"),
        INFO_ROWS(
            { CL_MEM_TYPE, EXPECT(cl_mem_object_type, is_image ? import.image->image_type : CL_MEM_OBJECT_BUFFER) },
            { CL_MEM_FLAGS, EXPECT(cl_mem_flags, import.flags) },
            { CL_MEM_SIZE, EXPECT(size_t, import.size), .left_out = is_image },
            { CL_MEM_SIZE, EXPECT_ANY(size_t), .left_out = !is_image }, { CL_MEM_HOST_PTR, EXPECT(void *, NULL) },
            { CL_MEM_MAP_COUNT, EXPECT_ANY(cl_uint), .varies = true },
            { CL_MEM_REFERENCE_COUNT, EXPECT_ANY(cl_uint), .varies = true },
            { CL_MEM_CONTEXT, EXPECT(cl_context, import.context) },
            { CL_MEM_ASSOCIATED_MEMOBJECT, EXPECT(cl_mem, NULL) }, { CL_MEM_OFFSET, EXPECT(size_t, 0) },
            { CL_MEM_USES_SVM_POINTER, EXPECT(cl_bool, CL_FALSE) },
            { CL_MEM_PROPERTIES, EXPECT_ARRAY(cl_mem_properties, import.properties, import.property_count) }));
    if (is_image)
        check_image_info(device, memory, import.image);
}
