#include "baseline.h"

#include "catalog.h"
#include "clconform/names.h"
#include "matching.h"

#include <string.h>

void baseline_free(struct baseline *baseline)
{
    array_free(baseline->sections);
    array_free(baseline->entries);
    array_free(baseline->searched);
    string_map_free(&baseline->exact_ids);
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

const struct entry *baseline_acceptance(const struct baseline *baseline, const struct target *target,
                                        const char *test_name, const char *id)
{
    const struct string_map_entry *exact = id ? string_map_find(&baseline->exact_ids, id) : NULL;
    for (size_t next = exact ? exact->value : 0; next; next = baseline->entries.items[next - 1].same_pattern)
        if (entry_applies(baseline, &baseline->entries.items[next - 1], target))
            return &baseline->entries.items[next - 1];

    FOR_EACH (size_t, index, baseline->searched) {
        const struct entry *entry = &baseline->entries.items[*index];
        if (entry_accepts(entry, test_name, id) && entry_applies(baseline, entry, target))
            return entry;
    }
    return NULL;
}

const struct entry *baseline_skip(const struct baseline *baseline, const struct target *target, const char *test_name)
{
    FOR_EACH (size_t, index, baseline->searched) {
        const struct entry *entry = &baseline->entries.items[*index];
        if (entry->action == ACTION_SKIP && test_name_matches(entry->pattern, test_name) &&
            entry_applies(baseline, entry, target))
            return entry;
    }
    return NULL;
}

bool entries_are_judged_on(const struct target *target)
{
    FOR_EACH (struct target *, device, target->devices)
        if ((*device)->selected)
            return false;
    return target->selected;
}
