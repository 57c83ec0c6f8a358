/* Checking an answer of clGetSemaphoreInfoKHR. */
#ifndef EXTERNAL_SEMAPHORE_QUERIES_H
#define EXTERNAL_SEMAPHORE_QUERIES_H

#include "semaphores.h"

/* Checks the whole calling protocol, and that the answer is those `size` bytes. With NULL for `expected`, any value
   of that size will do. */
void check_semaphore_query(cl_semaphore_khr semaphore, cl_uint query, const void *expected, size_t size);

/* The two queries of cl_khr_external_semaphore. `export_type` is 0 for a semaphore that is not exportable. */
void check_export_queries(cl_device_id device, cl_semaphore_khr semaphore, cl_uint export_type);

#endif
