/* Comparing and reading ASCII text, the same in every locale. */
#ifndef CLCONFORM_MATCHING_H
#define CLCONFORM_MATCHING_H

#include "clconform/common.h"

char ascii_lower(char character);
bool strings_equal(const char *left, const char *right);
bool equal_ignoring_case(const char *left, const char *right);
bool starts_with(const char *string, const char *prefix);
bool starts_with_ignoring_case(const char *string, const char *prefix);
bool contains_ignoring_case(const char *string, const char *part);

/* `*` matches any run, `?` any one byte, and `[a-c]` or `[!a-c]` one byte of a set. A pattern also matches its own
   text, so a name with brackets can be pasted as it is. */
bool glob_matches(const char *pattern, const char *string);
bool glob_matches_ignoring_case(const char *pattern, const char *string);
bool glob_among(const char *const *patterns, const char *string); /* the list ends with NULL */
bool is_glob(const char *pattern);
/* Of the first element of a pattern, which is a character or a set in brackets. */
size_t glob_element_length(const char *pattern);
bool glob_element_matches_ignoring_case(const char *pattern, char character);

/* Cuts spaces and tabs off both ends, in place. */
char *trim(char *string);

/* The whole string is decimal digits, and their value is at most `largest`. */
bool parse_decimal(const char *string, uint64_t largest, uint64_t *value);
/* The same for two numbers with a separator between them. */
bool parse_decimal_pair(const char *string, char separator, uint64_t largest, uint64_t *first, uint64_t *second);

/* Finds the candidate that a mistyped word most likely meant: offer each, then read `best`, which may be NULL. */
struct nearest {
    const char *word;
    const char *best;
    size_t distance;
};
void nearest_offer(struct nearest *nearest, const char *candidate);

#endif
