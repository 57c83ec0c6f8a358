#ifndef CLCONFORM_PARTITIONS_H
#define CLCONFORM_PARTITIONS_H

#include "support/claims.h"

/* Any one sub-device, or else the device itself. Whether its schemes work is for the test of partitions to judge. */
cl_device_id find_part(struct test_env env);

#endif
