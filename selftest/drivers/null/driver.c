/* The driver as a loader sees it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "null.h"

#define EXPORTED __attribute__((visibility("default")))

typedef void (*function)(void);

static cl_icd_dispatch dispatch;

static _Noreturn void lack(const char *name)
{
    fprintf(stderr, "null driver: %s needs a real driver\n", name);
    abort();
}

#define CORE(name, returns_code, parameters) \
    static void lack_##name(void)            \
    {                                        \
        lack(#name);                         \
    }
#define EXTENSION(name, returns_code, parameters)
#include "generated/functions.inc"
#undef CORE

static void lack_command_buffers(void)
{
    lack("cl_khr_command_buffer");
}

static cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? room == 0 : !count)
        return CL_INVALID_VALUE;
    if (platforms)
        platforms[0] = &the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static function function_named(const char *name)
{
    static const char *const of_command_buffers[] = {
        "clCreateCommandBufferKHR",   "clRetainCommandBufferKHR",        "clReleaseCommandBufferKHR",
        "clFinalizeCommandBufferKHR", "clEnqueueCommandBufferKHR",       "clGetCommandBufferInfoKHR",
        "clCommandCopyBufferKHR",     "clCommandCopyBufferRectKHR",      "clCommandCopyBufferToImageKHR",
        "clCommandCopyImageKHR",      "clCommandCopyImageToBufferKHR",   "clCommandFillBufferKHR",
        "clCommandFillImageKHR",      "clCommandBarrierWithWaitListKHR", "clCommandNDRangeKernelKHR",
    };
    for (size_t i = 0; i < COUNT(of_command_buffers); i++) {
        if (strcmp(name, of_command_buffers[i]) == 0)
            return lack_command_buffers;
    }
    if (strcmp(name, "clCreateCommandQueueWithPropertiesKHR") == 0)
        return (function)dispatch.clCreateCommandQueueWithProperties;
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (function)platform_ids;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (function)platform_info : NULL; /* ocl-icd asks for it */
}

static void *CL_API_CALL function_address(const char *name)
{
    return name ? __extension__(void *) function_named(name) : NULL;
}

static void *CL_API_CALL function_address_for_platform(cl_platform_id platform, const char *name)
{
    return platform == &the_platform ? function_address(name) : NULL;
}

EXPORTED void *CL_API_CALL clGetExtensionFunctionAddress(const char *func_name)
{
    return function_address(func_name);
}

static cl_int CL_API_CALL keep_root_device(cl_device_id device)
{
    return is_device(device) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

__attribute__((constructor)) static void on_load(void)
{
#define CORE(name, returns_code, parameters) memcpy(&dispatch.name, &(function){ lack_##name }, sizeof(function));
#include "generated/functions.inc"
    dispatch.clGetPlatformIDs = platform_ids;
    dispatch.clGetPlatformInfo = platform_info;
    dispatch.clGetDeviceIDs = device_ids;
    dispatch.clGetDeviceInfo = device_info;
    dispatch.clRetainDevice = dispatch.clReleaseDevice = keep_root_device;
    dispatch.clGetExtensionFunctionAddress = function_address;
    dispatch.clGetExtensionFunctionAddressForPlatform = function_address_for_platform;
    install_objects(&dispatch);
    init_platform(&dispatch);
}
