/* cmocka, and a seeded source of numbers and text for the property tests of the parsers. */
#ifndef SPEC_TESTING_H
#define SPEC_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "allocate.h"

enum { PROPERTY_ROUNDS = 3000 };

static inline unsigned random_below(uint64_t *seed, size_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((*seed >> 33) % limit);
}

/* In an allocation of its exact size, so that AddressSanitizer sees a read past its end. The caller frees it. */
static inline char *random_text(uint64_t *seed, const char *alphabet, size_t longest)
{
    size_t length = random_below(seed, longest + 1);
    char *text = allocate(length + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = alphabet[random_below(seed, strlen(alphabet))];
    return text;
}

#endif
