/* What a thread's latest calls and cached queries gave, so that an error code leads back to its call. */
#ifndef CLCONFORM_WORKER_LAST_CALLS_H
#define CLCONFORM_WORKER_LAST_CALLS_H

#include "clconform/calls.h"

/* No error code is positive. */
enum { CODE_UNKNOWN = 1 };

void note_call(const char *subject, cl_int code);
/* The same for what the harness answers itself, which proves nothing about the driver. */
void note_answer(const char *subject, cl_int code);
void forget_calls(void);

/* The subject of the latest, or the test's name before the first. Good until this thread's next call. */
const char *last_call(void);
/* Whether this thread has called the driver since it last asked. */
bool take_unjudged_call(void);

#endif
