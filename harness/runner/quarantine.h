/* A loader loads every driver into one process, so one that crashes or hangs there takes the others with it. This
   finds such drivers and hides them. */
#ifndef CLCONFORM_QUARANTINE_H
#define CLCONFORM_QUARANTINE_H

#include "broken_driver.h"
#include "drivers.h"
#include "pool.h"

/* A zeroed quarantine is empty. */
struct quarantine {
    struct drivers drivers;
    broken_driver_list broken;
};

/* Whether discovery lost its worker before there was a list of platforms. */
bool loading_was_fatal(const struct run *run);

/* Tries each driver in a worker of its own, with this loader, and hides the broken ones from later workers. Gives
   whether it found any. */
bool quarantine_broken_drivers(struct quarantine *quarantine, const char *loader, double timeout, bool name_origin);

/* Adds a platform for each, which bears the library's name and holds its finding. */
void report_broken_drivers(const broken_driver_list *drivers, struct run *run);
void quarantine_free(struct quarantine *quarantine);

#endif
