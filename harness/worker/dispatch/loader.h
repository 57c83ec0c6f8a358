/* The ICD loader, opened at run time. */
#ifndef CLCONFORM_LOADER_H
#define CLCONFORM_LOADER_H

#include "call_notes.h"
#include "clconform/registry.h"

/* NULL once the loader is open; else what to tell the user. */
const char *loader_open(void);

/* Before the first call: for a replay, which opens no loader, and for making a capture. */
void loader_replace(any_function (*function)(const char *name));
void loader_intercept(any_function (*function)(const char *name, any_function exported));
bool loader_is_replaced(void);

/* What it exports, or NULL. */
any_function loader_function(const char *name);

/* note_call_return(), which also reports a live driver's lack of resources. */
cl_int driver_call_returned(const struct call *call);

/* What it gives out for a platform, or for none before OpenCL 1.2. `ask` is its ADDRESS_FUNCTION. */
#define ADDRESS_FUNCTION(platform) \
    ((platform) ? "clGetExtensionFunctionAddressForPlatform" : "clGetExtensionFunctionAddress")
any_function loader_function_address(any_function ask, const cl_platform_id *platform, const char *name);

/* clGetPlatformInfo or clGetDeviceInfo, for the harness's own reading: no prerequisite of the test is about it. */
cl_int loader_get_info(enum query_owner owner, void *handle, cl_uint query, size_t size, void *value, size_t *size_ret);

#endif
