#include "baseline_update.h"

#include "baseline_section.h"
#include "escape.h"
#include "matching.h"
#include "text_file.h"
#include "verdict.h"

#include <string.h>

enum { NAME_COLUMN = 64, LONGEST_EVIDENCE = 160 };

enum line_kind { LINE_BLANK, LINE_COMMENT, LINE_HEADING, LINE_ENTRY };

struct line {
    char *text;
    char *heading; /* trimmed, or NULL */
    enum line_kind kind;
    bool dropped;
    bool to_flaky;
    struct buffer after; /* new entries */
};

struct new_section {
    char *heading;
    struct buffer entries;
    struct string_map patterns;
};

struct editor {
    const char *file;
    const struct baseline *baseline;
    const struct run *run;
    ARRAY_OF(struct line) lines;
    ARRAY_OF(struct new_section) sections;
    struct string_map section_index;
    struct baseline_update update;
};

static void split_lines(struct editor *editor, const char *text)
{
    char *copy = copy_string(text);
    char *rest = copy;
    for (const char *clean = next_line(&rest); clean; clean = next_line(&rest)) {
        size_t length = strcspn(text, "\n");
        struct line line = { .text = copy_bytes(text, length) };
        line.kind = !*clean ? LINE_BLANK : *clean == '#' ? LINE_COMMENT : *clean == '[' ? LINE_HEADING : LINE_ENTRY;
        line.heading = line.kind == LINE_HEADING ? copy_string(clean) : NULL;
        array_push(editor->lines, line);
        text += length + (text[length] != '\0');
    }
    free(copy);
}

/* NULL if it is in another file. */
static struct line *own_line(const struct editor *editor, const char *file, size_t number)
{
    return strings_equal(file, editor->file) && number <= editor->lines.count ? &editor->lines.items[number - 1] : NULL;
}

static char *entry_line(const char *pattern, const char *action, const char *reason)
{
    return format_string("%-*s  %-5s  %s", NAME_COLUMN, pattern, action, reason);
}

static void mend_stale_entries(struct editor *editor)
{
    FOR_EACH (const struct entry_note, note, editor->run->notes) {
        struct line *line = own_line(editor, note->file, note->line);
        if (line && note->state == ENTRY_FIXED)
            line->dropped = true;
        else if (line && note->state == ENTRY_FLAKY)
            line->to_flaky = true;
        else
            editor->update.left += note_fails_run(editor->run, note);
    }
    FOR_EACH (const struct entry, entry, editor->baseline->entries) {
        struct line *line = own_line(editor, entry->file, entry->line);
        if (line && line->to_flaky)
            replace_string(&line->text, entry_line(entry->pattern, "flaky", entry->reason));
    }
    FOR_EACH (const struct line, line, editor->lines) {
        editor->update.removed += line->dropped;
        editor->update.made_flaky += line->to_flaky;
    }
}

static char *pattern_for(const char *name)
{
    struct buffer pattern = { 0 };
    for (; *name; name++) {
        if (strchr("*?[", *name))
            buffer_printf(&pattern, "[%c]", *name);
        else
            buffer_add_char(&pattern, *name);
    }
    return buffer_take(&pattern);
}

static char *reason_to_review(const struct result *result, const struct finding *finding, bool is_exact)
{
    char *evidence = copy_escaped(finding ? finding->actual : result->ending_reason, LONGEST_EVIDENCE, ESCAPE_CONTROLS);
    struct buffer reason = { 0 };
    buffer_add_string(&reason, "TODO: review, and say why this is accepted. ");
    if (finding && finding_is_flaky(finding))
        buffer_printf(&reason, "Seen in %zu of %zu runs. ", finding->seen, finding->runs);
    else if (!is_exact)
        buffer_add_string(&reason, "Seen on only some of the devices that look alike. ");
    buffer_printf(&reason, "Got: %s", trim(evidence));
    free(evidence);
    return buffer_take(&reason);
}

static struct new_section *section_with(struct editor *editor, const char *heading)
{
    size_t index = string_map_add(&editor->section_index, heading, editor->sections.count)->value;
    if (index >= editor->sections.count)
        array_push(editor->sections, (struct new_section){ .heading = copy_string(heading) });
    return &editor->sections.items[index];
}

/* Without a finding, it is the test as a whole that failed. An entry that was too wide hands on its reason. */
static void accept_failure(struct editor *editor, const struct result *result, const struct finding *finding)
{
    const char *id = finding ? finding->id : NULL;
    const struct entry *old = baseline_acceptance(editor->baseline, result->target, result->name, id);
    const struct line *old_line = old ? own_line(editor, old->file, old->line) : NULL;
    bool fails_run = !finding || finding->level == MUST || editor->run->strict;
    if (old ? !old_line || !old_line->dropped : !fails_run)
        return;

    bool is_exact;
    char *heading = section_heading_for(editor->run, result, id, &is_exact);
    struct new_section *section = section_with(editor, heading);
    char *pattern = pattern_for(id ? id : result->name);
    if (string_map_add_new(&section->patterns, pattern)) {
        bool is_flaky = !is_exact || (finding && finding_is_flaky(finding));
        char *reason = old ? copy_string(old->reason) : reason_to_review(result, finding, is_exact);
        char *line = entry_line(pattern, is_flaky ? "flaky" : "fail", reason);
        buffer_printf(&section->entries, "%s\n", line);
        editor->update.added++;
        free(line);
        free(reason);
    }
    free(pattern);
    free(heading);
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
            editor->update.left += result->too_many_findings || (result->fails_run && !has_cause);
        }
    }
}

/* Gives it the new entries that belong under its heading, or drops it if it has lost all that it held. */
static void finish_old_section(struct editor *editor, struct line *heading, struct line *end)
{
    struct line *last_entry = heading;
    bool holds_something = false;
    for (struct line *line = heading + 1; line < end; line++) {
        last_entry = line->kind == LINE_ENTRY ? line : last_entry;
        holds_something |= line->kind != LINE_BLANK && !line->dropped;
    }
    const struct string_map_entry *found = string_map_find(&editor->section_index, heading->heading);
    if (found) {
        struct buffer *entries = &editor->sections.items[found->value].entries;
        buffer_add_string(&last_entry->after, buffer_string(entries));
        buffer_clear(entries);
    }
    bool ends_in_comment = heading->heading[strlen(heading->heading) - 1] != ']';
    if (last_entry != heading && !holds_something && !last_entry->after.size && !ends_in_comment)
        for (struct line *line = heading; line < end; line++)
            line->dropped = true;
}

static void write_text(struct editor *editor)
{
    struct buffer *text = &editor->update.text;
    for (size_t first = 0, end; first < editor->lines.count; first = end) {
        for (end = first + 1; end < editor->lines.count && !editor->lines.items[end].heading;)
            end++;
        if (editor->lines.items[first].heading)
            finish_old_section(editor, editor->lines.items + first, editor->lines.items + end);
    }
    FOR_EACH (struct line, line, editor->lines) {
        if (!line->dropped)
            buffer_printf(text, "%s\n", line->text);
        buffer_add_string(text, buffer_string(&line->after));
    }
    FOR_EACH (struct new_section, section, editor->sections) {
        bool is_set_off = text->size < 2 || text->data[text->size - 2] == '\n';
        if (section->entries.size)
            buffer_printf(text, "%s%s\n%s", is_set_off ? "" : "\n", section->heading, section->entries.data);
    }
}

struct baseline_update update_baseline(const char *old_text, const char *file, const struct baseline *baseline,
                                       const struct run *run)
{
    struct editor editor = { .file = file, .baseline = baseline, .run = run };
    split_lines(&editor, old_text);
    mend_stale_entries(&editor);
    accept_failures(&editor);
    write_text(&editor);

    FOR_EACH (struct line, line, editor.lines) {
        free(line->text);
        free(line->heading);
        buffer_free(&line->after);
    }
    FOR_EACH (struct new_section, section, editor.sections) {
        free(section->heading);
        buffer_free(&section->entries);
        string_map_free(&section->patterns);
    }
    array_free(editor.lines);
    array_free(editor.sections);
    string_map_free(&editor.section_index);
    return editor.update;
}
