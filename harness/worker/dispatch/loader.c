#include "loader.h"

#include "allocate.h"
#include "capturing.h"
#include "clconform/checks.h"
#include "os.h"
#include "replay.h"
#include "steps.h"

#include <string.h>

static void *library;
static char *trouble;

static const char *const required_functions[] = { "clGetPlatformIDs", "clGetPlatformInfo", "clGetDeviceIDs",
                                                  "clGetDeviceInfo" };

const char *loader_open(void)
{
    if (library || trouble || is_replay())
        return trouble;

    const char *const chosen[] = { worker.library, NULL };
    const char *const *names = *worker.library ? chosen : os_opencl_libraries;
    char *why = NULL;
    call_enter_quietly("the loading of the OpenCL library");
    library = os_library_open(names[0], &why);
    for (size_t i = 1; !library && names[i]; i++) {
        char *later_why = NULL;
        library = os_library_open(names[i], &later_why);
        free(later_why);
    }
    call_leave();

    if (!library)
        trouble = format_string("cannot load the OpenCL loader: %s. Install one (ocl-icd-libopencl1 on Debian), or "
                                "name one with --opencl-library",
                                why);
    for (size_t i = 0; !trouble && i < ARRAY_COUNT(required_functions); i++)
        if (!os_library_function(library, required_functions[i]))
            trouble = format_string("%s is no OpenCL loader: it lacks %s", names[0], required_functions[i]);
    free(why);
    return trouble;
}

bool loader_is_replaced(void)
{
    return is_replay();
}

any_function loader_function(const char *name)
{
    return is_replay() ? replay_function(name) : capturing_function(name, os_library_function(library, name));
}

any_function loader_function_address(const cl_platform_id *platform, const char *name)
{
    void *address =
        platform ? clGetExtensionFunctionAddressForPlatform(*platform, name) : clGetExtensionFunctionAddress(name);
    any_function function;
    memcpy(&function, &address, sizeof function); /* ISO C has no cast for this */
    return function;
}

cl_int loader_get_info(enum query_owner owner, void *handle, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    static any_function functions[2];
    const char *name = owner == OF_DEVICE ? "clGetDeviceInfo" : "clGetPlatformInfo";
    if (!functions[owner])
        functions[owner] = loader_function(name);
    call_enter_quietly(name);
    cl_int code = owner == OF_DEVICE
                      ? ((cl_int(CL_API_CALL *)(cl_device_id, cl_uint, size_t, void *, size_t *))functions[owner])(
                            handle, query, size, value, size_ret)
                      : ((cl_int(CL_API_CALL *)(cl_platform_id, cl_uint, size_t, void *, size_t *))functions[owner])(
                            handle, query, size, value, size_ret);
    call_leave();
    return code;
}
