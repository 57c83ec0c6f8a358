/* What a run shows about a baseline's entries, on a device together with its platform, or on a platform that has no
   device to test. */
#ifndef CLCONFORM_EVIDENCE_H
#define CLCONFORM_EVIDENCE_H

#include "entry_names.h"

struct evidence {
    const struct target *targets[2];
    size_t count;
    struct string_map reach;   /* by rule id, worked out once */
    struct string_map matches; /* by pattern: what it matched, as bits */
    struct string_map seen;    /* by pattern: in how many runs of --repeat its findings were seen, added up */
    size_t runs;
};

enum entry_outcome {
    OUTCOME_NOT_RUN,
    OUTCOME_FAILS,
    OUTCOME_FAILS_AT_TIMES,
    OUTCOME_FAILS_AS_OTHER_RULE,
    OUTCOME_PASSES
};

struct evidence gather_evidence(const struct baseline *baseline, const struct target *target);
/* `rules` are those that the entry names. */
enum entry_outcome outcome_of_entry(struct evidence *evidence, const struct entry *entry, rule_list rules);
void evidence_free(struct evidence *evidence);

#endif
