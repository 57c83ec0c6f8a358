/* The image formats that some version of OpenCL requires, and the ways to use an image. */
#ifndef DEVICE_INFO_FORMATS_H
#define DEVICE_INFO_FORMATS_H

#include "support/claims.h"

enum reading { AS_FLOAT, AS_INT, AS_UINT };

/* The tables of the specification that name a data type. */
enum { EVERY_VERSION = 1, VERSION_2X = 2, READ_AND_WRITE = 4, FOR_BGRA = 8, FOR_DEPTH = 16 };

MAYBE_UNUSED static const struct data_type {
    cl_channel_type type;
    unsigned tables;
    size_t size;
    enum reading reading;
    cl_uint one; /* the bits that read as 1 */
} data_types[] = {
    { CL_UNORM_INT8, EVERY_VERSION | VERSION_2X | READ_AND_WRITE | FOR_BGRA, 1, AS_FLOAT, 0xff },
    { CL_UNORM_INT16, EVERY_VERSION | VERSION_2X | FOR_DEPTH, 2, AS_FLOAT, 0xffff },
    { CL_SNORM_INT8, VERSION_2X, 1, AS_FLOAT, 0x7f },
    { CL_SNORM_INT16, VERSION_2X, 2, AS_FLOAT, 0x7fff },
    { CL_SIGNED_INT8, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 1, AS_INT, 1 },
    { CL_SIGNED_INT16, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 2, AS_INT, 1 },
    { CL_SIGNED_INT32, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 4, AS_INT, 1 },
    { CL_UNSIGNED_INT8, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 1, AS_UINT, 1 },
    { CL_UNSIGNED_INT16, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 2, AS_UINT, 1 },
    { CL_UNSIGNED_INT32, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 4, AS_UINT, 1 },
    { CL_HALF_FLOAT, EVERY_VERSION | VERSION_2X | READ_AND_WRITE, 2, AS_FLOAT, 0x3c00 },
    { CL_FLOAT, EVERY_VERSION | VERSION_2X | READ_AND_WRITE | FOR_DEPTH, 4, AS_FLOAT, 0x3f800000 },
};

MAYBE_UNUSED static const struct channel_order {
    cl_channel_order order;
    size_t count;
    size_t components[4]; /* where a kernel finds each stored channel */
} orders[] = {
    { CL_R, 1, { 0 } },
    { CL_RG, 2, { 0, 1 } },
    { CL_RGBA, 4, { 0, 1, 2, 3 } },
    { CL_BGRA, 4, { 2, 1, 0, 3 } },
    { CL_sRGBA, 4, { 0, 1, 2, 3 } },
    { CL_DEPTH, 1, { 0 } },
};

struct image_use {
    cl_mem_object_type type;
    cl_mem_flags access;
    const char *name;
};

enum { MOST_IMAGE_USES = 24 };
/* Each type of image that the device has, with each kind of access that its version knows. Gives their number. */
size_t image_uses(struct test_env env, struct image_use uses[MOST_IMAGE_USES]);

/* Whether any version requires the format for reading 2D images. */
bool is_ever_required(cl_channel_order order, const struct data_type *type);

#endif
