#include "matching.h"

#include "allocate.h"

#include <string.h>

char ascii_lower(char character)
{
    if (character >= 'A' && character <= 'Z')
        return (char)(character - 'A' + 'a');
    return character;
}

bool strings_equal(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

bool starts_with(const char *string, const char *prefix)
{
    for (; *prefix; string++, prefix++)
        if (*string != *prefix)
            return false;
    return true;
}

bool starts_with_ignoring_case(const char *string, const char *prefix)
{
    for (; *prefix; string++, prefix++)
        if (ascii_lower(*string) != ascii_lower(*prefix))
            return false;
    return true;
}

bool equal_ignoring_case(const char *left, const char *right)
{
    return strlen(left) == strlen(right) && starts_with_ignoring_case(left, right);
}

bool contains_ignoring_case(const char *string, const char *part)
{
    for (; !starts_with_ignoring_case(string, part); string++)
        if (!*string)
            return false;
    return true;
}

static unsigned char folded(char character, bool ignore_case)
{
    return (unsigned char)(ignore_case ? ascii_lower(character) : character);
}

size_t glob_element_length(const char *pattern)
{
    const char *end = pattern[0] == '[' && pattern[1] ? strchr(pattern + 2, ']') : NULL;
    return end ? (size_t)(end - pattern) + 1 : 1;
}

/* The pattern after its first element if that matches the character, else NULL. */
static const char *match_one(const char *pattern, char character, bool ignore_case)
{
    unsigned char wanted = folded(character, ignore_case);
    const char *end = pattern + glob_element_length(pattern) - 1;
    if (end == pattern)
        return *pattern == '?' || folded(*pattern, ignore_case) == wanted ? pattern + 1 : NULL;

    bool negated = pattern[1] == '!';
    bool found = false;
    for (const char *at = pattern + 1 + negated; at < end; at++) {
        unsigned char low = folded(*at, ignore_case);
        if (at[1] == '-' && at + 2 < end)
            at += 2;
        found |= low <= wanted && wanted <= folded(*at, ignore_case);
    }
    return found != negated ? end + 1 : NULL;
}

bool glob_element_matches_ignoring_case(const char *pattern, char character)
{
    return match_one(pattern, character, true) != NULL;
}

/* Most places can be ruled out by one character. NULL if all can. */
static const char *next_likely_place(const char *pattern, const char *string)
{
    if (starts_with(pattern, "[0-9]"))
        return strpbrk(string, "0123456789");
    return *pattern == '?' || *pattern == '[' ? string : strchr(string, *pattern);
}

/* Only the last star is ever retried, so no pattern takes exponential time. */
static bool match_all(const char *pattern, const char *string, bool ignore_case)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*string) {
        if (*pattern == '*') {
            after_star = pattern + strspn(pattern, "*");
            retry = string;
        } else if ((pattern = match_one(pattern, *string++, ignore_case)) != NULL) {
            continue;
        } else if (after_star) {
            retry++;
        } else {
            return false;
        }
        pattern = after_star;
        string = retry = ignore_case ? retry : next_likely_place(pattern, retry);
        if (!string)
            return false;
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool glob_matches(const char *pattern, const char *string)
{
    return match_all(pattern, string, false) || strings_equal(pattern, string);
}

bool glob_matches_ignoring_case(const char *pattern, const char *string)
{
    return match_all(pattern, string, true) || equal_ignoring_case(pattern, string);
}

bool glob_among(const char *const *patterns, const char *string)
{
    while (*patterns && !glob_matches(*patterns, string))
        patterns++;
    return *patterns != NULL;
}

bool is_glob(const char *pattern)
{
    return strpbrk(pattern, "*?[") != NULL;
}

char *trim(char *string)
{
    string += strspn(string, " \t");
    size_t length = strlen(string);
    while (length && (string[length - 1] == ' ' || string[length - 1] == '\t'))
        string[--length] = '\0';
    return string;
}

bool parse_decimal(const char *string, uint64_t largest, uint64_t *value)
{
    *value = 0;
    for (const char *at = string; *at; at++) {
        if (*at < '0' || *at > '9')
            return false;
        uint64_t digit = (uint64_t)(*at - '0');
        if (digit > largest || *value > (largest - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    return *string != '\0';
}

bool parse_decimal_pair(const char *string, char separator, uint64_t largest, uint64_t *first, uint64_t *second)
{
    const char *middle = strchr(string, separator);
    if (!middle)
        return false;
    char *head = copy_bytes(string, (size_t)(middle - string));
    bool parsed = parse_decimal(head, largest, first) && parse_decimal(middle + 1, largest, second);
    free(head);
    return parsed;
}

enum { LONGEST_COMPARED = 127 };

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static size_t edit_distance(const char *left, const char *right)
{
    size_t row[LONGEST_COMPARED + 1];
    size_t length = smaller(strlen(right), LONGEST_COMPARED);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; left[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (ascii_lower(left[i]) != ascii_lower(right[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    size_t distance = edit_distance(nearest->word, candidate);
    if (distance <= 1 + strlen(nearest->word) / 3 && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
