/* For a reproducer: what the test and the driver pass to each other through pointers. The caller holds the lock. */
#ifndef CLCONFORM_HOST_MEMORY_H
#define CLCONFORM_HOST_MEMORY_H

#include "call_copy.h"

void host_memory_before(const struct call_copy *call, struct call_data data);
/* Gives the size of the memory that the call's result points to, or 0. */
size_t host_memory_given(const struct call_copy *call, struct call_data data);
void host_memory_after(const struct call_copy *call, bool succeeded);
void host_memory_forget(void);

#endif
