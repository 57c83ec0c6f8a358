/* Which tests a run is about, and which of those fall to this machine. */
#ifndef CLCONFORM_TEST_FILTER_H
#define CLCONFORM_TEST_FILTER_H

#include "run.h"

typedef ARRAY_OF(const char *) word_list;
typedef ARRAY_OF(const struct test *) test_list;

struct test_filter {
    word_list globs;      /* with no list either: every test */
    word_list list_paths; /* files of further globs */
    string_list excluded;
    bool quick;
    struct shard shard;
};

/* The tests of all shards, ordered by name. On failure it gives a message, which the caller frees. */
bool select_tests(const struct test_filter *filter, test_list *tests, char **error);

/* Drops the tests of the other shards. The split depends on nothing but the list, so every machine makes the same. */
void keep_shard(test_list *tests, struct shard shard);

#endif
