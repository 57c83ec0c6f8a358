/* Turning what workers report, and how they were lost, into the recorded run. */
#ifndef CLCONFORM_RECORDER_H
#define CLCONFORM_RECORDER_H

#include "baseline.h"
#include "trail.h"

/* `result` is the case that the worker is running, or NULL. */
void record_event(struct run *run, struct result *result, const struct message *event);

struct loss {
    const struct rule *rule; /* crash, timeout or output_flood */
    const char *how;         /* such as "was killed by SIGSEGV" */
    const char *last_output;
    bool will_retry;
    struct trail trail;          /* a copy, whose strings these two terminate */
    struct loss_subject subject; /* which they set */
};

struct loss_account {
    const char *subject;  /* it and the function point into the loss */
    const char *function; /* "" before the first call */
    char *actual;         /* the caller frees it */
    bool in_step;
};
struct loss_account account_for_loss(struct loss *loss);

struct filed_loss {
    struct result *holder; /* NULL if no test can hold it */
    const char *subject;   /* points into the loss */
};
/* Records the one finding for a lost worker. */
struct filed_loss record_loss(struct run *run, struct result *result, struct place job_place, struct loss *loss);
/* The same for a crash that came after the end of the test that caused it. One at the worker's end keeps its subject.
 */
void record_late_crash(struct run *run, struct result *cause, struct loss *loss, bool at_the_end);

/* Whether the baseline would accept what record_loss() records. It may be NULL. */
bool finding_is_known(struct run *run, const struct baseline *baseline, struct result *result, const struct rule *rule,
                      const struct message *event);
bool loss_is_known(struct run *run, const struct baseline *baseline, struct result *result, struct place job_place,
                   struct loss *loss);

#endif
