#include "icd_diagnosis.h"

#include "attempts.h"
#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "os.h"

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
    extension_address_function address_of =
        (extension_address_function)os_library_function(library, "clGetExtensionFunctionAddress");
    if (!address_of)
        return "it is no OpenCL driver, since it does not export clGetExtensionFunctionAddress";
    platform_ids_function get_ids =
        (platform_ids_function)driver_function(library, address_of, "clIcdGetPlatformIDsKHR");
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
