#include "pool.h"

#include "catalog.h"
#include "interrupts.h"
#include "matching.h"
#include "os.h"
#include "process.h"
#include "recorder.h"

#include <errno.h>
#include <string.h>

/* A job is repeated around each step that loses a worker, until this much has been spent on it. */
enum { MOST_CRASHES = 400, MOST_HANGS = 8, MOST_OUTPUT = 64 << 20 };

struct slot {
    struct pool *pool;
    struct worker_link link;
    bool open;
    bool busy;
    bool said_done;
    bool contended; /* it could not make a context while another worker was running */
    const struct rule *replayed_loss;
    char replayed_how[96];
    struct pool_job job;
    unsigned crashes;
    unsigned hangs;
    double started;
};

struct pool {
    struct run *run;
    struct pool_options options;
    struct buffer settings;
    struct string_map avoided;
    struct slot slots[MOST_WORKERS];
    bool one_at_a_time;
    ARRAY_OF(struct pool_job) put_back;
};

struct pool *pool_create(struct run *run, struct pool_options options)
{
    struct pool *pool = allocate(sizeof *pool);
    pool->run = run;
    pool->options = options;
    for (size_t i = 0; i < MOST_WORKERS; i++)
        pool->slots[i].pool = pool;
    if (!options.in_process)
        interrupts_catch();
    return pool;
}

void pool_add_setting(struct pool *pool, const struct message *setting)
{
    message_encode(&pool->settings, setting);
}

static size_t open_slots(const struct pool *pool)
{
    size_t count = 0;
    for (size_t i = 0; i < MOST_WORKERS; i++)
        count += pool->slots[i].open;
    return count;
}

static void close_slot(struct slot *slot)
{
    if (slot->open)
        link_close(&slot->link);
    slot->open = false;
}

static void end_job(struct slot *slot, enum ending ending, const char *reason, uint64_t checks)
{
    const struct pool_options *options = &slot->pool->options;
    struct result *result = slot->job.result;
    slot->busy = false;
    if (!result)
        return;
    result->checks += checks < UINT32_MAX ? (size_t)checks : 0;
    result->seconds += os_seconds() - slot->started;
    result_end(result, ending, reason);
    if (options->on_end && ending != ENDING_NOT_RUN)
        options->on_end(options->data, result);
}

/* A device in an exclusive mode gives a context to one process only, which is no fault. */
static bool may_be_contention(const struct slot *slot, const struct message *event)
{
    return event->kind == EVENT_FINDING && event->origin == FROM_CONTEXT_SETUP &&
           starts_with(event->subject, "clCreate") && open_slots(slot->pool) > 1;
}

static void note_replayed_loss(struct slot *slot, const struct message *event)
{
    slot->replayed_loss = loss_rule(event->name);
    snprintf(slot->replayed_how, sizeof slot->replayed_how, "%s", event->text);
}

static void on_event(void *data, const struct message *event)
{
    struct slot *slot = data;
    slot->contended |= slot->busy && may_be_contention(slot, event);
    if (!slot->busy || slot->contended)
        return;
    if (event->kind == EVENT_CAPTURED && slot->pool->options.capture)
        capture_add_encoded(slot->pool->options.capture, event->bytes, event->size);
    else if (event->kind == EVENT_LOST)
        note_replayed_loss(slot, event);
    else if (event->kind != EVENT_DONE)
        record_event(slot->pool->run, slot->job.result, event);
    else if (slot->job.kind == JOB_FINISH && slot->link.child)
        slot->said_done = true;
    else if (event->number > ENDING_NOT_RUN && event->number < ENDING_LOST)
        end_job(slot, (enum ending)event->number, event->text, slot->link.trail->checks);
}

static void on_output(void *data, const char *bytes, size_t size)
{
    struct slot *slot = data;
    add_to_log(slot->busy && slot->job.result ? &slot->job.result->output : &slot->pool->run->output, bytes, size);
}

static void send_job(struct slot *slot)
{
    struct pool *pool = slot->pool;
    struct result *result = slot->job.result;
    slot->open = slot->open ||
                 link_open(&slot->link, pool->options.in_process, (struct link_listener){ on_event, on_output, slot });
    slot->busy = slot->open;
    if (!slot->open) {
        replace_string(&pool->run->trouble, format_string("cannot start a worker: %s", strerror(errno)));
        return;
    }
    slot->said_done = slot->contended = false;
    slot->replayed_loss = NULL;
    slot->started = os_seconds();
    if (result) {
        buffer_clear(&result->log);
        buffer_clear(&result->details);
        if (pool->options.on_start)
            pool->options.on_start(pool->options.data, result);
    }
    link_send_job(
        &slot->link, &pool->settings, pool->options.timeout,
        &(struct message){ .kind = slot->job.kind, .place = slot->job.place, .name = result ? result->name : "" });
}

static void start_job(struct slot *slot, struct pool_job job)
{
    slot->job = job;
    slot->crashes = slot->hangs = 0;
    send_job(slot);
}

static void lose_worker(struct slot *slot, const struct rule *rule, const char *how)
{
    struct pool *pool = slot->pool;
    struct result *result = slot->job.result;
    /* Copied first: a worker that is only slow goes on until it is killed. */
    struct loss loss = { .rule = rule, .how = how, .trail = *slot->link.trail };
    child_kill(slot->link.child);
    loss.last_output = link_last_output(&slot->link);
    if (!loss.trail.started && rule == &rule_crash) {
        replace_string(&pool->run->trouble, format_string("a worker %s before it began. %s", how, loss.last_output));
        slot->busy = false;
        close_slot(slot);
        return;
    }

    if (pool->options.capture) {
        const struct captured_call *call = &loss.trail.captured;
        capture_add_loss(pool->options.capture, *call, rule->id, how);
        pool_add_setting(pool, &(struct message){ .kind = SET_FATAL_CALL, .bytes = call, .size = sizeof *call });
    }

    char *key = loss.trail.isolated.key;
    key[sizeof loss.trail.isolated.key - 1] = '\0';
    bool avoidable = key[0] && string_map_add_new(&pool->avoided, key);
    /* Workers that run side by side can each meet the same fatal step, so a repeat is no reason to give up. */
    bool within_budget = rule == &rule_crash ? ++slot->crashes < MOST_CRASHES : ++slot->hangs < MOST_HANGS;
    loss.will_retry = key[0] && within_budget && slot->job.kind != JOB_FINISH;
    const char *subject = record_loss(pool->run, result, slot->job.place, &loss);
    if (avoidable)
        pool_add_setting(pool,
                         &(struct message){ .kind = SET_AVOID, .text = key, .name = rule->id, .subject = subject });
    close_slot(slot);

    if (loss.will_retry) {
        if (result)
            result->seconds += os_seconds() - slot->started;
        send_job(slot);
    } else {
        end_job(slot, ENDING_LOST, "its worker was lost", loss.trail.checks);
    }
}

static double seconds_left(const struct slot *slot)
{
    double progress = slot->link.trail->progress_at;
    double now = os_seconds();
    double since = progress > slot->started && progress <= now ? progress : slot->started;
    return since + slot->pool->options.timeout - now;
}

static void attend(struct slot *slot)
{
    struct pool *pool = slot->pool;
    /* In this order, all that a worker said before its end has been read when the end is judged. */
    const char *ending = child_ending(slot->link.child);
    link_receive(&slot->link);
    char how[96];

    if (slot->contended) {
        pool->one_at_a_time = true;
        array_push(pool->put_back, slot->job);
        slot->busy = slot->contended = false;
        close_slot(slot);
    } else if (!slot->busy) {
        return; /* if it has died since, its next job finds that out */
    } else if (slot->replayed_loss) {
        lose_worker(slot, slot->replayed_loss, slot->replayed_how);
    } else if (ending && slot->said_done && child_ended_well(slot->link.child)) {
        slot->busy = false;
        close_slot(slot);
    } else if (ending || slot->link.corrupt) {
        snprintf(how, sizeof how, "%s", ending ? ending : "had its link to the supervisor overwritten");
        lose_worker(slot, &rule_crash, how);
    } else if (slot->link.output_size > MOST_OUTPUT) {
        snprintf(how, sizeof how, "printed more than %d MiB", MOST_OUTPUT >> 20);
        lose_worker(slot, &rule_output_flood, how);
    } else if (seconds_left(slot) < 0) {
        snprintf(how, sizeof how, "was stopped after %g s", pool->options.timeout);
        lose_worker(slot, &rule_timeout, how);
    }
}

/* Gives false if no worker is busy. */
static bool attend_busy_workers(struct pool *pool)
{
    struct child *children[MOST_WORKERS];
    size_t count = 0;
    double wait = 1;
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS; slot++) {
        if (!slot->busy)
            continue;
        double left = child_ending(slot->link.child) ? 0 : seconds_left(slot);
        wait = left < wait ? left : wait;
        children[count++] = slot->link.child;
    }
    if (count)
        children_wait(children, count, wait);
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS && !interrupt_received(); slot++)
        if (slot->busy)
            attend(slot);
    return count != 0;
}

static bool must_stop(struct pool *pool)
{
    pool->run->interrupt = interrupt_received();
    if (!pool->run->interrupt && !pool->run->trouble)
        return false;
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS; slot++) {
        if (slot->busy)
            end_job(slot, ENDING_NOT_RUN, "", slot->link.trail->checks);
        close_slot(slot);
    }
    return true;
}

/* A worker that has started is preferred, since a driver can take a second to start. */
static struct slot *free_slot(struct pool *pool, size_t workers)
{
    struct slot *unused = NULL;
    size_t busy = 0;
    for (struct slot *slot = pool->slots + MOST_WORKERS; slot-- > pool->slots;) {
        busy += slot->busy;
        if (!slot->busy && (slot->open || !unused || !unused->open))
            unused = slot;
    }
    bool may_open = !pool->one_at_a_time || !open_slots(pool);
    return busy < workers && unused && (unused->open || may_open) ? unused : NULL;
}

void pool_do(struct pool *pool, const struct pool_job *jobs, size_t count, size_t workers)
{
    for (size_t next = 0; !must_stop(pool);) {
        bool pending = next < count || pool->put_back.count;
        struct slot *slot = pending ? free_slot(pool, workers) : NULL;
        if (slot && pool->put_back.count)
            start_job(slot, pool->put_back.items[--pool->put_back.count]);
        else if (slot)
            start_job(slot, slot == pool->slots && jobs[count - 1].for_first_worker ? jobs[--count] : jobs[next++]);
        else if (!attend_busy_workers(pool))
            return;
    }
}

void pool_finish(struct pool *pool, struct place place)
{
    for (struct slot *slot = pool->slots; slot < pool->slots + MOST_WORKERS && !must_stop(pool); slot++)
        if (slot->open)
            start_job(slot, (struct pool_job){ .kind = JOB_FINISH, .place = place });
    pool_do(pool, NULL, 0, 0);
    pool_free(pool);
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < MOST_WORKERS; i++)
        close_slot(&pool->slots[i]);
    buffer_free(&pool->settings);
    string_map_free(&pool->avoided);
    array_free(pool->put_back);
    free(pool);
}
