/* Creating samplers, what they report, and that a kernel samples as they say. */
#include <stdlib.h>
#include <string.h>

#include "buffers/memory_objects.h"

RULE(sampler_created, .level = MUST, .spec = "api#_creating_sampler_objects",
     .text = "Valid modes or properties give a sampler, which lasts until its last release.");
RULE(sampler_errors, .level = MUST, .spec = "api#_sampler_objects",
     .text = "The functions of samplers refuse a NULL context or sampler, an unknown mode, and an unknown or repeated "
             "property.");
RULE(sampler_works, .level = MUST, .spec = "api#sampler-properties-table",
     .text = "A kernel reads an image with the coordinates, the addressing and the filter of its sampler argument.");
RULE(sampler_info_value, .level = MUST, .spec = "api#sampler-info-table",
     .text = "A sampler reports the context, the modes and the properties that it was created with, and the default of "
             "each mode that was left out.");
RULE(sampler_info_unclear, .level = SHOULD, .spec = "api#sampler-info-table",
     .text = "A sampler's reference count, which may be stale, should follow its retains and releases.");
RULE(sampler_info_protocol, .level = MUST, .spec = "api#clGetSamplerInfo", .text = INFO_PROTOCOL_TEXT("a sampler"));

INFO_SOURCE(sampler_source, clGetSamplerInfo, cl_sampler, cl_sampler_info, .value = &rule_sampler_info_value,
            .unclear = &rule_sampler_info_unclear, .protocol = &rule_sampler_info_protocol)

struct modes {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

static const struct modes default_modes = { CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST };

enum { MOST_PROPERTIES = 7 };

struct sampler_request {
    bool with_properties;
    struct modes modes;
    size_t count; /* of the properties with their terminator; 0 for NULL */
    cl_sampler_properties properties[MOST_PROPERTIES];
};

static const char *function_of(const struct sampler_request *request)
{
    return request->with_properties ? "clCreateSamplerWithProperties" : "clCreateSampler";
}

static cl_sampler request_sampler(cl_context context, const struct sampler_request *request, cl_int *error)
{
    if (!request->with_properties)
        return clCreateSampler(context, request->modes.normalized, request->modes.addressing, request->modes.filter,
                               error);
    /* The driver must keep a copy. */
    cl_sampler_properties *given = scratch_copy(request->properties, sizeof request->properties);
    cl_sampler sampler = clCreateSamplerWithProperties(context, request->count ? given : NULL, error);
    memset(given, 0, sizeof request->properties);
    return sampler;
}

/* The properties are not in the order of their table. */
static struct sampler_request request_of(struct modes modes, bool with_properties)
{
    return (struct sampler_request){ with_properties,
                                     modes,
                                     with_properties ? MOST_PROPERTIES : 0,
                                     { CL_SAMPLER_FILTER_MODE, modes.filter, CL_SAMPLER_NORMALIZED_COORDS,
                                       modes.normalized, CL_SAMPLER_ADDRESSING_MODE, modes.addressing, 0 } };
}

static const char *modes_text(struct modes modes)
{
    return text("%snormalized coordinates, %s and %s", modes.normalized ? "" : "un",
                token_text("cl_addressing_mode", modes.addressing), token_text("cl_filter_mode", modes.filter));
}

/* Repeating needs normalized coordinates. */
static bool has_modes(struct test_env env, struct modes modes)
{
    if (modes.addressing == CL_ADDRESS_MIRRORED_REPEAT)
        return modes.normalized && HAS_VERSION(env, 1, 1);
    return modes.normalized || modes.addressing != CL_ADDRESS_REPEAT;
}

static void check_sampler(struct test_env env, struct sampler_request request, const char *variant, const char *detail)
{
    const char *situation = text("a sampler from %s with %s", function_of(&request), detail);
    cl_sampler sampler = NULL;
    cl_int error;
    if (!check_outcome(sampler_created, variant ? text("%s:%s", function_of(&request), variant) : function_of(&request),
                       situation, CREATED(sampler, request_sampler(env.context, &request, &error), error)))
        return;
    struct info_source source = sampler_source(env.device, sampler, situation);
    source.variant = variant;
    check_info(source, INFO_ROWS({ CL_SAMPLER_REFERENCE_COUNT, EXPECT(cl_uint, 1), .varies = true, .unclear = true },
                                 { CL_SAMPLER_CONTEXT, EXPECT(cl_context, env.context) },
                                 { CL_SAMPLER_NORMALIZED_COORDS, EXPECT(cl_bool, request.modes.normalized) },
                                 { CL_SAMPLER_ADDRESSING_MODE, EXPECT(cl_addressing_mode, request.modes.addressing) },
                                 { CL_SAMPLER_FILTER_MODE, EXPECT(cl_filter_mode, request.modes.filter) },
                                 { CL_SAMPLER_PROPERTIES,
                                   EXPECT_ARRAY(cl_sampler_properties, request.properties, request.count),
                                   .since = "CL_VERSION_3_0" }));
}

static void check_every_mode(struct test_env env, bool with_properties)
{
    struct modes modes;
    for (modes.normalized = CL_FALSE; modes.normalized <= CL_TRUE; modes.normalized++) {
        for (modes.addressing = CL_ADDRESS_NONE; modes.addressing <= CL_ADDRESS_MIRRORED_REPEAT; modes.addressing++) {
            for (modes.filter = CL_FILTER_NEAREST; modes.filter <= CL_FILTER_LINEAR && has_modes(env, modes);
                 modes.filter++)
                check_sampler(env, request_of(modes, with_properties), with_properties ? "every_property" : NULL,
                              modes_text(modes));
        }
    }
    struct sampler_request request = request_of(default_modes, with_properties);
    check_outcome(sampler_created, text("%s:no_error_code", function_of(&request)),
                  "a sampler, with NULL for errcode_ret", is_an_object(request_sampler(env.context, &request, NULL)));
}

static void check_defaults(struct test_env env)
{
    static const struct sampler_request single[] = {
        { true, { CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST }, 3, { CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE } },
        { true,
          { CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST },
          3,
          { CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT } },
        { true, { CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR }, 3, { CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR } },
    };
    for (size_t i = 0; i < ARRAY_COUNT(single); i++)
        check_sampler(env, single[i], "one_property",
                      text("only %s", token_text("cl_sampler_info", single[i].properties[0])));
    check_sampler(env, (struct sampler_request){ true, default_modes, .count = 0 }, "null_properties",
                  "NULL properties");
    check_sampler(env, (struct sampler_request){ true, default_modes, .count = 1 }, "empty_properties",
                  "an empty list of properties");
}

TEST(sampler_info, .setup = needs_images, .cost = 1, .summary = "A sampler reports what it was created with")
{
    check_every_mode(test_env, false);
    if (HAS_VERSION(test_env, 2, 0)) {
        check_every_mode(test_env, true);
        check_defaults(test_env);
    }
    cl_sampler sampler;
    cl_int error;
    test_error(CREATED(sampler, clCreateSampler(context, CL_TRUE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, &error), error),
               "creating a sampler");
    check_reference_count(sampler_source(device, sampler, "a sampler"), CL_SAMPLER_REFERENCE_COUNT,
                          clRetainSampler(sampler), clReleaseSampler(sampler));
    test_error(clReleaseSampler(sampler), "releasing the last reference");
    return TEST_PASS;
}

static void refuse_sampler(cl_context context, struct sampler_request request, const char *part, const char *situation)
{
    cl_int error;
    expect_error(sampler_errors, text("%s:%s", function_of(&request), part), situation,
                 CREATING(request_sampler(context, &request, &error), error),
                 context ? CL_INVALID_VALUE : CL_INVALID_CONTEXT);
}

static void refuse_modes(cl_context context, bool with_properties)
{
    refuse_sampler(NULL, request_of(default_modes, with_properties), "null_context", "a NULL context");
    refuse_sampler(context, request_of((struct modes){ CL_TRUE, UNKNOWN_TOKEN, CL_FILTER_NEAREST }, with_properties),
                   "addressing_mode", "an unknown addressing mode");
    refuse_sampler(context, request_of((struct modes){ CL_TRUE, CL_ADDRESS_CLAMP, UNKNOWN_TOKEN }, with_properties),
                   "filter_mode", "an unknown filter mode");
}

TEST(sampler_errors, .setup = needs_images, .cost = 1, .summary = "The functions of samplers refuse bad arguments")
{
    refuse_modes(context, false);
    if (HAS_VERSION(test_env, 2, 0)) {
        refuse_modes(context, true);
        refuse_sampler(context, (struct sampler_request){ true, default_modes, 3, { UNKNOWN_TOKEN, 1 } },
                       "unknown_property", "an unknown property");
        const struct sampler_request all = request_of(default_modes, true);
        for (const cl_sampler_properties *pair = all.properties; *pair; pair += 2)
            refuse_sampler(context,
                           (struct sampler_request){ true, default_modes, 5, { pair[0], pair[1], pair[0], pair[1] } },
                           "repeated_property", text("%s twice", token_text("cl_sampler_info", pair[0])));
    }
    cl_uint count;
    expect_error(sampler_errors, "clRetainSampler", "NULL", clRetainSampler(NULL), CL_INVALID_SAMPLER);
    expect_error(sampler_errors, "clReleaseSampler", "NULL", clReleaseSampler(NULL), CL_INVALID_SAMPLER);
    expect_error(sampler_errors, "clGetSamplerInfo", "NULL",
                 clGetSamplerInfo(NULL, CL_SAMPLER_REFERENCE_COUNT, sizeof count, &count, NULL), CL_INVALID_SAMPLER);
    return TEST_PASS;
}

/* The red channel of a row of four pixels, and where the kernel reads it, in quarters of a pixel. */
enum { WIDTH = 4, PLACES = 4, FILTER_TOLERANCE = 4 };
static const int reds[WIDTH] = { 40, 100, 180, 240 };
static const int places[PLACES] = { 7, 9, -5, 19 };

/* Replaces out[0] places, from out[2] on, with the red there. The coordinates are normalized if out[1] is set. */
static const char sampling_source[] =
    "kernel void test(global int *out, read_only image2d_t image, sampler_t sampler)\n"
    "{\n"
    "    float scale = out[1] ? 0.0625f : 0.25f;\n"
    "    for (int i = 2; i < 2 + out[0]; i++)\n"
    "        out[i] = (int)(read_imagef(image, sampler, (float2)(out[i] * scale, 0.5f)).x * 255 + 0.5f);\n"
    "}\n";

static int red_of_pixel(cl_addressing_mode addressing, int x)
{
    if (addressing == CL_ADDRESS_REPEAT)
        return reds[(x + WIDTH) % WIDTH];
    if (x >= 0 && x < WIDTH)
        return reds[x];
    if (addressing == CL_ADDRESS_MIRRORED_REPEAT)
        return reds[x < 0 ? -1 - x : 2 * WIDTH - 1 - x];
    return addressing == CL_ADDRESS_CLAMP ? 0 : reds[x < 0 ? 0 : WIDTH - 1];
}

static int red_at(struct modes modes, int quarters)
{
    /* Shifted by a whole row, so that the division rounds down. */
    int from = quarters + 4 * WIDTH - (modes.filter == CL_FILTER_LINEAR ? 2 : 0);
    int left = red_of_pixel(modes.addressing, from / 4 - WIDTH);
    if (modes.filter == CL_FILTER_NEAREST)
        return left;
    return left + (red_of_pixel(modes.addressing, from / 4 - WIDTH + 1) - left) * (from % 4) / 4;
}

static struct test_outcome sample(struct test_env env, cl_kernel kernel, struct sampler_request request)
{
    struct modes modes = request.modes;
    /* Without addressing, only the first places may be read. */
    size_t count = modes.addressing == CL_ADDRESS_NONE ? 2 : PLACES;
    cl_uint words[2 + PLACES] = { (cl_uint)count, modes.normalized };
    for (size_t i = 0; i < count; i++)
        words[2 + i] = (cl_uint)places[i];
    cl_sampler sampler;
    cl_int error;
    TRY(CREATED(sampler, request_sampler(env.context, &request, &error), error));
    TRY(clSetKernelArg(kernel, 2, sizeof(cl_sampler), &sampler));
    TRY(run_on_words(env, kernel, words, ARRAY_COUNT(words)));
    for (size_t i = 0; i < count; i++) {
        int expected = red_at(modes, places[i]);
        if (words[2 + i] > 255 || abs((int)words[2 + i] - expected) > FILTER_TOLERANCE)
            return WRONG("%u/255 at %g pixels from the left, not %d/255", words[2 + i], places[i] / 4.0, expected);
    }
    return OUTCOME_OK;
}

TEST(samplers_work, .setup = needs_images, .cost = 5,
     .summary = "A kernel reads an image as each mode of its sampler says")
{
    const cl_image_format format = { CL_RGBA, CL_UNORM_INT8 };
    if (!has_compiler(test_env))
        return skip_test(NO_COMPILER);
    if (!lists_format(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, format))
        return skip_test(NO_PLAIN_FORMAT);
    cl_kernel kernel = NULL;
    if (!check_outcome(sampler_works, "sampler_t", "a kernel with a sampler argument",
                       build_kernel(test_env, sampling_source, &kernel)))
        return TEST_PASS;
    unsigned char pixels[WIDTH][4] = { { 0 } };
    for (size_t x = 0; x < WIDTH; x++)
        pixels[x][0] = (unsigned char)reds[x];
    cl_mem image;
    const struct image_shape shape = { .type = CL_MEM_OBJECT_IMAGE2D, .extent = { WIDTH, 1, 1 } };
    test_error(create_image(test_env, CL_MEM_READ_ONLY, format, shape, &image), "creating an image");
    test_error(write_pixels(test_env, image, NULL, WIDTH, pixels), "writing its pixels");
    test_error(clSetKernelArg(kernel, 1, sizeof(cl_mem), &image), "passing it to a kernel");

    static const struct modes tried[] = {
        { CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST },
        { CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST },
        { CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST },
        { CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST },
        { CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST },
        { CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR },
        { CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR },
    };
    for (size_t i = 0; i < ARRAY_COUNT(tried) * (HAS_VERSION(test_env, 2, 0) ? 2 : 1); i++) {
        struct modes modes = tried[i % ARRAY_COUNT(tried)];
        struct sampler_request request = request_of(modes, i >= ARRAY_COUNT(tried));
        const char *mode =
            modes.filter == CL_FILTER_LINEAR ? "CL_FILTER_LINEAR" : token_text("cl_addressing_mode", modes.addressing);
        if (has_modes(test_env, modes))
            check_outcome(sampler_works, text("%s:%s", function_of(&request), mode),
                          text("pixels read with %s", modes_text(modes)), sample(test_env, kernel, request));
    }
    return TEST_PASS;
}
