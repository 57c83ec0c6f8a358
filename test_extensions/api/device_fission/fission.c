/* The forerunner of clCreateSubDevices. */
#include "testlib.h"

#define FISSION "cl_ext_device_fission"
#define FUNCTION "clCreateSubDevicesEXT"
#define CITATION .spec = "api#" FISSION, .binds = FISSION

RULE(fission_works, .level = MUST, CITATION,
     .text = "A device splits by each listed scheme that does not fail, into an array that may have room to spare. "
             "Each part reports its parent and its compute units, and runs commands.");
RULE(fission_unclear, .level = SHOULD, CITATION,
     .text = "A sub-device should report its scheme, and its reference count should follow its retains.");
RULE(fission_protocol, .level = MUST, CITATION, .text = INFO_PROTOCOL_TEXT("a sub-device"));
/* The specification calls the extension a precursor, and lists none of its errors or queries. */
RULE(fission_errors, .level = SHOULD, CITATION,
     .text =
         "No device should be split by an unknown scheme, into more compute units than it has, or without room for the "
         "result.");

INFO_SOURCE(part_source, clGetDeviceInfo, cl_device_id, cl_device_info, .value = &rule_fission_works,
            .unclear = &rule_fission_unclear, .protocol = &rule_fission_protocol)

typedef cl_device_partition_property_ext property;

/* Each makes parts of one compute unit. */
static const struct scheme {
    const char *name;
    property list[5];
    size_t length;
    cl_uint parts; /* 0 for one of each compute unit */
} schemes[] = {
    { "CL_DEVICE_PARTITION_EQUALLY_EXT", { CL_DEVICE_PARTITION_EQUALLY_EXT, 1, 0 }, 3, 0 },
    { "CL_DEVICE_PARTITION_BY_COUNTS_EXT", { CL_DEVICE_PARTITION_BY_COUNTS_EXT, 1, 1, 0, 0 }, 5, 2 },
    { "CL_DEVICE_PARTITION_BY_NAMES_EXT", { CL_DEVICE_PARTITION_BY_NAMES_EXT, 1, CL_ULONG_MAX, 0 }, 4, 1 },
};

static struct test_outcome runs_commands(cl_device_id part)
{
    const cl_uint word = 0x01020304;
    cl_int error;
    cl_mem buffer;
    struct test_env env = { part, .context = clCreateContext(NULL, 1, &part, NULL, NULL, &error) };
    TRY(error);
    env.queue = clCreateCommandQueue(env.context, part, 0, &error);
    TRY(error);
    TRY(new_buffer(env, sizeof word, &word, &buffer));
    return buffer_holds(env, buffer, 0, &word, sizeof word);
}

static struct test_outcome splits(cl_device_id device, const struct scheme *scheme)
{
    cl_uint expected = scheme->parts ? scheme->parts : device_compute_units(device);
    cl_uint count = 0;
    cl_int error = clCreateSubDevicesEXT(device, scheme->list, 0, NULL, &count);
    if (error == CL_DEVICE_PARTITION_FAILED_EXT)
        return SKIPPED("the device cannot be split that way");
    TRY(error);
    if (count != expected)
        return WRONG("%u parts, not %u", count, expected);
    cl_device_id *parts = scratch((count + 1) * sizeof(cl_device_id));
    TRY(clCreateSubDevicesEXT(device, scheme->list, count + 1, parts, &count));
    if (count != expected || !parts[expected - 1] || parts[expected])
        return WRONG("not just %u parts in an array with room to spare", expected);

    cl_device_id part = parts[expected - 1];
    struct info_source source = part_source(device, part, text("a sub-device by %s", scheme->name));
    check_info(source, INFO_ROWS({ CL_DEVICE_PARENT_DEVICE_EXT, EXPECT(cl_device_id, device) },
                                 { CL_DEVICE_MAX_COMPUTE_UNITS, EXPECT(cl_uint, 1) },
                                 { CL_DEVICE_PARTITION_STYLE_EXT,
                                   EXPECT_ARRAY(cl_device_partition_property_ext, scheme->list, scheme->length),
                                   .unclear = true }));
    check_reference_count(source, CL_DEVICE_REFERENCE_COUNT_EXT, clRetainDeviceEXT(part), clReleaseDeviceEXT(part));
    return runs_commands(part);
}

static void check_refusals(cl_device_id device, const struct scheme *scheme)
{
    const property unknown[] = { 0x7FFF, 1, 0 };
    const property too_many[] = { CL_DEVICE_PARTITION_BY_COUNTS_EXT, (property)device_compute_units(device) + 1, 0, 0 };
    cl_device_id part;
    cl_uint count;
    EXPECT_NULL_REFUSED(fission_errors, clCreateSubDevicesEXT, (NULL, scheme->list, 0, NULL, &count),
                        CL_INVALID_DEVICE);
    const struct {
        const char *part;
        const char *situation;
        const property *list;
        cl_device_id *parts;
        cl_uint *count;
        cl_int codes[2];
    } cases[] = {
        { "unknown_scheme", "an unknown scheme", unknown, NULL, &count, { CL_INVALID_VALUE, CL_INVALID_PROPERTY } },
        { "no_room", "an array of no entries", scheme->list, &part, &count, { CL_INVALID_VALUE, CL_INVALID_VALUE } },
        { "no_output",
          "neither an array nor a count",
          scheme->list,
          NULL,
          NULL,
          { CL_INVALID_VALUE, CL_INVALID_VALUE } },
        { "too_many",
          "a compute unit too many",
          too_many,
          NULL,
          &count,
          { CL_INVALID_PARTITION_COUNT_EXT, CL_INVALID_PARTITION_COUNT_EXT } },
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        if (cases[i].list != too_many || scheme->list[0] == too_many[0])
            expect_error(fission_errors, text(FUNCTION ":%s", cases[i].part), cases[i].situation,
                         clCreateSubDevicesEXT(device, cases[i].list, 0, cases[i].parts, cases[i].count),
                         cases[i].codes[0], cases[i].codes[1]);
    }
}

TEST(device_fission, .needs = FISSION, .cost = 1,
     .summary = "A device splits by the extension's function, and its parts work")
{
    struct answer listed;
    test_error(record_answer(device_record(device), CL_DEVICE_PARTITION_TYPES_EXT, &listed), "reading the schemes");
    if (device_compute_units(device) < 2)
        return skip_test("the device has one compute unit");
    size_t tried = 0;
    for (const struct scheme *scheme = schemes; scheme < schemes + ARRAY_COUNT(schemes); scheme++) {
        for (size_t i = 0; i < listed.count; i++) {
            if (answer_element(listed, i) != scheme->list[0])
                continue;
            tried++;
            if (check_outcome(fission_works, scheme->name, "parts of one compute unit", splits(device, scheme)))
                check_refusals(device, scheme);
        }
    }
    return tried ? TEST_PASS : skip_test("the device splits only by affinity");
}
