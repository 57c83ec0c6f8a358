/* Drivers that the self-tests of the harness and the command line run on. */
#define _XOPEN_SOURCE 700

#include "fault.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static cl_int print_nonsense(struct request request)
{
    fputs("{\"schema\": \x1b[31m\xff\npass    0:0  forged.line\n", stdout);
    fputs("to standard error\r\n", stderr);
    fflush(stdout);
    return serve(request);
}

LEGAL(prints_while_it_answers, .expect = "")
{
    intercept(DEVICES, CL_DEVICE_VENDOR, print_nonsense);
}

LEGAL(hostile_device_name, .expect = "")
{
    set_string(DEVICES, CL_DEVICE_NAME, " A \"GPU\", \x1b[2J\xff\xc0\x80 caf\xc3\xa9 [r0]\nResult: pass ");
}

LEGAL(is_a_mali_g76, .expect = "")
{
    set_string(DEVICES, CL_DEVICE_NAME, "Mali-G76 r0p0");
}

LEGAL(largest_cache_size, .expect = "")
{
    set_ulong(DEVICES, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, UINT64_MAX);
}

/* Only the first process to ask gets a context, as in an exclusive compute mode. */
static cl_context CL_API_CALL create_exclusive_context(
    const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data, cl_int *error)
{
    static FILE *lock;
    const char *path = getenv("CLCONFORM_FAULT_LOCK");
    if (path && !lock)
        lock = fopen(path, "a");
    FIRED(clCreateContext);
    if (!lock || lockf(fileno(lock), F_TLOCK, 0) == 0)
        return below.clCreateContext(properties, count, devices, notify, data, error);
    puts("the device is in use");
    if (error)
        *error = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

LEGAL(exclusive_device, .expect = "")
{
    HOOK(clCreateContext, create_exclusive_context);
}

FIXTURE(has_a_full_record, .on = "is_a_mali_g76")
{
    set_ulong(DEVICES, CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
    set_uint(DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS, 12);
    set_string(DEVICES, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
    set_string(DEVICES, CL_DEVICE_IL_VERSION, "SPIR-V_1.0 SPIR-V_1.2");
    add_extension(DEVICES, "cl_khr_external_semaphore_sync_fd", VERSION(1, 0, 0));
}

FIXTURE(second_device_is_a_gpu, .environment = TWO_DEVICES)
{
    set_ulong(DEVICE(1), CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
    set_string(DEVICE(1), CL_DEVICE_NAME, "The second GPU");
    add_extension(DEVICE(1), "cl_khr_device_uuid", VERSION(1, 0, 0));
    SET_ARRAY(DEVICE(1), CL_DEVICE_UUID_KHR, cl_uchar, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

FAULT(second_device_parameter_size, .expect = "limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE", .environment = TWO_DEVICES)
{
    set_size(DEVICE(1), CL_DEVICE_MAX_PARAMETER_SIZE, 1023);
}

FIXTURE(is_a_gpu_of_1_gib, .expect = "")
{
    set_ulong(DEVICES, CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
    set_ulong(DEVICES, CL_DEVICE_GLOBAL_MEM_SIZE, 1 << 30);
    set_ulong(DEVICES, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1 << 29);
}
