/* Showing that two ends are one semaphore: a wait at one end is held back until the signal at the other, and no longer.
   Each gives TEST_PASS, or what the test should return. */
#ifndef EXTERNAL_SEMAPHORE_CONNECTION_H
#define EXTERNAL_SEMAPHORE_CONNECTION_H

#include "party.h"

DECLARE_RULE(external_semaphore_wait_waits);

/* For a shared payload that has not been used yet. Signals at `first`, then at `second`. */
int check_both_ways(struct side side, struct end *first, struct end *second);

/* For a sync fd: signals at `from`, exports while that signal is pending if it can, and imports at `to`, which is a new
   end unless it has a semaphore already. An early wait breaks `rule`. */
int check_sync_fd_passes(const struct rule *rule, struct side side, struct end *from, struct end *to);

#endif
