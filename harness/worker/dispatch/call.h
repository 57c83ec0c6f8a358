/* What every generated wrapper calls. */
#ifndef CLCONFORM_WORKER_CALL_H
#define CLCONFORM_WORKER_CALL_H

#include "call_notes.h"
#include "clconform/checks.h"

/* The entry point to call; NULL if there is none. */
any_function call_begin(struct call *call);
/* Where the call was not made, it ends the test if it can. */
void call_end(const struct call *call);

#endif
