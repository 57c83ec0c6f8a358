/* One worker of the pool: its job, from the start to the end. */
#include "pool_state.h"

#include "catalog.h"
#include "escape.h"
#include "os.h"
#include "process.h"
#include "split.h"

#include <errno.h>
#include <string.h>

enum { MOST_OUTPUT = 64 << 20 };

size_t open_slots(const struct pool *pool)
{
    size_t count = 0;
    for (size_t i = 0; i < MOST_WORKERS; i++)
        count += pool->slots[i].open;
    return count;
}

void slot_close(struct slot *slot)
{
    if (slot->open)
        link_close(&slot->link);
    trace_worker_end(&slot->trace, slot->pool->options.trace);
    slot->open = slot->is_stale = false;
    array_free(slot->history);
}

static void end_try(struct slot *slot)
{
    slot->busy = false;
    if (slot->task.job.result)
        slot->task.job.result->seconds += os_seconds() - slot->started;
}

static void note_ending(struct target *target, enum message_kind job, enum ending ending, const char *reason)
{
    if (!target->out_of_reach && (ending == ENDING_UNAVAILABLE || (job == JOB_DESCRIBE && ending == ENDING_LOST)))
        target->out_of_reach = copy_escaped(reason, SIZE_MAX, ESCAPE_INVALID);
    target->left_out |= job == JOB_DESCRIBE && ending == ENDING_NOT_REPLAYED;
}

/* The case itself finds out all that such a job has. */
static void end_build_ahead(struct slot *slot)
{
    struct task whole;
    if (split_end_build(&slot->task, &whole))
        array_push(slot->pool->ready, whole);
    task_end(&slot->task, slot->pool->run);
}

static void end_job(struct slot *slot, enum ending ending, const char *reason, uint64_t checks)
{
    const struct pool_options *options = &slot->pool->options;
    struct result *result = slot->task.job.result;
    struct target *target = task_target(&slot->task, slot->pool->run);
    if (slot->task.job.split && slot->task.job.part.builds_ahead) {
        end_build_ahead(slot);
        return;
    }
    task_end(&slot->task, slot->pool->run);
    if (target)
        note_ending(target, slot->task.job.kind, ending, reason);
    if (!result)
        return;
    result->checks += checks < UINT32_MAX ? (size_t)checks : 0;
    if (slot->task.job.split && !split_end_part(&slot->task.job, slot->pool->run, &ending, &reason))
        return;
    if (result->target->left_out && (ending == ENDING_RAN || ending == ENDING_STOPPED))
        result_end(result, ENDING_NOT_REPLAYED, "the capture lacks most of its answers");
    else
        result_end(result, ending, reason);
    if (options->on_end && (ending != ENDING_NOT_RUN || *reason))
        options->on_end(options->data, result);
}

void slot_abandon(struct slot *slot)
{
    end_try(slot);
    task_doubt_held(&slot->task);
    end_job(slot, ENDING_NOT_RUN, "", slot->link.trail->checks);
}

static void try_again_alone(struct slot *slot, enum next_try when)
{
    array_push(slot->pool->retries, slot->task);
    slot->pool->one_at_a_time |= when == TRY_ALONE_NOW;
}

static void on_done(struct slot *slot, enum ending ending, const char *reason)
{
    const struct target *target = task_target(&slot->task, slot->pool->run);
    end_try(slot);
    if (slot->task.job.result)
        array_push(slot->history, (struct past_test){ slot->task.job, slot->started });
    /* Whether the load is to blame for what the baseline accepts makes no difference to the verdict. */
    if (ending == ENDING_RAN && task_holds_only_known(&slot->task, slot->pool->run, slot->pool->options.baseline))
        task_record_held(&slot->task, slot->pool->run);
    enum next_try next = task_judge_try(&slot->task, slot->pool->run, ending, reason);
    if (next == NO_MORE_TRIES) {
        end_job(slot, ending, reason, slot->link.trail->checks);
        return;
    }
    slot->is_stale |=
        ending == ENDING_UNAVAILABLE && json_is_true(json_object_get(target->info, "CL_DEVICE_AVAILABLE"));
    try_again_alone(slot, next);
}

static void pass_on_identity(struct pool *pool, struct message setting)
{
    if (!pool->adds_identities)
        return;
    setting.kind = SET_IDENTITY;
    message_encode(pool->options.identities, &setting);
    message_encode(&pool->settings, &setting);
}

static void pass_on_build(struct pool *pool, struct message setting)
{
    setting.kind = SET_BUILT;
    message_encode(&pool->settings, &setting);
}

static void note_replayed_loss(struct slot *slot, const struct message *event)
{
    slot->replayed_loss = loss_rule(event->name);
    snprintf(slot->replayed_how, sizeof slot->replayed_how, "%s", event->text);
}

static void trace_call(struct slot *slot, const struct message *event)
{
    const struct pool_job *job = &slot->task.job;
    const struct target *target = task_target(&slot->task, slot->pool->run);
    const char *outside_tests = job->kind == JOB_FINISH ? "(finishing)" : target ? "(describing)" : "(listing)";
    char *doing = format_string("%s %s", target ? target_label(target).text : "-",
                                job->result ? job->result->name : outside_tests);
    trace_event(&slot->trace, slot->pool->options.trace, slot->number, doing, event);
    free(doing);
}

static void on_event(void *data, const struct message *event)
{
    struct slot *slot = data;
    struct pool *pool = slot->pool;
    if ((event->kind == EVENT_CALLING || event->kind == EVENT_CALLED) && pool->options.trace)
        trace_call(slot, event);
    if (pool->options.recording)
        recording_take(pool->options.recording, slot->number, event);
    const struct pool_job *job = &slot->task.job;
    if (!slot->busy || task_holds_back(&slot->task, event) || (job->split && split_holds_back(job, event)))
        return;
    if (event->kind == EVENT_CAPTURED && pool->options.capture)
        capture_add_encoded(pool->options.capture, event->bytes, event->size);
    else if (event->kind == EVENT_LOST)
        note_replayed_loss(slot, event);
    else if (event->kind == EVENT_IDENTITY)
        pass_on_identity(pool, *event);
    else if (event->kind == EVENT_BUILT)
        pass_on_build(pool, *event);
    else if (event->kind != EVENT_DONE)
        record_event(pool->run, slot->task.job.result, event);
    else if (slot->task.job.kind == JOB_FINISH && slot->link.child)
        slot->said_done = true;
    else if (event->number > ENDING_NOT_RUN && event->number < ENDING_LOST)
        on_done(slot, (enum ending)event->number, event->text);
}

static void on_output(void *data, const char *bytes, size_t size)
{
    struct slot *slot = data;
    struct result *result = slot->busy ? slot->task.job.result : NULL;
    add_to_log(result ? &result->output : &slot->pool->run->output, bytes, size);
}

static void replace_if_lost_while_idle(struct slot *slot)
{
    const char *ending = slot->open && slot->link.child ? child_ending(slot->link.child) : NULL;
    if (!ending)
        return;
    link_receive(&slot->link);
    take_idle_loss(slot, ending);
    slot_close(slot);
}

static bool open_slot(struct slot *slot)
{
    struct pool *pool = slot->pool;
    slot->number = ++pool->workers_started;
    slot->open = link_open(&slot->link, pool->options.in_process, (struct link_listener){ on_event, on_output, slot });
    if (!slot->open)
        replace_string(&pool->run->trouble, format_string("cannot start a worker: %s", strerror(errno)));
    return slot->open;
}

void slot_start(struct slot *slot, struct task task)
{
    struct pool *pool = slot->pool;
    struct result *result = task.job.result;
    replace_if_lost_while_idle(slot);
    slot->task = task;
    const struct target *target = task_target(&task, pool->run);
    if (target && target->given_up) {
        end_job(slot, ENDING_NOT_RUN, "not run: the driver has hung too often", 0);
        return;
    }
    if ((task.job.split && split_has_stopped(&task.job)) ||
        (!slot->open && (task.job.kind == JOB_FINISH || !open_slot(slot)))) {
        end_job(slot, ENDING_NOT_RUN, "", 0);
        return;
    }

    task_begin_try(&slot->task);
    slot->busy = true;
    for (size_t i = 0, open = open_slots(pool); i < MOST_WORKERS; i++)
        pool->slots[i].task.had_company |= open > 1;
    slot->said_done = false;
    slot->replayed_loss = NULL;
    slot->started = os_seconds();
    slot->waited = 0;
    if (task.job.split) {
        split_begin_try(&task.job);
    } else if (result) {
        buffer_clear(&result->log);
        buffer_clear(&result->details);
    }
    if (result && pool->options.on_start)
        pool->options.on_start(pool->options.data, result);
    link_send_job(&slot->link, &pool->settings, pool->options.timeout,
                  &(struct message){ .kind = task.job.kind,
                                     .place = task.job.place,
                                     .name = result ? result->name : "",
                                     .number = task.job.milliseconds,
                                     .bytes = &task.job.part,
                                     .size = sizeof task.job.part });
}

/* One that is idle has its context already, so the job need not wait for a new one. */
static struct slot *successor_of(struct slot *lost)
{
    for (struct slot *slot = lost->pool->slots + MOST_WORKERS; slot-- > lost->pool->slots;)
        if (slot->open && !slot->busy && !slot->is_stale)
            return slot;
    return lost;
}

/* The case itself builds the same probes again, and tells what is wrong with them. */
static void give_up_build_ahead(struct slot *slot, struct loss *loss, bool may_be_the_load)
{
    task_doubt_loss(&slot->task, loss, may_be_the_load || loss->rule != &rule_crash ? &rule_worker_lost : &rule_crash);
    split_stop_building_ahead(&slot->task.job);
    slot_close(slot);
    end_job(slot, ENDING_LOST, "", 0);
}

static void lose_worker(struct slot *slot, const struct rule *rule, const char *how)
{
    struct task *task = &slot->task;
    bool was_killed = rule == &rule_crash && child_was_killed(slot->link.child);
    bool may_be_the_load =
        task->had_company && task->job.result && !slot->replayed_loss && (rule == &rule_timeout || was_killed);
    struct loss loss = end_worker(slot, rule, how);
    may_be_the_load = may_be_the_load && !loss_is_known(slot->pool->run, slot->pool->options.baseline, task->job.result,
                                                        task->job.place, &loss);
    end_try(slot);
    if (task->job.split && task->job.part.builds_ahead && loss.trail.isolated.tentative) {
        give_up_build_ahead(slot, &loss, may_be_the_load);
        return;
    }
    if (may_be_the_load) {
        task_doubt_held(task);
        task_doubt_loss(task, &loss, was_killed ? &rule_worker_lost : NULL);
        slot_close(slot);
        try_again_alone(slot, TRY_ALONE_NOW);
        return;
    }
    if (!loss.trail.started && rule == &rule_crash) {
        replace_string(&slot->pool->run->trouble,
                       format_string("a worker %s before it began. %s", how, loss.last_output));
        slot_close(slot);
        end_job(slot, ENDING_NOT_RUN, "", 0);
        return;
    }

    take_loss(slot, &loss);
    slot_close(slot);
    if (!loss.will_retry)
        end_job(slot, ENDING_LOST, "its worker was lost", loss.trail.checks);
    else if (slot->pool->one_at_a_time)
        try_again_alone(slot, TRY_ALONE_NOW);
    else
        slot_start(successor_of(slot), *task);
}

void slot_attend(struct slot *slot)
{
    double timeout = slot->pool->options.timeout;
    /* In this order, all that a worker said before its end has been read when the end is judged. */
    const char *ending = child_ending(slot->link.child);
    link_receive(&slot->link);
    if (!slot->busy)
        return; /* if it has died since, its next job finds that out */
    if (slot->link.trail->progress_at > slot->progress_at) {
        slot->progress_at = slot->link.trail->progress_at;
        slot->waited = 0;
    }

    char how[96];
    if (slot->replayed_loss) {
        lose_worker(slot, slot->replayed_loss, slot->replayed_how);
    } else if (ending && slot->said_done && child_ended_well(slot->link.child)) {
        end_try(slot);
        slot_close(slot);
        end_job(slot, ENDING_RAN, "", 0);
    } else if (ending || slot->link.corrupt) {
        snprintf(how, sizeof how, "%s", ending ? ending : "had its link to the supervisor overwritten");
        lose_worker(slot, &rule_crash, how);
    } else if (slot->link.output_size > MOST_OUTPUT) {
        snprintf(how, sizeof how, "printed more than %d MiB", MOST_OUTPUT >> 20);
        lose_worker(slot, &rule_output_flood, how);
    } else if (slot->waited > timeout) {
        snprintf(how, sizeof how, "was stopped after %g s", timeout);
        lose_worker(slot, &rule_timeout, how);
    }
}
