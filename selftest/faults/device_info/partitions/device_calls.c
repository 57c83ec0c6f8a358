/* Timers and partitions that take invalid arguments, and sub-devices that do not count their references. */
#include <stdlib.h>

#include "fault.h"

static cl_int without_a_timestamp;

static cl_int CL_API_CALL both_timers(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    (void)device;
    FIRED(clGetDeviceAndHostTimer);
    if (!device_time || !host_time)
        return without_a_timestamp;
    *device_time = *host_time = 1;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL host_timer(cl_device_id device, cl_ulong *host_time)
{
    FIRED(clGetHostTimer);
    return both_timers(device, host_time, host_time);
}

LEGAL(timers_refuse_null, .tests = "timer_errors")
{
    without_a_timestamp = CL_INVALID_VALUE;
    set_ulong(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION, 1);
    HOOK(clGetDeviceAndHostTimer, both_timers);
    HOOK(clGetHostTimer, host_timer);
}

FAULT(timers_ignore_null, .on = "timers_refuse_null", .tests = "timer_errors",
      .expect = "timer_invalid_value/clGetDeviceAndHostTimer timer_invalid_value/clGetHostTimer")
{
    without_a_timestamp = CL_SUCCESS;
    set_ulong(PLATFORM, CL_PLATFORM_HOST_TIMER_RESOLUTION, 1);
}

#define ON_TWO_UNITS .tests = "partition_calls", .environment = "POCL_MAX_PTHREAD_COUNT=2;POCL_CPU_MAX_CU_COUNT=2"

static cl_int CL_API_CALL blame_the_count(cl_device_id device, const cl_device_partition_property *properties,
                                          cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    FIRED(clCreateSubDevices);
    return devices && capacity == 1 ? CL_INVALID_DEVICE_PARTITION_COUNT
                                    : below.clCreateSubDevices(device, properties, capacity, devices, count);
}

FAULT(short_list_of_sub_devices_misnamed, ON_TWO_UNITS, .expect = "partition_invalid_value/clCreateSubDevices")
{
    HOOK(clCreateSubDevices, blame_the_count);
}

LEGAL(sub_device_count_is_stale, ON_TWO_UNITS, .expect = "sub_device_count_follows/CL_DEVICE_REFERENCE_COUNT")
{
    set_uint(DEVICES, CL_DEVICE_REFERENCE_COUNT, 1);
}

FAULT(unknown_partition_accepted, ON_TWO_UNITS,
      .expect = "partition_invalid_value/clCreateSubDevices "
                "partition_invalid_value/clCreateSubDevices:empty_properties "
                "partition_invalid_value/clCreateSubDevices:no_units")
{
    change_error("clCreateSubDevices", CL_INVALID_VALUE, CL_SUCCESS);
}

#define ON_FOUR_UNITS(test) .tests = (test), .environment = "POCL_MAX_PTHREAD_COUNT=4;POCL_CPU_MAX_CU_COUNT=4"

FAULT(sub_devices_keep_the_limit_of_the_whole, ON_FOUR_UNITS("partitions"),
      .expect = "sub_device_answer/CL_DEVICE_PARTITION_MAX_SUB_DEVICES")
{
    set_uint(DEVICES, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 4);
}

FAULT(queues_of_sub_devices_name_none, ON_FOUR_UNITS("partitions"), .expect = "sub_device_answer/CL_QUEUE_DEVICE")
{
    set_size(OBJECTS, CL_QUEUE_DEVICE, 0);
}

static void refuse_sub_devices(struct api_call *call)
{
    struct reply parent = read_reply(NULL, ARGUMENT(call, cl_device_id, "device"), CL_DEVICE_PARENT_DEVICE);
    if (parent.size == sizeof(cl_device_id) && *(cl_device_id *)(void *)parent.bytes)
        call->error = CL_INVALID_DEVICE;
    else
        call_below(call);
    free(parent.bytes);
}

FAULT(sub_devices_get_no_queue, ON_FOUR_UNITS("partitions linked_kernel"),
      .expect = "capability_works/CL_DEVICE_PARTITION_PROPERTIES capability_works/CL_DEVICE_PARTITION_MAX_SUB_DEVICES "
                "capability_works/clCreateSubDevices")
{
    intercept_calls("clCreateCommandQueue", refuse_sub_devices);
}

FAULT(times_given_without_profiling, .tests = "profiling",
      .expect = "absent_capability_refused/clGetEventProfilingInfo")
{
    change_error("clGetEventProfilingInfo", CL_PROFILING_INFO_NOT_AVAILABLE, CL_SUCCESS);
}

FAULT(no_times_with_profiling, .tests = "profiling", .expect = "capability_works/CL_QUEUE_PROFILING_ENABLE")
{
    fail_call("clGetEventProfilingInfo", CL_PROFILING_INFO_NOT_AVAILABLE);
}

FAULT(timers_only_claimed, .on = "has_timers", .tests = "timers",
      .expect = "capability_works/CL_PLATFORM_HOST_TIMER_RESOLUTION")
{
    fail_call("clGetHostTimer", CL_INVALID_OPERATION);
}

FAULT(timers_work_only_once, .on = "has_timers", .tests = "timers",
      .expect = "capability_works/CL_PLATFORM_HOST_TIMER_RESOLUTION")
{
    fail_call("clGetDeviceAndHostTimer", CL_INVALID_OPERATION);
    only_call(2);
}
