/* Creating images, and what they report. */
#include "fault.h"
#include "wrong_calls.h"

static size_t size_answer(const struct reply *reply, cl_image_info query)
{
    size_t answer = 0;
    layer_dispatch.clGetImageInfo(ARGUMENT(reply->call, cl_mem, "image"), query, sizeof answer, &answer, NULL);
    return answer;
}

static void report_layers_as_depth(struct reply *reply)
{
    size_t layers = size_answer(reply, CL_IMAGE_ARRAY_SIZE);
    if (layers && size_answer(reply, CL_IMAGE_HEIGHT))
        reply_set(reply, &layers, sizeof layers);
}

FAULT(image_array_has_a_depth, .tests = "image_info", .expect = "image_info_value/CL_IMAGE_DEPTH:image2d_array*")
{
    edit_reply(OBJECTS, CL_IMAGE_DEPTH, report_layers_as_depth);
}

static void drop_padding(struct reply *reply)
{
    reply_set(reply, &(size_t){ size_answer(reply, CL_IMAGE_WIDTH) * size_answer(reply, CL_IMAGE_ELEMENT_SIZE) },
              sizeof(size_t));
}

FAULT(image_forgets_its_row_pitch, .tests = "image_info",
      .expect = "image_info_value/CL_IMAGE_ROW_PITCH:*:host_pitches")
{
    edit_reply(OBJECTS, CL_IMAGE_ROW_PITCH, drop_padding);
}

LEGAL(old_image_pads_its_rows, .on = "opencl_1_2", .tests = "image_info",
      .expect = "image_info_unclear/CL_IMAGE_ROW_PITCH:*")
{
    add_to(OBJECTS, CL_IMAGE_ROW_PITCH, 64);
}

static void count_halves_as_floats(struct reply *reply)
{
    cl_image_format format = { 0, 0 };
    layer_dispatch.clGetImageInfo(ARGUMENT(reply->call, cl_mem, "image"), CL_IMAGE_FORMAT, sizeof format, &format,
                                  NULL);
    if (format.image_channel_order == CL_RGBA && format.image_channel_data_type == CL_HALF_FLOAT)
        reply_set(reply, &(size_t){ sizeof(cl_float4) }, sizeof(size_t));
}

FAULT(half_pixels_have_the_size_of_floats, .tests = "image_format_info",
      .expect = "image_info_value/CL_IMAGE_ELEMENT_SIZE:CL_RGBA:CL_HALF_FLOAT")
{
    edit_reply(OBJECTS, CL_IMAGE_ELEMENT_SIZE, count_halves_as_floats);
}

FAULT(image_samples_have_eight_bytes, .tests = "derived_image_info",
      .expect = "image_info_protocol/CL_IMAGE_NUM_SAMPLES:size")
{
    resize(OBJECTS, CL_IMAGE_NUM_SAMPLES, sizeof(size_t));
}

static void refuse_other_objects_wrongly(struct api_call *call)
{
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    layer_dispatch.clGetMemObjectInfo(ARGUMENT(call, cl_mem, "image"), CL_MEM_TYPE, sizeof type, &type, NULL);
    if (type == CL_MEM_OBJECT_BUFFER)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

FAULT(image_query_calls_a_buffer_a_bad_value, .tests = "image_info",
      .expect = "image_info_errors/clGetImageInfo:buffer:code image_info_errors/clGetImageInfo:null:code")
{
    intercept_calls("clGetImageInfo", refuse_other_objects_wrongly);
}

FAULT(old_image_functions_are_gone, .tests = "image_info",
      .expect = "image_created/clCreateImage3D:image3d* image_created/clCreateImage3D:no_error_code")
{
    fail_call("clCreateImage3D", CL_INVALID_OPERATION);
}

static void ignore_slice_pitch(struct api_call *call)
{
    cl_image_desc description = *ARGUMENT(call, const cl_image_desc *, "image_desc");
    if (description.image_type == CL_MEM_OBJECT_IMAGE3D)
        description.image_slice_pitch = 0;
    *argument(call, "image_desc") = (uintptr_t)&description;
    call_below(call);
}

FAULT(image_ignores_slice_pitch_of_host, .tests = "image_backing_memory",
      .expect = "image_created/contents:image3d_over_padded_host image_created/contents:image3d_from_padded_host")
{
    intercept_calls("clCreateImage", ignore_slice_pitch);
}

static void list_srgb_in_place_of_bgra(struct api_call *call)
{
    cl_uint room = ARGUMENT(call, cl_uint, "num_entries");
    cl_image_format *formats = ARGUMENT(call, cl_image_format *, "image_formats");
    call_below(call);
    for (cl_uint i = 0; formats && i < room; i++) {
        if (formats[i].image_channel_order == CL_BGRA)
            formats[i].image_channel_order = CL_sRGBA;
    }
}

static void give_view_its_own_pixels(struct api_call *call)
{
    cl_image_format format = *ARGUMENT(call, const cl_image_format *, "image_format");
    cl_image_desc description = *ARGUMENT(call, const cl_image_desc *, "image_desc");
    if (format.image_channel_order == CL_sRGBA)
        format.image_channel_order = CL_RGBA;
    if (description.image_type == CL_MEM_OBJECT_IMAGE2D)
        description.buffer = NULL;
    *argument(call, "image_format") = (uintptr_t)&format;
    *argument(call, "image_desc") = (uintptr_t)&description;
    call_below(call);
}

FAULT(image_of_image_shares_nothing, .tests = "derived_image_info",
      .expect =
          "image_created/clCreateImage:image2d:of_image:CL_sRGBA image_created/clCreateImage:image2d:of_image:CL_RGBA")
{
    intercept_calls("clGetSupportedImageFormats", list_srgb_in_place_of_bgra);
    intercept_calls("clCreateImage", give_view_its_own_pixels);
}

FAULT(image_creation_gives_wrong_codes, .tests = "image_errors", .expect = "image_creation_errors/clCreateImage*:code")
{
    give_wrong_codes("clCreateImage*");
}
