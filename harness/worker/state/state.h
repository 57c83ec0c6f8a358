/* What the files of the worker share: its settings, its line to the supervisor, and the job in hand. */
#ifndef CLCONFORM_STATE_H
#define CLCONFORM_STATE_H

#include "string_map.h"
#include "trail.h"

struct job {
    struct place place;
    const struct test *test; /* NULL outside a test */
    struct job_part part;
    bool has_finding;
    bool has_error;
    bool blocked;
    bool is_cut_short; /* it cannot go on: see early_end.h */
    bool told_shortage;
    bool risks_context; /* a finding may have left it unusable */
    char *lack;         /* why a check could not be made, through nobody's fault */
    char *uncaptured;   /* why a replay cannot finish the test */
    char *skip_reason;
    char *last_info;
    char *last_error;
    struct string_map told; /* so that nothing is sent twice */
};

struct worker {
    struct trail *trail;
    char *library;
    char *icd; /* the one driver that the loader must load, or "" */
    int num_elements;
    bool is_tracing;
    char *recorded_id;         /* of the finding that `reproduce` looks for, or NULL */
    struct buffer built_ahead; /* each SET_BUILT */
    struct job job;
};

extern struct worker worker;

/* One lock guards all that a test's threads can reach. It is never held during a call to the driver. */
void worker_lock(void);
void worker_unlock(void);

/* Whether this is the thread that called events_begin(), on which every test begins. */
bool on_tests_thread(void);

void events_begin(void (*deliver)(void *data, const char *events, size_t size), void *data);
/* Queued events are lost in a crash, so that is for those which a repeat of the job sends again. */
void event_queue(const struct message *event);
void event_send(const struct message *event);

/* Where a finding is filed. With FROM_TEST, under the running test. */
struct filing {
    struct place place;
    enum finding_origin origin;
};

struct failure {
    const struct rule *rule;
    const char *subject;
    const char *expected;
    const char *actual;
    const char *file;
    int line;
};

void report_pass(const struct rule *rule, const char *subject, struct filing filing);
/* For selftest/check_sites.py, since a result keeps only the first source of each finding. */
void log_failed_site(const char *file, int line);
/* `kernel` and `build_log` may be NULL. */
void report_failure_of_kernel(const struct failure *failure, struct filing filing, const char *kernel,
                              const char *build_log);
void report_failure(const struct failure *failure, struct filing filing);
/* The running test cannot make a check because of a finding that has been reported. */
void report_blocked(const char *rule, const char *subject, struct place filed_at);
/* Both: reports the failure, and blocks the test by it. */
void block_by(const struct failure *failure, struct filing filing);
void report_lack(const char *reason);
/* The capture lacks this, so the test cannot pass. */
void report_uncaptured(const char *what);
/* A call failed as it might under load. */
void report_shortage(void);
void count_check(void);

/* Into a field of fixed size. A longer string is cut. */
void copy_into(char *field, size_t size, const char *string);

DECLARE_RULE(call_succeeds);

#endif
