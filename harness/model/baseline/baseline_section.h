/* Choosing the section that a new entry goes in. */
#ifndef CLCONFORM_BASELINE_SECTION_H
#define CLCONFORM_BASELINE_SECTION_H

#include "baseline.h"

/* Whether every target that the section matches has this finding in every run; or, without an id, fails this test. */
bool fails_throughout(const struct run *run, const struct section *section, const char *test_name, const char *id);

/* The heading of a section that matches the case's platform or device, and none in the run that lacks this finding; or,
   without an id, on which this test does not fail. If no section tells them apart, `is_exact` is false. The caller
   frees it. */
char *section_heading_for(const struct run *run, const struct result *result, const char *id, bool *is_exact);

#endif
