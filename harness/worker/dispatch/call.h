/* What every generated wrapper hands over: one call, with its arguments and its result. */
#ifndef CLCONFORM_CALL_H
#define CLCONFORM_CALL_H

#include "clconform/calls.h"
#include "functions.h"

struct call {
    const struct function *function;
    const void *const *arguments; /* the address of each */
    const void *result;           /* its address; NULL for void */
    cl_int *errcode_ret;
    bool fits_older_signature; /* the arguments can be passed to a revision before function->signature_since */

    bool has_older_signature; /* call_begin() sets these */
    bool is_made;
};

/* The entry point to call. NULL if there is none to call: then the test is blocked or skipped, and told why. */
any_function call_begin(struct call *call);
void call_end(const struct call *call);

#endif
