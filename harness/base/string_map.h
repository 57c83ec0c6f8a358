/* A hash table from strings to numbers. It copies its keys. A zeroed map is empty. */
#ifndef CLCONFORM_STRING_MAP_H
#define CLCONFORM_STRING_MAP_H

#include "clconform/common.h"

struct string_map_entry {
    char *key; /* stays in place until the map is freed */
    size_t value;
};

struct string_map {
    struct string_map_entry *slots;
    size_t slot_count;
    size_t count;
};

/* The key's entry, added with this value if it was not there. The pointer is good until the next addition. */
struct string_map_entry *string_map_add(struct string_map *map, const char *key, size_t value);
/* Adds the key, and tells whether it was new. */
bool string_map_add_new(struct string_map *map, const char *key);
struct string_map_entry *string_map_find(const struct string_map *map, const char *key); /* or NULL */
void string_map_free(struct string_map *map);

#endif
