/* One case of a run: its findings, blockers and log. */
#ifndef CLCONFORM_RESULT_H
#define CLCONFORM_RESULT_H

#include "finding.h"
#include "string_map.h"

enum status { STATUS_PASS, STATUS_FAIL, STATUS_KNOWN, STATUS_SKIP, STATUS_BLOCKED, STATUS_CRASH, STATUS_TIMEOUT };
enum { STATUS_COUNT = STATUS_TIMEOUT + 1 };

struct target;

struct blocker {
    char *id;
    struct target *filed_at; /* NULL once read from a file */
};

/* One test on one platform or device: a case. */
struct result {
    char *name;
    const struct test *test; /* NULL for a test of another release */
    struct target *target;
    bool selected; /* else it is here only to host a finding */
    bool skipped_by_baseline;
    uint64_t rank; /* its turn in a shuffled run */
    enum ending ending;
    char *ending_reason;
    size_t checks;
    double seconds;
    ARRAY_OF(struct finding) findings;
    struct string_map finding_index;
    bool too_many_findings;
    ARRAY_OF(struct blocker) blockers;
    struct string_map passed; /* ids of watched rules */
    struct string_map exercised;
    struct buffer log;     /* what the test logged */
    struct buffer details; /* the same, for who wants more */
    struct buffer output;  /* what the driver printed */
    json_t *extra;

    /* Set by the verdict. */
    enum status status;
    char *reason;
    bool fails_run;
};

struct held_finding {
    const struct result *result;
    const struct finding *finding;
};

/* These take any bytes. */
void result_add_finding(struct result *result, const struct rule *rule, const struct message *event);
void result_add_blocker(struct result *result, const char *id, struct target *filed_at);
void add_to_log(struct buffer *log, const char *bytes, size_t size);
bool ending_is_worse(enum ending ending, enum ending other);
/* Of the endings of a repeated case, it keeps the worst. */
void result_end(struct result *result, enum ending ending, const char *reason);

struct finding *result_finding(const struct result *result, const char *id); /* or NULL */
bool result_is_blocked_by(const struct result *result, const char *id, const struct target *filed_at);
/* Whether it is another test that holds the finding which blocks this one. */
bool blocker_is_foreign(const struct result *result, const struct blocker *blocker);
/* It was not selected, or had no chance to run. Takes NULL. */
bool was_left_out(const struct result *result);
void result_free(struct result *result);

const char *status_name(enum status status);
const char *ending_name(enum ending ending);

#endif
