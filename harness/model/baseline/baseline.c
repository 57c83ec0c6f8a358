#include "baseline.h"

#include "catalog.h"
#include "clconform/names.h"
#include "matching.h"

#include <string.h>

void baseline_free(struct baseline *baseline)
{
    array_free(baseline->sections);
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

bool entry_accepts(const struct entry *entry, const char *test_name, const char *id)
{
    if (entry->action != ACTION_FAIL && entry->action != ACTION_FLAKY)
        return false;
    if (entry_names_findings(entry))
        return id && glob_matches(entry->pattern, id);
    return test_name_matches(entry->pattern, test_name);
}

void baseline_visit_patterns(const struct baseline *baseline, const char *id,
                             void (*visit)(void *data, const char *pattern), void *data)
{
    if (strchr(id, '/') && string_map_find(&baseline->patterns, id))
        visit(data, id);
    glob_index_visit(&baseline->id_globs, id, visit, data);
}

struct search {
    const struct baseline *baseline;
    const struct target *target;
    bool wants_skip; /* or else an entry that accepts a finding */
    const struct entry *best;
};

/* An exact id goes before a glob, and otherwise the earlier line. */
static void offer(struct search *search, const struct entry *entry)
{
    if ((entry->action == ACTION_SKIP) != search->wants_skip)
        return;
    const struct entry *best = search->best;
    bool is_exact = entry_names_findings(entry) && !is_glob(entry->pattern);
    bool best_is_exact = best && entry_names_findings(best) && !is_glob(best->pattern);
    bool is_better = !best || (!best_is_exact && (is_exact || entry < best));
    if (is_better && entry_applies(search->baseline, entry, search->target))
        search->best = entry;
}

static void offer_entries_of(void *data, const char *pattern)
{
    struct search *search = data;
    const struct entry *entries = search->baseline->entries.items;
    for (size_t next = string_map_find(&search->baseline->patterns, pattern)->value; next;
         next = entries[next - 1].same_pattern)
        offer(search, &entries[next - 1]);
}

static void offer_entries_about_test(struct search *search, const char *test_name)
{
    FOR_EACH (const char *, pattern, search->baseline->test_patterns)
        if (test_name_matches(*pattern, test_name))
            offer_entries_of(search, *pattern);
}

const struct entry *baseline_acceptance(const struct baseline *baseline, const struct target *target,
                                        const char *test_name, const char *id)
{
    struct search search = { .baseline = baseline, .target = target };
    if (id)
        baseline_visit_patterns(baseline, id, offer_entries_of, &search);
    offer_entries_about_test(&search, test_name);
    return search.best;
}

const struct entry *baseline_skip(const struct baseline *baseline, const struct target *target, const char *test_name)
{
    struct search search = { .baseline = baseline, .target = target, .wants_skip = true };
    offer_entries_about_test(&search, test_name);
    return search.best;
}

bool entries_are_judged_on(const struct target *target)
{
    FOR_EACH (struct target *, device, target->devices)
        if ((*device)->selected)
            return false;
    return target->selected;
}
