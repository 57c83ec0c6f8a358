#include "attempts.h"

#include "allocate.h"
#include "catalog.h"
#include "clconform/calls.h"
#include "clconform/checks.h"
#include "os.h"
#include "os_threads.h"

#include <stdio.h>
#include <string.h>

struct loss {
    char *rule;
    char *subject;
};

static ARRAY_OF(struct loss) losses;
static struct string_map loss_by_key;
static ARRAY_OF(struct trail_attempt) enclosing_attempts;
static uint64_t call_count;
static size_t thread_count;
static bool spans_tests; /* of the attempt that is beginning */

static THREAD_LOCAL struct trail_call *own_call;
static THREAD_LOCAL char own_subject[TRAIL_NAME_SIZE];
static THREAD_LOCAL bool call_is_unjudged;

static void copy_into(char *field, size_t size, const char *string)
{
    size_t length = strlen(string);
    length = length < size ? length : size - 1;
    memmove(field, string, length);
    field[length] = '\0';
}

static void report_survival(const char *subject, struct filing filing)
{
    report_pass(&rule_crash, subject, filing);
    report_pass(&rule_timeout, subject, filing);
    report_pass(&rule_output_flood, subject, filing);
}

void set_current_subject(const char *subject)
{
    copy_into(own_subject, sizeof own_subject, subject);
}

const char *current_subject(void)
{
    return own_subject[0] || !worker.job.test ? own_subject : worker.job.test->name;
}

bool take_unjudged_call(void)
{
    bool unjudged = call_is_unjudged;
    call_is_unjudged = false;
    return unjudged;
}

void call_enter_quietly(const char *function)
{
    worker_lock();
    /* The first thread keeps its slot. Later ones, of which tests start any number, take turns with the rest. */
    if (!own_call) {
        own_call = &worker.trail->calls[thread_count ? 1 + (thread_count - 1) % (TRAIL_THREADS - 1) : 0];
        thread_count++;
    }
    copy_into(own_call->function, sizeof own_call->function, function);
    copy_into(own_call->subject, sizeof own_call->subject, function);
    own_call->order = ++call_count;
    own_call->in_progress = true;
    worker_unlock();
}

void call_enter(const char *function)
{
    call_enter_quietly(function);
    set_current_subject(function);
    call_is_unjudged = true;
}

void call_set_subject(const char *subject)
{
    worker_lock();
    copy_into(own_call->subject, sizeof own_call->subject, subject);
    worker_unlock();
    set_current_subject(subject);
}

void call_leave(void)
{
    worker_lock();
    own_call->in_progress = false;
    if (!worker.trail->attempt.key[0])
        report_survival(own_call->subject, (struct filing){ 0 });
    worker_unlock();
}

void attempts_avoid(const char *key, const char *rule, const char *subject)
{
    string_map_add(&loss_by_key, key, losses.count);
    array_push(losses, (struct loss){ copy_string(rule), copy_string(subject) });
}

static const struct loss *describe_attempt(struct trail_attempt *attempt, struct filing filing, const char *subject,
                                           const char *step)
{
    bool is_tests_own = filing.host == HOSTS_NOTHING;
    attempt->place = is_tests_own ? worker.job.place : filing.place;
    attempt->host = filing.host;
    copy_into(attempt->subject, sizeof attempt->subject, subject);
    copy_into(attempt->step, sizeof attempt->step, step);
    snprintf(attempt->key, sizeof attempt->key, "%d:%d %.64s %s %s", attempt->place.platform, attempt->place.device,
             is_tests_own && worker.job.test && !spans_tests ? worker.job.test->name : "", attempt->subject,
             attempt->step);
    const struct string_map_entry *entry = string_map_find(&loss_by_key, attempt->key);
    return entry ? &losses.items[entry->value] : NULL;
}

bool attempt_is_avoided(struct filing filing, const char *subject, const char *step)
{
    struct trail_attempt attempt;
    return losses.count && describe_attempt(&attempt, filing, subject, step);
}

bool attempt_begin_for(struct filing filing, const char *subject, const char *step)
{
    struct trail_attempt attempt = { 0 };
    const struct loss *loss = describe_attempt(&attempt, filing, subject, step);
    if (loss) {
        report_blocked(loss->rule, loss->subject, attempt.place);
        return false;
    }
    worker_lock();
    array_push(enclosing_attempts, worker.trail->attempt);
    worker.trail->attempt = attempt;
    worker_unlock();
    return true;
}

bool attempt_begin(const char *subject, const char *step)
{
    return attempt_begin_for((struct filing){ 0 }, subject, step);
}

bool attempt_begin_tentatively(const char *subject, const char *step)
{
    if (attempt_is_avoided((struct filing){ 0 }, subject, step) || !attempt_begin(subject, step))
        return false;
    worker.trail->attempt.tentative = true;
    return true;
}

bool attempt_begin_shared(const char *subject, const char *step)
{
    spans_tests = true;
    bool began = attempt_begin(subject, step);
    spans_tests = false;
    return began;
}

void attempt_end(void)
{
    worker_lock();
    struct trail_attempt *attempt = &worker.trail->attempt;
    if (enclosing_attempts.count) {
        report_survival(attempt->subject, (struct filing){ attempt->place, (enum host)attempt->host });
        *attempt = enclosing_attempts.items[--enclosing_attempts.count];
    }
    worker_unlock();
}

void attempts_reset(void)
{
    while (enclosing_attempts.count)
        attempt_end();
    own_subject[0] = '\0';
    call_is_unjudged = false;
}

void note_progress(void)
{
    worker.trail->progress_at = os_seconds();
}

double host_seconds(void)
{
    return os_seconds();
}
