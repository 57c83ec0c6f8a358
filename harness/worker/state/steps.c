#include "steps.h"

#include "allocate.h"
#include "backtrace.h"
#include "catalog.h"
#include "clconform/calls.h"
#include "early_end.h"
#include "last_calls.h"
#include "notes.h"
#include "os.h"
#include "os_threads.h"
#include "watched.h"

struct loss {
    char *rule;
    char *subject;
};

static ARRAY_OF(struct loss) losses;
static struct string_map loss_by_key;
static ARRAY_OF(struct trail_step) enclosing_steps;
static uint64_t call_count;
static size_t thread_count;
static bool spans_tests; /* of the step that is beginning */

static THREAD_LOCAL struct trail_call *own_call;

static void report_survival(const char *subject, struct filing filing)
{
    report_pass(&rule_crash, subject, filing);
    report_pass(&rule_timeout, subject, filing);
    report_pass(&rule_output_flood, subject, filing);
}

static bool survival_is_watched(const char *subject)
{
    return pass_is_watched(&rule_crash, subject) || pass_is_watched(&rule_timeout, subject) ||
           pass_is_watched(&rule_output_flood, subject);
}

static void report_step_survival(const char *function)
{
    const struct trail_step *isolated = &worker.trail->isolated;
    if (isolated->is_tests_own && survival_is_watched(isolated->subject))
        report_survival(loss_subject(isolated, function).text, (struct filing){ 0 });
}

void trail_mark_call(const char *function, const char *subject)
{
    worker_lock();
    /* The first thread keeps its slot. Later ones, of which tests start any number, take turns with the rest. */
    if (!own_call) {
        own_call = &worker.trail->calls[thread_count ? 1 + (thread_count - 1) % (TRAIL_THREADS - 1) : 0];
        thread_count++;
    }
    copy_into(own_call->function, sizeof own_call->function, function);
    copy_into(own_call->subject, sizeof own_call->subject, subject);
    own_call->order = ++call_count;
    own_call->in_progress = true;
    worker_unlock();
}

void trail_mark_crash(void)
{
    worker.trail->crashed_in_own_call = own_call && own_call->in_progress;
    backtrace_write(worker.trail->backtrace, sizeof worker.trail->backtrace);
}

void call_enter_for(const char *function, const char *subject)
{
    hold_early_end();
    trail_mark_call(function, subject);
}

void call_enter_quietly(const char *function)
{
    call_enter_for(function, function);
}

void call_enter(const char *function)
{
    call_enter_quietly(function);
    note_call(function, CODE_UNKNOWN);
    NOTE(NOTE_UNSEEN, .name = function);
}

void call_leave(void)
{
    allow_early_end();
    worker_lock();
    own_call->in_progress = false;
    if (!worker.trail->isolated.has_begun)
        report_survival(own_call->subject, (struct filing){ 0 });
    else if (loss_subject_adds(&worker.trail->isolated, own_call->function))
        report_step_survival(own_call->function);
    worker_unlock();
}

void steps_avoid(const char *key, const char *rule, const char *subject)
{
    string_map_add(&loss_by_key, key, losses.count);
    array_push(losses, (struct loss){ copy_string(rule), copy_string(subject) });
}

static const struct loss *describe_step(struct trail_step *isolated, struct filing filing, const char *subject,
                                        const char *step)
{
    bool is_tests_own = filing.origin == FROM_TEST;
    isolated->place = is_tests_own ? worker.job.place : filing.place;
    isolated->origin = filing.origin;
    copy_into(isolated->subject, sizeof isolated->subject, subject);
    copy_into(isolated->step, sizeof isolated->step, step);
    copy_into(isolated->test, sizeof isolated->test,
              is_tests_own && worker.job.test && !spans_tests ? worker.job.test->name : "");
    isolated->has_begun = true;
    const struct string_map_entry *entry = losses.count ? string_map_find(&loss_by_key, step_key(isolated).text) : NULL;
    return entry ? &losses.items[entry->value] : NULL;
}

bool step_is_avoided(struct filing filing, const char *subject, const char *step)
{
    struct trail_step isolated;
    return losses.count && describe_step(&isolated, filing, subject, step);
}

static bool begin(struct filing filing, const char *subject, const char *step, enum step_kind kind)
{
    struct trail_step isolated = { 0 };
    const struct loss *loss = describe_step(&isolated, filing, subject, step);
    if (loss) {
        report_blocked(loss->rule, loss->subject, isolated.place);
        return false;
    }
    isolated.is_tests_own = kind == STEP_OF_TEST;
    NOTE(NOTE_STEP_BEGIN, .name = subject, .number = kind);
    worker_lock();
    array_push(enclosing_steps, worker.trail->isolated);
    worker.trail->isolated = isolated;
    worker_unlock();
    return true;
}

bool step_begin_for(struct filing filing, const char *subject, const char *step)
{
    return begin(filing, subject, step, STEP_OF_HARNESS);
}

bool step_begin(const char *subject, const char *step)
{
    return begin((struct filing){ 0 }, subject, step, STEP_OF_TEST);
}

bool step_begin_tentatively(const char *subject, const char *step)
{
    if (step_is_avoided((struct filing){ 0 }, subject, step) || !step_begin(subject, step))
        return false;
    worker.trail->isolated.tentative = true;
    return true;
}

bool step_begin_shared(const char *subject, const char *step)
{
    spans_tests = true;
    bool began = step_begin(subject, step);
    spans_tests = false;
    return began;
}

void step_end(void)
{
    worker_lock();
    struct trail_step *isolated = &worker.trail->isolated;
    if (enclosing_steps.count) {
        report_survival(isolated->subject, (struct filing){ isolated->place, (enum finding_origin)isolated->origin });
        report_step_survival(NULL);
        NOTE(NOTE_STEP_END);
        *isolated = enclosing_steps.items[--enclosing_steps.count];
    }
    worker_unlock();
}

void steps_reset(void)
{
    while (enclosing_steps.count)
        step_end();
    forget_calls();
}

void note_progress(void)
{
    worker.trail->progress_at = os_seconds();
}

double host_seconds(void)
{
    return os_seconds();
}
