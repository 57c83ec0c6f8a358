/* What the macros of outcomes.h call. */
#ifndef CLCONFORM_INTERNAL_OUTCOMES_H
#define CLCONFORM_INTERNAL_OUTCOMES_H

#include "clconform/declare.h"

/* No error code is positive. */
#define NO_CODE_STORED INT32_MAX

struct refusal_ {
    cl_int code;
    bool with_object;
    bool asks_too_much;
};

#define refusal_of_(call) _Generic((call), struct refusal_ : same_refusal_, default : refusal_of_code_)(call)

bool check_prerequisite_outcome(struct test_outcome outcome, const char *doing, const char *file, int line);
struct test_outcome outcome_of_code_(cl_int code);
struct test_outcome excuse_lack_of_resources_(struct test_outcome outcome);
bool end_outcome_step_(const struct rule *rule, const char *subject, const char *step, struct test_outcome outcome,
                       const char *file, int line);

/* These two are inline so that compilers and analyzers see that no failure goes on to use a helper's output. */
static inline struct test_outcome same_outcome_(struct test_outcome outcome)
{
    return outcome;
}

static inline bool outcome_succeeded_(struct test_outcome outcome, const char *doing, const char *file, int line)
{
    check_prerequisite_outcome(outcome, doing, file, line);
    return outcome.kind == OUTCOME_SUCCEEDED;
}

struct refusal_ refusal_of_code_(cl_int code);
struct refusal_ same_refusal_(struct refusal_ refusal);
struct refusal_ refusal_of_creation_(const void *object, const cl_int *code);
struct refusal_ refusal_of_excess_(struct refusal_ refusal);
/* A crash in such a step harms only a wrong program. */
bool begin_refusal_step_(const char *subject, const char *situation);
/* `allowed` ends with CL_SUCCESS. */
bool end_refusal_step_(const struct rule *rule, const char *subject, const char *situation, struct refusal_ refusal,
                       const cl_int *allowed, const char *file, int line);

#endif
