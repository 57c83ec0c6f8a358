/* Bugs that real drivers shipped, in buffers, images and samplers. */
#include "fault.h"

#include <string.h>

static cl_mem_flags flags_of(cl_mem memory)
{
    cl_mem_flags flags = 0;
    layer_dispatch.clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    return flags;
}

static bool has_parent(cl_mem memory)
{
    cl_mem parent = NULL;
    layer_dispatch.clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    return parent != NULL;
}

static void keep_copied_pointer(struct reply *reply)
{
    static char stands_for_the_source;
    const void *pointer = &stands_for_the_source;
    if (flags_of(ARGUMENT(reply->call, cl_mem, "memobj")) & CL_MEM_COPY_HOST_PTR)
        reply_set(reply, (const void *)&pointer, sizeof pointer);
}

/* kpet/clvk#680 */
FAULT(field_copied_memory_has_a_host_pointer, .tests = "buffer_info",
      .expect = "mem_info_value/CL_MEM_HOST_PTR:buffer*")
{
    edit_reply(OBJECTS, CL_MEM_HOST_PTR, keep_copied_pointer);
}

static void drop_host_access_of_sub_buffer(struct reply *reply)
{
    cl_mem memory = ARGUMENT(reply->call, cl_mem, "memobj");
    cl_mem_object_type type = 0;
    layer_dispatch.clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    if (reply->error != CL_SUCCESS || type != CL_MEM_OBJECT_BUFFER || !has_parent(memory))
        return;
    cl_mem_flags flags;
    memcpy(&flags, reply->bytes, sizeof flags);
    flags &= ~(cl_mem_flags)(CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
    reply_set(reply, &flags, sizeof flags);
}

/* pocl/pocl@74b99fa */
FAULT(field_sub_buffer_loses_host_access_flags, .tests = "sub_buffer_info",
      .expect = "mem_info_value/CL_MEM_FLAGS:sub_buffer")
{
    edit_reply(OBJECTS, CL_MEM_FLAGS, drop_host_access_of_sub_buffer);
}

static void give_pitch_of_the_description(struct reply *reply)
{
    cl_mem image = ARGUMENT(reply->call, cl_mem, "image");
    if (!(flags_of(image) & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) && !has_parent(image))
        memset(reply->bytes, 0, reply->size);
}

/* kpet/clvk@5e9d766: a pitch that was left to the driver stayed 0. */
FAULT(field_image_pitches_are_not_calculated, .tests = "image_info",
      .expect = "image_info_value/CL_IMAGE_ROW_PITCH:* image_info_value/CL_IMAGE_SLICE_PITCH:*")
{
    edit_reply(OBJECTS, CL_IMAGE_ROW_PITCH, give_pitch_of_the_description);
    edit_reply(OBJECTS, CL_IMAGE_SLICE_PITCH, give_pitch_of_the_description);
}

static void map_from_the_first_row(struct api_call *call)
{
    const size_t *origin = ARGUMENT(call, const size_t *, "origin");
    call_below(call);
    if (!call->result || (origin[1] == 0 && origin[2] == 0))
        return;
    layer_dispatch.clEnqueueUnmapMemObject(ARGUMENT(call, cl_command_queue, "command_queue"),
                                           ARGUMENT(call, cl_mem, "image"), call->result, 0, NULL, NULL);
    const size_t first_row[3] = { origin[0], 0, 0 };
    *argument(call, "origin") = (uintptr_t)first_row;
    *argument(call, "event") = 0;
    call_below(call);
}

/* pocl/pocl@0e55e22 */
FAULT(field_image_is_mapped_from_its_first_row, .tests = "image_transfers",
      .expect = "image_map_works/clEnqueueMapImage:*")
{
    intercept_calls("clEnqueueMapImage", map_from_the_first_row);
}

static void lose_color_of_halves(struct api_call *call)
{
    static const cl_float black[4];
    cl_image_format format = { 0 };
    layer_dispatch.clGetImageInfo(ARGUMENT(call, cl_mem, "image"), CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    if (format.image_channel_data_type == CL_HALF_FLOAT && ARGUMENT(call, const void *, "fill_color"))
        *argument(call, "fill_color") = (uintptr_t)black;
    call_below(call);
}

/* jrprice/Oclgrind@03b5f53 */
FAULT(field_image_of_halves_is_not_filled, .tests = "image_fill_formats",
      .expect = "image_fill_works/clEnqueueFillImage:*:CL_HALF_FLOAT")
{
    intercept_calls("clEnqueueFillImage", lose_color_of_halves);
}

static cl_sampler CL_API_CALL write_only_errors(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                                cl_filter_mode filter, cl_int *errcode_ret)
{
    FIRED(clCreateSampler);
    cl_int error;
    cl_sampler sampler = below.clCreateSampler(context, normalized, addressing, filter, &error);
    if (errcode_ret && error != CL_SUCCESS)
        *errcode_ret = error;
    return sampler;
}

/* pocl/pocl@34ac69b */
FAULT(field_sampler_leaves_its_error_code_unwritten, .tests = "sampler_info",
      .expect = "sampler_created/clCreateSampler call_succeeds/device_info.sampler_info")
{
    HOOK(clCreateSampler, write_only_errors);
}
