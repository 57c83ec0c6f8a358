#include "impact.h"

#include "catalog.h"
#include "matching.h"
#include "values.h"

#include <string.h>

#define RULE_IS(...) glob_among((const char *const[]){ __VA_ARGS__, NULL }, finding->rule)

static bool begins_with_error(const char *text)
{
    return error_name_length(text) && !starts_with(text, "CL_SUCCESS");
}

/* One rule often covers both a valid call and a wrong one, so the failed check counts for more than the rule's name. */
enum impact impact_of(const struct finding *finding, const struct test *test)
{
    const struct rule *rule = catalog_rule(finding->rule);
    if (rule && rule->impact)
        return rule->impact;
    if (rule_means_lost_worker(rule))
        return strings_equal(finding->expected, EXPECTED_OF_WRONG_CALL) ? IMPACT_MISUSE : IMPACT_BREAKS;
    if (RULE_IS("claim_unproven", "device_ids_not_found", "context_null_with_error", "*_failed_event_*"))
        return IMPACT_MISLEADS;
    if (begins_with_error(finding->expected) && !strstr(finding->expected, "CL_SUCCESS"))
        return IMPACT_MISUSE;
    /* A valid program may ask about a capability that is absent. */
    if (RULE_IS("*_unclear") || (RULE_IS("absent_capability_refused") && !error_name_length(finding->actual) &&
                                 !starts_with(finding->expected, "NULL for")))
        return IMPACT_MISLEADS;
    if (RULE_IS("query_null_value_ignored"))
        return IMPACT_MISUSE;
    if (starts_with(finding->expected, "CL_SUCCESS") && begins_with_error(finding->actual))
        return IMPACT_BREAKS;
    if (RULE_IS("*_refused", "*_enforced", "*_errors", "*_invalid_*", "*_bad_*", "*_short_buffer", "*_not_offered",
                "*refused_*", "*_one_handle", "*_one_export_type", "*_needs_handle", "*_needs_sync_fd"))
        return IMPACT_MISUSE;
    if (begins_with_error(finding->actual) || RULE_IS("*_in_bounds", "*_function_present"))
        return IMPACT_BREAKS;
    bool is_about_an_answer =
        RULE_IS("*query*", "*_info", "*_info_*", "*_value", "*_protocol", "*_answer*", "*macro*", "*_names_*",
                "*_count*", "*_listed", "*_agree", "*_kept", "*_required", "*_within_*", "*_like_*", "*_covered",
                "*_outputs", "*_handle_size", "*_immutable", "*_times_*", "context_of_type", "*_payload_reset");
    return is_about_an_answer || (test && test->queries_only) ? IMPACT_MISLEADS : IMPACT_BREAKS;
}

const char *impact_name(enum impact impact)
{
    static const char *const names[] = { "", "breaks", "misleads", "misuse" };
    return names[impact];
}
