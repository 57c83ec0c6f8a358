/* The answers of clGetSemaphoreInfoKHR. */
#ifndef EXTERNAL_SEMAPHORE_QUERIES_H
#define EXTERNAL_SEMAPHORE_QUERIES_H

#include "semaphores.h"

DECLARE_RULE(semaphore_query_unknown);

/* What a semaphore of the environment's context and device was created with. */
struct creation {
    const char *situation;
    const cl_properties *properties;
    size_t count;        /* of those, with the terminator */
    cl_uint export_type; /* 0 if it is not exportable */
};

/* Checks every query. The payload and the reference count may have any value. */
void check_semaphore_queries(struct test_env env, cl_semaphore_khr semaphore, struct creation creation);

#endif
