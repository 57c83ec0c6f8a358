#include "evidence.h"

#include "catalog.h"
#include "former_ids.h"
#include "matching.h"

enum match {
    MATCHES_FINDING = 1,
    MATCHES_STEADY_FINDING = 2,
    MATCHES_RENAMED_FINDING = 4,
    MATCHES_PASS_OUTSIDE_TESTS = 8,
    MATCHES_PASS_IN_WHOLE_TEST = 16,
    MATCHES_PASS_IN_WHOLE_SUITE = 32,
    MATCHES_TESTS_THAT_RAN = 64,
};

static const struct result *result_of(const struct evidence *evidence, const struct test *test)
{
    const struct result *result = target_result(evidence->targets[test->on_device ? 0 : evidence->count - 1], test);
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
        if (strings_equal(finding->rule, rule_claim_unproven.id))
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

static void count_finding(struct evidence *evidence, const char *pattern, const struct finding *finding)
{
    bool is_steady = !finding || !finding_is_flaky(finding);
    string_map_add(&evidence->matches, pattern, 0)->value |=
        MATCHES_FINDING | (is_steady ? MATCHES_STEADY_FINDING : 0U);
    if (is_steady)
        return;
    string_map_add(&evidence->seen, pattern, 0)->value += finding->seen;
    evidence->runs = finding->runs;
}

struct marking {
    struct evidence *evidence;
    size_t bits;                   /* for a check that passed */
    const struct finding *finding; /* or else */
    struct string_map counted;
};

static void mark_finding(void *data, const char *pattern, enum id_match match)
{
    struct marking *marking = data;
    if (match == MATCHES_FORMER_ID)
        string_map_add(&marking->evidence->matches, pattern, 0)->value |= MATCHES_RENAMED_FINDING;
    else if (string_map_add_new(&marking->counted, pattern))
        count_finding(marking->evidence, pattern, marking->finding);
}

/* That one part of a subject passed says nothing of the parts that other tests check. */
static void mark_pass(void *data, const char *pattern, enum id_match match)
{
    const struct marking *marking = data;
    size_t telling = match == MATCHES_ID ? SIZE_MAX : match == MATCHES_BEFORE_SPLIT ? MATCHES_PASS_IN_WHOLE_SUITE : 0U;
    string_map_add(&marking->evidence->matches, pattern, 0)->value |= marking->bits & telling;
}

static void mark_passes(struct evidence *evidence, const struct baseline *baseline, const struct string_map *ids,
                        size_t bits)
{
    FOR_EACH_KEY (id, *ids)
        baseline_visit_patterns(baseline, id->key, mark_pass, &(struct marking){ .evidence = evidence, .bits = bits });
}

/* From the ids to the patterns, since each line against each id would take too long. */
struct evidence gather_evidence(const struct baseline *baseline, const struct target *target)
{
    struct evidence evidence = { .targets = { target, target->platform }, .count = target->platform ? 2 : 1 };
    for (size_t i = 0; i < evidence.count; i++) {
        mark_passes(&evidence, baseline, &evidence.targets[i]->passed, MATCHES_PASS_OUTSIDE_TESTS);
        FOR_EACH (struct result *, result, evidence.targets[i]->results) {
            FOR_EACH (const struct finding, finding, (*result)->findings) {
                struct marking marking = { .evidence = &evidence, .finding = finding };
                baseline_visit_patterns(baseline, finding->id, mark_finding, &marking);
                string_map_free(&marking.counted);
            }
            if ((*result)->passed.count && ran_whole(*result))
                mark_passes(&evidence, baseline, &(*result)->passed,
                            MATCHES_PASS_IN_WHOLE_TEST | (suite_has_gap(*result) ? 0U : MATCHES_PASS_IN_WHOLE_SUITE));
        }
    }
    return evidence;
}

void evidence_free(struct evidence *evidence)
{
    string_map_free(&evidence->reach);
    string_map_free(&evidence->matches);
    string_map_free(&evidence->seen);
}

static size_t matches_of(const struct evidence *evidence, const struct entry *entry)
{
    const struct string_map_entry *matches = string_map_find(&evidence->matches, entry->pattern);
    return matches ? matches->value : 0;
}

/* Once for each pattern, which many sections may repeat. */
static void match_tests(struct evidence *evidence, const char *pattern)
{
    if (string_map_find(&evidence->matches, pattern))
        return;
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    bool all_ran = true;
    for (size_t i = 0; i < count && all_ran; i++)
        all_ran = !test_name_matches(pattern, tests[i]->name) || ran_whole(result_of(evidence, tests[i]));
    string_map_add(&evidence->matches, pattern, all_ran ? MATCHES_TESTS_THAT_RAN : 0U);

    for (size_t i = 0; i < evidence->count; i++)
        FOR_EACH (struct result *, result, evidence->targets[i]->results) {
            bool failed = (*result)->ending == ENDING_FAILED;
            if ((!failed && !(*result)->findings.count) || !test_name_matches(pattern, (*result)->name))
                continue;
            if (failed)
                count_finding(evidence, pattern, NULL);
            FOR_EACH (const struct finding, finding, (*result)->findings)
                count_finding(evidence, pattern, finding);
        }
}

enum reach_state { SOME_LEFT_OUT, ALL_SELECTED, ALL_RAN };

/* What became of the tests that can raise the rule. */
static enum reach_state reach_state(struct evidence *evidence, const struct rule *rule)
{
    const struct string_map_entry *known = string_map_find(&evidence->reach, rule->id);
    if (known)
        return (enum reach_state)known->value;

    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    enum reach_state state = ALL_RAN;
    bool any = false;
    for (size_t i = 0; i < count && state != SOME_LEFT_OUT; i++) {
        if (!test_can_raise(tests[i], rule))
            continue;
        const struct result *result = result_of(evidence, tests[i]);
        any = true;
        if (was_left_out(result))
            state = SOME_LEFT_OUT;
        else if (!ran_whole(result) || left_a_claim_unproven(result))
            state = ALL_SELECTED;
    }
    return (enum reach_state)string_map_add(&evidence->reach, rule->id, any ? state : SOME_LEFT_OUT)->value;
}

/* Whether a check with this very id passed, in a way that no test which was left out could overturn. */
static bool passed_for_certain(size_t matches, const struct rule *rule, bool all_selected)
{
    return ((matches & MATCHES_PASS_OUTSIDE_TESTS) && (all_selected || !rule_means_lost_worker(rule))) ||
           ((matches & MATCHES_PASS_IN_WHOLE_TEST) && rule->reach == REACH_FILE) ||
           ((matches & MATCHES_PASS_IN_WHOLE_SUITE) && all_selected);
}

static bool rules_show_fix(struct evidence *evidence, const struct entry *entry, rule_list rules)
{
    FOR_EACH (const struct rule *, each, rules) {
        const struct rule *rule = *each;
        enum reach_state state = reach_state(evidence, rule);
        /* A glob may stand for a check that only a test which was left out makes. */
        bool may_be_fixed = state != SOME_LEFT_OUT || !is_glob(entry->pattern);
        if (state != ALL_RAN &&
            !(may_be_fixed && passed_for_certain(matches_of(evidence, entry), rule, state == ALL_SELECTED)))
            return false;
    }
    return true;
}

static bool saw_call_return(const struct string_map *passed, const struct entry *entry)
{
    const struct rule *rule = rule_of_id(entry->pattern);
    return rule && rule_means_lost_worker(rule) && string_map_find(passed, entry->pattern);
}

/* A test that crashes in another of its steps runs again without that one, and so still comes to this. */
static bool came_to_the_check(const struct result *result, const struct entry *entry)
{
    if (!result || result->ending != ENDING_RAN || result->too_many_findings || left_a_claim_unproven(result))
        return false;
    FOR_EACH (const struct blocker, blocker, result->blockers)
        if (blocker_is_foreign(result, blocker))
            return false;
    return !result->blockers.count || saw_call_return(&result->passed, entry);
}

/* A finding that a test only holds may have come from one that it blocks, and one that discovery's test holds from the
   end of any. */
static bool came_to_its_source(const struct evidence *evidence, const struct entry *entry, const struct test *holder)
{
    bool came = holder->owns_findings == FROM_TEST;
    for (size_t i = 0; i < evidence->count; i++)
        came |= saw_call_return(&evidence->targets[i]->passed, entry);
    if (came || holder->owns_findings == FROM_DISCOVERY)
        return came;
    pinned_test_list blocked = pinned_tests(entry->pin, PIN_BLOCKS);
    came = true;
    FOR_EACH (const struct test *, test, blocked)
        came &= !was_left_out(result_of(evidence, *test));
    array_free(blocked);
    return came;
}

static bool pin_shows_fix(const struct evidence *evidence, const struct entry *entry)
{
    pinned_test_list tests = pinned_tests(entry->pin, PIN_TESTS);
    bool is_fixed = tests.count != 0;
    for (size_t i = 0; i < tests.count && is_fixed; i++)
        is_fixed = came_to_the_check(result_of(evidence, tests.items[i]), entry) &&
                   came_to_its_source(evidence, entry, tests.items[i]);
    array_free(tests);
    return is_fixed;
}

enum entry_outcome outcome_of_entry(struct evidence *evidence, const struct entry *entry, rule_list rules)
{
    if (!entry_names_findings(entry))
        match_tests(evidence, entry->pattern);
    size_t matches = matches_of(evidence, entry);
    if (matches & MATCHES_STEADY_FINDING)
        return OUTCOME_FAILS;
    /* Several findings may take turns. */
    if (matches & MATCHES_FINDING)
        return string_map_find(&evidence->seen, entry->pattern)->value < evidence->runs ? OUTCOME_FAILS_AT_TIMES
                                                                                        : OUTCOME_FAILS;
    if ((matches & MATCHES_RENAMED_FINDING) && !entry->pin)
        return OUTCOME_FAILS_AS_OTHER_RULE;
    if (entry->action != ACTION_FAIL)
        return OUTCOME_NOT_RUN;
    bool passes =
        entry_names_findings(entry) ? rules_show_fix(evidence, entry, rules) : (matches & MATCHES_TESTS_THAT_RAN) != 0;
    return passes || (entry->pin && pin_shows_fix(evidence, entry)) ? OUTCOME_PASSES : OUTCOME_NOT_RUN;
}
