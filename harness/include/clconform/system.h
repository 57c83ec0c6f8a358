/* Threads, libraries and other processes, for tests. */
#ifndef CLCONFORM_SYSTEM_H
#define CLCONFORM_SYSTEM_H

#include "clconform/calls.h"

/* A function on a thread of its own, for calls that may block. The test's stack may be gone before it ends, so its
   argument comes from scratch(). A task that the test did not join is joined after its user events are completed. */
struct task;
struct task *task_start(void (*function)(void *argument), void *argument); /* returns once the thread runs */
/* False proves nothing about a driver: the machine may be slow. */
bool task_ends_within(struct task *task, unsigned milliseconds);
void task_join(struct task *task);

void sleep_for(unsigned milliseconds);

/* A function of a library that then stays loaded; NULL if either is missing. */
any_function library_function(const char *library, const char *name);

/* For what is expensive to set up, and is kept in a static variable for the worker's later tests. */
void on_worker_end(void (*function)(void *argument), void *argument);

/* One more context for the device, which later tests get too. Do not release it or fail a command in it. */
cl_int spare_context(cl_device_id device, cl_context *context);

/* A peer is this program started afresh, with the same loader, to run one function on the same device:

       PEER_ROLE(echo) { while (channel_receive(channel, ...)) ... }

   What it checks and logs is dropped, so it sends its results to the test. Its device is NULL if it found
   none. It ends with the test. */
struct channel;

struct peer_role {
    const char *name;
    void (*run)(cl_device_id device, struct channel *channel);
    struct peer_role *next;
};
void peer_role_add(struct peer_role *role);

#define PEER_ROLE(id)                                                    \
    static void peer_##id(cl_device_id device, struct channel *channel); \
    BEFORE_MAIN(register_peer_##id)                                      \
    {                                                                    \
        static struct peer_role role = { #id, peer_##id, NULL };         \
        peer_role_add(&role);                                            \
    }                                                                    \
    static void peer_##id(cl_device_id device, struct channel *channel)

/* NULL if no process could be started. */
struct channel *peer_start(const char *role, cl_device_id device);

/* Whole messages, each with a copy of a file descriptor or with -1. False once the other end is gone. */
bool channel_send(struct channel *channel, const void *message, size_t size, int fd);
bool channel_receive(struct channel *channel, void *message, size_t size, int *fd);

#endif
