#include "icd_diagnosis.h"

#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "os.h"
#include "steps.h"

#include <stdlib.h>
#include <string.h>

typedef void *(CL_API_CALL *extension_address_function)(const char *name);
typedef cl_int(CL_API_CALL *platform_ids_function)(cl_uint room, cl_platform_id *platforms, cl_uint *count);
typedef cl_int(CL_API_CALL *platform_info_function)(cl_platform_id platform, cl_platform_info query, size_t room,
                                                    void *value, size_t *size);

enum { MOST_PLATFORMS = 1024, LONGEST_ANSWER = 1 << 20 };

static os_function driver_function(void *library, extension_address_function address_of, const char *name)
{
    void *address = address_of(name);
    os_function function;
    memcpy(&function, &address, sizeof function);
    return function ? function : os_library_function(library, name);
}

static extension_address_function address_function(void *library)
{
    return (extension_address_function)os_library_function(library, "clGetExtensionFunctionAddress");
}

static platform_ids_function ids_function(void *library, extension_address_function address_of)
{
    return (platform_ids_function)driver_function(library, address_of, "clIcdGetPlatformIDsKHR");
}

static const char *platform_flaw(platform_info_function get_info, cl_platform_id platform)
{
    char *answer = scratch(LONGEST_ANSWER + 1);
    cl_int code = get_info(platform, CL_PLATFORM_EXTENSIONS, LONGEST_ANSWER, answer, NULL);
    if (code != CL_SUCCESS)
        return text("it answers CL_PLATFORM_EXTENSIONS with %s", error_text(code));
    if (!strstr(answer, "cl_khr_icd"))
        return "its platform does not list cl_khr_icd";
    code = get_info(platform, CL_PLATFORM_ICD_SUFFIX_KHR, LONGEST_ANSWER, answer, NULL);
    if (code != CL_SUCCESS)
        return text("it answers CL_PLATFORM_ICD_SUFFIX_KHR with %s", error_text(code));
    return "it loads and has a platform, yet the loader passes over it. OCL_ICD_DEBUG=15 (ocl-icd) or "
           "OCL_ICD_ENABLE_TRACE=1 (Khronos), with -v, shows why";
}

/* The steps that cl_khr_icd prescribes for adding a vendor's library. */
static const char *driver_flaw(void *library)
{
    extension_address_function address_of = address_function(library);
    if (!address_of)
        return "it is no OpenCL driver, since it does not export clGetExtensionFunctionAddress";
    platform_ids_function get_ids = ids_function(library, address_of);
    if (!get_ids)
        return "it lacks clIcdGetPlatformIDsKHR. If it is a loader, or a driver that needs none, use --opencl-library";

    cl_platform_id *platforms = scratch(MOST_PLATFORMS * sizeof(cl_platform_id));
    cl_uint count = 0;
    cl_int code = get_ids(0, NULL, &count);
    if (code == CL_SUCCESS && count)
        code = get_ids(MOST_PLATFORMS, platforms, NULL);
    if (code != CL_SUCCESS)
        return text("its clIcdGetPlatformIDsKHR gives %s", error_text(code));
    if (!platforms[0])
        return "its clIcdGetPlatformIDsKHR lists no platform";

    platform_info_function get_info = (platform_info_function)driver_function(library, address_of, "clGetPlatformInfo");
    return get_info ? platform_flaw(get_info, platforms[0]) : "it does not export clGetPlatformInfo";
}

static cl_uint list_own_platforms(const char *library, cl_platform_id *platforms)
{
    char *why = NULL;
    void *handle = os_library_is_loaded(library) ? os_library_open(library, &why) : NULL;
    free(why);
    extension_address_function address_of = handle ? address_function(handle) : NULL;
    platform_ids_function get_ids = address_of ? ids_function(handle, address_of) : NULL;
    cl_uint count = 0;
    return get_ids && get_ids(MOST_PLATFORMS, platforms, &count) == CL_SUCCESS && count <= MOST_PLATFORMS ? count : 0;
}

size_t icd_keep_own_platforms(const char *library, void **platforms, size_t count)
{
    if (count < 2)
        return count;
    cl_platform_id *own = scratch(MOST_PLATFORMS * sizeof(cl_platform_id));
    call_enter_quietly("clIcdGetPlatformIDsKHR");
    cl_uint own_count = list_own_platforms(library, own);
    call_leave();

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        cl_uint at = 0;
        while (at < own_count && own[at] != platforms[i])
            at++;
        if (at < own_count)
            platforms[kept++] = platforms[i];
    }
    return kept ? kept : count; /* a layer may have wrapped the handles */
}

const char *icd_trouble(const char *library, size_t platform_count)
{
    if (platform_count && os_library_is_loaded(library))
        return NULL;
    if (platform_count)
        return text("the OpenCL loader ignored --icd %s and loaded another driver. Name ocl-icd or the Khronos loader "
                    "with --opencl-library",
                    library);

    char *why = NULL;
    call_enter_quietly("the loading of the driver");
    void *handle = os_library_open_eagerly(library, &why);
    const char *message = text("cannot use the driver %s: %s", library, handle ? driver_flaw(handle) : why);
    call_leave();
    free(why);
    return message;
}
