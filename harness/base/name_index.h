/* Matches a glob against many names at once, a word of bits at a time, so that a long list of globs is quick. */
#ifndef CLCONFORM_NAME_INDEX_H
#define CLCONFORM_NAME_INDEX_H

#include "clconform/common.h"

struct name_index *name_index_create(const char *const *names, size_t count);
void name_index_free(struct name_index *index);

/* Calls `visit` with the position of each name that the glob matches, whatever the letter case. */
void name_index_match(struct name_index *index, const char *glob, void (*visit)(void *data, size_t position),
                      void *data);

#endif
