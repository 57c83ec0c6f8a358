#include "verdict.h"

#include "acceptance.h"
#include "baseline_audit.h"
#include "catalog.h"
#include "coverage.h"
#include "matching.h"

static void decide(struct result *result, enum status status, bool fails_run, const char *reason)
{
    result->status = status;
    result->fails_run = fails_run;
    replace_string(&result->reason, copy_string(reason));
}

static enum status status_for(const struct finding *finding)
{
    if (strings_equal(finding->rule, rule_crash.id))
        return STATUS_CRASH;
    return strings_equal(finding->rule, rule_timeout.id) ? STATUS_TIMEOUT : STATUS_FAIL;
}

/* Gives the new finding that weighs most, if any fails the case. */
static const struct finding *mark_known(const struct run *run, const struct baseline *baseline, struct result *result)
{
    const struct finding *worst = NULL;
    FOR_EACH (struct finding, finding, result->findings) {
        pin_mismatch_free(&finding->mismatch);
        const struct entry *entry = baseline_acceptance(baseline, result, finding, &finding->mismatch);
        replace_string(&finding->known_reason, entry ? copy_string(entry->reason) : NULL);
        if (entry || (finding->level != MUST && !run->strict))
            continue;
        bool does_more_harm = worst && finding->level == worst->level && status_for(finding) == status_for(worst) &&
                              finding->impact < worst->impact;
        if (!worst || finding->level < worst->level || does_more_harm ||
            (status_for(worst) == STATUS_FAIL && status_for(finding) != STATUS_FAIL))
            worst = finding;
    }
    return worst;
}

static bool blocker_is_known(const struct baseline *baseline, const struct blocker *blocker)
{
    FOR_EACH (struct result *, holder, blocker->filed_at->results)
        if (result_finding(*holder, blocker->id))
            return baseline_acceptance(baseline, *holder, result_finding(*holder, blocker->id), NULL) != NULL;
    return false;
}

/* Names the findings that blocked the case and that it does not hold itself. Gives whether any is new. */
static bool name_blockers(const struct baseline *baseline, const struct result *result, struct buffer *names)
{
    enum { MOST_NAMED = 4 };
    bool any_new = false;
    size_t count = 0;
    FOR_EACH (const struct blocker, blocker, result->blockers) {
        if (!blocker_is_foreign(result, blocker))
            continue;
        bool known = blocker_is_known(baseline, blocker);
        any_new |= !known;
        if (++count <= MOST_NAMED)
            buffer_printf(names, "%s%s%s", count == 1 ? "blocked by " : ", ", blocker->id, known ? " (known)" : "");
    }
    if (count > MOST_NAMED)
        buffer_printf(names, " and %zu more", count - MOST_NAMED);
    return any_new;
}

static const char *first_known_reason(const struct result *result)
{
    FOR_EACH (const struct finding, finding, result->findings)
        if (finding->known_reason)
            return finding->known_reason;
    return NULL;
}

/* For a test that failed with no finding. It also gives the reason to show without an excuse, which the caller frees.
 */
static const struct entry *excuse_for_test(const struct baseline *baseline, const struct result *result, char **reason)
{
    struct pin_mismatch mismatch = { 0 };
    const struct entry *excuse = baseline_acceptance(baseline, result, NULL, &mismatch);
    *reason = mismatch.entry ? format_string("%s accepts another failure: was %s; now %s", mismatch.entry, mismatch.was,
                                             mismatch.now)
                             : copy_string(result->ending_reason);
    pin_mismatch_free(&mismatch);
    return excuse;
}

void judge_result(const struct run *run, const struct baseline *baseline, struct result *result)
{
    const struct finding *worst = mark_known(run, baseline, result);
    const char *known_reason = first_known_reason(result);
    struct buffer blockers = { 0 };
    bool newly_blocked = name_blockers(baseline, result, &blockers);
    bool failed = result->ending == ENDING_FAILED;
    char *failure = NULL;
    const struct entry *excuse = failed ? excuse_for_test(baseline, result, &failure) : NULL;

    if (worst)
        decide(result, status_for(worst), true, worst->message);
    else if (result->too_many_findings)
        decide(result, STATUS_FAIL, true, "it has more findings than a result can hold");
    else if (failed && !excuse)
        decide(result, STATUS_FAIL, true, failure);
    else if (result->selected && result->ending == ENDING_NOT_RUN)
        decide(result, STATUS_BLOCKED, true,
               *result->ending_reason ? result->ending_reason : "not run: the run ended early");
    else if (blockers.size)
        decide(result, STATUS_BLOCKED, newly_blocked, blockers.data);
    else if (excuse || known_reason)
        decide(result, STATUS_KNOWN, false, excuse ? excuse->reason : known_reason);
    else if (!result->selected)
        decide(result, STATUS_SKIP, false, "not selected");
    else if (result->ending == ENDING_UNSUPPORTED || result->ending == ENDING_SKIPPED ||
             result->ending == ENDING_NOT_REPLAYED || result->ending == ENDING_UNAVAILABLE)
        decide(result, STATUS_SKIP, false, result->ending_reason);
    else if (result->ending != ENDING_RAN)
        decide(result, STATUS_BLOCKED, true, result->ending_reason);
    else
        decide(result, STATUS_PASS, false, "");
    buffer_free(&blockers);
    free(failure);
}

void summary_add(struct summary *summary, const struct result *result)
{
    summary->tests++;
    summary->statuses[result->status]++;
    summary->checks += result->checks;
    summary->fails |= result->fails_run;
    summary->unavailable += result->ending == ENDING_UNAVAILABLE;
    summary->checked_something |=
        result->checks && result->status != STATUS_SKIP && result->ending != ENDING_NOT_REPLAYED;
    FOR_EACH (const struct finding, finding, result->findings) {
        summary->known += finding->known_reason != NULL;
        summary->errors += !finding->known_reason && finding->level == MUST;
        summary->warnings += !finding->known_reason && finding->level != MUST;
    }
}

static void add_target(struct summary *summary, const struct target *target)
{
    FOR_EACH (struct result *, result, target->results)
        summary_add(summary, *result);
}

/* So that a result file holds the very same number. */
static double whole_microseconds(double seconds)
{
    return (double)(int64_t)(seconds * 1e6 + 0.5) / 1e6;
}

bool note_fails_run(const struct run *run, const struct entry_note *note)
{
    return note->state == ENTRY_FIXED || note->state == ENTRY_FLAKY ||
           (note->state == ENTRY_UNKNOWN_NAME && run->strict);
}

size_t unchecked_devices(const struct run *run)
{
    size_t count = 0;
    FOR_EACH_TARGET (target, run) {
        struct summary summary = { 0 };
        add_target(&summary, target);
        count += target->platform && target->selected && summary.tests && !summary.checked_something;
    }
    return count;
}

/* A platform's tests alone make no pass of a run that was also to test devices. A shard is only a part of such a run.
 */
static bool skipped_every_device(const struct run *run)
{
    size_t devices = 0;
    FOR_EACH_TARGET (target, run)
        devices += target->platform && target->selected && target->results.count;
    return devices && unchecked_devices(run) == devices && run->shard.count <= 1;
}

void summarize_run(struct run *run)
{
    struct summary *summary = &run->summary;
    *summary = (struct summary){ 0 };
    run->seconds = whole_microseconds(run->seconds);
    FOR_EACH_TARGET (target, run) {
        FOR_EACH (struct result *, result, target->results)
            (*result)->seconds = whole_microseconds((*result)->seconds);
        add_target(summary, target);
    }
    FOR_EACH (const struct entry_note, note, run->notes) {
        summary->fixed_entries += note->state == ENTRY_FIXED;
        summary->fails |= note_fails_run(run, note);
    }

    if (run->interrupt)
        run->exit_status = EXIT_SIGNAL + run->interrupt;
    else if (run->trouble)
        run->exit_status = EXIT_COULD_NOT_RUN;
    else if (summary->fails || run->gaps.count)
        run->exit_status = EXIT_FOUND;
    else
        run->exit_status = summary->checked_something && !skipped_every_device(run) ? EXIT_PASSED : EXIT_ALL_SKIPPED;
}

/* That is no fault of the driver, and nothing that a baseline can accept. */
static void refuse_pass_without_device(struct run *run)
{
    FOR_EACH_TARGET (target, run) {
        if (!target->out_of_reach || run_fails(run))
            continue;
        run->trouble = format_string("%s %s (%s) could not be tested: %s. Run again, or leave it out with --device",
                                     target->platform ? "device" : "platform", target_label(target).text,
                                     target_title(target), target->out_of_reach);
        summarize_run(run);
    }
}

void judge_run(struct run *run, const struct baseline *baseline)
{
    for (struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target)) {
        FOR_EACH (struct result *, result, target->results)
            judge_result(run, baseline, *result);
        if (target->selected)
            record_coverage(target);
    }
    baseline_audit(baseline, run);
    summarize_run(run);
    refuse_pass_without_device(run);
}

const char *summary_verdict(const struct summary *summary)
{
    if (summary->fails)
        return "fail";
    if (summary->unavailable)
        return "incomplete";
    return summary->checked_something ? "pass" : "skip";
}

const char *target_verdict(const struct target *target)
{
    struct summary summary = { 0 };
    add_target(&summary, target);
    return (target->lacks_shards || target->out_of_reach) && !summary.fails ? "incomplete" : summary_verdict(&summary);
}

const char *run_verdict(const struct run *run)
{
    switch (run->exit_status) {
    case EXIT_PASSED:
        return "pass";
    case EXIT_FOUND:
        return run->gaps.count ? "incomplete" : "fail";
    case EXIT_ALL_SKIPPED:
        return "skip";
    case EXIT_COULD_NOT_RUN:
        return "error";
    default:
        return "incomplete";
    }
}

int run_exit_status(const struct run *run)
{
    return run->skips_exit_0 && run->exit_status == EXIT_ALL_SKIPPED ? EXIT_PASSED : run->exit_status;
}

bool run_fails(const struct run *run)
{
    return run->exit_status != EXIT_PASSED && run->exit_status != EXIT_ALL_SKIPPED;
}
