#include "clconform/outcomes.h"

#include "last_calls.h"
#include "notes.h"
#include "records.h"
#include "state.h"

struct test_outcome outcome_of_code_(cl_int code)
{
    if (code == CL_SUCCESS) {
        report_pass(&rule_call_succeeds, last_call(), (struct filing){ 0 });
        return OUTCOME_OK;
    }
    const char *call = call_that_gave(code);
    struct test_outcome outcome = FAILED_WITH(code, "%s from %s", error_text(code), call);
    outcome.call = call;
    return outcome;
}

struct test_outcome excuse_lack_of_resources_(struct test_outcome outcome)
{
    if (outcome.kind == OUTCOME_FAILED && is_out_of_resources(outcome.error))
        outcome.kind = OUTCOME_UNPROVEN;
    return outcome;
}

/* A custom device may give an error of its own for whatever it does not support. */
static bool is_custom_error(cl_int code)
{
    const struct full_record *tested = records_at(worker.job.place);
    return code != CL_SUCCESS && tested && tested->public.device &&
           (device_type(tested->public.device) & CL_DEVICE_TYPE_CUSTOM);
}

bool end_outcome_step_(const struct rule *rule, const char *subject, const char *step, struct test_outcome outcome,
                       const char *file, int line)
{
    step_end();
    if (outcome.kind == OUTCOME_SUCCEEDED) {
        check_passed(rule, subject);
    } else if (outcome.kind == OUTCOME_SKIPPED) {
        log_detail("%s: %s was not tried: %s", subject, step, outcome.seen);
        report_lack(outcome.seen);
    } else if (outcome.error != CL_BLOCKED) {
        bool legal = outcome.kind == OUTCOME_UNPROVEN || is_custom_error(outcome.error);
        check_failed(legal ? &rule_claim_unproven : rule, subject, step, outcome.seen, file, line);
    }
    return outcome.kind == OUTCOME_SUCCEEDED;
}

bool check_prerequisite_outcome(struct test_outcome outcome, const char *doing, const char *file, int line)
{
    if (outcome.kind == OUTCOME_SUCCEEDED)
        return check_prerequisite(CL_SUCCESS, doing, file, line);
    if (outcome.error == CL_BLOCKED)
        return false;
    const char *subject = outcome.call ? outcome.call : worker.job.test->name;
    bool legal = outcome.kind != OUTCOME_FAILED || is_custom_error(outcome.error);
    if (outcome.kind != OUTCOME_SKIPPED)
        check_failed(legal ? &rule_claim_unproven : &rule_call_succeeds, subject, text("CL_SUCCESS (%s)", doing),
                     outcome.seen, file, line);
    if (legal)
        report_lack(outcome.seen);
    return false;
}

struct refusal_ refusal_of_code_(cl_int code)
{
    return (struct refusal_){ .code = code };
}

struct refusal_ same_refusal_(struct refusal_ refusal)
{
    return refusal;
}

struct refusal_ refusal_of_creation_(const void *object, const cl_int *code)
{
    return (struct refusal_){ .code = *code, .with_object = object != NULL };
}

struct refusal_ refusal_of_excess_(struct refusal_ refusal)
{
    refusal.asks_too_much = true;
    return refusal;
}

bool begin_refusal_step_(const char *subject, const char *situation)
{
    if (!step_begin(subject, situation))
        return false;
    worker.trail->isolated.expects_refusal = true;
    NOTE(NOTE_MISUSE);
    return true;
}

bool end_refusal_step_(const struct rule *rule, const char *subject, const char *situation, struct refusal_ refusal,
                       const cl_int *allowed, const char *file, int line)
{
    step_end();
    cl_int code = refusal.code;
    if (code == CL_BLOCKED)
        return false;
    size_t count = 0;
    bool listed = false;
    for (; allowed[count] != CL_SUCCESS; count++)
        listed |= allowed[count] == code;
    if (!listed && ((refusal.asks_too_much && is_out_of_resources(code)) || is_custom_error(code)))
        return check_error_among(&rule_claim_unproven, subject, situation, code, allowed, count, file, line);
    if (code == CL_SUCCESS)
        return check_error_among(rule, subject, situation, code, allowed, count, file, line);

    /* Each has an id of its own, so that a baseline which accepts a wrong code does not accept a success too. */
    check_passed(rule, subject);
    if (refusal.with_object)
        check_failed(rule, text("%s:object", subject), text("NULL for %s", situation), "an object with the error", file,
                     line);
    else
        check_passed(rule, text("%s:object", subject));
    return check_error_among(rule, text("%s:code", subject), situation, code, allowed, count, file, line);
}
