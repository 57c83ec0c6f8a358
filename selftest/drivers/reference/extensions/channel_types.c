/* Fills of two channel types that extensions add. Their images are of integers, in which the layer packs the color. */
#include "extensions.h"

enum { UNSIGNED_INT12X4 = 0x10E7, UNORM_INT_2_101010 = 0x10E5 };

static const struct stand_in {
    cl_image_format listed;
    cl_image_format stored;
} stand_ins[] = { { { CL_ABGR, UNORM_INT_2_101010 }, { CL_RGBA, CL_UNSIGNED_INT8 } },
                  { { CL_RGBA, UNSIGNED_INT12X4 }, { CL_RGBA, CL_UNSIGNED_INT16 } } };
static struct marks images;

static void list_formats(struct api_call *call)
{
    cl_uint count = 0;
    cl_uint *count_ret = ARGUMENT(call, cl_uint *, "num_image_formats");
    cl_image_format *formats = ARGUMENT(call, cl_image_format *, "image_formats");
    *argument(call, "num_image_formats") = (uintptr_t)&count;
    call_below(call);
    for (size_t i = 0; i < COUNT(stand_ins); i++, count++) {
        if (formats && count < ARGUMENT(call, cl_uint, "num_entries"))
            formats[count] = stand_ins[i].listed;
    }
    if (count_ret)
        *count_ret = count;
}

static void create_image(struct api_call *call)
{
    const cl_image_format *format = ARGUMENT(call, const cl_image_format *, "image_format");
    const struct stand_in *found = NULL;
    for (size_t i = 0; format && i < COUNT(stand_ins); i++) {
        if (format->image_channel_data_type == stand_ins[i].listed.image_channel_data_type)
            found = &stand_ins[i];
    }
    if (found)
        *argument(call, "image_format") = (uintptr_t)&found->stored;
    call_below(call);
    if (found && call->result)
        mark_memory(&images, call->result, copy_of(found, sizeof *found));
}

static void fill_packed(struct api_call *call)
{
    const struct stand_in *stand_in = mark_of(&images, ARGUMENT(call, cl_mem, "image"));
    const cl_float *floats = ARGUMENT(call, const cl_float *, "fill_color");
    const cl_uint *integers = ARGUMENT(call, const cl_uint *, "fill_color");
    cl_uint color[4];
    if (stand_in) {
        bool is_packed = stand_in->listed.image_channel_data_type == UNORM_INT_2_101010;
        cl_uint packed = 0;
        for (unsigned i = 0; is_packed && i < 4; i++)
            packed |= (cl_uint)(floats[i] * (i < 3 ? 1023.0F : 3.0F) + 0.5F) << 10 * i;
        for (unsigned i = 0; i < 4; i++)
            color[i] = is_packed ? packed >> 8 * i & 0xFF : integers[i] << 4;
        *argument(call, "fill_color") = (uintptr_t)color;
    }
    call_below(call);
}

LEGAL(reference_channel_types, .tests = "image_channel_types")
{
    add_extension(DEVICES, "cl_ext_image_unorm_int_2_101010", VERSION(1, 0, 0));
    add_extension(DEVICES, "cl_ext_image_unsigned_10x6_12x4_14x2", VERSION(1, 0, 0));
    intercept_calls("clGetSupportedImageFormats", list_formats);
    intercept_calls("clCreateImage", create_image);
    intercept_calls("clEnqueueFillImage", fill_packed);
}
