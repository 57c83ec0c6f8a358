#include "string_map.h"

#include "allocate.h"

#include <string.h>

#define uthash_malloc(size) allocate(size)
#include <uthash.h>

struct string_map_node {
    struct string_map_entry entry; /* first, so that an entry leads back to its node */
    UT_hash_handle hh;
    char key[];
};

/* NOLINTBEGIN(readability-function-cognitive-complexity): it is that of uthash's macros */
struct string_map_entry *string_map_find(const struct string_map *map, const char *key)
{
    struct string_map_node *node;
    HASH_FIND_STR(map->nodes, key, node);
    return node ? &node->entry : NULL;
}

struct string_map_entry *string_map_add(struct string_map *map, const char *key, size_t value)
{
    struct string_map_entry *entry = string_map_find(map, key);
    if (entry)
        return entry;
    size_t size = strlen(key) + 1;
    struct string_map_node *node = allocate(sizeof *node + size);
    node->entry = (struct string_map_entry){ memcpy(node->key, key, size), value };
    HASH_ADD_STR(map->nodes, key, node);
    map->count++;
    return &node->entry;
}
/* NOLINTEND(readability-function-cognitive-complexity) */

bool string_map_add_new(struct string_map *map, const char *key)
{
    size_t before = map->count;
    string_map_add(map, key, 0);
    return map->count > before;
}

const struct string_map_entry *string_map_next(const struct string_map *map, const struct string_map_entry *previous)
{
    const struct string_map_node *node = previous ? ((const struct string_map_node *)previous)->hh.next : map->nodes;
    return node ? &node->entry : NULL;
}

void string_map_free(struct string_map *map)
{
    struct string_map_node *node = map->nodes;
    HASH_CLEAR(hh, map->nodes);
    while (node) {
        struct string_map_node *next = node->hh.next;
        free(node);
        node = next;
    }
    map->count = 0;
}
