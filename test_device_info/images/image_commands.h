#ifndef DEVICE_INFO_IMAGE_COMMANDS_H
#define DEVICE_INFO_IMAGE_COMMANDS_H

#include "support/claims.h"

/* Its format has channels of CL_UNSIGNED_INT8, or four of CL_UNSIGNED_INT32. */
struct large_image {
    cl_mem image;
    cl_image_format format;
    size_t pixel_size;
    struct image_shape shape;
    bool is_thin; /* small enough to be moved whole */
};

/* Each command that moves pixels does so for the last pixel, and for the whole of a thin image. The findings are
   RULE/SUBJECT:FUNCTION. `name` says which image it is. */
void check_image_commands(struct test_env env, const struct rule *rule, const char *subject, const char *name,
                          struct large_image image);

/* What an image may take where its pixels are stored in tiles. */
cl_ulong tiled_size(struct image_shape shape, size_t pixel_size);

#endif
