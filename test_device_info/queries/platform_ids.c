/* clGetPlatformIDs. Behind an ICD loader, it is the loader that answers. */
#include "harness.h"

RULE(platform_ids_listed, .level = MUST, .spec = "api#clGetPlatformIDs",
     .text = "Each platform is listed once, as many are stored as there is room for, and the count is of them all. "
             "Behind an ICD loader, the loader answers.");
RULE(platform_ids_invalid_value, .level = MUST, .spec = "api#clGetPlatformIDs",
     .text = "A list with room for no entry, or neither a list nor a count, gives CL_INVALID_VALUE. Behind an ICD "
             "loader, the loader answers.");

#define FUNCTION "clGetPlatformIDs"

/* With room to spare after `room` entries, so that a write past them harms nothing and is seen. */
static bool check_listing(cl_platform_id platform, cl_uint total, cl_uint room, bool with_count)
{
    const char *step = text("with room for %u and %s", room, with_count ? "a count" : "a NULL count");
    size_t slots = (size_t)total + 2;
    cl_platform_id *platforms = scratch(slots * sizeof(cl_platform_id));
    cl_uint count = 0;
    if (!step_begin(FUNCTION, step))
        return false;
    cl_int error = clGetPlatformIDs(room, platforms, with_count ? &count : NULL);
    step_end();
    if (!check_error(platform_ids_listed, FUNCTION, text("a call %s", step), error, CL_SUCCESS))
        return false;

    cl_uint expected = room < total ? room : total;
    cl_uint stored = 0;
    cl_uint repeats = 0;
    for (size_t i = 0; i < slots; i++) {
        stored += platforms[i] && (i < expected || i >= room);
        repeats += i < expected && platforms[i] == platform;
    }
    return check_that(platform_ids_listed, FUNCTION, !with_count || count == total,
                      text("a count of %u %s", total, step), text("%u", count)) &&
           check_that(platform_ids_listed, FUNCTION, stored == expected, text("%u stored %s", expected, step),
                      text("%u", stored)) &&
           check_that(platform_ids_listed, FUNCTION, room < total || repeats == 1, "this platform once",
                      text("%u times", repeats));
}

static bool check_refused(const char *situation, cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (!step_begin(FUNCTION, text("with %s", situation)))
        return true;
    cl_int error = clGetPlatformIDs(room, platforms, count);
    step_end();
    return check_error(platform_ids_invalid_value, FUNCTION, situation, error, CL_INVALID_VALUE);
}

PLATFORM_TEST(platform_ids, .owns_findings = FROM_DISCOVERY, .queries_only = true,
              .summary = "Platforms are counted and listed, and invalid arguments are refused")
{
    cl_uint total = 0;
    test_error(clGetPlatformIDs(0, NULL, &total), "counting the platforms");
    if (check_listing(platform, total, total, true) && check_listing(platform, total, total + 1, true))
        check_listing(platform, total, 1, false);

    cl_uint count;
    if (check_refused("a list with room for no entry", 0, scratch((total + 1) * sizeof(cl_platform_id)), &count))
        check_refused("neither a list nor a count", 1, NULL, NULL);
    return TEST_PASS;
}
