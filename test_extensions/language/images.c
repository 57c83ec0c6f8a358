#include "images.h"

#include "statements.h"

#include <string.h>

enum backing { OWN_MEMORY, FROM_BUFFER, MIPMAPPED };
enum { MIP_LEVELS = 2 };

static const struct image_type {
    const char *name;
    cl_mem_object_type type;
    unsigned dimensions; /* without the layers of an array */
    bool is_array;
    bool is_depth;
} image_1d = { "image1d_t", CL_MEM_OBJECT_IMAGE1D, .dimensions = 1 },
  image_1d_buffer = { "image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, .dimensions = 1 },
  image_1d_array = { "image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, .is_array = true },
  image_2d = { "image2d_t", CL_MEM_OBJECT_IMAGE2D, .dimensions = 2 },
  image_2d_array = { "image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, .is_array = true },
  image_3d = { "image3d_t", CL_MEM_OBJECT_IMAGE3D, .dimensions = 3 },
  depth_2d = { "image2d_depth_t", CL_MEM_OBJECT_IMAGE2D, 2, .is_depth = true },
  depth_2d_array = { "image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true, true };

static const struct image_type *const image_types[] = { &image_1d, &image_1d_buffer, &image_1d_array,
                                                        &image_2d, &image_2d_array,  &image_3d,
                                                        &depth_2d, &depth_2d_array };

static const struct access {
    const char *qualifier;
    cl_mem_flags flags;
} read_only = { "read_only", CL_MEM_READ_ONLY }, write_only = { "write_only", CL_MEM_WRITE_ONLY },
  read_write = { "read_write", CL_MEM_READ_WRITE };

struct image {
    const struct image_type *type;
    const struct access *access;
    enum backing backing;
    cl_image_format format;
    size_t extent[3];
    const char *name; /* in the kernel */
    cl_mem memory;
};

static bool is_in_buffer(const struct image *image)
{
    return image->backing == FROM_BUFFER || image->type == &image_1d_buffer;
}

static unsigned coordinate_count(const struct image_type *type)
{
    return type->dimensions + type->is_array;
}

/* Which formats are required is another test's matter. */
static struct format_list formats_for(struct test_env env, const struct image *image)
{
    struct format_list list = { 0 };
    bool both_ways = image->access == &read_write && device_version(env.device) >= OPENCL_VERSION(2, 0);
    if (has_images(env) && has_image_type(env, image->type->type) &&
        list_formats(env, both_ways ? CL_MEM_KERNEL_READ_AND_WRITE : image->access->flags, image->type->type, &list) !=
            CL_SUCCESS)
        list.count = 0;
    return list;
}

/* An image in a buffer takes only a part of it, and of each of its rows. */
static cl_int create(struct test_env env, struct image *image)
{
    cl_int error = CL_SUCCESS;
    struct image_shape shape = { image->type->type, { image->extent[0], image->extent[1], image->extent[2] }, NULL, 0 };
    if (image->backing == MIPMAPPED) {
        cl_image_desc description = image_description(shape);
        description.num_mip_levels = MIP_LEVELS;
        image->memory = clCreateImage(env.context, image->access->flags, &image->format, &description, NULL, &error);
        return error;
    }
    if (is_in_buffer(image)) {
        size_t alignment =
            image->type == &image_2d ? (size_t)device_fact(env.device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT) : 1;
        size_t row_size = (shape.extent[0] / alignment + 3) * alignment * LARGEST_PIXEL_SIZE;
        shape.row_pitch = image->type == &image_2d ? row_size : 0;
        shape.buffer = clCreateBuffer(env.context, CL_MEM_READ_WRITE, row_size * (shape.extent[1] + 1), NULL, &error);
    }
    return error != CL_SUCCESS ? error : create_image(env, image->access->flags, image->format, shape, &image->memory);
}

/* Adds a line, if the device has what it needs, and gives it if it can run. The image is created for its first line. */
static struct line *add_image_line(struct line_list *lines, struct test_env env, const struct probe_batch *batch,
                                   struct image *image, const char *needs, const char *function, const char *statements)
{
    static const char *const backings[] = { "", "-from_buffer", "-mipmapped" };
    const char *parameter = text("%s %s %s", image->access->qualifier, image->type->name, image->name);
    bool writes_3d = image->type == &image_3d && image->access != &read_only;
    struct row row = { text("%s %s %s: <%s:%s_%s%s> [%s] %s", needs, writes_3d ? "cl_khr_3d_image_writes" : "",
                            image->backing == MIPMAPPED ? "cl_khr_mipmap_image" : "", function,
                            image->access->qualifier, image->type->name, backings[image->backing], parameter,
                            statements),
                       "" };
    size_t index = add_statements(lines, env.device, (struct row_list){ &row, 1 }, batch);
    if (index == lines->count)
        return NULL;
    struct line *line = &lines->items[index];
    cl_int error = image->memory ? CL_SUCCESS : CL_BLOCKED;
    if (!image->memory && step_begin(line->probe.subject, text("creating an %s", image->type->name))) {
        error = create(env, image);
        step_end();
    }
    line->probe.image_parameter = parameter;
    line->probe.image = image->memory;
    line->expected = text("%s (a %s %s of %s)", line->expected, image->access->qualifier, image->type->name,
                          format_text(image->format));
    return line_is_ready(line, outcome_of(error)) ? line : NULL;
}

/* Every version of OpenCL C has constants for these, and their pixels' sizes are powers of two. */
static bool suits_queries(const struct image *image, cl_image_format format)
{
    cl_channel_order order = format.image_channel_order;
    cl_channel_type type = format.image_channel_data_type;
    bool is_packed = type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010;
    if (type < CL_SNORM_INT8 || type > CL_FLOAT || is_packed)
        return false;
    return image->type->is_depth ? order == CL_DEPTH : order >= CL_R && order <= CL_LUMINANCE && order != CL_RGB;
}

static bool choose_format(struct test_env env, struct image *image, size_t turn)
{
    struct format_list listed = formats_for(env, image);
    cl_image_format *suited = scratch((listed.count + 1) * sizeof *suited);
    size_t count = 0;
    for (size_t i = 0; i < listed.count; i++) {
        if (suits_queries(image, listed.items[i]))
            suited[count++] = listed.items[i];
    }
    if (count > 0)
        image->format = suited[turn * (count % 5 ? 5 : 7) % count];
    return count > 0;
}

static const char *constant_for(const char *type, cl_uint token)
{
    return text("CLK%s", token_text(type, token) + strlen("CL"));
}

static void add_queries_of(struct line_list *lines, struct test_env env, const struct probe_batch *batch,
                           struct image *image)
{
    const struct image_type *type = image->type;
    const size_t *extent = image->extent;
    const char *name = image->name;
    const struct {
        bool applies;
        const char *function;
        const char *want;
    } queries[] = {
        { true, "get_image_width", text("%zu", extent[0]) },
        { type->dimensions > 1, "get_image_height", text("%zu", extent[1]) },
        { type == &image_3d && image->access == &read_only, "get_image_depth", text("%zu", extent[2]) },
        { type->is_array, "get_image_array_size", text("%zu", extent[type->is_array ? type->dimensions : 0]) },
        { true, "get_image_channel_order", constant_for("cl_channel_order", image->format.image_channel_order) },
        { true, "get_image_channel_data_type", constant_for("cl_channel_type", image->format.image_channel_data_type) },
        { image->backing == MIPMAPPED, "get_image_num_mip_levels", text("%d", MIP_LEVELS) },
    };
    for (size_t i = 0; i < ARRAY_COUNT(queries); i++) {
        /* OpenCL C 1.2 has no constant for the order of a depth image. */
        const char *needs = strcmp(queries[i].want, "CLK_DEPTH") == 0 ? "CL_VERSION_2_0" : "";
        if (queries[i].applies)
            add_image_line(lines, env, batch, image, needs, queries[i].function,
                           text("got = %s(%s); want = %s;", queries[i].function, name, queries[i].want));
    }
    if (type->dimensions > 1)
        add_image_line(lines, env, batch, image, "", "get_image_dim",
                       type == &image_3d
                           ? text("int4 d = get_image_dim(%s); got = d.x | d.y << 8 | d.z << 16 | d.w << 24; "
                                  "want = %zu | %zu << 8 | %zu << 16;",
                                  name, extent[0], extent[1], extent[2])
                           : text("int2 d = get_image_dim(%s); got = d.x | d.y << 16; want = %zu | %zu << 16;", name,
                                  extent[0], extent[1]));
}

static bool has_backing(cl_device_id device, const struct image_type *type, enum backing backing)
{
    if (backing == FROM_BUFFER)
        return type == &image_2d && device_has_extension(device, "cl_khr_image2d_from_buffer") &&
               device_fact(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT) > 0;
    /* OpenCL C has functions for mipmapped depth images, but clCreateImage makes none. */
    return backing == OWN_MEMORY ||
           (type != &image_1d_buffer && !type->is_depth && device_has_extension(device, "cl_khr_mipmap_image"));
}

/* The images of a kernel differ in every size and take turns with the formats, so no answer fits another image. */
static void add_queries(struct line_list *lines, struct test_env env, const struct probe_batch *batch, bool in_buffers)
{
    static const struct access *const accesses[] = { &read_only, &write_only, &read_write };
    size_t number = 0;
    for (size_t i = 0; i < ARRAY_COUNT(image_types) * ARRAY_COUNT(accesses); i++) {
        for (enum backing backing = OWN_MEMORY; backing <= MIPMAPPED; backing++) {
            struct image image = { image_types[i / ARRAY_COUNT(accesses)], accesses[i % ARRAY_COUNT(accesses)], backing,
                                   .extent = { 1, 1, 1 }, .name = text("asked_%zu", number) };
            if (!has_backing(env.device, image.type, backing) || is_in_buffer(&image) != in_buffers)
                continue;
            const size_t extent[] = { 101 + number, 53 - number, 3 + number % 5 };
            memcpy(image.extent, extent, coordinate_count(image.type) * sizeof *extent);
            if (choose_format(env, &image, number))
                add_queries_of(lines, env, batch, &image);
            number++;
        }
    }
}

/* A pixel of four bytes, and how a kernel reads and writes it. */
static const struct colour {
    const char *suffix; /* of the functions */
    const char *needs;
    cl_image_format format;
    cl_uchar bytes[4];
    const char *written; /* the value that gives these bytes */
    const char *as_word; /* turns the value read, `v`, into the bytes, lowest first */
} unsigned_colour = { "ui", "", { CL_RGBA, CL_UNSIGNED_INT8 }, { 9, 8, 7, 200 }, "(uint4)(9, 8, 7, 200)", "uint4 c = v" },
  signed_colour = { "i",
                    "",
                    { CL_RGBA, CL_SIGNED_INT8 },
                    { 9, 0xF8, 7, 0x80 },
                    "(int4)(9, -8, 7, -128)",
                    "uint4 c = convert_uint4(v & 255)" },
  real_colour = { "f",
                  "",
                  { CL_RGBA, CL_UNORM_INT8 },
                  { 51, 0, 255, 102 },
                  "(float4)(0.2f, 0.0f, 1.0f, 0.4f)",
                  "uint4 c = convert_uint4(v * 255.0f + 0.5f)" },
  half_colour = { "h",
                  "half",
                  { CL_RGBA, CL_UNORM_INT8 },
                  { 51, 0, 255, 102 },
                  "convert_half4((float4)(0.2f, 0.0f, 1.0f, 0.4f))",
                  "uint4 c = convert_uint4(convert_float4(v) * 255.0f + 0.5f)" },
  /* These intensities come within a tenth of whole sRGB values, so any permitted rounding gives the same bytes. */
    srgb_colour = { "f",
                    "",
                    { CL_sRGBA, CL_UNORM_INT8 },
                    { 128, 0, 255, 51 },
                    "(float4)(0.2158605f, 0.0f, 1.0f, 0.2f)",
                    "uint4 c = convert_uint4(v * 255.0f + 0.5f); c.x = fabs(v.x - 0.2158605f) < 0.002f ? 128 : c.x" },
  /* This depth, near a quarter, has the same bytes in either order. */
    depth_colour = { "f",
                     "",
                     { CL_DEPTH, CL_FLOAT },
                     { 0x3E, 0x81, 0x81, 0x3E },
                     "as_float(0x3E81813EU)",
                     "uint4 c = convert_uint4(as_uchar4(v))" };

/* An image that may be read has the pixel at the first place, and one that may be written gets it at the second. In
   a mipmapped image, both are in level 1. */
enum { SIDE = 4, PIXEL_SIZE = 4 };
static const size_t read_place[] = { 1, 2, 3 };
static const size_t written_place[] = { 3, 1, 2 };

#define SAMPLERS                                                                                        \
    "#ifndef HAS_SAMPLERS\n#define HAS_SAMPLERS\n"                                                      \
    "const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n" \
    "const sampler_t normalised = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n#endif\n"

struct pixel_use {
    const struct image_type *type;
    const struct access *access;
    const struct colour *colour;
    enum backing backing;
};

struct pixel_image {
    struct image image;
    size_t origin[4];
    size_t region[3];
    cl_uchar after[SIDE * SIDE * SIDE * PIXEL_SIZE];
};

static void place_pixel(struct pixel_image *pixels, const size_t *place, const struct colour *colour)
{
    size_t index = 0;
    for (unsigned i = coordinate_count(pixels->image.type); i-- > 0;)
        index = index * SIDE + place[i];
    memcpy(pixels->after + index * PIXEL_SIZE, colour->bytes, PIXEL_SIZE);
}

static const char *coordinates(const struct image_type *type, const size_t *place)
{
    if (coordinate_count(type) == 1)
        return text("%zu", place[0]);
    if (coordinate_count(type) == 2)
        return text("(int2)(%zu, %zu)", place[0], place[1]);
    return text("(int4)(%zu, %zu, %zu, 0)", place[0], place[1], place[2]);
}

/* A level of detail goes with normalised coordinates, but a layer's is never normalised. */
static const char *normalised_coordinates(const struct image_type *type, const size_t *place)
{
    static const char *const vectors[] = { "float", "float2", "float4" };
    const char *list = "";
    for (unsigned i = 0; i < coordinate_count(type); i++)
        list = text(i < type->dimensions ? "%s%s%zu.5f / 4" : "%s%s%zu.0f", list, i > 0 ? ", " : "", place[i]);
    return text("(%s)(%s%s)", vectors[coordinate_count(type) - 1], list, coordinate_count(type) == 3 ? ", 0.0f" : "");
}

static const char *read_statements(const struct pixel_use *use, const char *name)
{
    const struct colour *colour = use->colour;
    const char *place = coordinates(use->type, read_place);
    if (use->backing == MIPMAPPED)
        place = text("normalised, %s, 1.0f", normalised_coordinates(use->type, read_place));
    else if (use->access == &read_only)
        place = text("nearest, %s", place);
    static const char *const types[][2] = { { "ui", "uint4" }, { "i", "int4" }, { "h", "half4" }, { "f", "float4" } };
    size_t type = 0;
    while (strcmp(types[type][0], colour->suffix) != 0)
        type++;
    return text("%s v = read_image%s(%s, %s); %s; got = c.x | c.y << 8 | c.z << 16 | c.w << 24; "
                "want = 0x%02X%02X%02X%02X; ",
                use->type->is_depth ? "float" : types[type][1], colour->suffix, name, place, colour->as_word,
                colour->bytes[3], colour->bytes[2], colour->bytes[1], colour->bytes[0]);
}

static struct test_outcome judge_pixels(struct test_env env, const struct line *line)
{
    const struct pixel_image *pixels = line->data;
    cl_uchar seen[sizeof pixels->after] = { 0 };
    TRY(got_equals_want(env, line));
    TRY(clEnqueueReadImage(env.queue, pixels->image.memory, CL_TRUE, pixels->origin, pixels->region, 0, 0, seen, 0,
                           NULL, NULL));
    return same_bytes(pixels->after, seen, sizeof seen, "the image");
}

static void add_pixel_use(struct line_list *lines, struct test_env env, const struct probe_batch *batch,
                          struct pixel_use use)
{
    struct pixel_image *pixels = scratch(sizeof *pixels);
    struct image *image = &pixels->image;
    *image = (struct image){ use.type, use.access, use.backing, use.colour->format,
                             .name = text("image_%zu", lines->count) };
    for (unsigned i = 0; i < 3; i++) {
        pixels->region[i] = i < coordinate_count(use.type) ? SIDE : 1;
        image->extent[i] = pixels->region[i] << (use.backing == MIPMAPPED && i < use.type->dimensions);
    }
    pixels->origin[coordinate_count(use.type)] = use.backing == MIPMAPPED;
    if (!has_backing(env.device, use.type, use.backing) || !format_list_has(formats_for(env, image), image->format))
        return;

    bool reads = use.access != &write_only;
    bool writes = use.access != &read_only;
    bool writes_level = writes && use.backing == MIPMAPPED;
    const char *statements = reads ? read_statements(&use, image->name) : "want = 0; ";
    if (writes)
        statements =
            text("%sif (get_group_id(0) == 0) write_image%s(%s, %s, %s%s);", statements, use.colour->suffix,
                 image->name, coordinates(use.type, written_place), writes_level ? "1, " : "", use.colour->written);
    struct line *line =
        add_image_line(lines, env, batch, image,
                       text("%s %s %s", use.colour->needs, writes_level ? "cl_khr_mipmap_image_writes" : "",
                            writes && use.colour == &srgb_colour ? "cl_khr_srgb_image_writes" : ""),
                       text("%s_image%s", writes ? "write" : "read", use.colour->suffix), statements);
    if (!line)
        return;
    if (reads)
        place_pixel(pixels, read_place, use.colour);
    cl_int error = clEnqueueWriteImage(env.queue, image->memory, CL_TRUE, pixels->origin, pixels->region, 0, 0,
                                       pixels->after, 0, NULL, NULL);
    if (writes)
        place_pixel(pixels, written_place, use.colour);
    line->probe.declarations = text("%s" SAMPLERS, line->probe.declarations);
    line->data = pixels;
    line->judge = judge_pixels;
    line_is_ready(line, outcome_of(error));
}

void add_pixel_samples(struct line_list *lines, struct test_env env, const struct probe_batch *batch)
{
    static const struct pixel_use uses[] = {
        { &image_2d, &read_only, &unsigned_colour, OWN_MEMORY },
        { &image_3d, &write_only, &unsigned_colour, OWN_MEMORY },
        { &image_2d, &read_write, &unsigned_colour, OWN_MEMORY },
        { &depth_2d, &write_only, &depth_colour, OWN_MEMORY },
        { &image_2d, &write_only, &srgb_colour, OWN_MEMORY },
        { &image_2d, &read_only, &unsigned_colour, MIPMAPPED },
        { &image_2d, &write_only, &unsigned_colour, MIPMAPPED },
    };
    for (size_t i = 0; i < ARRAY_COUNT(uses); i++)
        add_pixel_use(lines, env, batch, uses[i]);
}

void add_image_lines(struct line_list *lines, struct test_env env, const struct probe_batch *batch, bool in_buffers)
{
    static const struct pixel_use uses[] = {
        { &image_3d, &write_only, &signed_colour, OWN_MEMORY },
        { &image_3d, &write_only, &real_colour, OWN_MEMORY },
        { &image_3d, &write_only, &half_colour, OWN_MEMORY },
        { &image_2d, &read_only, &half_colour, OWN_MEMORY },
        { &image_2d, &write_only, &half_colour, OWN_MEMORY },
        { &depth_2d, &read_only, &depth_colour, OWN_MEMORY },
        { &depth_2d_array, &read_only, &depth_colour, OWN_MEMORY },
        { &depth_2d_array, &write_only, &depth_colour, OWN_MEMORY },
        { &image_2d_array, &write_only, &srgb_colour, OWN_MEMORY },
        { &image_2d, &read_only, &srgb_colour, OWN_MEMORY },
    };
    add_queries(lines, env, batch, in_buffers);
    if (in_buffers) {
        add_pixel_use(lines, env, batch,
                      (struct pixel_use){ &image_1d_buffer, &read_write, &unsigned_colour, OWN_MEMORY });
        return;
    }
    for (size_t i = 0; i < ARRAY_COUNT(uses); i++)
        add_pixel_use(lines, env, batch, uses[i]);
    for (size_t i = 0; i < ARRAY_COUNT(image_types); i++) {
        const struct image_type *type = image_types[i];
        const struct colour *colour = type->is_depth ? &depth_colour : &unsigned_colour;
        if (type == &image_2d || type == &image_1d_buffer)
            continue;
        add_pixel_use(lines, env, batch, (struct pixel_use){ type, &read_write, colour, OWN_MEMORY });
        add_pixel_use(lines, env, batch, (struct pixel_use){ type, &read_only, colour, MIPMAPPED });
        add_pixel_use(lines, env, batch, (struct pixel_use){ type, &write_only, colour, MIPMAPPED });
    }
}
