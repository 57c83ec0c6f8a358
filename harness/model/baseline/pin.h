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
char *pin_parse_line(struct pin *pin, enum pin_key key, char *line, size_t number);
void pin_free(struct pin *pin); /* takes NULL */

/* `prefix` is what the entry's name leaves open of the finding's id, such as "PART: ", or "". */
bool glob_matches_check(const char *glob, const char *prefix, const struct failed_check *check);
bool pin_accepts_check(const struct pin *pin, const char *prefix, const struct failed_check *check);
/* Whether the test may raise the finding, or else be blocked by it. */
bool pin_accepts_test(const struct pin *pin, const char *test_name, bool raises);
/* Those of this release that `tests` or `blocks` names. The caller frees the list. */
typedef ARRAY_OF(const struct test *) pinned_test_list;
pinned_test_list pinned_tests(const struct pin *pin, enum pin_key key);

/* What a pin is compared with. */
struct seen_failure {
    const struct result *result;
    const struct finding *finding; /* NULL if it is the test as a whole that failed */
    failed_check_list checks;
    struct string_map blocked; /* the names of other tests */
};
struct seen_failure seen_failure(const struct result *result, const struct finding *finding);
void seen_failure_free(struct seen_failure *failure);

#endif
