/* The ICD loader, opened at run time. */
#ifndef CLCONFORM_LOADER_H
#define CLCONFORM_LOADER_H

#include "clconform/calls.h"
#include "clconform/registry.h"

/* NULL once the loader is open; else what to tell the user. */
const char *loader_open(void);

/* Whether a capture stands in for it. */
bool loader_is_replaced(void);
/* What it exports, or NULL. */
any_function loader_function(const char *name);
/* What it gives out for a platform, or for none before OpenCL 1.2. */
any_function loader_function_address(const cl_platform_id *platform, const char *name);

/* clGetPlatformInfo or clGetDeviceInfo, for the harness's own reading: it leaves the test's subject alone. */
cl_int loader_get_info(enum query_owner owner, void *handle, cl_uint query, size_t size, void *value, size_t *size_ret);

#endif
