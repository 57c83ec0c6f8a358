/* Signals, waits, acquires and releases, as work that ordering.h can hold back. */
#ifndef EXTERNAL_SEMAPHORE_COMMANDS_H
#define EXTERNAL_SEMAPHORE_COMMANDS_H

#include "extensions.h"

enum command_kind { SIGNAL, WAIT, ACQUIRE, RELEASE };

/* The `data` of such work. */
struct command {
    enum command_kind kind;
    cl_uint count;
    void **objects; /* semaphores or memory objects, with a NULL behind them */
    const cl_semaphore_payload_khr *payloads;
    bool *acquired; /* NULL, or set to the state that the command leaves its memory in, if the driver takes it */
};

struct work command_on(struct test_env env, enum command_kind kind, void *object);
struct work command_on_list(struct test_env env, enum command_kind kind, const void *objects, cl_uint count);
struct command *command_of(struct work work);
const char *command_function(enum command_kind kind);

cl_int enqueue_command(struct work work);      /* without an event */
struct test_outcome submit(struct work work);  /* and flushes its queue */
struct test_outcome execute(struct work work); /* and finishes its queue */
/* Holds the command back, and puts `other` first in its list once the call has returned. Then lets it run. */
struct test_outcome execute_with_list_reused(struct test_env env, struct work work, void *other);
/* For a call that must fail. Should the driver take it, it must be able to complete. */
cl_int try_command(struct work work);

#endif
