#include "diff.h"

#include "matching.h"

void add_change(struct pair_changes *changes, enum change_kind kind, const char *subject, const char *before,
                const char *after)
{
    array_push(changes->changes[kind],
               (struct change){ copy_string(subject), before ? copy_string(before) : NULL, copy_string(after), "" });
    changes->count++;
}

static bool ran(const struct result *result)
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

/* Whether the test came to every check that it came to before: it ran to its end, and nothing new blocked it. */
static bool went_as_far(const struct result *before, const struct result *after)
{
    if (!ran(after) || after->ending != ENDING_RAN || lost_its_worker(after))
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

static char *describe_outcome(const struct result *result)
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
    if (ran(before) && (!ran(after) || (after->status == STATUS_BLOCKED && before->checks && !after->checks)))
        kind = CHANGE_LOST_TEST;
    else if (fails_without_finding(after) && !(before && before->fails_run && before->status == after->status))
        kind = CHANGE_FAILING_TEST;
    else if (!ran(before) && ran(after) && changes->pair.before)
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

static const struct result *result_on(const struct target *target, const char *name)
{
    return target ? target_named_result(target, name) : NULL;
}

static void compare_tests(struct pair_changes *changes)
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

/* The gravest level of each id. */
static struct string_map finding_levels(const struct target *target)
{
    struct string_map levels = { 0 };
    for (size_t i = 0; target && i < target->results.count; i++) {
        FOR_EACH (const struct finding, finding, target->results.items[i]->findings) {
            struct string_map_entry *entry = string_map_add(&levels, finding->id, finding->level);
            if (finding->level == MUST)
                entry->value = MUST;
        }
    }
    return levels;
}

static void add_finding(struct pair_changes *changes, enum change_kind kind, const struct finding *finding,
                        const char *remark)
{
    add_change(changes, kind, finding->id, NULL, remark);
    changes->changes[kind].items[changes->changes[kind].count - 1].spec = finding->spec;
}

static void add_new_finding(struct pair_changes *changes, const struct result *result, const struct finding *finding)
{
    const struct target *before = changes->pair.before;
    struct buffer remark = { 0 };
    buffer_add_string(&remark, finding_detail(finding));
    if (finding->known_reason)
        buffer_printf(&remark, " (accepted: %s)", finding->known_reason);
    else if (before && result->selected && !ran(result_on(before, result->name)))
        buffer_printf(&remark, " (%s did not run before)", result->name);
    enum change_kind kind = finding->level == MUST ? CHANGE_NEW_ERROR : CHANGE_NEW_WARNING;
    add_finding(changes, finding->known_reason ? CHANGE_NEW_KNOWN : kind, finding, buffer_string(&remark));
    buffer_free(&remark);
}

static void find_new_findings(struct pair_changes *changes)
{
    struct string_map seen = finding_levels(changes->pair.before);
    /* What a baseline accepts in one test is still new if it does not accept it in another. */
    for (int known = 0; known < 2; known++) {
        FOR_EACH (struct result *, result, changes->pair.after->results) {
            FOR_EACH (const struct finding, finding, (*result)->findings) {
                if ((finding->known_reason != NULL) != known)
                    continue;
                struct string_map_entry *entry = string_map_add(&seen, finding->id, SIZE_MAX);
                if (entry->value <= finding->level)
                    continue;
                entry->value = finding->level;
                add_new_finding(changes, *result, finding);
            }
        }
    }
    string_map_free(&seen);
}

static void add_gone_finding(struct pair_changes *changes, const struct finding *finding, const struct result *after,
                             const char *test_name, bool fixed)
{
    char *outcome = describe_outcome(after);
    char *why = format_string("%s is now %s", test_name, outcome);
    add_finding(changes, fixed ? CHANGE_FIXED : CHANGE_NOT_RECHECKED, finding, fixed ? "" : why);
    free(why);
    free(outcome);
}

static void find_gone_findings(struct pair_changes *changes)
{
    struct string_map seen = finding_levels(changes->pair.after);
    /* A finding that two tests held is fixed only if both went as far again. */
    for (int fixed = 0; fixed < 2; fixed++) {
        FOR_EACH (struct result *, before, changes->pair.before->results) {
            const struct result *after = result_on(changes->pair.after, (*before)->name);
            if (!(*before)->findings.count || went_as_far(*before, after) != fixed)
                continue;
            FOR_EACH (const struct finding, finding, (*before)->findings)
                if (string_map_add_new(&seen, finding->id))
                    add_gone_finding(changes, finding, after, (*before)->name, fixed);
        }
    }
    string_map_free(&seen);
}

static void add_lone_target(struct pair_changes *changes, enum change_kind kind, const struct target *target)
{
    size_t count = 0;
    FOR_EACH (struct result *, result, target->results)
        count += ran(*result);
    char *remark = format_string("%zu test%s ran on it", count, count == 1 ? "" : "s");
    add_change(changes, kind, target_title(target), NULL, remark);
    free(remark);
}

static void compare_pair(struct pair_changes *changes)
{
    struct pair pair = changes->pair;
    if (!pair.after) {
        add_lone_target(changes, CHANGE_VANISHED, pair.before);
        return;
    }
    find_new_findings(changes);
    compare_tests(changes);
    if (!pair.before) {
        add_lone_target(changes, CHANGE_APPEARED, pair.after);
        return;
    }
    find_gone_findings(changes);
    compare_answers(changes);
}

static void add_caveats(struct diff *diff, const struct named_run *side)
{
    const struct run *run = &side->run;
    if (run->interrupt)
        array_push(diff->caveats, format_string("%s is incomplete: the run was interrupted", side->name));
    if (run->trouble)
        array_push(diff->caveats, format_string("%s is incomplete: %s", side->name, run->trouble));
    FOR_EACH (char *const, gap, run->gaps)
        array_push(diff->caveats, format_string("%s is incomplete: %s", side->name, *gap));
    if (run->doubt)
        array_push(diff->caveats, format_string("%s: %s", side->name, run->doubt));
    if (run->shard.count > 1)
        array_push(diff->caveats,
                   format_string("%s is only shard %zu of %zu", side->name, run->shard.index, run->shard.count));
    if (run->replay)
        array_push(diff->caveats, format_string("%s is a replay of the %scapture %s", side->name,
                                                run->constructed ? "constructed " : "", run->replay));
    if (run->layers)
        array_push(diff->caveats, format_string("%s went through the layers %s", side->name, run->layers));
}

struct diff diff_runs(const struct named_run *before, const struct named_run *after)
{
    struct diff diff = { .before = before, .after = after, .incomplete = run_is_incomplete(&after->run) };
    pair_list pairs = pair_targets(&before->run, &after->run);
    FOR_EACH (const struct pair, pair, pairs) {
        struct pair_changes changes = { .pair = *pair };
        compare_pair(&changes);
        for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
            diff.counts[kind] += changes.changes[kind].count;
            diff.regressions += kind <= LAST_REGRESSION ? changes.changes[kind].count : 0;
        }
        array_push(diff.pairs, changes);
    }
    array_free(pairs);

    add_caveats(&diff, before);
    add_caveats(&diff, after);
    if (!strings_equal(before->run.release, after->run.release))
        array_push(diff.caveats, format_string("the results are from clconform %s and %s, whose tests may differ",
                                               before->run.release, after->run.release));
    return diff;
}

static void changes_free(change_list *changes)
{
    FOR_EACH (struct change, change, *changes) {
        free(change->subject);
        free(change->before);
        free(change->after);
    }
    array_free(*changes);
}

void diff_free(struct diff *diff)
{
    FOR_EACH (struct pair_changes, pair, diff->pairs)
        for (int kind = 0; kind < CHANGE_KIND_COUNT; kind++)
            changes_free(&pair->changes[kind]);
    array_free(diff->pairs);
    string_list_free(&diff->caveats);
}
