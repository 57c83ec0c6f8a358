#include "entry_names.h"

#include "catalog.h"
#include "clconform/names.h"
#include "clconform/registry.h"
#include "former_ids.h"
#include "matching.h"

#include <string.h>

static rule_list rules_matching(const char *glob)
{
    rule_list list = { 0 };
    const struct rule *exact = catalog_rule(glob);
    if (exact) {
        array_push(list, exact);
        return list;
    }
    size_t count;
    const struct rule *const *rules = catalog_rules(&count);
    for (size_t i = 0; i < count; i++)
        if (glob_matches(glob, rules[i]->id))
            array_push(list, rules[i]);
    return list;
}

rule_list rules_named_by(struct named_rules *named, const struct entry *entry)
{
    size_t count;
    const struct rule *const *renamed = catalog_renamed_rules(&count);
    rule_list heirs = { 0 };
    char *glob = copy_bytes(entry->pattern, strcspn(entry->pattern, "/"));
    char *key = copy_string(glob);
    for (size_t i = 0; i < count && !entry->pin; i++) {
        if (!covers_former_ids(entry->pattern, renamed[i]))
            continue;
        array_push(heirs, renamed[i]);
        replace_string(&key, format_string("%s %s", key, renamed[i]->id));
    }
    size_t index = string_map_add(&named->index, key, named->lists.count)->value;
    if (index == named->lists.count) {
        rule_list rules = rules_matching(glob);
        FOR_EACH (const struct rule *, heir, heirs)
            array_push(rules, *heir);
        array_push(named->lists, rules);
    }
    array_free(heirs);
    free(key);
    free(glob);
    return named->lists.items[index];
}

void named_rules_free(struct named_rules *named)
{
    FOR_EACH (rule_list, list, named->lists)
        array_free(*list);
    array_free(named->lists);
    string_map_free(&named->index);
}

/* The registry leaves out the names of the embedded profile, and a vendor's own test may need any name. */
bool is_known_extension(const char *name)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    bool known = registry_extension(name) || starts_with(name, "cles_");
    for (size_t i = 0; i < count && !known; i++) {
        struct name_set needs = { 0 };
        name_set_split(&needs, tests[i]->needs ? tests[i]->needs : "", "+,()");
        known = name_set_has(&needs, name);
        name_set_free(&needs);
    }
    return known;
}

/* The entry's name as it was most likely meant, or NULL. The caller frees it. */
static char *likely_name(const struct entry *entry)
{
    if (entry->action == ACTION_ASSUME) {
        size_t count;
        const struct extension *extensions = registry_extensions(&count);
        struct nearest nearest = { .word = entry->pattern };
        for (size_t i = 0; i < count; i++)
            nearest_offer(&nearest, extensions[i].name);
        return nearest.best ? copy_string(nearest.best) : NULL;
    }
    if (!entry_names_findings(entry)) {
        bool lacks_subject = entry->action != ACTION_SKIP && catalog_rule(entry->pattern);
        return lacks_subject ? format_string("%s/*", entry->pattern) : catalog_nearest_test(entry->pattern);
    }
    const char *subject = strchr(entry->pattern, '/');
    char *typed = copy_bytes(entry->pattern, (size_t)(subject - entry->pattern));
    const char *rule = catalog_nearest_rule(typed);
    free(typed);
    return rule ? format_string("%s%s", rule, subject) : NULL;
}

char *describe_unknown_name(const struct entry *entry, bool guesses)
{
    const char *kind = entry_names_findings(entry) ? "rule" : "test";
    if (entry->action == ACTION_ASSUME)
        kind = "extension";
    char *likely = guesses ? likely_name(entry) : NULL;
    char *message = likely
                        ? format_string("names no %s of this release. Did you mean '%s'?", kind, likely)
                        : format_string("names no %s of this release, and has no effect: correct its spelling%s", kind,
                                        entry->action == ACTION_ASSUME ? "" : " (`clconform list` has the names)");
    free(likely);
    return message;
}
