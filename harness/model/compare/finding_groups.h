/* The findings of two targets by id. Between a released result and a later one, ids that were split or renamed since
   count as one. */
#ifndef CLCONFORM_FINDING_GROUPS_H
#define CLCONFORM_FINDING_GROUPS_H

#include "change.h"

typedef ARRAY_OF(struct held_finding) held_list;

struct finding_group {
    held_list before;
    held_list after;
    bool is_renamed;
};
typedef ARRAY_OF(struct finding_group) finding_group_list;

finding_group_list group_findings(const struct pair_changes *changes);
void finding_groups_free(finding_group_list *groups);

#endif
