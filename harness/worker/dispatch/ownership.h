/* The list of what a test has acquired, for clconform/cleanup.h. */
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
    OBJECT_DEVICE_EXT,
    OBJECT_SEMAPHORE,
    OBJECT_COMMAND_BUFFER,
    OBJECT_ACCELERATOR,
    OBJECT_SVM,
    OBJECT_SVM_ARM,
    OBJECT_UNIFIED_SVM,
    OBJECT_USM,
    OBJECT_OTHER,
};

struct owned {
    enum object_kind kind;
    void *object;
    void (*release)(void *object); /* of OBJECT_OTHER */
    cl_context context;            /* of an allocation */
    bool is_retained;
};

/* Counts one reference to the object, unless it is NULL or the call that gave it failed. */
void own_if(bool call_succeeded, enum object_kind kind, void *object);
void own_again_if(bool retained, enum object_kind kind, void *object);
void own_allocation_if(bool call_succeeded, enum object_kind kind, void *address, cl_context context);
void own_new_event_if(bool enqueued, const cl_event *event);
void disown_allocations_if(bool enqueued, cl_uint count, void *const *addresses);
/* keep_object(). Allocations cannot be freed once their context is gone, so they leave with its first reference. */
void disown_context(cl_context context);

/* A list that a call fills with new objects. Where the test passes no count, those are the entries that change. */
struct new_objects {
    cl_uint room;
    const void *list;
    const cl_uint *count;
    void **before;
};
struct new_objects new_objects_before(cl_uint room, const void *list, const cl_uint *count);
void own_new_objects_if(bool call_succeeded, enum object_kind kind, struct new_objects made);
/* A new sub-device may have the address of one that was released. */
void on_new_sub_device(void (*function)(cl_device_id device));

/* For a thread: it runs once the user events are complete, before anything is finished or released. */
void join_later(void (*function)(void *argument), void *argument);

/* Each runs those functions, newest first, and forgets them. */
void run_test_endings(void);
void run_joins(void);
bool owned_at(size_t index, struct owned *item); /* oldest first */
/* So that they are released first: they do not hold their kernels' arguments, which must outlast them. */
void put_command_buffers_last(void);
/* The newest. An OpenCL object stays in the list, since the wrapper that releases it takes it out. */
bool next_to_release(struct owned *item);

#endif
