/* For helpers that make checks of their own, each of which presumes those before it. */
#ifndef EXTERNAL_SEMAPHORE_STOPPING_H
#define EXTERNAL_SEMAPHORE_STOPPING_H

#include "testlib.h"

/* For TRY, after a check or the beginning of a step. Its failure has been recorded, so this adds no finding. */
static inline struct test_outcome stop_unless(bool passed)
{
    return passed ? OUTCOME_OK : FAILED_WITH(CL_BLOCKED, "an earlier failure");
}

/* Ends the isolated step in which the outcome came about, and passes it on. */
static inline struct test_outcome end_step_with(struct test_outcome outcome)
{
    step_end();
    return outcome;
}

/* What a test returns if it ends with such a helper. */
#define test_result(outcome, doing) (succeeded(outcome, doing) ? TEST_PASS : TEST_FAIL)

#endif
