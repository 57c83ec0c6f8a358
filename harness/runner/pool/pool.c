/* Which job goes to which worker, and when. */
#include "pool_state.h"

#include "interrupts.h"
#include "os.h"
#include "process.h"

/* A CPU's driver makes a context in a millisecond, and a GPU's in this time or far more. */
#define SLOW_CONTEXT_SECONDS 0.1
#define USUAL_WAIT_SECONDS 0.25

struct pool *pool_create(struct run *run, struct pool_options options)
{
    struct pool *pool = allocate(sizeof *pool);
    pool->run = run;
    pool->options = options;
    for (size_t i = 0; i < MOST_WORKERS; i++)
        pool->slots[i].pool = pool;
    if (!options.in_process)
        interrupts_catch();

    /* Of a repeated run, the first names the devices. */
    pool->adds_identities = options.identities && !options.identities->size;
    if (options.identities)
        pool_add_settings(pool, options.identities);
    for (struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        target->new_hangs = 0;
        if (target->given_up)
            pool_add_setting(pool, &(struct message){ .kind = SET_GIVEN_UP, .place = target->place });
    }
    return pool;
}

void pool_add_setting(struct pool *pool, const struct message *setting)
{
    message_encode(&pool->settings, setting);
}

void pool_add_settings(struct pool *pool, const struct buffer *encoded)
{
    buffer_add(&pool->settings, encoded->data, encoded->size);
}

/* While this process is stopped, or blocked on its output, a worker may be waiting for it. So of the time since the
   last call, only the wait that was meant counts towards a time-out, and a little for the work in between. */
static void count_waiting(struct pool *pool, double meant)
{
    const double longest_work = 0.1;
    double now = os_seconds();
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS; slot++) {
        double passed = now - (slot->started > pool->counted_at ? slot->started : pool->counted_at);
        slot->waited += passed < meant + longest_work ? passed : meant + longest_work;
    }
    pool->counted_at = now;
}

/* Gives false if no worker is busy. */
static bool attend_busy_workers(struct pool *pool, double longest_wait)
{
    struct child *children[MOST_WORKERS];
    size_t count = 0;
    double wait = longest_wait;
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS; slot++) {
        if (!slot->busy)
            continue;
        double left = pool->options.timeout - slot->waited;
        wait = left < 0 || child_ending(slot->link.child) ? 0 : left < wait ? left : wait;
        children[count++] = slot->link.child;
    }
    if (!count)
        return false;
    children_wait(children, count, wait);
    count_waiting(pool, wait);
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS && !interrupt_received(); slot++)
        if (slot->busy)
            slot_attend(slot);
    return true;
}

static bool must_stop(struct pool *pool)
{
    pool->run->interrupt = interrupt_received();
    if (!pool->run->interrupt && !pool->run->trouble)
        return false;
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS; slot++) {
        if (slot->busy)
            slot_abandon(slot);
        slot_close(slot);
    }
    FOR_EACH (struct task, task, pool->retries)
        task_end(task, pool->run);
    FOR_EACH (struct task, task, pool->ready)
        task_end(task, pool->run);
    array_free(pool->retries);
    array_free(pool->ready);
    return true;
}

/* The jobs that have not started, and who may take them. */
struct backlog {
    const struct pool_job *jobs; /* ordered by class */
    struct {
        size_t next, end;
    } of[CLASS_COUNT];
    size_t count;
    struct staffing staffing;
    bool context_is_slow;
};

static struct backlog backlog_of(const struct pool_job *jobs, size_t count, struct staffing staffing)
{
    struct backlog backlog = { .jobs = jobs, .count = count, .staffing = staffing };
    for (size_t i = 0; i < count; i++) {
        if (!backlog.of[jobs[i].job_class].end)
            backlog.of[jobs[i].job_class].next = i;
        backlog.of[jobs[i].job_class].end = i + 1;
    }
    return backlog;
}

static size_t count_jobs(const struct backlog *backlog, enum job_class job_class)
{
    return backlog->of[job_class].end - backlog->of[job_class].next;
}

/* A GPU's driver makes contexts only so fast, however many cores wait. So half of the workers start on the tests that
   crash and make contexts, while the others build. */
static enum job_class preferred_class(size_t worker, size_t workers)
{
    if (worker == 0)
        return CLASS_SHARES_BUILDS;
    if (worker == workers - 1 || worker > (workers + 1) / 2)
        return CLASS_BUILDS_NOTHING;
    return worker == (workers + 1) / 2 ? CLASS_SHARES_SPARE_CONTEXT : CLASS_ORDINARY;
}

static struct task take_job(struct backlog *backlog, size_t worker)
{
    enum job_class job_class = preferred_class(worker, backlog->staffing.workers);
    if (!count_jobs(backlog, job_class))
        job_class = CLASS_ORDINARY;
    while (!count_jobs(backlog, job_class))
        job_class++;
    backlog->count--;
    return (struct task){ .job = backlog->jobs[backlog->of[job_class].next++] };
}

static bool context_is(const struct slot *slot, enum context_state state)
{
    return slot->open && slot->link.trail->context_state == state;
}

/* The workers that have a context get through the cheap tests before this one would have a new one. */
static bool is_retired(const struct slot *slot, const struct backlog *backlog)
{
    if (!backlog->context_is_slow || !context_is(slot, CONTEXT_GIVEN_UP))
        return false;
    for (const struct slot *other = slot->pool->slots; other < slot->pool->slots + MOST_WORKERS; other++)
        if (context_is(other, CONTEXT_KEPT))
            return true;
    return false;
}

/* A worker that has started is preferred, since a driver can take a second to start. */
static struct slot *free_slot(struct pool *pool, const struct backlog *backlog)
{
    size_t workers =
        backlog->staffing.workers - (backlog->staffing.last_is_extra && !count_jobs(backlog, CLASS_BUILDS_NOTHING));
    workers = backlog->staffing.on_demand && !backlog->context_is_slow ? 1 : workers;
    /* The first worker has the programs that the tests which run alone will want, so another takes the last risks. */
    bool spares_first = workers > 1 && backlog->count && backlog->count == count_jobs(backlog, CLASS_LAST_TO_BUILD);
    struct slot *unused = NULL;
    for (struct slot *slot = pool->slots + workers; slot-- > pool->slots + spares_first;)
        if (!slot->busy && !is_retired(slot, backlog) && (slot->open || !unused || !unused->open))
            unused = slot;
    return unused;
}

/* No worker is busy. A loss that has no place of its own is filed at the first selected platform. */
static void finish_workers(struct pool *pool, const struct slot *spared)
{
    if (open_slots(pool) == (spared && spared->open))
        return;
    const struct target *first = run_next_target(pool->run, NULL);
    while (first && !first->selected)
        first = run_next_target(pool->run, first);
    struct pool_job job = { .kind = JOB_FINISH, .place = first ? first->place : (struct place){ 0, NOWHERE } };
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS && !must_stop(pool); slot++)
        if (slot->open && slot != spared)
            slot_start(slot, (struct task){ .job = job });
    while (!must_stop(pool) && attend_busy_workers(pool, USUAL_WAIT_SECONDS))
        continue;
}

/* Even an idle worker holds memory, and perhaps the device. The oldest stays: a run with one worker would use it. */
static struct slot *keep_one_worker(struct pool *pool)
{
    struct slot *oldest = NULL;
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS; slot++)
        if (slot->open && !slot->is_stale && (!oldest || slot->number < oldest->number))
            oldest = slot;
    finish_workers(pool, oldest);
    return oldest ? oldest : pool->slots;
}

static bool waits_for_context(const struct slot *slot)
{
    return slot->busy && slot->waited > SLOW_CONTEXT_SECONDS && slot->link.trail->isolated.origin == FROM_CONTEXT_SETUP;
}

void pool_do(struct pool *pool, const struct pool_job *jobs, size_t count, struct staffing staffing)
{
    struct backlog backlog = backlog_of(jobs, count, staffing);
    while (!must_stop(pool)) {
        backlog.context_is_slow |= staffing.on_demand && waits_for_context(pool->slots);
        bool alone = pool->one_at_a_time || staffing.workers == 1 || (!backlog.count && !pool->ready.count);
        struct slot *slot = alone ? NULL : free_slot(pool, &backlog);
        double wait = staffing.on_demand && !backlog.context_is_slow ? SLOW_CONTEXT_SECONDS / 4 : USUAL_WAIT_SECONDS;
        if (!slot && attend_busy_workers(pool, wait))
            continue;
        if (pool->options.has_enough && pool->options.has_enough(pool->options.data))
            backlog.count = 0;
        if (!backlog.count && !pool->retries.count && !pool->ready.count)
            return;
        slot = slot ? slot : keep_one_worker(pool);
        if (must_stop(pool))
            return;
        if (alone && pool->retries.count)
            slot_start(slot, pool->retries.items[--pool->retries.count]);
        else if (pool->ready.count)
            slot_start(slot, pool->ready.items[--pool->ready.count]);
        else if (backlog.count)
            slot_start(slot, take_job(&backlog, (size_t)(slot - pool->slots)));
    }
}

void pool_start(struct pool *pool, struct pool_job job)
{
    if (!must_stop(pool))
        slot_start(pool->slots, (struct task){ .job = job });
}

void pool_await(struct pool *pool)
{
    pool_do(pool, NULL, 0, ONE_WORKER);
}

void pool_finish(struct pool *pool)
{
    finish_workers(pool, NULL);
    pool_free(pool);
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < MOST_WORKERS; i++)
        slot_close(&pool->slots[i]);
    buffer_free(&pool->settings);
    string_map_free(&pool->avoided);
    string_map_free(&pool->crashed_once);
    array_free(pool->retries);
    array_free(pool->ready);
    free(pool);
}
