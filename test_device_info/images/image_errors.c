/* What the functions that create images must refuse. Sizes past the limits are in image_limits.c. */
#include "image_requests.h"

RULE(image_creation_errors, .level = MUST, .spec = "api#_creating_image_objects",
     .text = "Creating an image with a bad context, flags, format, description, host pointer or property gives NULL "
             "and the specified error.");

enum { BUFFER_SIZE = 4096 };

/* `codes` has one or two. */
static void refuse_by(const struct rule *rule, const struct image_request *request, const char *part,
                      const char *situation, const cl_int codes[2])
{
    cl_int error;
    expect_error_by(rule, text("%s:%s", image_function_name(request), part), situation,
                    CREATING(request_image(request, &error), error), codes[0], codes[1]);
}

static void refuse(const struct image_request *request, const char *part, const char *situation, cl_int code)
{
    refuse_by(&rule_image_creation_errors, request, part, situation, (const cl_int[2]){ code });
}

/* Appendix F has the error for a bad description. One about a size or a pitch is a bad size too. */
static void refuse_description(const struct image_request *request, const char *part, const char *situation)
{
    if (request->function == CREATE_IMAGE_2D_OR_3D)
        refuse(request, part, situation, CL_INVALID_IMAGE_SIZE);
    else
        refuse_by(&rule_image_creation_errors, request, part, situation,
                  (const cl_int[2]){ CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE });
}

static void refuse_flags(struct test_env env, struct image_request valid)
{
    for (const struct bad_flags *bad = bad_memory_flags; bad < bad_memory_flags + BAD_FLAGS_COUNT; bad++) {
        struct image_request request = valid;
        request.flags = bad->flags & KERNEL_ACCESS_FLAGS ? bad->flags : bad->flags | CL_MEM_READ_ONLY;
        if (bad->with_host_pointer)
            give_host_memory(&request, false);
        /* Of two kinds of access, one may have no formats. */
        bool may_lack_format = request.flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY);
        if (knows_flags(env, bad->flags))
            refuse_by(&rule_image_creation_errors, &request, bad->part,
                      text("%s with %s", bad->situation, flags_text(request.flags)),
                      (const cl_int[2]){ bad->error, may_lack_format ? CL_IMAGE_FORMAT_NOT_SUPPORTED : 0 });
    }
}

static bool is_listed_at_all(struct test_env env, cl_mem_object_type type, cl_image_format format)
{
    return lists_format(env, CL_MEM_READ_ONLY, type, format) || lists_format(env, CL_MEM_WRITE_ONLY, type, format) ||
           lists_format(env, CL_MEM_READ_WRITE, type, format);
}

static void refuse_formats(struct test_env env, struct image_request valid)
{
    /* No device supports an invalid format, so both errors apply. */
    static const struct {
        const char *part;
        const char *situation;
        cl_image_format format;
    } invalid[] = {
        { "unknown_order", "an unknown channel order", { UNKNOWN_TOKEN, CL_UNORM_INT8 } },
        { "unknown_data_type", "an unknown channel type", { CL_RGBA, UNKNOWN_TOKEN } },
        { "packed_order", "CL_UNORM_SHORT_565 with CL_RG", { CL_RG, CL_UNORM_SHORT_565 } },
    };
    static const cl_image_format rare[] = { { CL_RGB, CL_UNORM_INT_101010 },
                                            { CL_RA, CL_SNORM_INT16 },
                                            { CL_INTENSITY, CL_SNORM_INT8 },
                                            { CL_ARGB, CL_SIGNED_INT8 } };
    struct image_request request = valid;
    request.null_format = true;
    refuse(&request, "null_format", "a NULL format", CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    request = valid;
    for (size_t i = 0; i < ARRAY_COUNT(invalid); i++) {
        request.format = invalid[i].format;
        refuse_by(&rule_image_creation_errors, &request, invalid[i].part, invalid[i].situation,
                  (const cl_int[2]){ CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED });
    }
    for (size_t i = 0; i < ARRAY_COUNT(rare); i++) {
        request.format = rare[i];
        if (!is_listed_at_all(env, valid.description.image_type, rare[i])) {
            refuse(&request, "unlisted_format", "a valid format that is not listed", CL_IMAGE_FORMAT_NOT_SUPPORTED);
            break;
        }
    }
}

static void refuse_arguments(struct test_env env, struct image_request valid)
{
    struct image_request request = valid;
    request.context = NULL;
    refuse(&request, "null_context", "a NULL context", CL_INVALID_CONTEXT);
    refuse_flags(env, valid);
    refuse_formats(env, valid);
    if (valid.function == CREATE_IMAGE_WITH_PROPERTIES) {
        request = valid;
        request.properties = (cl_mem_properties[]){ UNKNOWN_TOKEN, 1, 0 };
        refuse(&request, "unknown_property", "an unknown property", CL_INVALID_PROPERTY);
    }
}

static void for_each_function(struct test_env env, cl_mem_object_type type,
                              void (*check_request)(struct test_env env, struct image_request valid))
{
    struct image_request request = small_image_request(env, type);
    if (!has_small_image(env, type) ||
        (type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
         !succeeded(new_buffer(env, BUFFER_SIZE, NULL, &request.description.buffer), "creating a buffer")))
        return;
    for (request.function = 0; request.function < IMAGE_FUNCTION_COUNT; request.function++) {
        if (has_image_function(env, request.function, type))
            check_request(env, request);
    }
}

TEST(image_errors, .setup = needs_plain_images, .cost = 1,
     .summary = "Creating an image refuses a bad context, flags, format or property")
{
    for_each_function(test_env, CL_MEM_OBJECT_IMAGE2D, refuse_arguments);
    if (has_small_image(test_env, CL_MEM_OBJECT_IMAGE3D)) {
        struct image_request request = small_image_request(test_env, CL_MEM_OBJECT_IMAGE3D);
        request.function = CREATE_IMAGE_2D_OR_3D;
        refuse_arguments(test_env, request);
    }
    return TEST_PASS;
}

static void refuse_sizes(struct image_request valid, const char *type)
{
    static const char *const names[] = { "width", "height", "depth", "array_size" };
    struct image_request request = valid;
    cl_image_desc *description = &request.description;
    size_t *const sizes[] = { &description->image_width, &description->image_height, &description->image_depth,
                              &description->image_array_size };
    bool has_description = valid.function != CREATE_IMAGE_2D_OR_3D;
    for (size_t i = 0; i < ARRAY_COUNT(sizes); i++) {
        request = valid;
        if (*sizes[i] == 0)
            continue;
        *sizes[i] = 0;
        refuse_by(&rule_image_creation_errors, &request, text("%s_0", names[i]), text("an %s of no %s", type, names[i]),
                  (const cl_int[2]){ CL_INVALID_IMAGE_SIZE, has_description ? CL_INVALID_IMAGE_DESCRIPTOR : 0 });
    }
    request = valid;
    description->image_depth = 1;
    if (!has_description && description->image_type == CL_MEM_OBJECT_IMAGE3D)
        refuse(&request, "depth_1", "a depth of 1", CL_INVALID_IMAGE_SIZE);
}

static void refuse_pitches(struct image_request valid, const char *type)
{
    struct image_request padded = valid;
    give_host_memory(&padded, true);
    padded.flags |= CL_MEM_COPY_HOST_PTR;
    size_t row_size = valid.description.image_width * PLAIN_PIXEL_SIZE;
    size_t row_pitch = padded.description.image_row_pitch;
    bool has_slices = has_slice_pitch(valid.description.image_type);
    bool has_rows_in_slices = image_axes(valid.description.image_type) == 3;
    size_t slice_size = has_rows_in_slices ? valid.description.image_height : 1;
    const struct {
        const char *part;
        const char *situation;
        const struct image_request *base;
        size_t row_pitch;
        size_t slice_pitch;
        bool applies;
    } calls[] = {
        { "row_pitch_without_host", "a row pitch and no host pointer", &valid, row_pitch, 0, true },
        { "slice_pitch_without_host", "a slice pitch and no host pointer", &valid, 0, row_size * slice_size,
          has_slices },
        { "short_row_pitch", "a row pitch one pixel short", &padded, row_size - PLAIN_PIXEL_SIZE, 0, true },
        { "uneven_row_pitch", "a row pitch of no whole pixels", &padded, row_size + 1, 0, true },
        { "short_slice_pitch", "a slice pitch one row short", &padded, row_pitch, row_pitch * (slice_size - 1),
          has_rows_in_slices },
        { "uneven_slice_pitch", "a slice pitch of no whole rows", &padded, row_pitch,
          row_pitch * slice_size + PLAIN_PIXEL_SIZE, has_slices },
    };
    for (size_t i = 0; i < ARRAY_COUNT(calls); i++) {
        struct image_request request = *calls[i].base;
        request.description.image_row_pitch = calls[i].row_pitch;
        request.description.image_slice_pitch = calls[i].slice_pitch;
        if (calls[i].applies)
            refuse_description(&request, calls[i].part, text("an %s with %s", type, calls[i].situation));
    }
}

static void refuse_sizes_and_pitches(MAYBE_UNUSED struct test_env env, struct image_request valid)
{
    const char *type = image_type_name(valid.description.image_type);
    refuse_sizes(valid, type);
    if (!valid.description.buffer)
        refuse_pitches(valid, type);
}

TEST(image_size_errors, .setup = needs_plain_images, .cost = 1,
     .summary = "Creating an image refuses bad sizes and pitches")
{
    for (size_t i = 0; i < IMAGE_TYPE_COUNT; i++)
        for_each_function(test_env, every_image_type[i], refuse_sizes_and_pitches);
    return TEST_PASS;
}

static void refuse_buffers(struct test_env env)
{
    struct image_request request = small_image_request(env, CL_MEM_OBJECT_IMAGE1D_BUFFER);
    cl_mem *buffer = &request.description.buffer;
    refuse_by(&rule_image_creation_errors, &request, "no_buffer", "an image1d_buffer without a buffer",
              (const cl_int[2]){ CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_MEM_OBJECT });
    if (succeeded(new_buffer(env, request.description.image_width * PLAIN_PIXEL_SIZE - 1, NULL, buffer),
                  "creating a buffer"))
        refuse_description(&request, "short_buffer", "a buffer one byte short");

    for (const struct bad_child_flags *bad = bad_child_flags; bad < bad_child_flags + BAD_CHILD_FLAGS_COUNT; bad++) {
        request.flags = bad->child;
        request.host =
            bad->child & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) ? new_host_memory(BUFFER_SIZE, 1) : NULL;
        if (lists_format(env, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE1D_BUFFER, request.format) &&
            succeeded(new_buffer_with(env, bad->parent, BUFFER_SIZE, buffer, NULL), "creating a buffer"))
            refuse(&request, bad->part,
                   text("%s for a buffer with %s", flags_text(bad->child), flags_text(bad->parent)), CL_INVALID_VALUE);
    }
}

TEST(image_description_errors, .needs = "CL_VERSION_1_2", .setup = needs_plain_images, .cost = 1,
     .summary = "Creating an image refuses a bad description, and flags that its buffer rules out")
{
    const struct image_request valid = small_image_request(test_env, CL_MEM_OBJECT_IMAGE2D);
    struct image_request request = valid;
    request.null_description = true;
    refuse_description(&request, "null_description", "a NULL description");
    request = valid;
    request.description.image_type = CL_MEM_OBJECT_BUFFER;
    refuse_by(&rule_image_creation_errors, &request, "bad_type", "CL_MEM_OBJECT_BUFFER as the type",
              (const cl_int[2]){ CL_INVALID_IMAGE_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED });
    request = valid;
    request.description.num_samples = 2;
    refuse_description(&request, "samples", "two samples");
    request = valid;
    request.description.num_mip_levels = 2;
    if (!device_has_extension(device, "cl_khr_mipmap_image"))
        refuse_description(&request, "mip_levels", "two mipmap levels, without cl_khr_mipmap_image");
    if (has_small_image(test_env, CL_MEM_OBJECT_IMAGE1D_BUFFER))
        refuse_buffers(test_env);
    return TEST_PASS;
}
