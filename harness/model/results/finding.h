/* A rule that a driver broke, for one subject. */
#ifndef CLCONFORM_FINDING_H
#define CLCONFORM_FINDING_H

#include "message.h"
#include "string_list.h"

#include <jansson.h>

/* Why a finding is new although a baseline has an entry for its id. All NULL otherwise. */
struct pin_mismatch {
    char *entry; /* "file:line" */
    char *was;
    char *now;
};

struct finding {
    char *id;
    char *rule;
    enum level level;
    enum impact impact;
    char *message;
    char *expected;
    char *actual;
    char *spec;
    char *source;
    string_list also;      /* the messages of further checks that failed with this id */
    string_list further;   /* those past the first few, which only pins and `diff` need */
    string_list calls;     /* of a lost worker: its last, with their arguments */
    string_list backtrace; /* of a crash, innermost first */
    char *kernel;          /* of a finding about the language: a program that shows it; else NULL or "" */
    char *build_log;       /* likewise */
    size_t seen;           /* with --repeat: in so many of the runs */
    size_t runs;           /* 0 without --repeat */
    bool seen_now;
    bool varies;        /* a later run gave a message that the first did not */
    char *known_reason; /* from the baseline; NULL if the finding is new */
    struct pin_mismatch mismatch;
    json_t *extra; /* here and below: the fields of a result file that this release does not know, or NULL */
};

/* These take any bytes. */
char *finding_id(const char *rule, const char *subject);
struct finding finding_from(const struct rule *rule, const struct message *event);
/* Notes that another check failed with the finding's id. */
void finding_add_message(struct finding *finding, const char *message);

/* Whether `id` is `wanted`, or one of the ids that it was split into. */
bool id_is_meant(const char *id, const char *wanted);

bool finding_is_flaky(const struct finding *finding);
const char *finding_subject(const struct finding *finding);
/* One of its messages, without the subject that it begins with. */
const char *message_detail(const struct finding *finding, const char *message);
const char *finding_detail(const struct finding *finding); /* of the first */

void pin_mismatch_free(struct pin_mismatch *mismatch);
void finding_free(struct finding *finding);

#endif
