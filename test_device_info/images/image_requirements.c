/* The alignments that each image format needs, against those that the device reports for all. */
#include "support/claims.h"

RULE(image_alignment_covered, .level = MUST, .spec = "api#CL_DEVICE_IMAGE_PITCH_ALIGNMENT", .binds = REQUIREMENTS,
     .text = "The alignment that a format needs is a power of two. With cl_khr_image2d_from_buffer it is at most the "
             "device's, counted in the largest pixels.");

static const struct alignment {
    cl_uint of_format;
    cl_uint of_device;
} alignments[] = {
    { CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT, CL_DEVICE_IMAGE_PITCH_ALIGNMENT },
    { CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT },
};

/* `most` is 0 where nothing bounds the alignment. */
static struct test_outcome check_formats(struct test_env env, struct format_list formats, cl_uint query, cl_ulong most)
{
    const struct image_shape shape = { .type = CL_MEM_OBJECT_IMAGE2D, .extent = { 16, 16, 1 } };
    struct test_outcome unanswered = OUTCOME_OK;
    bool answered = false;
    for (size_t i = 0; i < formats.count; i++) {
        size_t needed = 0;
        /* The format of another extension may not allow this size or access, so only one must answer. */
        unanswered = outcome_of(ask_requirement(env, formats.items[i], shape, query, &needed));
        if (unanswered.seen)
            continue;
        answered = true;
        if (needed == 0 || (needed & (needed - 1)) || (most && needed > most))
            return WRONG("%s needs %zu bytes%s", format_text(formats.items[i]), needed,
                         most ? text(", and the device's alignment is %llu", (unsigned long long)most) : "");
    }
    return answered ? OUTCOME_OK : unanswered;
}

TEST(image_requirements, .needs = REQUIREMENTS, .setup = needs_images, .cost = 1,
     .summary = "The device's alignments of images cover those of each format")
{
    struct format_list formats;
    test_error(list_formats(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &formats), "listing image formats");
    if (formats.count == 0)
        return skip_test("the device lists no format");

    bool bounded = device_has_extension(device, "cl_khr_image2d_from_buffer");
    for (const struct alignment *each = alignments; each < alignments + ARRAY_COUNT(alignments); each++) {
        cl_ulong most = bounded ? device_fact(device, each->of_device) * LARGEST_PIXEL_SIZE : 0;
        check_outcome(image_alignment_covered, token_text("cl_image_requirements_info_ext", each->of_format),
                      "a power of two that the device's alignment covers",
                      check_formats(test_env, formats, each->of_format, most));
    }
    return TEST_PASS;
}
