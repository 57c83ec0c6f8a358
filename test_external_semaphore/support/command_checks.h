/* Checks that the four enqueue functions have in common. Their rules are older than those of check_commands(). */
#ifndef EXTERNAL_SEMAPHORE_COMMAND_CHECKS_H
#define EXTERNAL_SEMAPHORE_COMMAND_CHECKS_H

#include "commands.h"

/* Gives a valid command that would complete at once. */
typedef struct test_outcome (*command_maker)(struct test_env env, enum command_kind kind, struct work *work);

/* Signal and wait, or acquire and release. */
struct command_pair {
    enum command_kind kinds[2];
    command_maker make;
    const struct rule *null_queue, *bad_count, *null_object, *bad_wait_list, *failed_event;
    cl_int null_object_code;
};

/* Runs a valid command and checks what its event says. */
struct test_outcome check_command_event(const struct rule *rule, struct test_env env, struct work work);
/* Their events have times in a profiling queue. */
struct test_outcome check_profiling(const struct command_pair *pair, struct test_env env);
/* A count of 0, a NULL object, a NULL queue and malformed wait lists. */
struct test_outcome check_bad_arguments(const struct command_pair *pair, struct test_env env);
/* A failed command may take its context with it, so the test needs `.own_context`. */
struct test_outcome check_failed_event(const struct command_pair *pair, struct test_env env);
/* `listed` makes a command for the first of two devices in one context, and `env` has a context of that device alone.
 */
struct test_outcome check_other_device(const struct rule *rule, const struct command_pair *pair, command_maker listed,
                                       struct test_env env, const struct test_env both[2]);

#endif
