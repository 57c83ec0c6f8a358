/* A pin: the lines under a baseline's entry that say which failure it accepts. */
#ifndef CLCONFORM_PIN_H
#define CLCONFORM_PIN_H

#include "failed_checks.h"

/* In the order in which they stand. */
enum pin_key { PIN_GOT, PIN_TESTS, PIN_BLOCKS, PIN_KEY_COUNT };
extern const char *const pin_key_names[PIN_KEY_COUNT];

struct pin_item {
    const char *glob;
    size_t line;
};

struct pin {
    ARRAY_OF(struct pin_item) items[PIN_KEY_COUNT];
};

/* The key of a line "KEY = VALUE", or PIN_KEY_COUNT. */
enum pin_key pin_line_key(const char *line);
/* Adds such a line, into which the pin then points. Gives NULL, or the cause of an error, which the caller frees. */
char *pin_parse_line(struct pin *pin, char *line, size_t number);
void pin_free(struct pin *pin); /* takes NULL */

/* `prefix` is what the entry's name leaves open of the finding's id, such as "PART: ", or "". */
bool glob_matches_check(const char *glob, const char *prefix, const struct failed_check *check);
bool pin_accepts_check(const struct pin *pin, const char *prefix, const struct failed_check *check);
bool pin_lists_test(const struct pin *pin, enum pin_key key, const char *test_name);
bool pin_names_test(const struct pin *pin, const char *test_name); /* in either list */
/* Whether the test may raise the finding, or else be blocked by it. */
bool pin_accepts_test(const struct pin *pin, const char *test_name, bool raises);

/* Adds the names of the other tests that the result's finding blocks. */
void add_blocked_tests(struct string_map *names, const struct result *holder, const struct finding *finding);

#endif
