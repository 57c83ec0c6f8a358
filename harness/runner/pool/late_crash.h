/* A test can leave a driver so that it crashes later: during another test, between two, or at the end. This finds that
   test, by running parts of what the worker had run, in workers whose findings are dropped. */
#ifndef CLCONFORM_LATE_CRASH_H
#define CLCONFORM_LATE_CRASH_H

#include "pool.h"

/* The one earlier test that brings the crash about, or NULL. */
struct result *find_cause_of_late_crash(const struct late_crash *crash);

#endif
