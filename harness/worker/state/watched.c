#include "watched.h"

#include "catalog.h"
#include "matching.h"
#include "string_list.h"

/* Past this, to report every pass of the rule is cheaper than to search. */
enum { MOST_STARTS = 64 };

struct watch {
    const struct rule *rule;
    string_list starts;
};

static bool watches_all = true;
static ARRAY_OF(struct watch) watches; /* by the rule's address: every check and every step looks here */

static int compare_watches(const void *left_watch, const void *right_watch)
{
    uintptr_t left = (uintptr_t)((const struct watch *)left_watch)->rule;
    uintptr_t right = (uintptr_t)((const struct watch *)right_watch)->rule;
    return (left > right) - (left < right);
}

static struct watch *watch_of(const struct rule *rule)
{
    struct watch wanted = { .rule = rule };
    return watches.count ? bsearch(&wanted, watches.items, watches.count, sizeof wanted, compare_watches) : NULL;
}

void watch_passes(const char *id, const char *start)
{
    watches_all = false;
    const struct rule *rule = catalog_rule(id);
    if (!rule)
        return;
    if (!watch_of(rule)) {
        struct watch added = { .rule = rule };
        array_push(watches, added);
        size_t at = watches.count - 1;
        for (; at && compare_watches(&watches.items[at - 1], &added) > 0; at--)
            watches.items[at] = watches.items[at - 1];
        watches.items[at] = added;
    }
    string_list *starts = &watch_of(rule)->starts;
    if (starts->count <= MOST_STARTS)
        array_push(*starts, copy_string(start));
}

bool pass_is_watched(const struct rule *rule, const char *subject)
{
    const struct watch *watch = watch_of(rule);
    if (!watch)
        return watches_all;
    FOR_EACH (char *const, start, watch->starts)
        if (watch->starts.count > MOST_STARTS || starts_with(subject, *start))
            return true;
    return false;
}
