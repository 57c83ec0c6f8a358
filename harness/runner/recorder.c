#include "recorder.h"

#include "acceptance.h"
#include "catalog.h"
#include "escape.h"
#include "impact.h"
#include "info.h"
#include "trace.h"

#include <string.h>

/* A finding can come before its platform is announced, and even when there is no list of platforms. */
static struct target *target_for_finding(struct run *run, struct place place)
{
    if (run_target(run, place))
        return run_target(run, place);
    struct target *platform = run_target(run, (struct place){ place.platform, NOWHERE });
    if (!platform && (platform = run_add_target(run, (struct place){ place.platform, NOWHERE })) != NULL)
        platform->devices_unknown = true;
    return platform;
}

/* The test under which a finding outside any test is filed, and where. Either may be NULL. */
static const struct test *owner_of(struct run *run, const struct message *event, struct target **target)
{
    *target = target_for_finding(run, event->place);
    bool on_device = *target && (*target)->platform;
    enum finding_origin otherwise = on_device ? FROM_READING_ANSWERS : FROM_DISCOVERY;
    const struct test *owner = catalog_owner(event->origin == FROM_TEST ? otherwise : event->origin, on_device);
    if (owner)
        return owner;
    *target = on_device ? (*target)->platform : *target;
    return catalog_owner(FROM_DISCOVERY, false);
}

/* Gives the case that holds the finding, or NULL. */
static struct result *file_finding(struct run *run, struct result *result, const struct rule *rule,
                                   const struct message *event)
{
    if (event->origin == FROM_TEST && result) {
        result_add_finding(result, rule, event);
        return result;
    }
    struct target *target;
    const struct test *owner = owner_of(run, event, &target);
    struct result *holder = target && owner ? target_add_result(target, owner) : NULL;
    if (holder)
        result_add_finding(holder, rule, event);
    else if (!run->trouble)
        run->trouble = format_string("no test can hold a finding of the rule %s", rule->id);
    return holder;
}

static void record_target(struct run *run, const struct message *event)
{
    struct target *target = run_add_target(run, event->place);
    if (target && target->platform)
        target->is_default = event->number != 0;
    else if (target)
        target->devices_unknown = event->number != 0;
}

static void record_answer(struct target *target, const struct message *event)
{
    const struct query *query = registry_query(target->platform ? OF_DEVICE : OF_PLATFORM, (cl_uint)event->number);
    if (query && event->kind == EVENT_ANSWER)
        target_set_answer(target, query, event->bytes, event->size);
    else if (query)
        target_set_refusal(target, query, event->text);
}

static void record_id(struct result *result, struct target *target, const struct message *event)
{
    char *id = finding_id(event->name, event->subject);
    if (event->kind == EVENT_BLOCKED && result)
        result_add_blocker(result, id, target ? target : result->target);
    else if (event->kind == EVENT_PASSED && event->origin != FROM_TEST && target)
        string_map_add_new(&target->passed, id);
    else if (event->kind == EVENT_PASSED && result)
        string_map_add_new(&result->passed, id);
    free(id);
}

void record_event(struct run *run, struct result *result, const struct message *event)
{
    struct target *target = run_target(run, event->place);
    if (event->kind == EVENT_TARGET)
        record_target(run, event);
    else if ((event->kind == EVENT_ANSWER || event->kind == EVENT_REFUSAL) && target)
        record_answer(target, event);
    else if (event->kind == EVENT_FINDING && catalog_rule(event->name))
        file_finding(run, result, catalog_rule(event->name), event);
    else if ((event->kind == EVENT_BLOCKED || event->kind == EVENT_PASSED) && catalog_rule(event->name))
        record_id(result, target, event);
    else if (event->kind == EVENT_EXERCISED && result)
        string_map_add_new(&result->exercised, event->name);
    else if (event->kind == EVENT_MINIMUM && result && json_object_get(result->target->info, event->name))
        json_object_set_new(result->target->minimums, event->name, json_integer(event->number));
    else if (event->kind == EVENT_IMAGE_FORMATS && result)
        target_set_image_formats(result->target, event->name, event->text);
    else if (event->kind == EVENT_LOG && result)
        add_to_log(event->number ? &result->details : &result->log, event->text, strlen(event->text));
    else if (event->kind == EVENT_FATAL && !run->trouble)
        run->trouble = copy_escaped(event->text, LONGEST_MESSAGE_STRING, ESCAPE_INVALID);
}

#define TERMINATE(array) ((array)[sizeof(array) - 1] = '\0')

/* A call in progress before one that has returned. Of several, a crash is likeliest in the latest, and a hang is
   best named by the earliest. NULL if there has been none. */
static const struct trail_call *guilty_call(struct loss *loss)
{
    const struct trail_call *failing = NULL;
    for (struct trail_call *call = loss->trail.calls; call < loss->trail.calls + TRAIL_THREADS; call++) {
        TERMINATE(call->function);
        TERMINATE(call->subject);
        if (!call->function[0] || (failing && failing->in_progress && !call->in_progress))
            continue;
        bool prefer_earliest = call->in_progress && loss->rule == &rule_timeout;
        if (!failing || (call->in_progress && !failing->in_progress) ||
            (call->order < failing->order) == prefer_earliest)
            failing = call;
    }
    return failing;
}

struct loss_account account_for_loss(struct loss *loss)
{
    struct trail_step *isolated = &loss->trail.isolated;
    TERMINATE(isolated->subject);
    TERMINATE(isolated->step);
    const struct trail_call *call = guilty_call(loss);
    bool in_step = isolated->has_begun && isolated->origin <= FROM_REQUIRE_OPTION;
    const char *subject = in_step ? isolated->subject : call ? call->subject : "start-up";

    struct buffer actual = { 0 };
    buffer_printf(&actual, "the process %s", loss->how);
    if (call)
        buffer_printf(&actual, " %s %s", call->in_progress ? "in" : "after", call->function);
    if (call && strcmp(call->function, subject) != 0)
        buffer_printf(&actual, ", for %s", subject);
    if (in_step && isolated->step[0])
        buffer_printf(&actual, " (%s)", isolated->step);
    if (*loss->last_output)
        buffer_printf(&actual, "; its last output was: %s", loss->last_output);
    if (in_step) {
        loss->subject = loss_subject(isolated, call && call->in_progress ? call->function : NULL);
        subject = loss->subject.text;
    }
    return (struct loss_account){ subject, call ? call->function : "", buffer_take(&actual), in_step };
}

static struct message loss_event(const struct loss *loss, struct loss_account account, struct place job_place)
{
    static char source[sizeof __FILE__ + 16];
    snprintf(source, sizeof source, "%s:%d", __FILE__, __LINE__);
    const struct trail_step *isolated = &loss->trail.isolated;
    return (struct message){ .place = account.in_step ? isolated->place : job_place,
                             .origin = account.in_step ? (enum finding_origin)isolated->origin : FROM_TEST,
                             .subject = account.subject,
                             .expected = account.in_step && isolated->expects_refusal ? EXPECTED_OF_WRONG_CALL
                                                                                      : "the call to return",
                             .actual = account.actual,
                             .source = source };
}

struct filed_loss record_loss(struct run *run, struct result *result, struct place job_place, struct loss *loss)
{
    struct loss_account account = account_for_loss(loss);
    struct message event = loss_event(loss, account, job_place);
    struct result *holder = file_finding(run, result, loss->rule, &event);
    free(account.actual);
    if (!holder)
        return (struct filed_loss){ NULL, account.subject };

    holder->target->holds_stray_loss |= !account.in_step;
    char *id = finding_id(loss->rule->id, account.subject);
    /* A test that runs again is blocked once more if it needs what was lost. */
    if (result && !loss->will_retry)
        result_add_blocker(result, id, holder->target);
    struct finding *finding = result_finding(holder, id);
    free(id);
    if (finding && !finding->calls.count && !run->replay) {
        finding->calls = last_calls_in(&loss->trail);
        string_list_free(&finding->backtrace);
        finding->backtrace = backtrace_in(&loss->trail);
    }
    return (struct filed_loss){ holder, account.subject };
}

void record_late_crash(struct run *run, struct result *cause, struct loss *loss, bool at_the_end)
{
    struct loss_account account = account_for_loss(loss);
    if (!at_the_end) {
        account.subject = "after_the_test";
        replace_string(&account.actual, format_string("the process %s after this test had ended", loss->how));
    }
    account.in_step = false;
    char *actual =
        format_string("%s; in a new worker this test alone brings that about, and the others do not", account.actual);
    replace_string(&account.actual, actual);
    struct message event = loss_event(loss, account, cause->target->place);
    event.expected = "the process to go on";
    file_finding(run, cause, loss->rule, &event);
    free(account.actual);
}

bool finding_is_known(struct run *run, const struct baseline *baseline, struct result *result, const struct rule *rule,
                      const struct message *event)
{
    struct result stand_in = { 0 };
    if (event->origin != FROM_TEST || !result) {
        stand_in.test = owner_of(run, event, &stand_in.target);
        stand_in.name = stand_in.test ? copy_string(stand_in.test->name) : NULL;
        result = &stand_in;
    }
    struct finding finding = finding_from(rule, event);
    bool is_known = baseline && result->name && result->target && baseline_acceptance(baseline, result, &finding, NULL);
    finding_free(&finding);
    free(stand_in.name);
    return is_known;
}

bool loss_is_known(struct run *run, const struct baseline *baseline, struct result *result, struct place job_place,
                   struct loss *loss)
{
    struct loss_account account = account_for_loss(loss);
    struct message event = loss_event(loss, account, job_place);
    bool is_known = finding_is_known(run, baseline, result, loss->rule, &event);
    free(account.actual);
    return is_known;
}
