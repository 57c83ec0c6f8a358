#include "clconform/checks.h"

#include "clconform/registry.h"
#include "early_end.h"
#include "last_calls.h"
#include "notes.h"
#include "scratch.h"
#include "state.h"

bool is_out_of_resources(cl_int error)
{
    return error == CL_OUT_OF_RESOURCES || error == CL_OUT_OF_HOST_MEMORY || error == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

const struct rule *rule_after_error(const struct rule *rule, cl_int error)
{
    return is_out_of_resources(error) ? &rule_claim_unproven : rule;
}

void check_passed(const struct rule *rule, const char *subject)
{
    end_test_if_cut_short();
    count_check();
    report_pass(rule, subject, (struct filing){ 0 });
    if (rule != &rule_call_succeeds)
        NOTE(NOTE_CHECK);
}

void check_failed(const struct rule *rule, const char *subject, const char *expected, const char *actual,
                  const char *file, int line)
{
    end_test_if_cut_short();
    count_check();
    report_failure(&(struct failure){ rule, subject, expected, actual, file, line }, (struct filing){ 0 });
    NOTE(NOTE_CHECK);
}

bool check_error_among(const struct rule *rule, const char *subject, const char *situation, cl_int code,
                       const cl_int *allowed, size_t allowed_count, const char *file, int line)
{
    if (code == CL_BLOCKED)
        return false;
    for (size_t i = 0; i < allowed_count; i++) {
        if (code == allowed[i]) {
            check_passed(rule, subject);
            return true;
        }
    }
    struct buffer expected = { 0 };
    for (size_t i = 0; i < allowed_count; i++)
        if (!i || allowed[i] != allowed[i - 1]) /* a caller may repeat a code where a second applies only at times */
            buffer_add_item(&expected, " or ", error_text(allowed[i]));
    buffer_printf(&expected, " for %s", situation);
    check_failed(rule, subject, kept_until_test_ends(&expected), error_text(code), file, line);
    return false;
}

bool check_prerequisite(cl_int code, const char *doing, const char *file, int line)
{
    /* Reading a cached answer proves nothing, so that alone does not make a test green. */
    bool called_driver = take_unjudged_call();
    if (code == CL_SUCCESS && called_driver)
        check_passed(&rule_call_succeeds, last_call());
    else if (code != CL_SUCCESS && code != CL_BLOCKED)
        check_failed(&rule_call_succeeds, call_that_gave(code), text("CL_SUCCESS (%s)", doing), error_text(code), file,
                     line);
    return code == CL_SUCCESS;
}

void note_exercised(const char *extension)
{
    event_queue(&(struct message){ .kind = EVENT_EXERCISED, .name = extension });
}

void note_minimum(cl_uint query, cl_ulong minimum)
{
    const struct query *known = registry_query(OF_DEVICE, query);
    if (known)
        event_queue(&(struct message){ .kind = EVENT_MINIMUM, .name = known->name, .number = (int64_t)minimum });
}
