/* Invalid arguments to the timers and to partitioning, and the references of a sub-device. */
#include "support/claims.h"

RULE(timer_invalid_value, .level = MUST, .spec = "api#clGetDeviceAndHostTimer", .binds = "OpenCL 2.1 and later",
     .text = "A NULL pointer for a timestamp gives CL_INVALID_VALUE.");
RULE(partition_invalid_value, .level = MUST, .spec = "api#clCreateSubDevices", .binds = "OpenCL 1.2 and later",
     .text = "An unknown scheme, or a list with too little room for the sub-devices, gives CL_INVALID_VALUE.");
RULE(sub_device_count_follows, .level = SHOULD, .spec = "api#clRetainDevice", .binds = "OpenCL 1.2 and later",
     .text = "Retaining a sub-device adds one to its reference count, and releasing takes one away. The count that a "
             "query gives may be stale.");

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

static struct test_outcome follow_references(cl_device_id part)
{
    cl_uint counts[3] = { 0 };
    TRY(clGetDeviceInfo(part, CL_DEVICE_REFERENCE_COUNT, sizeof *counts, &counts[0], NULL));
    TRY(clRetainDevice(part));
    TRY(clGetDeviceInfo(part, CL_DEVICE_REFERENCE_COUNT, sizeof *counts, &counts[1], NULL));
    TRY(clReleaseDevice(part));
    TRY(clGetDeviceInfo(part, CL_DEVICE_REFERENCE_COUNT, sizeof *counts, &counts[2], NULL));
    if (counts[1] == counts[0] + 1 && counts[2] == counts[0])
        return OUTCOME_OK;
    return WRONG("%u, %u and %u", counts[0], counts[1], counts[2]);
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
    check_outcome(sub_device_count_follows, "CL_DEVICE_REFERENCE_COUNT", "one more, and then one less",
                  follow_references(parts[0]));
    return TEST_PASS;
}
