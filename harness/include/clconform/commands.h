/* What every enqueue function has in common: its event, its wait list, and the errors of both. */
#ifndef CLCONFORM_COMMANDS_H
#define CLCONFORM_COMMANDS_H

#include "clconform/info.h"
#include "clconform/ordering.h"

struct command_case {
    const char *function;
    cl_command_type type; /* of its event */
    /* Valid, small, and safe to repeat. Leave the queue NULL unless the command is bound to one. */
    struct work work;
    /* May be NULL. It runs before each call, on the test's thread: to map what the command unmaps, say. */
    struct test_outcome (*prepare)(struct test_env env, void *data);
    bool type_is_unclear; /* so that another is a warning */
    bool takes_no_queue;  /* so that a NULL one is no error */
};

/* For each case: it works with and without an event; the event has its type, queue, context and times; the wait list
   holds it back, also if the caller reuses that list; and a NULL queue or a bad wait list is refused.
   Pass a test's cases together, since they share one pause. */
#define check_commands(env, cases, count) check_commands_at(env, cases, count, __FILE__, __LINE__)
void check_commands_at(struct test_env env, const struct command_case *cases, size_t count, const char *file, int line);

/* One part of that, for the completed event of a command in a profiling queue. */
#define check_event_times(device, function, event) check_event_times_at(device, function, event, __FILE__, __LINE__)
void check_event_times_at(cl_device_id device, const char *function, cl_event event, const char *file, int line);

struct info_source event_info_source(cl_device_id device, cl_event event, const char *situation);
struct info_source profiling_info_source(cl_device_id device, cl_event event, const char *situation);

#endif
