/* A pool of workers that does a list of jobs, and replaces each worker that crashes or hangs. */
#ifndef CLCONFORM_POOL_H
#define CLCONFORM_POOL_H

#include "capture.h"
#include "run.h"
#include "worker_link.h"

enum { MOST_WORKERS = 64 };

struct pool_job {
    enum message_kind kind;
    struct place place;
    struct result *result; /* of a JOB_TEST */
    bool for_first_worker; /* such jobs end a list: that worker takes them first, and the others last */
};

struct pool_options {
    double timeout; /* for each job, in seconds */
    const struct in_process_worker *in_process;
    struct capture *capture; /* that is being made, or NULL */
    /* Either may be NULL. A case that loses its worker may start more than once. */
    void (*on_start)(void *data, struct result *result);
    void (*on_end)(void *data, struct result *result);
    void *data;
};

struct pool *pool_create(struct run *run, struct pool_options options);
/* Every worker gets this before its next job. */
void pool_add_setting(struct pool *pool, const struct message *setting);
/* Starts the jobs in order, on up to so many workers. It returns early on an interrupt, or if the run is in trouble. */
void pool_do(struct pool *pool, const struct pool_job *jobs, size_t count, size_t workers);
/* Lets each worker tear down and exit, and frees the pool. A loss that has no place of its own is filed at `place`. */
void pool_finish(struct pool *pool, struct place place);
/* Kills the workers instead. */
void pool_free(struct pool *pool);

#endif
