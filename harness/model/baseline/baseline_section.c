#include "baseline_section.h"

#include "matching.h"

#include <string.h>

enum { LONGEST_GLOB = 200, NARROWEST = 2 };

/* A byte that a glob or the syntax of a section could take for something else becomes a wildcard. NULL for no name. */
static char *glob_for(const char *name)
{
    char *copy = copy_string(name);
    const char *trimmed = trim(copy);
    struct buffer glob = { 0 };
    for (const char *at = trimmed; *at && glob.size < LONGEST_GLOB; at++) {
        bool is_plain = *at >= ' ' && *at <= '~' && !strchr("*[]#=\"'", *at) && (*at != ',' || at[1]);
        buffer_add(&glob, is_plain ? at : "?", 1);
    }
    if (strlen(trimmed) > LONGEST_GLOB)
        buffer_add_char(&glob, '*');
    free(copy);
    return glob.size ? buffer_take(&glob) : NULL;
}

/* The driver's version is left out where it can be, so that the entry still holds for tomorrow's build. */
static struct section section_for(const struct target *target, int narrowness)
{
    const struct target *platform = target->platform ? target->platform : target;
    const struct target *device = target->platform ? target : NULL;
    if (!device && platform->devices.count)
        device = platform->devices.items[0];

    struct section section = { .globs[KEY_PLATFORM] = glob_for(platform->name) };
    if (device && (device == target || narrowness == NARROWEST))
        section.globs[KEY_DEVICE] = glob_for(device->name);
    if (device && narrowness > 0)
        section.globs[KEY_DRIVER] = glob_for(device->driver_version);
    if (device && narrowness == NARROWEST)
        section.globs[KEY_TYPE] = glob_for(device->type);
    return section;
}

static char *heading_of(const struct section *section)
{
    struct buffer heading = { 0 };
    buffer_add_char(&heading, '[');
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (section->globs[key])
            buffer_printf(&heading, "%s%s=%s", heading.size > 1 ? ", " : "", section_key_names[key],
                          section->globs[key]);
    buffer_add_char(&heading, ']');
    return buffer_take(&heading);
}

static bool always_fails_on(const struct target *target, const char *test_name, const char *id)
{
    FOR_EACH (struct result *, result, target->results) {
        const struct finding *finding = id ? result_finding(*result, id) : NULL;
        if (finding && !finding_is_flaky(finding))
            return true;
        if (!id && (*result)->ending == ENDING_FAILED && strings_equal((*result)->name, test_name))
            return true;
    }
    return target->platform && always_fails_on(target->platform, test_name, id);
}

bool fails_throughout(const struct run *run, const struct section *section, const char *test_name, const char *id)
{
    FOR_EACH_TARGET (target, run)
        if (entries_are_judged_on(target) && section_applies(section, target) &&
            !always_fails_on(target, test_name, id))
            return false;
    return true;
}

char *section_heading_for(const struct run *run, const struct result *result, const char *id, bool *is_exact)
{
    char *heading = NULL;
    *is_exact = false;
    for (int narrowness = 0; narrowness <= NARROWEST && !*is_exact; narrowness++) {
        struct section section = section_for(result->target, narrowness);
        *is_exact = fails_throughout(run, &section, result->name, id);
        if (*is_exact || !heading)
            replace_string(&heading, heading_of(&section));
        for (size_t key = 0; key < KEY_COUNT; key++)
            free((void *)section.globs[key]);
    }
    return heading;
}
