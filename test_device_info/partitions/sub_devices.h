/* What the sub-devices of a partition say of themselves. In each function, the device of `env` is their parent. */
#ifndef DEVICE_INFO_SUB_DEVICES_H
#define DEVICE_INFO_SUB_DEVICES_H

#include "support/claims.h"

typedef cl_device_partition_property property;

struct partition {
    const char *step;
    property *properties;
    size_t length;          /* with the final 0 */
    cl_uint expected_count; /* 0 where the device decides */

    cl_device_id *devices;
    cl_uint count;
};

const char *properties_text(const property *properties, size_t count);

void check_sub_devices(struct test_env env, const struct partition *partition);
/* Retains and releases one that nothing else refers to. */
void check_sub_device_count(struct test_env env, cl_device_id part);
/* Makes a context and a queue, which must name it, and runs commands. */
struct test_outcome use_sub_device(cl_device_id parent, cl_device_id part);

#endif
