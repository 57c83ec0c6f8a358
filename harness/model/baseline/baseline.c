#include "baseline.h"

#include "catalog.h"
#include "clconform/names.h"
#include "former_ids.h"
#include "matching.h"

#include <string.h>

void baseline_free(struct baseline *baseline)
{
    FOR_EACH (struct entry, entry, baseline->entries)
        pin_free(entry->pin);
    array_free(baseline->sections);
    array_free(baseline->former_patterns);
    array_free(baseline->entries);
    array_free(baseline->test_patterns);
    string_map_free(&baseline->patterns);
    glob_index_free(&baseline->id_globs);
    string_list_free(&baseline->texts);
}

bool entry_names_findings(const struct entry *entry)
{
    return strchr(entry->pattern, '/') != NULL;
}

bool reason_says_todo(const char *reason)
{
    return strstr(reason, "TODO") != NULL;
}

/* Drivers pad their names, and a section's values are trimmed. */
static bool value_matches(const char *glob, const char *value)
{
    if (!glob)
        return true;
    char *copy = copy_string(value);
    bool matches = glob_matches_ignoring_case(glob, trim(copy));
    free(copy);
    return matches;
}

static bool device_matches(const struct section *section, const struct target *device)
{
    const char *const *globs = section->globs;
    return value_matches(globs[KEY_DEVICE], device->name) && value_matches(globs[KEY_DRIVER], device->driver_version) &&
           value_matches(globs[KEY_TYPE], device->type) &&
           (!globs[KEY_TARGET] || value_matches(globs[KEY_TARGET], gpu_target(device->name)));
}

bool section_applies(const struct section *section, const struct target *target)
{
    const char *const *globs = section->globs;
    if (!value_matches(globs[KEY_PLATFORM], target->platform ? target->platform->name : target->name))
        return false;
    if (target->platform)
        return device_matches(section, target);
    FOR_EACH (struct target *, device, target->devices)
        if (device_matches(section, *device))
            return true;
    return !globs[KEY_DEVICE] && !globs[KEY_DRIVER] && !globs[KEY_TYPE] && !globs[KEY_TARGET];
}

bool entry_applies(const struct baseline *baseline, const struct entry *entry, const struct target *target)
{
    return section_applies(&baseline->sections.items[entry->section], target);
}

enum id_match pattern_matches_id(const char *pattern, const char *id)
{
    if (glob_matches(pattern, id))
        return MATCHES_ID;
    const struct rule *rule = rule_of_id(id);
    char *whole = copy_string(id);
    bool matches = false;
    while (!matches && cut_last_part(rule, whole))
        matches = glob_matches(pattern, whole);
    free(whole);
    if (matches)
        return MATCHES_BEFORE_SPLIT;
    return covers_former_id(pattern, rule, strchr(id, '/') + 1) ? MATCHES_FORMER_ID : NO_MATCH;
}

/* No release that knew the former ids wrote pins. */
static bool may_match(const struct entry *entry, enum id_match match)
{
    return (entry->action == ACTION_FAIL || entry->action == ACTION_FLAKY) && match != NO_MATCH &&
           (match != MATCHES_FORMER_ID || !entry->pin);
}

bool entry_is_about(const struct entry *entry, const char *test_name, const char *id)
{
    if (entry_names_findings(entry))
        return id && may_match(entry, pattern_matches_id(entry->pattern, id));
    return may_match(entry, MATCHES_ID) && test_name_matches(entry->pattern, test_name);
}

struct visit {
    pattern_visitor *visit;
    void *data;
    enum id_match match;
};

static void visit_glob(void *data, const char *pattern)
{
    const struct visit *visit = data;
    visit->visit(visit->data, pattern, visit->match);
}

void baseline_visit_patterns(const struct baseline *baseline, const char *id, pattern_visitor *visit, void *data)
{
    if (!baseline->entries.count || !strchr(id, '/'))
        return;
    const struct rule *rule = rule_of_id(id);
    char *whole = copy_string(id);
    enum id_match match = MATCHES_ID;
    do {
        if (string_map_find(&baseline->patterns, whole))
            visit(data, whole, match);
        glob_index_visit(&baseline->id_globs, whole, visit_glob, &(struct visit){ visit, data, match });
        match = MATCHES_BEFORE_SPLIT;
    } while (cut_last_part(rule, whole));
    free(whole);
    for (size_t i = 0; rule && rule->former_ids && i < baseline->former_patterns.count; i++)
        if (covers_former_id(baseline->former_patterns.items[i], rule, strchr(id, '/') + 1))
            visit(data, baseline->former_patterns.items[i], MATCHES_FORMER_ID);
}

struct search {
    const struct baseline *baseline;
    const struct target *target;
    bool wants_skip; /* or else entries that accept a finding */
    entry_list found;
};

static void add_entries_of(void *data, const char *pattern, enum id_match match)
{
    struct search *search = data;
    const struct entry *entries = search->baseline->entries.items;
    for (size_t next = string_map_find(&search->baseline->patterns, pattern)->value; next;
         next = entries[next - 1].same_pattern) {
        const struct entry *entry = &entries[next - 1];
        if ((search->wants_skip ? entry->action == ACTION_SKIP : may_match(entry, match)) &&
            entry_applies(search->baseline, entry, search->target))
            array_push(search->found, entry);
    }
}

static int exact_first(const void *left_entry, const void *right_entry)
{
    const struct entry *left = *(const struct entry *const *)left_entry;
    const struct entry *right = *(const struct entry *const *)right_entry;
    bool left_is_exact = entry_names_findings(left) && !is_glob(left->pattern);
    bool right_is_exact = entry_names_findings(right) && !is_glob(right->pattern);
    return left_is_exact != right_is_exact ? right_is_exact - left_is_exact : (left > right) - (left < right);
}

static entry_list find_entries(struct search search, const char *test_name, const char *id)
{
    if (id)
        baseline_visit_patterns(search.baseline, id, add_entries_of, &search);
    FOR_EACH (const char *, pattern, search.baseline->test_patterns)
        if (test_name_matches(*pattern, test_name))
            add_entries_of(&search, *pattern, MATCHES_ID);

    entry_list found = search.found;
    if (found.count)
        qsort((void *)found.items, found.count, sizeof(const struct entry *), exact_first);
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++)
        if (!kept || found.items[kept - 1] != found.items[i])
            found.items[kept++] = found.items[i];
    found.count = kept;
    return found;
}

entry_list baseline_entries_for(const struct baseline *baseline, const struct result *result,
                                const struct finding *finding)
{
    return find_entries((struct search){ .baseline = baseline, .target = result->target }, result->name,
                        finding ? finding->id : NULL);
}

const struct entry *baseline_skip(const struct baseline *baseline, const struct target *target, const char *test_name)
{
    entry_list found =
        find_entries((struct search){ .baseline = baseline, .target = target, .wants_skip = true }, test_name, NULL);
    const struct entry *first = found.count ? found.items[0] : NULL;
    array_free(found);
    return first;
}

bool entries_are_judged_on(const struct target *target)
{
    FOR_EACH (struct target *, device, target->devices)
        if ((*device)->selected)
            return false;
    return target->selected;
}
