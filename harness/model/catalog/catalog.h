/* Every test and rule that was declared. */
#ifndef CLCONFORM_CATALOG_H
#define CLCONFORM_CATALOG_H

#include "clconform/declare.h"

/* Ordered by name. */
const struct test *const *catalog_tests(size_t *count);
const struct rule *const *catalog_rules(size_t *count);
/* Those with `former_ids`. */
const struct rule *const *catalog_renamed_rules(size_t *count);

/* NULL if there is none. */
const struct test *catalog_test(const char *name);
const struct rule *catalog_rule(const char *id);
const struct test *catalog_owner(enum finding_origin origin, bool on_device);

/* A name that two declarations share, or NULL. */
const char *catalog_repeated_name(void);

/* The glob matches the full name, the suite, or the part after the dot. "all" matches every test. */
bool test_name_matches(const char *glob, const char *name);
bool names_a_test(const char *glob);
/* The id of the rule that a mistyped word most likely meant, or NULL. */
const char *catalog_nearest_rule(const char *word);
/* The test or suite that a mistyped word most likely meant, or NULL. The caller frees it. */
char *catalog_nearest_test(const char *word);

bool test_is_quick(const struct test *test);
bool test_can_raise(const struct test *test, const struct rule *rule);
bool tests_share_suite(const struct test *left, const struct test *right);

const char *level_name(enum level level);

/* What a test raises where it could not make a check for want of resources. */
DECLARE_RULE(claim_unproven);

/* What the supervisor raises when a worker is lost. */
DECLARE_RULE(crash);
DECLARE_RULE(timeout);
DECLARE_RULE(output_flood);
bool rule_means_lost_worker(const struct rule *rule);
const struct rule *loss_rule(const char *id); /* one of those, or NULL */

#endif
