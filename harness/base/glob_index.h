/* Finds, among many globs, those that match a string, without trying each. A zeroed index is empty. */
#ifndef CLCONFORM_GLOB_INDEX_H
#define CLCONFORM_GLOB_INDEX_H

#include "allocate.h"
#include "string_map.h"

enum { LONGEST_GLOB_KEY = 64 };

struct indexed_glob {
    const char *pattern;
    size_t plain_start; /* the length of what comes before its first wildcard */
    const char *key;
    size_t previous; /* 1 + the position of the previous glob with the same key, or 0 */
    size_t depth;    /* how many have that key, up to this one */
};

/* A glob's key is a piece of its plain text, which every match must contain. */
struct glob_index {
    ARRAY_OF(struct indexed_glob) globs;
    struct string_map last_by_key; /* 1 + a position */
    bool has_key_length[LONGEST_GLOB_KEY + 1];
};

/* The pattern must outlast the index. */
void glob_index_add(struct glob_index *index, const char *pattern);
/* It may visit a pattern more than once. */
void glob_index_visit(const struct glob_index *index, const char *string,
                      void (*visit)(void *data, const char *pattern), void *data);
void glob_index_free(struct glob_index *index);

#endif
