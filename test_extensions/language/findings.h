/* Running the lines of a test, and the findings that come of them. */
#ifndef CLCONFORM_LANGUAGE_FINDINGS_H
#define CLCONFORM_LANGUAGE_FINDINGS_H

#include "rows.h"

/* Runs the lines' probes in the newest OpenCL C, in the order of their claims, and records whether they built and what
   their judges say. A finding's subject is CLAIM:FUNCTION:OVERLOAD. Where many overloads of a function fail, one
   finding for CLAIM:FUNCTION stands for them, and where many functions do, one for CLAIM. Afterwards the lines
   have their results, and are in another order. */
void check_lines(struct test_env env, struct line_list lines, struct probe_batch batch);

#endif
