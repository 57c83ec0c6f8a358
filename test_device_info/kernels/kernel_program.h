/* The one program of the tests of kernels. Most of its kernels are only queried. */
#ifndef DEVICE_INFO_KERNEL_PROGRAM_H
#define DEVICE_INFO_KERNEL_PROGRAM_H

#include "testlib.h"

DECLARE_RULE(kernel_errors);

/* What the kernel "report" takes after its output, and where it stores what it saw. */
enum {
    ARGUMENT_OUT,
    ARGUMENT_IN,
    ARGUMENT_CONSTANT,
    ARGUMENT_LOCAL,
    ARGUMENT_BYTE,
    ARGUMENT_VECTOR,
    ARGUMENT_STRUCT,
    ARGUMENT_WORD,
    REPORT_ARGUMENTS
};
enum {
    SAW_IN, /* its first word, or NULL_POINTER */
    SAW_CONSTANT,
    SAW_BYTE,
    SAW_VECTOR, /* its last element */
    SAW_STRUCT, /* its last member */
    SAW_WORD,   /* after a trip through local memory */
    SAW_DIMENSIONS,
    SAW_LAST_ID, /* three words each */
    SAW_GLOBAL_SIZE = SAW_LAST_ID + 3,
    SAW_WORDS = SAW_GLOBAL_SIZE + 3,
};
enum { NULL_POINTER = 0x4E, STATIC_LOCAL_BYTES = 256 };

struct declared_argument {
    const char *declaration;
    const char *name;
    const char *type_name;
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    const char *kernel;
};

/* Those that the device can compile, in the order of each kernel's arguments. */
const struct declared_argument *declared_arguments(struct test_env env, size_t *count);

/* The program is built once for each worker, with argument information from OpenCL 1.2 on. Do not release it. */
struct test_outcome kernel_program(struct test_env env, cl_program *program);
struct test_outcome kernel_named(struct test_env env, const char *name, cl_kernel *kernel);

/* Whether it has the kernel "sized", which requires work-groups of 4 by 3 by 2. */
bool has_room_for_sized(cl_device_id device);

/* Whether it has the kernel "padded", for which vectors of three need OpenCL C 1.1. After its output, that takes these
   values, most of which need padding before them, and stores the last element of each. A structure holds
   an array, and is no larger than that. Local memory for three bytes and for a uint4 follows, and one more word
   is 0 if these lie apart from its own, and are aligned. */
bool has_padded(cl_device_id device);
struct padded_value {
    const char *type;
    size_t element_size;
    size_t width;
    const char *element; /* of a structure */
};
enum { PADDED_VALUES = 12 };
extern const struct padded_value padded_values[PADDED_VALUES];

#endif
