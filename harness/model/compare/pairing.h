/* Finding which platform or device of one run is which of another, although names, order and versions changed. */
#ifndef CLCONFORM_PAIRING_H
#define CLCONFORM_PAIRING_H

#include "run.h"

/* One side is NULL for what vanished or appeared. */
struct pair {
    const struct target *before;
    const struct target *after;
};
typedef ARRAY_OF(struct pair) pair_list;

/* Every target of both runs is in one pair. A platform comes before its devices. */
pair_list pair_targets(const struct run *before, const struct run *after);

#endif
