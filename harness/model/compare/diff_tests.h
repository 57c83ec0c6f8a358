/* The tests that were lost or gained on a platform or device, or ended in another way. */
#ifndef CLCONFORM_DIFF_TESTS_H
#define CLCONFORM_DIFF_TESTS_H

#include "change.h"

void compare_tests(struct pair_changes *changes);

/* Each takes NULL, for a target or a test that a result lacks. */
const struct result *result_on(const struct target *target, const char *test_name);
bool test_ran(const struct result *result);
char *describe_outcome(const struct result *result); /* the caller frees it */
/* Whether the test came to every check that it came to before: it ran to its end, and nothing new blocked it. */
bool went_as_far(const struct result *before, const struct result *after);

#endif
