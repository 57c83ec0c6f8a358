/* Each way to partition a device, and what the sub-devices say of themselves. */
#include <string.h>

#include "partitions.h"
#include "sub_devices.h"

RULE(partition_limit_enforced, .level = MUST, .spec = "api#clCreateSubDevices",
     .text = "A partition into more sub-devices or compute units than the device has, or a negative number of units, "
             "is refused.",
     .binds = "OpenCL 1.2 and later");
enum { MOST_SUB_DEVICES = 4096 };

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

struct test_outcome outcome_of_partition(cl_int code)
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
    /* The list is the caller's again once the call returns. */
    property *properties = scratch_copy(partition->properties, partition->length * sizeof(property));
    TRY(outcome_of_partition(
        clCreateSubDevices(env.device, properties, announced, partition->devices, &partition->count)));
    memset(properties, 0, partition->length * sizeof(property));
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

/* Gives whether it works, and then sets `any_works`. */
static bool check_partition(struct test_env env, cl_uint claim, struct partition partition, bool *any_works)
{
    const char *subject = claim_name(env, claim);
    partition.devices = scratch(device_compute_units(env.device) * sizeof(cl_device_id));
    if (!check_outcome(capability_works, subject, partition.step, create(env, &partition)))
        return false;
    cl_device_id last = partition.devices[partition.count - 1];
    if (step_begin(subject, text("the answers of %s", partition.step))) {
        check_sub_devices(env, &partition);
        step_end();
    }
    check_outcome(capability_works, subject, text("commands on one of %s", partition.step),
                  use_sub_device(env.device, last));
    *any_works = true;
    return true;
}

static void check_counts(struct test_env env, cl_uint units, cl_uint most_parts, bool *any_works)
{
    bool works = check_partition(env, CL_DEVICE_PARTITION_PROPERTIES,
                                 by_counts("two sub-devices by counts, of all compute units", 2, (property)units - 1),
                                 any_works);
    if (most_parts > 2)
        check_partition(env, CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
                        by_counts("the most sub-devices by counts", most_parts, 1), any_works);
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

static void check_affinity(struct test_env env, bool *any_works)
{
    cl_device_affinity_domain domains = device_fact(env.device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
    for (cl_device_affinity_domain domain = 1; domain <= CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE; domain <<= 1) {
        if (domains & domain)
            check_partition(env, CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
                            by_value(text("the sub-devices of %s", bits_text("cl_device_affinity_domain", domain)),
                                     CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, (property)domain, 0),
                            any_works);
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
    else if (answer_has(schemes, CL_DEVICE_PARTITION_BY_COUNTS))
        first_level = by_counts(NULL, 1, (property)units); /* too few units for two parts, of which one divides */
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
    bool any_works = false;

    /* A device lists no scheme that gives fewer than two sub-devices, so one of those may be accepted. */
    if (!answer_has(schemes, CL_DEVICE_PARTITION_EQUALLY) && units >= 2)
        refuse_scheme(test_env, by_value(NULL, CL_DEVICE_PARTITION_EQUALLY, (property)(units / 2), 0));
    else if (most_parts >= 2)
        check_partition(test_env, CL_DEVICE_PARTITION_PROPERTIES, most_equal_parts(units, most_parts), &any_works);

    if (!answer_has(schemes, CL_DEVICE_PARTITION_BY_COUNTS))
        refuse_scheme(test_env, by_counts(NULL, 2, 1));
    else if (most_parts >= 2)
        check_counts(test_env, units, most_parts, &any_works);

    if (answer_has(schemes, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN))
        check_affinity(test_env, &any_works);
    else
        refuse_scheme(test_env, by_value(NULL, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                                         CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0));
    if (any_works && most_parts >= 2)
        check_second_level(test_env, schemes, units);
    return TEST_PASS;
}

enum { SCHEMES = 3 };

static size_t find_simple(struct test_env env, struct partition found[SCHEMES])
{
    struct answer schemes;
    cl_uint units = device_compute_units(env.device);
    cl_ulong most_parts = device_fact(env.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    if (most_parts < 2 || most_parts > units ||
        record_answer(device_record(env.device), CL_DEVICE_PARTITION_PROPERTIES, &schemes) != CL_SUCCESS)
        return 0;
    cl_device_affinity_domain domains = device_fact(env.device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
    size_t count = 0;
    if (answer_has(schemes, CL_DEVICE_PARTITION_EQUALLY))
        found[count++] = most_equal_parts(units, 2);
    if (answer_has(schemes, CL_DEVICE_PARTITION_BY_COUNTS))
        found[count++] = by_counts(NULL, 2, 1);
    if (answer_has(schemes, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN))
        found[count++] =
            by_value(NULL, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, (property)(domains & (~domains + 1)), 0);
    return count;
}

const property *const *simple_partitions(struct test_env env)
{
    struct partition found[SCHEMES];
    const property **lists = scratch((SCHEMES + 1) * sizeof *lists);
    for (size_t i = find_simple(env, found); i > 0; i--)
        lists[i - 1] = found[i - 1].properties;
    return lists;
}

cl_device_id find_part(struct test_env env)
{
    struct partition found[SCHEMES];
    if (find_simple(env, found) == 0)
        return env.device;
    found->devices = scratch(device_compute_units(env.device) * sizeof(cl_device_id));
    return create(env, found).seen ? env.device : found->devices[found->count - 1];
}
