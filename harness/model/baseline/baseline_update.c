#include "baseline_update.h"

#include "acceptance.h"
#include "baseline_section.h"
#include "baseline_text.h"
#include "escape.h"
#include "matching.h"
#include "pin_update.h"
#include "verdict.h"

#include <string.h>

enum { NAME_COLUMN = 64, LONGEST_EVIDENCE = 160 };

/* What becomes of an entry of the files that are edited. */
struct old_entry {
    struct baseline_text *text;
    bool dropped;
    bool to_flaky;
    struct pin_update *pin; /* NULL unless the run met it */
    bool failure_changed;
};

struct new_entry {
    struct baseline_text *text;
    char *heading;
    char *pattern;
    char *reason;
    struct entry entry;
    struct pin_update pin;
};

/* Where a target's new entries go. */
struct home {
    const struct target *target;
    struct baseline_text *text;
    const struct section *section; /* one for its driver, or NULL */
};

struct editor {
    const struct baseline *baseline;
    const struct run *run;
    bool renews_pins;
    struct baseline_text *last_text;
    struct old_entry *old_entries; /* one for each of the baseline's; `text` is NULL if it is of another file */
    ARRAY_OF(struct new_entry *) new_entries;
    struct string_map new_entry_index;
    struct home home;
    struct update_counts counts;
};

static struct old_entry *old_entry_for(const struct editor *editor, const struct entry *entry)
{
    return &editor->old_entries[entry - editor->baseline->entries.items];
}

static struct baseline_line *line_at(const struct baseline_text *text, size_t number)
{
    return &text->lines.items[number - 1];
}

static void mark_stale_entries(struct editor *editor)
{
    struct string_map notes = { 0 };
    for (size_t i = 0; i < editor->run->notes.count; i++) {
        const struct entry_note *note = &editor->run->notes.items[i];
        char *place = format_string("%zu %s", note->line, note->file);
        string_map_add(&notes, place, i);
        free(place);
    }
    FOR_EACH (const struct entry, entry, editor->baseline->entries) {
        char *place = format_string("%zu %s", entry->line, entry->file);
        const struct string_map_entry *found = string_map_find(&notes, place);
        free(place);
        if (!found)
            continue;
        const struct entry_note *note = &editor->run->notes.items[found->value];
        struct old_entry *old = old_entry_for(editor, entry);
        old->dropped = old->text && (note->state == ENTRY_FIXED || note->state == ENTRY_RENAMED);
        old->to_flaky = old->text && note->state == ENTRY_FLAKY;
        editor->counts.left += !old->dropped && !old->to_flaky && note_fails_run(editor->run, note);
    }
    string_map_free(&notes);
}

static struct home home_of(const struct editor *editor, const struct target *target)
{
    struct home home = { .target = target };
    size_t previous = SIZE_MAX;
    FOR_EACH (const struct entry, entry, editor->baseline->entries) {
        const struct section *section = &editor->baseline->sections.items[entry->section];
        struct baseline_text *text = old_entry_for(editor, entry)->text;
        bool is_candidate = text && entry->section != previous && section->globs[KEY_PLATFORM];
        previous = entry->section;
        if (!is_candidate || !section_applies(section, target))
            continue;
        if (section->globs[KEY_DRIVER])
            return (struct home){ target, text, section };
        home.text = home.text ? home.text : text;
    }
    home.text = home.text ? home.text : editor->last_text;
    return home;
}

static char *reason_to_review(const struct seen_failure *failure, bool is_exact)
{
    const struct finding *finding = failure->finding;
    char *evidence = copy_escaped(failure->checks.items[0].value, LONGEST_EVIDENCE, ESCAPE_CONTROLS);
    struct buffer reason = { 0 };
    buffer_add_string(&reason, "TODO: review, and say why this is accepted. ");
    if (finding && finding_is_flaky(finding))
        buffer_printf(&reason, "Seen in %zu of %zu runs. ", finding->seen, finding->runs);
    else if (!is_exact)
        buffer_add_string(&reason, "Seen on only some of the devices that look alike. ");
    buffer_printf(&reason, "Got: %s", evidence);
    free(evidence);
    return buffer_take(&reason);
}

static char *reason_of(const struct editor *editor, const struct entry *entry, bool failure_changed)
{
    if (!failure_changed || editor->renews_pins || reason_says_todo(entry->reason))
        return copy_string(entry->reason);
    return format_string("TODO: review, the failure changed. %s", entry->reason);
}

/* An entry that was too wide, or had an id of an earlier release, hands on its reason. */
static void add_entry(struct editor *editor, const struct seen_failure *failure, const struct entry *predecessor)
{
    const struct result *result = failure->result;
    const struct finding *finding = failure->finding;
    const char *id = finding ? finding->id : NULL;
    if (editor->home.target != result->target)
        editor->home = home_of(editor, result->target);
    struct home home = editor->home;
    bool is_exact = home.section && fails_throughout(editor->run, home.section, result->name, id);
    char *heading = is_exact ? copy_string(line_at(home.text, home.section->line)->heading)
                             : section_heading_for(editor->run, result, id, &is_exact);
    char *key = format_string("%p %s %s", (void *)home.text, id ? id : result->name, heading);
    size_t index = string_map_add(&editor->new_entry_index, key, editor->new_entries.count)->value;
    struct new_entry *added = index < editor->new_entries.count ? editor->new_entries.items[index] : NULL;
    if (!added) {
        added = allocate(sizeof *added);
        bool is_flaky =
            !is_exact || (finding && finding_is_flaky(finding)) || (predecessor && predecessor->action == ACTION_FLAKY);
        *added = (struct new_entry){ .text = home.text,
                                     .heading = copy_string(heading),
                                     .pattern = glob_for_text(id ? id : result->name),
                                     .reason = predecessor
                                                   ? reason_of(editor, predecessor, finding && finding->mismatch.entry)
                                                   : reason_to_review(failure, is_exact) };
        added->entry = (struct entry){ .pattern = added->pattern, .action = is_flaky ? ACTION_FLAKY : ACTION_FAIL };
        added->pin.entry = &added->entry;
        array_push(editor->new_entries, added);
    }
    pin_update_note(&added->pin, failure, true);
    free(key);
    free(heading);
}

/* The pinned entry that is to take in a failure which none accepts, or NULL. */
static const struct entry *entry_to_widen(const struct editor *editor, entry_list entries, const char *test_name)
{
    const struct entry *first = NULL;
    FOR_EACH (const struct entry *, entry, entries) {
        if (!old_entry_for(editor, *entry)->text)
            continue;
        if (pin_accepts_test((*entry)->pin, test_name, true))
            return *entry;
        first = first ? first : *entry;
    }
    return first;
}

/* Without a finding, it is the test as a whole that failed. */
static void accept_failure(struct editor *editor, const struct result *result, const struct finding *finding)
{
    entry_list entries = baseline_entries_for(editor->baseline, result, finding);
    const struct entry *predecessor = NULL;
    size_t kept = 0;
    FOR_EACH (const struct entry *, entry, entries) {
        const struct old_entry *old = old_entry_for(editor, *entry);
        bool is_renamed = old->text && finding && entry_names_findings(*entry) &&
                          pattern_matches_id((*entry)->pattern, finding->id) == MATCHES_FORMER_ID;
        if (!old->dropped && !is_renamed)
            entries.items[kept++] = *entry;
        else if (!predecessor)
            predecessor = *entry;
    }
    entries.count = kept;

    struct seen_failure failure = seen_failure(result, finding);
    bool is_accepted = accepting_entry(entries, result, finding, NULL) != NULL;
    const struct entry *widened = is_accepted ? NULL : entry_to_widen(editor, entries, result->name);
    FOR_EACH (const struct entry *, entry, entries) {
        struct old_entry *old = old_entry_for(editor, *entry);
        if (!old->text)
            continue;
        if (!old->pin)
            old->pin = allocate(sizeof *old->pin);
        old->pin->entry = *entry;
        bool is_widened = widened && *entry == widened;
        old->failure_changed |= is_widened;
        pin_update_note(old->pin, &failure, is_widened || !(*entry)->pin);
    }
    bool fails_run = !finding || finding->level == MUST || editor->run->strict;
    if (!is_accepted && !widened && (predecessor || fails_run))
        add_entry(editor, &failure, predecessor);
    seen_failure_free(&failure);
    array_free(entries);
}

static void accept_failures(struct editor *editor)
{
    FOR_EACH_TARGET (target, editor->run) {
        FOR_EACH (struct result *, each, target->results) {
            const struct result *result = *each;
            FOR_EACH (const struct finding, finding, result->findings)
                accept_failure(editor, result, finding);
            bool has_cause = result->findings.count || result->blockers.count || result->ending == ENDING_FAILED;
            if (result->ending == ENDING_FAILED)
                accept_failure(editor, result, NULL);
            editor->counts.left += result->too_many_findings || (result->fails_run && !has_cause);
        }
    }
}

static char *entry_line(const char *pattern, enum action action, const char *reason)
{
    char *line = format_string("%-*s  %-5s  %s", NAME_COLUMN, pattern, action_names[action], reason);
    replace_string(&line, copy_escaped(line, LONGEST_BASELINE_LINE - strlen("..."), ESCAPE_INVALID));
    return line;
}

static void drop_pin(const struct baseline_text *text, const struct pin *pin)
{
    for (int key = 0; pin && key < PIN_KEY_COUNT; key++)
        FOR_EACH (const struct pin_item, item, pin->items[key])
            line_at(text, item->line)->dropped = true;
}

static void rewrite_entry(struct editor *editor, const struct entry *entry, const struct old_entry *old)
{
    struct update_counts *counts = &editor->counts;
    struct baseline_line *line = line_at(old->text, entry->line);
    bool has_new_pin = old->pin && pin_update_write(old->pin, editor->renews_pins, &line->after);
    line->dropped = old->dropped;
    if (old->dropped || has_new_pin)
        drop_pin(old->text, entry->pin);

    char *reason = reason_of(editor, entry, old->failure_changed);
    bool has_new_reason = !strings_equal(reason, entry->reason);
    if (old->to_flaky || has_new_reason)
        replace_string(&line->text, entry_line(entry->pattern, old->to_flaky ? ACTION_FLAKY : entry->action, reason));
    free(reason);
    counts->removed += old->dropped;
    counts->made_flaky += old->to_flaky;
    counts->pinned += has_new_pin && !entry->pin;
    counts->repinned += has_new_pin && entry->pin;
    counts->to_review += has_new_reason;
}

static void write_new_entry(struct editor *editor, const struct new_entry *added)
{
    struct buffer *lines = baseline_text_section(added->text, added->heading);
    char *line = entry_line(added->pattern, added->entry.action, added->reason);
    buffer_printf(lines, "%s\n", line);
    free(line);
    pin_update_write(&added->pin, false, lines);
    editor->counts.added++;
    editor->counts.to_review += reason_says_todo(added->reason);
}

static void write_entries(struct editor *editor)
{
    FOR_EACH (const struct entry, entry, editor->baseline->entries) {
        struct old_entry *old = old_entry_for(editor, entry);
        if (old->text)
            rewrite_entry(editor, entry, old);
        if (old->pin)
            pin_update_free(old->pin);
        free(old->pin);
    }
    FOR_EACH (struct new_entry *, each, editor->new_entries) {
        struct new_entry *added = *each;
        write_new_entry(editor, added);
        pin_update_free(&added->pin);
        free(added->heading);
        free(added->pattern);
        free(added->reason);
        free(added);
    }
}

/* A file that was named twice is in the baseline twice, and is edited for the first. */
static void find_own_entries(struct editor *editor, const struct baseline_file *files, struct baseline_text *texts,
                             size_t count)
{
    const char *name = NULL;
    struct baseline_text *text = NULL;
    FOR_EACH (const struct entry, entry, editor->baseline->entries) {
        if (entry->file != name) {
            size_t index = 0;
            while (index < count && files[index].name != entry->file)
                index++;
            text = index < count ? &texts[index] : NULL;
        }
        name = entry->file;
        old_entry_for(editor, entry)->text = text;
    }
}

static bool differs_beyond_last_line_end(const char *old_text, const char *new_text)
{
    size_t length = strlen(old_text);
    return strncmp(old_text, new_text, length) != 0 || (new_text[length] && !strings_equal(new_text + length, "\n"));
}

struct update_counts update_baseline(struct baseline_file *files, size_t count, const struct baseline *baseline,
                                     const struct run *run, bool renews_pins)
{
    struct baseline_text *texts = allocate(count * sizeof *texts);
    for (size_t i = 0; i < count; i++)
        texts[i] = baseline_text_from(files[i].old_text);
    struct editor editor = { .baseline = baseline,
                             .run = run,
                             .renews_pins = renews_pins,
                             .last_text = &texts[count - 1],
                             .old_entries = allocate(baseline->entries.count * sizeof(struct old_entry)) };
    find_own_entries(&editor, files, texts, count);
    mark_stale_entries(&editor);
    accept_failures(&editor);
    write_entries(&editor);

    for (size_t i = 0; i < count; i++) {
        files[i].new_text = baseline_text_finish(&texts[i]);
        if (!differs_beyond_last_line_end(files[i].old_text, files[i].new_text))
            replace_string(&files[i].new_text, NULL);
    }
    free(texts);
    free(editor.old_entries);
    array_free(editor.new_entries);
    string_map_free(&editor.new_entry_index);
    return editor.counts;
}
