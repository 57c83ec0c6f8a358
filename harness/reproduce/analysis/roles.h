/* What each note of a recording has to do with a finding. */
#ifndef CLCONFORM_ROLES_H
#define CLCONFORM_ROLES_H

#include "finding.h"
#include "objects.h"

enum role {
    UNUSED,
    PREPARES,      /* what shows the finding needs it */
    PREMISE,       /* an answer or a listed extension, without which there would be no finding */
    OBSERVED,      /* its outputs show the finding */
    JUDGED,        /* its answer does, and the right one is known */
    WRONG_CODE,    /* its code does */
    RETURNS_EARLY, /* it had to block */
    FATAL,         /* the worker was lost in it */
};

/* What a finding says of a number that a platform or a device gives. */
struct bound {
    enum { EXACTLY, AT_LEAST, AT_MOST, HAS_BITS } relation;
    uint64_t value;
};

struct symptoms {
    const struct recording *recording;
    const struct finding *finding;
    struct objects objects;
    enum role *roles; /* of each note */
    size_t job;       /* indices of notes: the job's first, */
    size_t from;      /* and those that the failed check was about */
    size_t to;
    bool is_afresh;               /* the test made those calls for the reproducer */
    ARRAY_OF(cl_int) right_codes; /* that the finding expects */
    const struct note *right;     /* for a call that is JUDGED */
    struct bound bound;           /* for an answer that is */
};

const struct note *note_at(const struct symptoms *symptoms, size_t index);

#endif
