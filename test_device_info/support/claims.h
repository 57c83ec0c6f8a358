/* Trials of limits and capabilities: small uses of a device that fail if one of its claims is untrue. */
#ifndef CLCONFORM_TRIALS_H
#define CLCONFORM_TRIALS_H

#include "harness.h"

DECLARE_RULE(limit_holds);
DECLARE_RULE(capability_works);
DECLARE_RULE(absent_capability_refused);

/* What a trial runs on. */
struct rig {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

/* With a new context and a new queue. */
cl_int create_rig(cl_device_id device, struct rig *rig);

struct trial {
    cl_int error;     /* of the call that failed */
    const char *seen; /* what went wrong; NULL if the claim held */
};

#define TRIAL_HELD ((struct trial){ CL_SUCCESS, NULL })
#define TRIAL_WRONG(...) ((struct trial){ CL_SUCCESS, text(__VA_ARGS__) })
/* What went wrong is legal, as running out of resources is. */
#define TRIAL_UNPROVEN(...) ((struct trial){ CL_OUT_OF_RESOURCES, text(__VA_ARGS__) })
/* The outcome of the call just made. */
struct trial trial_of(cl_int error);

/* These end a trial at its first failure. */
#define TRY(code) TRY_PART(trial_of(code))
#define TRY_PART(part)                 \
    do {                               \
        struct trial outcome = (part); \
        if (outcome.seen)              \
            return outcome;            \
    } while (0)

/* Runs a trial as one step, judges it by the rule, and yields whether the claim held. `step` says what is expected
   to work, and holds no value that may differ between workers. Where an error is legal but leaves the claim unproven,
   such as CL_OUT_OF_RESOURCES, the finding is a warning of another rule. */
#define prove(rig, rule, subject, step, trial) \
    (step_begin(subject, step) && end_trial(rig, &rule_##rule, subject, step, trial, __FILE__, __LINE__))

/* The same for a numeric query, whose value the finding shows. */
#define prove_limit(rig, query, step, trial) \
    (step_begin(claim_name(rig, query), step) && end_limit_trial(rig, query, step, trial, __FILE__, __LINE__))

/* Makes a call, as one step, that must give one of the listed errors. Another error is SUBJECT:code. */
#define prove_refusal(rig, rule, subject, step, call, ...)                                  \
    (void)(step_begin(subject, step) && end_refusal(rig, &rule_##rule, subject, step, call, \
                                                    (const cl_int[]){ __VA_ARGS__, CL_SUCCESS }, __FILE__, __LINE__))

/* Warns that a limit cannot be tried on this device. */
#define leave_unproven(rig, query, step, why) (void)prove_limit(rig, query, step, TRIAL_UNPROVEN("%s", why))

const char *claim_name(struct rig rig, cl_uint query);

/* NULL if the platform does not give it out, which the tests of entry points report. */
any_function find_function(cl_device_id device, const char *name);
#define MISSING_FUNCTION "the platform does not give out %s"

/* Gives the lesser of a limit and `room`, and logs `why` if the limit is then not reached. */
size_t limit_within(struct rig rig, cl_uint query, cl_ulong room, const char *why);

/* Fills bytes with a pattern that has no short period, and compares two copies of it. */
void fill_pattern(void *bytes, size_t size, cl_uint seed);
struct trial same_bytes(const void *expected, const void *actual, size_t size, const char *what);

/* A few bytes go to a new buffer and come back, ordered by an event. `read_event` may be NULL. */
struct trial pass_through_queue(struct rig rig, cl_event *read_event);

/* It goes by the queue properties where the capabilities have no usable answer, so that no test is blocked. */
bool lacks_device_queues(struct rig rig);

/* What the macros above call. `allowed` ends with CL_SUCCESS. */
bool end_trial(struct rig rig, const struct rule *rule, const char *subject, const char *step, struct trial trial,
               const char *file, int line);
bool end_limit_trial(struct rig rig, cl_uint query, const char *step, struct trial trial, const char *file, int line);
bool end_refusal(struct rig rig, const struct rule *rule, const char *subject, const char *step, cl_int code,
                 const cl_int *allowed, const char *file, int line);

#endif
