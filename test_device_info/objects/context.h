#ifndef DEVICE_INFO_CONTEXT_H
#define DEVICE_INFO_CONTEXT_H

#include "support/claims.h"

/* Each has no bytes where the query went wrong, which has its finding. */
struct context_answers {
    struct answer devices;
    struct answer properties;
};

/* Checks the calling protocol of every query. The caller judges what depends on how the context was made. */
struct context_answers query_context(cl_device_id device, cl_context context, const char *situation);
/* Without the calls that check the protocol of CL_CONTEXT_PROPERTIES, if `only_value`. */
struct context_answers query_context_as(cl_device_id device, cl_context context, const char *situation,
                                        bool only_value);
/* In any order. */
struct test_outcome holds_devices(struct context_answers answers, const cl_device_id *devices, size_t count);

/* Retains and releases a context that nothing else refers to. */
void check_context_count(cl_device_id device, cl_context context);

/* That of the platform, which decides what a context does. */
cl_version api_version(cl_device_id device);
/* A list of properties in scratch memory: the device's platform, and then this one unless `name` is 0. */
cl_context_properties *context_properties(cl_device_id device, cl_context_properties name, cl_context_properties value);

#endif
