#include "clconform/names.h"
#include "matching.h"

#include <string.h>

#define UNKNOWN "unknown"
#define MALI "mali-"

static const struct architecture {
    const char *name;
    const char *targets[16]; /* ended by NULL */
} architectures[] = {
    { "utgard", { "mali-200", "mali-300", "mali-400", "mali-450", "mali-470" } },
    { "midgard",
      { "mali-t600", "mali-t604", "mali-t620", "mali-t622", "mali-t624", "mali-t628", "mali-t658", "mali-t678",
        "mali-t720", "mali-t760", "mali-t820", "mali-t830", "mali-t860", "mali-t880" } },
    { "bifrost", { "mali-g31", "mali-g51", "mali-g52", "mali-g71", "mali-g72", "mali-g76" } },
    { "valhall",
      { "mali-g57", "mali-g68", "mali-g77", "mali-g78", "mali-g78ae", "mali-g310", "mali-g510", "mali-g610",
        "mali-g615", "mali-g710", "mali-g715" } },
    { "5th-gen",
      { "mali-g620", "mali-g625", "mali-g720", "mali-g725", "mali-g925", "mali-g1-pro", "mali-g1-premium",
        "mali-g1-ultra", "mali-g1" } },
};

/* What some drivers write in place of the model: a series, a maker's variant or a code name. */
static const struct {
    const char *model;
    const char *target;
} aliases[] = {
    { "t60x", "mali-t600" }, { "t62x", "mali-t620" }, { "t72x", "mali-t720" }, { "t76x", "mali-t760" },
    { "t764", "mali-t760" }, { "t82x", "mali-t820" }, { "t83x", "mali-t830" }, { "t86x", "mali-t860" },
    { "t864", "mali-t860" }, { "t88x", "mali-t880" }, { "lodx", "mali-g610" }, { "todx", "mali-g710" },
};

static bool is_letter_or_digit(char character)
{
    char lower = ascii_lower(character);
    return (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9');
}

/* Whether the text starts with the whole model, so that G71 is not G710. A core count may touch it: "T860MP4". */
static bool starts_with_model(const char *text, const char *model)
{
    for (; *model; model++, text++) {
        if (ascii_lower(*text) != *model && !(*model == '-' && *text == ' '))
            return false;
    }
    return !is_letter_or_digit(*text) || starts_with_ignoring_case(text, "mp") || starts_with_ignoring_case(text, "mc");
}

static const char *target_of_model(const char *text)
{
    for (size_t i = 0; i < ARRAY_COUNT(architectures); i++) {
        for (const char *const *target = architectures[i].targets; *target; target++) {
            if (starts_with_model(text, *target + strlen(MALI)))
                return *target;
        }
    }
    for (size_t i = 0; i < ARRAY_COUNT(aliases); i++) {
        if (starts_with_model(text, aliases[i].model))
            return aliases[i].target;
    }
    return NULL;
}

const char *gpu_target(const char *device_name)
{
    static const char *const brands[] = { "mali", "immortalis" };
    for (const char *at = device_name; *at; at++) {
        if (at != device_name && is_letter_or_digit(at[-1]))
            continue;
        for (size_t i = 0; i < ARRAY_COUNT(brands); i++) {
            if (!starts_with_ignoring_case(at, brands[i]))
                continue;
            const char *model = at + strlen(brands[i]);
            if (starts_with_ignoring_case(model, "(tm)"))
                model += strlen("(tm)");
            const char *target = target_of_model(model + strspn(model, "-_ "));
            if (target)
                return target;
        }
    }
    return UNKNOWN;
}

const char *gpu_architecture(const char *target)
{
    for (size_t i = 0; i < ARRAY_COUNT(architectures); i++) {
        for (const char *const *known = architectures[i].targets; *known; known++) {
            if (strings_equal(*known, target))
                return architectures[i].name;
        }
    }
    return UNKNOWN;
}
