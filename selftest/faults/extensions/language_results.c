/* Built-in functions that a work-item calls by itself, and that give a wrong result. */
#include "language.h"

#include <stdio.h>

/* PoCL cannot query a 1D image in a buffer, so the kernel is told what the host asked for. */
static size_t buffer_size, image_widths[3], images_made;
static cl_image_format image_formats[3];
static bool width_is_the_buffers;

static void note_buffer_image(struct api_call *call)
{
    const cl_image_desc *description = ARGUMENT(call, const cl_image_desc *, "image_desc");
    if (images_made < COUNT(image_widths) && description->buffer) {
        layer_dispatch.clGetMemObjectInfo(description->buffer, CL_MEM_SIZE, sizeof buffer_size, &buffer_size, NULL);
        image_formats[images_made] = *ARGUMENT(call, const cl_image_format *, "image_format");
        image_widths[images_made] = description->image_width;
        call_below(call);
        size_t pixel_size = 1;
        layer_dispatch.clGetImageInfo(call->result, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_size, &pixel_size, NULL);
        size_t i = images_made++;
        static char macros[COUNT(image_widths)][256];
        snprintf(macros[i], sizeof macros[i],
                 "#define asked_%zu_width %zu\n#define asked_%zu_order %u\n#define asked_%zu_type %u\n", i,
                 width_is_the_buffers ? buffer_size / pixel_size : image_widths[i], i,
                 image_formats[i].image_channel_order, i, image_formats[i].image_channel_data_type);
        add_prologue(macros[i]);
        return;
    }
    call_below(call);
}

static void answer_for_buffer_images(void)
{
    intercept_calls("clCreateImage", note_buffer_image);
    add_prologue(REDEFINE("get_image_width", "(image) image##_width")
                     REDEFINE("get_image_channel_order", "(image) image##_order")
                         REDEFINE("get_image_channel_data_type", "(image) image##_type"));
}

LEGAL(buffer_images_answer, .tests = "language_buffer_images")
{
    answer_for_buffer_images();
}

/* kpet/clvk#723 */
FAULT(buffer_image_has_the_buffers_width, .tests = "language_buffer_images",
      .expect = RUNS "__opencl_c_images:get_image_width")
{
    width_is_the_buffers = true;
    answer_for_buffer_images();
}

FAULT(image_queries_wrong, .tests = "language_results",
      .expect = RUNS "__opencl_c_images:get_image_array_size:write_only_image1d_array_t " RUNS
                     "__opencl_c_images:get_image_depth:read_only_image3d_t " RUNS
                     "cl_khr_3d_image_writes:get_image_dim:write_only_image3d_t " RUNS
                     "__opencl_c_read_write_images:get_image_channel_order:read_write_image2d_t " RUNS
                     "__opencl_c_read_write_images:write_imageui:read_write_image2d_array_t")
{
    list_few_claims();
    add_feature("__opencl_c_read_write_images");
    add_prologue("#define IS(image, type) _Generic(image, type: 1, default: 0)\n" REDEFINE(
        "get_image_array_size", "(image) (IS(image, write_only image1d_array_t) ? 1 : _cl_get_image_array_size(image))")
                     REDEFINE("get_image_depth", "(image) get_image_height(image)") REDEFINE(
                         "get_image_dim", "(image) (_cl_get_image_dim(image) | IS(image, write_only image3d_t))")
                         REDEFINE("get_image_channel_order",
                                  "(image) (_cl_get_image_channel_order(image) + IS(image, read_write image2d_t))")
                             REDEFINE("write_imageui", "(image, place, colour) _cl_write_imageui(image, place - "
                                                       "IS(image, read_write image2d_array_t), colour)"));
}

/* This rounds twice. */
#define THROUGH_FLOAT(width) \
    REDEFINE("vstore_half" width "_rte", "(x, at, p) _cl_vstore_half" width "_rte(convert_float" width "(x), at, p)")

FAULT(conversions_and_atomics_wrong, .tests = "language_results",
      .expect = RUNS "cl_khr_fp64:vstore_half2_rte:double2-size_t-global_half_ptr " RUNS
                     "cl_khr_fp64:rint:double8 saturated_nan_is_zero/cl_khr_fp64:convert_sat " RUNS
                     "cl_khr_local_int32_extended_atomics:atom_max:local_uint_ptr-uint " RUNS
                     "cl_khr_int64_base_atomics:atom_cmpxchg:global_long_ptr-long-long")
{
    add_prologue(THROUGH_FLOAT("") THROUGH_FLOAT("2") THROUGH_FLOAT("3") THROUGH_FLOAT("4") THROUGH_FLOAT("8")
                     THROUGH_FLOAT("16"));
    add_prologue(REDEFINE("rint", " round")
                     REDEFINE("convert_int_sat", "(x) (isnan(x) ? INT_MIN : _cl_convert_int_sat(x))"));
    add_prologue(REDEFINE("atom_max",
                          "(p, x) _Generic(p, local uint *: _cl_atom_max((local int *)(size_t)(p), (int)(x)), "
                          "default: _cl_atom_max(p, x))"));
    add_prologue(REDEFINE("atom_cmpxchg", "(p, old, x) _cl_atom_cmpxchg(p, _Generic(p, global long *: "
                                          "(int)*(p) == (int)(old) ? *(p) : (old), default: old), x)"));
}
