/* A job over all its tries, and what those that did not count have met. */
#ifndef CLCONFORM_TASK_H
#define CLCONFORM_TASK_H

#include "recorder.h"

DECLARE_RULE(worker_lost);

/* A worker that has built a program is expensive to lose, and a test that builds none is the likeliest to lose it. So
   each kind of job has workers that prefer it. A list of jobs is in this order. */
enum job_class {
    CLASS_ORDINARY,
    CLASS_SHARES_BUILDS, /* for the first worker */
    CLASS_LAST_TO_BUILD,
    CLASS_BUILDS_NOTHING,       /* for the last ones */
    CLASS_SHARES_SPARE_CONTEXT, /* for the one before those */
    CLASS_COUNT,
};

struct pool_job {
    enum message_kind kind;
    struct place place;
    struct result *result; /* of a JOB_TEST */
    enum job_class job_class;
    unsigned milliseconds; /* of a JOB_LINGER */
    struct job_part part;
    struct split *split; /* if other jobs do the rest of its case */
};

typedef ARRAY_OF(struct pool_job) job_list;

enum { MOST_HELD_BYTES = 16 << 20 };

/* A failure that is no finding yet, since the job is being tried again. */
struct doubt {
    char *subject;
    char *actual;
    const struct rule *rule;
    char *function;                 /* in which the worker was lost; NULL for a failed check */
    const struct rule *reported_as; /* unless it is explained; with NULL, the test's log tells of it */
    bool explained;
};

struct task {
    struct pool_job job;
    unsigned crashes;
    unsigned hangs;
    unsigned strays; /* of those, the ones outside any step */
    bool failed_alone;
    ARRAY_OF(struct doubt) doubts;

    /* Of the try in hand. */
    bool had_company;   /* another worker was running */
    bool met_shortage;  /* a call failed as it might under load */
    struct buffer held; /* the findings and blockers since then, encoded */
};

/* NULL for a job that is about no one platform or device. */
struct target *task_target(const struct task *task, const struct run *run);

void task_begin_try(struct task *task);
/* Gives true if the event must wait for the end of the try. */
bool task_holds_back(struct task *task, const struct message *event);

enum next_try { NO_MORE_TRIES, TRY_ALONE_AT_THE_END, TRY_ALONE_NOW };
/* For a try that has ended so. Unless there is to be another, it records what was held back. */
enum next_try task_judge_try(struct task *task, struct run *run, enum ending ending, const char *reason);
bool task_holds_only_known(const struct task *task, struct run *run, const struct baseline *baseline);
void task_record_held(struct task *task, struct run *run);
void task_doubt_held(struct task *task);

void task_doubt_loss(struct task *task, struct loss *loss, const struct rule *reported_as);
/* The loss has become a finding, which stands for the earlier ones that were like it. */
void task_explain_by(struct task *task, struct loss *loss);

/* Reports the doubts that are left, and frees the task. */
void task_end(struct task *task, struct run *run);

#endif
