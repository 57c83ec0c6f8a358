/* Holding a baseline to its word: a `fail` entry must really fail. */
#ifndef CLCONFORM_BASELINE_AUDIT_H
#define CLCONFORM_BASELINE_AUDIT_H

#include "baseline.h"

/* Visits each rule that a `fail` entry names, with the start of the subjects that it may mean, for the entries that
   apply in the run. The audit needs to know which of those checks passed. */
typedef void watch_visitor(void *data, const struct rule *rule, const char *start);
void baseline_watched_checks(const struct baseline *baseline, const struct run *run, watch_visitor *visit, void *data);

/* Adds a note to the run for each entry that now passes, was not run, or names nothing. It also counts those
   without a pin or a real reason. */
void baseline_audit(const struct baseline *baseline, struct run *run);

#endif
