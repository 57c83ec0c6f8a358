#include "task.h"

#include "catalog.h"
#include "matching.h"

#include <string.h>

HARNESS_RULE(worker_lost, .level = SHOULD, .spec = "api#valid-usage",
             .text = "Work that a driver does well in smaller parts, or with the machine to itself, should not end or "
                     "stall the process when it is done at once, or beside other work.");

enum { MOST_NOTES = 8 };

struct target *task_target(const struct task *task, const struct run *run)
{
    bool has_target = task->job.kind == JOB_TEST || task->job.kind == JOB_DESCRIBE || task->job.kind == JOB_CAPTURE;
    return has_target ? run_target(run, task->job.place) : NULL;
}

void task_begin_try(struct task *task)
{
    task->had_company = task->met_shortage = false;
    buffer_clear(&task->held);
}

bool task_holds_back(struct task *task, const struct message *event)
{
    task->met_shortage |= event->kind == EVENT_SHORTAGE && task->job.result;
    if (!task->met_shortage || (event->kind != EVENT_FINDING && event->kind != EVENT_BLOCKED) ||
        loss_rule(event->name) || task->held.size > MOST_HELD_BYTES)
        return false;
    message_encode(&task->held, event);
    return true;
}

static const struct rule *broken_rule(const struct message *event)
{
    return event->kind == EVENT_FINDING ? catalog_rule(event->name) : NULL;
}

static struct doubt *doubt_about(const struct task *task, const struct rule *rule, const char *subject)
{
    FOR_EACH (struct doubt, doubt, task->doubts)
        if (!doubt->function && doubt->rule == rule && strings_equal(doubt->subject, subject))
            return doubt;
    return NULL;
}

static void add_doubt(struct task *task, const struct rule *rule, const char *subject, const char *actual)
{
    if (task->doubts.count < MOST_NOTES && !doubt_about(task, rule, subject))
        array_push(task->doubts,
                   (struct doubt){ .subject = copy_string(subject), .actual = copy_string(actual), .rule = rule });
}

void task_doubt_held(struct task *task)
{
    struct message event;
    for (size_t at = 0; message_next(&task->held, &at, &event);)
        if (broken_rule(&event))
            add_doubt(task, broken_rule(&event), event.subject, event.actual);
    buffer_clear(&task->held);
}

void task_record_held(struct task *task, struct run *run)
{
    struct message event;
    for (size_t at = 0; message_next(&task->held, &at, &event);) {
        record_event(run, task->job.result, &event);
        struct doubt *doubt = broken_rule(&event) ? doubt_about(task, broken_rule(&event), event.subject) : NULL;
        if (doubt)
            doubt->explained = true;
    }
    buffer_clear(&task->held);
}

bool task_holds_only_known(const struct task *task, struct run *run, const struct baseline *baseline)
{
    struct message event;
    for (size_t at = 0; message_next(&task->held, &at, &event);)
        if (!broken_rule(&event) || !finding_is_known(run, baseline, task->job.result, broken_rule(&event), &event))
            return false;
    return true;
}

/* An error must come twice with no other worker running, so that the number of workers makes no difference. */
enum next_try task_judge_try(struct task *task, struct run *run, enum ending ending, const char *reason)
{
    bool is_unavailable = ending == ENDING_UNAVAILABLE;
    bool gave_up = task->met_shortage && (is_unavailable || ending == ENDING_SKIPPED || ending == ENDING_FAILED);
    bool found_any = false;
    bool found_error = false;
    bool in_set_up = false;
    struct message event;
    for (size_t at = 0; message_next(&task->held, &at, &event);) {
        const struct rule *rule = broken_rule(&event);
        found_any |= rule != NULL;
        found_error |= rule && rule->level == MUST;
        in_set_up |= rule && event.origin == FROM_CONTEXT_SETUP;
    }

    if (task->had_company ? !found_any && !gave_up : !found_error || task->failed_alone) {
        task_record_held(task, run);
        if (doubt_about(task, NULL, ending_name(ending)))
            doubt_about(task, NULL, ending_name(ending))->explained = true;
        return NO_MORE_TRIES;
    }
    task_doubt_held(task);
    if (gave_up)
        add_doubt(task, NULL, ending_name(ending), reason);
    task->failed_alone |= !task->had_company;
    /* A device in an exclusive mode serves one process only, so every other test would fail in the same way. */
    return task->had_company && (in_set_up || is_unavailable) ? TRY_ALONE_NOW : TRY_ALONE_AT_THE_END;
}

void task_doubt_loss(struct task *task, struct loss *loss, const struct rule *reported_as)
{
    struct loss_account account = account_for_loss(loss);
    array_push(task->doubts, (struct doubt){ copy_string(account.subject), account.actual, loss->rule,
                                             copy_string(account.function), .reported_as = reported_as });
}

/* A crash on one of the driver's threads may meet another call each time, so the latest loss need not name the same. */
void task_explain_by(struct task *task, struct loss *loss)
{
    struct loss_account account = account_for_loss(loss);
    struct doubt *latest = NULL;
    FOR_EACH (struct doubt, doubt, task->doubts) {
        if (!doubt->function || doubt->rule != loss->rule)
            continue;
        doubt->explained |= strings_equal(doubt->function, account.function);
        latest = doubt;
    }
    if (latest)
        latest->explained = true;
    free(account.actual);
}

static void report_doubt(const struct doubt *doubt, struct result *result, struct run *run)
{
    struct buffer text = { 0 };
    if (doubt->reported_as) {
        buffer_printf(&text, "%s:%d", __FILE__, __LINE__);
        record_event(run, result,
                     &(struct message){ .kind = EVENT_FINDING,
                                        .name = doubt->reported_as->id,
                                        .subject = doubt->subject,
                                        .expected = "the call to return, as it did in a later try",
                                        .actual = doubt->actual,
                                        .source = text.data });
    } else {
        buffer_printf(&text, "It was tried again alone. An earlier try gave %s%s%s: %s\n",
                      doubt->rule ? doubt->rule->id : "", doubt->rule ? "/" : "", doubt->subject, doubt->actual);
        add_to_log(&result->log, text.data, text.size);
    }
    buffer_free(&text);
}

void task_end(struct task *task, struct run *run)
{
    FOR_EACH (struct doubt, doubt, task->doubts) {
        if (!doubt->explained && task->job.result)
            report_doubt(doubt, task->job.result, run);
        free(doubt->subject);
        free(doubt->actual);
        free(doubt->function);
    }
    array_free(task->doubts);
    buffer_free(&task->held);
}
