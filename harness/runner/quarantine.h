/* A loader loads every driver into one process, so one that crashes or hangs there takes the others with it. This
   finds such drivers and hides them. */
#ifndef CLCONFORM_QUARANTINE_H
#define CLCONFORM_QUARANTINE_H

#include "drivers.h"
#include "pool.h"

struct broken_driver {
    const char *library;
    const struct rule *rule;
    char *subject;
    char *how;
};

/* A zeroed quarantine is empty. */
struct quarantine {
    struct drivers drivers;
    ARRAY_OF(struct broken_driver) broken;
};

/* Whether discovery lost its worker before there was a list of platforms. */
bool loading_was_fatal(const struct run *run);

/* Tries each driver in a worker of its own, with this loader, and hides the broken ones from later workers. Gives
   whether it found any. */
bool quarantine_broken_drivers(struct quarantine *quarantine, const char *loader, double timeout, bool name_origin);

/* Adds a platform for each, which bears the library's name and holds its finding. */
void quarantine_report(const struct quarantine *quarantine, struct run *run);
void quarantine_free(struct quarantine *quarantine);

#endif
