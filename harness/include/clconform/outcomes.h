/* How a helper tells what happened. It returns a `struct test_outcome`, and leaves at its first failure with TRY:

       static struct test_outcome fill_and_read(struct test_env env, cl_mem buffer)
       {
           TRY(clEnqueueFillBuffer(env.queue, buffer, ...));
           return buffer_holds(env, buffer, 0, expected, size);
       }

   The test then judges it by a rule with check_outcome(), or takes it as a prerequisite with test_error(). */
#ifndef CLCONFORM_OUTCOMES_H
#define CLCONFORM_OUTCOMES_H

#include "clconform/calls.h"
#include "clconform/checks.h"

enum outcome_kind { OUTCOME_SUCCEEDED, OUTCOME_FAILED, OUTCOME_UNPROVEN, OUTCOME_SKIPPED };
struct test_outcome {
    enum outcome_kind kind;
    cl_int error;     /* of the call that failed, if one did */
    const char *call; /* its function */
    const char *seen; /* what went wrong; NULL after a success */
};

#define OUTCOME_OK ((struct test_outcome){ .kind = OUTCOME_SUCCEEDED })
/* Each of these takes a printf format, for what was seen. */
#define WRONG(...) FAILED_WITH(CL_SUCCESS, __VA_ARGS__)
#define FAILED_WITH(code, ...) \
    ((struct test_outcome){ .kind = OUTCOME_FAILED, .error = (code), .seen = text(__VA_ARGS__) })
/* What went wrong is legal, but leaves the claim unproven: a warning. */
#define UNPROVEN(...) ((struct test_outcome){ .kind = OUTCOME_UNPROVEN, .seen = text(__VA_ARGS__) })
/* The device need not have what the helper needs. A test that stops there, or checks nothing else, is skipped. */
#define SKIPPED(...) ((struct test_outcome){ .kind = OUTCOME_SKIPPED, .seen = text(__VA_ARGS__) })

/* The outcome of the call that has just given this code. An outcome is passed through. */
#define outcome_of(result) _Generic((result), struct test_outcome : same_outcome_, default : outcome_of_code_)(result)

/* Returns from a helper unless the code or the outcome is a success. */
#define TRY(result)                                      \
    do {                                                 \
        struct test_outcome tried_ = outcome_of(result); \
        if (tried_.kind != OUTCOME_SUCCEEDED)            \
            return tried_;                               \
    } while (0)

/* From here on, test_error() and succeeded() take an outcome as well as a code. */
#undef succeeded
#define succeeded(result, doing)           \
    _Generic((result), struct test_outcome \
             : outcome_succeeded_, default \
             : check_prerequisite)(result, doing, __FILE__, __LINE__)

/* For a use that is large enough to explain "out of resources", which then only leaves the claim unproven. */
#define if_it_fits(result) excuse_lack_of_resources_(outcome_of(result))

/* Evaluates a code or an outcome as one isolated step, judges it by the rule, and yields whether it succeeded. `step`
   says what is expected to work, and holds no value that may differ between workers. */
#define check_outcome(rule, subject, step, result) check_outcome_by(&rule_##rule, subject, step, result)
/* The same for tables, which hold a `const struct rule *`. */
#define check_outcome_by(rule, subject, step, result) \
    (step_begin(subject, step) ? end_outcome_step_(rule, subject, step, outcome_of(result), __FILE__, __LINE__) : false)

/* Makes a call, as one isolated step, that must give one of the listed codes. `situation` says what is wrong with the
   call. The finding is RULE/SUBJECT if the driver accepts it, and RULE/SUBJECT:code if it gives another error.

       expect_error(sampler_errors, "clRetainSampler", "NULL", clRetainSampler(NULL), CL_INVALID_SAMPLER); */
#define expect_error(rule, subject, situation, call, ...) \
    expect_error_by(&rule_##rule, subject, situation, call, __VA_ARGS__)
#define expect_error_by(rule, subject, situation, call, ...)                                                           \
    (void)(begin_refusal_step_(subject, situation) &&                                                                  \
           end_refusal_step_(rule, subject, situation, refusal_of_(call), (const cl_int[]){ __VA_ARGS__, CL_SUCCESS }, \
                             __FILE__, __LINE__))

/* The short form for a NULL object among the arguments, which stand in parentheses. The subject is FUNCTION:null. */
#define EXPECT_NULL_REFUSED(rule, function, arguments, code) \
    expect_error(rule, #function ":null", "a NULL object", function arguments, code)

/* Wraps the call of a function that returns an object and stores its code in `error`. An object that comes with an
   error is the finding RULE/SUBJECT:object.

       expect_error(buffer_errors, "clCreateBuffer:size_0", "a size of 0",
                    CREATING(clCreateBuffer(context, 0, 0, NULL, &error), error), CL_INVALID_BUFFER_SIZE); */
#define CREATING(call, error) ((error) = NO_CODE_STORED, refusal_of_creation_(call, &(error)))
/* Wraps a call that asks for too much, to which "out of resources" is a legal answer: a warning. */
#define TOO_LARGE(call) refusal_of_excess_(refusal_of_(call))

#include "clconform/internal/outcomes.h"

#endif
