#include "baseline_audit.h"

#include "catalog.h"
#include "matching.h"

#include <string.h>

/* Steps through the rules that an entry names. `next` starts at 0. */
static const struct rule *next_rule(const struct entry *entry, size_t *next)
{
    size_t count;
    const struct rule *const *rules = catalog_rules(&count);
    char *glob = copy_bytes(entry->pattern, strcspn(entry->pattern, "/"));
    const struct rule *found = NULL;
    if (!is_glob(glob) && *next < count) {
        found = catalog_rule(glob);
        *next = count;
    }
    for (; !found && *next < count; ++*next)
        if (glob_matches(glob, rules[*next]->id))
            found = rules[*next];
    free(glob);
    return found;
}

void baseline_watched_rules(const struct baseline *baseline, void (*visit)(void *data, const struct rule *rule),
                            void *data)
{
    struct string_map seen = { 0 };
    FOR_EACH (const struct entry, entry, baseline->entries) {
        if (entry->action != ACTION_FAIL || !entry_names_findings(entry))
            continue;
        size_t next = 0;
        for (const struct rule *rule = next_rule(entry, &next); rule; rule = next_rule(entry, &next))
            if (string_map_add_new(&seen, rule->id))
                visit(data, rule);
    }
    string_map_free(&seen);
}

/* An entry is judged on a device together with its platform, or on a platform that has no device to test. */
struct view {
    const struct target *targets[2];
    size_t count;
    struct string_map reach; /* an enum reach_state by rule id, worked out once */
};

static const struct result *view_result(const struct view *view, const struct test *test)
{
    const struct result *result = target_result(view->targets[test->on_device ? 0 : view->count - 1], test);
    return result && result->selected ? result : NULL;
}

static bool ran_whole(const struct result *result)
{
    return result && result->ending == ENDING_RAN && !result->blockers.count && !result->too_many_findings;
}

enum reach_state { SOME_LEFT_OUT, ALL_SELECTED, ALL_RAN };

/* What became of the tests that can raise the rule. */
static enum reach_state reach_state(struct view *view, const struct rule *rule)
{
    const struct string_map_entry *known = string_map_find(&view->reach, rule->id);
    if (known)
        return (enum reach_state)known->value;

    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    enum reach_state state = ALL_RAN;
    bool any = false;
    for (size_t i = 0; i < count && state != SOME_LEFT_OUT; i++) {
        if (!test_can_raise(tests[i], rule))
            continue;
        const struct result *result = view_result(view, tests[i]);
        any = true;
        if (!result || result->ending == ENDING_NOT_RUN || result->skipped_by_baseline ||
            result->ending == ENDING_NOT_REPLAYED)
            state = SOME_LEFT_OUT;
        else if (!ran_whole(result))
            state = ALL_SELECTED;
    }
    return (enum reach_state)string_map_add(&view->reach, rule->id, any ? state : SOME_LEFT_OUT)->value;
}

static bool holds_match(const struct string_map *ids, const char *pattern)
{
    if (string_map_find(ids, pattern))
        return true;
    for (size_t i = 0; is_glob(pattern) && i < ids->slot_count; i++)
        if (ids->slots[i].key && glob_matches(pattern, ids->slots[i].key))
            return true;
    return false;
}

static bool still_fails(const struct view *view, const struct entry *entry)
{
    for (size_t i = 0; i < view->count; i++)
        FOR_EACH (struct result *, each, view->targets[i]->results) {
            const struct result *result = *each;
            bool failed = result->findings.count || result->ending == ENDING_FAILED;
            if (failed && (entry_names_findings(entry) ? holds_match(&result->finding_index, entry->pattern)
                                                       : test_name_matches(entry->pattern, result->name)))
                return true;
        }
    return false;
}

static bool is_about(const struct entry *entry, const struct result *result, const struct finding *finding)
{
    return entry_accepts(entry, result->name, finding ? finding->id : NULL);
}

/* Whether an entry that still fails was met in fewer runs than --repeat made. Several findings may take turns. */
static bool fails_only_at_times(const struct view *view, const struct entry *entry)
{
    size_t seen = 0;
    size_t runs = 0;
    for (size_t i = 0; i < view->count; i++)
        FOR_EACH (struct result *, result, view->targets[i]->results) {
            if ((*result)->ending == ENDING_FAILED && is_about(entry, *result, NULL))
                return false;
            FOR_EACH (const struct finding, finding, (*result)->findings) {
                bool counts = is_about(entry, *result, finding);
                if (counts && !finding_is_flaky(finding))
                    return false;
                seen += counts ? finding->seen : 0;
                runs = counts ? finding->runs : runs;
            }
        }
    return seen < runs;
}

static bool holds_flaky_finding(const struct view *view)
{
    for (size_t i = 0; i < view->count; i++)
        FOR_EACH (struct result *, result, view->targets[i]->results)
            FOR_EACH (const struct finding, finding, (*result)->findings)
                if (finding_is_flaky(finding))
                    return true;
    return false;
}

/* Another test of the suite might have made the same check, and did not get to. */
static bool suite_has_gap(const struct result *result)
{
    FOR_EACH (struct result *, other, result->target->results)
        if (tests_share_suite((*other)->test, result->test) && !ran_whole(*other) &&
            (*other)->ending != ENDING_UNSUPPORTED)
            return true;
    return false;
}

/* Whether a check with this very id passed, in a way that no test which was left out could overturn. */
static bool passed_for_certain(const struct view *view, const struct entry *entry, const struct rule *rule,
                               bool all_selected)
{
    for (size_t i = 0; i < view->count; i++) {
        if ((all_selected || !rule_means_lost_worker(rule)) && holds_match(&view->targets[i]->passed, entry->pattern))
            return true;
        FOR_EACH (struct result *, result, view->targets[i]->results)
            if ((*result)->passed.count && ran_whole(*result) && holds_match(&(*result)->passed, entry->pattern) &&
                (rule->reach == REACH_FILE || (all_selected && !suite_has_gap(*result))))
                return true;
    }
    return false;
}

static bool findings_are_fixed(struct view *view, const struct entry *entry)
{
    size_t next = 0;
    for (const struct rule *rule = next_rule(entry, &next); rule; rule = next_rule(entry, &next)) {
        enum reach_state state = reach_state(view, rule);
        /* A glob may stand for a check that only a test which was left out makes. */
        bool may_be_fixed = state != SOME_LEFT_OUT || !is_glob(entry->pattern);
        if (state != ALL_RAN && !(may_be_fixed && passed_for_certain(view, entry, rule, state == ALL_SELECTED)))
            return false;
    }
    return true;
}

/* With no view, it only asks whether there is such a test. */
static bool named_tests_ran(const struct view *view, const struct entry *entry)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (!test_name_matches(entry->pattern, tests[i]->name))
            continue;
        if (view && !ran_whole(view_result(view, tests[i])))
            return false;
        any = true;
    }
    return any;
}

struct outcome {
    bool names_something;
    bool applies;
    bool fails;
    bool is_flaky;
    const struct target *passes_on;
};

static void audit_target(const struct baseline *baseline, const struct target *target, struct outcome *outcomes)
{
    struct view view = { .targets = { target, target->platform }, .count = target->platform ? 2 : 1 };
    size_t section = SIZE_MAX;
    bool applies = false;
    bool any_flaky = holds_flaky_finding(&view);
    for (size_t i = 0; i < baseline->entries.count; i++) {
        const struct entry *entry = &baseline->entries.items[i];
        if (entry->section != section)
            applies = entry_applies(baseline, entry, target);
        section = entry->section;
        outcomes[i].applies |= applies;
        if (!applies || entry->action != ACTION_FAIL || !outcomes[i].names_something)
            continue;
        if (still_fails(&view, entry)) {
            outcomes[i].fails = true;
            outcomes[i].is_flaky |= any_flaky && fails_only_at_times(&view, entry);
        } else if (!outcomes[i].passes_on &&
                   (entry_names_findings(entry) ? findings_are_fixed(&view, entry) : named_tests_ran(&view, entry))) {
            outcomes[i].passes_on = target;
        }
    }
    string_map_free(&view.reach);
}

static void add_note(struct run *run, const struct entry *entry, enum entry_state state, char *message)
{
    array_push(run->notes, (struct entry_note){ state, copy_string(entry->file), entry->line,
                                                copy_string(entry->pattern), message });
}

static void note_outcome(struct run *run, const struct entry *entry, struct outcome outcome)
{
    const struct target *target = outcome.passes_on;
    if (!outcome.names_something)
        add_note(run, entry, ENTRY_UNKNOWN_NAME,
                 format_string("names no %s of this release: mend its spelling (`clconform list` has the names)",
                               entry_names_findings(entry) ? "rule" : "test"));
    else if (outcome.is_flaky)
        add_note(run, entry, ENTRY_FLAKY, copy_string("fails in only some of the runs: change 'fail' to 'flaky'"));
    else if (target && outcome.fails)
        add_note(run, entry, ENTRY_FIXED,
                 format_string("now passes on %s (%s) but not everywhere: move this line to a narrower section",
                               target_label(target).text, target->name));
    else if (target)
        add_note(run, entry, ENTRY_FIXED, copy_string("now passes: delete this line"));
    else if (entry->action == ACTION_FAIL && !outcome.fails)
        add_note(run, entry, ENTRY_NOT_RUN, copy_string("not run"));
}

void baseline_audit(const struct baseline *baseline, struct run *run)
{
    struct outcome *outcomes = allocate(baseline->entries.count * sizeof *outcomes);
    for (size_t i = 0; i < baseline->entries.count; i++) {
        const struct entry *entry = &baseline->entries.items[i];
        size_t first = 0;
        outcomes[i].names_something =
            entry->action == ACTION_ASSUME ||
            (entry_names_findings(entry) ? next_rule(entry, &first) != NULL : named_tests_ran(NULL, entry));
    }
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target))
        if (entries_are_judged_on(target))
            audit_target(baseline, target, outcomes);
    for (size_t i = 0; i < baseline->entries.count; i++)
        if (outcomes[i].applies)
            note_outcome(run, &baseline->entries.items[i], outcomes[i]);
    free(outcomes);
}
