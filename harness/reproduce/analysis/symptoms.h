/* Which notes show a finding. Nothing here knows any test: it goes by the steps, the checks and the finding's words. */
#ifndef CLCONFORM_SYMPTOMS_H
#define CLCONFORM_SYMPTOMS_H

#include "finding.h"
#include "objects.h"

enum role {
    UNUSED,
    PREPARES,   /* what shows the finding needs it */
    PREMISE,    /* an answer or a listed extension, without which there would be no finding */
    OBSERVED,   /* its outputs show the finding */
    WRONG_CODE, /* its code does */
    FATAL,      /* the worker was lost in it */
};

struct symptoms {
    const struct recording *recording;
    const struct finding *finding;
    struct objects objects;
    enum role *roles; /* of each note */
    size_t job;       /* indices of notes: the job's first, */
    size_t from;      /* and those that the failed check was about */
    size_t to;
    ARRAY_OF(cl_int) right_codes; /* that the finding names as expected */
};

struct symptoms symptoms_for(const struct recording *recording, const struct finding *finding);
void symptoms_free(struct symptoms *symptoms);

/* The name of the query that a call asks, or NULL. */
const char *query_asked(const struct note *note);
/* A test waits on a thread of its own where the call may never return. */
bool waits_on_a_thread(const struct note *note);
/* Whether the finding's subject or text has this word. */
bool finding_names(const struct finding *finding, const char *word);

#endif
