/* Every function of the registry that a program can call, with the names and types of its parameters. */
#ifndef CLCONFORM_FUNCTIONS_H
#define CLCONFORM_FUNCTIONS_H

#include "clconform/opencl.h"

enum extent {
    BY_VALUE,    /* also a pointer to what is not known, or not the caller's to read */
    FIXED_COUNT, /* a pointer to `count` elements */
    COUNTED,     /* a pointer to as many elements as the parameter with the index `count` says */
    TERMINATED,  /* a string, or a list of properties */
};

enum element_kind {
    KIND_NUMBER, /* or a token, where its type has any */
    KIND_SIGNED,
    KIND_ERROR,
    KIND_BITS,
    KIND_HANDLE,
    KIND_ADDRESS,
    KIND_BYTE,
    KIND_CHARACTER,
    KIND_STRING,
    KIND_PROPERTY,
    KIND_BUFFER_REGION,
    KIND_IMAGE_FORMAT,
    KIND_IMAGE_DESCRIPTION,
};

struct parameter {
    const char *type;
    const char *name;
    enum extent extent;
    size_t count;
    bool is_output;
    enum element_kind kind; /* these three are of the value, or else of each element that it points to */
    const char *element_type;
    size_t element_size;
};

enum function_source {
    FROM_LOADER,   /* an exported symbol */
    FROM_PLATFORM, /* clGetExtensionFunctionAddressForPlatform */
};

struct function {
    const char *name;
    struct parameter result; /* of size 0 for void */
    const struct parameter *parameters;
    size_t parameter_count;
    enum function_source source;
    const char *extension;      /* that a driver must list for it; NULL for a core function */
    cl_version signature_since; /* the revision of that extension; 0 if the signature never changed */
};

extern const struct function function_table[]; /* ordered by name */
extern const size_t function_count;

const struct function *function_named(const char *name); /* or NULL */

#endif
