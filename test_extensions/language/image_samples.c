/* A sample of each language extension and feature for images: one pixel of four bytes is read or written. */
#include "rows.h"

#include <string.h>

enum { SIDE = 4, X = 1, Y = 2 };

struct pixel {
    cl_uchar bytes[4];
};

struct image_sample {
    /* Statements, with the kernel's image as their aside. They may copy a pixel to `global uchar4 *out`. */
    struct row row;
    cl_mem_flags access;
    cl_mem_object_type type;
    cl_image_format format;
    cl_uint mip_levels; /* if there are any, the pixel is in level 1 */
    struct pixel before;
    struct pixel after; /* in `out` for an image that is only read, else in the image */
};

#define BYTES .format = { CL_RGBA, CL_UNSIGNED_INT8 }, .before = { { 1, 2, 3, 4 } }

static const struct image_sample samples[] = {
    { { ": [read_only image2d_t image] const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | "
        "CLK_FILTER_NEAREST; *out = convert_uchar4(read_imageui(image, nearest, (int2)(1, 2)) + "
        "get_image_width(image));",
        "" },
      CL_MEM_READ_ONLY,
      CL_MEM_OBJECT_IMAGE2D,
      BYTES,
      .after = { { 5, 6, 7, 8 } } },
    { { "cl_khr_3d_image_writes: [write_only image3d_t image] write_imageui(image, (int4)(1, 2, 1, 0), (uint4)(9, 8, "
        "7, 6));",
        "" },
      CL_MEM_WRITE_ONLY,
      CL_MEM_OBJECT_IMAGE3D,
      BYTES,
      .after = { { 9, 8, 7, 6 } } },
    { { ": [read_write image2d_t image] write_imageui(image, (int2)(1, 2), read_imageui(image, (int2)(1, 2)) * 3);",
        "" },
      CL_MEM_READ_WRITE,
      CL_MEM_OBJECT_IMAGE2D,
      BYTES,
      .after = { { 3, 6, 9, 12 } } },
    /* This depth, near a quarter, has the same bytes in either order. */
    { { ": [write_only image2d_depth_t image] write_imagef(image, (int2)(1, 2), as_float(0x3E81813EU));", "" },
      CL_MEM_WRITE_ONLY,
      CL_MEM_OBJECT_IMAGE2D,
      { CL_DEPTH, CL_FLOAT },
      .after = { { 0x3E, 0x81, 0x81, 0x3E } } },
    /* These intensities come within a tenth of whole sRGB values, so any permitted rounding gives the same bytes. */
    { { "cl_khr_srgb_image_writes: [write_only image2d_t image] "
        "write_imagef(image, (int2)(1, 2), (float4)(0.2158605f, 0.0f, 1.0f, 0.2f));",
        "" },
      CL_MEM_WRITE_ONLY,
      CL_MEM_OBJECT_IMAGE2D,
      { CL_sRGBA, CL_UNORM_INT8 },
      .after = { { 128, 0, 255, 51 } } },
    { { "cl_khr_mipmap_image: [read_only image2d_t image] *out = (uchar4)((uchar)get_image_num_mip_levels(image));",
        "" },
      CL_MEM_READ_ONLY,
      CL_MEM_OBJECT_IMAGE2D,
      BYTES,
      .mip_levels = 2,
      .after = { { 2, 2, 2, 2 } } },
    { { "cl_khr_mipmap_image_writes: [write_only image2d_t image] write_imageui(image, (int2)(1, 2), 1, (uint4)(9, 8, "
        "7, 6));",
        "" },
      CL_MEM_WRITE_ONLY,
      CL_MEM_OBJECT_IMAGE2D,
      BYTES,
      .mip_levels = 2,
      .after = { { 9, 8, 7, 6 } } },
};

/* Which formats are required is another test's matter. */
static bool has_format(cl_device_id device, cl_context context, const struct image_sample *sample)
{
    enum { MOST_FORMATS = 4096 };
    cl_image_format *formats = scratch(MOST_FORMATS * sizeof *formats);
    cl_uint count = 0;
    bool both_ways = sample->access == CL_MEM_READ_WRITE && device_version(device) >= OPENCL_VERSION(2, 0);
    if (!device_fact(device, CL_DEVICE_IMAGE_SUPPORT) ||
        clGetSupportedImageFormats(context, both_ways ? CL_MEM_KERNEL_READ_AND_WRITE : sample->access, sample->type,
                                   MOST_FORMATS, formats, &count) != CL_SUCCESS)
        return false;
    for (size_t i = 0; i < count && i < MOST_FORMATS; i++) {
        if (memcmp(&formats[i], &sample->format, sizeof *formats) == 0)
            return true;
    }
    return false;
}

static cl_mem create_image(cl_device_id device, cl_context context, const struct image_sample *sample, cl_int *error)
{
    size_t side = sample->mip_levels ? 2 * SIDE : SIDE;
    bool solid = sample->type == CL_MEM_OBJECT_IMAGE3D;
    if (device_version(device) >= OPENCL_VERSION(1, 2)) {
        cl_image_desc description = { sample->type, side, side, solid ? side : 0,
                                      .num_mip_levels = sample->mip_levels };
        return clCreateImage(context, sample->access, &sample->format, &description, NULL, error);
    }
    if (solid)
        return clCreateImage3D(context, sample->access, &sample->format, side, side, side, 0, 0, NULL, error);
    return clCreateImage2D(context, sample->access, &sample->format, side, side, 0, NULL, error);
}

static cl_int run_sample(cl_device_id device, cl_context context, cl_command_queue queue, const struct line *line,
                         struct pixel *result)
{
    const struct image_sample *sample = line->image_sample;
    /* The third number is the slice of a 3D image and the level of a 2D one. */
    const size_t origin[] = { X, Y, sample->type == CL_MEM_OBJECT_IMAGE3D || sample->mip_levels };
    const size_t region[] = { 1, 1, 1 };
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(line->probe.program, text("image_sample_%zu", line->order), &error);
    cl_mem image = error == CL_SUCCESS ? create_image(device, context, sample, &error) : NULL;
    struct argument arguments[] = { { ARGUMENT_VALUE, sizeof(cl_mem), &image }, DATA_ARGUMENT(result, sizeof *result) };

    if (error == CL_SUCCESS)
        error = clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, &sample->before, 0, NULL, NULL);
    if (error == CL_SUCCESS)
        error =
            run_kernel(context, queue, kernel, (struct launch){ arguments, .argument_count = ARRAY_COUNT(arguments) });
    if (error == CL_SUCCESS && sample->access != CL_MEM_READ_ONLY)
        error = clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, result, 0, NULL, NULL);
    return error;
}

static const char *pixel_text(struct pixel pixel)
{
    return text("the bytes %d, %d, %d, %d", pixel.bytes[0], pixel.bytes[1], pixel.bytes[2], pixel.bytes[3]);
}

void add_image_samples(struct line_list *lines, cl_device_id device, cl_context context)
{
    for (size_t row = 0; row < ARRAY_COUNT(samples); row++) {
        size_t before = lines->count;
        if (has_format(device, context, &samples[row]))
            add_lines(lines, device, &samples[row].row, 1);
        if (lines->count == before)
            continue;
        struct line *line = &lines->items[before];
        line->image_sample = &samples[row];
        line->probe.declarations = text("%skernel void image_sample_%zu(%s, global uchar4 *out) { %s }",
                                        line->probe.declarations, line->order, line->aside, line->probe.name);
    }
}

void check_image_sample(cl_device_id device, cl_context context, cl_command_queue queue, const struct line *line)
{
    if (line->probe.outcome != PROBE_DONE || !step_begin(line->probe.subject, "running its image sample"))
        return;
    struct pixel expected = line->image_sample->after;
    struct pixel result = { { 0 } };
    cl_int error = run_sample(device, context, queue, line, &result);
    step_end();

    const char *wrong = memcmp(result.bytes, expected.bytes, sizeof result.bytes) != 0 ? pixel_text(result) : NULL;
    if (error != CL_BLOCKED)
        check_sample(line, error, text("%s from: %s", pixel_text(expected), line->probe.name),
                     error != CL_SUCCESS ? error_text(error) : wrong);
}
