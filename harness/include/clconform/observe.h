/* Single calls of clGetPlatformInfo and clGetDeviceInfo, for tests of the calling protocol. Nothing is cached. */
#ifndef CLCONFORM_OBSERVE_H
#define CLCONFORM_OBSERVE_H

#include "clconform/record.h"

struct query_call {
    const char *step;  /* names the call in a finding, such as "with a buffer one byte short" */
    size_t value_size; /* param_value_size */
    bool no_value;     /* param_value is NULL */
    bool no_size;      /* param_value_size_ret is NULL */
};

struct observation {
    cl_int error; /* CL_BLOCKED if this call has crashed or hung the driver, which has its finding already */
    bool size_written;
    size_t size;
    const unsigned char *bytes; /* value_size of them; they last until the test ends */
    const bool *written;        /* for each of those, whether the driver stored it */
    size_t bytes_before;        /* how far the driver wrote in front of the buffer */
    size_t bytes_beyond;        /* and past value_size */
};

/* Makes the call between guard bytes, repeated over different fill patterns. `query` need not be in the registry. */
struct observation observe_query(const struct record *record, cl_uint query, struct query_call call);

/* The first byte of an answer of `size` bytes that carries meaning and was not stored; `size` if there is none. Bytes
   after a string's terminator carry none, nor does a LUID or node mask without CL_DEVICE_LUID_VALID. */
size_t first_unwritten(const struct record *record, cl_uint query, struct observation seen, size_t size);

#endif
