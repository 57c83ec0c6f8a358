/* A hash table from strings to numbers. It copies its keys. A zeroed map is empty. */
#ifndef CLCONFORM_STRING_MAP_H
#define CLCONFORM_STRING_MAP_H

#include "clconform/common.h"

/* It stays in place until the map is freed. */
struct string_map_entry {
    char *key;
    size_t value;
};

struct string_map {
    struct string_map_node *nodes;
    size_t count;
};

/* The key's entry, added with this value if it was not there. */
struct string_map_entry *string_map_add(struct string_map *map, const char *key, size_t value);
/* Adds the key, and tells whether it was new. */
bool string_map_add_new(struct string_map *map, const char *key);
struct string_map_entry *string_map_find(const struct string_map *map, const char *key); /* or NULL */
void string_map_free(struct string_map *map);

/* Steps through the entries in the order of their addition. Begin with NULL. */
const struct string_map_entry *string_map_next(const struct string_map *map, const struct string_map_entry *previous);
#define FOR_EACH_KEY(entry, map)                                                        \
    for (const struct string_map_entry *(entry) = string_map_next(&(map), NULL); entry; \
         (entry) = string_map_next(&(map), entry))

#endif
