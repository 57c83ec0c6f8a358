/* A driver with one platform and no device. The name of its file says how it misbehaves as it loads: a copy called
   libcrash-constructor.so crashes in its constructor. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static const char *own_name = "";

static bool asked_to(const char *action, const char *place)
{
    char name[64];
    snprintf(name, sizeof name, "%s-%s.", action, place);
    return strstr(own_name, name) != NULL;
}

static void misbehave(const char *place)
{
    if (asked_to("crash", place)) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (asked_to("exit", place))
        exit(0);
    while (asked_to("hang", place))
        pause();
}

static void log_loading(void)
{
    const char *path = getenv("MOCK_ICD_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", own_name);
        fclose(log);
    }
}

__attribute__((constructor)) static void on_load(void)
{
    Dl_info info;
    if (dladdr((const void *)&own_name, &info))
        own_name = strrchr(info.dli_fname, '/') ? strrchr(info.dli_fname, '/') + 1 : info.dli_fname;
    log_loading();
    misbehave("constructor");
    if (strstr(own_name, "rival") && getenv("MOCK_ICD_RIVAL_LOADED"))
        abort();
    if (strstr(own_name, "rival"))
        setenv("MOCK_ICD_RIVAL_LOADED", "1", 1);
}

static const char *platform_text(cl_platform_info query)
{
    switch (query) {
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return own_name;
    case CL_PLATFORM_VERSION:
        return "OpenCL 1.2 mock";
    case CL_PLATFORM_PROFILE:
        return "FULL_PROFILE";
    case CL_PLATFORM_EXTENSIONS:
        return asked_to("refuse", "extension") ? "" : "cl_khr_icd";
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        misbehave("suffix");
        return asked_to("refuse", "suffix") ? NULL : "MOCK";
    default:
        return NULL;
    }
}

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info query, size_t room, void *value,
                                        size_t *size)
{
    (void)platform;
    const char *text = platform_text(query);
    if (!text || (value && room <= strlen(text)))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, text, strlen(text) + 1);
    if (size)
        *size = strlen(text) + 1;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                                     cl_uint *count)
{
    (void)platform, (void)type, (void)room, (void)devices;
    misbehave("devices");
    if (count)
        *count = 0;
    return CL_DEVICE_NOT_FOUND;
}

static const cl_icd_dispatch dispatch = { .clGetPlatformInfo = platform_info, .clGetDeviceIDs = device_ids };
static const cl_icd_dispatch *the_platform = &dispatch;

static cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    misbehave("platforms");
    if (asked_to("refuse", "platforms"))
        return CL_OUT_OF_HOST_MEMORY;
    if (platforms && room)
        platforms[0] = (cl_platform_id)&the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

EXPORTED void *CL_API_CALL clGetExtensionFunctionAddress(const char *func_name)
{
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return __extension__(void *) platform_ids;
    return strcmp(func_name, "clGetPlatformInfo") == 0 ? __extension__(void *) platform_info : NULL;
}

#ifdef WITH_UNRESOLVED_SYMBOL
extern int symbol_of_a_forgotten_file;
EXPORTED int *mock_icd_reference = &symbol_of_a_forgotten_file;
#endif

/* As on a board whose libOpenCL.so is the driver itself, and heeds no variable of a loader. */
#ifdef WITHOUT_LOADER
#define EXPORT_AS(name, function) EXPORTED __typeof__(name)(name) __attribute__((alias(#function)))
EXPORT_AS(clGetPlatformIDs, platform_ids);
EXPORT_AS(clGetPlatformInfo, platform_info);
EXPORT_AS(clGetDeviceIDs, device_ids);

EXPORTED cl_int CL_API_CALL clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                                            void *param_value, size_t *param_value_size_ret)
{
    (void)device, (void)param_name, (void)param_value_size, (void)param_value, (void)param_value_size_ret;
    return CL_INVALID_DEVICE;
}
#endif
