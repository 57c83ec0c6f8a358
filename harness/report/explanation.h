/* What `explain` says of a rule, a finding or a test. `program` begins the commands that it suggests. */
#ifndef CLCONFORM_EXPLANATION_H
#define CLCONFORM_EXPLANATION_H

#include "catalog.h"

#include <stdio.h>

/* `subject` is that of a finding, or NULL. */
void explain_rule(FILE *stream, const char *program, const struct rule *rule, const char *subject);
void explain_test(FILE *stream, const char *program, const struct test *test);

#endif
