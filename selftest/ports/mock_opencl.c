/* Stands in for the loader on a target that has no driver: two platforms, of which the second has a device. Asked as a
   driver, it owns only the second. MOCK_OPENCL_DEATH says how it fails when asked for CL_DEVICE_VENDOR. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS

#ifdef _WIN32
#include <windows.h>
#define CL_API_ENTRY __declspec(dllexport)
#else
#include <signal.h>
#include <unistd.h>
#define CL_API_ENTRY __attribute__((visibility("default")))
#endif

#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char objects[3];
static void *const all_platforms[] = { &objects[0], &objects[1] };
static void *const all_devices[] = { &objects[2] };

static _Noreturn void hang(void)
{
    for (;;) {
#ifdef _WIN32
        Sleep(INFINITE);
#else
        pause();
#endif
    }
}

/* It never ends by itself, and holds the worker's output open. */
static void start_orphan(void)
{
#ifdef _WIN32
    STARTUPINFOW startup = { .cb = sizeof startup };
    PROCESS_INFORMATION started;
    if (!CreateProcessW(NULL, GetCommandLineW(), NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &started))
        hang();
#else
    if (fork() <= 0)
        hang();
#endif
}

static bool dies_by(const char *way)
{
    const char *asked = getenv("MOCK_OPENCL_DEATH");
    return asked && strcmp(asked, way) == 0;
}

static void die_if_asked(void)
{
    static int *volatile nowhere;
    puts("the driver's last words");
    const char *mark = getenv("MOCK_OPENCL_MARK");
    FILE *file = mark ? fopen(mark, "w") : NULL;
    if (file)
        fclose(file);

    if (dies_by("orphan"))
        start_orphan();
    if (dies_by("crash") || dies_by("orphan"))
        *nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference): a real fault is wanted */
    if (dies_by("abort"))
        abort();
    if (dies_by("exit"))
        exit(0);
    if (dies_by("hang"))
        hang();
    static char lines[1 << 16];
    memset(lines, '\n', sizeof lines);
    while (dies_by("flood"))
        fwrite(lines, 1, sizeof lines, stdout);
}

static cl_int answer(const void *answer, size_t size, size_t room, void *value, size_t *size_ret)
{
    if (!answer || (value && room < size))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

static cl_int answer_text(const char *text, size_t room, void *value, size_t *size_ret)
{
    return answer(text, text ? strlen(text) + 1 : 0, room, value, size_ret);
}

static cl_int list(void *const *handles, cl_uint count, cl_uint room, void *out, cl_uint *count_ret)
{
    if (out)
        memcpy(out, handles, (room < count ? room : count) * sizeof *handles);
    if (count_ret)
        *count_ret = count;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    return list(all_platforms, 2, num_entries, platforms, num_platforms);
}

static cl_int CL_API_CALL own_platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return list(all_platforms + 1, 1, room, platforms, count);
}

void *CL_API_CALL clGetExtensionFunctionAddress(const char *func_name)
{
    return strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0 ? __extension__(void *) own_platform_ids : NULL;
}

static const char *common_text(cl_uint query)
{
    switch (query) {
    case CL_PLATFORM_VERSION:
    case CL_DEVICE_VERSION:
        return "OpenCL 1.2 mock";
    case CL_PLATFORM_PROFILE:
    case CL_DEVICE_PROFILE:
        return "FULL_PROFILE";
    case CL_PLATFORM_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS:
        return "cl_khr_icd";
    case CL_PLATFORM_VENDOR:
    case CL_DEVICE_VENDOR:
        return "Mock";
    case CL_DEVICE_NAME:
        return "Ger\xC3\xA4t";
    default:
        return NULL;
    }
}

cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                                     void *param_value, size_t *param_value_size_ret)
{
    const char *name = platform == all_platforms[0] ? "Installed" : "Under test";
    return answer_text(param_name == CL_PLATFORM_NAME ? name : common_text(param_name), param_value_size, param_value,
                       param_value_size_ret);
}

cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                                  cl_device_id *devices, cl_uint *num_devices)
{
    if (platform != all_platforms[1] || !(device_type & CL_DEVICE_TYPE_GPU))
        return CL_DEVICE_NOT_FOUND;
    return list(all_devices, 1, num_entries, devices, num_devices);
}

cl_int CL_API_CALL clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                                   void *param_value, size_t *param_value_size_ret)
{
    static const cl_device_type type = CL_DEVICE_TYPE_GPU;
    static const cl_ulong memory_size = 0xFEDCBA9876543211;
    (void)device;
    if (param_name == CL_DEVICE_VENDOR)
        die_if_asked();
    if (param_name == CL_DEVICE_TYPE)
        return answer(&type, sizeof type, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_DEVICE_GLOBAL_MEM_SIZE)
        return answer(&memory_size, sizeof memory_size, param_value_size, param_value, param_value_size_ret);
    return answer_text(common_text(param_name), param_value_size, param_value, param_value_size_ret);
}
