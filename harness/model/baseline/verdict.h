/* The one place that decides what a case and a run come to. */
#ifndef CLCONFORM_VERDICT_H
#define CLCONFORM_VERDICT_H

#include "baseline.h"

/* Marks the known findings, and sets the status. It may be repeated as the run goes on. */
void judge_result(const struct run *run, const struct baseline *baseline, struct result *result);

/* Judges every case and the baseline itself, then sets the summary and the exit status. */
void judge_run(struct run *run, const struct baseline *baseline);

/* Sets the summary and the exit status from cases that are already judged. */
void summarize_run(struct run *run);

bool note_fails_run(const struct run *run, const struct entry_note *note);
void summary_add(struct summary *summary, const struct result *result);

/* The selected devices that had tests, and on which none checked anything. */
size_t unchecked_devices(const struct run *run);

/* "pass", "fail", "skip" or "incomplete", for the cases that were added. */
const char *summary_verdict(const struct summary *summary);
/* The same for the target's own cases. It is also incomplete if a shard of them is missing. */
const char *target_verdict(const struct target *target);
/* The same words for a run, or "incomplete", or "error" if it could not do its work. */
const char *run_verdict(const struct run *run);

/* The status with which the program exits. */
int run_exit_status(const struct run *run);

/* It neither passed nor skipped every test. */
bool run_fails(const struct run *run);

#endif
