/* The layer as loaders see it, its hooks, and the entry points of extensions. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "internal.h"

/* Declared here because cl_layer.h differs between releases of the headers. */
enum { LAYER_API_VERSION_QUERY = 0x4240, LAYER_NAME_QUERY = 0x4241, LAYER_API_VERSION = 100 };
#define EXPORTED __attribute__((visibility("default")))
EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_uint query, size_t value_size, void *value, size_t *size_ret);
EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint entry_count, const cl_icd_dispatch *target, cl_uint *entry_count_ret,
                                        const cl_icd_dispatch **dispatch_ret);
EXPORTED cl_int CL_API_CALL clInitLayerWithProperties(cl_uint entry_count, const cl_icd_dispatch *target,
                                                      cl_uint *entry_count_ret, const cl_icd_dispatch **dispatch_ret,
                                                      const cl_properties *properties);

cl_icd_dispatch driver;
cl_icd_dispatch layer_dispatch;

static struct hook {
    const void *slot;
    struct catalog_entry *owner;
} * hooks;
static size_t hook_count;

static struct entry_point {
    const char *name;
    void (*function)(void);
    struct catalog_entry *owner;
} * entry_points;
static size_t entry_point_count;

void hook_claim(const void *slot)
{
    for (size_t i = 0; i < hook_count; i++) {
        if (hooks[i].slot == slot)
            layer_fail("a second hook of one entry in one file", catalog_current()->fault->name);
    }
    hooks = layer_reallocate(hooks, (hook_count + 1) * sizeof *hooks);
    hooks[hook_count++] = (struct hook){ slot, catalog_current() };
}

void hook_fired(const void *slot)
{
    for (size_t i = 0; i < hook_count; i++) {
        if (hooks[i].slot == slot)
            catalog_mark_fired(hooks[i].owner);
    }
}

void crash(void)
{
    /* Drivers install signal handlers, so only an instruction that fails each time it is retried is sure to kill. */
    static volatile uintptr_t unmapped = 16;
    for (;;)
        *(volatile int *)unmapped = 0;
}

void hang(void)
{
    for (;;)
        thrd_sleep(&(struct timespec){ .tv_sec = 1 }, NULL);
}

void supply_function(const char *name, void (*function)(void))
{
    entry_points = layer_reallocate(entry_points, (entry_point_count + 1) * sizeof *entry_points);
    entry_points[entry_point_count++] = (struct entry_point){ name, function, catalog_current() };
}

static cl_int CL_API_CALL stub(void)
{
    return CL_INVALID_OPERATION;
}

void supply_stub(const char *name)
{
    supply_function(name, (void (*)(void))stub);
}

void hide_function(const char *name)
{
    supply_function(name, NULL);
}

static bool find_entry_point(const char *name, void **address)
{
    for (size_t i = entry_point_count; name && i-- > 0;) {
        if (strcmp(entry_points[i].name, name) == 0) {
            catalog_mark_fired(entry_points[i].owner);
            memcpy(address, &entry_points[i].function, sizeof *address);
            return true;
        }
    }
    return false;
}

static void *CL_API_CALL function_address_for_platform(cl_platform_id platform, const char *name)
{
    void *address;
    if (!find_entry_point(name, &address))
        address = driver.clGetExtensionFunctionAddressForPlatform(platform, name);
    return intercept_entry_point(name, address);
}

static void *CL_API_CALL function_address(const char *name)
{
    void *address;
    if (!find_entry_point(name, &address))
        address = driver.clGetExtensionFunctionAddress(name);
    return intercept_entry_point(name, address);
}

cl_int CL_API_CALL clGetLayerInfo(cl_uint query, size_t value_size, void *value, size_t *size_ret)
{
    static const cl_uint version = LAYER_API_VERSION;
    static const char name[] = "clconform fault layer";
    if (query != LAYER_API_VERSION_QUERY && query != LAYER_NAME_QUERY)
        return CL_INVALID_VALUE;
    size_t size = query == LAYER_NAME_QUERY ? sizeof name : sizeof version;
    if (value && value_size < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, query == LAYER_NAME_QUERY ? (const void *)name : (const void *)&version, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayer(cl_uint entry_count, const cl_icd_dispatch *target, cl_uint *entry_count_ret,
                               const cl_icd_dispatch **dispatch_ret)
{
    if (!target || !entry_count_ret || !dispatch_ret)
        return CL_INVALID_VALUE;
    /* The loader's table may be shorter or longer than that of the headers. */
    cl_uint known = sizeof driver / sizeof(void *);
    cl_uint shared = entry_count < known ? entry_count : known;
    memcpy(&driver, target, shared * sizeof(void *));

    layer_dispatch = driver;
    layer_dispatch.clGetPlatformInfo = layer_platform_info;
    layer_dispatch.clGetDeviceInfo = layer_device_info;
    layer_dispatch.clGetExtensionFunctionAddress = function_address;
    layer_dispatch.clGetExtensionFunctionAddressForPlatform = function_address_for_platform;
    catalog_apply(getenv("CLCONFORM_FAULT"));

    *entry_count_ret = shared;
    *dispatch_ret = &layer_dispatch;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayerWithProperties(cl_uint entry_count, const cl_icd_dispatch *target,
                                             cl_uint *entry_count_ret, const cl_icd_dispatch **dispatch_ret,
                                             const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(entry_count, target, entry_count_ret, dispatch_ret);
}
