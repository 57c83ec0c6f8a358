/* What changed between two runs, such as those of two releases of a driver. */
#ifndef CLCONFORM_DIFF_H
#define CLCONFORM_DIFF_H

#include "change.h"
#include "merge.h"

/* It points into the two runs. */
struct diff {
    const struct named_run *before;
    const struct named_run *after;
    ARRAY_OF(struct pair_changes) pairs;
    size_t counts[CHANGE_KIND_COUNT];
    size_t regressions;
    bool incomplete;     /* the newer run is, so it cannot show that nothing regressed */
    string_list caveats; /* what a reader should know about the two runs */
};

struct diff diff_runs(const struct named_run *before, const struct named_run *after, bool strict);
void diff_free(struct diff *diff);

#endif
