/* What the name of a baseline's entry stands for in this release. */
#ifndef CLCONFORM_ENTRY_NAMES_H
#define CLCONFORM_ENTRY_NAMES_H

#include "baseline.h"

typedef ARRAY_OF(const struct rule *) rule_list;

/* The rules that entries name, worked out once for all that name the same. A zeroed one is empty. */
struct named_rules {
    struct string_map index;
    ARRAY_OF(rule_list) lists;
};

/* With the rules that took over ids which it covers. The list belongs to `named`. */
rule_list rules_named_by(struct named_rules *named, const struct entry *entry);
void named_rules_free(struct named_rules *named);

bool is_known_extension(const char *name);
/* For an entry that names nothing. With `guesses`, it looks for the nearest name, which is slow. The caller frees it.
 */
char *describe_unknown_name(const struct entry *entry, bool guesses);

#endif
