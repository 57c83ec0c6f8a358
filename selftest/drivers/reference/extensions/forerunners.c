/* cl_ext_migrate_memobject and cl_ext_device_fission, over the core functions that came of them. */
#include <string.h>

#include "extensions.h"

static void CL_CALLBACK do_nothing(void *argument)
{
    (void)argument;
}

static cl_int CL_API_CALL migrate(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_bitfield flags,
                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    cl_context context = NULL;
    if (driver.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL) != CL_SUCCESS)
        return CL_INVALID_COMMAND_QUEUE;
    if (count == 0 || !objects || flags > CL_MIGRATE_MEM_OBJECT_HOST_EXT)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (context_of(objects[i]) != context)
            return objects[i] ? CL_INVALID_CONTEXT : CL_INVALID_MEM_OBJECT;
    }
    /* On a CPU there is nowhere to move them to. */
    cl_int error =
        driver.clEnqueueNativeKernel(queue, do_nothing, NULL, 0, 0, NULL, NULL, wait_count, wait_list, event);
    if (error == CL_SUCCESS && event)
        give_command_type(*event, CL_COMMAND_MIGRATE_MEM_OBJECT_EXT);
    return error;
}

LEGAL(reference_ext_migration, .tests = "ext_migration")
{
    add_extension(DEVICES, "cl_ext_migrate_memobject", VERSION(1, 0, 0));
    SUPPLY(clEnqueueMigrateMemObjectEXT, migrate);
    install_command_types();
}

/* The suite queries the parts of each split before it makes the next. */
static cl_device_partition_property_ext newest_scheme[8];
static size_t newest_length;

static cl_int CL_API_CALL split(cl_device_id device, const cl_device_partition_property_ext *scheme, cl_uint room,
                                cl_device_id *parts, cl_uint *count_ret)
{
    cl_uint units = 0;
    if (driver.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL) != CL_SUCCESS)
        return CL_INVALID_DEVICE;
    bool equally = scheme[0] == CL_DEVICE_PARTITION_EQUALLY_EXT;
    if ((!equally && scheme[0] != CL_DEVICE_PARTITION_BY_COUNTS_EXT) || (parts ? room == 0 : !count_ret))
        return CL_INVALID_VALUE;
    cl_device_partition_property core[COUNT(newest_scheme)] = { equally ? CL_DEVICE_PARTITION_EQUALLY
                                                                        : CL_DEVICE_PARTITION_BY_COUNTS };
    cl_uint count = 0;
    cl_ulong total = 0;
    for (; scheme[count + 1] && count + 3 < COUNT(core); count++) {
        total += scheme[count + 1];
        core[count + 1] = (cl_device_partition_property)scheme[count + 1];
    }
    if (total == 0 || total > units)
        return CL_INVALID_PARTITION_COUNT_EXT;
    newest_length = count + (equally ? 2 : 3);
    memcpy(newest_scheme, scheme, newest_length * sizeof *scheme);
    count = equally ? units / (cl_uint)total : count;
    return driver.clCreateSubDevices(device, core, room < count ? room : count, parts, count_ret);
}

static cl_int answer_for_part(struct request request)
{
    cl_device_id parent = NULL;
    driver.clGetDeviceInfo(request.device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
    if (request.query == CL_DEVICE_PARTITION_STYLE_EXT)
        return give_answer(parent ? newest_scheme : &(cl_ulong){ 0 },
                           (parent ? newest_length : 1) * sizeof *newest_scheme, request.value_size, request.value,
                           request.size_ret);
    request.query = request.query == CL_DEVICE_PARENT_DEVICE_EXT ? CL_DEVICE_PARENT_DEVICE : CL_DEVICE_REFERENCE_COUNT;
    return serve(request);
}

LEGAL(reference_fission, .tests = "device_fission",
      .environment = "POCL_MAX_PTHREAD_COUNT=2;POCL_PTHREAD_MIN_THREADS=2")
{
    add_extension(DEVICES, "cl_ext_device_fission", VERSION(1, 0, 0));
    SUPPLY(clCreateSubDevicesEXT, split);
    SUPPLY(clRetainDeviceEXT, driver.clRetainDevice);
    SUPPLY(clReleaseDeviceEXT, driver.clReleaseDevice);
    SET_ARRAY(DEVICES, CL_DEVICE_PARTITION_TYPES_EXT, cl_ulong, CL_DEVICE_PARTITION_EQUALLY_EXT,
              CL_DEVICE_PARTITION_BY_COUNTS_EXT);
    set_empty(DEVICES, CL_DEVICE_AFFINITY_DOMAINS_EXT);
    intercept(DEVICES, CL_DEVICE_PARENT_DEVICE_EXT, answer_for_part);
    intercept(DEVICES, CL_DEVICE_REFERENCE_COUNT_EXT, answer_for_part);
    intercept(DEVICES, CL_DEVICE_PARTITION_STYLE_EXT, answer_for_part);
}
