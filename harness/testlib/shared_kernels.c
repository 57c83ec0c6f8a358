#include "testlib.h"

HARNESS_RULE(capability_works, .level = MUST, .spec = "api#device-queries-table",
             .text = "A capability that the device reports works.");

static const char plain_source[] =
    /* Inverts the data, which does not depend on the byte order, and stores its address. */
    "kernel void invert(global uint *address, global uint *data)\n"
    "{\n"
    "    size_t i = get_global_id(0);\n"
    "    data[i] = ~data[i];\n"
    "    if (i == 0) {\n"
    "        address[0] = (uint)(size_t)data;\n"
    "        address[1] = (uint)((size_t)data >> 16 >> 16);\n"
    "    }\n"
    "}\n"
    /* The first out[0] work-items each store the size of their group and their place in it. */
    "kernel void report_groups(global uint *out)\n"
    "{\n"
    "    size_t item = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0)\n"
    "                  + get_global_id(0);\n"
    "    if (item >= out[0]) return;\n"
    "    out[2 * item + 1] = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
    "    out[2 * item + 2] = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0)\n"
    "                        + get_local_id(0);\n"
    "}\n"
    /* The last work-item stores, for each dimension, its global ID and the global size, low words first. */
    "#define IS_LAST(axis) (get_group_id(axis) == get_num_groups(axis) - 1)\n"
    "#define STORE(at, value) out[at] = (uint)value; out[at + 1] = (uint)(value >> 16 >> 16);\n"
    "#define STORE_AXIS(axis) STORE(4 * axis, get_global_id(axis)) STORE(4 * axis + 2, get_global_size(axis))\n"
    "kernel void report_range(global uint *out)\n"
    "{\n"
    "    if (!IS_LAST(0) || !IS_LAST(1) || !IS_LAST(2) || get_local_id(0) != get_local_size(0) - 1) return;\n"
    "    STORE_AXIS(0) STORE_AXIS(1) STORE_AXIS(2)\n"
    "}\n"
    /* These replace an index, low word first, with the first word and the word at that index. */
    "#define ENDS { out[1] = in[(size_t)out[1] << 16 << 16 | out[0]]; out[0] = in[0]; }\n"
    "kernel void global_ends(global uint *out, global const uint *in) ENDS\n"
    "kernel void constant_ends(global uint *out, constant uint *in) ENDS\n";

static const char image_source[] =
    "const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n"
    /* Copies out[17] pixels as floats, ints or uints, by out[16], and stores their components as whole numbers. */
    "#define COPY(type, suffix) { type pixel = read_image##suffix(from, nearest, at); \\\n"
    "                             write_image##suffix(to, at, pixel); seen = convert_int4_rte(pixel); }\n"
    "kernel void copy_row(global int *out, read_only image2d_t from, write_only image2d_t to)\n"
    "{\n"
    "    for (int x = 0; x < out[17]; x++) {\n"
    "        int2 at = (int2)(x, 0);\n"
    "        int4 seen;\n"
    "        if (out[16] == 0) COPY(float4, f) else if (out[16] == 1) COPY(int4, i) else COPY(uint4, ui)\n"
    "        vstore4(seen, x, out);\n"
    "    }\n"
    "}\n"
    /* Stores after its first four words the pixel at out[0..2] of image number out[3]. */
    "#define READ(number, at) if (out[3] == number) vstore4(read_imageui(a##number, nearest, at), 1, out);\n"
    "kernel void read_pixel(global uint *out, read_only image2d_t a0 WITH_3D(COMMA read_only image3d_t a1)\n"
    "    WITH_1D(COMMA read_only image1d_t a2 COMMA read_only image1d_array_t a3 COMMA read_only image2d_array_t a4))\n"
    "{\n"
    "    int4 at = (int4)((int)out[0], (int)out[1], (int)out[2], 0);\n"
    "    READ(0, at.xy) WITH_3D(READ(1, at)) WITH_1D(READ(2, at.x) READ(3, at.xy) READ(4, at))\n"
    "}\n"
    /* Stores the first pixel, and the one at out[0]. */
    "WITH_1D(kernel void image_ends(global uint *out, read_only image1d_buffer_t image)\n"
    "{\n"
    "    vstore4(read_imageui(image, (int)out[0]), 1, out);\n"
    "    vstore4(read_imageui(image, 0), 0, out);\n"
    "})\n";

static struct test_outcome find_kernel(struct test_env env, const char *source, const char *name, cl_kernel *kernel)
{
    return kernel_of_build(build_source_once(env.context, env.device, source, newest_c_option(env)), name, kernel);
}

bool plain_kernel(struct test_env env, const char *name, cl_kernel *kernel)
{
    return check_outcome(compiler_works, "CL_DEVICE_COMPILER_AVAILABLE", "a program of small kernels",
                         find_kernel(env, plain_source, name, kernel));
}

bool image_kernel(struct test_env env, const char *name, cl_kernel *kernel)
{
    const char *source = text("#define COMMA ,\n#define WITH_3D(code) %s\n#define WITH_1D(code) %s\n%s",
                              has_image_type(env, CL_MEM_OBJECT_IMAGE3D) ? "code" : "",
                              has_image_type(env, CL_MEM_OBJECT_IMAGE1D) ? "code" : "", image_source);
    return check_outcome(capability_works, "CL_DEVICE_IMAGE_SUPPORT", "a program of small kernels for each image type",
                         find_kernel(env, source, name, kernel));
}
