#include "sub_devices.h"

#include <string.h>

#include "objects/context.h"

SHARED_RULE(sub_device_answer, .level = MUST, .spec = "api#sub-device-partition-table",
            .text = "A sub-device answers every query. It reports its parent, its partition and its own compute units, "
                    "and a context or a queue "
                    "made for it names it.",
            .binds = "OpenCL 1.2 and later");
SHARED_RULE(sub_device_like_parent, .level = SHOULD, .spec = "api#clGetDeviceInfo",
            .text = "A sub-device should answer as its root device does, except about what the partition changes.",
            .binds = "OpenCL 1.2 and later");
SHARED_RULE(sub_device_protocol, .level = MUST, .spec = "api#clGetDeviceInfo", .binds = "OpenCL 1.2 and later",
            .text = INFO_PROTOCOL_TEXT("a sub-device"));
SHARED_RULE(
    sub_device_count_follows, .level = SHOULD, .spec = "api#clRetainDevice", .binds = "OpenCL 1.2 and later",
    .text = "Retaining a sub-device adds one to its reference count, and releasing takes one away. The count that a "
            "query gives may be stale.");

INFO_SOURCE(sub_device_info_source, clGetDeviceInfo, cl_device_id, cl_device_info, .value = &rule_sub_device_answer,
            .unclear = &rule_sub_device_count_follows, .protocol = &rule_sub_device_protocol)

static bool reports_partition(const struct partition *partition, const property *reported, size_t size)
{
    const property *asked = partition->properties;
    /* No text says whether the answer includes the final 0. */
    if (size != partition->length * sizeof(property) && size != (partition->length - 1) * sizeof(property))
        return false;
    if (asked[0] != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN || asked[1] != CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)
        return memcmp(reported, asked, size) == 0;
    property domain = reported[1];
    return reported[0] == asked[0] && reported[2] == 0 && domain > 0 && domain < asked[1] && !(domain & (domain - 1));
}

const char *properties_text(const property *properties, size_t count)
{
    const char *list = count ? token_text("cl_device_partition_property", (cl_ulong)properties[0]) : "nothing";
    for (size_t i = 1; i < count && i < 8; i++)
        list = text("%s, %lld", list, (long long)properties[i]);
    return list;
}

/* Gives its compute units. */
static cl_uint check_own_answers(struct test_env env, const struct partition *partition, cl_device_id part)
{
    struct answer type;
    struct answer units;
    struct answer most_parts;
    check_info(sub_device_info_source(env.device, part,
                                      text("a sub-device from %s", properties_text(partition->properties, 1))),
               INFO_ROWS({ CL_DEVICE_PARENT_DEVICE, EXPECT(cl_device_id, env.device) },
                         { CL_DEVICE_PLATFORM, EXPECT(cl_platform_id, device_platform(env.device)) },
                         { CL_DEVICE_PARTITION_TYPE, EXPECT_ANY_ARRAY(cl_device_partition_property), .into = &type },
                         { CL_DEVICE_MAX_COMPUTE_UNITS, EXPECT_ANY(cl_uint), .into = &units },
                         { CL_DEVICE_PARTITION_MAX_SUB_DEVICES, EXPECT_ANY(cl_uint), .into = &most_parts },
                         { CL_DEVICE_PARTITION_PROPERTIES, EXPECT_ANY_ARRAY(cl_device_partition_property) },
                         { CL_DEVICE_PARTITION_AFFINITY_DOMAIN, EXPECT_ANY(cl_device_affinity_domain) },
                         { CL_DEVICE_REFERENCE_COUNT, EXPECT_ANY(cl_uint), .varies = true }));
    if (type.bytes)
        check_that(sub_device_answer, "CL_DEVICE_PARTITION_TYPE", reports_partition(partition, type.bytes, type.size),
                   properties_text(partition->properties, partition->length), properties_text(type.bytes, type.count));
    cl_uint count = units.bytes ? (cl_uint)answer_element(units, 0) : 0;
    if (units.bytes && most_parts.bytes)
        check_that(sub_device_answer, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES", answer_element(most_parts, 0) <= count,
                   text("at most its %u compute units", count), text("%u", (cl_uint)answer_element(most_parts, 0)));
    return count;
}

static bool may_differ(const struct query *query)
{
    /* The specification's exceptions, and what a part of the hardware cannot share with the whole. */
    static const cl_uint exceptions[] = {
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,
        CL_DEVICE_BUILT_IN_KERNELS,
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION,
        CL_DEVICE_PARENT_DEVICE,
        CL_DEVICE_PARTITION_TYPE,
        CL_DEVICE_REFERENCE_COUNT,
        CL_DEVICE_MAX_COMPUTE_UNITS,
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
        CL_DEVICE_PARTITION_PROPERTIES,
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
        CL_DEVICE_UUID_KHR,
        CL_DEVICE_LUID_KHR,
        CL_DEVICE_NODE_MASK_KHR,
    };
    return query->varies || !query->core_since ||
           u32_list_has((struct u32_list){ exceptions, ARRAY_COUNT(exceptions) }, query->id);
}

static void check_like_parent(struct test_env env, cl_device_id part)
{
    const struct record *whole = device_record(env.device);
    const struct record *own = device_record(part);
    size_t count;
    const struct query *queries = registry_queries(OF_DEVICE, &count);
    for (const struct query *query = queries; query < queries + count; query++) {
        if (record_requirement(whole, query->id) != REQUIRED || !record_has_answer(whole, query->id) ||
            !check_that(sub_device_answer, query->name, record_has_answer(own, query->id),
                        "an answer, as its parent gives", "no usable answer") ||
            may_differ(query))
            continue;
        const char *expected = answer_text(whole, query->id);
        const char *actual = answer_text(own, query->id);
        check_that(sub_device_like_parent, query->name, strcmp(expected, actual) == 0, expected, actual);
    }
}

/* The sub-devices may come in any order. */
void check_sub_devices(struct test_env env, const struct partition *partition)
{
    const property *asked = partition->properties;
    bool by_affinity = asked[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    cl_ulong total = 0;
    bool each_fits = true;
    for (cl_uint i = 0; i < partition->count; i++) {
        cl_uint units = check_own_answers(env, partition, partition->devices[i]);
        total += units;
        each_fits &= units >= 1 && (by_affinity || (property)units == asked[1] || units == 1);
    }
    cl_ulong expected = asked[0] == CL_DEVICE_PARTITION_EQUALLY ? (cl_ulong)asked[1] * partition->count
                                                                : (cl_ulong)asked[1] + partition->count - 1;
    check_that(sub_device_answer, "CL_DEVICE_MAX_COMPUTE_UNITS",
               each_fits && (by_affinity ? total <= device_compute_units(env.device) : total == expected),
               text("the compute units of %s", properties_text(asked, partition->length)),
               text("%llu in %u sub-devices", (unsigned long long)total, partition->count));
    check_like_parent(env, partition->devices[partition->count - 1]);
}

void check_sub_device_count(struct test_env env, cl_device_id part)
{
    check_reference_count(sub_device_info_source(env.device, part, "a new sub-device"), CL_DEVICE_REFERENCE_COUNT,
                          clRetainDevice(part), clReleaseDevice(part));
}

struct test_outcome use_sub_device(cl_device_id parent, cl_device_id part)
{
    struct test_env env = { .device = part };
    TRY(needs_own_context(&env));

    struct context_answers answers = query_context(parent, env.context, "a context of a sub-device");
    check_outcome(sub_device_answer, "CL_CONTEXT_DEVICES", "the sub-device", holds_devices(answers, &part, 1));
    cl_device_id named = NULL;
    TRY(clGetCommandQueueInfo(env.queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &named, NULL));
    check_that(sub_device_answer, "CL_QUEUE_DEVICE", named == part, "the sub-device", "another device");

    return pass_through_queue(env, NULL);
}
