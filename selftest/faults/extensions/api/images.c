/* Faults of the extensions for images: requirements, images of buffers, mipmaps and channel types. */
#include "fault.h"
#include "wrong_calls.h"

enum { ROW_PITCH_ALIGNMENT = 0x1290, REQUIRED_SIZE = 0x12B2, MAX_WIDTH, MAX_HEIGHT };

#define OF_BUFFERS .on = "reference_images_of_buffers"

static void need_less_in_general(struct reply *reply)
{
    if (!*argument(reply->call, "image_format"))
        *(size_t *)reply->bytes = 24;
}

static void claim_too_much(struct reply *reply)
{
    if (reply->error == CL_SUCCESS)
        *(cl_uint *)reply->bytes = 60000;
}

FAULT(image_requirements_wrong, OF_BUFFERS, .tests = "image_requirement_queries",
      .expect = "image_requirement_value/*ROW_PITCH*:power_of_two image_requirement_value/*ROW_PITCH*:covers "
                "image_requirement_value/*MAX_HEIGHT*:created image_requirement_value/*_SIZE_EXT:* "
                "image_requirement_protocol/*MAX_WIDTH* image_requirement_value/*MAX_DEPTH*")
{
    edit_reply(OBJECTS, ROW_PITCH_ALIGNMENT, need_less_in_general);
    edit_reply(OBJECTS, MAX_HEIGHT, claim_too_much);
    set_size(OBJECTS, REQUIRED_SIZE, 1);
    resize(OBJECTS, MAX_WIDTH, sizeof(size_t));
    refuse(OBJECTS, MAX_HEIGHT + 1);
}

FAULT(images_of_buffers_wrong_codes, OF_BUFFERS, .tests = "image_requirement_errors images_of_buffers",
      .expect = "image_requirement_errors/*:code image_of_buffer_errors/*:small_buffer:code "
                "image_of_buffer_errors/*:row_pitch:code")
{
    give_wrong_codes("clGetImageRequirementsInfoEXT clCreateImage");
}

static void double_row_pitch(struct api_call *call)
{
    cl_image_desc description = *ARGUMENT(call, const cl_image_desc *, "image_desc");
    if (description.image_type == CL_MEM_OBJECT_IMAGE3D)
        description.image_row_pitch *= 2;
    *argument(call, "image_desc") = (uintptr_t)&description;
    call_below(call);
}

FAULT(image_of_buffer_has_another_pitch, OF_BUFFERS, .tests = "images_of_buffers",
      .expect = "image_of_buffer_works/image3d")
{
    intercept_calls("clCreateImage", double_row_pitch);
}

static void use_first_level(struct api_call *call)
{
    static const size_t zeros[4];
    *argument(call, "origin") = (uintptr_t)zeros;
    call_below(call);
}

FAULT(
    mipmap_level_ignored, .on = "reference_mipmaps", .tests = "mipmaps",
    .expect =
        "mipmap_works/clEnqueueFillImage:* mipmap_errors/clEnqueueFillImage:* mipmap_errors/clEnqueueReadImage:*:code "
        "mipmap_unclear/clCreateImage:*:code mipmap_sampler_works/CL_SAMPLER_MIP_FILTER_MODE_KHR")
{
    intercept_calls("clEnqueueFillImage", use_first_level);
    give_wrong_codes("clEnqueueReadImage clCreateImage");
    fail_call("clCreateSamplerWithProperties", CL_INVALID_VALUE);
}

FAULT(mipmap_reports_one_level, .on = "reference_mipmaps", .tests = "mipmaps", .expect = "mipmap_works/image*")
{
    set_uint(OBJECTS, CL_IMAGE_NUM_MIP_LEVELS, 0);
}

static void swap_red_and_blue(struct api_call *call)
{
    const cl_uint *given = ARGUMENT(call, const cl_uint *, "fill_color");
    const cl_uint swapped[] = { given[2], given[1], given[0], given[3] };
    *argument(call, "fill_color") = (uintptr_t)swapped;
    call_below(call);
}

FAULT(new_channel_types_swap_colors, .on = "reference_channel_types", .tests = "image_channel_types",
      .expect = "channel_type_layout/CL_UNORM_INT_2_101010_EXT channel_type_layout/CL_UNSIGNED_INT12X4_EXT")
{
    intercept_calls("clEnqueueFillImage", swap_red_and_blue);
}
