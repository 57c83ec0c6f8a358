#include "former_ids.h"

#include "allocate.h"
#include "catalog.h"
#include "matching.h"

#include <string.h>

const struct rule *rule_of_id(const char *id)
{
    char *name = copy_bytes(id, strcspn(id, "/"));
    const struct rule *rule = catalog_rule(name);
    free(name);
    return rule;
}

bool cut_last_part(const struct rule *rule, char *id)
{
    char *colon = rule && rule->subjects_were_split ? strrchr(id, ':') : NULL;
    if (colon)
        *colon = '\0';
    return colon != NULL;
}

/* Cuts "RULE/SUBJECT" in two. NULL if it has no subject. */
static const char *cut_subject(char *id)
{
    char *slash = strchr(id, '/');
    if (slash)
        *slash = '\0';
    return slash ? slash + 1 : NULL;
}

static bool subjects_overlap(const char *glob, const char *former)
{
    return *glob == '*' || glob_matches(former, glob) || glob_matches(glob, former);
}

bool covers_former_id(const char *pattern, const struct rule *rule, const char *subject)
{
    if (!rule || !rule->former_ids || !strchr(pattern, '/'))
        return false;
    char *rule_glob = copy_string(pattern);
    const char *subject_glob = cut_subject(rule_glob);
    bool covers = false;
    for (const char *at = rule->former_ids; *at && !covers; at += strspn(at, " ")) {
        char *former_rule = copy_bytes(at, strcspn(at, " "));
        at += strlen(former_rule);
        const char *former_subject = cut_subject(former_rule);
        if (glob_matches(rule_glob, former_rule))
            covers = former_subject ? subjects_overlap(subject_glob, former_subject)
                                    : !subject || glob_matches(subject_glob, subject);
        free(former_rule);
    }
    free(rule_glob);
    return covers;
}

bool covers_former_ids(const char *pattern, const struct rule *rule)
{
    return covers_former_id(pattern, rule, NULL);
}
