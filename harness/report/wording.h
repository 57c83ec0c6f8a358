/* The words that every kind of report shares. */
#ifndef CLCONFORM_WORDING_H
#define CLCONFORM_WORDING_H

#include "run.h"

const char *plural(size_t count); /* "" or "s" */

const char *finding_kind(const struct finding *finding); /* "error", "warning" or "known" */
int finding_rank(const struct finding *finding);         /* 0, 1 or 2, in that order */

size_t tested_devices(const struct run *run);

/* Whether an address from a result is safe to link to: https, and nothing that HTML or Markdown would act on. */
bool is_plain_link(const char *address);

/* What the verdict means, and what to do about it. */
const char *closing_advice(const struct run *run);

/* How many entries of the baseline have no pin or no real reason; NULL if none. The caller frees it. */
char *describe_weak_entries(const struct run *run);

#endif
