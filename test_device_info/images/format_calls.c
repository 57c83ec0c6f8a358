/* clGetSupportedImageFormats with each kind of output, and its errors. */
#include <string.h>

#include "support/claims.h"

RULE(format_list_outputs, .level = MUST, .spec = "api#clGetSupportedImageFormats",
     .text =
         "As many formats are stored as there is room for, the count is of them all, and either output may be NULL.");
RULE(format_list_errors, .level = MUST, .spec = "api#clGetSupportedImageFormats",
     .text = "Invalid flags, an invalid type, and a list with room for no entry give CL_INVALID_VALUE. A NULL context "
             "gives CL_INVALID_CONTEXT.");

#define FUNCTION "clGetSupportedImageFormats"

enum { SPARE = 3, LIST = 1, COUNT = 2 };

static struct test_outcome list_into(struct test_env env, struct format_list all, size_t room, unsigned outputs)
{
    /* Enough for a driver that stores them all. */
    size_t size = (all.count + 2 * SPARE) * sizeof(cl_image_format);
    const cl_image_format *before = new_pattern(size, 1);
    cl_image_format *formats = scratch_copy(before, size);
    cl_uint count = CL_UINT_MAX;
    TRY(clGetSupportedImageFormats(env.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, (cl_uint)room,
                                   outputs & LIST ? formats : NULL, outputs & COUNT ? &count : NULL));
    if ((outputs & COUNT) && count != all.count)
        return WRONG("a count of %u, not %zu", count, all.count);
    if (memcmp(formats + room, before + room, size - room * sizeof *formats) != 0)
        return WRONG("formats stored past the room");
    /* No text fixes their order. */
    for (size_t i = 0; (outputs & LIST) && i < room && i < all.count; i++) {
        if (!format_list_has(all, formats[i]) ||
            (room >= all.count && !format_list_has((struct format_list){ formats, all.count }, all.items[i])))
            return WRONG("other formats than with a list of the exact size");
    }
    return OUTCOME_OK;
}

static void refuse(struct test_env env, const char *subject, const char *situation, cl_mem_flags flags,
                   cl_mem_object_type type, cl_uint room)
{
    enum { AMPLE = 1 << 10 };
    expect_error(format_list_errors, text(FUNCTION ":%s", subject), situation,
                 clGetSupportedImageFormats(env.context, flags, type, room, scratch(AMPLE * sizeof(cl_image_format)),
                                            &(cl_uint){ 0 }),
                 env.context ? CL_INVALID_VALUE : CL_INVALID_CONTEXT);
}

TEST(image_format_calls, .setup = needs_images, .cost = 1,
     .summary = "Formats are listed into short, roomy and absent outputs, and invalid arguments are refused")
{
    struct format_list all;
    test_error(list_formats(test_env, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &all), "listing image formats");
    const struct {
        const char *subject;
        const char *step;
        size_t room;
        unsigned outputs;
    } calls[] = {
        { FUNCTION ":spare_room", "a list with room to spare", all.count + SPARE, LIST | COUNT },
        { FUNCTION ":short_list", "a list with room for one", 1, LIST | COUNT },
        { FUNCTION ":no_count", "a list and a NULL count", all.count + SPARE, LIST },
        { FUNCTION ":no_list", "a NULL list with num_entries of 1", 1, COUNT },
        { FUNCTION ":no_output", "neither a list nor a count", 0, 0 },
    };
    for (size_t i = 0; i < ARRAY_COUNT(calls); i++)
        check_outcome(format_list_outputs, calls[i].subject, calls[i].step,
                      list_into(test_env, all, calls[i].room, calls[i].outputs));

    refuse(test_env, "no_room", "a list with room for no entry", CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 0);
    refuse(test_env, "type", "CL_MEM_OBJECT_BUFFER as the type", CL_MEM_READ_ONLY, CL_MEM_OBJECT_BUFFER, 1);
    refuse(test_env, "flags", "CL_MEM_READ_ONLY with CL_MEM_WRITE_ONLY", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
           CL_MEM_OBJECT_IMAGE2D, 1);
    refuse((struct test_env){ 0 }, "context", "a NULL context", CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 1);
    return TEST_PASS;
}
