/* Showing that two ends are one semaphore: a wait at one end is held back until the signal at the other, and no longer.
   Each gives TEST_PASS, or what the test should return. */
#ifndef EXTERNAL_SEMAPHORE_CONNECTION_H
#define EXTERNAL_SEMAPHORE_CONNECTION_H

#include "party.h"

DECLARE_RULE(external_semaphore_wait_waits);
DECLARE_RULE(external_semaphore_signal_arrives);

/* Begins the step that all tests share in which a signal passes by that type, with Vulkan or without. Ends that are
   not connected may hang, and that then costs one timeout, whose finding names the type. */
bool begin_passing(cl_uint type, bool with_vulkan);

/* Waits at an end whose signal has run. If that signal was lost, it breaks `rule`. */
int check_signal_arrives(const struct rule *rule, const struct party *from, struct end *to, const char *situation);

/* For a shared payload that has not been used yet. Signals at `first`, then at `second`. */
int check_both_ways(struct side side, struct end *first, struct end *second);

/* For an end in this process that was last waited on. Signals it from another queue. An early wait breaks `rule`. */
int check_needs_new_signal(const struct rule *rule, struct end *end);

/* For a sync fd: signals at `from`, exports while that signal is pending if it can, and imports at `to`, which is a new
   end unless it has a semaphore already. An early wait breaks `rule`. */
int check_sync_fd_passes(const struct rule *rule, struct side side, struct end *from, struct end *to);

#endif
