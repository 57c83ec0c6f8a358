/* Editing the files of a baseline so that a judged run would pass. */
#ifndef CLCONFORM_BASELINE_UPDATE_H
#define CLCONFORM_BASELINE_UPDATE_H

#include "baseline.h"

struct baseline_file {
    const char *name; /* that the baseline's entries from it bear; NULL if there are none */
    const char *old_text;
    char *new_text; /* NULL if nothing changed; the caller frees it */
};

struct update_counts {
    size_t added;
    size_t removed;
    size_t made_flaky;
    size_t pinned;
    size_t repinned;
    size_t to_review; /* reasons that now say TODO */
    size_t left;      /* failures that no change to these files can accept */
};

/* `baseline` judged the run. A new entry goes to a file that has entries for its driver, or else to the last file.
   With `renews_pins`, a pin that changes needs no review, and loses what was not seen. */
struct update_counts update_baseline(struct baseline_file *files, size_t count, const struct baseline *baseline,
                                     const struct run *run, bool renews_pins);

#endif
