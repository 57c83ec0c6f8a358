/* What images report, for each type and each way to create them. */
#include "image_requests.h"

RULE(image_info_value, .level = MUST, .spec = "api#image-info-table",
     .text = "An image reports the format, the sizes, the pitches and the buffer that it was created with, and 0 for "
             "what its type lacks.");
RULE(image_info_unclear, .level = SHOULD, .spec = "api#image-info-table",
     .text = "A device older than OpenCL 3.0 should report pitches as the unified text says: as given, or else without "
             "padding.");
RULE(image_info_protocol, .level = MUST, .spec = "api#clGetImageInfo", .text = INFO_PROTOCOL_TEXT("an image"));
RULE(image_info_errors, .level = MUST, .spec = "api#clGetImageInfo",
     .text = "A query of an image gives CL_INVALID_MEM_OBJECT for NULL and for a buffer.");

INFO_SOURCE(image_source, clGetImageInfo, cl_mem, cl_image_info, .value = &rule_image_info_value,
            .unclear = &rule_image_info_unclear, .protocol = &rule_image_info_protocol)

/* Far more than the pixels need, so that the image's own size differs from it. */
enum { BUFFER_SIZE = 4096 };

struct image_case {
    struct image_request request;
    const char *variant; /* joins the type in a subject; may be NULL */
    const char *detail;  /* ends the situation; may be NULL */
    cl_mem_flags parent_flags;
    bool of_image;
};

static const char *kind_of(const struct image_case *image)
{
    const char *type = image_type_name(image->request.description.image_type);
    return image->variant ? text("%s:%s", type, image->variant) : type;
}

static void check_answers(struct test_env env, const struct image_case *made, cl_mem image, const char *situation)
{
    const struct image_request *request = &made->request;
    const cl_image_desc *given = &request->description;
    cl_mem_object_type type = given->image_type;
    bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    size_t height = type == CL_MEM_OBJECT_IMAGE2D || image_axes(type) == 3 ? given->image_height : 0;
    size_t depth = type == CL_MEM_OBJECT_IMAGE3D ? given->image_depth : 0;
    size_t layers = is_array ? given->image_array_size : 0;
    size_t pixel_size = format_pixel_size(request->format);
    size_t row_size = given->image_width * pixel_size;
    bool old_text = !HAS_VERSION(env, 3, 0);

    struct info_source source = image_source(env.device, image, situation);
    source.variant = kind_of(made);
    check_info(
        source,
        INFO_ROWS(
            { CL_IMAGE_FORMAT, EXPECT(cl_image_format, request->format) },
            { CL_IMAGE_ELEMENT_SIZE, EXPECT(size_t, pixel_size) },
            { CL_IMAGE_ROW_PITCH, EXPECT(size_t, given->image_row_pitch ? given->image_row_pitch : row_size),
              .unclear = old_text },
            { CL_IMAGE_SLICE_PITCH, EXPECT(size_t, has_slice_pitch(type) ? strides_of_request(request).slice : 0),
              .unclear = old_text && has_slice_pitch(type) },
            { CL_IMAGE_WIDTH, EXPECT(size_t, given->image_width) }, { CL_IMAGE_HEIGHT, EXPECT(size_t, height) },
            { CL_IMAGE_DEPTH, EXPECT(size_t, depth) },
            { CL_IMAGE_ARRAY_SIZE, EXPECT(size_t, layers), .since = "CL_VERSION_1_2" },
            { CL_IMAGE_BUFFER, EXPECT(cl_mem, given->buffer), .since = "CL_VERSION_1_2", .left_out = made->of_image },
            { CL_IMAGE_NUM_MIP_LEVELS, EXPECT(cl_uint, 0), .since = "CL_VERSION_1_2" },
            { CL_IMAGE_NUM_SAMPLES, EXPECT(cl_uint, 0), .since = "CL_VERSION_1_2" }));
    check_mem_info(env, image,
                   (struct mem_facts){ source.variant, situation, type, request->flags,
                                       .optional_flags = inherited_flags(made->parent_flags, request->flags),
                                       .size = row_size * (height ? height : 1) * (depth + layers ? depth + layers : 1),
                                       .host = request->host, .parent = given->buffer,
                                       .has_empty_properties = request->properties != NULL });
}

static void check_image(struct test_env env, struct image_case made)
{
    struct image_request *request = &made.request;
    cl_mem_flags access = (request->flags | inherited_flags(made.parent_flags, request->flags)) & KERNEL_ACCESS_FLAGS;
    if (!knows_flags(env, request->flags) ||
        !lists_format(env, access ? access : CL_MEM_READ_WRITE, request->description.image_type, request->format))
        return;
    const char *function = image_function_name(request);
    const char *situation = text("an %s from %s with %s%s", image_type_name(request->description.image_type), function,
                                 flags_text(request->flags), made.detail ? made.detail : "");
    cl_mem image = NULL;
    if (!check_outcome(image_created, text("%s:%s", function, kind_of(&made)), situation, new_image(request, &image)))
        return;
    if (request->properties)
        request->properties[0] = UNKNOWN_TOKEN; /* the driver must have a copy */
    check_answers(env, &made, image, situation);
}

static struct image_case plain_case(struct test_env env, cl_mem_object_type type, enum image_function function)
{
    struct image_case made = { .request = small_image_request(env, type) };
    made.request.function = function;
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        made.parent_flags = CL_MEM_READ_WRITE;
        succeeded(new_buffer(env, BUFFER_SIZE, NULL, &made.request.description.buffer), "creating a buffer");
    }
    return made;
}

static void check_flags(struct test_env env, struct image_case made)
{
    static const cl_mem_flags flags[] = { 0, CL_MEM_READ_WRITE | CL_MEM_HOST_READ_ONLY,
                                          CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
                                          CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY };
    for (size_t i = 0; i < ARRAY_COUNT(flags); i++) {
        made.request.flags = flags[i];
        check_image(env, made);
    }
}

static void check_host_memory(struct test_env env, struct image_case plain)
{
    static const struct {
        cl_mem_flags flags;
        bool padded;
        bool without_slice_pitch;
        const char *variant;
        const char *detail;
    } sources[] = {
        { CL_MEM_USE_HOST_PTR, false, false, NULL, " and pitches of 0" },
        { CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, false, false, NULL, " and pitches of 0" },
        { CL_MEM_USE_HOST_PTR, true, false, "host_pitches", " and padded rows and slices" },
        { CL_MEM_USE_HOST_PTR, true, true, "host_pitches", ", padded rows and a slice pitch of 0" },
        { CL_MEM_COPY_HOST_PTR, true, false, "host_pitches", " and padded rows and slices" },
    };
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        struct image_case made = { plain.request, sources[i].variant, .detail = sources[i].detail };
        made.request.flags |= sources[i].flags;
        give_host_memory(&made.request, sources[i].padded);
        if (sources[i].without_slice_pitch)
            made.request.description.image_slice_pitch = 0;
        if (!sources[i].without_slice_pitch || has_slice_pitch(made.request.description.image_type))
            check_image(env, made);
    }
}

static void check_descriptions(struct test_env env, struct image_case plain)
{
    struct image_case made = plain;
    cl_image_desc *description = &made.request.description;
    size_t *const sizes[] = { &description->image_width, &description->image_height, &description->image_depth,
                              &description->image_array_size };
    for (size_t i = 0; i < ARRAY_COUNT(sizes); i++)
        *sizes[i] = *sizes[i] != 0;
    made.detail = " and one pixel";
    check_image(env, made);

    made = plain;
    for (size_t i = 0; i < ARRAY_COUNT(sizes); i++)
        *sizes[i] = *sizes[i] ? *sizes[i] : 3;
    made.variant = "unused_fields";
    made.detail = " and 3 in the sizes that its type does not use";
    check_image(env, made);
}

static void check_function(struct test_env env, struct image_case plain)
{
    check_image(env, plain);
    if (plain.request.function == CREATE_IMAGE) {
        check_flags(env, plain);
        check_descriptions(env, plain);
    }
    if (plain.request.function == CREATE_IMAGE_WITH_PROPERTIES) {
        struct image_case made = plain;
        made.request.properties = scratch(3 * sizeof(cl_mem_properties));
        made.detail = " and an empty list of properties";
        check_image(env, made);
    } else if (!plain.request.description.buffer) {
        check_host_memory(env, plain);
    }
    check_outcome(image_created, text("%s:no_error_code", image_function_name(&plain.request)),
                  text("an %s, with NULL for errcode_ret", kind_of(&plain)),
                  is_an_object(request_image(&plain.request, NULL)));
}

TEST(image_info, .setup = needs_images, .cost = 1, .summary = "An image of each type reports what it was created with")
{
    for (size_t i = 0; i < IMAGE_TYPE_COUNT; i++) {
        cl_mem_object_type type = every_image_type[i];
        for (enum image_function function = 0; function < IMAGE_FUNCTION_COUNT; function++) {
            if (has_small_image(test_env, type) && has_image_function(test_env, function, type))
                check_function(test_env, plain_case(test_env, type, function));
        }
    }
    cl_mem buffer;
    size_t width;
    test_error(new_buffer(test_env, BUFFER_SIZE, NULL, &buffer), "creating a buffer");
    expect_error(image_info_errors, "clGetImageInfo:null", "a NULL image",
                 clGetImageInfo(NULL, CL_IMAGE_WIDTH, sizeof width, &width, NULL), CL_INVALID_MEM_OBJECT);
    expect_error(image_info_errors, "clGetImageInfo:buffer", "a buffer",
                 clGetImageInfo(buffer, CL_IMAGE_WIDTH, sizeof width, &width, NULL), CL_INVALID_MEM_OBJECT);
    return TEST_PASS;
}

static void check_format(struct test_env env, struct image_case made)
{
    cl_image_format format = made.request.format;
    const char *type = image_type_name(made.request.description.image_type);
    const char *situation = text("an %s of %s", type, format_text(format));
    size_t pixel_size = format_pixel_size(format);
    cl_mem image = NULL;
    /* image_formats_created judges a refusal. */
    if (!step_begin("clCreateImage", situation))
        return;
    bool exists = new_image(&made.request, &image).kind == OUTCOME_SUCCEEDED;
    step_end();
    if (!exists)
        return;
    struct info_source source = image_source(env.device, image, situation);
    source.variant = text("%s:%s", token_text("cl_channel_order", format.image_channel_order),
                          token_text("cl_channel_type", format.image_channel_data_type));
    check_info(source, INFO_ROWS({ CL_IMAGE_FORMAT, EXPECT(cl_image_format, format) },
                                 { CL_IMAGE_ELEMENT_SIZE, EXPECT(size_t, pixel_size), .left_out = !pixel_size },
                                 { CL_IMAGE_ROW_PITCH,
                                   EXPECT_AT_LEAST(size_t, made.request.description.image_width * pixel_size),
                                   .left_out = !pixel_size || !HAS_VERSION(env, 3, 0) }));
}

TEST(image_format_info, .setup = needs_images, .cost = 1,
     .summary = "An image of each listed format reports that format and the size of its pixels")
{
    struct format_list listed;
    test_error(list_formats(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &listed), "listing image formats");
    struct image_case made = { .request = small_image_request(test_env, CL_MEM_OBJECT_IMAGE2D) };
    for (size_t i = 0; i < listed.count; i++) {
        made.request.format = listed.items[i];
        check_format(test_env, made);
    }
    return listed.count ? TEST_PASS : skip_test("the device lists no format");
}

static void check_images_of_buffers(struct test_env env, cl_mem_object_type type, size_t row_pitch)
{
    static const struct {
        cl_mem_flags parent;
        cl_mem_flags own;
    } pairs[] = {
        { CL_MEM_READ_ONLY, 0 },
        { CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY, 0 },
        { CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS },
        { CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_WRITE_ONLY, CL_MEM_READ_ONLY },
    };
    size_t origin = image_buffer_alignment(env);
    size_t size = BUFFER_SIZE + 8 * row_pitch;
    for (size_t i = 0; i < ARRAY_COUNT(pairs); i++) {
        struct image_case made = { small_image_request(env, type), .parent_flags = pairs[i].parent };
        cl_image_desc *description = &made.request.description;
        bool has_host = pairs[i].parent & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
        void *host = has_host ? aligned_scratch(origin + size, origin) : NULL;
        cl_mem buffer;
        cl_int error;
        if (!succeeded(
                CREATED(buffer, clCreateBuffer(env.context, pairs[i].parent, origin + size, host, &error), error),
                "creating a buffer"))
            continue;
        made.request.flags = pairs[i].own;
        description->image_row_pitch = row_pitch;
        description->buffer = buffer;
        made.variant = type == CL_MEM_OBJECT_IMAGE2D ? "of_buffer" : NULL;
        made.detail = text(", of a buffer with %s", flags_text(pairs[i].parent));
        check_image(env, made);

        made.variant = "of_sub_buffer";
        made.detail = text(", of a sub-buffer in a buffer with %s", flags_text(pairs[i].parent));
        if (succeeded(new_sub_buffer(buffer, 0, (cl_buffer_region){ origin, size }, &description->buffer),
                      "creating a sub-buffer"))
            check_image(env, made);
    }
}

static struct test_outcome shares_pixels(struct test_env env, cl_mem original, const struct image_request *request)
{
    const size_t origin[3] = { 2, 3, 0 };
    /* Bytes that are ordinary floats too. */
    const unsigned char pixel[] = { 0x3f, 0x10, 0x20, 0x3e };
    unsigned char seen[sizeof pixel] = { 0 };
    cl_mem view;
    struct test_outcome created = new_image(request, &view);
    /* OpenCL 3.0 made 2D images of buffers optional, and does not say if images of images went with them. */
    if (created.error == CL_INVALID_OPERATION && !pitch_in_buffer(env, 1))
        return UNPROVEN("%s", created.seen);
    TRY(created);
    TRY(write_pixels(env, original, origin, 1, pixel));
    TRY(read_pixels(env, view, origin, 1, seen));
    return same_bytes(pixel, seen, sizeof pixel, "a pixel that was written to the first image");
}

/* Gives whether the device lists any pair of formats. */
static bool check_images_of_images(struct test_env env)
{
    static const cl_image_format pairs[][2] = {
        { { CL_RGBA, CL_UNORM_INT8 }, { CL_sRGBA, CL_UNORM_INT8 } },
        { { CL_sRGBA, CL_UNORM_INT8 }, { CL_RGBA, CL_UNORM_INT8 } },
        { { CL_BGRA, CL_UNORM_INT8 }, { CL_sBGRA, CL_UNORM_INT8 } },
        { { CL_sBGRA, CL_UNORM_INT8 }, { CL_BGRA, CL_UNORM_INT8 } },
        { { CL_R, CL_FLOAT }, { CL_DEPTH, CL_FLOAT } },
    };
    bool tried = false;
    for (size_t i = 0; i < ARRAY_COUNT(pairs); i++) {
        struct image_case made = { small_image_request(env, CL_MEM_OBJECT_IMAGE2D), "of_image",
                                   text(", of an image of %s", format_text(pairs[i][0])), CL_MEM_READ_ONLY, true };
        cl_mem original;
        made.request.format = pairs[i][0];
        if (!lists_format(env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, pairs[i][0]) ||
            !lists_format(env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, pairs[i][1]) ||
            !succeeded(new_image(&made.request, &original), "creating an image"))
            continue;
        tried = true;
        made.request.format = pairs[i][1];
        made.request.description.buffer = original;
        if (check_outcome(image_created,
                          text("clCreateImage:image2d:of_image:%s",
                               token_text("cl_channel_order", pairs[i][1].image_channel_order)),
                          text("an image of %s that shares the pixels of another", format_text(pairs[i][1])),
                          shares_pixels(env, original, &made.request)))
            check_image(env, made);
    }
    return tried;
}

TEST(derived_image_info, .needs = "CL_VERSION_1_2", .setup = needs_images, .cost = 1,
     .summary = "An image of a buffer, a sub-buffer or another image reports that object and its own sizes")
{
    bool tried = has_small_image(test_env, CL_MEM_OBJECT_IMAGE1D_BUFFER);
    if (tried)
        check_images_of_buffers(test_env, CL_MEM_OBJECT_IMAGE1D_BUFFER, 0);
    size_t pitch = pitch_in_buffer(test_env, small_image_shape(CL_MEM_OBJECT_IMAGE2D).extent[0] * PLAIN_PIXEL_SIZE);
    if (pitch && has_small_image(test_env, CL_MEM_OBJECT_IMAGE2D)) {
        tried = true;
        check_images_of_buffers(test_env, CL_MEM_OBJECT_IMAGE2D, pitch);
    }
    if (HAS_VERSION(test_env, 2, 0))
        tried |= check_images_of_images(test_env);
    return tried ? TEST_PASS : skip_test(NO_PLAIN_FORMAT);
}
