/* Editing the text of a baseline so that a judged run would pass. Every line that need not change is kept as it is. */
#ifndef CLCONFORM_BASELINE_UPDATE_H
#define CLCONFORM_BASELINE_UPDATE_H

#include "baseline.h"

struct baseline_update {
    struct buffer text;
    size_t added;
    size_t removed;
    size_t made_flaky;
    size_t left; /* failures that no change to this file can accept */
};

/* `baseline` judged the run, and its entries from `old_text` bear the name `file`. The caller frees the new text. */
struct baseline_update update_baseline(const char *old_text, const char *file, const struct baseline *baseline,
                                       const struct run *run);

#endif
