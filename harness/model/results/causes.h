/* The findings of a run, gathered by what most likely causes them. */
#ifndef CLCONFORM_CAUSES_H
#define CLCONFORM_CAUSES_H

#include "run.h"

struct cause {
    char *title;
    ARRAY_OF(const char *) ids;
    /* The first of its findings, whose impact, level and standing in the baseline they all share. */
    const struct finding *finding;
    const struct result *result;
};
typedef ARRAY_OF(struct cause) cause_list;

/* New before known, and then worst first. Each id is in one, by its gravest finding. It points into the run. */
cause_list find_causes(const struct run *run);
void causes_free(cause_list *causes);

#endif
