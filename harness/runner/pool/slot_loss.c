/* What the loss of a worker leaves in the run, and what later workers are told of it. */
#include "pool_state.h"

#include "catalog.h"
#include "hangs.h"
#include "matching.h"
#include "process.h"

/* A job is repeated around each step that loses a worker, until this much has been spent on it. */
enum { MOST_CRASHES = 400, MOST_HANGS = 8, MOST_STRAYS = 2 };

struct loss end_worker(struct slot *slot, const struct rule *rule, const char *how)
{
    /* Copied first: a worker that is only slow goes on until it is killed. */
    struct loss loss = { .rule = rule, .how = how, .trail = *slot->link.trail };
    child_kill(slot->link.child);
    loss.last_output = link_last_output(&slot->link);
    if (slot->pool->options.recording) {
        struct loss_account account = account_for_loss(&loss);
        recording_take_loss(slot->pool->options.recording, rule->id, account.subject);
        free(account.actual);
    }
    struct capture *capture = slot->pool->options.capture;
    const struct captured_call *call = &loss.trail.captured;
    if (capture && loss.trail.started) {
        capture_add_loss(capture, *call, rule->id, how);
        message_encode(&slot->pool->settings,
                       &(struct message){ .kind = SET_FATAL_CALL, .bytes = call, .size = sizeof *call });
    }
    return loss;
}

/* Gives whether it found the test, and filed the crash there. The search is spared where the baseline knows the crash.
 */
static bool blame_earlier_test(struct slot *slot, struct loss *loss, struct pool_job running)
{
    struct pool *pool = slot->pool;
    if (!pool->options.find_cause || !slot->history.count || loss->rule != &rule_crash ||
        loss_is_known(pool->run, pool->options.baseline, running.result, running.place, loss))
        return false;
    struct result *cause = pool->options.find_cause(&(struct late_crash){
        pool->run, &pool->settings, pool->options.timeout, slot->history.items, slot->history.count, running });
    if (cause)
        record_late_crash(pool->run, cause, loss, running.kind == JOB_FINISH);
    return cause != NULL;
}

static bool is_worth_repeating(struct task *task, const struct loss *loss)
{
    bool within_budget = loss->rule == &rule_crash ? ++task->crashes < MOST_CRASHES
                                                   : ++task->hangs < MOST_HANGS || task->job.kind == JOB_DISCOVER;
    /* Workers that run side by side can each meet the same fatal step, so a repeat is no reason to give up. */
    if (loss->trail.isolated.has_begun)
        return within_budget && task->job.kind != JOB_FINISH;
    /* Outside a step there is nothing to avoid. But all that follows rests on these jobs, and the loss may not recur.
     */
    bool is_basic = task->job.kind == JOB_DISCOVER || task->job.kind == JOB_DESCRIBE || task->job.kind == JOB_CAPTURE;
    return is_basic && loss->rule == &rule_crash && ++task->strays < MOST_STRAYS;
}

static void avoid_step(struct pool *pool, const struct loss *loss, const char *subject)
{
    struct step_key key = step_key(&loss->trail.isolated);
    if (loss->trail.isolated.has_begun && string_map_add_new(&pool->avoided, key.text))
        message_encode(
            &pool->settings,
            &(struct message){ .kind = SET_AVOID, .text = key.text, .name = loss->rule->id, .subject = subject });
}

static bool may_be_on_drivers_thread(const struct slot *slot, const struct loss *loss)
{
    return starts_with(loss->how, "was killed") && !child_was_killed(slot->link.child) &&
           !loss->trail.crashed_in_own_call;
}

static void charge_hang(struct slot *slot, struct target *filed_at)
{
    const struct target *given_up = count_hang(filed_at, task_target(&slot->task, slot->pool->run));
    if (given_up)
        message_encode(&slot->pool->settings, &(struct message){ .kind = SET_GIVEN_UP, .place = given_up->place });
}

/* Too much work at once may be to blame, and is no error. But then a crash comes again when the step is repeated. */
static void take_tentative_loss(struct slot *slot, struct loss *loss)
{
    struct task *task = &slot->task;
    bool is_crash = loss->rule == &rule_crash;
    if (is_crash && string_map_add_new(&slot->pool->crashed_once, step_key(&loss->trail.isolated).text)) {
        task_doubt_loss(task, loss, loss->rule);
        return;
    }
    if (is_crash)
        task_explain_by(task, loss);
    task_doubt_loss(task, loss, &rule_worker_lost);
    avoid_step(slot->pool, loss, loss->trail.isolated.subject);
    struct target *target = task_target(task, slot->pool->run);
    if (!is_crash && target && target->new_hangs)
        charge_hang(slot, target);
}

void take_loss(struct slot *slot, struct loss *loss)
{
    struct pool *pool = slot->pool;
    struct task *task = &slot->task;
    bool may_be_late = task->job.kind == JOB_FINISH || (task->job.result && may_be_on_drivers_thread(slot, loss));
    if (may_be_late && blame_earlier_test(slot, loss, task->job)) {
        task_doubt_held(task);
        loss->will_retry = task->job.kind != JOB_FINISH;
        return;
    }

    loss->will_retry = !pool->options.repeats_nothing && is_worth_repeating(task, loss);
    if (loss->will_retry)
        task_doubt_held(task);
    task_record_held(task, pool->run);
    if (loss->will_retry && loss->trail.isolated.has_begun && loss->trail.isolated.tentative) {
        take_tentative_loss(slot, loss);
        return;
    }

    task_explain_by(task, loss);
    bool is_new_hang = loss->rule != &rule_crash && task->job.kind != JOB_FINISH && !slot->replayed_loss &&
                       !loss_is_known(pool->run, pool->options.baseline, task->job.result, task->job.place, loss);
    struct filed_loss filed = record_loss(pool->run, task->job.result, task->job.place, loss);
    avoid_step(pool, loss, filed.subject);
    if (is_new_hang && filed.holder)
        charge_hang(slot, filed.holder->target);
}

void take_idle_loss(struct slot *slot, const char *ending)
{
    struct loss loss = end_worker(slot, &rule_crash, ending);
    loss.will_retry = true;
    struct pool_job last = { .place = { 0, NOWHERE } };
    if (slot->history.count)
        last = slot->history.items[slot->history.count - 1].job;
    if (!blame_earlier_test(slot, &loss, (struct pool_job){ .place = last.place }))
        record_loss(slot->pool->run, last.result, last.place, &loss);
}
