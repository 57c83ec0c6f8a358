/* Building a share of a batch in one worker, so that the test itself need not build it in another. */
#ifndef CLCONFORM_PROBES_AHEAD_H
#define CLCONFORM_PROBES_AHEAD_H

#include "probe_program.h"

/* If that is all that the job in hand is for, does it and gives true. */
bool build_share_ahead(const struct probe_bench *bench, struct probe_set all);

/* What is left of the set to build. It fails if the set would, so a search goes the same way with either. */
struct probe_set not_built_ahead(const struct probe_bench *bench, struct probe_set set);

#endif
