/* The ids that an earlier release gave to a finding, which its baselines and results still hold. */
#ifndef CLCONFORM_FORMER_IDS_H
#define CLCONFORM_FORMER_IDS_H

#include "clconform/declare.h"

/* NULL if the id, or the part of it before the slash, names no rule of this release. */
const struct rule *rule_of_id(const char *id);

/* If the rule's subjects were split, cuts the last ":PART" off an id of it, in place. Gives whether there was one. */
bool cut_last_part(const struct rule *rule, char *id);

/* Whether a glob for ids, or an id, covers any that the rule's findings had under another rule. */
bool covers_former_ids(const char *pattern, const struct rule *rule);
/* The same for one of its findings. */
bool covers_former_id(const char *pattern, const struct rule *rule, const char *subject);

#endif
