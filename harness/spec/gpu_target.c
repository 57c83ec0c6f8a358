#include "clconform/names.h"
#include "matching.h"

#include <string.h>

#define UNKNOWN "unknown"
#define ADRENO "adreno"

/* Arm's names for the architectures of Mali, and Mesa's for those of Adreno, where 702 and 704 are a6xx. */
static const struct architecture {
    const char *name;
    const char *targets[28]; /* ended by NULL */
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
    { UNKNOWN, { "mali-g2-pro", "mali-g2-premium", "mali-g2-ultra" } },
    { "a3xx", { "adreno-305", "adreno-306", "adreno-307", "adreno-320", "adreno-330" } },
    { "a4xx", { "adreno-405", "adreno-418", "adreno-420", "adreno-430" } },
    { "a5xx",
      { "adreno-505", "adreno-506", "adreno-508", "adreno-509", "adreno-510", "adreno-512", "adreno-530",
        "adreno-540" } },
    { "a6xx", { "adreno-605", "adreno-608",  "adreno-610", "adreno-612", "adreno-613", "adreno-615", "adreno-616",
                "adreno-618", "adreno-619",  "adreno-620", "adreno-621", "adreno-623", "adreno-630", "adreno-640",
                "adreno-642", "adreno-642l", "adreno-643", "adreno-644", "adreno-650", "adreno-660", "adreno-663",
                "adreno-680", "adreno-690",  "adreno-702", "adreno-704" } },
    { "a7xx",
      { "adreno-710", "adreno-720", "adreno-722", "adreno-725", "adreno-730", "adreno-732", "adreno-735", "adreno-740",
        "adreno-750", "adreno-a32", "adreno-x1-45", "adreno-x1-85" } },
    { "a8xx",
      { "adreno-810", "adreno-825", "adreno-829", "adreno-830", "adreno-840", "adreno-x2-45", "adreno-x2-85",
        "adreno-x2-90" } },
};

/* What some drivers write in place of the model: a series, a maker's variant or a code name. */
static const struct {
    const char *model;
    const char *target;
} aliases[] = {
    { "t60x", "mali-t600" },  { "t62x", "mali-t620" },   { "t72x", "mali-t720" },  { "t76x", "mali-t760" },
    { "t764", "mali-t760" },  { "t82x", "mali-t820" },   { "t83x", "mali-t830" },  { "t86x", "mali-t860" },
    { "t864", "mali-t860" },  { "t88x", "mali-t880" },   { "tmix", "mali-g71" },   { "thex", "mali-g72" },
    { "tsix", "mali-g51" },   { "g51big", "mali-g51" },  { "g51lit", "mali-g51" }, { "tnox", "mali-g76" },
    { "tgox", "mali-g52" },   { "tdvx", "mali-g31" },    { "ttrx", "mali-g77" },   { "tnax", "mali-g57" },
    { "tbex", "mali-g78" },   { "lbex", "mali-g68" },    { "tbax", "mali-g78ae" }, { "todx", "mali-g710" },
    { "lodx", "mali-g610" },  { "tgrx", "mali-g510" },   { "tvax", "mali-g310" },  { "ttux", "mali-g715" },
    { "ltux", "mali-g615" },  { "ttix", "mali-g720" },   { "ltix", "mali-g620" },  { "305b", "adreno-305" },
    { "306a", "adreno-306" }, { "740v3", "adreno-740" },
};

/* What stands before a model in a device's name, and how its targets begin. Mesa calls most Adrenos "FD". */
static const struct brand {
    const char *word;
    const char *prefix;
} brands[] = { { "mali", "mali-" }, { "immortalis", "mali-" }, { ADRENO, "adreno-" }, { "fd", "adreno-" } };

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

static const char *target_of_model(const char *text, const char *prefix)
{
    for (size_t i = 0; i < ARRAY_COUNT(architectures); i++) {
        for (const char *const *target = architectures[i].targets; *target; target++) {
            if (starts_with(*target, prefix) && starts_with_model(text, *target + strlen(prefix)))
                return *target;
        }
    }
    for (size_t i = 0; i < ARRAY_COUNT(aliases); i++) {
        if (starts_with(aliases[i].target, prefix) && starts_with_model(text, aliases[i].model))
            return aliases[i].target;
    }
    return NULL;
}

static const char *model_after_brand(const char *text)
{
    text += strspn(text, " ");
    if (starts_with_ignoring_case(text, "(tm)"))
        text += strlen("(tm)");
    return text + strspn(text, "-_ ");
}

const char *gpu_target(const char *device_name)
{
    const char *without_model = UNKNOWN;
    for (const char *at = device_name; *at; at++) {
        if (at != device_name && is_letter_or_digit(at[-1]))
            continue;
        for (const struct brand *brand = brands; brand < brands + ARRAY_COUNT(brands); brand++) {
            if (!starts_with_ignoring_case(at, brand->word))
                continue;
            const char *target = target_of_model(model_after_brand(at + strlen(brand->word)), brand->prefix);
            if (target)
                return target;
        }
        /* Qualcomm's older drivers leave the model out of the name. */
        if (starts_with_model(at, ADRENO))
            without_model = ADRENO;
    }
    return without_model;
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
