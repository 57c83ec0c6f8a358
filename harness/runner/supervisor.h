/* The steps of a run. The supervisor never touches a driver: workers do. */
#ifndef CLCONFORM_SUPERVISOR_H
#define CLCONFORM_SUPERVISOR_H

#include "quarantine.h"
#include "selection.h"

struct supervisor_options {
    const char *library; /* the loader, or NULL for the system's */
    char *icd;           /* the one driver that it must load, or NULL */
    int num_elements;
    size_t jobs;    /* 0: as the cores allow */
    size_t repeats; /* how often the cases run in all */
    bool shuffled;
    uint32_t seed;
    string_list required;
    const struct baseline *baseline;
    const struct replay_file *replay; /* a capture that stands in for the drivers, or NULL */
    struct pool_options pool;
};

struct supervisor {
    struct run *run;
    const struct supervisor_options *options;
    struct pool *pool;
    struct quarantine quarantine;
    struct buffer identities;
    size_t repeats_done;
};

/* Has a worker load the drivers, and does not wait for it. Nothing uses the baseline before the next step. */
void supervisor_start(struct supervisor *supervisor, struct run *run, const struct supervisor_options *options);
/* In place of all the steps below. */
void supervisor_cancel(struct supervisor *supervisor);
/* Adds every platform and device to the run. */
void supervisor_discover(struct supervisor *supervisor);
/* Records the answers of the selected ones. */
void supervisor_describe(struct supervisor *supervisor);
/* Runs the planned cases. */
void supervisor_run_cases(struct supervisor *supervisor);
/* Adds to the capture what the cases have not asked the selected ones. */
void supervisor_complete_capture(struct supervisor *supervisor);
/* Begins the next repeat, with new workers: they have cached no answer, and avoid no call that crashed. */
void supervisor_restart(struct supervisor *supervisor);
void supervisor_finish(struct supervisor *supervisor);

#endif
