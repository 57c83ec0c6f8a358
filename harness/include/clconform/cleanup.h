/* The harness releases what a test acquired, so an early return leaks nothing.

   What a function of the registry gives (contexts, queues, memory, samplers, programs, kernels, events, sub-devices,
   semaphores, command buffers, SVM and USM allocations) is counted as it is created, retained and released or freed. A
   test may release it itself, but need not. When a test returns:
     1. the on_test_end() functions run, newest first;
     2. user events that are still open are completed, and every queue is finished;
     3. command buffers are released, then other objects are and the release_later() functions run, newest first;
     4. scratch memory and text() strings are freed. */
#ifndef CLCONFORM_CLEANUP_H
#define CLCONFORM_CLEANUP_H

#include "clconform/opencl.h"

/* For what holds work back: open a gate, join a thread. The test's stack is gone by then, so use scratch(). */
void on_test_end(void (*function)(void *argument), void *argument);

/* For what queued work may still use: host memory, a file, an object of another API. */
void release_later(void (*function)(void *argument), void *argument);

/* For objects that come from a pointer of extension_function(). NULL is ignored. */
void own_event(cl_event event);
void own_mem_object(cl_mem memory);
void own_program(cl_program program);

/* Takes one reference out of this care, for an object that is kept from test to test. */
void keep_object(void *object);

/* Zeroed memory, never NULL. */
void *scratch(size_t size);

#endif
