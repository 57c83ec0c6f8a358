/* Each way to partition a device, and what the sub-devices say of themselves. */
#include <string.h>

#include "objects/context.h"
#include "partitions.h"

RULE(partition_limit_enforced, .level = MUST, .spec = "api#clCreateSubDevices",
     .text = "A partition into more sub-devices or compute units than the device has, or a negative number of units, "
             "is refused.",
     .binds = "OpenCL 1.2 and later");
RULE(sub_device_answer, .level = MUST, .spec = "api#sub-device-partition-table",
     .text = "A sub-device reports its parent, its partition and its own compute units, and a context or a queue "
             "made for it names it.",
     .binds = "OpenCL 1.2 and later");
RULE(sub_device_like_parent, .level = SHOULD, .spec = "api#clGetDeviceInfo",
     .text = "A sub-device should answer as its root device does, except about what the partition changes.",
     .binds = "OpenCL 1.2 and later");

typedef cl_device_partition_property property;

enum { MOST_SUB_DEVICES = 4096 };

struct partition {
    const char *step;
    property *properties;
    size_t length;          /* with the final 0 */
    cl_uint expected_count; /* 0 where the device decides */

    cl_device_id *devices;
    cl_uint count;
};

static struct partition by_value(const char *step, property scheme, property value, cl_uint expected_count)
{
    property *properties = scratch(3 * sizeof *properties);
    properties[0] = scheme;
    properties[1] = value;
    return (struct partition){ .step = step, .properties = properties, .length = 3, .expected_count = expected_count };
}

/* `count` sub-devices: the first of `first_units`, and the others of one compute unit. */
static struct partition by_counts(const char *step, cl_uint count, property first_units)
{
    struct partition partition = { .step = step, .length = count + 3, .expected_count = count };
    partition.properties = scratch(partition.length * sizeof(property));
    partition.properties[0] = CL_DEVICE_PARTITION_BY_COUNTS;
    for (cl_uint i = 0; i < count; i++)
        partition.properties[1 + i] = i == 0 ? first_units : 1;
    return partition;
}

static cl_int create_any(struct test_env env, struct partition partition)
{
    cl_device_id *devices = scratch((MOST_SUB_DEVICES + 1) * sizeof(cl_device_id));
    cl_uint count = 0;
    return clCreateSubDevices(env.device, partition.properties, MOST_SUB_DEVICES + 1, devices, &count);
}

/* A device that has the scheme may still say that it cannot be partitioned. */
static struct test_outcome outcome_of_partition(cl_int code)
{
    return code == CL_DEVICE_PARTITION_FAILED ? UNPROVEN("%s", outcome_of(code).seen) : outcome_of(code);
}

static struct test_outcome create(struct test_env env, struct partition *partition)
{
    cl_uint announced = 0;
    TRY(outcome_of_partition(clCreateSubDevices(env.device, partition->properties, 0, NULL, &announced)));
    if (partition->expected_count ? announced != partition->expected_count
                                  : announced == 0 || announced > device_compute_units(env.device))
        return WRONG("%u sub-devices of %u compute units", announced, device_compute_units(env.device));
    TRY(outcome_of_partition(
        clCreateSubDevices(env.device, partition->properties, announced, partition->devices, &partition->count)));
    if (partition->count != announced)
        return WRONG("%u sub-devices were announced and %u created", announced, partition->count);
    for (cl_uint i = 1; i < partition->count; i++) {
        for (cl_uint earlier = 0; earlier < i; earlier++) {
            if (partition->devices[earlier] == partition->devices[i])
                return WRONG("sub-devices %u and %u are one device", earlier, i);
        }
    }
    return OUTCOME_OK;
}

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

static const char *properties_text(const property *properties, size_t count)
{
    const char *list = count ? token_text("cl_device_partition_property", (cl_ulong)properties[0]) : "nothing";
    for (size_t i = 1; i < count && i < 8; i++)
        list = text("%s, %lld", list, (long long)properties[i]);
    return list;
}

/* Gives its compute units. */
static cl_uint check_own_answers(struct test_env env, const struct partition *partition, cl_device_id part)
{
    cl_device_id parent = NULL;
    cl_uint units = 0;
    cl_uint most_parts = 0;
    size_t size = 0;
    size_t room = (partition->length + 8) * sizeof(property);
    property *reported = scratch(room);
    const char *doing = "asking a sub-device about itself";
    if (succeeded(clGetDeviceInfo(part, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL), doing))
        check_that(sub_device_answer, "CL_DEVICE_PARENT_DEVICE", parent == env.device, "the partitioned device",
                   parent ? "another device" : "NULL");
    if (succeeded(clGetDeviceInfo(part, CL_DEVICE_PARTITION_TYPE, room, reported, &size), doing))
        check_that(sub_device_answer, "CL_DEVICE_PARTITION_TYPE", reports_partition(partition, reported, size),
                   properties_text(partition->properties, partition->length),
                   properties_text(reported, size / sizeof(property)));
    if (succeeded(clGetDeviceInfo(part, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), doing) &&
        succeeded(clGetDeviceInfo(part, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof most_parts, &most_parts, NULL),
                  doing))
        check_that(sub_device_answer, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES", most_parts <= units,
                   text("at most its %u compute units", units), text("%u", most_parts));
    return units;
}

/* The sub-devices may come in any order. */
static void check_sub_devices(struct test_env env, const struct partition *partition)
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
        if (may_differ(query) || record_requirement(whole, query->id) != REQUIRED ||
            !record_has_answer(whole, query->id))
            continue;
        const char *expected = answer_text(whole, query->id);
        const char *actual = record_has_answer(own, query->id) ? answer_text(own, query->id) : "no usable answer";
        check_that(sub_device_like_parent, query->name, strcmp(expected, actual) == 0, expected, actual);
    }
}

static struct test_outcome use_sub_device(cl_device_id parent, cl_device_id part)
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

/* What all sub-devices have in common is checked with the first partition that works. Gives whether this one did. */
static bool check_partition(struct test_env env, cl_uint claim, struct partition partition, bool *first)
{
    const char *subject = claim_name(env, claim);
    partition.devices = scratch(device_compute_units(env.device) * sizeof(cl_device_id));
    if (!check_outcome(capability_works, subject, partition.step, create(env, &partition)))
        return false;
    cl_device_id last = partition.devices[partition.count - 1];
    if (step_begin(subject, text("the answers of %s", partition.step))) {
        check_sub_devices(env, &partition);
        if (*first)
            check_like_parent(env, last);
        step_end();
    }
    check_outcome(capability_works, subject, text("commands on one of %s", partition.step),
                  use_sub_device(env.device, last));
    *first = false;
    return true;
}

static void check_counts(struct test_env env, cl_uint units, cl_uint most_parts, bool *first)
{
    bool works =
        check_partition(env, CL_DEVICE_PARTITION_PROPERTIES,
                        by_counts("two sub-devices by counts, of all compute units", 2, (property)units - 1), first);
    if (most_parts > 2)
        check_partition(env, CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
                        by_counts("the most sub-devices by counts", most_parts, 1), first);
    /* Such counts are also values that are not valid, and a device that cannot be partitioned may say just that. */
    cl_int or_failed = works ? CL_SUCCESS : CL_DEVICE_PARTITION_FAILED;
    expect_error(partition_limit_enforced, "CL_DEVICE_MAX_COMPUTE_UNITS", "one compute unit too many",
                 TOO_LARGE(create_any(env, by_counts(NULL, 2, (property)units))), CL_INVALID_DEVICE_PARTITION_COUNT,
                 CL_INVALID_VALUE, or_failed);
    expect_error(partition_limit_enforced, "CL_DEVICE_PARTITION_BY_COUNTS", "a count of -1",
                 create_any(env, by_counts(NULL, 2, -1)), CL_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_VALUE,
                 or_failed);
    if (most_parts == device_fact(env.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES))
        expect_error(partition_limit_enforced, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES", "one sub-device too many",
                     TOO_LARGE(create_any(env, by_counts(NULL, most_parts + 1, 1))), CL_INVALID_DEVICE_PARTITION_COUNT,
                     CL_INVALID_VALUE, or_failed);
}

static void check_affinity(struct test_env env, bool *first)
{
    cl_device_affinity_domain domains = device_fact(env.device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
    for (cl_device_affinity_domain domain = 1; domain <= CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE; domain <<= 1) {
        if (domains & domain)
            check_partition(env, CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
                            by_value(text("the sub-devices of %s", bits_text("cl_device_affinity_domain", domain)),
                                     CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, (property)domain, 0),
                            first);
    }
}

/* The driver may know the scheme though this device does not, and a count may be past a limit of 0. */
static void refuse_scheme(struct test_env env, struct partition partition)
{
    expect_error(absent_capability_refused, "clCreateSubDevices",
                 text("%s, which is not listed", properties_text(partition.properties, 1)), create_any(env, partition),
                 CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED,
                 partition.properties[0] == CL_DEVICE_PARTITION_BY_COUNTS ? CL_INVALID_DEVICE_PARTITION_COUNT
                                                                          : CL_SUCCESS);
}

static struct partition most_equal_parts(cl_uint units, cl_uint most_parts)
{
    cl_uint each = units / (most_parts + 1) + 1;
    return by_value("the most equal sub-devices", CL_DEVICE_PARTITION_EQUALLY, (property)each, units / each);
}

/* Gives a sub-device of several compute units, or NULL. Whether the scheme works is judged already. */
static cl_device_id create_large_part(struct test_env env, struct partition partition)
{
    partition.devices = scratch(device_compute_units(env.device) * sizeof(cl_device_id));
    if (create(env, &partition).seen)
        return NULL;
    for (cl_uint i = 0; i < partition.count; i++) {
        cl_uint units = 0;
        clGetDeviceInfo(partition.devices[i], CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
        if ((property)units == partition.properties[1])
            return partition.devices[i];
    }
    return NULL;
}

/* A sub-device is held to the schemes that it lists itself, which may be none. */
static struct test_outcome partition_again(struct test_env env, struct partition first_level)
{
    struct answer schemes;
    env.device = create_large_part(env, first_level);
    if (!env.device)
        return SKIPPED("no sub-device of several compute units could be made");
    TRY(record_answer(device_record(env.device), CL_DEVICE_PARTITION_PROPERTIES, &schemes));
    cl_uint units = device_compute_units(env.device);
    cl_ulong most_parts = device_fact(env.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    bool equally = answer_has(schemes, CL_DEVICE_PARTITION_EQUALLY);
    if (most_parts < 2 || most_parts > units || !(equally || answer_has(schemes, CL_DEVICE_PARTITION_BY_COUNTS)))
        return SKIPPED("a sub-device of %u compute units offers no partition", units);
    struct partition partition = equally ? most_equal_parts(units, (cl_uint)most_parts) : by_counts(NULL, 2, 1);
    partition.devices = scratch(units * sizeof(cl_device_id));
    TRY(create(env, &partition));
    check_sub_devices(env, &partition);
    return use_sub_device(env.device, partition.devices[0]);
}

static void check_second_level(struct test_env env, struct answer schemes, cl_uint units)
{
    struct partition first_level;
    if (units >= 3 && answer_has(schemes, CL_DEVICE_PARTITION_BY_COUNTS))
        first_level = by_counts(NULL, 2, (property)units - 1);
    else if (units >= 4 && answer_has(schemes, CL_DEVICE_PARTITION_EQUALLY))
        first_level = most_equal_parts(units, 2);
    else
        return;
    check_outcome(capability_works, "clCreateSubDevices", "a partition that a sub-device lists",
                  partition_again(env, first_level));
}

TEST(partitions, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "Each listed partition gives sub-devices that work and describe themselves, and others are refused")
{
    struct answer schemes;
    test_error(record_answer(device_record(device), CL_DEVICE_PARTITION_PROPERTIES, &schemes), "reading the schemes");
    cl_uint units = device_compute_units(device);
    cl_uint most_parts = (cl_uint)limit_within(test_env, CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
                                               units < MOST_SUB_DEVICES ? units : MOST_SUB_DEVICES,
                                               "neither the compute units nor the test allow more");
    bool first = true;

    /* A device lists no scheme that gives fewer than two sub-devices, so one of those may be accepted. */
    if (!answer_has(schemes, CL_DEVICE_PARTITION_EQUALLY) && units >= 2)
        refuse_scheme(test_env, by_value(NULL, CL_DEVICE_PARTITION_EQUALLY, (property)(units / 2), 0));
    else if (most_parts >= 2)
        check_partition(test_env, CL_DEVICE_PARTITION_PROPERTIES, most_equal_parts(units, most_parts), &first);

    if (!answer_has(schemes, CL_DEVICE_PARTITION_BY_COUNTS))
        refuse_scheme(test_env, by_counts(NULL, 2, 1));
    else if (most_parts >= 2)
        check_counts(test_env, units, most_parts, &first);

    if (answer_has(schemes, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN))
        check_affinity(test_env, &first);
    else
        refuse_scheme(test_env, by_value(NULL, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                                         CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0));
    if (!first && most_parts >= 2)
        check_second_level(test_env, schemes, units);
    return TEST_PASS;
}

cl_device_id find_part(struct test_env env)
{
    struct answer schemes;
    cl_uint units = device_compute_units(env.device);
    cl_ulong most_parts = device_fact(env.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    if (most_parts < 2 || most_parts > units ||
        record_answer(device_record(env.device), CL_DEVICE_PARTITION_PROPERTIES, &schemes) != CL_SUCCESS)
        return env.device;
    cl_device_affinity_domain domains = device_fact(env.device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
    struct partition partition;
    if (answer_has(schemes, CL_DEVICE_PARTITION_EQUALLY))
        partition = most_equal_parts(units, 2);
    else if (answer_has(schemes, CL_DEVICE_PARTITION_BY_COUNTS))
        partition = by_counts(NULL, 2, 1);
    else if (answer_has(schemes, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN))
        partition = by_value(NULL, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, (property)(domains & (~domains + 1)), 0);
    else
        return env.device;
    partition.devices = scratch(units * sizeof(cl_device_id));
    return create(env, &partition).seen ? env.device : partition.devices[partition.count - 1];
}
