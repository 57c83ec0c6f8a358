#ifndef CLCONFORM_PARTITIONS_H
#define CLCONFORM_PARTITIONS_H

#include "support/claims.h"

/* A partition into few sub-devices by each scheme that the device lists, then NULL. Whether they work is for the test
   of partitions to judge. */
const cl_device_partition_property *const *simple_partitions(struct test_env env);
/* Any one sub-device, or else the device itself. */
cl_device_id find_part(struct test_env env);

/* A device that has the scheme may still say that it cannot be partitioned. */
struct test_outcome outcome_of_partition(cl_int code);

#endif
