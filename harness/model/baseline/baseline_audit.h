/* Holding a baseline to its word: a `fail` entry must really fail. */
#ifndef CLCONFORM_BASELINE_AUDIT_H
#define CLCONFORM_BASELINE_AUDIT_H

#include "baseline.h"

/* Visits each rule that a `fail` entry names: with a run, only for the entries that apply in it. The audit needs to
   know which of their checks passed. */
void baseline_watched_rules(const struct baseline *baseline, const struct run *run,
                            void (*visit)(void *data, const struct rule *rule), void *data);

/* Adds a note to the run for each entry that now passes, was not run, or names nothing. It also counts those
   without a pin or a real reason. */
void baseline_audit(const struct baseline *baseline, struct run *run);

#endif
