/* What a root device says about its place: its platform, its parent, its partitions, and the lengths of its arrays. */
#include <inttypes.h>

#include "support/required.h"

RULE(device_platform_matches, .level = MUST, .spec = "api#CL_DEVICE_PLATFORM",
     .text = "A device names the platform that listed it.");
RULE(root_device_answer, .level = MUST, .spec = "api#CL_DEVICE_PARENT_DEVICE", .binds = "OpenCL 1.2 and later",
     .text = "A root device has no parent, no partition type and a reference count of 1.");
RULE(sub_devices_within_compute_units, .level = MUST, .spec = "api#CL_DEVICE_PARTITION_MAX_SUB_DEVICES",
     .binds = "OpenCL 1.2 and later", .text = "A device has no more sub-devices than compute units.");
RULE(partition_answers_agree, .level = SHOULD, .spec = "api#CL_DEVICE_PARTITION_PROPERTIES",
     .binds = "OpenCL 1.2 and later",
     .text = "A device lists partition types only if it can have two sub-devices, and otherwise a single 0. It has "
             "affinity domains exactly if it lists partitioning by them.");
RULE(array_length_matches, .level = MUST, .spec = "api#CL_DEVICE_MAX_WORK_ITEM_SIZES",
     .text = "An array has as many elements as the query that counts them says.");

TEST(root_device, .queries_only = true, .summary = "The device names its platform, and has no parent or partition")
{
    const struct record *record = device_record(device);
    struct answer answer;
    cl_ulong count;
    if (required_answer(record, CL_DEVICE_PLATFORM, &answer)) {
        cl_platform_id named = *(const cl_platform_id *)answer.bytes;
        check_that(device_platform_matches, "CL_DEVICE_PLATFORM", named == record->platform,
                   "the platform that listed the device", named ? "another handle" : "NULL");
    }
    if (required_answer(record, CL_DEVICE_PARENT_DEVICE, &answer))
        check_that(root_device_answer, "CL_DEVICE_PARENT_DEVICE", !*(const cl_device_id *)answer.bytes, "NULL",
                   "a handle");
    if (required_answer(record, CL_DEVICE_PARTITION_TYPE, &answer))
        check_value(root_device_answer, record, CL_DEVICE_PARTITION_TYPE,
                    answer.count == 0 || answer_element(answer, 0) == 0, "an empty list, or 0");
    if (required_number(record, CL_DEVICE_REFERENCE_COUNT, &count))
        check_value(root_device_answer, record, CL_DEVICE_REFERENCE_COUNT, count == 1, "1");
    return TEST_PASS;
}

TEST(partition_answers, .needs = "CL_VERSION_1_2", .queries_only = true,
     .summary = "The answers about partitioning agree with each other")
{
    const struct record *record = device_record(device);
    cl_ulong units;
    cl_ulong most;
    cl_ulong domains;
    struct answer types;
    if (!required_number(record, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, &most))
        return TEST_PASS;
    if (required_number(record, CL_DEVICE_MAX_COMPUTE_UNITS, &units))
        check_value(sub_devices_within_compute_units, record, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, most <= units,
                    text("at most the %" PRIu64 " compute units", (uint64_t)units));
    if (!required_answer(record, CL_DEVICE_PARTITION_PROPERTIES, &types))
        return TEST_PASS;

    bool partitions = false;
    bool by_affinity = false;
    for (size_t i = 0; i < types.count; i++) {
        partitions |= answer_element(types, i) != 0;
        by_affinity |= answer_element(types, i) == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    }
    check_value(partition_answers_agree, record, CL_DEVICE_PARTITION_PROPERTIES,
                partitions ? most >= 2 : types.count > 0,
                partitions ? "a single 0, as the device cannot have two sub-devices" : "a single 0");
    if (required_number(record, CL_DEVICE_PARTITION_AFFINITY_DOMAIN, &domains))
        check_value(partition_answers_agree, record, CL_DEVICE_PARTITION_AFFINITY_DOMAIN, by_affinity == (domains != 0),
                    by_affinity ? "a domain, as partitioning by affinity is listed"
                                : "0, as partitioning by affinity is not listed");
    return TEST_PASS;
}

static void check_length(const struct record *record, cl_uint array_query, cl_uint length_query)
{
    struct answer array;
    cl_ulong length;
    if (required_answer(record, array_query, &array) && required_number(record, length_query, &length))
        check_that(array_length_matches, query_name(record, array_query), array.count == length,
                   text("%" PRIu64 " elements, as %s says", (uint64_t)length, query_name(record, length_query)),
                   text("%zu", array.count));
}

TEST(array_lengths, .queries_only = true, .summary = "Arrays are as long as the queries that count them say")
{
    const struct record *record = device_record(device);
    check_length(record, CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    check_length(record, CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR, CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR);
    return TEST_PASS;
}
