#include "diff_tests.h"

#include "matching.h"

bool test_ran(const struct result *result)
{
    if (!result || !result->selected || result->status == STATUS_SKIP)
        return false;
    return result->status == STATUS_PASS || (result->ending != ENDING_NOT_RUN && result->ending != ENDING_SKIPPED &&
                                             result->ending != ENDING_UNSUPPORTED);
}

static bool lost_its_worker(const struct result *result)
{
    return result->status == STATUS_CRASH || result->status == STATUS_TIMEOUT;
}

bool went_as_far(const struct result *before, const struct result *after)
{
    if (!test_ran(after) || after->ending != ENDING_RAN || lost_its_worker(after))
        return false;
    struct string_map earlier = { 0 };
    FOR_EACH (const struct blocker, blocker, before->blockers)
        string_map_add_new(&earlier, blocker->id);
    bool as_far = after->blockers.count || after->status != STATUS_BLOCKED;
    FOR_EACH (const struct blocker, blocker, after->blockers)
        as_far &= string_map_find(&earlier, blocker->id) != NULL;
    string_map_free(&earlier);
    return as_far;
}

char *describe_outcome(const struct result *result)
{
    if (!result || !result->selected)
        return copy_string("not in the result");
    bool has_reason = *result->reason && (result->status == STATUS_SKIP || !result->findings.count);
    if (has_reason && starts_with(result->reason, "blocked by "))
        return copy_string(result->reason);
    const char *status = status_name(result->status);
    return has_reason ? format_string("%s (%s)", status, result->reason) : copy_string(status);
}

/* Pass, fail and known differ only by findings, which are shown anyway. */
static enum status broad_status(const struct result *result)
{
    return result->status == STATUS_FAIL || result->status == STATUS_KNOWN ? STATUS_PASS : result->status;
}

static bool fails_without_finding(const struct result *result)
{
    return result && result->fails_run && !result->blockers.count && !result->findings.count;
}

static void compare_test(struct pair_changes *changes, const char *name, const struct result *before,
                         const struct result *after)
{
    enum change_kind kind;
    if (test_ran(before) && (!test_ran(after) || (after->status == STATUS_BLOCKED && before->checks && !after->checks)))
        kind = CHANGE_LOST_TEST;
    else if (fails_without_finding(after) && !(before && before->fails_run && before->status == after->status))
        kind = CHANGE_FAILING_TEST;
    else if (!test_ran(before) && test_ran(after) && changes->pair.before)
        kind = CHANGE_GAINED_TEST;
    else if (before && before->selected &&
             (!after || !after->selected || broad_status(before) != broad_status(after) ||
              (fails_without_finding(before) && !after->fails_run)))
        kind = CHANGE_STATUS;
    else
        return;
    char *old_outcome = describe_outcome(before);
    char *new_outcome = describe_outcome(after);
    add_change(changes, kind, name, old_outcome, new_outcome);
    free(old_outcome);
    free(new_outcome);
}

const struct result *result_on(const struct target *target, const char *test_name)
{
    return target ? target_named_result(target, test_name) : NULL;
}

void compare_tests(struct pair_changes *changes)
{
    const struct target *before = changes->pair.before;
    const struct target *after = changes->pair.after;
    for (size_t i = 0; before && i < before->results.count; i++) {
        const struct result *result = before->results.items[i];
        compare_test(changes, result->name, result, result_on(after, result->name));
    }
    FOR_EACH (struct result *, result, after->results)
        if (!result_on(before, (*result)->name))
            compare_test(changes, (*result)->name, NULL, *result);
}
