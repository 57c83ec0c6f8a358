/* What a worker is doing. It is kept in memory that the supervisor shares, so it costs no system call and can be read
   after the worker has crashed. */
#ifndef CLCONFORM_TRAIL_H
#define CLCONFORM_TRAIL_H

#include "call_copy.h"
#include "captured_call.h"

enum { TRAIL_NAME_SIZE = 96, TRAIL_THREADS = 16, TRAIL_RECENT_CALLS = 16 };

struct trail_call {
    char function[TRAIL_NAME_SIZE]; /* empty before the first call */
    char subject[TRAIL_NAME_SIZE];
    uint64_t order;
    uint32_t in_progress;
};

struct recent_call {
    uint64_t order; /* from 1 */
    uint32_t thread;
    uint32_t is_harness_own;
    struct call_copy copy;
    unsigned char data[384];
};
#define RECENT_CALL_DATA(call) ((struct call_data){ (call)->data, sizeof((call)->data), false })

struct trail_step {
    uint32_t has_begun;         /* 0 outside an isolated step */
    char test[TRAIL_NAME_SIZE]; /* empty for a step that is the same in every test */
    char subject[TRAIL_NAME_SIZE];
    char step[2 * TRAIL_NAME_SIZE];
    struct place place;
    uint32_t origin;
    uint32_t tentative;
    uint32_t is_tests_own;    /* a test began it, and may have others with the same subject */
    uint32_t expects_refusal; /* its call is wrong on purpose, and must give an error */
};

/* What tells a step from all others, in every worker. */
struct step_key {
    char text[5 * TRAIL_NAME_SIZE];
};
struct step_key step_key(const struct trail_step *step);

/* The subject of the finding for a worker that is lost in the step, while `function` is in progress or with NULL. In a
   test's own step it is SUBJECT:STEP or SUBJECT:STEP:FUNCTION, so that different calls have different ids. A
   subject that has a part of its own names the step already. */
struct loss_subject {
    char text[3 * TRAIL_NAME_SIZE];
};
struct loss_subject loss_subject(const struct trail_step *step, const char *function);
/* Whether that holds the function. If not, it is the same as for none. */
bool loss_subject_adds(const struct trail_step *step, const char *function);
/* A command that crashes on one of the driver's threads meets whichever of these calls comes next. */
bool may_meet_a_command(const char *function);

/* Of the context that a worker keeps for its tests, on the device that last needed one. */
enum context_state { CONTEXT_TO_COME, CONTEXT_KEPT, CONTEXT_GIVEN_UP };

struct trail {
    uint32_t started;
    uint32_t crashed_in_own_call; /* and so not on one of the driver's threads. 0 also if nobody saw */
    uint32_t context_state;       /* an enum context_state */
    double progress_at;           /* os_seconds() of the latest note_progress() */
    uint64_t checks;              /* of the current test */
    struct trail_step isolated;
    char backtrace[2048];                          /* of a crash, in lines */
    struct captured_call captured;                 /* in progress, while a capture is made */
    struct trail_call calls[TRAIL_THREADS];        /* the latest of each thread */
    struct recent_call recent[TRAIL_RECENT_CALLS]; /* in no order */
};

#endif
