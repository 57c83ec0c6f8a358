#include "pairing.h"

#include "clconform/names.h"
#include "escape.h"
#include "matching.h"

#include <string.h>

/* What speaks for a pair. A part of the names' words in common counts for that part of SAME_WORDS. */
enum { SAME_UUID = 1000, SAME_NAME = 400, SAME_SLOT = 200, SAME_WORDS = 100, SAME_TRAIT = 30, SAME_INDEX = 1 };
enum { MOST_WORDS = 16 };

static const char *const traits[] = { "CL_PLATFORM_VENDOR", "CL_PLATFORM_ICD_SUFFIX_KHR", "CL_DEVICE_VENDOR_ID",
                                      "CL_DEVICE_MAX_COMPUTE_UNITS", "CL_DEVICE_GLOBAL_MEM_SIZE" };

/* A platform or device that looks for its match. */
struct suitor {
    const struct target *target;
    struct name_set words; /* of its name */
    const json_t *traits[ARRAY_COUNT(traits)];
    const json_t *slot;
    bool alone; /* the only one of its type in its list */
    struct suitor *devices;
    size_t device_count;
    const struct suitor *match;
};

struct candidate {
    size_t score;
    struct suitor *before;
    struct suitor *after;
};

static void split_name(struct name_set *words, const char *name)
{
    char *folded = copy_escaped(name, 256, ESCAPE_INVALID);
    for (char *at = folded; *at; at++)
        *at = ascii_lower(*at);
    struct name_set all = { 0 };
    name_set_split(&all, folded, " -_,()[]@/");
    FOR_EACH (const struct listed_name, word, all)
        if (words->count < MOST_WORDS && !name_set_has(words, word->name))
            name_set_add(words, word->name, strlen(word->name), 0);
    name_set_free(&all);
    free(folded);
}

static struct suitor *suitors_of(struct target *const *targets, size_t count)
{
    struct suitor *suitors = allocate(count * sizeof *suitors);
    for (size_t i = 0; i < count; i++) {
        const struct target *target = targets[i];
        struct suitor *suitor = &suitors[i];
        *suitor = (struct suitor){ .target = target,
                                   .slot = json_object_get(target->info, "CL_DEVICE_PCI_BUS_INFO_KHR"),
                                   .alone = true,
                                   .devices = suitors_of(target->devices.items, target->devices.count),
                                   .device_count = target->devices.count };
        split_name(&suitor->words, target->name);
        for (size_t trait = 0; trait < ARRAY_COUNT(traits); trait++)
            suitor->traits[trait] = json_object_get(target->info, traits[trait]);
        for (size_t other = 0; other < count; other++)
            suitor->alone &= other == i || !strings_equal(targets[other]->type, target->type);
    }
    return suitors;
}

static void suitors_free(struct suitor *suitors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        name_set_free(&suitors[i].words);
        suitors_free(suitors[i].devices, suitors[i].device_count);
    }
    free(suitors);
}

static size_t word_likeness(const struct suitor *before, const struct suitor *after)
{
    size_t shared = 0;
    FOR_EACH (const struct listed_name, word, before->words)
        shared += name_set_has(&after->words, word->name);
    return shared ? 2 * shared * SAME_WORDS / (before->words.count + after->words.count) : 0;
}

static size_t hardware_likeness(const struct suitor *before, const struct suitor *after)
{
    const char *uuid = before->target->uuid;
    bool same_uuid = uuid[strspn(uuid, "0")] && strings_equal(uuid, after->target->uuid);
    return (same_uuid ? SAME_UUID : 0U) + (json_equal(before->slot, after->slot) ? SAME_SLOT : 0U);
}

/* The devices that a platform kept tell machines with the same driver apart. */
static size_t device_likeness(const struct suitor *before, const struct suitor *after)
{
    size_t total = 0;
    for (const struct suitor *old = before->devices; old < before->devices + before->device_count; old++) {
        size_t best = 0;
        for (const struct suitor *now = after->devices; now < after->devices + after->device_count; now++) {
            size_t score = word_likeness(old, now) + hardware_likeness(old, now);
            best = score > best ? score : best;
        }
        total += best;
    }
    return total ? total / before->device_count : 0;
}

/* 0 for two that are unrelated. */
static size_t likeness(const struct suitor *before, const struct suitor *after)
{
    const struct target *old = before->target;
    const struct target *now = after->target;
    size_t words = word_likeness(before, after);
    size_t devices = device_likeness(before, after);
    size_t identity = hardware_likeness(before, after) + (strings_equal(old->name, now->name) ? SAME_NAME : 0U);
    /* Two drivers of one vendor often have names that differ in one word, so a platform needs more than that. */
    bool alike = old->platform ? 2 * words >= SAME_WORDS : 2 * words > SAME_WORDS && 2 * devices >= SAME_WORDS;
    bool related = strings_equal(old->type, now->type) && (alike || (before->alone && after->alone));
    if (!identity && !related && devices < SAME_WORDS)
        return 0;

    size_t score = 1 + identity + words + devices + (old->index == now->index ? SAME_INDEX : 0);
    for (size_t trait = 0; trait < ARRAY_COUNT(traits); trait++)
        score += json_equal(before->traits[trait], after->traits[trait]) ? SAME_TRAIT : 0;
    return score;
}

static int best_first(const void *left_candidate, const void *right_candidate)
{
    const struct candidate *left = left_candidate;
    const struct candidate *right = right_candidate;
    if (left->score != right->score)
        return left->score > right->score ? -1 : 1;
    if (left->before != right->before)
        return left->before < right->before ? -1 : 1;
    return (left->after > right->after) - (left->after < right->after);
}

static void match(struct suitor *before, size_t before_count, struct suitor *after, size_t after_count)
{
    ARRAY_OF(struct candidate) candidates = { 0 };
    for (size_t i = 0; i < before_count; i++) {
        for (size_t j = 0; j < after_count; j++) {
            size_t score = likeness(&before[i], &after[j]);
            if (score)
                array_push(candidates, (struct candidate){ score, &before[i], &after[j] });
        }
    }
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof *candidates.items, best_first);
    FOR_EACH (struct candidate, candidate, candidates) {
        if (candidate->before->match || candidate->after->match)
            continue;
        candidate->before->match = candidate->after;
        candidate->after->match = candidate->before;
    }
    array_free(candidates);
}

static void add_pairs(pair_list *pairs, struct suitor *before, size_t before_count, struct suitor *after,
                      size_t after_count)
{
    match(before, before_count, after, after_count);
    for (size_t i = 0; i < before_count; i++) {
        const struct suitor *now = before[i].match;
        array_push(*pairs, (struct pair){ before[i].target, now ? now->target : NULL });
        add_pairs(pairs, before[i].devices, before[i].device_count, now ? now->devices : NULL,
                  now ? now->device_count : 0);
    }
    for (size_t j = 0; j < after_count; j++) {
        if (after[j].match)
            continue;
        array_push(*pairs, (struct pair){ NULL, after[j].target });
        add_pairs(pairs, NULL, 0, after[j].devices, after[j].device_count);
    }
}

pair_list pair_targets(const struct run *before, const struct run *after)
{
    pair_list pairs = { 0 };
    struct suitor *old = suitors_of(before->platforms.items, before->platforms.count);
    struct suitor *now = suitors_of(after->platforms.items, after->platforms.count);
    add_pairs(&pairs, old, before->platforms.count, now, after->platforms.count);
    suitors_free(old, before->platforms.count);
    suitors_free(now, after->platforms.count);
    return pairs;
}
