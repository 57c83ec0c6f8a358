/* The calls of cl_intel_unified_shared_memory that memory.c needs. */
#ifndef CLCONFORM_MEMORY_USM_H
#define CLCONFORM_MEMORY_USM_H

#include "clconform/memory.h"

/* Each gives CL_INVALID_OPERATION if the driver gives out no such function. */
cl_int usm_allocate(struct memory *memory, cl_context context, size_t size);
cl_int usm_copy(const struct memory *memory, void *to, const void *from, size_t size);
cl_int usm_set_argument(const struct memory *memory, cl_kernel kernel, cl_uint index);

#endif
