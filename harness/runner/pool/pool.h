/* A pool of workers that does a list of jobs, and replaces each worker that crashes or hangs. */
#ifndef CLCONFORM_POOL_H
#define CLCONFORM_POOL_H

#include "baseline.h"
#include "capture.h"
#include "recording.h"
#include "task.h"
#include "worker_link.h"

enum { MOST_WORKERS = 64 };

struct past_test {
    struct pool_job job;
    double started;
};

/* A crash that an earlier test of the same worker may have brought about. */
struct late_crash {
    const struct run *run;
    const struct buffer *settings;
    double timeout;
    const struct past_test *history; /* not empty */
    size_t history_count;
    struct pool_job running; /* with no result between tests */
};

struct pool_options {
    double timeout; /* for each job, in seconds */
    const struct in_process_worker *in_process;
    struct capture *capture;         /* that is being made, or NULL */
    FILE *trace;                     /* that gets a line for every call, or NULL */
    struct recording *recording;     /* for a reproducer, or NULL */
    const struct baseline *baseline; /* or NULL */
    struct buffer *identities;       /* settings that outlast the pool, and that it adds to; or NULL */
    bool repeats_nothing;            /* after the loss of a worker */
    struct result *(*find_cause)(const struct late_crash *crash); /* or NULL */
    /* Either may be NULL. A case that loses its worker may start more than once. */
    void (*on_start)(void *data, struct result *result);
    void (*on_end)(void *data, struct result *result);
    bool (*has_enough)(void *data); /* or NULL. Once it holds, no further job is started */
    void *data;
};

struct staffing {
    size_t workers;
    bool last_is_extra; /* it takes only jobs that build nothing */
    bool on_demand;     /* the first works alone, unless its context is slow to come */
};
#define ONE_WORKER ((struct staffing){ .workers = 1 })

struct pool *pool_create(struct run *run, struct pool_options options);
/* Every worker gets this before its next job. */
void pool_add_setting(struct pool *pool, const struct message *setting);
void pool_add_settings(struct pool *pool, const struct buffer *encoded);
/* Starts the jobs of each class in order. What may have failed because of the other workers is tried again alone.
   It returns early on an interrupt, or if the run is in trouble. */
void pool_do(struct pool *pool, const struct pool_job *jobs, size_t count, struct staffing staffing);
/* Starts the first job of a new pool, and returns at once. pool_await() then does for it what pool_do() would. */
void pool_start(struct pool *pool, struct pool_job job);
void pool_await(struct pool *pool);
/* Lets each worker tear down and exit, and frees the pool. */
void pool_finish(struct pool *pool);
/* Kills the workers instead. */
void pool_free(struct pool *pool);

#endif
