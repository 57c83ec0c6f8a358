#include "loader.h"

#include "allocate.h"
#include "last_calls.h"
#include "matching.h"
#include "os.h"
#include "steps.h"

#include <string.h>

static void *library;
static char *trouble;
static any_function (*replacement)(const char *name);
static any_function (*interceptor)(const char *name, any_function exported);

static const char *const required_functions[] = { "clGetPlatformIDs", "clGetPlatformInfo", "clGetDeviceIDs",
                                                  "clGetDeviceInfo" };

const char *loader_open(void)
{
    if (library || trouble || replacement)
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

void loader_replace(any_function (*function)(const char *name))
{
    replacement = function;
}

void loader_intercept(any_function (*function)(const char *name, any_function exported))
{
    interceptor = function;
}

bool loader_is_replaced(void)
{
    return replacement != NULL;
}

any_function loader_function(const char *name)
{
    if (replacement)
        return replacement(name);
    any_function exported = os_library_function(library, name);
    return interceptor ? interceptor(name, exported) : exported;
}

cl_int driver_call_returned(const struct call *call)
{
    cl_int code = note_call_return(call);
    bool is_shortage = code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY ||
                       code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_DEVICE_NOT_AVAILABLE ||
                       (code == CODE_UNKNOWN && starts_with(call->function->name, "clSVMAlloc"));
    if (is_shortage && !replacement)
        report_shortage();
    return code;
}

any_function loader_function_address(any_function ask, const cl_platform_id *platform, const char *name)
{
    void *address = NULL;
    const void *const arguments[] = { platform, &name };
    struct call call = { .function = function_named(ADDRESS_FUNCTION(platform)),
                         .arguments = platform ? arguments : arguments + 1,
                         .result = &address };
    note_call_start(&call);
    address = platform ? ((void *(CL_API_CALL *)(cl_platform_id, const char *))ask)(*platform, name)
                       : ((void *(CL_API_CALL *)(const char *))ask)(name);
    driver_call_returned(&call);
    any_function function;
    memcpy(&function, &address, sizeof function); /* ISO C has no cast for this */
    return function;
}

cl_int loader_get_info(enum query_owner owner, void *handle, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    typedef cl_int(CL_API_CALL * device_info)(cl_device_id, cl_uint, size_t, void *, size_t *);
    typedef cl_int(CL_API_CALL * platform_info)(cl_platform_id, cl_uint, size_t, void *, size_t *);
    static const struct function *functions[OF_DEVICE + 1];
    static any_function entries[OF_DEVICE + 1];
    if (!functions[owner]) {
        functions[owner] = function_named(owner == OF_DEVICE ? "clGetDeviceInfo" : "clGetPlatformInfo");
        entries[owner] = loader_function(functions[owner]->name);
    }
    cl_int code = CL_SUCCESS;
    const void *const arguments[] = { &handle, &query, &size, &value, &size_ret };
    struct call call = {
        .function = functions[owner], .arguments = arguments, .result = &code, .is_harness_own = true
    };
    note_call_start(&call);
    code = owner == OF_DEVICE ? ((device_info)entries[owner])(handle, query, size, value, size_ret)
                              : ((platform_info)entries[owner])(handle, query, size, value, size_ret);
    return driver_call_returned(&call);
}
