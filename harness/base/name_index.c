/* The names lie end to end, with one bit for each character and one after each name. A bit of `reached` says that the
   glob so far matches the name up to there. */
#include "name_index.h"

#include "allocate.h"
#include "matching.h"

#include <limits.h>
#include <string.h>

enum { WORD_BITS = 64 };

struct name_index {
    size_t words;
    size_t *name_at; /* by the bit after it */
    uint64_t *starts;
    uint64_t *inside;                 /* every character */
    uint64_t *holding[UCHAR_MAX + 1]; /* by character, in lower case; NULL if no name has it */
    uint64_t *reached;
    uint64_t *members; /* of a set in brackets */
};

static uint64_t *new_bits(const struct name_index *index)
{
    return allocate(index->words * sizeof(uint64_t));
}

static void set_bit(uint64_t *bits, size_t at)
{
    bits[at / WORD_BITS] |= UINT64_C(1) << at % WORD_BITS;
}

struct name_index *name_index_create(const char *const *names, size_t count)
{
    struct name_index *index = allocate(sizeof *index);
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += strlen(names[i]) + 1;
    index->words = length / WORD_BITS + 1;
    index->name_at = allocate(length * sizeof *index->name_at);
    index->starts = new_bits(index);
    index->inside = new_bits(index);
    index->reached = new_bits(index);
    index->members = new_bits(index);
    for (size_t i = 0, at = 0; i < count; i++, at++) {
        set_bit(index->starts, at);
        for (const char *character = names[i]; *character; character++, at++) {
            uint64_t **holding = &index->holding[(unsigned char)ascii_lower(*character)];
            *holding = *holding ? *holding : new_bits(index);
            set_bit(*holding, at);
            set_bit(index->inside, at);
        }
        index->name_at[at] = i;
    }
    return index;
}

void name_index_free(struct name_index *index)
{
    for (size_t i = 0; i < ARRAY_COUNT(index->holding); i++)
        free(index->holding[i]);
    free(index->name_at);
    free(index->starts);
    free(index->inside);
    free(index->reached);
    free(index->members);
    free(index);
}

/* A sum carries each bit along to the end of its name, flipping those on the way. */
static void take_any_run(struct name_index *index)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < index->words; i++) {
        uint64_t inside = index->inside[i];
        uint64_t sum = inside + (index->reached[i] & inside);
        uint64_t total = sum + carry;
        carry = sum < inside || total < sum;
        index->reached[i] |= total ^ inside;
    }
}

/* Gives whether any name is left. */
static bool take_one(struct name_index *index, const uint64_t *allowed)
{
    uint64_t carry = 0;
    uint64_t any = 0;
    for (size_t i = 0; allowed && i < index->words; i++) {
        uint64_t taken = index->reached[i] & allowed[i];
        index->reached[i] = taken << 1 | carry;
        carry = taken >> (WORD_BITS - 1);
        any |= taken;
    }
    return any != 0;
}

static const uint64_t *allowed_by(struct name_index *index, const char *element)
{
    if (*element == '?')
        return index->inside;
    if (glob_element_length(element) == 1)
        return index->holding[(unsigned char)ascii_lower(*element)];
    memset(index->members, 0, index->words * sizeof *index->members);
    for (size_t character = 0; character < ARRAY_COUNT(index->holding); character++) {
        const uint64_t *holding = index->holding[character];
        if (!holding || !glob_element_matches_ignoring_case(element, (char)character))
            continue;
        for (size_t i = 0; i < index->words; i++)
            index->members[i] |= holding[i];
    }
    return index->members;
}

void name_index_match(struct name_index *index, const char *glob, void (*visit)(void *data, size_t position),
                      void *data)
{
    memcpy(index->reached, index->starts, index->words * sizeof *index->reached);
    for (const char *at = glob; *at; at += *at == '*' ? strspn(at, "*") : glob_element_length(at)) {
        if (*at == '*')
            take_any_run(index);
        else if (!take_one(index, allowed_by(index, at)))
            return;
    }
    for (size_t i = 0; i < index->words; i++) {
        size_t at = i * WORD_BITS;
        for (uint64_t ends = index->reached[i] & ~index->inside[i]; ends; ends >>= 1, at++)
            if (ends & 1)
                visit(data, index->name_at[at]);
    }
}
