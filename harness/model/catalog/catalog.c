#include "catalog.h"

#include "allocate.h"
#include "matching.h"
#include "string_map.h"

#include <string.h>

HARNESS_RULE(crash, .level = MUST, .spec = "api#valid-usage", .subjects_were_split = true,
             .text = "A call whose behaviour is defined returns to the application: it neither crashes nor exits.");
HARNESS_RULE(timeout, .level = MUST, .spec = "api#valid-usage", .subjects_were_split = true,
             .text = "A call whose behaviour is defined returns to the application, within the time that --timeout "
                     "allows. The specification sets no time.");
HARNESS_RULE(output_flood, .level = MUST, .spec = "api#valid-usage", .subjects_were_split = true,
             .text = "A call whose behaviour is defined returns to the application, and does not print without end. "
                     "The limit on output is the suite's own.");
HARNESS_RULE(claim_unproven, .level = SHOULD, .spec = "api#CL_OUT_OF_RESOURCES",
             .text = "A device should have the resources for what it claims. Running out of them is legal, as is any "
                     "error from a custom device, but it leaves the claim unproven.");

static ARRAY_OF(const struct test *) tests;
static ARRAY_OF(const struct rule *) rules;
static ARRAY_OF(const struct rule *) renamed_rules;
static bool sorted;

void catalog_add_test(const struct test *test)
{
    array_push(tests, test);
    sorted = false;
}

void catalog_add_rule(const struct rule *rule)
{
    array_push(rules, rule);
    if (rule->former_ids)
        array_push(renamed_rules, rule);
    sorted = false;
}

/* Tests and rules both begin with their name. */
static int compare_names(const void *left, const void *right)
{
    return strcmp(**(const char *const *const *)left, **(const char *const *const *)right);
}

static void sort(void)
{
    if (!sorted && tests.count)
        qsort((void *)tests.items, tests.count, sizeof(void *), compare_names);
    if (!sorted && rules.count)
        qsort((void *)rules.items, rules.count, sizeof(void *), compare_names);
    sorted = true;
}

const struct test *const *catalog_tests(size_t *count)
{
    sort();
    *count = tests.count;
    return tests.items;
}

const struct rule *const *catalog_rules(size_t *count)
{
    sort();
    *count = rules.count;
    return rules.items;
}

const struct rule *const *catalog_renamed_rules(size_t *count)
{
    *count = renamed_rules.count;
    return renamed_rules.items;
}

static const void *find_name(const char *name, const void *items, size_t count)
{
    const char *const *key = &name;
    sort();
    const void *const *found = count ? bsearch(&key, items, count, sizeof(void *), compare_names) : NULL;
    return found ? *found : NULL;
}

const struct test *catalog_test(const char *name)
{
    return find_name(name, tests.items, tests.count);
}

const struct rule *catalog_rule(const char *id)
{
    return find_name(id, rules.items, rules.count);
}

const struct test *catalog_owner(enum finding_origin origin, bool on_device)
{
    FOR_EACH (const struct test *, test, tests)
        if ((*test)->owns_findings == origin && ((*test)->on_device != NULL) == on_device)
            return *test;
    return NULL;
}

const char *catalog_repeated_name(void)
{
    sort();
    for (size_t i = 1; i < tests.count; i++)
        if (strings_equal(tests.items[i - 1]->name, tests.items[i]->name))
            return tests.items[i]->name;
    for (size_t i = 1; i < rules.count; i++)
        if (strings_equal(rules.items[i - 1]->id, rules.items[i]->id))
            return rules.items[i]->id;
    return NULL;
}

bool test_name_matches(const char *glob, const char *name)
{
    size_t suite_length = strcspn(name, ".");
    if (equal_ignoring_case(glob, "all") || glob_matches_ignoring_case(glob, name) ||
        (name[suite_length] && glob_matches_ignoring_case(glob, name + suite_length + 1)))
        return true;
    /* The lists of pins are long, and mostly of whole names. */
    if (!is_glob(glob))
        return strlen(glob) == suite_length && starts_with_ignoring_case(name, glob);
    char *suite = copy_bytes(name, suite_length);
    bool matches = glob_matches_ignoring_case(glob, suite);
    free(suite);
    return matches;
}

static char *copy_lower(const char *word, size_t length)
{
    char *lower = copy_bytes(word, length);
    for (char *at = lower; *at; at++)
        *at = ascii_lower(*at);
    return lower;
}

static void add_word(struct string_map *words, const char *word, size_t length)
{
    char *lower = copy_lower(word, length);
    string_map_add_new(words, lower);
    free(lower);
}

/* A baseline may hold a million names, so a plain one is looked up. */
bool names_a_test(const char *glob)
{
    static struct string_map words;
    if (is_glob(glob)) {
        FOR_EACH (const struct test *, test, tests)
            if (test_name_matches(glob, (*test)->name))
                return true;
        return false;
    }
    if (string_map_add_new(&words, "all")) {
        FOR_EACH (const struct test *, test, tests) {
            const char *name = (*test)->name;
            size_t suite_length = strcspn(name, ".");
            add_word(&words, name, strlen(name));
            add_word(&words, name, suite_length);
            add_word(&words, name + suite_length + 1, strlen(name + suite_length + 1));
        }
    }
    char *lower = copy_lower(glob, strlen(glob));
    bool names = string_map_find(&words, lower) != NULL;
    free(lower);
    return names;
}

const char *catalog_nearest_rule(const char *word)
{
    size_t count;
    const struct rule *const *all = catalog_rules(&count);
    struct nearest nearest = { .word = word };
    for (size_t i = 0; i < count; i++)
        nearest_offer(&nearest, all[i]->id);
    return nearest.best;
}

char *catalog_nearest_test(const char *word)
{
    struct nearest nearest = { .word = word };
    ARRAY_OF(char *) suites = { 0 };
    sort();
    FOR_EACH (const struct test *, test, tests) {
        const char *name = (*test)->name;
        size_t suite_length = strcspn(name, ".");
        array_push(suites, copy_bytes(name, suite_length));
        nearest_offer(&nearest, name);
        nearest_offer(&nearest, name + suite_length + 1);
        nearest_offer(&nearest, suites.items[suites.count - 1]);
    }
    char *best = nearest.best ? copy_string(nearest.best) : NULL;
    FOR_EACH (char *, suite, suites)
        free(*suite);
    array_free(suites);
    return best;
}

bool test_is_quick(const struct test *test)
{
    return !test->cost && !test->alone;
}

bool test_can_raise(const struct test *test, const struct rule *rule)
{
    if (rule->reach == REACH_FILE)
        return test->unit == rule->unit;
    /* A shared rule outside every suite belongs to a helper, which any test may call. */
    if (rule->reach == REACH_ALL || !rule->suite)
        return true;
    size_t length = strlen(rule->suite);
    return strncmp(test->name, rule->suite, length) == 0 && test->name[length] == '.';
}

bool tests_share_suite(const struct test *left, const struct test *right)
{
    return strncmp(left->name, right->name, strcspn(left->name, ".") + 1) == 0;
}

const char *level_name(enum level level)
{
    return level == MUST ? "error" : "warning";
}

bool rule_means_lost_worker(const struct rule *rule)
{
    return rule == &rule_crash || rule == &rule_timeout || rule == &rule_output_flood;
}

const struct rule *loss_rule(const char *id)
{
    const struct rule *rule = catalog_rule(id);
    return rule && rule_means_lost_worker(rule) ? rule : NULL;
}
