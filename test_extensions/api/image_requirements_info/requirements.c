/* What a driver says that an image will need, before it is made. */
#include "testlib.h"

#define REQUIREMENTS "cl_ext_image_requirements_info"
#define FUNCTION "clGetImageRequirementsInfoEXT"

RULE(image_requirement_value, .level = MUST, .spec = "api#image-requirements-info-table", .binds = REQUIREMENTS,
     .text = "An image's alignments are powers of two, its size holds its pixels, and it can be made with each "
             "largest extent. An answer for any format or shape suits every one. A query that does not fit the "
             "image is refused.");
RULE(image_requirement_protocol, .level = MUST, .spec = "api#" FUNCTION, .binds = REQUIREMENTS,
     .text = INFO_PROTOCOL_TEXT("an image's requirements"));
RULE(image_requirement_errors, .level = MUST, .spec = "api#" FUNCTION, .binds = REQUIREMENTS,
     .text = "No requirements are given for an invalid context, property, flag, format or descriptor.");

#define NAMED(token) .query = (token), .name = #token

struct question {
    cl_mem_flags flags;
    const cl_image_format *format;
    const cl_image_desc *description;
    const cl_mem_properties *properties;
};

static cl_int ask(cl_context context, const struct question *question, cl_uint query, size_t size, void *value,
                  size_t *size_ret)
{
    return clGetImageRequirementsInfoEXT(context, question->properties, question->flags, question->format,
                                         question->description, query, size, value, size_ret);
}

static cl_int get_requirement(const struct info_source *source, cl_uint query, size_t size, void *value,
                              size_t *size_ret)
{
    return ask(source->object, source->input, query, size, value, size_ret);
}

/* The first three are alignments, and the others the largest extents. */
enum requirement_index { BASE, ROW_PITCH, SLICE_PITCH, WIDTH, HEIGHT, DEPTH, LAYERS, REQUIREMENT_COUNT };

struct requirements {
    struct info_row rows[REQUIREMENT_COUNT];
    struct answer answers[REQUIREMENT_COUNT];
};

static bool has_extent(cl_mem_object_type type, enum requirement_index extent)
{
    bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return type == 0 || extent <= WIDTH || (extent == HEIGHT && image_axes(type) > 1U + is_array) ||
           (extent == DEPTH && type == CL_MEM_OBJECT_IMAGE3D) || (extent == LAYERS && is_array);
}

static struct requirements check_table(struct test_env env, const struct question *question, const char *variant,
                                       const char *situation, size_t pixel_bytes)
{
    static const struct info_rules rules = { .value = &rule_image_requirement_value,
                                             .protocol = &rule_image_requirement_protocol };
    struct info_source source = { FUNCTION,         "cl_image_requirements_info_ext",
                                  &rules,           get_requirement,
                                  env.device,       situation,
                                  variant,          .object = env.context,
                                  .input = question };
    struct requirements all = { .rows = {
                                    { NAMED(CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT),
                                      EXPECT_AT_LEAST(size_t, 1) },
                                    { NAMED(CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT),
                                      EXPECT_AT_LEAST(size_t, 1) },
                                    { NAMED(CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT),
                                      EXPECT_AT_LEAST(size_t, 1), .since = "cl_ext_image_from_buffer" },
                                    { NAMED(CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT), EXPECT_ANY(cl_uint) },
                                    { NAMED(CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT), EXPECT_ANY(cl_uint) },
                                    { NAMED(CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT), EXPECT_ANY(cl_uint) },
                                    { NAMED(CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT), EXPECT_ANY(cl_uint) },
                                } };
    for (enum requirement_index i = 0; i < REQUIREMENT_COUNT; i++) {
        struct info_row *row = &all.rows[i];
        if (!has_extent(question->description ? question->description->image_type : 0, i))
            *row = (struct info_row){ row->query, EXPECT_REFUSAL(CL_INVALID_IMAGE_DESCRIPTOR), .name = row->name };
        else
            row->into = &all.answers[i];
    }
    check_info(source, ((struct info_rows){ all.rows, REQUIREMENT_COUNT }));
    check_info(source, INFO_ROWS({ NAMED(CL_IMAGE_REQUIREMENTS_SIZE_EXT), EXPECT_AT_LEAST(size_t, pixel_bytes),
                                   .left_out = !pixel_bytes },
                                 { NAMED(CL_IMAGE_REQUIREMENTS_SIZE_EXT), EXPECT_REFUSAL(CL_INVALID_VALUE),
                                   .left_out = pixel_bytes }));
    for (enum requirement_index i = 0; i < WIDTH; i++) {
        cl_ulong alignment = all.answers[i].bytes ? answer_element(all.answers[i], 0) : 0;
        if (alignment)
            check_that(image_requirement_value, text("%s:%s:power_of_two", all.rows[i].name, variant),
                       !(alignment & (alignment - 1)), text("a power of two for %s", situation),
                       text("%llu", (unsigned long long)alignment));
    }
    return all;
}

/* An answer for any format or shape is an alignment at least as large, and an extent no larger. */
static void check_covered(const struct requirements *general, const struct requirements *specific, const char *variant,
                          const char *situation)
{
    for (enum requirement_index i = 0; i < REQUIREMENT_COUNT; i++) {
        if (!general->answers[i].bytes || !specific->answers[i].bytes)
            continue;
        unsigned long long for_all = answer_element(general->answers[i], 0);
        unsigned long long for_one = answer_element(specific->answers[i], 0);
        check_that(image_requirement_value, text("%s:%s:covers", general->rows[i].name, variant),
                   i < WIDTH ? for_all >= for_one : for_all <= for_one,
                   text("at %s the %llu of %s", i < WIDTH ? "least" : "most", for_one, situation),
                   text("%llu", for_all));
    }
}

static struct test_outcome can_be_made(struct test_env env, struct image_shape shape, enum requirement_index extent,
                                       cl_ulong most)
{
    enum { MOST_PIXELS = 1 << 16 };
    size_t axis = extent == LAYERS ? image_axes(shape.type) - 1 : (size_t)(extent - WIDTH);
    if (most == 0)
        return WRONG("an extent of 0");
    shape.extent[axis] = most < MOST_PIXELS ? (size_t)most : MOST_PIXELS;
    return if_it_fits(create_image(env, CL_MEM_READ_ONLY, PLAIN_FORMAT, shape, NULL));
}

TEST(image_requirement_queries, .needs = REQUIREMENTS "+CL_VERSION_1_2", .setup = needs_images, .cost = 1,
     .summary = "The requirements of each image type are answered, agree with the general ones, and hold")
{
    const cl_image_format format = PLAIN_FORMAT;
    const struct question for_all = { .flags = 0 };
    const struct question for_format = { CL_MEM_READ_ONLY, .format = &format };
    struct requirements of_all = check_table(test_env, &for_all, "any_image", "any flags, format and shape", 0);
    struct requirements of_format = check_table(test_env, &for_format, "any_shape", "one format in any shape", 0);
    for (size_t t = 0; t < IMAGE_TYPE_COUNT; t++) {
        struct image_shape shape = { every_image_type[t], .extent = { 1, 1, 1 } };
        const char *name = image_type_name(shape.type);
        if (shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER || !has_image_type(test_env, shape.type) ||
            !lists_format(test_env, CL_MEM_READ_ONLY, shape.type, format))
            continue;
        for (size_t axis = 0; axis < image_axes(shape.type); axis++)
            shape.extent[axis] = 4 - axis;
        const cl_image_desc description = image_description(shape);
        const char *situation = text("a small %s", name);
        const struct question one = { CL_MEM_READ_ONLY, &format, &description,
                                      .properties = (const cl_mem_properties[]){ 0 } };
        const struct question for_shape = { CL_MEM_READ_ONLY, .description = &description };
        struct requirements of_one = check_table(
            test_env, &one, name, situation, PLAIN_PIXEL_SIZE * shape.extent[0] * shape.extent[1] * shape.extent[2]);
        struct requirements of_shape =
            check_table(test_env, &for_shape, "any_format", text("%s in any format", situation), 0);
        check_covered(&of_all, &of_one, "any_image", situation);
        check_covered(&of_format, &of_one, "any_shape", situation);
        check_covered(&of_shape, &of_one, "any_format", situation);
        for (enum requirement_index i = WIDTH; i < REQUIREMENT_COUNT; i++) {
            if (of_one.answers[i].bytes)
                check_outcome(image_requirement_value, text("%s:%s:created", of_one.rows[i].name, name),
                              "an image of that extent",
                              can_be_made(test_env, shape, i, answer_element(of_one.answers[i], 0)));
        }
    }
    return TEST_PASS;
}

TEST(image_requirement_errors, .needs = REQUIREMENTS "+CL_VERSION_1_2", .setup = needs_images, .cost = 1,
     .summary = "No requirements are given for an image that is not valid")
{
    const cl_image_format unknown_order = { 0x7FFF, CL_UNORM_INT8 };
    const cl_image_desc unknown_type = { .image_type = CL_MEM_OBJECT_BUFFER, .image_width = 4 };
    const cl_mem_properties unknown_property[] = { 0x7FFF, 1, 0 };
    const struct {
        const char *part;
        const char *situation;
        cl_int code;
        cl_context context;
        struct question question;
    } cases[] = {
        { "null_context", "a NULL context", CL_INVALID_CONTEXT, NULL, { .flags = CL_MEM_READ_ONLY } },
        { "property", "an unknown property", CL_INVALID_PROPERTY, context, { .properties = unknown_property } },
        { "flags",
          "flags that exclude each other",
          CL_INVALID_VALUE,
          context,
          { .flags = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY } },
        { "format",
          "an unknown channel order",
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          context,
          { .format = &unknown_order } },
        { "type", "a type that is no image's", CL_INVALID_IMAGE_DESCRIPTOR, context, { .description = &unknown_type } },
    };
    size_t value;
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++)
        expect_error(image_requirement_errors, text(FUNCTION ":%s", cases[i].part), cases[i].situation,
                     ask(cases[i].context, &cases[i].question, CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT,
                         sizeof value, &value, NULL),
                     cases[i].code);
    return TEST_PASS;
}
