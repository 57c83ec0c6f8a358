#include "loader.h"

#include "allocate.h"
#include "capturing.h"
#include "clconform/checks.h"
#include "os.h"
#include "ownership.h"
#include "records.h"
#include "replay.h"
#include "steps.h"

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

/* A function that the loader lacks says nothing about the driver, so the test is skipped. */
static os_function resolve(os_function *cached, const char *name)
{
    worker_lock();
    os_function function = *cached;
    worker_unlock();
    if (function)
        return function;

    function = is_replay() ? replay_function(name) : capturing_function(name, os_library_function(library, name));
    worker_lock();
    *cached = function;
    if (!function && is_replay()) {
        report_uncaptured(name, true);
    } else if (!function) {
        report_lack(text("the OpenCL loader lacks %s", name));
        worker.job.guessing = true;
    }
    worker_unlock();
    return function;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and parameter lists cannot be put in parentheses */
#define RESOLVE(type, name, parameters) \
    static os_function cached_##name;   \
    type(CL_API_CALL *function) parameters = (type(CL_API_CALL *) parameters)resolve(&cached_##name, #name)

#define CORE_FUNCTION(type, name, parameters, arguments, refusal, before, after) \
    type CL_API_CALL name parameters                                             \
    {                                                                            \
        RESOLVE(type, name, parameters);                                         \
        call_enter(#name);                                                       \
        before;                                                                  \
        type result = function ? function arguments : (refusal);                 \
        call_leave();                                                            \
        after;                                                                   \
        return result;                                                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static void *no_object(cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = CL_BLOCKED;
    return NULL;
}

static void name_query(enum query_owner owner, cl_uint id)
{
    const struct query *query = registry_query(owner, id);
    if (query)
        call_set_subject(query->name);
}

static void own_new_event(bool enqueued, const cl_event *event)
{
    if (enqueued && event)
        own_event(*event);
}

#include "generated/core_functions.inc"

cl_int CL_API_CALL clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
                                      cl_uint num_devices, cl_device_id *out_devices, cl_uint *num_devices_ret)
{
    RESOLVE(cl_int, clCreateSubDevices,
            (cl_device_id, const cl_device_partition_property *, cl_uint, cl_device_id *, cl_uint *));
    cl_uint own_count = 0;
    cl_uint *count = num_devices_ret ? num_devices_ret : &own_count;
    call_enter("clCreateSubDevices");
    cl_int result = function ? function(in_device, properties, num_devices, out_devices, count) : CL_BLOCKED;
    call_leave();
    for (cl_uint i = 0; result == CL_SUCCESS && out_devices && i < *count && i < num_devices; i++) {
        own_if(true, OBJECT_DEVICE, out_devices[i]);
        records_forget_handle(out_devices[i]);
    }
    return result;
}

cl_int CL_API_CALL clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                            cl_uint *num_kernels_ret)
{
    RESOLVE(cl_int, clCreateKernelsInProgram, (cl_program, cl_uint, cl_kernel *, cl_uint *));
    cl_uint own_count = 0;
    cl_uint *count = num_kernels_ret ? num_kernels_ret : &own_count;
    call_enter("clCreateKernelsInProgram");
    cl_int result = function ? function(program, num_kernels, kernels, count) : CL_BLOCKED;
    call_leave();
    for (cl_uint i = 0; result == CL_SUCCESS && kernels && i < *count && i < num_kernels; i++)
        own_if(true, OBJECT_KERNEL, kernels[i]);
    return result;
}

void CL_API_CALL clSVMFree(cl_context context, void *svm_pointer)
{
    RESOLVE(void, clSVMFree, (cl_context, void *));
    call_enter("clSVMFree");
    if (function)
        function(context, svm_pointer);
    call_leave();
}

static cl_int get_platform_info(cl_platform_id platform, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    RESOLVE(cl_int, clGetPlatformInfo, (cl_platform_id, cl_platform_info, size_t, void *, size_t *));
    return function ? function(platform, query, size, value, size_ret) : CL_BLOCKED;
}

static cl_int get_device_info(cl_device_id device, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    RESOLVE(cl_int, clGetDeviceInfo, (cl_device_id, cl_device_info, size_t, void *, size_t *));
    return function ? function(device, query, size, value, size_ret) : CL_BLOCKED;
}

cl_int loader_get_info(enum query_owner owner, void *handle, cl_uint query, size_t size, void *value, size_t *size_ret)
{
    call_enter_quietly(owner == OF_DEVICE ? "clGetDeviceInfo" : "clGetPlatformInfo");
    cl_int code = owner == OF_DEVICE ? get_device_info(handle, query, size, value, size_ret)
                                     : get_platform_info(handle, query, size, value, size_ret);
    call_leave();
    return code;
}
