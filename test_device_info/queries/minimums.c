/* The minimum of each limit, by version, profile and feature, and the zero that stands for an absent feature. */
#include <inttypes.h>

#include "support/optional_features.h"
#include "support/required.h"

RULE(limit_minimum, .level = MUST, .spec = "api#device-queries-table",
     .text = "A limit is at least the minimum for the device's version and profile.");
RULE(limit_minimum_unclear, .level = SHOULD, .spec = "api#device-queries-table",
     .text = "A limit also reaches the higher minimum where the specification, or its history, gives two. A driver "
             "that counts in thousands may have read KB, which no text defines, as 1000 bytes.");
RULE(allocation_within_global_memory, .level = SHOULD, .spec = "api#CL_DEVICE_MAX_MEM_ALLOC_SIZE",
     .text = "The largest allocation is no larger than global memory.");
RULE(absent_feature_answer, .level = MUST, .spec = "api#opencl-3.0-backwards-compatibility",
     .text = "The queries that describe an optional feature answer 0 on a device that lacks it.");

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

/* The current specification gives only the newest minimums. Those of OpenCL 1.x are from its own editions. */
static const struct minimum {
    cl_uint query;
    enum feature with;
    cl_ulong full;
    cl_ulong embedded;
    cl_version since;
    cl_version before;  /* 0: it still holds */
    cl_ulong tolerated; /* on the full profile, a value from here up to the minimum is only a warning */
    bool in_kilobytes;  /* the text says KB or MB */
} minimums[] = {
    { CL_DEVICE_MAX_COMPUTE_UNITS, .full = 1, .embedded = 1 },
    { CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, .full = 3, .embedded = 3 },
    { CL_DEVICE_MAX_WORK_GROUP_SIZE, .full = 1, .embedded = 1 },
    { CL_DEVICE_MAX_PARAMETER_SIZE, .full = 256, .embedded = 256, .before = OPENCL_VERSION(1, 1) },
    { CL_DEVICE_MAX_PARAMETER_SIZE, .full = 1024, .embedded = 256, .since = OPENCL_VERSION(1, 1) },
    { CL_DEVICE_LOCAL_MEM_SIZE, .full = 16 * KIB, .embedded = KIB, .before = OPENCL_VERSION(1, 1),
      .in_kilobytes = true },
    { CL_DEVICE_LOCAL_MEM_SIZE, .full = 32 * KIB, .embedded = KIB, .since = OPENCL_VERSION(1, 1),
      .in_kilobytes = true },
    { CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, .full = 64 * KIB, .embedded = KIB, .in_kilobytes = true },
    { CL_DEVICE_MAX_CONSTANT_ARGS, .full = 8, .embedded = 4 },
    { CL_DEVICE_PRINTF_BUFFER_SIZE, .full = MIB, .embedded = KIB, .in_kilobytes = true },
    { CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, .full = 8, .embedded = 8 },

    { CL_DEVICE_MAX_READ_IMAGE_ARGS, IMAGES, .full = 128, .embedded = 8 },
    { CL_DEVICE_MAX_WRITE_IMAGE_ARGS, IMAGES, .full = 8, .embedded = 1, .before = OPENCL_VERSION(2, 0) },
    { CL_DEVICE_MAX_WRITE_IMAGE_ARGS, IMAGES, .full = 64, .embedded = 8, .since = OPENCL_VERSION(2, 0) },
    { CL_DEVICE_MAX_SAMPLERS, IMAGES, .full = 16, .embedded = 8 },
/* OpenCL 1.0 says 8192, but Khronos certified its devices at 4096. */
#define IMAGE_2D_SIZE(query)                                                                                              \
    { query, IMAGES, .full = 8192, .embedded = 2048, .before = OPENCL_VERSION(1, 1), .tolerated = 4096 },                 \
        { query, IMAGES, .full = 8192, .embedded = 2048, .since = OPENCL_VERSION(1, 1), .before = OPENCL_VERSION(2, 0) }, \
    {                                                                                                                     \
        query, IMAGES, .full = 16384, .embedded = 2048, .since = OPENCL_VERSION(2, 0)                                     \
    }
    IMAGE_2D_SIZE(CL_DEVICE_IMAGE2D_MAX_WIDTH),
    IMAGE_2D_SIZE(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
#define IMAGE_3D_SIZE(query)                                                         \
    { query, IMAGES, .full = 2048, .embedded = 0, .before = OPENCL_VERSION(2, 0) },  \
    {                                                                                \
        query, IMAGES, .full = 2048, .embedded = 2048, .since = OPENCL_VERSION(2, 0) \
    }
    IMAGE_3D_SIZE(CL_DEVICE_IMAGE3D_MAX_WIDTH),
    IMAGE_3D_SIZE(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
    IMAGE_3D_SIZE(CL_DEVICE_IMAGE3D_MAX_DEPTH),
    { CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, IMAGES, .full = 65536, .embedded = 2048 },
    { CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, IMAGES, .full = 2048, .embedded = 256 },
    { CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, READ_WRITE_IMAGES, .full = 64, .embedded = 8 },

    { CL_DEVICE_MAX_PIPE_ARGS, PIPES, .full = 16, .embedded = 16 },
    { CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, PIPES, .full = 1, .embedded = 1 },
    { CL_DEVICE_PIPE_MAX_PACKET_SIZE, PIPES, .full = 1024, .embedded = 1024 },
    { CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, DEVICE_QUEUES, .full = 16 * KIB, .embedded = 16 * KIB,
      .in_kilobytes = true },
    { CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, DEVICE_QUEUES, .full = 256 * KIB, .embedded = 64 * KIB,
      .in_kilobytes = true },
    { CL_DEVICE_MAX_ON_DEVICE_QUEUES, DEVICE_QUEUES, .full = 1, .embedded = 1 },
    { CL_DEVICE_MAX_ON_DEVICE_EVENTS, DEVICE_QUEUES, .full = 1024, .embedded = 1024 },
    { CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, GLOBAL_VARIABLES, .full = 64 * KIB, .embedded = 64 * KIB,
      .in_kilobytes = true },
    { CL_DEVICE_MAX_NUM_SUB_GROUPS, SUB_GROUPS, .full = 1, .embedded = 1 },
};

/* Below `required` is an error, and from there to below `advised` a warning. */
static void check_minimum(const struct record *record, cl_uint query, enum feature with, cl_ulong required,
                          cl_ulong advised)
{
    cl_ulong value;
    if (advised == 0 || !required_number(record, query, &value))
        return;
    note_minimum(query, advised);
    const char *expected = text("at least %" PRIu64 " (%s)", (uint64_t)advised, device_class_text(record, with));
    if (query == CL_DEVICE_MAX_WRITE_IMAGE_ARGS && value >= 8)
        expected = text("%s, which is disputed in OpenCL-Docs#1608: the Khronos tests ask for 8", expected);
    if (check_value(limit_minimum, record, query, value >= required, expected) && advised > required)
        check_value(limit_minimum_unclear, record, query, value >= advised, expected);
}

static cl_ulong least_without_error(const struct record *record, const struct minimum *row, cl_ulong minimum)
{
    cl_ulong value;
    if (row->in_kilobytes && required_number(record, row->query, &value) && value % 1000 == 0)
        return minimum < MIB ? minimum / KIB * 1000 : minimum / MIB * 1000 * 1000;
    return row->tolerated && !record_is_embedded(record) ? row->tolerated : minimum;
}

static void check_table(const struct record *record)
{
    cl_version version = record_version(record);
    bool embedded = record_is_embedded(record);
    for (const struct minimum *row = minimums; row < minimums + ARRAY_COUNT(minimums); row++) {
        if (version < row->since || (row->before && version >= row->before) ||
            feature_support(record, row->with) != SUPPORT_PRESENT)
            continue;
        cl_ulong minimum = embedded ? row->embedded : row->full;
        check_minimum(record, row->query, row->with, least_without_error(record, row, minimum), minimum);
    }
}

static cl_ulong larger(cl_ulong left, cl_ulong right)
{
    return left > right ? left : right;
}

/* OpenCL 1.x asked more of the full profile than today's text does, and less of the embedded one, which today's text
   does not set apart. The lower minimum binds, and that of the device's own edition is advised. */
static void check_allocation_size(const struct record *record)
{
    cl_ulong global;
    cl_ulong largest;
    if (!required_number(record, CL_DEVICE_GLOBAL_MEM_SIZE, &global) ||
        !required_number(record, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &largest))
        return;
    bool embedded = record_is_embedded(record);
    cl_ulong today = larger(global / 4 < GIB ? global / 4 : GIB, 32 * MIB);
    cl_ulong in_opencl_1 = larger(global / 4, embedded ? MIB : 128 * MIB);
    check_minimum(record, CL_DEVICE_MAX_MEM_ALLOC_SIZE, EVERY_DEVICE, embedded ? MIB : today,
                  record_version(record) < OPENCL_VERSION(2, 0) ? in_opencl_1 : today);
    check_value(allocation_within_global_memory, record, CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest <= global,
                text("at most the %" PRIu64 " of CL_DEVICE_GLOBAL_MEM_SIZE", (uint64_t)global));
}

static void check_alignments(const struct record *record)
{
    if (record_version(record) < OPENCL_VERSION(1, 1))
        return;
    bool has_long = !record_is_embedded(record) || record_has_extension(record, "cles_khr_int64");
    cl_ulong bytes = has_long ? sizeof(cl_long16) : sizeof(cl_int16);
    check_minimum(record, CL_DEVICE_MEM_BASE_ADDR_ALIGN, EVERY_DEVICE, 8 * bytes, 8 * bytes);
    /* The texts of OpenCL 1.2 to 2.2 left this deprecated query, and its minimum, out of their tables. */
    bool left_out = record_version(record) == OPENCL_VERSION(1, 2) || is_opencl_2(record);
    check_minimum(record, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, EVERY_DEVICE, left_out ? 0 : bytes, bytes);
}

static void check_work_item_sizes(const struct record *record)
{
    struct answer sizes;
    if (!required_answer(record, CL_DEVICE_MAX_WORK_ITEM_SIZES, &sizes))
        return;
    bool usable = true;
    for (size_t i = 0; i < sizes.count && i < 3; i++)
        usable = usable && answer_element(sizes, i) >= 1;
    check_value(limit_minimum, record, CL_DEVICE_MAX_WORK_ITEM_SIZES, usable, "at least 1, 1, 1");
}

TEST(limits, .queries_only = true, .summary = "Each limit reaches the minimum for the version and the profile")
{
    const struct record *record = device_record(device);
    if (is_custom(record))
        return skip_test(NOT_FOR_CUSTOM_DEVICES);
    check_table(record);
    check_allocation_size(record);
    check_alignments(record);
    check_work_item_sizes(record);

    /* Appendix H makes read-write images optional, while the embedded profile's table still asks for them. */
    if (record_is_embedded(record) && feature_support(record, IMAGES) == SUPPORT_PRESENT &&
        feature_support(record, READ_WRITE_IMAGES) == SUPPORT_ABSENT)
        check_minimum(record, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, IMAGES, 0, 8);
    return TEST_PASS;
}

/* Besides these, every limit above that needs a feature, from OpenCL 3.0 on. */
static const struct zero {
    cl_uint query;
    enum feature without;
} zeros[] = {
    { CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, DOUBLES },
    { CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, DOUBLES },
    { CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, HALVES },
    { CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, HALVES },
    { CL_DEVICE_IMAGE_PITCH_ALIGNMENT, IMAGES },
    { CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, IMAGES },
    { CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, DEVICE_QUEUES },
    { CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, GLOBAL_VARIABLES },
    { CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, SUB_GROUPS },
};

static bool check_zero(const struct record *record, cl_uint query, enum feature without)
{
    cl_ulong value;
    if (feature_support(record, without) != SUPPORT_ABSENT || !required_number(record, query, &value))
        return false;
    check_value(absent_feature_answer, record, query, value == 0,
                text("0, as the device lacks %s", feature_name(without)));
    return true;
}

TEST(absent_features, .queries_only = true, .summary = "The queries of each feature that the device lacks answer 0")
{
    const struct record *record = device_record(device);
    if (is_custom(record))
        return skip_test(NOT_FOR_CUSTOM_DEVICES);
    bool any = false;
    for (size_t i = 0; i < ARRAY_COUNT(zeros); i++)
        any |= check_zero(record, zeros[i].query, zeros[i].without);
    for (size_t i = 0; i < ARRAY_COUNT(minimums) && record_version(record) >= OPENCL_VERSION(3, 0); i++) {
        if (!minimums[i].before)
            any |= check_zero(record, minimums[i].query, minimums[i].with);
    }
    return any ? TEST_PASS : skip_test("the device lacks no feature whose queries must then answer 0");
}
