#include "string_map.h"

#include "allocate.h"

#include <string.h>

static size_t fnv1a_hash(const char *key)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *key; key++)
        hash = (hash ^ (unsigned char)*key) * 0x100000001b3U;
    return (size_t)(hash ^ (hash >> 32));
}

static struct string_map_entry *slot_for(const struct string_map *map, const char *key)
{
    size_t mask = map->slot_count - 1;
    size_t at = fnv1a_hash(key) & mask;
    while (map->slots[at].key && strcmp(map->slots[at].key, key) != 0)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(struct string_map *map)
{
    struct string_map old = *map;
    map->slot_count = old.slot_count ? 2 * old.slot_count : 16;
    map->slots = allocate(map->slot_count * sizeof *map->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].key)
            *slot_for(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

struct string_map_entry *string_map_add(struct string_map *map, const char *key, size_t value)
{
    if (2 * map->count >= map->slot_count)
        grow(map);
    struct string_map_entry *entry = slot_for(map, key);
    if (!entry->key) {
        *entry = (struct string_map_entry){ copy_string(key), value };
        map->count++;
    }
    return entry;
}

bool string_map_add_new(struct string_map *map, const char *key)
{
    size_t before = map->count;
    string_map_add(map, key, 0);
    return map->count > before;
}

struct string_map_entry *string_map_find(const struct string_map *map, const char *key)
{
    if (!map->count)
        return NULL;
    struct string_map_entry *entry = slot_for(map, key);
    return entry->key ? entry : NULL;
}

void string_map_free(struct string_map *map)
{
    for (size_t i = 0; i < map->slot_count; i++)
        free(map->slots[i].key);
    free(map->slots);
    *map = (struct string_map){ 0 };
}
