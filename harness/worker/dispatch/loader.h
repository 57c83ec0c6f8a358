/* The ICD loader, opened at run time. loader.c also defines every core OpenCL function, as a wrapper around it. */
#ifndef CLCONFORM_LOADER_H
#define CLCONFORM_LOADER_H

#include "clconform/registry.h"

/* NULL once the loader is open; else what to tell the user. */
const char *loader_open(void);

/* clGetPlatformInfo or clGetDeviceInfo, for the harness's own reading: it leaves the test's subject alone. */
cl_int loader_get_info(enum query_owner owner, void *handle, cl_uint query, size_t size, void *value, size_t *size_ret);

#endif
