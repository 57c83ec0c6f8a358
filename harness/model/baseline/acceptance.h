/* Whether a baseline accepts a failure. Without a finding, that is the failure of the test as a whole. */
#ifndef CLCONFORM_ACCEPTANCE_H
#define CLCONFORM_ACCEPTANCE_H

#include "baseline.h"

/* An entry that accepts it, or NULL. If only pins stand in the way, it fills a zeroed `mismatch`, which may be NULL. */
const struct entry *baseline_acceptance(const struct baseline *baseline, const struct result *result,
                                        const struct finding *finding, struct pin_mismatch *mismatch);
/* The same among some of the entries that baseline_entries_for() gives. */
const struct entry *accepting_entry(entry_list entries, const struct result *result, const struct finding *finding,
                                    struct pin_mismatch *mismatch);

/* What the entry's name leaves open of the finding's id, with which its pin's lines begin. The caller frees it. */
char *pin_prefix(const struct entry *entry, const struct finding *finding);

#endif
