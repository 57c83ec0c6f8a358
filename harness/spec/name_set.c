#include "allocate.h"
#include "clconform/names.h"
#include "string_map.h"

#include <string.h>

void name_set_add(struct name_set *set, const char *name, size_t length, cl_version version)
{
    if (!set->index)
        set->index = allocate(sizeof *set->index);
    struct listed_name item = { copy_bytes(name, length), version };
    string_map_add(set->index, item.name, set->count);
    array_push(*set, item);
}

void name_set_split(struct name_set *set, const char *list, const char *separators)
{
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        size_t length = strcspn(list, separators);
        name_set_add(set, list, length, 0);
        list += length;
    }
}

const struct listed_name *name_set_find(const struct name_set *set, const char *name)
{
    const struct string_map_entry *entry = set->index ? string_map_find(set->index, name) : NULL;
    return entry ? &set->items[entry->value] : NULL;
}

bool name_set_has(const struct name_set *set, const char *name)
{
    return name_set_find(set, name) != NULL;
}

void name_set_free(struct name_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->items[i].name);
    array_free(*set);
    if (set->index)
        string_map_free(set->index);
    free(set->index);
    set->index = NULL;
}
