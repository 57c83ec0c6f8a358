/* How far the suite goes with each extension that a platform or a device lists. */
#ifndef CLCONFORM_COVERAGE_H
#define CLCONFORM_COVERAGE_H

#include "run.h"

/* Fills the target's coverage from what its cases did, and for a platform those of its devices too. */
void record_coverage(struct target *target);

/* The Khronos and EXT extensions that it lists and no test used, and any such that the run required; sorted. A
   platform leaves to its devices those that they list too. The caller frees the list. */
string_list not_exercised(const struct run *run, const struct target *target, bool only_required);

/* Fills it from what the tests declare, for a run that has not happened. */
void predict_coverage(struct target *device);

#endif
