#include "diff_findings.h"

#include "clconform/names.h"
#include "diff_tests.h"
#include "failed_checks.h"
#include "finding_groups.h"
#include "matching.h"

#include <string.h>

static void add_finding(struct pair_changes *changes, enum change_kind kind, const struct finding *finding,
                        const char *before, const char *after)
{
    add_change(changes, kind, finding->id, before, after);
    changes->changes[kind].items[changes->changes[kind].count - 1].spec = finding->spec;
}

static void add_new_finding(struct pair_changes *changes, struct held_finding held)
{
    const struct finding *finding = held.finding;
    const struct target *before = changes->pair.before;
    struct buffer remark = { 0 };
    buffer_add_string(&remark, finding_detail(finding));
    if (finding->known_reason)
        buffer_printf(&remark, " (accepted: %s)", finding->known_reason);
    else if (before && held.result->selected && !test_ran(result_on(before, held.result->name)))
        buffer_printf(&remark, " (%s did not run before)", held.result->name);
    enum change_kind kind = finding->level == MUST ? CHANGE_NEW_ERROR : CHANGE_NEW_WARNING;
    add_finding(changes, finding->known_reason ? CHANGE_NEW_KNOWN : kind, finding, NULL, buffer_string(&remark));
    buffer_free(&remark);
}

/* Gives whether there was one. A warning that became an error is new, and what a baseline accepts in one test is still
   new if it does not accept it in another. */
static bool add_if_new(struct pair_changes *changes, const struct finding_group *group)
{
    int gravest = SHOULD + 1;
    FOR_EACH (const struct held_finding, held, group->before)
        gravest = (int)held->finding->level < gravest ? (int)held->finding->level : gravest;
    int gravest_before = gravest;
    for (int known = 0; known < 2; known++) {
        FOR_EACH (const struct held_finding, held, group->after) {
            if ((held->finding->known_reason != NULL) != known || (int)held->finding->level >= gravest)
                continue;
            gravest = (int)held->finding->level;
            add_new_finding(changes, *held);
        }
    }
    return gravest < gravest_before;
}

/* A finding that two tests held is fixed only if both went as far again. `as_far` remembers that for each test. */
static void add_gone_finding(struct pair_changes *changes, held_list before, struct string_map *as_far)
{
    FOR_EACH (const struct held_finding, held, before) {
        const char *name = held->result->name;
        const struct result *after = result_on(changes->pair.after, name);
        if (!string_map_find(as_far, name))
            string_map_add(as_far, name, went_as_far(held->result, after));
        if (string_map_find(as_far, name)->value)
            continue;
        char *outcome = describe_outcome(after);
        char *why = format_string("%.200s is now %.1200s", name, outcome);
        add_finding(changes, CHANGE_NOT_RECHECKED, held->finding, NULL, why);
        free(why);
        free(outcome);
        return;
    }
    add_finding(changes, CHANGE_FIXED, before.items[0].finding, NULL, "");
}

/* The codes, signals and numbers of a value, which another release words in the same way. */
static char *facts_of(const char *value)
{
    struct name_set words = { 0 };
    struct buffer facts = { 0 };
    name_set_split(&words, value, " ,;:()");
    FOR_EACH (const struct listed_name, word, words)
        if (glob_among((const char *const[]){ "CL_*", "SIG*", "[0-9]*", "-[0-9]*", NULL }, word->name))
            buffer_add_item(&facts, " ", word->name);
    name_set_free(&words);
    return buffer_take(&facts);
}

/* What one side saw under an id. */
struct seen {
    failed_check_list checks;
    struct string_map keys; /* the position of a check, by what is compared of it */
    struct string_map values;
};

static struct seen seen_in(held_list findings, bool only_facts)
{
    struct seen seen = { 0 };
    FOR_EACH (const struct held_finding, held, findings)
        add_failed_checks(&seen.checks, held->result, held->finding);
    for (size_t i = 0; i < seen.checks.count; i++) {
        const struct failed_check *check = &seen.checks.items[i];
        char *key = only_facts ? facts_of(check->value) : copy_string(check->line);
        string_map_add(&seen.keys, key, i);
        string_map_add_new(&seen.values, check->value);
        free(key);
    }
    return seen;
}

static void seen_free(struct seen *seen)
{
    failed_checks_free(&seen->checks);
    string_map_free(&seen->keys);
    string_map_free(&seen->values);
}

static size_t count_only_in(const struct seen *here, const struct seen *there)
{
    size_t count = 0;
    FOR_EACH_KEY (key, here->keys)
        count += !string_map_find(&there->keys, key->key);
    return count;
}

/* What only this side saw, or if there is none, all that it saw. The caller frees it. */
static char *describe_seen(const struct seen *here, const struct seen *there)
{
    enum { MOST_SHOWN = 4 };
    bool shows_all = !count_only_in(here, there);
    struct buffer text = { 0 };
    size_t count = 0;
    const struct string_map_entry *key = string_map_next(&here->keys, NULL);
    FOR_EACH (const struct failed_check, check, here->checks) {
        if (!key || key->value != (size_t)(check - here->checks.items))
            continue; /* it repeats an earlier one */
        bool is_plain =
            here->keys.count == 1 && there->keys.count == 1 && !string_map_find(&there->values, check->value);
        if ((shows_all || !string_map_find(&there->keys, key->key)) && ++count <= MOST_SHOWN)
            buffer_add_item(&text, " | ", is_plain ? check->value : check->line);
        key = string_map_next(&here->keys, key);
    }
    if (count > MOST_SHOWN)
        buffer_printf(&text, " and %zu more", count - MOST_SHOWN);
    return buffer_take(&text);
}

/* How far a lone number is from the one that was expected. False if the finding is of another kind. */
static bool distance_from_expected(held_list findings, uint64_t *distance)
{
    const struct finding *finding = findings.items[0].finding;
    const char *expected = finding->expected + strcspn(finding->expected, "0123456789");
    bool is_bound = starts_with(finding->expected, "at least ") || starts_with(finding->expected, "at most ");
    if (findings.count > 1 || finding->also.count || !*expected || (!is_bound && expected != finding->expected) ||
        !glob_matches("[0-9]*", finding->actual) || strpbrk(finding->actual, ".x"))
        return false;
    uint64_t wanted = strtoull(expected, NULL, 10);
    uint64_t got = strtoull(finding->actual, NULL, 10);
    *distance = got > wanted ? got - wanted : wanted - got;
    return true;
}

static bool have_same_text(const struct finding_group *group)
{
    const struct finding *before = group->before.items[0].finding;
    const struct finding *after = group->after.items[0].finding;
    return group->before.count == 1 && group->after.count == 1 && !before->also.count && !after->also.count &&
           strings_equal(before->message, after->message) && strings_equal(before->actual, after->actual);
}

/* A change is for the worse unless it is plainly not: fewer checks fail, or a number came nearer to the right one. */
static void add_if_changed(struct pair_changes *changes, const struct finding_group *group)
{
    if (group->is_renamed || have_same_text(group))
        return;
    const struct finding *old = group->before.items[0].finding;
    const struct finding *now = group->after.items[0].finding;
    struct seen before = seen_in(group->before, changes->how.releases_differ);
    struct seen after = seen_in(group->after, changes->how.releases_differ);
    bool is_worse = count_only_in(&after, &before) != 0;
    bool differs = is_worse || count_only_in(&before, &after);
    uint64_t old_distance;
    uint64_t new_distance;
    bool are_numbers = distance_from_expected(group->before, &old_distance) &&
                       distance_from_expected(group->after, &new_distance) && !strings_equal(old->actual, now->actual);
    if (are_numbers)
        is_worse = new_distance >= old_distance;

    enum change_kind kind = is_worse && changes->how.strict ? CHANGE_WORSE_FINDING : CHANGE_FINDING;
    if (differs) {
        char *was = describe_seen(&before, &after);
        char *is = describe_seen(&after, &before);
        add_finding(changes, kind, now, are_numbers ? old->actual : was, are_numbers ? now->actual : is);
        free(was);
        free(is);
    } else if (are_numbers && starts_with(finding_subject(now), "CL_DEVICE_") && starts_with(now->expected, "at ")) {
        add_finding(changes, kind, now, old->actual, now->actual); /* a limit so large that a pin would leave it open */
    }
    seen_free(&before);
    seen_free(&after);
}

void compare_findings(struct pair_changes *changes)
{
    finding_group_list groups = group_findings(changes);
    struct string_map as_far = { 0 };
    FOR_EACH (const struct finding_group, group, groups) {
        if (!group->after.count)
            add_gone_finding(changes, group->before, &as_far);
        else if (!add_if_new(changes, group) && group->before.count)
            add_if_changed(changes, group);
    }
    string_map_free(&as_far);
    finding_groups_free(&groups);
}
