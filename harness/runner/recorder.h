/* Turning what workers report, and how they were lost, into the recorded run. */
#ifndef CLCONFORM_RECORDER_H
#define CLCONFORM_RECORDER_H

#include "run.h"
#include "trail.h"

/* `result` is the case that the worker is running, or NULL. */
void record_event(struct run *run, struct result *result, const struct message *event);

struct loss {
    const struct rule *rule; /* crash, timeout or output_flood */
    const char *how;         /* such as "was killed by SIGSEGV" */
    const char *last_output;
    bool will_retry;
    struct trail trail; /* a copy, whose strings record_loss() terminates */
};

/* Records the one finding for a lost worker. Gives its subject, which points into `loss`. */
const char *record_loss(struct run *run, struct result *result, struct place job_place, struct loss *loss);

#endif
