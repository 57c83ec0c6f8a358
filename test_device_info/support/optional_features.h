/* Which optional features a device has, by its version or by the one query that detects each. */
#ifndef DEVICE_INFO_OPTIONAL_FEATURES_H
#define DEVICE_INFO_OPTIONAL_FEATURES_H

#include "harness.h"

enum feature {
    EVERY_DEVICE,
    IMAGES,
    READ_WRITE_IMAGES,
    DOUBLES,
    HALVES,
    PIPES,
    DEVICE_QUEUES,
    GLOBAL_VARIABLES,
    SUB_GROUPS,
    COMPILER,
};

/* Unknown where the detecting answer is unusable or contradicts another, either of which has its own finding. */
enum support { SUPPORT_UNKNOWN, SUPPORT_ABSENT, SUPPORT_PRESENT };

enum support feature_support(const struct record *device, enum feature feature);
const char *feature_name(enum feature feature);

/* "OpenCL 3.0 full profile", followed by " with images" or the like. */
const char *device_class_text(const struct record *device, enum feature feature);

#endif
