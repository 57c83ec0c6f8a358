/* How far the suite goes with each extension that a device lists. */
#ifndef CLCONFORM_COVERAGE_H
#define CLCONFORM_COVERAGE_H

#include "run.h"

/* Fills the device's coverage from what its cases did. */
void record_coverage(struct target *device);

/* Fills it from what the tests declare, for a run that has not happened. */
void predict_coverage(struct target *device);

#endif
