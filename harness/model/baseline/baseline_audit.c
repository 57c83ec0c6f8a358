#include "baseline_audit.h"

#include "catalog.h"
#include "clconform/names.h"
#include "clconform/registry.h"
#include "matching.h"

#include <string.h>

typedef ARRAY_OF(const struct rule *) rule_list;

/* The rules that entries name, worked out once for each part before the slash. */
struct named_rules {
    struct string_map index;
    ARRAY_OF(rule_list) lists;
};

static rule_list rules_matching(const char *glob)
{
    rule_list list = { 0 };
    const struct rule *exact = catalog_rule(glob);
    if (exact) {
        array_push(list, exact);
        return list;
    }
    size_t count;
    const struct rule *const *rules = catalog_rules(&count);
    for (size_t i = 0; i < count; i++)
        if (glob_matches(glob, rules[i]->id))
            array_push(list, rules[i]);
    return list;
}

static rule_list rules_named_by(struct named_rules *named, const struct entry *entry)
{
    char *glob = copy_bytes(entry->pattern, strcspn(entry->pattern, "/"));
    size_t index = string_map_add(&named->index, glob, named->lists.count)->value;
    if (index == named->lists.count)
        array_push(named->lists, rules_matching(glob));
    free(glob);
    return named->lists.items[index];
}

static void named_rules_free(struct named_rules *named)
{
    FOR_EACH (rule_list, list, named->lists)
        array_free(*list);
    array_free(named->lists);
    string_map_free(&named->index);
}

static bool applies_somewhere(const struct baseline *baseline, const struct entry *entry, const struct run *run)
{
    FOR_EACH_TARGET (target, run)
        if (entry_applies(baseline, entry, target))
            return true;
    return false;
}

void baseline_watched_rules(const struct baseline *baseline, const struct run *run,
                            void (*visit)(void *data, const struct rule *rule), void *data)
{
    struct named_rules named = { 0 };
    struct string_map seen = { 0 };
    size_t section = SIZE_MAX;
    bool applies = true;
    FOR_EACH (const struct entry, entry, baseline->entries) {
        if (run && entry->section != section)
            applies = applies_somewhere(baseline, entry, run);
        section = entry->section;
        if (applies && entry->action == ACTION_FAIL && entry_names_findings(entry))
            rules_named_by(&named, entry);
    }
    FOR_EACH (rule_list, list, named.lists)
        FOR_EACH (const struct rule *, rule, *list)
            if (string_map_add_new(&seen, (*rule)->id))
                visit(data, *rule);
    string_map_free(&seen);
    named_rules_free(&named);
}

/* What a pattern of the baseline matched, as bits. */
enum match {
    MATCHES_FINDING = 1,
    MATCHES_PASS_OUTSIDE_TESTS = 2,
    MATCHES_PASS_IN_WHOLE_TEST = 4,
    MATCHES_PASS_IN_WHOLE_SUITE = 8,
    MATCHES_TESTS_THAT_RAN = 16,
};

/* An entry is judged on a device together with its platform, or on a platform that has no device to test. */
struct view {
    const struct target *targets[2];
    size_t count;
    struct string_map reach;   /* an enum reach_state by rule id, worked out once */
    struct string_map matches; /* by pattern */
    size_t marking;            /* the bits that mark_pattern() adds */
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

/* The check that ran out of resources may be the one that an entry names. */
static bool left_a_claim_unproven(const struct result *result)
{
    FOR_EACH (const struct finding, finding, result->findings)
        if (strcmp(finding->rule, "claim_unproven") == 0)
            return true;
    return false;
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
        else if (!ran_whole(result) || left_a_claim_unproven(result))
            state = ALL_SELECTED;
    }
    return (enum reach_state)string_map_add(&view->reach, rule->id, any ? state : SOME_LEFT_OUT)->value;
}

static size_t matches_of(const struct view *view, const struct entry *entry)
{
    const struct string_map_entry *matches = string_map_find(&view->matches, entry->pattern);
    return matches ? matches->value : 0;
}

static bool a_named_test_fails(const struct view *view, const char *pattern)
{
    for (size_t i = 0; i < view->count; i++)
        FOR_EACH (struct result *, result, view->targets[i]->results)
            if (((*result)->findings.count || (*result)->ending == ENDING_FAILED) &&
                test_name_matches(pattern, (*result)->name))
                return true;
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

static void mark_pattern(void *data, const char *pattern)
{
    struct view *view = data;
    string_map_add(&view->matches, pattern, 0)->value |= view->marking;
}

static void mark_patterns(struct view *view, const struct baseline *baseline, const struct string_map *ids, size_t bits)
{
    view->marking = bits;
    FOR_EACH_KEY (id, *ids)
        baseline_visit_patterns(baseline, id->key, mark_pattern, view);
}

/* From the ids to the patterns, since each line against each id would take too long. */
static void find_matches(struct view *view, const struct baseline *baseline)
{
    for (size_t i = 0; i < view->count; i++) {
        mark_patterns(view, baseline, &view->targets[i]->passed, MATCHES_PASS_OUTSIDE_TESTS);
        FOR_EACH (struct result *, result, view->targets[i]->results) {
            mark_patterns(view, baseline, &(*result)->finding_index, MATCHES_FINDING);
            if ((*result)->passed.count && ran_whole(*result))
                mark_patterns(view, baseline, &(*result)->passed,
                              MATCHES_PASS_IN_WHOLE_TEST | (suite_has_gap(*result) ? 0U : MATCHES_PASS_IN_WHOLE_SUITE));
        }
    }
}

/* Whether a check with this very id passed, in a way that no test which was left out could overturn. */
static bool passed_for_certain(const struct view *view, const struct entry *entry, const struct rule *rule,
                               bool all_selected)
{
    size_t matches = matches_of(view, entry);
    return ((matches & MATCHES_PASS_OUTSIDE_TESTS) && (all_selected || !rule_means_lost_worker(rule))) ||
           ((matches & MATCHES_PASS_IN_WHOLE_TEST) && rule->reach == REACH_FILE) ||
           ((matches & MATCHES_PASS_IN_WHOLE_SUITE) && all_selected);
}

static bool findings_are_fixed(struct view *view, const struct entry *entry, rule_list rules)
{
    FOR_EACH (const struct rule *, each, rules) {
        const struct rule *rule = *each;
        enum reach_state state = reach_state(view, rule);
        /* A glob may stand for a check that only a test which was left out makes. */
        bool may_be_fixed = state != SOME_LEFT_OUT || !is_glob(entry->pattern);
        if (state != ALL_RAN && !(may_be_fixed && passed_for_certain(view, entry, rule, state == ALL_SELECTED)))
            return false;
    }
    return true;
}

/* With no view, it only asks whether there is such a test. */
static bool named_tests_ran(const struct view *view, const char *pattern)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (!test_name_matches(pattern, tests[i]->name))
            continue;
        if (view && !ran_whole(view_result(view, tests[i])))
            return false;
        any = true;
    }
    return any;
}

/* The registry leaves out the names of the embedded profile, and a vendor's own test may need any name. */
static bool is_known_extension(const char *name)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    bool known = registry_extension(name) || starts_with(name, "cles_");
    for (size_t i = 0; i < count && !known; i++) {
        struct name_set needs = { 0 };
        name_set_split(&needs, tests[i]->needs ? tests[i]->needs : "", "+,()");
        known = name_set_has(&needs, name);
        name_set_free(&needs);
    }
    return known;
}

/* The entry's name as it was most likely meant, or NULL. The caller frees it. */
static char *likely_name(const struct entry *entry)
{
    if (entry->action == ACTION_ASSUME) {
        size_t count;
        const struct extension *extensions = registry_extensions(&count);
        struct nearest nearest = { .word = entry->pattern };
        for (size_t i = 0; i < count; i++)
            nearest_offer(&nearest, extensions[i].name);
        return nearest.best ? copy_string(nearest.best) : NULL;
    }
    if (!entry_names_findings(entry)) {
        bool lacks_subject = entry->action != ACTION_SKIP && catalog_rule(entry->pattern);
        return lacks_subject ? format_string("%s/*", entry->pattern) : catalog_nearest_test(entry->pattern);
    }
    const char *subject = strchr(entry->pattern, '/');
    char *typed = copy_bytes(entry->pattern, (size_t)(subject - entry->pattern));
    const char *rule = catalog_nearest_rule(typed);
    free(typed);
    return rule ? format_string("%s%s", rule, subject) : NULL;
}

static char *describe_unknown_name(const struct run *run, const struct entry *entry)
{
    /* Guessing is slow, and a file for another program would have thousands of such lines. */
    enum { MOST_GUESSES = 100 };
    const char *kind = entry_names_findings(entry) ? "rule" : "test";
    if (entry->action == ACTION_ASSUME)
        kind = "extension";
    char *likely = run->notes.count < MOST_GUESSES ? likely_name(entry) : NULL;
    char *message = likely ? format_string("names no %s of this release. Did you mean '%s'?", kind, likely)
                           : format_string("names no %s of this release, and has no effect: mend its spelling%s", kind,
                                           entry->action == ACTION_ASSUME ? "" : " (`clconform list` has the names)");
    free(likely);
    return message;
}

/* Once for each pattern, which many sections may repeat. */
static void match_tests(struct view *view, const char *pattern)
{
    if (!string_map_find(&view->matches, pattern))
        string_map_add(&view->matches, pattern,
                       (a_named_test_fails(view, pattern) ? MATCHES_FINDING : 0U) |
                           (named_tests_ran(view, pattern) ? MATCHES_TESTS_THAT_RAN : 0U));
}

struct outcome {
    rule_list rules; /* borrowed */
    bool names_something;
    bool applies;
    bool fails;
    bool is_flaky;
    const struct target *passes_on;
};

static void audit_target(const struct baseline *baseline, const struct target *target, struct outcome *outcomes)
{
    struct view view = { .targets = { target, target->platform }, .count = target->platform ? 2 : 1 };
    find_matches(&view, baseline);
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
        if (!entry_names_findings(entry))
            match_tests(&view, entry->pattern);
        if (matches_of(&view, entry) & MATCHES_FINDING) {
            outcomes[i].fails = true;
            outcomes[i].is_flaky |= any_flaky && fails_only_at_times(&view, entry);
        } else if (!outcomes[i].passes_on &&
                   (entry_names_findings(entry) ? findings_are_fixed(&view, entry, outcomes[i].rules)
                                                : (matches_of(&view, entry) & MATCHES_TESTS_THAT_RAN) != 0)) {
            outcomes[i].passes_on = target;
        }
    }
    string_map_free(&view.reach);
    string_map_free(&view.matches);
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
        add_note(run, entry, ENTRY_UNKNOWN_NAME, describe_unknown_name(run, entry));
    else if (outcome.is_flaky)
        add_note(run, entry, ENTRY_FLAKY, copy_string("fails in only some of the runs: change 'fail' to 'flaky'"));
    else if (target && outcome.fails)
        add_note(run, entry, ENTRY_FIXED,
                 format_string("now passes on %s (%s) but not everywhere: move this line to a narrower section",
                               target_label(target).text, target_title(target)));
    else if (target)
        add_note(run, entry, ENTRY_FIXED, copy_string("now passes: delete this line"));
    else if (entry->action == ACTION_FAIL && !outcome.fails)
        add_note(run, entry, ENTRY_NOT_RUN, copy_string("not run"));
}

void baseline_audit(const struct baseline *baseline, struct run *run)
{
    struct named_rules named = { 0 };
    struct outcome *outcomes = allocate(baseline->entries.count * sizeof *outcomes);
    for (size_t i = 0; i < baseline->entries.count; i++) {
        const struct entry *entry = &baseline->entries.items[i];
        if (entry_names_findings(entry))
            outcomes[i].rules = rules_named_by(&named, entry);
        if (entry->action == ACTION_ASSUME)
            outcomes[i].names_something = is_known_extension(entry->pattern);
        else if (entry->same_pattern)
            outcomes[i].names_something = outcomes[entry->same_pattern - 1].names_something;
        else
            outcomes[i].names_something =
                entry_names_findings(entry) ? outcomes[i].rules.count != 0 : named_tests_ran(NULL, entry->pattern);
    }
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target))
        if (entries_are_judged_on(target))
            audit_target(baseline, target, outcomes);
    for (size_t i = 0; i < baseline->entries.count; i++)
        if (outcomes[i].applies)
            note_outcome(run, &baseline->entries.items[i], outcomes[i]);
    free(outcomes);
    named_rules_free(&named);
}
