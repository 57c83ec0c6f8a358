/* Faults of cl_ext_migrate_memobject and cl_ext_device_fission. */
#include "fault.h"
#include "wrong_calls.h"

static void migrate_one_at_most(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "num_mem_objects") == 1)
        call_below(call);
    else
        call->error = CL_INVALID_OPERATION;
}

FAULT(ext_migration_takes_one_object, .on = "reference_ext_migration", .tests = "ext_migration",
      .expect = "ext_migration_works/*:to_host ext_migration_works/*:to_device ext_migration_errors/*:code "
                "command_errors/clEnqueueMigrateMemObjectEXT:*:code")
{
    give_wrong_codes("clEnqueueMigrateMemObjectEXT");
    intercept_calls("clEnqueueMigrateMemObjectEXT", migrate_one_at_most);
}

static cl_int ignore_short_buffer(struct request request)
{
    return request.value && request.value_size < sizeof(cl_uint) ? CL_SUCCESS : serve(request);
}

static cl_int name_no_parent(struct request request)
{
    request.query = CL_DEVICE_PLATFORM;
    return serve(request);
}

FAULT(fission_answers_wrongly, .on = "reference_fission", .tests = "device_fission",
      .expect = "fission_errors/*:code fission_works/CL_DEVICE_PARENT_DEVICE_EXT fission_protocol/*:short_buffer "
                "fission_unclear/CL_DEVICE_REFERENCE_COUNT_EXT*")
{
    give_wrong_codes("clCreateSubDevicesEXT");
    skip_call("clRe*DeviceEXT");
    intercept(DEVICES, CL_DEVICE_PARENT_DEVICE_EXT, name_no_parent);
    intercept(DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS, ignore_short_buffer);
}

static void refuse_spare_room(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "num_entries") > 2)
        call->error = CL_INVALID_VALUE;
    else
        call_below(call);
}

FAULT(fission_refuses_spare_room, .on = "reference_fission", .tests = "device_fission",
      .expect = "fission_works/CL_DEVICE_PARTITION_*")
{
    intercept_calls("clCreateSubDevicesEXT", refuse_spare_room);
}
