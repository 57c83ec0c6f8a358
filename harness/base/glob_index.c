#include "glob_index.h"

#include "matching.h"

#include <string.h>

/* Up to this many globs, trying each is quicker than looking up each piece of a string. */
enum { FEW_GLOBS = 512 };

struct key {
    char text[LONGEST_GLOB_KEY + 1];
};

static void set_key(struct key *key, const char *text, size_t length)
{
    memcpy(key->text, text, length);
    key->text[length] = '\0';
}

static size_t last_with_key(const struct glob_index *index, const struct key *key)
{
    const struct string_map_entry *entry = string_map_find(&index->last_by_key, key->text);
    return entry ? entry->value : 0;
}

static size_t count_with_key(const struct glob_index *index, const struct key *key)
{
    size_t last = last_with_key(index, key);
    return last ? index->globs.items[last - 1].depth : 0;
}

/* Of the plain runs before any bracket, the one that the fewest other globs have, and of those the longest. */
static struct key rarest_key(const struct glob_index *index, const char *pattern)
{
    struct key best = { "" };
    size_t fewest = SIZE_MAX;
    for (const char *at = pattern; *at && *at != '['; at += strspn(at, "*?")) {
        size_t length = strcspn(at, "*?[");
        size_t kept = length < LONGEST_GLOB_KEY ? length : LONGEST_GLOB_KEY;
        at += length;
        struct key key;
        set_key(&key, at - kept, kept);
        size_t count = count_with_key(index, &key);
        if (kept && (count < fewest || (count == fewest && kept > strlen(best.text)))) {
            best = key;
            fewest = count;
        }
    }
    return best;
}

void glob_index_add(struct glob_index *index, const char *pattern)
{
    struct key key = rarest_key(index, pattern);
    struct string_map_entry *last = string_map_add(&index->last_by_key, key.text, 0);
    struct indexed_glob glob = { pattern, strcspn(pattern, "*?["), last->key, last->value,
                                 count_with_key(index, &key) + 1 };
    array_push(index->globs, glob);
    last->value = index->globs.count;
    index->has_key_length[strlen(key.text)] = true;
}

/* Far cheaper than matching, and it rules out nearly every glob. */
static bool may_match(const struct indexed_glob *glob, const char *string, size_t size)
{
    size_t plain = glob->plain_start;
    if (plain == 0)
        return strstr(string, glob->key) != NULL;
    return plain <= size && glob->pattern[plain - 1] == string[plain - 1] && memcmp(glob->pattern, string, plain) == 0;
}

void glob_index_visit(const struct glob_index *index, const char *string,
                      void (*visit)(void *data, const char *pattern), void *data)
{
    size_t size = strlen(string);
    if (index->globs.count <= FEW_GLOBS) {
        FOR_EACH (const struct indexed_glob, glob, index->globs)
            if (may_match(glob, string, size) && glob_matches(glob->pattern, string))
                visit(data, glob->pattern);
        return;
    }
    for (size_t length = 0; length <= LONGEST_GLOB_KEY && length <= size; length++) {
        for (size_t at = 0; index->has_key_length[length] && at <= (length ? size - length : 0); at++) {
            struct key key;
            set_key(&key, string + at, length);
            for (size_t next = last_with_key(index, &key); next; next = index->globs.items[next - 1].previous)
                if (glob_matches(index->globs.items[next - 1].pattern, string))
                    visit(data, index->globs.items[next - 1].pattern);
        }
    }
}

void glob_index_free(struct glob_index *index)
{
    array_free(index->globs);
    string_map_free(&index->last_by_key);
}
