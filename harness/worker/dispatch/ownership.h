/* The worker's side of clconform/cleanup.h. */
#ifndef CLCONFORM_OWNERSHIP_H
#define CLCONFORM_OWNERSHIP_H

#include "clconform/cleanup.h"

enum object_kind {
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
    OBJECT_USER_EVENT,
    OBJECT_DEVICE,
    OBJECT_OTHER,
};

/* Counts one reference to the object, unless it is NULL or the call that gave it failed. */
void own_if(bool call_succeeded, enum object_kind kind, void *object);

/* For a thread: it runs once the user events are complete, before anything is finished or released. */
void join_later(void (*function)(void *argument), void *argument);

/* Steps 1 to 3 of clconform/cleanup.h. `queue` is the harness's own, or NULL. */
void release_owned(cl_command_queue queue);
size_t scratch_size(const void *memory); /* 0 unless scratch() gave it */
void free_scratch(void);

#endif
