/* Invalid and optional arguments to the timers and to partitioning, and the references of a sub-device. */
#include "partitions.h"
#include "sub_devices.h"

RULE(timer_invalid_value, .level = MUST, .spec = "api#clGetDeviceAndHostTimer", .binds = "OpenCL 2.1 and later",
     .text = "A NULL pointer for a timestamp gives CL_INVALID_VALUE.");
RULE(partition_invalid_value, .level = MUST, .spec = "api#clCreateSubDevices", .binds = "OpenCL 1.2 and later",
     .text = "A scheme that is unknown or missing, parts of no compute units, or a list with too little room for the "
             "sub-devices give CL_INVALID_VALUE.");
RULE(partition_outputs, .level = MUST, .spec = "api#clCreateSubDevices", .binds = "OpenCL 1.2 and later",
     .text = "The list of sub-devices may have room to spare, and either output may be NULL. The sub-devices are no "
             "root devices, and their parent stays whole.");

TEST(timer_errors, .needs = "CL_VERSION_2_1", .setup = needs_timers, .cost = 1,
     .summary = "The timers refuse NULL for a timestamp")
{
    cl_ulong value;
    expect_error(timer_invalid_value, "clGetDeviceAndHostTimer", "a NULL device timestamp",
                 clGetDeviceAndHostTimer(device, NULL, &value), CL_INVALID_VALUE);
    expect_error(timer_invalid_value, "clGetDeviceAndHostTimer", "a NULL host timestamp",
                 clGetDeviceAndHostTimer(device, &value, NULL), CL_INVALID_VALUE);
    expect_error(timer_invalid_value, "clGetHostTimer", "a NULL host timestamp", clGetHostTimer(device, NULL),
                 CL_INVALID_VALUE);
    return TEST_PASS;
}

TEST(partition_calls, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "Partitioning refuses invalid arguments, and a sub-device counts its references")
{
    struct answer schemes;
    test_error(record_answer(device_record(device), CL_DEVICE_PARTITION_PROPERTIES, &schemes), "reading the schemes");

    /* Half of three compute units gives three parts. */
    cl_device_id *parts = scratch(4 * sizeof(cl_device_id));
    cl_uint count = 0;
    const cl_device_partition_property halves[] = { CL_DEVICE_PARTITION_EQUALLY,
                                                    (cl_device_partition_property)(device_compute_units(device) / 2),
                                                    0 };
    const cl_device_partition_property unknown[] = { CL_DEVICE_NAME, 1, 0 };
    /* Whether a listed scheme works is for the test of partitions to judge. */
    if (!answer_has(schemes, CL_DEVICE_PARTITION_EQUALLY) || halves[1] == 0 ||
        clCreateSubDevices(device, halves, 0, NULL, &count) != CL_SUCCESS || count < 2 || count > 3)
        return skip_test("the device cannot be halved");

    expect_error(partition_invalid_value, "clCreateSubDevices", "an unknown scheme",
                 clCreateSubDevices(device, unknown, count, parts, NULL), CL_INVALID_VALUE);
    /* NULL in place of the list has no error of its own, and so is undefined. */
    expect_error(partition_invalid_value, "clCreateSubDevices:empty_properties", "an empty list of properties",
                 clCreateSubDevices(device, (const property[]){ 0, 0, 0 }, count, parts, NULL), CL_INVALID_VALUE);
    /* No such partition can be made either. */
    expect_error(
        partition_invalid_value, "clCreateSubDevices:no_units", "equal parts of 0 compute units",
        clCreateSubDevices(device, (const property[]){ CL_DEVICE_PARTITION_EQUALLY, 0, 0 }, count, parts, NULL),
        CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT);
    const char *step = "room for one sub-device too few";
    cl_int refusal = CL_BLOCKED;
    if (step_begin("clCreateSubDevices", step)) {
        refusal = clCreateSubDevices(device, halves, count - 1, parts, NULL);
        step_end();
    }
    /* If it fails with room too, that error was as true as the other. */
    if (clCreateSubDevices(device, halves, count, parts, NULL) != CL_SUCCESS)
        return TEST_PASS;
    check_error(partition_invalid_value, "clCreateSubDevices", step, refusal, CL_INVALID_VALUE);
    check_sub_device_count(test_env, parts[0]);
    return TEST_PASS;
}

enum { SPARE = 3, LIST = 1, COUNT = 2 };

static struct test_outcome stays_whole(cl_device_id parent, cl_uint roots_before)
{
    cl_uint units = 0;
    cl_uint roots = 0;
    TRY(clGetDeviceInfo(parent, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    if (units != device_compute_units(parent))
        return WRONG("a parent with another number of compute units");
    /* A custom device need not be listed. */
    clGetDeviceIDs(device_platform(parent), CL_DEVICE_TYPE_ALL, 0, NULL, &roots);
    return roots == roots_before ? OUTCOME_OK : WRONG("another number of devices from clGetDeviceIDs");
}

static struct test_outcome partition_into(cl_device_id device, const property *properties, cl_uint total, cl_uint spare,
                                          unsigned outputs)
{
    cl_uint roots = 0;
    clGetDeviceIDs(device_platform(device), CL_DEVICE_TYPE_ALL, 0, NULL, &roots);
    cl_device_id *parts = scratch((total + SPARE) * sizeof(cl_device_id));
    cl_uint count = CL_UINT_MAX;
    TRY(outcome_of_partition(clCreateSubDevices(device, properties, total + spare, outputs & LIST ? parts : NULL,
                                                outputs & COUNT ? &count : NULL)));
    if ((outputs & COUNT) && count != total)
        return WRONG("a count of %u, not %u", count, total);
    TRY(stays_whole(device, roots));
    for (cl_uint i = 0; (outputs & LIST) && i < total + SPARE; i++) {
        if ((parts[i] != NULL) != (i < total))
            return WRONG("%s",
                         parts[i] ? "more sub-devices stored than counted" : "fewer sub-devices stored than counted");
        if (parts[i])
            TRY(clReleaseDevice(parts[i]));
    }
    return OUTCOME_OK;
}

TEST(partition_outputs, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "Each scheme gives its sub-devices into roomy and absent outputs")
{
    static const struct {
        const char *subject;
        const char *step;
        cl_uint spare;
        unsigned outputs;
    } calls[] = {
        { "clCreateSubDevices:spare_room", "a list with room to spare", SPARE, LIST | COUNT },
        { "clCreateSubDevices:no_count", "a list and a NULL count", 0, LIST },
        { "clCreateSubDevices:no_list", "a NULL list with num_devices above 0", 0, COUNT },
    };
    bool tried = false;
    for (const property *const *properties = simple_partitions(test_env); *properties; properties++) {
        cl_uint total = 0;
        if (clCreateSubDevices(device, *properties, 0, NULL, &total) != CL_SUCCESS ||
            total > device_compute_units(device))
            continue;
        tried = true;
        for (size_t i = 0; i < ARRAY_COUNT(calls); i++)
            check_outcome(partition_outputs, calls[i].subject,
                          text("%s, for %s", calls[i].step, properties_text(*properties, 1)),
                          partition_into(device, *properties, total, calls[i].spare, calls[i].outputs));
    }
    return tried ? TEST_PASS : skip_test("the device cannot be partitioned");
}
