#include "baseline_audit.h"

#include "catalog.h"
#include "evidence.h"
#include "former_ids.h"

#include <string.h>

static bool applies_somewhere(const struct baseline *baseline, const struct entry *entry, const struct run *run)
{
    FOR_EACH_TARGET (target, run)
        if (entry_applies(baseline, entry, target))
            return true;
    return false;
}

/* How the subject of every id that the pattern can match begins. It is short, so that many entries share one. */
static char *start_of_subjects(const char *pattern, const struct rule *rule)
{
    enum { LONGEST_START = 12 };
    if (rule_of_id(pattern) != rule || rule->former_ids)
        return copy_string("");
    const char *subject = strchr(pattern, '/') + 1;
    size_t plain = strcspn(subject, "*?[\\:");
    return copy_bytes(subject, plain < LONGEST_START ? plain : LONGEST_START);
}

void baseline_watched_checks(const struct baseline *baseline, const struct run *run, watch_visitor *visit, void *data)
{
    struct named_rules named = { 0 };
    struct string_map seen = { 0 };
    size_t section = SIZE_MAX;
    bool applies = true;
    FOR_EACH (const struct entry, entry, baseline->entries) {
        if (entry->section != section)
            applies = applies_somewhere(baseline, entry, run);
        section = entry->section;
        if (!applies || entry->action != ACTION_FAIL || !entry_names_findings(entry))
            continue;
        rule_list rules = rules_named_by(&named, entry);
        FOR_EACH (const struct rule *, rule, rules) {
            char *subject = start_of_subjects(entry->pattern, *rule);
            char *key = format_string("%s/%s", (*rule)->id, subject);
            if (string_map_add_new(&seen, key))
                visit(data, *rule, subject);
            free(key);
            free(subject);
        }
    }
    string_map_free(&seen);
    named_rules_free(&named);
}

/* Of one entry, on all targets. */
struct standing {
    rule_list rules; /* borrowed */
    bool names_something;
    bool applies;
    bool outcomes[OUTCOME_PASSES + 1];
    const struct target *passes_on;
};

static bool accepts_failures(const struct entry *entry)
{
    return entry->action == ACTION_FAIL || entry->action == ACTION_FLAKY;
}

static void audit_target(const struct baseline *baseline, const struct target *target, struct named_rules *named,
                         struct standing *standings)
{
    struct evidence evidence = gather_evidence(baseline, target);
    size_t section = SIZE_MAX;
    bool applies = false;
    for (size_t i = 0; i < baseline->entries.count; i++) {
        const struct entry *entry = &baseline->entries.items[i];
        struct standing *standing = &standings[i];
        if (entry->section != section)
            applies = entry_applies(baseline, entry, target);
        section = entry->section;
        /* Most entries are for other drivers, so the rules are looked up only once one applies. */
        if (applies && !standing->applies && entry_names_findings(entry)) {
            standing->rules = rules_named_by(named, entry);
            standing->names_something = standing->rules.count != 0;
        }
        standing->applies |= applies;
        if (!applies || !accepts_failures(entry) || !standing->names_something)
            continue;
        enum entry_outcome outcome = outcome_of_entry(&evidence, entry, standing->rules);
        standing->outcomes[outcome] = true;
        if (outcome == OUTCOME_PASSES && !standing->passes_on)
            standing->passes_on = target;
    }
    evidence_free(&evidence);
}

static void add_note(struct run *run, const struct entry *entry, enum entry_state state, char *message)
{
    array_push(run->notes, (struct entry_note){ state, copy_string(entry->file), entry->line,
                                                copy_string(entry->pattern), message });
}

static void note_standing(struct run *run, const struct entry *entry, const struct standing *standing)
{
    /* A file for another program would have thousands of unknown names. */
    enum { MOST_GUESSES = 100 };
    const struct target *target = standing->passes_on;
    bool fails = standing->outcomes[OUTCOME_FAILS] || standing->outcomes[OUTCOME_FAILS_AT_TIMES];
    bool is_renamed = standing->outcomes[OUTCOME_FAILS_AS_OTHER_RULE];
    if (!standing->names_something)
        add_note(run, entry, ENTRY_UNKNOWN_NAME, describe_unknown_name(entry, run->notes.count < MOST_GUESSES));
    else if (standing->outcomes[OUTCOME_FAILS_AT_TIMES] && entry->action == ACTION_FAIL)
        add_note(run, entry, ENTRY_FLAKY, copy_string("fails in only some of the runs: change 'fail' to 'flaky'"));
    else if (target && (fails || is_renamed))
        add_note(run, entry, ENTRY_FIXED,
                 format_string("now passes on %s (%s) but not everywhere: move this line to a narrower section",
                               target_label(target).text, target_title(target)));
    else if (target)
        add_note(run, entry, ENTRY_FIXED,
                 format_string("now passes: delete this line%s", entry->pin ? " and its pin" : ""));
    else if (is_renamed && !fails)
        add_note(run, entry, ENTRY_RENAMED,
                 format_string("is now reported as %s, which it still accepts: --write-baseline renames it",
                               standing->rules.items[standing->rules.count - 1]->id));
    else if (entry->action == ACTION_FAIL && !fails)
        add_note(run, entry, ENTRY_NOT_RUN, copy_string("not run"));
    run->unpinned_entries += accepts_failures(entry) && !entry->pin;
    run->todo_reasons += reason_says_todo(entry->reason);
}

void baseline_audit(const struct baseline *baseline, struct run *run)
{
    struct named_rules named = { 0 };
    struct standing *standings = allocate(baseline->entries.count * sizeof *standings);
    for (size_t i = 0; i < baseline->entries.count; i++) {
        const struct entry *entry = &baseline->entries.items[i];
        if (entry->action == ACTION_ASSUME)
            standings[i].names_something = is_known_extension(entry->pattern);
        else if (!entry_names_findings(entry))
            standings[i].names_something =
                entry->same_pattern ? standings[entry->same_pattern - 1].names_something : names_a_test(entry->pattern);
    }
    FOR_EACH_TARGET (target, run)
        if (entries_are_judged_on(target))
            audit_target(baseline, target, &named, standings);
    for (size_t i = 0; i < baseline->entries.count; i++)
        if (standings[i].applies)
            note_standing(run, &baseline->entries.items[i], &standings[i]);
    free(standings);
    named_rules_free(&named);
}
