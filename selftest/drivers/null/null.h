/* The null driver: an ICD that answers from a device profile and does no real work. It has contexts, and queues and
   buffers that hold nothing. Any call that needs more ends the process, so a test cannot pass on it by mistake. */
#ifndef NULL_DRIVER_H
#define NULL_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

#include "layer_tokens.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { MOST_DEVICES = 2 };

/* A loader finds the functions through the first member of every object. */
struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};
struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};
extern struct _cl_platform_id the_platform;

/* Where a clGet*Info puts its answer. */
struct outputs {
    size_t room;
    void *value;
    size_t *size_ret;
};
cl_int give(struct outputs outputs, const void *answer, size_t size);
#define GIVE(outputs, type, answer) give(outputs, &(type){ answer }, sizeof(type))

cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info query, size_t room, void *value,
                                 size_t *size_ret);
cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info query, size_t room, void *value, size_t *size_ret);
cl_int CL_API_CALL device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                              cl_uint *count_ret);
bool is_device(cl_device_id device);
void init_platform(const cl_icd_dispatch *dispatch);

void install_objects(cl_icd_dispatch *dispatch);

#endif
