/* The one place that hears of every call, with its arguments and its result: for the trail and for --trace. */
#ifndef CLCONFORM_WORKER_CALL_NOTES_H
#define CLCONFORM_WORKER_CALL_NOTES_H

#include "call_copy.h"
#include "clconform/calls.h"

struct call {
    const struct function *function;
    const void *const *arguments; /* the address of each */
    const void *result;           /* its address; NULL for void */
    cl_int *errcode_ret;
    bool fits_older_signature; /* the arguments can be passed to a revision before function->signature_since */
    bool is_harness_own;       /* no prerequisite of the test is about it */

    bool has_older_signature; /* the rest is set as the call goes */
    const char *subject;      /* NULL unless the call is made */
    struct recent_call *in_trail;
    unsigned char outputs_before[MOST_PARAMETERS][sizeof(cl_ulong)]; /* how each began; only for a reproducer */
    const struct call *enclosing;                                    /* whose callback makes this one */
};

void note_call_start(struct call *call);
/* Gives its error code, or CODE_UNKNOWN. */
cl_int note_call_return(const struct call *call);

#endif
