#include "watched.h"

#include "matching.h"
#include "string_list.h"
#include "string_map.h"

/* Past this, to report every pass of the rule is cheaper than to search. */
enum { MOST_STARTS = 64 };

static struct string_map index_by_rule;
static ARRAY_OF(string_list) starts;

void watch_passes(const char *rule, const char *start)
{
    size_t index = string_map_add(&index_by_rule, rule, starts.count)->value;
    if (index == starts.count)
        array_push(starts, (string_list){ 0 });
    if (starts.items[index].count <= MOST_STARTS)
        array_push(starts.items[index], copy_string(start));
}

bool pass_is_watched(const struct rule *rule, const char *subject)
{
    const struct string_map_entry *entry = string_map_find(&index_by_rule, rule->id);
    if (!entry)
        return starts.count == 0;
    const string_list *list = &starts.items[entry->value];
    FOR_EACH (char *const, start, *list)
        if (list->count > MOST_STARTS || starts_with(subject, *start))
            return true;
    return false;
}
