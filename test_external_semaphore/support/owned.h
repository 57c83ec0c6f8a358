/* Handles that the harness does not know, destroyed when the test ends unless it does so earlier. Use these from
   one thread at a time. */
#ifndef EXTERNAL_SEMAPHORE_OWNED_H
#define EXTERNAL_SEMAPHORE_OWNED_H

#include "harness.h"

typedef cl_int (*destructor)(void *owner, uint64_t handle);

void own_handle(destructor destroy, void *owner, uint64_t handle);
/* Destroys an owned handle now, and gives the destructor's result. */
cl_int destroy_handle(destructor destroy, uint64_t handle);

#endif
