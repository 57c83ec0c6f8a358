/* How much a finding harms programs. */
#ifndef CLCONFORM_IMPACT_H
#define CLCONFORM_IMPACT_H

#include "finding.h"

/* What a lost worker's finding expects of a call that is wrong on purpose. */
#define EXPECTED_OF_WRONG_CALL "the call to return an error code"

/* The rule's own, or else what its name and the failed check show. `test` raised it, and is NULL if it is not known. */
enum impact impact_of(const struct finding *finding, const struct test *test);
const char *impact_name(enum impact impact); /* "breaks" */

#endif
