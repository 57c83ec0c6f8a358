/* Showing that two ends are one semaphore: a wait at one lasts until the signal at the other, and no longer. */
#ifndef EXTERNAL_SEMAPHORE_CONNECTION_H
#define EXTERNAL_SEMAPHORE_CONNECTION_H

#include "party.h"

DECLARE_RULE(external_semaphore_wait_waits);
DECLARE_RULE(external_semaphore_signal_arrives);

/* Begins the step that all tests share in which a signal passes by that type, with Vulkan or without. Ends that are
   not connected may hang, and that then costs one time-out, whose finding names the type. */
struct test_outcome begin_passing(cl_uint type, bool with_vulkan);

/* Waits at an end whose signal has run. If that signal was lost, it breaks `rule`. */
struct test_outcome check_signal_arrives(const struct rule *rule, struct party from, struct end *to,
                                         const char *situation);

/* For a shared payload that has not been used yet. Signals at `first`, then at `second`. */
struct test_outcome check_both_ways(struct test_env env, struct end *first, struct end *second);

/* For an end in this process that was last waited on. Signals it from another queue. An early wait breaks `rule`. */
struct test_outcome check_needs_new_signal(const struct rule *rule, struct end *end);

/* For a sync fd: signals at `from`, exports while that signal is pending if it can, and imports at `to`, which is a new
   end unless it has a semaphore already. An early wait breaks `rule`. */
struct test_outcome check_sync_fd_passes(const struct rule *rule, struct test_env env, struct end *from,
                                         struct end *to);

#endif
