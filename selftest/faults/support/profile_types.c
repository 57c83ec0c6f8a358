/* A platform that lists its devices by the types that they report, so that a fault need only change CL_DEVICE_TYPE. */
#include <stdlib.h>
#include <string.h>

#include "fault.h"

enum { MOST_DEVICES = 16 };

static bool custom_is_in_all = true;

static cl_device_type reported_type(cl_device_id device)
{
    cl_device_type type = 0;
    struct reply reply = read_reply(NULL, device, CL_DEVICE_TYPE);
    if (reply.size == sizeof type)
        memcpy(&type, reply.bytes, sizeof type);
    free(reply.bytes);
    return type;
}

static cl_int CL_API_CALL list_by_type(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                       cl_device_id *devices, cl_uint *count)
{
    cl_device_id all[MOST_DEVICES];
    cl_uint total = 0;
    cl_int error = below.clGetDeviceIDs(platform, type, MOST_DEVICES, all, &total);
    if (error == CL_INVALID_DEVICE_TYPE)
        return error;
    if ((devices && capacity == 0) || (!devices && !count))
        return CL_INVALID_VALUE;
    FIRED(clGetDeviceIDs);
    below.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, &total);

    cl_uint found = 0;
    bool wants_default = type & CL_DEVICE_TYPE_DEFAULT;
    for (cl_uint i = 0; i < total && i < MOST_DEVICES; i++) {
        cl_device_type own = reported_type(all[i]);
        bool custom = own & CL_DEVICE_TYPE_CUSTOM;
        bool is_default = wants_default && (!custom || (total == 1 && custom_is_in_all));
        wants_default = wants_default && !is_default;
        if (type == CL_DEVICE_TYPE_ALL ? custom && !custom_is_in_all : !(own & type) && !is_default)
            continue;
        if (devices && found < capacity)
            devices[found] = all[i];
        found++;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

LEGAL(listed_by_reported_type)
{
    HOOK(clGetDeviceIDs, list_by_type);
}

LEGAL(gpu_and_accelerator, .on = "listed_by_reported_type", .environment = TWO_DEVICES)
{
    set_ulong(DEVICE(0), CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
    set_ulong(DEVICE(1), CL_DEVICE_TYPE, CL_DEVICE_TYPE_ACCELERATOR);
}

LEGAL(custom_and_cpu, .on = "listed_by_reported_type", .environment = TWO_DEVICES)
{
    set_ulong(DEVICE(0), CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM);
}

/* As the texts up to 3.0.16 had it. */
LEGAL(custom_left_out_of_all, .on = "custom_and_cpu")
{
    custom_is_in_all = false;
    set_string(DEVICE(0), CL_DEVICE_NAME, "listed only as custom");
}

LEGAL(only_device_left_out_of_all, .on = "custom_device")
{
    custom_is_in_all = false;
    set_string(DEVICE(0), CL_DEVICE_NAME, "listed only as custom");
}
