/* What the files of the pool share. */
#ifndef CLCONFORM_POOL_STATE_H
#define CLCONFORM_POOL_STATE_H

#include "pool.h"
#include "trace.h"

struct slot {
    struct worker_trace trace;
    struct pool *pool;
    struct worker_link link;
    bool open;
    bool busy;
    bool said_done;
    bool is_stale; /* it has cached that its device was not available, while others ran */
    size_t number; /* workers count up as they start */
    const struct rule *replayed_loss;
    char replayed_how[96];
    struct task task;
    ARRAY_OF(struct past_test) history; /* of this worker */
    double started;
    double waited;      /* towards the time-out */
    double progress_at; /* as the trail last had it */
};

struct pool {
    struct run *run;
    struct pool_options options;
    struct buffer settings;
    bool adds_identities;
    struct string_map avoided;
    struct string_map crashed_once; /* tentative steps */
    struct slot slots[MOST_WORKERS];
    size_t workers_started;
    double counted_at;
    bool one_at_a_time;
    ARRAY_OF(struct task) retries; /* to be done alone */
    ARRAY_OF(struct task) ready;   /* cases whose builds ahead have ended */
};

size_t open_slots(const struct pool *pool);

/* Starts a worker if the slot has none. */
void slot_start(struct slot *slot, struct task task);
/* Takes in what its worker has said, and deals with the end of its job or of the worker. */
void slot_attend(struct slot *slot);
void slot_abandon(struct slot *slot);
void slot_close(struct slot *slot);

/* Kills the worker, and gives what is known of its end. */
struct loss end_worker(struct slot *slot, const struct rule *rule, const char *how);
/* Records it, and sets `will_retry`. */
void take_loss(struct slot *slot, struct loss *loss);
/* Both, for a worker that has died between two jobs. The next one is no cause of that. */
void take_idle_loss(struct slot *slot, const char *ending);

#endif
