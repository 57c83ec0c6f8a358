/* Every function of the registry that a program can call, with the names and types of its parameters. */
#ifndef CLCONFORM_FUNCTIONS_H
#define CLCONFORM_FUNCTIONS_H

#include "clconform/opencl.h"

struct parameter {
    const char *type;
    const char *name;
    size_t size;
};

enum function_source {
    FROM_LOADER,   /* an exported symbol */
    FROM_PLATFORM, /* clGetExtensionFunctionAddressForPlatform */
};

struct function {
    const char *name;
    const char *result_type;
    const struct parameter *parameters;
    size_t parameter_count;
    enum function_source source;
    const char *extension;      /* that a driver must list for it; NULL for a core function */
    cl_version signature_since; /* the revision of that extension; 0 if the signature never changed */
};

extern const struct function function_table[]; /* ordered by name */
extern const size_t function_count;

#endif
